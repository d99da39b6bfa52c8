//! Stacks presets and policy files into one [`Policy`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::custom::Custom;
use super::file::{List, Parent, PolicyFile};
use super::{
    Address, Adjustment, Attempt, Configured, FailOn, Lock, Origin, Policy, ReadingEntry, Setting, Sourced, Store,
    Waiver,
};
use crate::error::{Error, Result};
use crate::model::Reading;
use crate::model::discovery::Kind;
use crate::model::instructions::Role;
use crate::rules::{self, Rule, selects};
use crate::script::ScriptRule;
use crate::snapshot::Snapshot;
use crate::text::{Globs, Source, did_you_mean};
use crate::yaml;

/// The usual name first.
pub const POLICY_FILES: [&str; 2] = [".harness-lint.yaml", ".harness-lint.yml"];

pub const PRESETS: [(&str, &str); 4] = [
    ("recommended", include_str!("../../policies/recommended.yaml")),
    ("minimal", include_str!("../../policies/minimal.yaml")),
    ("strict", include_str!("../../policies/strict.yaml")),
    ("long-running", include_str!("../../policies/long-running.yaml")),
];

const MAX_DEPTH: usize = 32;
/// It reports every attempt on a lock, so it is locked along with the first rule.
const LOCK_RULE: &str = "policy/locked";

pub struct Loader {
    policy: Policy,
    repository: Arc<Store>,
    applied: FxHashSet<(Option<PathBuf>, String)>,
    /// The files that are being read, each extended by the one before it.
    open: Vec<((Option<PathBuf>, String), String)>,
    may_fetch: bool,
    /// Each git source that was met, and whether it had to be fetched.
    pub git_sources: Vec<(String, bool)>,
}

impl Policy {
    /// The policy of a repository: `recommended`, then the organisation's preset or file, then its own file.
    pub fn load(repository: &Arc<Snapshot>, organisation: Option<&str>) -> Result<Self> {
        let mut loader = Loader::new(repository, false);
        loader.load(organisation)?;
        Ok(loader.policy)
    }

    /// `recommended` alone, whatever any repository says.
    pub fn recommended() -> Self {
        Loader::new(&Arc::new(Snapshot::memory::<&str, &str>([])), false).policy
    }
}

impl Loader {
    /// Starts from each rule's own level, which is what `recommended` spells out.
    pub fn new(repository: &Arc<Snapshot>, may_fetch: bool) -> Self {
        let policy = Policy {
            rules: rules::catalogue()
                .iter()
                .map(|rule| (rule.id().into(), Configured::new(rule.clone(), None)))
                .collect(),
            fail_on: Sourced { value: FailOn::Error, origin: None },
            reading: Arc::default(),
            reading_entries: Vec::new(),
            waivers: Vec::new(),
            attempts: Vec::new(),
            layers: Vec::new(),
            scripts: Vec::new(),
        };
        let applied = FxHashSet::from_iter([(None, PRESETS[0].0.to_owned())]);
        Self {
            policy,
            repository: Store::repository(repository.clone()),
            applied,
            open: Vec::new(),
            may_fetch,
            git_sources: Vec::new(),
        }
    }

    pub fn load(&mut self, organisation: Option<&str>) -> Result<()> {
        match organisation {
            Some(name) if is_bare_name(name) && (is_preset(name) || !Path::new(name).is_file()) => self.preset(name)?,
            Some(path) => self.file(&Address::from_user(Path::new(path), &self.repository)?)?,
            None => {}
        }
        match &POLICY_FILES.map(|name| self.repository.at(name)).into_iter().filter(Address::exists).collect::<Vec<_>>()
            [..]
        {
            [] => Ok(()),
            [own] => self.file(own),
            _ => Err(Error::new(format!("there are two policy files, {}", POLICY_FILES.join(" and ")))
                .with_help("Keep one.")),
        }
    }

    fn preset(&mut self, name: &str) -> Result<()> {
        let Some((_, text)) = PRESETS.iter().find(|(preset, _)| *preset == name) else {
            let help = did_you_mean(name, PRESETS.map(|(name, _)| name));
            let help = help.unwrap_or_else(|| {
                format!("The presets are {}. Write a file as `./{name}`.", PRESETS.map(|(name, _)| name).join(", "))
            });
            return Err(Error::new(format!("unknown preset `{name}`")).with_help(help));
        };
        if self.applied.insert((None, name.to_owned())) {
            self.layer(Arc::new(Source::new(name, *text)), None)?;
        }
        Ok(())
    }

