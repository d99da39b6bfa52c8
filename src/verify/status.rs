//! Spells a new status as its list would.

use indexmap::IndexMap;
use serde_json::Value;

use crate::edit::{Splice, json};
use crate::model::features::{Dialect, Feature, FeatureList, State};
use crate::model::json::Member;
use crate::text::{Vocabulary, squash};

const DATA: &str = include_str!("../data/verify-statuses.txt");
static REOPENED: Vocabulary = Vocabulary::new(DATA, "reopened");
static OPPOSITES: Vocabulary = Vocabulary::new(DATA, "opposites");

pub struct Spelling<'a> {
    /// A status of the list, for a feature that has none to go by.
    example: Option<&'a Member>,
    passing: Option<&'a str>,
    reopened: Option<&'a str>,
}

impl<'a> Spelling<'a> {
    pub fn of(list: &'a FeatureList, dialect: &'a Dialect) -> Self {
        let statuses = || list.features.iter().filter_map(|feature| feature.status.as_ref());
        let mut uses = IndexMap::<&str, usize>::new();
        for word in statuses().filter_map(|status| status.value.as_str()) {
            *uses.entry(word).or_default() += 1;
        }
        uses.sort_by(|_, a, _, b| b.cmp(a));
        let legend = || list.own_rules.legend.iter().map(|word| &**word);
        let added = dialect.statuses.iter().map(|(word, _)| word.as_str());
        let words: Vec<_> = uses.into_keys().chain(legend()).chain(added).collect();
        let meaning = |state| words.iter().copied().find(|word| dialect.state(word) == Some(state));
        let is_open = |word: &&str| dialect.state(word) == Some(State::Open);
        let spelt_here = |usual: &&str| words.iter().copied().filter(is_open).find(|word| is_same(word, usual));
        // A legend is the whole of what the list allows, so any unfinished state in it beats a word of ours.
        let declared = |state| legend().find(|word| dialect.state(word) == state);
        let reopened = REOPENED.phrases().iter().find_map(spelt_here);
        let reopened = reopened.or_else(|| dialect.statuses.iter().map(|(word, _)| word.as_str()).find(is_open));
        Self {
            example: statuses().find(|status| !status.value.is_null()),
            passing: meaning(State::Passing),
            reopened: reopened.or_else(|| [Some(State::Open), Some(State::InProgress)].into_iter().find_map(declared)),
        }
    }

    /// The member that gives a status to a feature without one.
    pub fn new_member(&self, feature: &Feature, passes: bool) -> (&'a str, Value) {
        (self.example.map_or("status", |status| &status.key), self.value(feature, passes))
    }

    pub fn change(&self, feature: &Feature, passes: bool) -> Option<Splice> {
        Some(json::set(&feature.source, &feature.status.as_ref()?.value, &self.value(feature, passes)))
    }

    fn value(&self, feature: &Feature, passes: bool) -> Value {
        let model = feature.status.as_ref().filter(|status| !status.value.is_null()).or(self.example);
        if model.is_some_and(|status| status.value.as_bool().is_some()) {
            return passes.into();
        }
        let known = if passes { self.passing } else { self.reopened };
        let old = model.and_then(|status| status.value.as_str()).unwrap_or_default();
        known.map_or_else(|| opposite(old, passes), str::to_owned).into()
    }
}

fn is_same(word: &str, other: &str) -> bool {
    word == other || Some(squash(word)).is_some_and(|letters| !letters.is_empty() && letters == squash(other))
}

/// The usual counterpart of `old`, in its letter case.
fn opposite(old: &str, passes: bool) -> String {
    let pairs = || OPPOSITES.phrases().iter().filter_map(|pair| pair.split_once(' '));
    let pair = pairs().find(|(passing, open)| is_same(old, passing) || is_same(old, open)).or_else(|| pairs().next());
    let mut word = pair.map(|(passing, open)| if passes { passing } else { open }).unwrap_or_default().to_owned();
    if old.starts_with(char::is_uppercase) {
        let capitals = if old.contains(char::is_lowercase) { 1 } else { word.len() };
        if let Some(start) = word.get_mut(..capitals) {
            start.make_ascii_uppercase();
        }
    }
    word
}
