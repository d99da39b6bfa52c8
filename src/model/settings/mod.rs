//! Claude Code's settings files: their permission rules and hooks, and whether the agent would load them at all.

mod hooks;
pub mod names;

use std::sync::Arc;

pub use hooks::{Hook, matcher_names};

use super::json::{self, Json, Problem, Value};
use super::permissions::{Decision, PermissionRule};
use crate::text::{Place, Source, Span, nearest};

pub const SHARED_SETTINGS: &str = ".claude/settings.json";
pub const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
pub const RUNNER_SETTINGS: &str = ".claude_settings.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Shared,
    /// Passed to the agent by a script that runs it unattended.
    Runner,
    Local,
}

#[derive(Debug)]
pub struct Settings {
    pub source: Arc<Source>,
    pub scope: Scope,
    /// An empty file is an empty object.
    pub root: Json,
    /// Why the agent would drop the whole file. The rest is then what could be recovered.
    pub problem: Option<Problem>,
    pub rules: Vec<Arc<PermissionRule>>,
    pub hooks: Vec<Arc<Hook>>,
    /// Hook entries of the wrong shape, which the agent drops.
    pub malformed_hooks: Vec<Problem>,
}

impl Settings {
    pub fn parse(source: Arc<Source>, scope: Scope) -> Self {
        let parsed = json::parse(&source.text);
        let root = parsed.root.unwrap_or(Json { span: Span::default(), value: Value::Object(Arc::new([])) });
        let mut rules = Vec::new();
        for decision in Decision::LISTS {
            let list = root.get("permissions").and_then(|permissions| permissions.get(decision.name()));
            rules.extend(
                list.iter()
                    .flat_map(|list| list.items())
                    .map(|item| Arc::new(PermissionRule::parse(&source, item, decision))),
            );
        }
        let hooks::Found { hooks, malformed, fatal } = hooks::find(&source, &root);
        let problem = parsed.problem.or_else(|| wrong_value(&root)).or(fatal);
        Self { source, scope, root, problem, rules, hooks, malformed_hooks: malformed }
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn at(&self, span: Span) -> Place {
        self.source.place(span)
    }

    /// The value at a dotted path, such as `permissions.defaultMode`.
    pub fn get(&self, path: &str) -> Option<&Json> {
        lookup(&self.root, path)
    }

    pub fn is_on(&self, path: &str) -> bool {
        self.get(path).and_then(Json::as_bool) == Some(true)
    }

    pub fn list(&self, decision: Decision) -> impl Iterator<Item = &Arc<PermissionRule>> {
        self.rules.iter().filter(move |rule| rule.decision == decision)
    }

    /// The key of a permission list or, failing that, where the list would go.
    pub fn place_of_list(&self, decision: Decision) -> Place {
        let permissions = self.root.member("permissions");
        let key = permissions.and_then(|it| it.value.member(decision.name())).or(permissions);
        key.map_or_else(|| self.source.top(), |member| self.at(member.key.span))
    }
}

fn lookup<'a>(root: &'a Json, path: &str) -> Option<&'a Json> {
    path.split('.').try_fold(root, |json, key| json.get(key))
}

fn wrong_value(root: &Json) -> Option<Problem> {
    if !root.is_object() {
        return Some(Problem { span: root.opening(), reason: "the top level must be an object".into() });
    }
    let wrong_type = names::pairs(&names::TYPES).find_map(|(path, wanted)| {
        let json = lookup(root, path).filter(|json| json.type_name() != wanted)?;
        let article = if wanted.starts_with(['a', 'o']) { "an" } else { "a" };
        Some(Problem { span: json.opening(), reason: format!("`{path}` must be {article} {wanted}") })
    });
    // A mode that resembles none may be newer than our data.
    wrong_type.or_else(|| {
        let json = lookup(root, "permissions.defaultMode")?;
        let mode = json.as_str().filter(|mode| !names::MODES.has(mode))?;
        let meant = nearest(mode, names::MODES.phrases().iter().copied())?;
        Some(Problem { span: json.span, reason: format!("`defaultMode` has no such value; `{meant}` is one") })
    })
}