    /// A file that several layers extend is applied once, where it is first met.
    fn file(&mut self, address: &Address) -> Result<()> {
        let identity = address.identity();
        if self.open.iter().any(|(open, _)| *open == identity) || self.open.len() > MAX_DEPTH {
            let chain: Vec<_> = self.open.iter().map(|(_, label)| label.clone()).chain([address.label()]).collect();
            let fault = if self.open.len() > MAX_DEPTH { "too long a chain" } else { "a circle" };
            return Err(Error::new(format!("the policies extend each other in {fault}: {}", chain.join(" → "))));
        }
        if self.applied.insert(identity.clone()) {
            self.open.push((identity, address.label()));
            self.layer(address.read()?, Some(address))?;
            self.open.pop();
        }
        Ok(())
    }

    fn layer(&mut self, source: Arc<Source>, address: Option<&Address>) -> Result<()> {
        let mut file: PolicyFile = yaml::parse(&source)?;
        let top = Origin::file(source.clone());
        for (parent, origin) in located(&file.extends.0, &top.then("extends")) {
            self.extend(parent, &origin, address)
                .map_err(|error| if error.place().is_some() { error } else { error.at(origin.place()) })?;
        }
        self.policy.layers.push(source);
        let earlier_attempts = self.policy.attempts.len();
        self.define_rules(&mut file, &top, address)?;
        self.adjust(&file.rules, &top.then("rules"), None)?;
        for (entry, origin) in located(&file.overrides, &top.then("overrides")) {
            let paths = Globs::new(&entry.paths.0).map_err(|reason| origin.then("paths").error(reason))?;
            self.adjust(&entry.rules, &origin.then("rules"), Some(Arc::new(paths)))?;
        }
        self.extend_reading(&file, &top)?;
        for (index, entry) in file.waivers.into_iter().enumerate() {
            self.waive(Waiver::new(
                entry,
                top.then("waivers").then(index),
                address.is_some_and(|it| it.store.is_own),
            )?)?;
        }
        if let Some(fail_on) = file.fail_on {
            self.policy.fail_on = top.then("fail-on").holding(fail_on);
        }
        for (pattern, origin) in located(&file.locked.0, &top.then("locked")) {
            self.lock(pattern, origin)?;
        }
        // A preset speaks of every rule, so choosing one is no attempt on any.
        if address.is_none() {
            self.policy.attempts.truncate(earlier_attempts);
        }
        Ok(())
    }

    fn extend(&mut self, parent: &Parent, origin: &Origin, address: Option<&Address>) -> Result<()> {
        match parent {
            Parent::Local(name) if is_bare_name(name) => self.preset(name),
            Parent::Local(path) => self.file(&beside(address, path, origin)?),
            Parent::Git(source) => {
                let (address, was_fetched) = source.locate(origin, self.may_fetch)?;
                self.git_sources.push((format!("{} at {}", source.git, source.rev), was_fetched));
                self.file(&address)
            }
        }
    }

