//! The rule trait and the built-in rules. A rule sees only the model: never the disk, git, the clock or a format.

mod advice;
mod builtin;
mod change;
mod cold_start;
mod context;
mod features;
mod harness;
mod instructions;
mod lifecycle;
mod permissions;
mod policy;
mod progress;
mod settings;

use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use self::advice::{describe_absence, suggestion};
use self::builtin::{Builtin, Limit};
pub use self::context::{Context, Ledger};
use crate::error::Result;
use crate::finding::Level;

/// Built-in, declarative and Rhai rules are all this.
pub trait Rule: Send + Sync {
    fn id(&self) -> &str;

    /// Its level until a policy gives another.
    fn level(&self) -> Level;

    fn summary(&self) -> &str;

    /// The harm, in Markdown, with the source of any claim about an agent.
    fn explanation(&self) -> &str;

    fn options(&self) -> Vec<RuleOption> {
        Vec::new()
    }

    /// Files that it fires on, and files that it accepts.
    fn examples(&self) -> Option<Examples> {
        None
    }

    /// Ids and `group/*` patterns of the rules that cannot fire while its defect stands.
    fn stands_for(&self) -> &[&str] {
        &[]
    }

    /// Whether it asks how old the log is.
    fn dates_log(&self) -> bool {
        false
    }

    /// Whether it runs code from a script, and so needs the sandbox's thread.
    fn is_script(&self) -> bool {
        false
    }

    fn check(&self, context: &mut Context<'_>) -> Result<()>;
}

#[derive(Clone, Debug)]
pub struct RuleOption {
    pub name: String,
    pub default: Value,
    pub about: String,
    /// Without a direction, a lock allows no change at all.
    pub tighter: Option<Tighter>,
}

/// The direction in which an option makes its rule stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Tighter {
    /// A smaller number, `false`, or a list with items taken away.
    Lower,
    /// A greater number, `true`, or a list with items added.
    Higher,
}

/// Small file trees. A path that starts with `base:` is a file of the commit before.
pub struct Examples {
    pub bad: Vec<(String, String)>,
    pub good: Vec<(String, String)>,
}

/// Every rule that ships with harness-lint, by group and then by id.
pub fn catalogue() -> &'static [Arc<dyn Rule>] {
    static CATALOGUE: LazyLock<Vec<Arc<dyn Rule>>> = LazyLock::new(|| {
        let groups = [
            ("harness", harness::RULES),
            ("instructions", instructions::RULES),
            ("features", features::RULES),
            ("progress", progress::RULES),
            ("permissions", permissions::RULES),
            ("settings", settings::RULES),
            ("lifecycle", lifecycle::RULES),
            ("cold-start", cold_start::RULES),
            ("policy", policy::RULES),
            ("change", change::RULES),
        ];
        let built_in = groups.iter().flat_map(|(_, rules)| *rules).map(|rule| Arc::new(**rule) as Arc<dyn Rule>);
        let mut rules: Vec<_> = built_in.chain(crate::script::shipped()).collect();
        let rank = |rule: &Arc<dyn Rule>| groups.iter().position(|(group, _)| *group == group_of(rule.id()));
        rules.sort_by(|a, b| (rank(a), a.id()).cmp(&(rank(b), b.id())));
        rules
    });
    &CATALOGUE
}

pub fn group_of(id: &str) -> &str {
    id.split_once('/').map_or(id, |(group, _)| group)
}

/// Whether `pattern`, which is an id or ends in `*`, selects the rule `id`.
pub fn selects(pattern: &str, id: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == id, |start| id.starts_with(start))
}

/// Whether `id` has the form `group/name`.
pub fn is_valid_id(id: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|it: char| it.is_ascii_alphanumeric())
            && part.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
    };
    id.split_once('/').is_some_and(|(group, name)| is_part(group) && is_part(name))
}
