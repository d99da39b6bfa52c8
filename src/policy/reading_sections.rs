//! Applies one layer's `exclude`, `files`, `fields`, `statuses` and `agents` to the layers under it.

use std::sync::Arc;

use super::file::{List, PolicyFile};
use super::{Origin, Policy, ReadingEntry};
use crate::error::Result;
use crate::model::Reading;
use crate::model::discovery::Kind;
use crate::model::instructions::Role;
use crate::text::Globs;

impl Policy {
    pub(super) fn extend_reading(&mut self, file: &PolicyFile, top: &Origin) -> Result<()> {
        let mut reading = Reading::clone(&self.reading);
        let entries = &mut self.reading_entries;
        if file.agents.is_some() {
            entries.retain(|entry| entry.key != "agents");
        }
        let mut note = |key: &str, values: &[String]| {
            let origin = key.split('.').fold(top.clone(), |origin, step| origin.then(step));
            entries.extend(origin.of_each(values).map(|(value, origin)| ReadingEntry {
                key: key.to_owned(),
                value: value.clone(),
                origin,
            }));
            origin
        };
        if !file.exclude.0.is_empty() {
            let origin = note("exclude", &file.exclude.0);
            reading.exclude = Globs::new(reading.exclude.patterns().iter().chain(&file.exclude.0))
                .map_err(|reason| origin.error(reason))?;
        }
        let places = [
            ("files.instructions", Kind::Instructions(Role::Root), &file.files.instructions),
            ("files.features", Kind::Features, &file.files.features),
            ("files.progress", Kind::Progress, &file.files.progress),
        ];
        for (key, kind, List(patterns)) in places.into_iter().filter(|(.., patterns)| !patterns.0.is_empty()) {
            let origin = note(key, patterns);
            reading.files.push((kind, Globs::new(patterns).map_err(|reason| origin.error(reason))?));
        }
        for (field, List(keys)) in &file.fields {
            note(&format!("fields.{}", field.name()), keys);
            reading.dialect.fields.extend(keys.iter().map(|key| (key.clone(), *field)));
        }
        for (state, List(words)) in &file.statuses {
            note(&format!("statuses.{state}"), words);
            reading.dialect.statuses.extend(words.iter().map(|word| (word.clone(), *state)));
        }
        if let Some(List(agents)) = &file.agents {
            note("agents", &agents.iter().map(|agent| agent.name().to_owned()).collect::<Vec<_>>());
            reading.agents = Some(agents.clone());
        }
        if reading != *self.reading {
            self.reading = Arc::new(reading);
        }
        Ok(())
    }
}