    fn define_rules(&mut self, file: &mut PolicyFile, top: &Origin, address: Option<&Address>) -> Result<()> {
        let mut defined: Vec<(Arc<dyn Rule>, Origin)> = Vec::new();
        for (path, origin) in located(&file.scripts.0, &top.then("scripts")) {
            let start = beside(address, path, &origin)?;
            if !start.exists() {
                return Err(origin
                    .error(format!("`{}` does not exist", start.label()))
                    .with_help("A script's path is relative to this file."));
            }
            for script in start.files(".rhai").into_iter().filter(|script| self.applied.insert(script.identity())) {
                let rule = ScriptRule::load(script.read()?)?;
                let origin = Origin::at(rule.id_place());
                defined.push((Arc::new(rule), origin));
                self.policy.scripts.push(script);
            }
        }
        for (index, entry) in std::mem::take(&mut file.custom).into_iter().enumerate() {
            let origin = top.then("custom").then(index);
            defined.push((Arc::new(Custom::new(entry, &origin)?), origin.then("id")));
        }
        let mut ids = FxHashSet::default();
        for (rule, origin) in defined {
            let id: Arc<str> = rule.id().into();
            match self.policy.rules.get(&id) {
                _ if !rules::is_valid_id(&id) => {
                    return Err(origin
                        .error(format!("`{id}` is not a rule id"))
                        .with_help("Write it as `group/name`, such as `acme/no-sudo`."));
                }
                Some(Configured { lock: Some(lock), .. }) => {
                    self.policy.attempts.push(Attempt {
                        rule: id,
                        origin,
                        what: "defines it anew".into(),
                        lock: lock.clone(),
                    });
                }
                Some(held) if held.defined_at.is_none() || ids.contains(&id) => {
                    let owner =
                        held.defined_at.as_ref().map_or_else(|| "a built-in rule".to_owned(), Origin::to_string);
                    return Err(origin
                        .error(format!("the id `{id}` is taken by {owner}"))
                        .with_help("Choose another id."));
                }
                _ => {
                    ids.insert(id.clone());
                    self.policy.rules.insert(id, Configured::new(rule, Some(origin)));
                }
            }
        }
        Ok(())
    }

    /// The ids that `pattern` selects. One that selects none is a mistake.
    fn select(&self, pattern: &str, origin: &Origin) -> Result<Vec<Arc<str>>> {
        let ids: Vec<_> = match self.policy.rules.get_key_value(pattern) {
            Some((id, _)) => vec![id.clone()],
            None => self.policy.rules.keys().filter(|id| selects(pattern, id)).cloned().collect(),
        };
        if !ids.is_empty() {
            return Ok(ids);
        }
        let groups: Vec<_> = self.policy.rules.keys().map(|id| format!("{}/*", rules::group_of(id))).collect();
        let error = self.policy.unknown_rule(pattern).at(origin.place());
        Err(
            match did_you_mean(pattern, groups.iter().map(String::as_str))
                .filter(|_| pattern.ends_with('*') || !pattern.contains('/'))
            {
                Some(help) => error.with_help(help),
                None => error,
            },
        )
    }

    /// Applies a `rules` section, everywhere or to `paths`. An id wins over a pattern, whichever is written first.
    fn adjust(&mut self, section: &IndexMap<String, Value>, origin: &Origin, paths: Option<Arc<Globs>>) -> Result<()> {
        let mut entries: Vec<_> = section.iter().collect();
        entries.sort_by_key(|(pattern, _)| if pattern.ends_with('*') { pattern.len() } else { usize::MAX });
        let mut merged = IndexMap::<Arc<str>, Adjustment>::new();
        for (pattern, written) in entries {
            let origin = origin.then(pattern);
            for id in self.select(pattern, &origin)? {
                let adjustment = Adjustment::parse(written, &*self.policy.rules[&id].rule, &origin)?;
                let held = merged.entry(id).or_default();
                held.level = adjustment.level.or(held.level.take());
                held.options.extend(adjustment.options);
            }
        }
        for (id, mut adjustment) in merged {
            let configured = &mut self.policy.rules[&id];
            if let Some(lock) = configured.lock.clone() {
                // An override comes after the earlier ones, so it must be as tight as each that it could displace.
                let overridden = configured.overrides.iter().filter(|_| paths.is_some()).map(|(_, earlier)| {
                    let mut setting = configured.setting.clone();
                    setting.apply(earlier.clone());
                    setting
                });
                for setting in std::iter::once(configured.setting.clone()).chain(overridden) {
                    let dropped = configured.strip_loosening(&mut adjustment, &setting).into_iter();
                    self.policy.attempts.extend(dropped.map(|(origin, what)| Attempt {
                        rule: id.clone(),
                        origin,
                        what,
                        lock: lock.clone(),
                    }));
                }
            }
            match &paths {
                Some(paths) => configured.overrides.push((paths.clone(), adjustment)),
                None => configured.setting.apply(adjustment),
            }
        }
        Ok(())
    }

