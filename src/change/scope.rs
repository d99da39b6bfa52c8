//! The edits of a change that lie where it had no business.

use rustc_hash::FxHashSet;

use super::test_suite::{is_source, is_test};
use super::words::DATA;
use super::{Change, Pair};
use crate::model::features::State;
use crate::model::instructions::Forbidden;
use crate::snapshot::Edit;
use crate::text::{Globs, Place, Vocabulary, paths};

static BY_TOOL: Vocabulary = Vocabulary::new(DATA, "by-tool");

/// Where the features that a change works on may edit.
#[derive(Default)]
struct Reach {
    plain: FxHashSet<String>,
    patterns: Vec<String>,
}

impl Reach {
    fn into_test(self) -> impl Fn(&str) -> bool {
        let globs = Globs::new(&self.patterns).unwrap_or_default();
        move |path| paths::ancestors(path).any(|level| self.plain.contains(level)) || globs.covers(path)
    }
}

impl Change {
    /// Each edit to a path that the earlier instructions put off limits, with the place that says so.
    pub fn trespasses(&self) -> Vec<(&Edit, Place)> {
        let mut bans = rustc_hash::FxHashMap::default();
        for file in &self.before.instructions {
            for boundary in file.boundaries() {
                if let Forbidden::Editing(path) = &boundary.forbidden
                    && !BY_TOOL.occurs_in(file.source().line_at(boundary.span.start()))
                {
                    bans.entry(path.as_str()).or_insert_with(|| file.source().place(boundary.span));
                }
            }
        }
        if bans.is_empty() {
            return Vec::new();
        }
        // Whatever is said of these, every feature is meant to move through them.
        let lists = self.after.lists.iter().map(|list| list.path());
        let state: FxHashSet<_> = lists.chain(self.after.logs.iter().map(|log| log.path())).collect();
        let edits = self.edits().iter().filter(|edit| !state.contains(&*edit.path));
        edits
            .filter_map(|edit| Some((edit, paths::ancestors(&edit.path).find_map(|it| bans.get(it))?.clone())))
            .collect()
    }

    /// The features that the change works on, and its edits to source outside all their scopes.
    pub fn strays(&self) -> (Vec<&Pair>, Vec<&Edit>) {
        let is_worked = |state| matches!(state, State::Passing | State::InProgress | State::InReview);
        let moved = self.pairs.iter().filter(|pair| pair.has_changed_state() && is_worked(pair.after.state));
        let mut worked: Vec<_> = moved.collect();
        // One feature with no scope may account for any edit.
        if worked.iter().any(|pair| self.scope_of(pair).is_empty()) {
            return Default::default();
        }
        // A feature that stays in progress is worked on only if the change touches it or its scope.
        let was_underway = |pair: &&Pair| {
            pair.earlier_state() == Some(State::InProgress)
                && !(pair.has_changed_state() && is_worked(pair.after.state))
        };
        let underway: Vec<_> =
            self.pairs.iter().filter(was_underway).filter(|pair| !self.scope_of(pair).is_empty()).collect();
        if !underway.is_empty() {
            let is_within = self.reach(&underway).into_test();
            if self.edits().iter().any(|edit| is_within(&edit.path)) {
                worked.extend(underway);
            }
        }
        if worked.is_empty() {
            return Default::default();
        }
        let is_within = self.reach(&worked).into_test();
        let harness: FxHashSet<_> = self.after.sources().map(|source| &*source.path).collect();
        let is_product = |path: &str| {
            is_source(path)
                && !is_test(path)
                && !harness.contains(path)
                && !path.starts_with('.')
                && !path.contains(".config.")
        };
        (worked, self.edits().iter().filter(|edit| is_product(&edit.path) && !is_within(&edit.path)).collect())
    }

    /// The paths in its scope as that was before the change, which cannot widen it for itself.
    fn scope_of<'a>(&self, pair: &'a Pair) -> Vec<&'a str> {
        let feature = pair.earlier().filter(|before| !before.scope.is_empty()).unwrap_or(&pair.after);
        let is_path = |word: &&str| {
            word.contains(['/', '*']) || is_source(word) || (!word.is_empty() && self.after.snapshot.exists(word))
        };
        let items = feature.scope.iter().flat_map(|entry| entry.split(", "));
        // A remark may follow the path, as in "src/cart.ts (new)". Anything else with spaces is prose.
        let bare = items.filter_map(|item| item.split(" (").next()).map(|item| item.trim().trim_matches('`'));
        bare.filter(|item| !item.contains(' ') || self.after.snapshot.exists(item)).filter(is_path).collect()
    }

    fn reach(&self, pairs: &[&Pair]) -> Reach {
        let mut reach = Reach::default();
        for pair in pairs {
            for written in self.scope_of(pair) {
                let folders = ["", paths::parent(pair.list.path())];
                for path in
                    folders.into_iter().filter_map(|folder| paths::join(folder, written.trim_start_matches('/')))
                {
                    if path.contains(['*', '{']) {
                        reach.patterns.push(if path.contains('/') { path } else { format!("**/{path}") });
                    } else {
                        reach.plain.insert(path);
                    }
                }
            }
        }
        reach.patterns.sort_unstable();
        reach.patterns.dedup();
        reach.patterns.retain(|pattern| Globs::new([pattern]).is_ok());
        reach
    }
}
