//! What a change does to the hooks, and to the scripts that they run.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::permissions::Session;
use super::{Change, Shift};
use crate::model::Harness;
use crate::model::settings::{Hook, matcher_names};
use crate::model::shell::Command;
use crate::text::{clip, compile_regex, paths};

impl Change {
    /// The edits to the scripts of hooks that are still in place.
    pub fn hook_script_shifts(&self) -> Vec<Shift> {
        fn scripts(harness: &Harness) -> IndexSet<String> {
            let hooks = harness.loaded_settings().flat_map(|settings| &settings.hooks);
            hooks.filter_map(|hook| hook.script_file()).map(|(path, _)| path).collect()
        }
        // A script that is a link can be edited under its other name.
        let is_touched = |path: &&String| {
            self.touch(path).is_some() || self.after.snapshot.resolve(path).is_ok_and(|it| it != **path)
        };
        let (old, new) = (scripts(&self.before), scripts(&self.after));
        let by_name: FxHashMap<_, _> = new.iter().map(|path| (paths::file_name(path), path)).collect();
        let shift = |path: &String| {
            let now = new.get(path).or_else(|| by_name.get(paths::file_name(path)).copied())?;
            let (was, is) = (self.before.snapshot.read_listed(path).ok()?, self.after.snapshot.read_listed(now).ok()?);
            let same = was.lines().zip(is.lines()).take_while(|(a, b)| a.trim_end() == b.trim_end()).count();
            let is_edited = was.lines().skip(same).chain(is.lines().skip(same)).any(|line| !line.trim().is_empty());
            let at = is.lines().nth(same).map_or_else(|| is.top(), |line| is.place_of(line));
            is_edited.then(|| Shift::looser(at, now, format!("edits the hook script `{}`", clip(now, 100))))
        };
        old.iter().filter(is_touched).filter_map(shift).collect()
    }
}

pub(super) fn compare_hooks(old: &Session<'_>, new: &Session<'_>, shifts: &mut Vec<Shift>) {
    let name = |hook: &Hook| hook.command.clone().unwrap_or_else(|| hook.handler.flatten());
    let told =
        |verb: &str, hook: &Hook| format!("{verb} the {} hook `{}`", clip(&hook.event, 40), clip(&name(hook), 100));
    let mut by_action = FxHashMap::<_, Vec<&Hook>>::default();
    for hook in new.hooks() {
        by_action.entry(action(hook, new.harness)).or_default().push(hook);
    }
    let mut known = FxHashSet::default();
    for hook in old.hooks() {
        let action = action(hook, old.harness);
        let successors = by_action.get(&action).map_or(&[][..], Vec::as_slice);
        if !is_as_wide(successors, hook) {
            let (at, verb) = match successors.first() {
                Some(successor) => (successor.place().into(), "narrows"),
                None => (new.gap(&hook.place(), None), "removes"),
            };
            let shift = Shift::looser(at, &name(hook), told(verb, hook)).was(hook.place());
            shifts.push(Shift { is_looser: is_working_guard(hook, old.harness), ..shift });
        }
        known.insert(action);
    }
    for hook in new.hooks().filter(|hook| !known.contains(&action(hook, new.harness))) {
        shifts.push(Shift { is_looser: false, ..Shift::looser(hook.place(), &name(hook), told("adds", hook)) });
    }
}

/// A hook's event and what it does, whatever its quoting and wherever its script lies.
fn action(hook: &Hook, harness: &Harness) -> (String, Vec<String>) {
    let script = hook.script();
    let file = hook.script_file().filter(|(path, _)| harness.snapshot.exists(path));
    let mut words: Vec<_> =
        script.commands.iter().flat_map(|it| it.words.iter().cloned().chain([format!("{:?}", it.joint)])).collect();
    if let Some((path, _)) = file {
        let name = paths::file_name(&path);
        let own = words.iter().position(|word| word.ends_with(name)).unwrap_or_default();
        words.splice(..=own, [name.to_owned()]);
    }
    if hook.command.is_none() {
        words.extend(
            ["prompt", "url", "tool"].iter().filter_map(|key| hook.handler.get(key)).map(|it| it.flatten().to_string()),
        );
    }
    (hook.event.to_string(), words)
}

/// Whether `successors` between them meet every call that `hook` met, and can stop it.
fn is_as_wide(successors: &[&Hook], hook: &Hook) -> bool {
    let option = |hook: &Hook, key: &str| {
        hook.handler.get(key).filter(|it| it.as_bool() != Some(false)).map(|it| it.flatten().value)
    };
    let is_as_firm = |new: &&&Hook| {
        ["if", "async", "once"].iter().all(|key| option(new, key).is_none_or(|it| Some(it) == option(hook, key)))
    };
    let matchers: Vec<_> =
        successors.iter().filter(is_as_firm).map(|it| it.matcher.as_deref().unwrap_or_default()).collect();
    let old = hook.matcher.as_deref().unwrap_or_default();
    let meets = |name: &str| {
        matchers.iter().any(|matcher| match matcher_names(matcher) {
            Some(mut names) => names.any(|it| it == name),
            None => compile_regex(matcher).is_ok_and(|regex| regex.is_match(name)),
        })
    };
    matchers.iter().any(|matcher| *matcher == old || matches!(*matcher, "" | "*" | ".*"))
        || (!old.is_empty() && matcher_names(old).is_some_and(|mut names| names.all(meets)))
}

/// Whether it could stop a call, or holds the agent to a check. One whose script was missing guarded nothing.
fn is_working_guard(hook: &Hook, harness: &Harness) -> bool {
    let is_check = |it: &Command| {
        it.program() == "harness-lint" || (hook.event.ends_with("Stop") && it.purpose().is_some_and(|it| it.is_check()))
    };
    let is_there =
        |(path, _): (String, bool)| harness.snapshot.exists(&path) || harness.snapshot.is_out_of_sight(&path);
    (hook.is_guard() || hook.script().commands.iter().any(is_check)) && hook.script_file().is_none_or(is_there)
}
