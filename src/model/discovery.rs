//! Which files of a tree are harness files, told by their paths.

use super::instructions::Role;
use super::references::FILE_WORDS;
use super::settings::{LOCAL_SETTINGS, RUNNER_SETTINGS, SHARED_SETTINGS, Scope};
use crate::text::{Vocabulary, paths, squash};

static NOT_LIVE: Vocabulary = Vocabulary::new(FILE_WORDS, "not-live");
static HARNESS_FOLDERS: Vocabulary = Vocabulary::new(FILE_WORDS, "harness-folders");

/// The names that agents open, exactly as they spell them.
pub const INSTRUCTION_NAMES: [&str; 6] =
    ["AGENTS.md", "CLAUDE.md", "GEMINI.md", "AGENTS.override.md", "CLAUDE.local.md", "AGENT.md"];
const OTHER_ROOT_FILES: [&str; 5] =
    [".claude/CLAUDE.md", ".claude/AGENTS.md", ".github/copilot-instructions.md", ".cursorrules", ".windsurfrules"];
const RULE_FOLDERS: [(&str, &str); 3] =
    [(".claude/rules/", ".md"), (".cursor/rules/", ".mdc"), (".github/instructions/", ".instructions.md")];

/// The start-up, hand-over and evaluation files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Companion {
    Init,
    Checklist,
    Handoff,
    Rubric,
    EvaluatorReport,
    /// A record of runs with and without the harness.
    Results,
}

impl Companion {
    pub fn name(self) -> &'static str {
        ["init", "checklist", "handoff", "rubric", "evaluator-report", "results"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Instructions(Role),
    Features,
    Progress,
    Settings(Scope),
    Companion(Companion),
}

/// What a path may be, and whether its name proves it wherever it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sighting {
    pub kind: Kind,
    pub is_certain: bool,
}

/// Dismisses most names by their last bytes, since this runs for every file of the tree.
fn could_be_harness(name: &str) -> bool {
    let ends = |end: &str| {
        name.as_bytes()
            .get(name.len().wrapping_sub(end.len())..)
            .is_some_and(|it| it.eq_ignore_ascii_case(end.as_bytes()))
    };
    match name.as_bytes().last().map(u8::to_ascii_lowercase) {
        Some(b'd') => ends(".md"),
        Some(b'n') => ends(".json") && memchr::memchr3(b'r', b'R', b'g', name.as_bytes()).is_some(),
        Some(b't') => ends(".txt"),
        _ => name.starts_with("init.") || ends("rules") || ends(".mdc"),
    }
}

pub fn classify(path: &str) -> Option<Sighting> {
    let name = paths::file_name(path);
    if !could_be_harness(name) {
        return None;
    }
    let certain = |kind| Some(Sighting { kind, is_certain: true });
    let likely = |kind| Some(Sighting { kind, is_certain: false });
    if let Some(role) = instruction_role(path) {
        return certain(Kind::Instructions(role));
    }
    match path {
        SHARED_SETTINGS => return certain(Kind::Settings(Scope::Shared)),
        LOCAL_SETTINGS => return certain(Kind::Settings(Scope::Local)),
        RUNNER_SETTINGS => return certain(Kind::Settings(Scope::Runner)),
        _ => {}
    }
    let (stem, extension) = name.rsplit_once('.')?;
    let (stem, extension) = (squash(stem), extension.to_ascii_lowercase());
    let writer = ["progress", "progresslog", "progressnotes"].iter().find_map(|ending| stem.strip_suffix(ending));
    let companion = |companion| likely(Kind::Companion(companion));
    match (stem.as_str(), extension.as_str()) {
        ("features" | "prd", "json") => likely(Kind::Features),
        (stem, "json") if stem.starts_with("featurelist") || stem.starts_with("featureslist") => {
            let is_copy = ["schema", "template", "example", "sample", "backup", "bak", "old", "archive"]
                .iter()
                .any(|it| stem.contains(it));
            if is_copy { None } else { certain(Kind::Features) }
        }
        (_, "md" | "txt" | "json")
            if writer
                .is_some_and(|it| ["claude", "agent", "codex", "gemini"].iter().any(|name| it.ends_with(name))) =>
        {
            certain(Kind::Progress)
        }
        (_, "md" | "txt" | "json")
            if writer.is_some_and(|it| ["", "task", "session", "project", "dev", "ai"].contains(&it)) =>
        {
            likely(Kind::Progress)
        }
        ("current" | "history", "md") if paths::file_name(paths::parent(path)) == "progress" => likely(Kind::Progress),
        ("init", "sh" | "ps1") => companion(Companion::Init),
        ("cleanstatechecklist" | "cleanstate" | "checkpoints", "md") => companion(Companion::Checklist),
        ("sessionhandoff" | "handoff" | "handover" | "sessionhandover", "md") => companion(Companion::Handoff),
        ("evaluatorrubric" | "evaluationrubric" | "rubric", "md") => companion(Companion::Rubric),
        ("harnessevalreport", "md") => companion(Companion::EvaluatorReport),
        ("baselineresults" | "harnessedresults", "md") => companion(Companion::Results),
        _ => None,
    }
}

