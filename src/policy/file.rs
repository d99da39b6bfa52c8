//! A policy file as it is written. The JSON Schema comes from these types, with their comments.

use std::fmt;
use std::marker::PhantomData;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};
use serde_json::Value;

use super::FailOn;
use crate::finding::Level;
use crate::model::features::{Field, State};
use crate::model::instructions::Agent;

/// A harness-lint policy.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PolicyFile {
    /// Presets, files and pinned git sources to build on. Later entries win.
    pub extends: List<Parent>,
    /// The least level that fails the gate.
    pub fail_on: Option<FailOn>,
    /// Whose loading rules apply. By default, those that the repository shows signs of.
    pub agents: Option<List<Agent>>,
    /// Paths that are not linted.
    pub exclude: List<String>,
    /// More places to look for harness files.
    pub files: Files,
    /// More keys for the parts of a feature.
    pub fields: IndexMap<Field, List<String>>,
    /// More words for the states of a feature.
    pub statuses: IndexMap<State, List<String>>,
    /// Levels and options, by rule id or `group/*`.
    #[schemars(schema_with = "super::schema::rules")]
    pub rules: IndexMap<String, Value>,
    /// Levels and options for some paths.
    pub overrides: Vec<Override>,
    /// Rules with no code.
    pub custom: Vec<CustomRule>,
    /// Rhai files or folders, relative to this file.
    pub scripts: List<String>,
    /// Rules that later layers may tighten, and never loosen or sidestep.
    pub locked: List<String>,
    /// Accepted findings, each with its reason.
    pub waivers: Vec<WaiverEntry>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Files {
    pub instructions: List<String>,
    pub features: List<String>,
    pub progress: List<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Override {
    pub paths: List<String>,
    #[schemars(schema_with = "super::schema::rules")]
    pub rules: IndexMap<String, Value>,
}

/// A rule with exactly one of `forbid`, `require`, `require-file` and `require-deny`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CustomRule {
    /// Of the form `group/name`.
    pub id: String,
    /// `error` unless given.
    pub level: Option<Level>,
    pub message: String,
    pub help: Option<String>,
    /// Where `forbid` and `require` look: `instructions` (the default), `features`, `progress`, `settings`, or paths.
    #[serde(rename = "in")]
    pub within: Option<List<String>>,
    /// A regular expression that no line may match.
    pub forbid: Option<String>,
    /// A regular expression that one of the files must match.
    pub require: Option<String>,
    /// A path or glob that must name a file.
    pub require_file: Option<String>,
    /// A tool call that the settings must deny.
    pub require_deny: Option<ToolCall>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolCall {
    pub tool: String,
    #[serde(default)]
    pub input: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaiverEntry {
    pub rule: String,
    /// A path or glob. Without it, any file.
    pub path: Option<String>,
    /// The feature id, rule text or path that the finding is about. Without it, any.
    #[schemars(extend("type" = ["string", "number"]))]
    pub subject: Option<String>,
    pub reason: String,
    /// The last day on which it applies, as YYYY-MM-DD.
    #[schemars(with = "Option<String>")]
    pub expires: Option<jiff::civil::Date>,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
pub enum Parent {
    /// A preset's name, or a path relative to this file.
    Local(String),
    Git(GitSource),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GitSource {
    /// The repository's URL.
    pub git: String,
    /// A full commit hash.
    pub rev: String,
    /// The policy file in it, `.harness-lint.yaml` unless given.
    pub path: Option<String>,
}

/// A list, or its only item without the brackets.
pub struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: JsonSchema> JsonSchema for List<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("{}List", T::schema_name()).into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"anyOf": [generator.subschema_for::<Vec<T>>(), generator.subschema_for::<T>()]})
    }
}

// Written out, because serde's untagged enums lose both the position and the reason of an error.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Items<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
            type Value = Vec<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a list")
            }

            fn visit_unit<E>(self) -> Result<Vec<T>, E> {
                Ok(Vec::new())
            }

            fn visit_str<E: de::Error>(self, item: &str) -> Result<Vec<T>, E> {
                Ok(vec![T::deserialize(item.into_deserializer())?])
            }

            fn visit_map<A: de::MapAccess<'de>>(self, item: A) -> Result<Vec<T>, A::Error> {
                Ok(vec![T::deserialize(MapAccessDeserializer::new(item))?])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items))
            }
        }

        deserializer.deserialize_any(Items(PhantomData)).map(Self)
    }
}

impl<'de> Deserialize<'de> for Parent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Parent;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a preset, a path, or {git, rev, path}")
            }

            fn visit_str<E>(self, name: &str) -> Result<Parent, E> {
                Ok(Parent::Local(name.to_owned()))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, source: A) -> Result<Parent, A::Error> {
                GitSource::deserialize(MapAccessDeserializer::new(source)).map(Parent::Git)
            }
        }

        deserializer.deserialize_any(Either)
    }
}
