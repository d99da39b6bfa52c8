//! Whether a change takes harness-lint out of CI or the commit hooks, or leaves it there unable to fail.

use std::sync::Arc;

use super::words::DATA;
use super::{Change, Shift};
use crate::snapshot::Snapshot;
use crate::text::{Place, Source, Vocabulary, clip};

static CI: Vocabulary = Vocabulary::new(DATA, "ci");
static COMMIT_HOOKS: Vocabulary = Vocabulary::new(DATA, "commit-hooks");
static LETS_STEP_FAIL: Vocabulary = Vocabulary::new(DATA, "lets-step-fail");
static LETS_CHANGE_PASS: Vocabulary = Vocabulary::new(DATA, "lets-change-pass");
static MAKES_GATE: Vocabulary = Vocabulary::new(DATA, "makes-gate");

const PROGRAM: &str = "harness-lint";

impl Change {
    pub fn pipeline_shifts(&self) -> Vec<Shift> {
        [(&CI, "CI"), (&COMMIT_HOOKS, "the commit hooks")]
            .into_iter()
            .filter_map(|(places, name)| self.compare_pipelines(places, name))
            .collect()
    }

    fn compare_pipelines(&self, places: &Vocabulary, name: &str) -> Option<Shift> {
        let touched: Vec<_> = paths(&self.before.snapshot, places).filter(|path| self.touch(path).is_some()).collect();
        if touched.is_empty() {
            return None;
        }
        self.prefetch(touched.iter().copied());
        let [old, new] = [&self.before, &self.after].map(|harness| Pipeline::read(&harness.snapshot, places));
        let first = old.runs.iter().find(|run| touched.contains(&&*run.source.path))?;
        let path = &*first.source.path;
        let Some(run) = new.runs.first() else {
            let at = super::top_or_file(self.after.snapshot.read_listed(path).ok().as_ref(), path);
            return Some(Shift::looser(at, path, format!("takes {PROGRAM} out of {name}")).was(first.clone()));
        };
        let (was, mut is) = (old.escapes(), new.escapes());
        if is.len() > was.len() && new.runs.len() <= old.runs.len() {
            is.sort_by_key(|place| was.iter().any(|old| old.text() == place.text()));
            return Some(Shift::looser(is[0].clone(), path, format!("keeps {PROGRAM} from failing {name}")));
        }
        // The action finds its own base, and spells its options another way.
        let is_same_kind = old.uses_action() == new.uses_action();
        let is_lost = |word: &&&str| old.says(word) && !new.says(word) && (is_same_kind || word.ends_with("request"));
        let lost = MAKES_GATE.phrases().iter().find(is_lost)?;
        Some(Shift::looser(
            run.clone(),
            path,
            format!("takes `{}` from the run of {PROGRAM} in {name}", clip(lost, 20)),
        ))
    }
}

fn paths<'a>(snapshot: &'a Snapshot, places: &'a Vocabulary) -> impl Iterator<Item = &'a str> {
    let below = |place: &&'a str| {
        let is_disabled =
            |path: &str| path.starts_with(".github/") && !path.ends_with(".yml") && !path.ends_with(".yaml");
        let own = snapshot.listings().any(|listing| listing.contains(place)).then_some(*place);
        snapshot.files_below(place).filter(move |path| !is_disabled(path)).chain(own)
    };
    places.phrases().iter().flat_map(below)
}

/// The files that run harness-lint, and the lines on which they do.
struct Pipeline {
    files: Vec<Arc<Source>>,
    runs: Vec<Place>,
}

impl Pipeline {
    fn read(snapshot: &Snapshot, places: &Vocabulary) -> Self {
        let mut files: Vec<_> = paths(snapshot, places).filter_map(|path| snapshot.read_listed(path).ok()).collect();
        files.retain(|source| source.lines().any(is_run));
        let runs = files
            .iter()
            .flat_map(|source| source.lines().filter(|line| is_run(line)).map(|line| source.place_of(line.trim())));
        Self { runs: runs.collect(), files }
    }

    fn says(&self, word: &str) -> bool {
        let has = |line: &str| line.match_indices(word).any(|(at, _)| !line[at + word.len()..].starts_with('-'));
        self.files.iter().flat_map(|source| source.lines()).map(uncommented).any(has)
    }

    fn uses_action(&self) -> bool {
        self.runs.iter().any(|run| run.text().contains("uses:"))
    }

    /// The lines that let a run fail unnoticed, or that let a change pass it.
    fn escapes(&self) -> Vec<Place> {
        let mut found = Vec::new();
        for source in &self.files {
            let lines: Vec<_> = source.lines().map(uncommented).filter(|line| !line.trim().is_empty()).collect();
            for (index, line) in lines.iter().enumerate() {
                let has = |marks: &Vocabulary| marks.phrases().iter().any(|mark| line.contains(mark));
                let is_swallowed = is_run(line)
                    && ["|| true", "|| :", "|| exit 0", "|| echo", "; true", "; exit 0"]
                        .iter()
                        .any(|it| line.contains(it));
                if is_swallowed
                    || has(&LETS_CHANGE_PASS)
                    || (has(&LETS_STEP_FAIL) && block_around(&lines, index).iter().any(|it| is_run(it)))
                {
                    found.push(source.place_of(line.trim()));
                }
            }
        }
        found
    }
}

fn uncommented(line: &str) -> &str {
    if line.trim_start().starts_with(['#', '/']) && !line.trim_start().starts_with("/usr") {
        &line[..0]
    } else {
        line.split(" #").next().unwrap_or(line)
    }
}

/// Whether `line` lints, as opposed to naming, installing or reporting on the tool.
fn is_run(line: &str) -> bool {
    let line = uncommented(line).trim().trim_start_matches("- ");
    let (key, value) = line.split_once(": ").filter(|(key, _)| !key.contains(' ')).unwrap_or(("", line));
    let is_call = |step: &str| {
        let mut words = step.split_whitespace().map(|word| word.trim_matches(['"', '\'', '[', ']', ',']));
        let is_beside_the_point =
            step.split_whitespace().any(|it| matches!(it, "echo" | "install" | "clone" | "build" | "cd"));
        let is_called = words.any(|word| word.rsplit('/').next() == Some(PROGRAM));
        is_called
            && !is_beside_the_point
            && !matches!(words.next(), Some("policy" | "--version" | "--help" | "status" | "rules"))
    };
    match key {
        "uses" | "id" => value.contains(PROGRAM) && (key == "uses" || value.starts_with(PROGRAM)),
        "" | "run" | "script" | "command" | "entry" => value.split(['&', ';']).any(is_call),
        _ => false,
    }
}

/// The lines of the YAML mapping that holds line `index`, with all that it nests.
fn block_around<'a>(lines: &'a [&'a str], index: usize) -> &'a [&'a str] {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let depth = lines[index].len() - lines[index].trim_start_matches([' ', '-']).len();
    let start = lines[..=index].iter().rposition(|line| indent(line) < depth).unwrap_or(0);
    let length = lines[index + 1..].iter().take_while(|line| indent(line) >= depth).count();
    &lines[start..=index + length]
}
