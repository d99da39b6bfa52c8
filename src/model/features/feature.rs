//! One feature, read from its JSON object.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::dialect::{DATA, Dialect, Field, State, status_key};
use crate::language::command;
use crate::language::evidence::{self, Evidence};
use crate::model::json::{Json, Member, Text};
use crate::text::{Place, Source, Span, Vocabulary, clip, paths, squash};

/// How a status word came by its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Known,
    /// The list's own legend names it, and we cannot tell what it means.
    Declared,
    SlipFor(&'static str),
    Unfamiliar,
    /// There is no status, or it is null, blank or not a word.
    Absent,
}

#[derive(Debug)]
pub struct Feature {
    pub source: Arc<Source>,
    pub json: Json,
    /// Its position in the list, from 1.
    pub number: usize,
    /// What it is known by: its id, else its title, else `#` and its number.
    pub name: Arc<str>,
    pub id: Option<Text>,
    pub title: Option<Text>,
    pub status: Option<Member>,
    pub state: State,
    pub meaning: Meaning,
    /// Acceptance criteria, steps, and verification that is written as prose.
    pub criteria: Vec<Text>,
    /// Verification that is plainly a command.
    pub commands: Vec<Text>,
    /// Where the commands run, if not at the root.
    pub folder: Option<Text>,
    pub evidence_field: Option<Member>,
    /// The entries of every evidence field, oldest first, without filler.
    pub evidence: Vec<Text>,
    pub notes: Vec<Text>,
    pub blockers: Vec<Text>,
    pub dependencies: Vec<Text>,
    pub scope: Vec<Text>,
    pub amendments: Vec<Text>,
    /// Lower is more urgent.
    pub priority: Option<f64>,
    verdict: OnceLock<Evidence>,
}

impl Feature {
    pub fn at(&self, span: Span) -> Place {
        self.source.place(span)
    }

    /// Where it is named.
    pub fn place(&self) -> Place {
        self.at(self.id.as_ref().or(self.title.as_ref()).map_or(self.json.opening(), |name| name.span))
    }

    /// Where its state is claimed.
    pub fn status_place(&self) -> Place {
        self.status.as_ref().map_or_else(|| self.place(), |status| self.at(status.value.opening()))
    }

    /// The status as the file spells it.
    pub fn status_word(&self) -> Option<Text> {
        self.status.as_ref()?.value.scalar()
    }

    /// How a message names it.
    pub fn label(&self) -> String {
        format!("\"{}\"", clip(&self.name, 48))
    }

    /// What its evidence fields amount to.
    pub fn verdict(&self) -> Evidence {
        *self.verdict.get_or_init(|| match &self.evidence[..] {
            [] => Evidence::Filler,
            [only] => evidence::judge(only),
            entries => evidence::judge(&entries.iter().map(|entry| &**entry).collect::<Vec<_>>().join("\n")),
        })
    }

    /// The first note that records a check which succeeded.
    pub fn check_in_notes(&self) -> Option<&Text> {
        self.notes.iter().find(|note| evidence::records_check(note))
    }

    /// Whether its own record ends in a failed check, which overtakes any earlier word that it was done.
    pub fn was_reopened(&self) -> bool {
        self.state != State::Passing && self.verdict() == Evidence::Failure
    }

    /// Why it is blocked, in its own fields.
    pub fn block_reason(&self) -> Option<&Text> {
        self.blockers.first().or(self.notes.first()).or(self.evidence.last())
    }
}

