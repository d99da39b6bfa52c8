//! Loads, layers and validates policies, and remembers where each value came from.

mod custom;
mod file;
mod layers;
mod lock;
mod origin;
mod reading_sections;
mod remote;
mod rule_sections;
mod schema;
mod setting;
mod store;
mod waiver;

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::layers::{Loader, POLICY_FILES, PRESETS};
pub use self::lock::{Attempt, Lock, is_as_tight};
pub use self::origin::{Origin, Sourced};
pub use self::schema::schema;
pub use self::setting::{Adjustment, Options, Setting};
pub use self::store::{Address, Store};
pub use self::waiver::Waiver;
use crate::error::{Error, Result};
use crate::finding::Level;
use crate::model::Reading;
use crate::rules::Rule;
use crate::text::{Globs, Source, did_you_mean};

/// The least level that fails the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum FailOn {
    Advice,
    Warning,
    Error,
    Never,
}

impl FailOn {
    pub fn name(self) -> &'static str {
        ["advice", "warning", "error", "never"][self as usize]
    }

    pub fn is_failed_by(self, level: Level) -> bool {
        level as usize > self as usize
    }
}

pub struct Configured {
    pub rule: Arc<dyn Rule>,
    pub setting: Setting,
    /// Adjustments for some paths. Later ones win.
    pub overrides: Vec<(Arc<Globs>, Adjustment)>,
    pub lock: Option<Arc<Lock>>,
    /// The script or `custom` entry, unless the rule ships with harness-lint.
    pub defined_at: Option<Origin>,
}

impl Configured {
    pub fn setting_for(&self, path: &str) -> std::borrow::Cow<'_, Setting> {
        let mut setting = std::borrow::Cow::Borrowed(&self.setting);
        for (_, adjustment) in self.overrides.iter().filter(|(paths, _)| paths.covers(path)) {
            setting.to_mut().apply(adjustment.clone());
        }
        setting
    }

    /// Whether it is on for any path.
    pub fn is_on(&self) -> bool {
        self.reaches(Level::Advice)
    }

    pub fn reaches(&self, least: Level) -> bool {
        let levels = self.overrides.iter().filter_map(|(_, adjustment)| adjustment.level.as_ref());
        levels.chain([&self.setting.level]).any(|level| level.value >= least)
    }
}

/// One entry of `exclude`, `files`, `fields`, `statuses` or `agents`.
#[derive(Clone, Debug)]
pub struct ReadingEntry {
    /// Such as `exclude` or `statuses.passing`.
    pub key: String,
    pub value: String,
    pub origin: Origin,
}

/// Every layer, merged and validated.
pub struct Policy {
    pub rules: IndexMap<Arc<str>, Configured>,
    pub fail_on: Sourced<FailOn>,
    pub reading: Arc<Reading>,
    /// What `reading` was made from.
    pub reading_entries: Vec<ReadingEntry>,
    pub waivers: Vec<Waiver>,
    /// What the layers tried against a lock, to no effect.
    pub attempts: Vec<Attempt>,
    /// The policy files, from the bottom layer up.
    pub layers: Vec<Arc<Source>>,
    pub scripts: Vec<Address>,
}

impl Policy {
    /// How to read a tree for its rules of level `least` and above, with the files that the user `named`.
    pub fn reading_for(&self, named: &[String], least: Level) -> Reading {
        let will_date_log = self.rules.values().any(|it| it.rule.dates_log() && it.reaches(least));
        Reading { named: named.to_vec(), will_date_log, ..Reading::clone(&self.reading) }
    }

    pub fn rule(&self, id: &str) -> Result<&Configured> {
        self.rules.get(id).ok_or_else(|| self.unknown_rule(id))
    }

    /// Whether `origin` lies in a policy that this repository builds on, other than a preset.
    pub fn is_inherited(&self, origin: &Origin) -> bool {
        let is_policy_file = self.layers.iter().any(|layer| layer.path == origin.path());
        is_policy_file
            && !POLICY_FILES.contains(&origin.path())
            && !PRESETS.iter().any(|(name, _)| *name == origin.path())
    }

    pub fn unknown_rule(&self, id: &str) -> Error {
        let help = did_you_mean(id, self.rules.keys().map(|id| &**id));
        Error::new(format!("unknown rule `{id}`"))
            .with_help(help.unwrap_or_else(|| "`harness-lint rules` lists them all.".into()))
    }
}
