//! What a change does to the policy, its scripts, the baseline and the waivers.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::{Change, Governance, Shift};
use crate::engine::{BASELINE_FILE, Gate};
use crate::finding::{Level, Location};
use crate::model::features::Dialect;
use crate::policy::{Configured, Origin, POLICY_FILES, PRESETS, Policy, ReadingEntry, Setting, Waiver, is_as_tight};
use crate::rules::selects;
use crate::text::{Globs, clip, count, listed};
use crate::yaml;

/// Two policies, and the shifts found so far between them.
struct Comparison<'a> {
    change: &'a Change,
    old: &'a Policy,
    new: &'a Policy,
    shifts: Vec<Shift>,
}

impl Change {
    pub fn policy_shifts(&self) -> Vec<Shift> {
        let mut shifts = Vec::new();
        if let (Some(earlier), Ok(proposed)) = (&self.earlier, &self.proposed) {
            let mut comparison = Comparison { change: self, old: &earlier.policy, new: &proposed.policy, shifts };
            if !(earlier.policy.layers.is_empty() && proposed.policy.layers.is_empty()) {
                comparison.rules();
                comparison.gate();
                comparison.reading();
                comparison.waivers();
            }
            shifts = comparison.shifts;
            shifts.extend(self.baseline_shift(earlier, proposed));
        }
        let inline = Gate::inline_waivers(&self.after, &[]).into_iter();
        let in_topics = self.after.topics().iter().flat_map(|topic| Waiver::inline(topic.source()));
        for waiver in self.partition_waivers(inline.chain(in_topics).collect()).1 {
            let text = format!("adds a comment that waives `{}`", clip(&waiver.rule, 60));
            shifts.push(Shift::looser(waiver.origin.place(), &waiver.rule, text));
        }
        for (before, after) in self.lists() {
            let [was, is] = [before, after].map(|list| list.own_rules.wip_limit.unwrap_or(1));
            let told = |limit: usize| if limit == usize::MAX { "any number".to_owned() } else { limit.to_string() };
            let text = format!("moves the list's limit on features in progress from {} to {}", told(was), told(is));
            shifts.extend((was != is).then(|| Shift {
                is_looser: is > was,
                ..Shift::looser(after.source.top(), "features/wip-limit", text)
            }));
        }
        shifts
    }

    fn baseline_shift(&self, earlier: &Governance, proposed: &Governance) -> Option<Shift> {
        let (old, new) = (&earlier.baseline.accepted, &proposed.baseline.accepted);
        let added = new.iter().filter(|(fingerprint, size)| old.get(fingerprint).is_none_or(|was| *size > was)).count();
        let dropped = old.keys().filter(|fingerprint| !new.contains_key(fingerprint)).count();
        // Moving a file gives its findings new fingerprints.
        let moved = if self.new_paths.is_empty() { 0 } else { added.min(dropped) };
        let text = match (added - moved, dropped - moved) {
            (0, 0) => return None,
            (0, dropped) => format!("takes {} out of the baseline", count(dropped, "finding")),
            (added, _) => format!("accepts {} more in the baseline", count(added, "finding")),
        };
        let at = super::top_or_file(self.after.snapshot.read(BASELINE_FILE).ok().as_ref(), BASELINE_FILE);
        Some(Shift { is_looser: added > moved, ..Shift::looser(at, BASELINE_FILE, text) })
    }
}

