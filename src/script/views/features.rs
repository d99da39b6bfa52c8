//! Feature lists and their features.

use std::sync::Arc;

use rhai::Dynamic;

use super::{Outline, Text, outline, place_properties};
use crate::finding::Location;
use crate::model::features::{Feature, FeatureList};
use crate::model::json::{self, Json};
use crate::script::values::{Property, View, list, object, optional, shared, string};

pub fn outlines() -> Vec<Outline> {
    vec![outline::<Feature>(), outline::<FeatureList>()]
}

fn text(feature: &Feature, text: &json::Text) -> Dynamic {
    object(Text { place: feature.at(text.span), value: Some(text.value.clone()), subject: Some(feature.name.clone()) })
}

macro_rules! texts {
    ($field:ident) => {
        |it| list(it, it.$field.len(), |feature, index| text(feature, &feature.$field[index]))
    };
}

impl View for Feature {
    const NAME: &'static str = "feature";
    const PROPERTIES: &'static [Property<Self>] = place_properties![
        ("id", "Its id as a string. A feature with none is known by its title.", |it| string(&it.name)),
        ("title", "Its title, or an empty string.", |it| string(it.title.as_deref().unwrap_or_default())),
        ("status", "`open`, `in-progress`, `in-review`, `blocked`, `passing`, `retired` or `unknown`.", |it| string(
            it.state.name()
        )),
        ("raw_status", "The status as the file spells it, or `()`.", |it| optional(
            it.status_word().map(|word| string(&word))
        )),
        ("criteria", "Texts: its criteria, steps, and verification that is prose.", texts!(criteria)),
        ("verification", "Texts: its verification commands.", texts!(commands)),
        ("evidence", "Texts: the entries of its evidence fields, without filler.", texts!(evidence)),
        ("notes", "Texts: its notes.", texts!(notes)),
        ("blockers", "Texts: what fields such as `blocked_reason` say.", texts!(blockers)),
        ("dependencies", "Texts: what it depends on.", texts!(dependencies)),
        ("scope", "Texts: the paths that it may touch.", texts!(scope)),
        ("priority", "A number, lower being more urgent, or `()`.", |it| optional(it.priority)),
    ];

    fn location(&self) -> Location {
        self.place().into()
    }

    fn subject(&self) -> Option<Arc<str>> {
        Some(self.name.clone())
    }

    fn json(&self) -> Option<&Json> {
        Some(&self.json)
    }
}

impl View for FeatureList {
    const NAME: &'static str = "feature list";
    const REPEATED: &'static [&'static str] = &["features"];
    const PROPERTIES: &'static [Property<Self>] = &[
        ("path", "Its path.", |it| string(it.path())),
        ("is_valid", "Whether it parses. If not, its features are what could be recovered.", |it| {
            it.problem.is_none().into()
        }),
        ("features", "Its features.", |it| list(it, it.features.len(), |it, index| shared(&it.features[index]))),
    ];

    fn location(&self) -> Location {
        self.source.top().into()
    }
}