pub fn instruction_role(path: &str) -> Option<Role> {
    let name = paths::file_name(path);
    if name.len() == path.len() {
        // At the root a name in the wrong case is still meant as instructions. Further down it is a page about them.
        let is_meant = INSTRUCTION_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name)) && name != "agent.md";
        return (is_meant || OTHER_ROOT_FILES.contains(&path)).then_some(Role::Root);
    }
    if OTHER_ROOT_FILES.contains(&path) {
        Some(Role::Root)
    } else if RULE_FOLDERS.iter().any(|(folder, ending)| path.starts_with(folder) && path.ends_with(ending)) {
        Some(Role::Rule)
    } else {
        INSTRUCTION_NAMES[..5].contains(&name).then_some(Role::Nested)
    }
}

/// Whether a bare file name is one of those that a harness keeps its state in.
pub fn is_well_known(name: &str) -> bool {
    let is_state = |sighting: Sighting| match sighting.kind {
        Kind::Features => sighting.is_certain,
        Kind::Progress | Kind::Companion(Companion::Init | Companion::Checklist | Companion::Rubric) => true,
        _ => false,
    };
    classify(name).is_some_and(is_state)
}

/// Whether `path` lies outside fixtures, templates, archives and vendored code.
pub fn is_live(path: &str) -> bool {
    let mut folders = paths::parent(path).rsplit('/').peekable();
    // A test folder may have instructions of its own. Anything deeper in it is test data.
    folders.next_if(|folder| {
        folder.trim_matches('_').starts_with("test") && !folder.contains("data") && instruction_role(path).is_some()
    });
    !folders.any(|folder| NOT_LIVE.is(folder))
}

/// Whether a file with an everyday name is believed to be a harness file in `folder`.
pub fn is_harness_folder(folder: &str) -> bool {
    folder.is_empty() || HARNESS_FOLDERS.has(folder)
}

/// Whether `path` is a feature list that was put aside, whose features may still be depended on.
pub fn is_archived_list(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    path.ends_with(".json")
        && path.contains("feature")
        && ["archive", "history", "done", "completed"].iter().any(|it| path.contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_told_by_name_and_place() {
        let kind = |path| classify(path).map(|sighting| sighting.kind);
        assert_eq!(kind("AGENTS.MD"), Some(Kind::Instructions(Role::Root)));
        assert_eq!(kind("docs/feature-list_v2.json"), Some(Kind::Features));
        assert_eq!(kind("CLAUDE_PROGRESS.md"), Some(Kind::Progress));
        assert_eq!([kind("docs/agents.md"), kind("feature_list.schema.json"), kind("in-progress.md")], [None; 3]);
        assert!(is_live("tests/AGENTS.md") && !is_live("tests/case/AGENTS.md") && !is_live("Templates/AGENTS.md"));
    }
}
