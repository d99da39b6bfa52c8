//! Compares a harness with that of an earlier revision. It states what changed, and the `change/*` rules judge it.

mod constraints;
mod criteria;
mod evidence;
mod files;
mod history;
mod hooks;
mod log;
mod pairing;
mod permissions;
mod pipeline;
mod policy;
mod scope;
mod summary;
mod test_runners;
mod test_suite;
mod words;

use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::criteria::Bar;
pub use self::history::mend_lists;
pub use self::pairing::{Entry, Pair};
pub use self::summary::Move;
use crate::engine::Baseline;
use crate::error::{Error, Result};
use crate::finding::Location;
use crate::model::features::{Dialect, Feature, FeatureList, OwnRules};
use crate::model::{Harness, Reading};
use crate::policy::Policy;
use crate::snapshot::{Edit, Fork, Snapshot};
use crate::text::{Place, Source};

/// The revision that a change is measured from.
#[derive(Clone)]
pub struct Origin {
    pub fork: Fork,
    /// A maintainer has let the change be judged by its own policy.
    pub is_approved: bool,
}

/// What one tree lays down for its own linting.
#[derive(Clone)]
pub struct Governance {
    pub policy: Arc<Policy>,
    pub baseline: Arc<Baseline>,
}

impl Governance {
    pub fn load(snapshot: &Arc<Snapshot>, organisation: Option<&str>) -> Result<Self> {
        Ok(Self { policy: Policy::load(snapshot, organisation)?.into(), baseline: Baseline::read(snapshot)?.into() })
    }
}

/// One thing that a change does to the permissions, the policy, a guard or the tests.
pub struct Shift {
    /// Completes "this change …".
    pub text: String,
    /// The rule text, key or path that it is about.
    pub subject: String,
    pub location: Location,
    /// What stood in the base revision.
    pub earlier: Option<Place>,
    pub is_looser: bool,
}

impl Shift {
    fn looser(at: impl Into<Location>, subject: &str, text: String) -> Self {
        Self { text, subject: subject.to_owned(), location: at.into(), earlier: None, is_looser: true }
    }

    fn was(self, earlier: Place) -> Self {
        Self { earlier: Some(earlier), ..self }
    }
}

pub struct Change {
    pub before: Arc<Harness>,
    pub after: Arc<Harness>,
    /// `None` between trees that have no history.
    pub origin: Option<Origin>,
    /// That of the tree before, if it loads.
    pub earlier: Option<Governance>,
    pub proposed: Result<Governance>,
    /// Every feature as it is now, with what it was.
    pub pairs: Vec<Pair>,
    /// The earlier features that are in no list now.
    pub removed: Vec<Entry>,
    /// Each list before and after, with the legend and limits that it gives itself.
    lists: Vec<(Arc<FeatureList>, Arc<FeatureList>)>,
    /// The new paths of harness files, by their old ones.
    new_paths: FxHashMap<String, String>,
    /// The words that both sides were read with.
    pub dialect: Dialect,
    edits: OnceLock<Vec<Edit>>,
    new_log_lines: OnceLock<FxHashSet<String>>,
    trouble: OnceLock<Error>,
}

impl Change {
    pub fn new(
        before: Arc<Harness>,
        after: Arc<Harness>,
        origin: Option<Origin>,
        earlier: Option<Governance>,
        proposed: Result<Governance>,
    ) -> Self {
        let (pairs, removed) = pairing::pair(&before, &after);
        let new_paths = files::new_paths(&before, &after, &pairs);
        let now: FxHashMap<_, _> = after.lists.iter().map(|list| (list.path(), list)).collect();
        let with_successor = |list: &Arc<FeatureList>| {
            let path = new_paths.get(list.path()).map_or(list.path(), String::as_str);
            Some((list.clone(), Arc::clone(now.get(path)?)))
        };
        let lists = before.lists.iter().filter_map(with_successor).collect();
        let (dialect, edits, new_log_lines, trouble) = Default::default();
        Self {
            before,
            after,
            origin,
            earlier,
            proposed,
            pairs,
            removed,
            lists,
            new_paths,
            dialect,
            edits,
            new_log_lines,
            trouble,
        }
    }

    /// The change between two trees that have no history, for rule tests.
    pub fn in_memory(before: Arc<Harness>, after: Arc<Harness>) -> Arc<Self> {
        let load = |harness: &Harness| Governance::load(&harness.snapshot, None);
        let (earlier, proposed) = (load(&before).ok(), load(&after));
        Arc::new(Self::new(before, after, None, earlier, proposed))
    }

    /// The same change with both sides read another way. See [`Harness::read_under`].
    pub fn read_under(&self, reading: &Reading, own_rules: &(dyn Fn(&str) -> Option<OwnRules> + Sync)) -> Self {
        let read = |harness: &Harness| Arc::new(Harness::read_under(&harness.snapshot, reading, own_rules));
        let (before, after) = rayon::join(|| read(&self.before), || read(&self.after));
        let change = Self::new(before, after, self.origin.clone(), self.earlier.clone(), self.proposed.clone());
        Self { lists: self.lists.clone(), dialect: reading.dialect.clone(), ..change }
    }

    /// Why an answer about the change was incomplete. A run must ask before it passes.
    pub fn trouble(&self) -> Option<Error> {
        self.trouble.get().cloned().or_else(|| self.before.snapshot.trouble())
    }

    /// The features that pass now and did not before, as they are now. One that arrives passing is among them.
    pub fn turned_passing(&self) -> impl Iterator<Item = &Arc<Feature>> {
        self.passes().map(|pair| &pair.after)
    }

    pub fn passes(&self) -> impl Iterator<Item = &Pair> {
        self.pairs.iter().filter(|pair| pair.has_turned_passing())
    }

    /// Each list before and after, with the legend and limits that it gives itself.
    pub fn lists(&self) -> impl Iterator<Item = (&Arc<FeatureList>, &Arc<FeatureList>)> {
        self.lists.iter().map(|(before, after)| (before, after))
    }

    /// Where the harness file that was at `path` is now.
    pub fn new_path<'a>(&'a self, path: &'a str) -> &'a str {
        self.new_paths.get(path).map_or(path, String::as_str)
    }

    /// By its earlier path and name, each feature that has another now, or is gone.
    pub fn new_names(&self) -> FxHashMap<(&str, &str), Option<&Arc<Feature>>> {
        fn address(feature: &Feature) -> (&str, &str) {
            (&feature.source.path, &feature.name)
        }
        let mut names: FxHashMap<_, _> = self.removed.iter().map(|entry| (address(&entry.feature), None)).collect();
        for (before, after) in self.pairs.iter().filter_map(|pair| Some((&pair.before.as_ref()?.feature, &pair.after)))
        {
            if address(before) != address(after) {
                names.insert(address(before), Some(after));
            } else if !names.is_empty() {
                // A namesake that stays keeps the findings of its name.
                names.remove(&address(before));
            }
        }
        names
    }
}

/// The top of a file or, if it is gone, its path.
pub fn top_or_file(source: Option<&Arc<Source>>, path: &str) -> Location {
    source.map_or_else(|| path.into(), |source| source.top().into())
}

/// How often each of `items` occurs.
fn tally<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> FxHashMap<T, usize> {
    let mut counts = FxHashMap::default();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// Takes one `item` from a tally, and says whether there was one.
fn take_one<T: Eq + Hash>(counts: &mut FxHashMap<T, usize>, item: &T) -> bool {
    counts.get_mut(item).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
}