/// Reads the features of one list, and remembers what its keys and status words mean.
pub(super) struct Reader<'a> {
    pub source: &'a Arc<Source>,
    pub dialect: &'a Dialect,
    pub legend: FxHashSet<String>,
    fields: FxHashMap<Arc<str>, Option<(Field, usize)>>,
    statuses: FxHashMap<Arc<str>, (State, Meaning)>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Arc<Source>, dialect: &'a Dialect) -> Self {
        Self {
            source,
            dialect,
            legend: FxHashSet::default(),
            fields: FxHashMap::default(),
            statuses: FxHashMap::default(),
        }
    }

    pub fn field(&mut self, key: &Text) -> Option<(Field, usize)> {
        if let Some(known) = self.fields.get(&*key.value) {
            return *known;
        }
        *self.fields.entry(key.value.clone()).or_insert(self.dialect.field(key))
    }

    pub fn read(&mut self, json: &Json, number: usize, key: Option<&Text>) -> Feature {
        // The preferred key of each part. Among equals the last wins, as it does for JavaScript readers.
        let mut best: [Option<(usize, &Member)>; Field::ALL.len()] = Default::default();
        let mut parts = Parts::default();
        for (index, member) in json.members().iter().enumerate() {
            let Some((field, rank)) = self.field(&member.key) else { continue };
            let is_usable = match field {
                Field::Id | Field::Title => member.value.scalar().is_some_and(|text| !text.trim().is_empty()),
                _ => true,
            };
            let slot = &mut best[field as usize];
            if is_usable && slot.is_none_or(|(held, _)| rank <= held) {
                *slot = Some((rank, member));
            }
            if !json.members()[index + 1..].iter().any(|later| Arc::ptr_eq(&later.key.value, &member.key.value)) {
                parts.add(self, field, member);
            }
        }
        let member = |field: Field| best[field as usize].map(|(_, member)| member);
        let scalar = |field: Field| member(field).and_then(|member| member.value.scalar());
        let (id, title) = (scalar(Field::Id).or(key.cloned()), scalar(Field::Title));
        let name = match id.as_ref().or(title.as_ref()) {
            Some(text) if text.trim().len() == text.len() => text.value.clone(),
            Some(text) => text.trim().into(),
            None => format!("#{number}").into(),
        };
        let (state, meaning) = self.state(scalar(Field::Status));
        Feature {
            source: self.source.clone(),
            json: json.clone(),
            number,
            name,
            id,
            title,
            status: member(Field::Status).cloned(),
            state,
            meaning,
            criteria: parts.criteria,
            commands: parts.commands,
            folder: scalar(Field::Folder),
            evidence_field: member(Field::Evidence).cloned().or(parts.nested_evidence),
            evidence: parts.evidence,
            notes: parts.notes,
            blockers: parts.blockers,
            dependencies: parts.dependencies,
            scope: parts.scope,
            amendments: parts.amendments,
            priority: scalar(Field::Priority).and_then(|word| urgency(&word)),
            verdict: OnceLock::new(),
        }
    }

    fn state(&mut self, word: Option<Text>) -> (State, Meaning) {
        let Some(word) = word.filter(|word| !word.trim().is_empty()) else { return (State::Unknown, Meaning::Absent) };
        let (dialect, legend) = (self.dialect, &self.legend);
        *self.statuses.entry(word.value.clone()).or_insert_with(|| match dialect.state(&word) {
            Some(state) => (state, Meaning::Known),
            None if legend.contains(&status_key(&word)) => (State::Unknown, Meaning::Declared),
            None => (State::Unknown, Dialect::intended_status(&word).map_or(Meaning::Unfamiliar, Meaning::SlipFor)),
        })
    }
}

/// The parts of a feature that several keys may add to.
#[derive(Default)]
struct Parts {
    criteria: Vec<Text>,
    commands: Vec<Text>,
    evidence: Vec<Text>,
    nested_evidence: Option<Member>,
    notes: Vec<Text>,
    blockers: Vec<Text>,
    dependencies: Vec<Text>,
    scope: Vec<Text>,
    amendments: Vec<Text>,
}

impl Parts {
    fn add(&mut self, reader: &mut Reader<'_>, field: Field, member: &Member) {
        let value = &member.value;
        match field {
            Field::Criteria => self.criteria.extend(entries(value).map(statement).filter(is_filled)),
            Field::Verification | Field::Command => self.add_verification(reader, value, field == Field::Command),
            Field::Evidence => self.evidence.extend(texts(value)),
            Field::Notes if squash(&member.key).starts_with("commit") => {
                self.notes.extend(texts(value).map(|hash| Text { value: format!("commit {}", &*hash).into(), ..hash }));
            }
            Field::Notes => self.notes.extend(texts(value)),
            Field::Blocker => self.blockers.extend(texts(value)),
            Field::Dependencies => {
                self.dependencies.extend(entries(value).filter_map(Json::scalar).filter(names_something))
            }
            Field::Scope => self.scope.extend(texts(value).filter(|_| !value.is_object())),
            Field::Amendment => self.amendments.extend(texts(value)),
            _ => {}
        }
    }

