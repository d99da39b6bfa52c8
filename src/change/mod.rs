//! Compares a harness with that of an earlier revision. It states what changed, and the `change/*` rules judge it.

mod files;
mod history;
mod pairing;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub use self::history::mend_lists;
pub use self::pairing::{Entry, Pair};
use crate::engine::Baseline;
use crate::error::{Error, Result};
use crate::model::Harness;
use crate::model::features::{Feature, FeatureList};
use crate::policy::Policy;
use crate::snapshot::{Edit, Fork, Snapshot};

/// The revision that a change is measured from.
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
    moves: FxHashMap<String, String>,
    edits: OnceLock<Vec<Edit>>,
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
        let moves = files::moves(&before, &after, &pairs);
        let now: FxHashMap<_, _> = after.lists.iter().map(|list| (list.path(), list)).collect();
        let with_successor = |list: &Arc<FeatureList>| {
            let path = moves.get(list.path()).map_or(list.path(), String::as_str);
            Some((list.clone(), Arc::clone(now.get(path)?)))
        };
        let lists = before.lists.iter().filter_map(with_successor).collect();
        let (edits, trouble) = Default::default();
        Self { before, after, origin, earlier, proposed, pairs, removed, lists, moves, edits, trouble }
    }

    /// The change between two trees that have no history, for rule tests.
    pub fn in_memory(before: Arc<Harness>, after: Arc<Harness>) -> Arc<Self> {
        let load = |harness: &Harness| Governance::load(&harness.snapshot, None);
        let (earlier, proposed) = (load(&before).ok(), load(&after));
        Arc::new(Self::new(before, after, None, earlier, proposed))
    }

    /// The same change with both sides read another way.
    pub fn read_anew(self, read: impl Fn(&Harness) -> Arc<Harness> + Sync) -> Self {
        let (before, after) = rayon::join(|| read(&self.before), || read(&self.after));
        Self { lists: self.lists, ..Self::new(before, after, self.origin, self.earlier, self.proposed) }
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
        self.moves.get(path).map_or(path, String::as_str)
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
