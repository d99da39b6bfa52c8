//! The JSON Schema of a policy file, for completion in editors.

use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::file::PolicyFile;
use crate::finding::Level;
use crate::rules::catalogue;

pub fn schema() -> Value {
    schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<PolicyFile>().to_value()
}

/// The `rules` section: every shipped rule with its options, and room for the policy's own.
pub(super) fn rules(generator: &mut SchemaGenerator) -> Schema {
    let level = generator.subschema_for::<Level>();
    let mut known = Map::new();
    for rule in catalogue() {
        let mut options = Map::from_iter([("level".to_owned(), json!(level))]);
        for option in rule.options() {
            options.insert(option.name, json!({"description": option.about, "default": option.default}));
        }
        let detailed = json!({"type": "object", "properties": options, "additionalProperties": false});
        known.insert(rule.id().to_owned(), json!({"description": rule.summary(), "anyOf": [level, detailed]}));
    }
    let other = json!({"anyOf": [level, {"type": "object", "properties": {"level": level}}]});
    json_schema!({"type": ["object", "null"], "properties": known, "additionalProperties": other})
}
