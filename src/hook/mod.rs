//! The Claude Code hook. See <https://code.claude.com/docs/en/hooks>.

mod install;
mod session;

use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use self::install::install;
use self::session::{Session, Start};
use crate::engine::{Outcome, PolicyFrom, Project, Target, find_root};
use crate::error::{Error, Result};
use crate::finding::{Age, Finding, Level};
use crate::text::paths;

/// The parts of an event that we use.
#[derive(Deserialize)]
pub struct Event {
    hook_event_name: String,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    /// Why a session starts.
    #[serde(default)]
    source: serde_json::Value,
    #[serde(default)]
    tool_input: serde_json::Value,
    /// The agent is already working on because of a Stop hook.
    stop_hook_active: Option<bool>,
}

/// What to tell the agent. The findings of each outcome are those to speak of.
pub enum Answer {
    Orient(Outcome),
    /// About the file that was just edited.
    Advise(Outcome),
    Block(Outcome),
}

impl Event {
    pub fn read(input: impl std::io::Read) -> Result<Self> {
        serde_json::from_reader(std::io::BufReader::new(input)).map_err(|error| {
            Error::new(format!("standard input is not a hook event: {error}"))
                .with_help("Claude Code runs this command. `harness-lint init --hooks` sets that up.")
        })
    }

    /// `organisation` is the preset or file given with `--policy`.
    pub fn answer(&self, organisation: Option<&str>) -> Result<Option<Answer>> {
        Ok(match self.hook_event_name.as_str() {
            "SessionStart" => self.start(organisation)?.map(Answer::Orient),
            "PostToolUse" => self.edit(organisation)?.map(Answer::Advise),
            "Stop" if self.stop_hook_active != Some(true) => self.stop(organisation)?.map(Answer::Block),
            _ => None,
        })
    }

    fn start(&self, organisation: Option<&str>) -> Result<Option<Outcome>> {
        let target = self.target(Level::Error)?;
        let snapshot = target.snapshot()?;
        let continues = matches!(self.source.as_str(), Some("resume" | "compact"));
        let begin = || Session::of(&target, self.session_id.as_deref()).map(|it| it.begin(&snapshot, continues));
        let mut outcome = rayon::join(begin, || {
            Project { least: target.least, ..Project::new(snapshot.clone(), organisation)? }.check()
        })
        .1?;
        outcome.findings.retain(|finding| finding.level == Level::Error);
        Ok(Some(outcome).filter(has_harness))
    }

    fn edit(&self, organisation: Option<&str>) -> Result<Option<Outcome>> {
        let Some(file) = self.tool_input["file_path"].as_str() else { return Ok(None) };
        let target = self.target(Level::Warning)?;
        let file = dunce::canonicalize(self.folder().join(file)).ok();
        let Some(path) = file.as_ref().and_then(|file| file.strip_prefix(&target.folder).ok()) else { return Ok(None) };
        let path = paths::from_native(path);
        let is_wanted = |finding: &Finding| finding.level >= Level::Warning && finding.path() == path;
        Ok(narrowed(target.open(organisation)?.check()?, is_wanted))
    }

    fn stop(&self, organisation: Option<&str>) -> Result<Option<Outcome>> {
        let target = self.target(Level::Error)?;
        let start = Session::of(&target, self.session_id.as_deref()).and_then(|session| session.start());
        let review = |base: &str| target.review(organisation, base, PolicyFrom::Base);
        let since_head = || match review("HEAD") {
            Err(_) if target.snapshot()?.surroundings.history.head().is_none() => target.open(organisation)?.check(),
            outcome => outcome,
        };
        let outcome = match start {
            // The commit may be gone, or on an unrelated branch. Any other trouble will show again.
            Some(Start::At(commit)) => review(&commit).or_else(|_| since_head()),
            Some(Start::BeforeAnyCommit) => target.open(organisation)?.check(),
            None => since_head(),
        };
        let is_wanted = |finding: &Finding| finding.level == Level::Error && finding.age == Age::New;
        Ok(narrowed(outcome?, is_wanted).filter(|outcome| outcome.change.is_some() || has_harness(outcome)))
    }

    fn folder(&self) -> &Path {
        self.cwd.as_deref().unwrap_or(Path::new("."))
    }

    /// The root around the agent's folder, which follows it into a work tree, as the project's folder does not.
    fn target(&self, least: Level) -> Result<Target> {
        let here = Target::from_path(self.folder())?.folder;
        let project = std::env::var_os("CLAUDE_PROJECT_DIR").and_then(|folder| dunce::canonicalize(folder).ok());
        let root = find_root(&here).or(project.as_deref().filter(|project| here.starts_with(project)));
        Ok(Target { folder: root.unwrap_or(&here).to_owned(), label: ".".into(), named: Vec::new(), least })
    }
}

/// A hook in the user's own settings also runs in folders that have no harness, and want none.
fn has_harness(outcome: &Outcome) -> bool {
    outcome.harness.sources().next().is_some() || !outcome.harness.unreadable.is_empty()
}

fn narrowed(mut outcome: Outcome, is_wanted: impl Fn(&Finding) -> bool) -> Option<Outcome> {
    outcome.findings.retain(is_wanted);
    (!outcome.findings.is_empty()).then_some(outcome)
}
