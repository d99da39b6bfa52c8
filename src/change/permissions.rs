//! What a change does to the agent's permissions and guard hooks.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::hooks::compare_hooks;
use super::words::DATA;
use super::{Change, Shift};
use crate::finding::Location;
use crate::model::Harness;
use crate::model::discovery::Kind;
use crate::model::json::Json;
use crate::model::permissions::{Decision, PermissionRule, Permissions};
use crate::model::settings::{Hook, Scope, Settings};
use crate::text::{Place, Vocabulary, clip};

static MODES: Vocabulary = Vocabulary::new(DATA, "modes");
static LOOSER_WHEN_ON: Vocabulary = Vocabulary::new(DATA, "looser-when-on");
static LOOSER_WHEN_OFF: Vocabulary = Vocabulary::new(DATA, "looser-when-off");
static LOOSER_WHEN_LONGER: Vocabulary = Vocabulary::new(DATA, "looser-when-longer");
static LOOSER_WHEN_SHORTER: Vocabulary = Vocabulary::new(DATA, "looser-when-shorter");

/// The settings that one session loads together.
pub(super) struct Session<'a> {
    pub harness: &'a Harness,
    /// The one that has the last word comes last.
    files: Vec<&'a Arc<Settings>>,
    permissions: Permissions,
    written: FxHashSet<(Decision, &'a str)>,
}

impl<'a> Session<'a> {
    fn new(harness: &'a Harness, is_wanted: impl Fn(Scope) -> bool) -> Self {
        let files: Vec<_> = harness.loaded_settings().filter(|settings| is_wanted(settings.scope)).collect();
        let written = files.iter().flat_map(|it| &it.rules).map(|rule| (rule.decision, &*rule.text)).collect();
        Self { harness, permissions: harness.permissions_of(files.iter().copied()), files, written }
    }

    /// Its rules that work and that `other` does not spell the same way.
    fn rules_beyond(&self, other: &Self) -> impl Iterator<Item = &'a Arc<PermissionRule>> {
        let mut seen = FxHashSet::default();
        let rules = self.files.iter().flat_map(|settings| &settings.rules).filter(|rule| rule.flaw.is_none());
        rules.filter(move |rule| {
            let key = (rule.decision, &*rule.text);
            !other.written.contains(&key) && seen.insert(key)
        })
    }

    fn covers(&self, rule: &PermissionRule, lists: &[Decision]) -> bool {
        self.permissions.covering(rule, lists).is_some()
    }

    fn get(&self, key: &str) -> Option<(&'a Json, Place)> {
        self.files.iter().rev().find_map(|settings| settings.get(key).map(|json| (json, settings.at(json.opening()))))
    }

    pub fn hooks(&self) -> impl Iterator<Item = &'a Arc<Hook>> {
        self.files.iter().flat_map(|settings| &settings.hooks)
    }

    /// Where something that stood at `old` is missed.
    pub fn gap(&self, old: &Place, list: Option<Decision>) -> Location {
        let file = self.files.iter().find(|settings| settings.path() == old.source.path);
        let place =
            file.map(|settings| list.map_or_else(|| settings.source.top(), |list| settings.place_of_list(list)));
        place.map_or_else(|| old.source.path.as_str().into(), Location::from)
    }
}

impl Change {
    pub fn permission_shifts(&self) -> Vec<Shift> {
        let (before, after) = (&*self.before, &*self.after);
        let texts = |harness: &Harness| harness.settings.iter().map(|it| it.source.clone()).collect::<Vec<_>>();
        let is_same =
            texts(before).iter().map(|it| (&it.path, &it.text)).eq(texts(after).iter().map(|it| (&it.path, &it.text)));
        // A file that the agent would drop has a finding of its own, which counts what goes with it.
        let was_loaded = |path: &str| before.loaded_settings().any(|settings| settings.path() == path);
        let is_broken = after.settings.iter().any(|it| it.problem.is_some() && was_loaded(it.path()))
            || after.unreadable.iter().any(|file| matches!(file.kind, Kind::Settings(_)) && was_loaded(&file.path));
        if is_same || is_broken {
            return Vec::new();
        }
        // A runner's file stands alone, unless the change moves its content to the project's own or the other way.
        let has = |harness: &Harness, scope| harness.settings.iter().any(|settings| settings.scope == scope);
        let are_apart = [before, after].iter().all(|it| has(it, Scope::Runner) && has(it, Scope::Shared));
        let mut shifts = Vec::new();
        for &is_runner in if are_apart { &[false, true][..] } else { &[false] } {
            let session = |harness| Session::new(harness, |scope| !are_apart || (scope == Scope::Runner) == is_runner);
            let (old, new) = (session(before), session(after));
            compare_rules(&old, &new, &mut shifts);
            compare_switches(&old, &new, &mut shifts);
            compare_hooks(&old, &new, &mut shifts);
        }
        shifts
    }
}

