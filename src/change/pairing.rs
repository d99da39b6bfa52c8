//! Decides which feature of today is which feature of before.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::words::wording;
use crate::model::Harness;
use crate::model::features::{Feature, FeatureList, State};
use crate::text::squash;

/// A feature with the list that holds it.
#[derive(Clone)]
pub struct Entry {
    pub list: Arc<FeatureList>,
    pub feature: Arc<Feature>,
}

pub struct Pair {
    /// `None` for a feature that the change adds.
    pub before: Option<Entry>,
    pub after: Arc<Feature>,
    pub list: Arc<FeatureList>,
}

impl Pair {
    pub fn earlier(&self) -> Option<&Feature> {
        self.before.as_ref().map(|entry| &*entry.feature)
    }

    pub fn earlier_state(&self) -> Option<State> {
        self.earlier().map(|feature| feature.state)
    }

    /// Whether the feature's text is as it was, byte for byte.
    pub fn is_verbatim(&self) -> bool {
        self.earlier().is_some_and(|it| it.source.slice(it.json.span) == self.after.source.slice(self.after.json.span))
    }

    /// A feature that arrives open has no news to tell.
    pub fn has_changed_state(&self) -> bool {
        self.earlier_state().unwrap_or(State::Open) != self.after.state
    }

    pub fn has_turned_passing(&self) -> bool {
        self.after.state == State::Passing && self.earlier_state() != Some(State::Passing)
    }
}

/// What two features must share in one round of matching. `None` keeps a feature out of the round.
type Key = fn(&Feature) -> Option<u64>;

/// The surest first, so that renumbering a list cannot pair a feature with the one that took its id.
const ROUNDS: [Key; 5] = [
    |it| (it.id.is_some() || it.title.is_some()).then(|| hash((id(it), title(it)))),
    |it| Some(hash((title(it)?, criteria(it)))),
    |it| Some(hash((id(it)?, criteria(it)))),
    |it| title(it).map(hash),
    |it| Some(criteria(it)).filter(|all| !all.is_empty()).map(hash),
];

/// Every feature of `after` with its earlier self, and the earlier features that are left over.
pub(super) fn pair(before: &Harness, after: &Harness) -> (Vec<Pair>, Vec<Entry>) {
    let mut unmatched: Vec<_> = entries(before).map(Some).collect();
    let mut pairs: Vec<_> = entries(after).map(|it| Pair { before: None, after: it.feature, list: it.list }).collect();
    let mut round = |key: &dyn Fn(&Feature) -> Option<u64>, agree: fn(&Feature, &Feature) -> bool| {
        if pairs.iter().all(|pair| pair.before.is_some()) {
            return;
        }
        let mut waiting = FxHashMap::<u64, VecDeque<usize>>::default();
        for (index, entry) in unmatched.iter().enumerate() {
            if let Some(key) = entry.as_ref().and_then(|entry| key(&entry.feature)) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        for pair in pairs.iter_mut().filter(|pair| pair.before.is_none() && !waiting.is_empty()).collect::<Vec<_>>() {
            let fits = |index: &mut usize| unmatched[*index].as_ref().is_some_and(|it| agree(&it.feature, &pair.after));
            let found = key(&pair.after).and_then(|key| waiting.get_mut(&key)?.pop_front_if(fits));
            pair.before = found.and_then(|index| unmatched[index].take());
        }
    };
    // Nearly every feature is settled here, where nothing needs to be normalised.
    round(
        &|it| {
            Some(hash((&it.source.path, &it.name, it.title.as_ref().map(|it| &it.value))))
                .filter(|_| it.id.is_some() || it.title.is_some())
        },
        |_, _| true,
    );
    for key in ROUNDS {
        round(&|it| Some(hash((&it.source.path, key(it)?))), |_, _| true);
        round(&key, |_, _| true);
    }
    // Retitled, and with criteria that are changed and yet not other ones.
    round(&|it| id(it).or_else(|| it.criteria.first().map(|first| wording(first))).map(hash), share_criteria);
    round(&|it| Some(hash((&it.source.path, &it.name))).filter(|_| it.title.is_none()), |_, _| true);
    (pairs, unmatched.into_iter().flatten().collect())
}

fn entries(harness: &Harness) -> impl Iterator<Item = Entry> {
    let of_list = |list: &Arc<FeatureList>| {
        let entry = |feature: &Arc<Feature>| Entry { list: list.clone(), feature: feature.clone() };
        list.features.iter().map(entry).collect::<Vec<_>>()
    };
    harness.lists.iter().flat_map(of_list)
}

pub(super) fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn id(feature: &Feature) -> Option<String> {
    feature.id.as_ref().map(|id| id.trim().to_lowercase())
}

fn title(feature: &Feature) -> Option<String> {
    feature.title.as_ref().map(|title| squash(title))
}

/// Its criteria in any order or, where it has none, its commands.
fn criteria(feature: &Feature) -> Vec<String> {
    let texts = if feature.criteria.is_empty() { &feature.commands } else { &feature.criteria };
    let mut all: Vec<_> = texts.iter().map(|text| wording(text)).collect();
    all.sort_unstable();
    all
}

/// Whether at least half of the earlier criteria remain.
fn share_criteria(before: &Feature, after: &Feature) -> bool {
    let (old, new) = (criteria(before), FxHashSet::from_iter(criteria(after)));
    !old.is_empty() && old.iter().filter(|it| new.contains(*it)).count() * 2 >= old.len()
}
