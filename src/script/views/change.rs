//! The change under review.

use std::sync::Arc;

use rhai::Dynamic;

use super::{Outline, outline, place_properties};
use crate::change::{Change, Pair};
use crate::finding::Location;
use crate::model::features::Feature;
use crate::script::values::{Property, View, collected, list, object, optional, shared, string};
use crate::snapshot::{Edit, Touch};

pub fn outlines() -> Vec<Outline> {
    vec![outline::<Change>(), outline::<ChangedFeature>(), outline::<Edit>()]
}

pub fn view(change: &Arc<Change>) -> Dynamic {
    shared(change)
}

fn features<'a>(all: impl Iterator<Item = &'a Arc<Feature>>) -> Dynamic {
    collected(all.map(shared))
}

impl View for Change {
    const NAME: &'static str = "change";
    const PROPERTIES: &'static [Property<Self>] = &[
        ("base", "The revision given to `--base`, or `()` in a rule test.", |it| {
            optional(it.origin.as_ref().map(|origin| string(&origin.fork.name)))
        }),
        ("before", "The harness at the merge base.", |it| super::harness(&it.before, None)),
        ("turned_passing", "The features that pass now and did not before.", |it| features(it.turned_passing())),
        ("added", "The features that are new.", |it| {
            features(it.pairs.iter().filter(|pair| pair.before.is_none()).map(|pair| &pair.after))
        }),
        ("removed", "The features that are gone, as they were.", |it| {
            features(it.removed.iter().map(|it| &it.feature))
        }),
        ("features", "Changed features: every feature of today, with what it was.", |it| {
            list(it, it.pairs.len(), |change, index| object(ChangedFeature(change.clone(), index)))
        }),
        ("files", "Changed files: what is added, modified or deleted, committed or not.", |it| {
            list(it, it.edits().len(), |change, index| object(change.edits()[index].clone()))
        }),
    ];

    fn location(&self) -> Location {
        self.after.root_instructions().next().map_or("AGENTS.md", |file| file.path()).into()
    }
}

struct ChangedFeature(Arc<Change>, usize);

impl ChangedFeature {
    fn pair(&self) -> &Pair {
        &self.0.pairs[self.1]
    }
}

impl View for ChangedFeature {
    const NAME: &'static str = "changed feature";
    const PROPERTIES: &'static [Property<Self>] = place_properties![
        ("id", "Its id today.", |it| string(&it.pair().after.name)),
        ("before", "The feature as it was, or `()` if it is new.", |it| {
            optional(it.pair().before.as_ref().map(|entry| shared(&entry.feature)))
        }),
        ("after", "The feature as it is.", |it| shared(&it.pair().after)),
        ("proof", "The record of a successful check that the change adds for it, or `()`.", |it| {
            optional(it.0.new_proof(it.pair()).map(|proof| string(&proof)))
        }),
    ];

    fn location(&self) -> Location {
        self.pair().after.place().into()
    }

    fn subject(&self) -> Option<Arc<str>> {
        Some(self.pair().after.name.clone())
    }
}

impl View for Edit {
    const NAME: &'static str = "changed file";
    const PROPERTIES: &'static [Property<Self>] = &[
        ("path", "Its path, which is also the string that it compares as.", |it| string(&it.path)),
        ("status", "`added`, `modified` or `deleted`.", |it| {
            string(match it.touch {
                Touch::Added => "added",
                Touch::Modified => "modified",
                Touch::Deleted => "deleted",
            })
        }),
    ];

    fn location(&self) -> Location {
        self.path.as_str().into()
    }

    fn text(&self) -> Option<&str> {
        Some(&self.path)
    }
}
