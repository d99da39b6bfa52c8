//! Finds and parses each kind of file into a [`Harness`] whose values carry spans. It judges nothing.

pub mod cold_start;
pub mod discovery;
pub mod evaluation;
pub mod features;
pub mod instructions;
pub mod json;
pub mod markdown;
pub mod permissions;
pub mod progress;
mod reader;
pub mod references;
pub mod runners;
pub mod settings;
pub mod shell;
mod surroundings;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use self::discovery::{Companion, Kind};
use self::features::{Dialect, Feature, FeatureList, OwnRules, State};
use self::instructions::{Agent, Instruction, Role};
use self::permissions::Permissions;
use self::progress::{Mentions, ProgressLog};
use self::references::Resolution;
use self::runners::Runners;
use self::settings::{Scope, Settings};
use crate::snapshot::Snapshot;
use crate::text::{Globs, Place, Source, paths};

/// All that a policy or a command line says about how to read a tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub exclude: Globs,
    /// More places to look.
    pub files: Vec<(Kind, Globs)>,
    pub dialect: Dialect,
    /// Without a list, the agents are those that the tree shows signs of.
    pub agents: Option<Vec<Agent>>,
    /// Files that the user named, which are read wherever they are.
    pub named: Vec<String>,
    /// A rule will ask how old the log is, so git may as well start on that at once.
    pub will_date_log: bool,
}

/// A harness file that is there and cannot be used.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub path: String,
    pub kind: Kind,
    /// Completes "`path` …".
    pub reason: String,
    /// The first conflict marker.
    pub place: Option<Place>,
}

pub struct Harness {
    pub snapshot: Arc<Snapshot>,
    /// Root files first. A file with several names is here once.
    pub instructions: Vec<Arc<Instruction>>,
    /// The shallowest first.
    pub lists: Vec<Arc<FeatureList>>,
    pub logs: Vec<Arc<ProgressLog>>,
    pub settings: Vec<Arc<Settings>>,
    pub companions: Vec<(Companion, Arc<Source>)>,
    pub unreadable: Vec<Unreadable>,
    pub agents: Vec<Agent>,
    /// The policy lists the agents, so they are no guess.
    pub has_declared_agents: bool,
    pub runners: Arc<Runners>,
    by_name: FxHashMap<String, usize>,
    mentions: FxHashMap<String, OnceLock<Mentions>>,
    dialect: Dialect,
    topics: OnceLock<Vec<Arc<Instruction>>>,
    permissions: OnceLock<Permissions>,
    cold_start: OnceLock<cold_start::ColdStart>,
}

impl Harness {
    pub fn read(snapshot: &Arc<Snapshot>, reading: &Reading) -> Self {
        Self::read_under(snapshot, reading, &|_| None)
    }

    /// Like [`Harness::read`], with `own_rules` giving the legend and limits that replace those of the list at a path.
    pub fn read_under(
        snapshot: &Arc<Snapshot>,
        reading: &Reading,
        own_rules: &(dyn Fn(&str) -> Option<OwnRules> + Sync),
    ) -> Self {
        reader::read(snapshot, reading, own_rules)
    }

    /// The instruction file that `path` leads to.
    pub fn instruction(&self, path: &str) -> Option<&Arc<Instruction>> {
        self.by_name.get(path).map(|&index| &self.instructions[index])
    }

    pub fn root_instructions(&self) -> impl Iterator<Item = &Arc<Instruction>> {
        self.instructions.iter().filter(|file| file.role == Role::Root)
    }

    /// The files that govern the whole repository: those of the root, their imports, and rule files.
    pub fn general_instructions(&self) -> Vec<Arc<Instruction>> {
        self.with_imports(self.instructions.iter().filter(|file| matches!(file.role, Role::Root | Role::Rule)), 4)
    }

    /// Any other Markdown file, parsed as instructions are.
    pub fn document(&self, path: &str) -> Option<Arc<Instruction>> {
        let parse = |source| {
            let mut document = Instruction::parse(source, Role::Topic, &self.snapshot, &self.runners);
            document.names.push(path.to_owned());
            Arc::new(document)
        };
        self.instruction(path).cloned().or_else(|| self.snapshot.read_listed(path).ok().map(parse))
    }

