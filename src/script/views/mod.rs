//! The model as scripts see it.

mod change;
mod documents;
mod features;
mod settings;

use std::sync::{Arc, OnceLock};

use rhai::Dynamic;

pub use self::documents::{File, Text};
use super::values::{AsJson, Property, View, collected, list, object, optional, shared, string};
use crate::change::Change;
use crate::finding::Location;
use crate::model::Harness;
use crate::model::features::Feature;
use crate::text::Place;

pub struct HarnessView {
    pub harness: Arc<Harness>,
    change: Option<Arc<Change>>,
    features: OnceLock<Arc<Vec<Arc<Feature>>>>,
}

pub fn harness(harness: &Arc<Harness>, change: Option<&Arc<Change>>) -> Dynamic {
    object(HarnessView { harness: harness.clone(), change: change.cloned(), features: OnceLock::new() })
}

/// The whole model, with its text masked.
pub fn model_as_json(model: &Arc<Harness>) -> impl serde::Serialize {
    AsJson(harness(model, None))
}

/// The name of a view, with the name and description of each of its properties.
pub type Outline = (&'static str, Vec<(&'static str, &'static str)>);

fn outline<T: View>() -> Outline {
    (T::NAME, T::PROPERTIES.iter().map(|(name, about, _)| (*name, *about)).collect())
}

pub fn outlines() -> Vec<Outline> {
    [
        vec![outline::<HarnessView>()],
        features::outlines(),
        documents::outlines(),
        settings::outlines(),
        change::outlines(),
    ]
    .concat()
}

/// The `path` and `line` of anything with a place.
macro_rules! place_properties {
    ($($property:expr,)*) => {
        &[
            $($property,)*
            ("path", "The file that it is in.", |it| $crate::script::values::string(View::location(&**it).path())),
            ("line", "Its line, from 1.", |it| $crate::script::views::line_of(View::location(&**it).place())),
        ]
    };
}
use place_properties;

fn line_of(place: Option<&Place>) -> Dynamic {
    optional(place.map(|place| place.line() as rhai::INT))
}

impl View for HarnessView {
    const NAME: &'static str = "harness";
    const PROPERTIES: &'static [Property<Self>] = &[
        ("features", "Every feature of every list.", |it| {
            let features = it.features.get_or_init(|| Arc::new(it.harness.features().cloned().collect()));
            list(features, features.len(), |features, index| shared(&features[index]))
        }),
        ("lists", "The feature lists.", |it| {
            list(&it.harness, it.harness.lists.len(), |it, index| shared(&it.lists[index]))
        }),
        ("instructions", "The instruction files and their imports, root files first.", |it| {
            list(&it.harness, it.harness.instructions.len(), |it, index| shared(&it.instructions[index]))
        }),
        ("progress", "The progress logs.", |it| {
            list(&it.harness, it.harness.logs.len(), |it, index| shared(&it.logs[index]))
        }),
        ("settings", "The Claude Code settings files.", |it| collected(it.harness.settings.iter().map(shared))),
        ("permissions", "The permission rules of the settings files that the agent would load.", |it| {
            object(settings::PermissionsView(it.harness.clone()))
        }),
        ("hooks", "The hooks of those files.", |it| {
            collected(it.harness.loaded_settings().flat_map(|it| &it.hooks).map(shared))
        }),
        ("companions", "The start-up, checklist, hand-over and evaluation files.", |it| {
            collected(
                it.harness
                    .companions
                    .iter()
                    .map(|(kind, source)| object(File { source: source.clone(), kind: kind.name() })),
            )
        }),
        ("unreadable", "The paths of harness files that are there and cannot be read.", |it| {
            collected(it.harness.unreadable.iter().map(|file| string(&file.path)))
        }),
        ("agents", "The agents in use: `claude`, `codex`, `gemini`, `copilot`, `cursor`.", |it| {
            collected(it.harness.agents.iter().map(|agent| string(agent.name())))
        }),
        ("change", "The change under review, or `()` without `--base`.", |it| {
            optional(it.change.as_ref().map(change::view))
        }),
    ];

    fn location(&self) -> Location {
        self.harness.root_instructions().next().map_or("AGENTS.md", |file| file.path()).into()
    }
}
