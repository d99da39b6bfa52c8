//! Decides what runs, and how, before anything does.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Selection;
use crate::error::{Error, Result};
use crate::model::Harness;
use crate::model::features::{Feature, State};
use crate::model::permissions::{Decision, PermissionRule, Permissions};
use crate::model::settings::{LOCAL_SETTINGS, RUNNER_SETTINGS, SHARED_SETTINGS, Scope, Settings};
use crate::model::shell::{Script, Weakness};
use crate::snapshot::{ReadError, Snapshot};
use crate::text::paths;

pub struct Plan {
    pub selection: Selection,
    pub subjects: Vec<Subject>,
    /// Each distinct command, once.
    pub checks: Vec<Check>,
}

pub struct Subject {
    pub feature: Arc<Feature>,
    /// Its commands, as indices of [`Plan::checks`].
    pub checks: Vec<usize>,
}

pub struct Check {
    /// As the list writes it.
    pub command: Arc<str>,
    /// Where the list says that it runs, if not at the root.
    pub folder: Option<Arc<str>>,
    pub job: Result<Job, Refusal>,
}

pub struct Job {
    /// The command, after the shell options that make its status tell the truth.
    pub line: String,
    pub folder: PathBuf,
    pub doubt: Option<Doubt>,
}

/// Why a command is not run.
pub enum Refusal {
    CannotFail,
    Denied(Arc<PermissionRule>),
    /// Its folder is missing, or outside the root.
    NoFolder,
}

/// Why a command's exit status does not tell whether the feature works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    NoTests,
    /// It would have succeeded after a failure too.
    Lenient(Weakness),
    /// `head` closes its pipe early, which can fail a sound check.
    CutShort,
}

impl Plan {
    pub fn new(selection: Selection) -> Result<Self> {
        let (snapshot, guards) = (&selection.harness.snapshot, guards(&selection.harness)?);
        let (mut checks, mut indices) = (Vec::new(), FxHashMap::default());
        let mut subjects = Vec::new();
        for feature in &selection.features {
            let written =
                feature.folder.as_ref().filter(|folder| paths::join("", folder.trim()).as_deref() != Some(""));
            let folder = written.map(|folder| folder.value.clone());
            let mut own: Vec<usize> = Vec::new();
            for command in &feature.commands {
                own.push(*indices.entry((command.value.clone(), folder.clone())).or_insert_with(|| {
                    let job = job(command, folder.as_deref().unwrap_or_default(), snapshot, &guards);
                    checks.push(Check { command: command.value.clone(), folder: folder.clone(), job });
                    checks.len() - 1
                }));
            }
            own.dedup();
            subjects.push(Subject { feature: feature.clone(), checks: own });
        }
        Ok(Self { selection, subjects, checks })
    }

    pub fn runnable(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.job.is_ok())
    }

    /// How many of the features claim to pass.
    pub fn claimed(&self) -> usize {
        self.subjects.iter().filter(|subject| subject.feature.state == State::Passing).count()
    }
}

/// The rules of every settings file: ignored ones too, and those that a slip elsewhere in the file keeps from the agent.
fn guards(harness: &Harness) -> Result<Permissions> {
    let mut files = Vec::new();
    for (path, scope) in
        [(SHARED_SETTINGS, Scope::Shared), (RUNNER_SETTINGS, Scope::Runner), (LOCAL_SETTINGS, Scope::Local)]
    {
        let unknown = |reason: String| {
            Error::new(format!("cannot tell which commands are denied: `{path}` {reason}"))
                .with_help("Mend it first. `harness-lint check` says how.")
        };
        let source = match harness.snapshot.read(path) {
            Ok(source) => source,
            Err(ReadError::Missing) => continue,
            Err(error) => return Err(unknown(error.to_string())),
        };
        if crate::model::json::parse(&source.text).is_partial {
            return Err(unknown("is not valid JSON".to_owned()));
        }
        files.push(Arc::new(Settings { problem: None, ..Settings::parse(source, scope) }));
    }
    Ok(harness.permissions_of(&files))
}

fn job(command: &str, folder: &str, snapshot: &Snapshot, guards: &Permissions) -> Result<Job, Refusal> {
    let ruling = guards.decide("Bash", command);
    if let Some(rule) = ruling.rule.filter(|_| ruling.decision == Decision::Deny) {
        return Err(Refusal::Denied(rule));
    }
    let is_left_running = command.strip_suffix('&').is_some_and(|rest| !rest.ends_with(['&', '\\']));
    if is_left_running || Script::parse(command).cannot_fail() {
        return Err(Refusal::CannotFail);
    }
    let inside = paths::join("", folder.trim()).filter(|folder| snapshot.is_folder(folder));
    let folder = snapshot.surroundings.root.as_ref().zip(inside).ok_or(Refusal::NoFolder)?;
    let (line, doubt) = harden(command);
    Ok(Job { line, folder: folder.0.join(folder.1), doubt })
}

/// Sets only the options that `command` needs, since `pipefail` would break a sound `server --help | grep -q port`.
fn harden(command: &str) -> (String, Option<Doubt>) {
    let (mut line, mut doubt) = (command.to_owned(), None);
    while let Some(weakness) = Script::parse(&line).weakness() {
        let option = match &weakness {
            Weakness::PipedInto(_) => "set -o pipefail; ",
            Weakness::Discarded(_) => "set -e; ",
            // The runner's own count of tests will tell.
            Weakness::PassesWithNoTests(flag) if flag == "--passWithNoTests" => break,
            _ => "",
        };
        if line[..line.len() - command.len()].contains(option) {
            return (line, Some(Doubt::Lenient(weakness)));
        }
        if matches!(&weakness, Weakness::PipedInto(filter) if filter == "head") {
            doubt = Some(Doubt::CutShort);
        }
        line.insert_str(0, option);
    }
    (line, doubt)
}