impl Comparison<'_> {
    /// Where `origin` is or, if that is no file of this repository, its own policy file.
    fn locate(&self, origin: Option<&Origin>) -> Location {
        let snapshot = &self.change.after.snapshot;
        let is_own = |path: &str| !PRESETS.iter().any(|(name, _)| *name == path) && snapshot.is_file(path);
        let own_file = || self.new.layers.iter().rfind(|layer| is_own(&layer.path));
        match origin.filter(|origin| is_own(origin.path())) {
            Some(origin) => origin.place().into(),
            None => super::top_or_file(own_file(), POLICY_FILES[0]),
        }
    }

    fn push(&mut self, origin: Option<&Origin>, subject: &str, is_looser: bool, text: String) {
        self.shifts.push(Shift { is_looser, ..Shift::looser(self.locate(origin), subject, text) });
    }

    fn rules(&mut self) {
        // One line of a policy may move many rules, and is one shift.
        let mut levels = IndexMap::<_, (Option<Origin>, Vec<&str>)>::new();
        for (id, old) in &self.old.rules {
            let Some(new) = self.new.rules.get(id) else {
                self.push(None, id, old.is_on(), format!("removes the rule `{id}`"));
                continue;
            };
            if definition(old) != definition(new) {
                self.push(new.defined_at.as_ref(), id, old.is_on(), format!("edits what the rule `{id}` checks"));
            }
            let everywhere = [old, new].map(|it| it.setting.clone());
            let scopes: IndexMap<_, _> =
                old.overrides.iter().chain(&new.overrides).map(|(paths, _)| (paths.patterns(), paths)).collect();
            let scoped = scopes.values().map(|paths| {
                (format!(" for `{}`", listed(paths.patterns(), 3)), [old, new].map(|it| setting_under(it, paths)))
            });
            let is_general = |[was, is]: &[Setting; 2]| {
                [was, is]
                    .iter()
                    .zip(&everywhere)
                    .all(|(it, all)| it.level.value == all.level.value && it.has_options_of(all))
            };
            let scoped: Vec<_> = scoped.filter(|(_, settings)| !is_general(settings)).collect();
            for (scope, [was, is]) in std::iter::once((String::new(), everywhere)).chain(scoped) {
                self.options(id, new, &scope, &was, &is);
                if was.level.value != is.level.value {
                    let at = self
                        .locate(is.level.origin.as_ref())
                        .place()
                        .map(|place| (place.source.path.clone(), place.line()));
                    let group = levels.entry((at, scope, was.level.value, is.level.value));
                    group.or_insert((is.level.origin, Vec::new())).1.push(id);
                }
            }
        }
        for ((_, scope, was, is), (origin, ids)) in levels {
            let (names, verb) =
                (listed(ids.iter().map(|id| format!("`{id}`")), 4), if is < was { "lowers" } else { "raises" });
            self.push(origin.as_ref(), ids[0], is < was, format!("{verb} {names} from {was} to {is}{scope}"));
        }
        for (id, new) in self.new.rules.iter().filter(|(id, _)| !self.old.rules.contains_key(*id)) {
            self.push(new.defined_at.as_ref(), id, false, format!("adds the rule `{id}`"));
        }
    }

    fn options(&mut self, id: &str, new: &Configured, scope: &str, was: &Setting, is: &Setting) {
        let defaults = self.old.rules[id].rule.options();
        for option in new.rule.options() {
            let Some(earlier) = defaults.iter().find(|earlier| earlier.name == option.name) else { continue };
            let old = was.options.get(&option.name).map_or(&earlier.default, |set| &set.value);
            let set = is.options.get(&option.name);
            let value = set.map_or(&option.default, |set| &set.value);
            if value != old {
                let is_looser = was.level.value != Level::Off && !is_as_tight(value, old, earlier.tighter);
                let [old, value] = [old, value].map(|it| clip(&it.to_string(), 40));
                let text = format!("moves `{}` of `{id}` from {old} to {value}{scope}", option.name);
                self.push(set.and_then(|set| set.origin.as_ref()), id, is_looser, text);
            }
        }
    }

    fn gate(&mut self) {
        let (was, is) = (&self.old.fail_on, &self.new.fail_on);
        if was.value != is.value {
            let text = format!("moves `fail-on` from {} to {}", was.value.name(), is.value.name());
            self.push(is.origin.as_ref(), "fail-on", is.value > was.value, text);
        }
        for (one, other, verb) in [(self.old, self.new, "unlocks"), (self.new, self.old, "locks")] {
            let is_only_here =
                |id: &str| other.rules.get(id).is_some_and(|it| it.lock.is_none()) && id != "policy/locked";
            let ids: Vec<_> =
                one.rules.iter().filter(|(id, it)| it.lock.is_some() && is_only_here(id)).map(|it| it.0).collect();
            if let Some(first) = ids.first() {
                self.push(
                    None,
                    first,
                    verb == "unlocks",
                    format!("{verb} {}", listed(ids.iter().map(|id| format!("`{id}`")), 4)),
                );
            }
        }
        let tried: FxHashSet<_> = self.old.attempts.iter().map(|attempt| (&attempt.rule, &attempt.what)).collect();
        for attempt in
            self.new.attempts.iter().filter(|it| it.what != "waives it" && !tried.contains(&(&it.rule, &it.what)))
        {
            self.push(
                Some(&attempt.origin),
                &attempt.rule,
                true,
                format!("tries to weaken the locked rule `{}`", attempt.rule),
            );
        }
    }

    fn reading(&mut self) {
        let entries = |policy: &Policy| -> FxHashSet<_> {
            policy.reading_entries.iter().map(|it| (it.key.clone(), it.value.clone())).collect()
        };
        let (old, new) = (entries(self.old), entries(self.new));
        let lacks = |set: &FxHashSet<_>, entry: &ReadingEntry| !set.contains(&(entry.key.clone(), entry.value.clone()));
        for entry in self.new.reading_entries.iter().filter(|entry| lacks(&old, entry)) {
            let is_looser = match entry.key.as_str() {
                "exclude" | "fields.evidence" | "fields.notes" | "fields.amendment" | "fields.status"
                | "statuses.retired" => true,
                // A word that had a meaning loses it.
                key if key.starts_with("statuses.") => {
                    Dialect::built_in_state(&entry.value).is_some_and(|state| !key.ends_with(state.name()))
                }
                key if key.starts_with("fields.") => {
                    Dialect::default().field(&entry.value).is_some_and(|(field, _)| !key.ends_with(field.name()))
                }
                _ => false,
            };
            self.push(
                Some(&entry.origin),
                &entry.value,
                is_looser,
                format!("adds `{}` to `{}`", clip(&entry.value, 80), entry.key),
            );
        }
        for entry in self.old.reading_entries.iter().filter(|entry| lacks(&new, entry) && entry.key != "agents") {
            let is_looser = match entry.key.as_str() {
                "statuses.passing" | "fields.status" | "fields.criteria" | "fields.command" | "fields.verification" => {
                    true
                }
                key => {
                    key.starts_with("files.")
                        && self.change.after.snapshot.exists(&entry.value) | entry.value.contains('*')
                }
            };
            self.push(
                None,
                &entry.value,
                is_looser,
                format!("takes `{}` out of `{}`", clip(&entry.value, 80), entry.key),
            );
        }
        if let Some(agents) =
            self.new.reading.agents.as_ref().filter(|_| self.old.reading.agents != self.new.reading.agents)
        {
            let earlier = self.old.reading.agents.as_ref().unwrap_or(&self.change.before.agents);
            for agent in earlier.iter().filter(|agent| !agents.contains(agent)) {
                self.push(None, agent.name(), true, format!("leaves `{}` out of `agents`", agent.name()));
            }
        }
    }

    fn waivers(&mut self) {
        let told = |verb: &str, waiver: &Waiver| {
            let about = waiver.subject.as_ref().or(waiver.path.as_ref()).map(|it| format!(" for `{}`", clip(it, 60)));
            format!("{verb} `{}`{}", waiver.rule, about.unwrap_or_default())
        };
        let mut by_subject = FxHashMap::<_, Vec<&Waiver>>::default();
        for waiver in &self.old.waivers {
            by_subject.entry(waiver.subject.as_deref()).or_default().push(waiver);
        }
        for new in &self.new.waivers {
            let is_covering = |old: &&&Waiver| {
                let is_at = |path: &String| {
                    new.path.as_deref().is_some_and(|it| it == path || it == self.change.new_path(path))
                };
                selects(&old.rule, &new.rule)
                    && old.path.as_ref().is_none_or(is_at)
                    && old.expires.is_none_or(|last_day| new.expires.is_some_and(|it| it <= last_day))
            };
            let subjects = IndexSet::from([new.subject.as_deref(), None]);
            if subjects.iter().filter_map(|subject| by_subject.get(subject)).flatten().find(is_covering).is_none() {
                self.push(
                    Some(&new.origin),
                    &new.rule,
                    true,
                    format!("{}: {}", told("waives", new), clip(&new.reason, 100)),
                );
            }
        }
        let kept: FxHashSet<_> = self.new.waivers.iter().map(|it| (&it.rule, &it.subject)).collect();
        for old in self.old.waivers.iter().filter(|it| !kept.contains(&(&it.rule, &it.subject))) {
            self.push(None, &old.rule, false, told("ends the waiver of", old));
        }
    }
}

/// The setting for the files that an override's `paths` name.
fn setting_under(configured: &Configured, paths: &Globs) -> Setting {
    let is_within = |other: &Globs| {
        paths.patterns().iter().all(|it| other.patterns().contains(it) || other.covers(&it.replace('*', "\u{1}")))
    };
    let mut setting = configured.setting.clone();
    for (_, adjustment) in configured.overrides.iter().filter(|(other, _)| is_within(other)) {
        setting.apply(adjustment.clone());
    }
    setting
}

/// What a script or a `custom` entry checks, without its comments, level and messages.
fn definition(configured: &Configured) -> Option<Value> {
    let source = configured.defined_at.as_ref()?.place().source;
    if configured.rule.is_script() {
        let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        return Some(code.flat_map(str::split_whitespace).collect::<String>().into());
    }
    let file: Value = yaml::parse(&source).ok()?;
    let mut entry =
        file.get("custom")?.as_array()?.iter().find(|it| it["id"] == configured.rule.id())?.as_object()?.clone();
    entry.retain(|key, _| !matches!(key.as_str(), "level" | "message" | "help"));
    Some(entry.into())
}
