//! What the exit status of a command line says about the checks in it.

use super::{Command, Joint, Script};

/// Why the status of a line that can fail may still miss a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Weakness {
    /// `curl` without `--fail` succeeds on any HTTP status.
    UncheckedRequest,
    /// The named filter ends a pipeline, and its status replaces that of the check.
    PipedInto(String),
    /// The status of the named program is dropped, because another command follows `;`.
    Discarded(String),
    /// The named option makes a test runner succeed when it finds no test.
    PassesWithNoTests(String),
}

const INFALLIBLE: [&str; 12] =
    ["true", ":", "echo", "printf", "pwd", "sleep", "date", "cd", "export", "set", "whoami", "clear"];

/// Filters that succeed whatever comes in.
const FILTERS: [&str; 14] =
    ["tail", "head", "tee", "cat", "sort", "uniq", "wc", "cut", "tr", "sed", "less", "more", "jq", "json.tool"];

impl Command {
    fn has_flag(&self, short: char, long: &str) -> bool {
        let is_cluster =
            |word: &str| word.strip_prefix('-').is_some_and(|it| !it.starts_with('-') && it.contains(short));
        self.arguments().iter().any(|word| word.starts_with(long) || is_cluster(word))
    }

    fn is_filter(&self) -> bool {
        self.joint == Joint::Pipe
            && FILTERS.contains(&self.program())
            && !(self.program() == "jq" && self.has_flag('e', "--exit-status"))
    }

    fn cannot_fail(&self) -> bool {
        let is_trivial = match (self.program(), self.arguments()) {
            ("exit", [code]) => code == "0",
            ("ls", arguments) => arguments.iter().all(|word| word.starts_with('-') || word == "."),
            ("bash" | "sh", [flag, line]) if flag == "-c" => Script::parse(line).cannot_fail(),
            (program, _) => self.words.is_empty() || INFALLIBLE.contains(&program),
        };
        is_trivial && !self.is_negated
    }
}

impl Script {
    fn pipelines(&self) -> Vec<Vec<&Command>> {
        let top: Vec<_> = self.commands.iter().filter(|command| !command.is_substituted).collect();
        top.chunk_by(|_, next| next.joint == Joint::Pipe).map(<[_]>::to_vec).collect()
    }

    fn sets(&self, short: char, long: &str) -> bool {
        let sets = |it: &&Command| it.program() == "set";
        self.commands
            .iter()
            .filter(sets)
            .any(|it| it.has_flag(short, long) || it.arguments().iter().any(|word| word == long))
    }

    /// [`Script::cannot_fail`], without parsing a line that plainly can.
    pub fn line_cannot_fail(line: &str) -> bool {
        let is_trivial =
            |word: &str| INFALLIBLE.contains(&word) || matches!(word, "exit" | "ls") || word.ends_with("/true");
        let words = line.split([' ', '\t', '\n', ';', '|', '&', '(', ')', '\'', '"']);
        words.into_iter().any(is_trivial) && Self::parse(line).cannot_fail()
    }

    /// [`Script::weakness`], without parsing a line that plainly has none. One that cannot fail is past being weak.
    pub fn weakness_of_line(line: &str) -> Option<Weakness> {
        let may_be_weak =
            line.contains(['|', ';', '\n']) || ["curl", "--passWith", "--exit-zero"].iter().any(|it| line.contains(it));
        may_be_weak.then(|| Self::parse(line)).filter(|script| !script.cannot_fail())?.weakness()
    }

    /// Whether the line succeeds whatever the state of the project.
    pub fn cannot_fail(&self) -> bool {
        if !self.is_valid || self.has_control_flow || self.commands.is_empty() {
            return false;
        }
        let (stops_on_error, mut can_fail) = (self.sets('e', "errexit"), false);
        for pipeline in self.pipelines() {
            let last = pipeline[pipeline.len() - 1];
            // A real check piped into a filter is weak and not vacuous, since `pipefail` may be set outside the line.
            let fails = if last.is_filter() {
                pipeline.iter().any(|it| !it.cannot_fail() && !it.is_filter())
            } else {
                !last.cannot_fail()
            };
            if fails && last.program() == "exit" {
                return false;
            }
            can_fail = match pipeline[0].joint {
                Joint::Or => can_fail && fails,
                Joint::And => can_fail || fails,
                _ => fails || (can_fail && stops_on_error),
            };
        }
        !can_fail
    }

    pub fn weakness(&self) -> Option<Weakness> {
        if !self.is_valid || self.has_control_flow {
            return None;
        }
        let pipelines = self.pipelines();
        pipelines.iter().enumerate().find_map(|(index, pipeline)| {
            let (first, is_judged) = (pipeline[0], pipeline[1..].iter().any(|it| !it.is_filter()));
            let ends_in_filter = pipeline.last().filter(|last| last.is_filter() && !self.sets('\0', "pipefail"));
            let is_followed = pipelines.get(index + 1).is_some_and(|next| next[0].joint == Joint::Then);
            let keeps_status = || {
                self.sets('e', "errexit") || self.commands.iter().flat_map(|it| &it.words).any(|it| it.contains("$?"))
            };
            let is_check = first.purpose().is_some_and(super::Purpose::is_check);
            let lenient =
                first.arguments().iter().find(|word| matches!(word.as_str(), "--passWithNoTests" | "--exit-zero"));
            if first.program() == "curl" && !first.has_flag('f', "--fail") && !is_judged && index + 1 == pipelines.len()
            {
                Some(Weakness::UncheckedRequest)
            } else if let Some(filter) = ends_in_filter.filter(|_| !first.cannot_fail() && first.writes.is_empty()) {
                Some(Weakness::PipedInto(filter.program().to_owned()))
            } else if is_check && is_followed && !keeps_status() {
                Some(Weakness::Discarded(first.program().to_owned()))
            } else {
                lenient.cloned().map(Weakness::PassesWithNoTests)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_cannot_fail() {
        for line in
            ["true", "echo ok", "npm test || true", "npm test; echo done", "a && echo y || echo n", "sh -c 'exit 0'"]
        {
            assert!(Script::parse(line).cannot_fail(), "{line}");
        }
        for line in [
            "npm test && echo ok",
            "a || exit 1; echo ok",
            "set -e; a; echo ok",
            "echo a | grep b",
            "! true",
            "a; exit $?",
        ] {
            assert!(!Script::parse(line).cannot_fail(), "{line}");
        }
    }

    #[test]
    fn lines_whose_status_misses_a_failure() {
        let weakness = |line| Script::parse(line).weakness();
        assert_eq!(weakness("curl -s localhost | jq .a"), Some(Weakness::UncheckedRequest));
        assert_eq!(weakness("pytest 2>&1 | tail -5"), Some(Weakness::PipedInto("tail".into())));
        assert_eq!(weakness("pytest; ruff check"), Some(Weakness::Discarded("pytest".into())));
        for line in
            ["curl -sf localhost", "curl localhost | grep ok", "curl x | jq -e .a", "set -o pipefail; pytest | tail"]
        {
            assert_eq!(weakness(line), None, "{line}");
        }
    }
}