    /// The Markdown files that the general instructions link to or name, other than harness files.
    pub fn topics(&self) -> &[Arc<Instruction>] {
        self.topics.get_or_init(|| {
            let general = self.general_instructions();
            let mut seen: rustc_hash::FxHashSet<_> = self.sources().map(|source| source.path.clone()).collect();
            let references = general.iter().flat_map(|file| file.references());
            let topic = |reference: &references::Reference| match &reference.resolution {
                Resolution::Found(path) if paths::extension(path).is_some_and(|it| it.eq_ignore_ascii_case("md")) => {
                    seen.insert(self.snapshot.resolve(path).ok()?).then(|| self.document(path))?
                }
                _ => None,
            };
            references.filter_map(topic).collect()
        })
    }

    pub fn features(&self) -> impl Iterator<Item = &Arc<Feature>> {
        self.lists.iter().flat_map(|list| &list.features)
    }

    /// There is a list and nothing in it passes yet, so what the instructions describe may not be built.
    pub fn is_a_plan(&self) -> bool {
        self.features().next().is_some() && self.features().all(|feature| feature.state != State::Passing)
    }

    /// Lists that were put aside. They are not linted.
    pub fn archived_lists(&self) -> Vec<FeatureList> {
        let sources = self
            .snapshot
            .files()
            .filter(|path| discovery::is_archived_list(path))
            .filter_map(|path| self.snapshot.read(path).ok());
        sources.map(|source| FeatureList::parse(source, &self.dialect, None)).collect()
    }

    /// The logs that speak of `list`: all but those that lie beside another list.
    pub fn logs_of<'a>(&'a self, list: &'a FeatureList) -> impl Iterator<Item = &'a Arc<ProgressLog>> {
        let is_beside = |list: &FeatureList, log: &ProgressLog| paths::parent(list.path()) == paths::parent(log.path());
        let has_own = self.logs.iter().any(|log| is_beside(list, log));
        self.logs.iter().filter(move |log| {
            is_beside(list, log)
                || (!has_own && !log.path().contains('/'))
                || !self.lists.iter().any(|other| is_beside(other, log))
        })
    }

    pub fn mentions(&self, list: &FeatureList) -> &Mentions {
        self.mentions[list.path()].get_or_init(|| Mentions::find(list, self.logs_of(list)))
    }

    /// Whether `feature` has evidence: an evidence field, or a note or log line that records a check.
    pub fn has_evidence(&self, list: &FeatureList, feature: &Feature) -> bool {
        !feature.evidence.is_empty()
            || feature.check_in_notes().is_some()
            || self.mentions(list).checks(feature).next().is_some()
    }

    /// The settings files that the agent would load.
    pub fn loaded_settings(&self) -> impl Iterator<Item = &Arc<Settings>> {
        self.settings.iter().filter(|settings| settings.problem.is_none())
    }

    /// The project's settings or, failing those, a runner's.
    pub fn shared_settings(&self) -> Option<&Arc<Settings>> {
        self.settings.iter().find(|settings| settings.scope != Scope::Local)
    }

    /// The rules that every session of this repository gets.
    pub fn permissions(&self) -> &Permissions {
        self.permissions.get_or_init(|| {
            let is_tracked = |settings: &&Arc<Settings>| self.snapshot.surroundings.is_tracked(settings.path());
            let local = self.settings.iter().filter(|settings| settings.scope == Scope::Local).filter(is_tracked);
            self.permissions_of(self.shared_settings().into_iter().chain(local))
        })
    }

    pub fn permissions_of<'a>(&self, files: impl IntoIterator<Item = &'a Arc<Settings>>) -> Permissions {
        let root = self.snapshot.surroundings.root.as_deref().map(paths::from_native);
        Permissions::new(files, root.as_deref().unwrap_or("/project"))
    }

    pub fn companions(&self, kind: Companion) -> impl Iterator<Item = &Arc<Source>> {
        self.companions.iter().filter(move |(own, _)| *own == kind).map(|(_, source)| source)
    }

    /// Whether a file of a kind that `is_wanted` is there but unreadable, and so not also missing.
    pub fn has_unreadable(&self, is_wanted: impl Fn(Kind) -> bool) -> bool {
        self.unreadable.iter().any(|file| is_wanted(file.kind))
    }

    /// Every harness file that was read.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        let instructions = self.instructions.iter().map(|file| file.source());
        let state = self.lists.iter().map(|list| &list.source).chain(self.logs.iter().map(|log| &log.source));
        let others = self.settings.iter().map(|it| &it.source).chain(self.companions.iter().map(|(_, source)| source));
        instructions.chain(state).chain(others)
    }
}