    fn add_verification(&mut self, reader: &mut Reader<'_>, value: &Json, is_meant_to_run: bool) {
        for entry in entries(value) {
            if let Some(text) = entry.scalar() {
                self.add_check(text, is_meant_to_run);
                continue;
            }
            let known = self.criteria.len() + self.commands.len();
            for member in entry.members() {
                match (squash(&member.key).as_str(), reader.field(&member.key)) {
                    (_, Some((Field::Evidence, _))) => {
                        self.evidence.extend(texts(&member.value));
                        self.nested_evidence = Some(member.clone());
                    }
                    ("command" | "commands" | "cmd" | "run", _) => self.add_verification(reader, &member.value, true),
                    (_, Some((field @ (Field::Criteria | Field::Command), _))) => self.add(reader, field, member),
                    _ if member.value.is_array() => self.add_verification(reader, &member.value, false),
                    _ => {}
                }
            }
            if entry.is_object() {
                // Such an object may describe a check, record a past run, or both.
                let whole = entry.flatten();
                self.notes.extend(evidence::records_check(&whole).then(|| whole.clone()));
                if self.criteria.len() + self.commands.len() == known && is_filled(&whole) {
                    self.criteria.push(statement(entry));
                }
            }
        }
    }

    fn add_check(&mut self, text: Text, is_meant_to_run: bool) {
        let bare = text.trim().trim_start_matches("$ ");
        let bare =
            bare.strip_prefix('`').and_then(|it| it.strip_suffix('`')).filter(|it| !it.contains('`')).unwrap_or(bare);
        // Under a key that promises a command, an unknown program is believed if it is written as programs are.
        let could_run = || {
            let program = bare.split_ascii_whitespace().find(|word| !command::is_assignment(word)).unwrap_or_default();
            let is_document = program.ends_with('/')
                || matches!(paths::extension(program), Some("md" | "txt" | "json" | "yaml" | "yml" | "html"));
            let has_shell_marks = !is_document && (bare.contains(" -") || bare.contains(['/', '|', '&', ';']));
            bare == ":"
                || (has_shell_marks && program.starts_with(|it: char| it.is_ascii_lowercase() || "./$".contains(it)))
        };
        if command::is_command(bare)
            || (is_meant_to_run && could_run() && !command::reads_as_prose(bare) && is_filled(&text))
        {
            let value = if bare.len() == text.len() { text.value.clone() } else { bare.into() };
            self.commands.push(Text { value, span: text.span });
        } else if is_filled(&text) {
            self.criteria.push(text);
        }
    }
}

/// The items of a list, or a lone value as the only item.
fn entries(value: &Json) -> impl Iterator<Item = &Json> {
    if value.is_array() { value.items() } else { std::slice::from_ref(value) }.iter()
}

fn texts(value: &Json) -> impl Iterator<Item = Text> {
    entries(value).filter(|entry| entry.as_bool() != Some(false)).map(Json::flatten).filter(is_filled)
}

/// The sentence of a criterion, which may be an object with a tick or an id beside it.
fn statement(entry: &Json) -> Text {
    let keys = ["criterion", "text", "description", "expected", "then", "step", "title", "name"];
    let sentence = keys.iter().filter_map(|key| entry.get(key)).find(|value| value.as_str().is_some());
    sentence.unwrap_or(entry).flatten()
}

fn is_filled(text: &Text) -> bool {
    // Filler is short, and most texts are not.
    text.trim().len() > 40 || evidence::judge(text) != Evidence::Filler
}

/// An id can be as short as one letter, which [`is_filled`] would take for filler.
fn names_something(dependency: &Text) -> bool {
    !["", "-", "none", "n/a", "false"].iter().any(|nothing| dependency.trim().eq_ignore_ascii_case(nothing))
}

fn urgency(word: &str) -> Option<f64> {
    static SCALES: [Vocabulary; 2] = [Vocabulary::new(DATA, "urgency"), Vocabulary::new(DATA, "urgency-es")];
    let word = word.trim();
    let on_scale = |scale: &Vocabulary| scale.phrases().iter().position(|known| known.eq_ignore_ascii_case(word));
    let number = word.trim_start_matches(['P', 'p']).parse().ok().filter(|number: &f64| number.is_finite());
    number.or_else(|| SCALES.iter().find_map(on_scale).map(|rank| rank as f64))
}
