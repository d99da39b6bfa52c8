//! Stacks presets and policy files into one [`Policy`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::custom::Custom;
use super::file::{Parent, PolicyFile};
use super::{Address, Attempt, Configured, FailOn, Origin, Policy, Setting, Sourced, Store, Waiver};
use crate::error::{Error, Result};
use crate::rules::{self, Rule};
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
        for (parent, origin) in top.then("extends").of_each(&file.extends.0) {
            self.extend(parent, &origin, address)
                .map_err(|error| if error.place().is_some() { error } else { error.at(origin.place()) })?;
        }
        self.policy.layers.push(source);
        let earlier_attempts = self.policy.attempts.len();
        self.define_rules(&mut file, &top, address)?;
        self.policy.adjust(&file.rules, &top.then("rules"), None)?;
        for (entry, origin) in top.then("overrides").of_each(&file.overrides) {
            let paths = Globs::new(&entry.paths.0).map_err(|reason| origin.then("paths").error(reason))?;
            self.policy.adjust(&entry.rules, &origin.then("rules"), Some(Arc::new(paths)))?;
        }
        self.policy.extend_reading(&file, &top)?;
        for (index, entry) in file.waivers.into_iter().enumerate() {
            self.policy.waive(Waiver::new(
                entry,
                top.then("waivers").then(index),
                address.is_some_and(|it| it.store.is_own),
            )?)?;
        }
        if let Some(fail_on) = file.fail_on {
            self.policy.fail_on = top.then("fail-on").holding(fail_on);
        }
        for (pattern, origin) in top.then("locked").of_each(&file.locked.0) {
            self.policy.lock(pattern, origin)?;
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
        for (path, origin) in top.then("scripts").of_each(&file.scripts.0) {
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

fn beside(file: Option<&Address>, path: &str, origin: &Origin) -> Result<Address> {
    file.and_then(|file| file.sibling(path)).ok_or_else(|| {
        let help = "A policy reads nothing outside its own repository. Pass such a file with `--policy`, or pin it as a git source.";
        origin.error(format!("`{path}` is outside the repository")).with_help(help)
    })
}