    fn extend_reading(&mut self, file: &PolicyFile, top: &Origin) -> Result<()> {
        let mut reading = Reading::clone(&self.policy.reading);
        let entries = &mut self.policy.reading_entries;
        if file.agents.is_some() {
            entries.retain(|entry| entry.key != "agents");
        }
        let mut note = |key: &str, values: &[String]| {
            let origin = key.split('.').fold(top.clone(), |origin, step| origin.then(step));
            entries.extend(located(values, &origin).map(|(value, origin)| ReadingEntry {
                key: key.to_owned(),
                value: value.clone(),
                origin,
            }));
            origin
        };
        if !file.exclude.0.is_empty() {
            let origin = note("exclude", &file.exclude.0);
            reading.exclude = Globs::new(reading.exclude.patterns().iter().chain(&file.exclude.0))
                .map_err(|reason| origin.error(reason))?;
        }
        let places = [
            ("files.instructions", Kind::Instructions(Role::Root), &file.files.instructions),
            ("files.features", Kind::Features, &file.files.features),
            ("files.progress", Kind::Progress, &file.files.progress),
        ];
        for (key, kind, List(patterns)) in places.into_iter().filter(|(.., patterns)| !patterns.0.is_empty()) {
            let origin = note(key, patterns);
            reading.files.push((kind, Globs::new(patterns).map_err(|reason| origin.error(reason))?));
        }
        for (field, List(keys)) in &file.fields {
            note(&format!("fields.{}", field.name()), keys);
            reading.dialect.fields.extend(keys.iter().map(|key| (key.clone(), *field)));
        }
        for (state, List(words)) in &file.statuses {
            note(&format!("statuses.{state}"), words);
            reading.dialect.statuses.extend(words.iter().map(|word| (word.clone(), *state)));
        }
        if let Some(List(agents)) = &file.agents {
            note("agents", &agents.iter().map(|agent| agent.name().to_owned()).collect::<Vec<_>>());
            reading.agents = Some(agents.clone());
        }
        if reading != *self.policy.reading {
            self.policy.reading = Arc::new(reading);
        }
        Ok(())
    }

    fn waive(&mut self, waiver: Waiver) -> Result<()> {
        for id in self.select(&waiver.rule, &waiver.origin.then("rule"))? {
            let attempt =
                |lock| Attempt { rule: id.clone(), origin: waiver.origin.then("rule"), what: "waives it".into(), lock };
            self.policy.attempts.extend(self.policy.rules[&id].lock.clone().map(attempt));
        }
        self.policy.waivers.push(waiver);
        Ok(())
    }

    fn lock(&mut self, pattern: &str, origin: Origin) -> Result<()> {
        let ids = self.select(pattern, &origin)?;
        let policy = &mut self.policy;
        let lock = Arc::new(Lock {
            origin,
            reading: policy.reading.clone(),
            fail_on: policy.fail_on.value,
            waivers: policy.waivers.len(),
        });
        for id in ids.iter().map(|id| &**id).chain([LOCK_RULE]) {
            // The first lock stands: a later one would bless what the layers between them did.
            if let Some(configured) = policy.rules.get_mut(id).filter(|it| it.is_on()) {
                configured.lock.get_or_insert_with(|| lock.clone());
            }
        }
        Ok(())
    }
}

impl Configured {
    fn new(rule: Arc<dyn Rule>, defined_at: Option<Origin>) -> Self {
        let setting =
            Setting { level: Sourced { value: rule.level(), origin: defined_at.clone() }, options: Default::default() };
        Self { rule, setting, overrides: Vec::new(), lock: None, defined_at }
    }
}

fn is_preset(name: &str) -> bool {
    PRESETS.iter().any(|(preset, _)| *preset == name)
}

fn is_bare_name(name: &str) -> bool {
    !name.contains(['/', '\\', '.'])
}

/// Each item of a list with its origin.
fn located<'a, T>(items: &'a [T], list: &Origin) -> impl Iterator<Item = (&'a T, Origin)> + use<'a, T> {
    let list = list.clone();
    items.iter().enumerate().map(move |(index, item)| (item, list.then(index)))
}

fn beside(file: Option<&Address>, path: &str, origin: &Origin) -> Result<Address> {
    file.and_then(|file| file.sibling(path)).ok_or_else(|| {
        let help = "A policy reads nothing outside its own repository. Pass such a file with `--policy`, or pin it as a git source.";
        origin.error(format!("`{path}` is outside the repository")).with_help(help)
    })
}
