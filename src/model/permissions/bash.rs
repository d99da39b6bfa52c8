//! Rules for shell commands.

use std::sync::Arc;

use super::{Decision, PermissionRule, Permissions, wildcard};
use crate::model::settings::names;
use crate::model::shell::{Command, Script};

/// Stripped before any rule is tried.
const WRAPPERS: [&str; 9] = ["timeout", "time", "nice", "nohup", "stdbuf", "command", "builtin", "noglob", "xargs"];
/// Deny and ask rules see through these too.
const GUARD_WRAPPERS: [&str; 5] = ["env", "sudo", "watch", "ionice", "setsid"];
/// Only an exact rule approves these.
const EXACT_ONLY: [&str; 4] = ["watch", "setsid", "ionice", "flock"];
const FIND_ACTIONS: [&str; 7] = ["-exec", "-execdir", "-ok", "-okdir", "-delete", "-fprint", "-fls"];
const SAFE_VARIABLES: [&str; 1] = ["NODE_ENV"];
/// Commands whose file arguments obey `Read` rules.
const READERS: [&str; 4] = ["cat", "head", "tail", "sed"];

impl Permissions {
    pub(super) fn bash(&self, list: Decision, line: &str) -> Option<&Arc<PermissionRule>> {
        let script = Script::parse(line);
        if list.is_guard() {
            let unparsed = || self.command_rule(list, line.trim(), false).filter(|_| !script.is_valid);
            return script.commands.iter().find_map(|command| self.guard(list, command)).or_else(unparsed);
        }
        if let Some(exact) = self.command_rule(list, line.trim(), true) {
            return Some(exact);
        }
        let mut deciding = None;
        for command in &script.commands {
            let rule = self.allowing(command);
            if rule.is_none() && !is_read_only(command) {
                return None;
            }
            deciding = deciding.or(rule);
        }
        deciding.filter(|_| script.is_valid)
    }

    pub(super) fn command_rule(&self, list: Decision, command: &str, exact_only: bool) -> Option<&Arc<PermissionRule>> {
        let fits =
            |pattern: &str| if exact_only { pattern == command } else { wildcard::command_matches(pattern, command) };
        self.candidates(list, "Bash", command).find(|rule| rule.specifier.as_deref().is_some_and(fits))
    }

    fn guard(&self, list: Decision, command: &Command) -> Option<&Arc<PermissionRule>> {
        let layers = std::iter::successors(Some(&command.written[..]), |words| strip_wrapper(words, true));
        let operands = || command.arguments().iter().filter(|word| !word.starts_with('-'));
        let reads = command.reads.iter().chain(operands().filter(|_| READERS.contains(&command.program())));
        let writes = command.writes.iter().chain(operands().filter(|_| command.program() == "tee"));
        let whole = [&command.assignments[..], &command.written].concat().join(" ");
        let mut texts = layers.take(8).map(|words| words.join(" ")).chain([whole]);
        let mut files = reads.map(|path| ("Read", path)).chain(writes.map(|path| ("Edit", path)));
        texts
            .find_map(|text| self.command_rule(list, &text, false))
            .or_else(|| files.find_map(|(tool, path)| self.path_rule(list, tool, path)))
    }

    fn allowing(&self, command: &Command) -> Option<&Arc<PermissionRule>> {
        let is_safe =
            |assignment: &&String| assignment.split('=').next().is_some_and(|name| SAFE_VARIABLES.contains(&name));
        let kept: Vec<_> = command.assignments.iter().skip_while(is_safe).cloned().collect();
        std::iter::successors(Some(&command.written[..]), |words| strip_wrapper(words, false)).take(8).find_map(
            |words| {
                let exact_only =
                    words.first().is_some_and(|it| EXACT_ONLY.contains(&it.as_str())) || acts_on_what_it_finds(words);
                self.command_rule(Decision::Allow, &[&kept[..], words].concat().join(" "), exact_only)
            },
        )
    }

    pub(super) fn powershell(&self, list: Decision, line: &str) -> Option<&Arc<PermissionRule>> {
        let canonical = |command: &str| {
            let command = command.trim().to_lowercase();
            let name = command.split([' ', ':']).next().unwrap_or_default();
            format!("{}{}", names::look_up(&names::POWERSHELL_ALIASES, name).unwrap_or(name), &command[name.len()..])
        };
        let parts = line.split(['|', ';', '&', '\n']).filter(|part| !part.trim().is_empty()).map(canonical);
        let mut rules = parts.map(|part| {
            let fits = |pattern: &str| wildcard::command_matches(&canonical(pattern), &part);
            self.candidates(list, "PowerShell", "").find(|rule| rule.specifier.as_deref().is_some_and(fits))
        });
        if list.is_guard() { rules.find_map(|rule| rule) } else { rules.collect::<Option<Vec<_>>>()?.first().copied() }
    }
}

fn strip_wrapper(words: &[String], for_guard: bool) -> Option<&[String]> {
    let (program, rest) = words.split_first()?;
    let has_flag = rest.first()?.starts_with('-');
    let is_wrapper = WRAPPERS.contains(&program.as_str()) || (for_guard && GUARD_WRAPPERS.contains(&program.as_str()));
    let is_own = |word: &&String| {
        word.starts_with(|it: char| it == '-' || it.is_ascii_digit()) || (for_guard && word.contains('='))
    };
    let keeps_flags = has_flag && matches!(program.as_str(), "xargs" | "command");
    (is_wrapper && !keeps_flags).then(|| &rest[rest.iter().take_while(is_own).count()..])
}

fn acts_on_what_it_finds(words: &[String]) -> bool {
    words.first().is_some_and(|program| program == "find")
        && words.iter().any(|word| FIND_ACTIONS.iter().any(|it| word.starts_with(it)))
}

fn is_read_only(command: &Command) -> bool {
    let reads_only = match &command.words[..] {
        [git, subcommand, ..] if git == "git" => names::READ_ONLY_GIT.has(subcommand),
        [program, ..] => names::READ_ONLY.has(program) && !acts_on_what_it_finds(&command.words),
        [] => false,
    };
    reads_only && command.writes.is_empty() && command.assignments.is_empty()
}