fn compare_rules(old: &Session<'_>, new: &Session<'_>, shifts: &mut Vec<Shift>) {
    let is_exception = |rule: &PermissionRule| rule.specifier.as_deref().is_some_and(|it| it.starts_with('!'));
    let told = |verb: &str, rule: &PermissionRule| {
        format!("{verb} the {} rule `{}`", rule.decision.name(), clip(&rule.text, 100))
    };
    for rule in old.rules_beyond(new) {
        let as_strict = &Decision::LISTS[..=rule.decision as usize];
        let is_looser = rule.decision.is_guard() && !is_exception(rule) && !new.covers(rule, as_strict);
        let shift = Shift::looser(new.gap(&rule.place(), Some(rule.decision)), &rule.text, told("removes", rule));
        shifts.push(Shift { is_looser, ..shift }.was(rule.place()));
    }
    for rule in new.rules_beyond(old) {
        let is_looser = match rule.decision {
            Decision::Allow => {
                !old.covers(rule, &[Decision::Allow]) && !new.covers(rule, &[Decision::Deny, Decision::Ask])
            }
            _ => is_exception(rule),
        };
        let text = told(if is_exception(rule) { "makes an exception with" } else { "adds" }, rule);
        shifts.push(Shift { is_looser, ..Shift::looser(rule.place(), &rule.text, text) });
    }
}

fn compare_switches(old: &Session<'_>, new: &Session<'_>, shifts: &mut Vec<Shift>) {
    let mut shift = |key: &str, is_looser: bool, text: String| {
        let earlier = old.get(key).map(|(_, place)| place);
        let at = new.get(key).map(|(_, place)| place.into()).or_else(|| earlier.as_ref().map(|it| new.gap(it, None)));
        shifts.extend(at.map(|at: Location| Shift { is_looser, ..Shift::looser(at, key, text) }));
    };
    let key = "permissions.defaultMode";
    let [was, is] = [old, new].map(|it| it.get(key).and_then(|(json, _)| json.as_str()).unwrap_or("default"));
    let rank =
        |mode: &str| MODES.phrases().iter().position(|it| *it == if mode == "manual" { "default" } else { mode });
    if was != is {
        shift(
            key,
            rank(is).is_none() || rank(is) > rank(was),
            format!("moves `defaultMode` from `{}` to `{}`", clip(was, 30), clip(is, 30)),
        );
    }
    for (keys, loose) in [(&LOOSER_WHEN_ON, true), (&LOOSER_WHEN_OFF, false)] {
        for key in keys.phrases() {
            let [was, is] = [old, new].map(|it| it.get(key).is_some_and(|(json, _)| json.as_bool() != Some(false)));
            // The settings of a sandbox that is new only qualify a new limit.
            let is_moot = key.starts_with("sandbox.") && old.get("sandbox.enabled").is_none();
            if was != is {
                shift(key, is == loose && !is_moot, format!("turns `{key}` {}", if is { "on" } else { "off" }));
            }
        }
    }
    for (keys, is_looser_longer) in [(&LOOSER_WHEN_LONGER, true), (&LOOSER_WHEN_SHORTER, false)] {
        for key in keys.phrases() {
            let [was, is] = [old, new].map(|it| {
                let items = it.files.iter().filter_map(|settings| settings.get(key)).flat_map(Json::items);
                items.filter_map(Json::as_str).collect::<IndexSet<_>>()
            });
            let is_moot = key.starts_with("sandbox.") && old.get("sandbox.enabled").is_none();
            for item in is.difference(&was) {
                shift(key, is_looser_longer && !is_moot, format!("adds `{}` to `{key}`", clip(item, 80)));
            }
            for item in was.difference(&is) {
                shift(key, !is_looser_longer, format!("takes `{}` out of `{key}`", clip(item, 80)));
            }
        }
    }
}
