//! Adds a run to a feature's evidence, in the shape that its list keeps evidence in.

use serde_json::Value;

use super::{Check, Ending, Run};
use crate::edit::{Splice, json};
use crate::model::features::{Feature, FeatureList};
use crate::model::json::{Json, Member};
use crate::text::{Masked, Source, Span, squash};

/// Enough of a hash to be unique in a large repository.
const HASH_LENGTH: usize = 10;
/// Where runs go in evidence that is one object.
const RUNS_KEY: &str = "runs";

/// One run of one command.
pub struct Entry<'a> {
    time: String,
    command: Masked,
    result: String,
    commit: Option<&'a str>,
}

impl Run {
    /// "passed (exit 0, 1.2 s)"
    pub fn result(&self) -> String {
        let seconds = self.duration.as_secs_f64();
        match self.ending {
            Ending::Exit(0) => format!("passed (exit 0, {seconds:.1} s)"),
            Ending::Exit(code) => format!("failed (exit {code}, {seconds:.1} s)"),
            Ending::Killed => format!("failed (ended by a signal, {seconds:.1} s)"),
            Ending::TimedOut => format!("failed (timed out, {seconds:.1} s)"),
        }
    }
}

impl<'a> Entry<'a> {
    pub fn new(check: &Check, run: &Run, commit: Option<&'a str>) -> Self {
        Self {
            time: format!("{:.0}", run.started),
            command: Masked::line(&check.command),
            result: run.result(),
            commit: commit.map(|hash| hash.get(..HASH_LENGTH).unwrap_or(hash)),
        }
    }

    fn sentence(&self) -> String {
        let commit = self.commit.map(|hash| format!(" at commit {hash}")).unwrap_or_default();
        format!("{} `{}` {}{commit}", self.time, self.command, self.result)
    }

    /// A sentence or, if `model` is an object, one with its names for the keys.
    fn like(&self, model: Option<&Json>) -> Value {
        let Some(model) = model.filter(|model| model.is_object()) else { return self.sentence().into() };
        let key = |names: &[&'static str]| {
            let own = model.members().iter().find(|member| names.contains(&squash(&member.key).as_str()));
            own.map_or(names[0], |member| &member.key).to_owned()
        };
        let fields = [
            (key(&["date", "timestamp", "time", "at"]), Some(&*self.time)),
            (key(&["command", "cmd"]), Some(&*self.command)),
            (key(&["result", "outcome"]), Some(&*self.result)),
            (key(&["commit", "commitsha", "commithash"]), self.commit),
        ];
        fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

/// How a list keeps evidence, for a feature that has none to go by.
pub struct Shape<'a> {
    example: Option<&'a Member>,
    item: Option<&'a Json>,
}

impl<'a> Shape<'a> {
    pub fn of(list: &'a FeatureList) -> Self {
        let fields = || list.features.iter().filter_map(|feature| feature.evidence_field.as_ref());
        Self {
            example: fields().find(|field| !field.value.is_null()),
            item: fields().find_map(|field| field.value.items().last()),
        }
    }

    /// The member that gives `entries` to a feature with no evidence field.
    pub fn new_member(&self, entries: &[Entry<'_>]) -> (&'a str, Value) {
        (self.example.map_or("evidence", |field| &field.key), self.value(entries))
    }

    /// Adds `entries` after the evidence that `feature` has, if it has a field for it.
    pub fn addition(&self, feature: &Feature, entries: &[Entry<'_>]) -> Option<Splice> {
        let (source, field) = (&feature.source, &feature.evidence_field.as_ref()?.value);
        let is_filler = feature.evidence.iter().all(|text| text.span != field.span);
        Some(match field.as_str() {
            _ if field.is_array() => {
                json::push_items(source, field, &items(entries, field.items().last().or(self.item)))
            }
            _ if field.is_object() => add_to_object(source, field, entries),
            Some(_) if is_filler => json::set(source, field, &lines(entries).into()),
            Some(_) => json::push_text(field, &format!("\n{}", lines(entries))),
            None if is_filler => json::set(source, field, &self.value(entries)),
            None => as_list(source, field.span, entries),
        })
    }

    fn value(&self, entries: &[Entry<'_>]) -> Value {
        match self.example.map(|field| &field.value) {
            Some(field) if field.is_array() => items(entries, self.item).into(),
            Some(field) if field.is_object() => [(RUNS_KEY, items(entries, None))].into_iter().collect(),
            _ => lines(entries).into(),
        }
    }
}

fn add_to_object(source: &Source, object: &Json, entries: &[Entry<'_>]) -> Splice {
    match object.get(RUNS_KEY) {
        Some(runs) if runs.is_array() => json::push_items(source, runs, &items(entries, runs.items().last())),
        Some(other) => as_list(source, other.span, entries),
        None => json::push_members(source, object, &[(RUNS_KEY, items(entries, None).into())]),
    }
}

/// Keeps a value that cannot grow, such as a number, as the first item of a list.
fn as_list(source: &Source, span: Span, entries: &[Entry<'_>]) -> Splice {
    let added: String = items(entries, None).iter().map(|item| format!(", {item}")).collect();
    Splice { span, text: format!("[{}{added}]", source.slice(span).replace("\r\n", "\n")) }
}

fn items(entries: &[Entry<'_>], model: Option<&Json>) -> Vec<Value> {
    entries.iter().map(|entry| entry.like(model)).collect()
}

fn lines(entries: &[Entry<'_>]) -> String {
    entries.iter().map(Entry::sentence).collect::<Vec<_>>().join("\n")
}
