//! The record of a check that a change adds for a feature.

use rustc_hash::FxHashSet;

use super::words::wording;
use super::{Change, Pair};
use crate::language::evidence::{self, Evidence};
use crate::model::features::{Feature, State};
use crate::model::json::{Json, Text};
use crate::model::markdown::without_markers;

/// Only so many earlier entries are looked for inside a longer new one.
const MAX_EARLIER: usize = 16;

impl Pair {
    /// What the change adds to the feature's evidence fields, oldest first.
    pub fn new_evidence(&self) -> Vec<String> {
        self.new_among(self.after.evidence.iter().cloned())
    }

    /// Whether its newest evidence is new, and is in the form in which `verify --record` writes a result.
    pub fn has_recorded_run(&self) -> bool {
        let wanted = if self.after.state == State::Passing { "` passed (exit 0" } else { "` failed (" };
        let is_run = |line: &str| {
            let stamp = line.split_once(" `").and_then(|(lead, _)| lead.rsplit(' ').next());
            stamp.is_some_and(|stamp| stamp.parse::<jiff::Timestamp>().is_ok()) && line.contains(wanted)
        };
        self.new_evidence().last().is_some_and(|record| record.lines().any(is_run))
    }

    fn new_among(&self, texts: impl Iterator<Item = Text>) -> Vec<String> {
        let mut texts = texts.peekable();
        let mut earlier = Vec::new();
        if let Some(before) = self.earlier().filter(|_| texts.peek().is_some()) {
            earlier.extend(before.evidence.iter().rev().chain(&before.notes).cloned().chain(other_fields(before)));
        }
        let known: FxHashSet<_> = earlier.iter().map(|text| wording(text)).collect();
        let records = texts.filter(|text| !known.contains(&wording(text))).map(|text| added(&text, &earlier));
        // An old entry that was cut up or cut short is no more new than it was.
        let is_old = |text: &str| earlier.iter().take(MAX_EARLIER).any(|old| old.len() > text.len() && cuts(old, text));
        records.filter(|record| record.contains(char::is_alphanumeric) && !is_old(record)).collect()
    }
}

/// Whether `part` is one of the lines or sentences of `whole`.
fn cuts(whole: &str, part: &str) -> bool {
    whole.split(['\n', ';']).any(|piece| wording(piece) == wording(part))
}

/// `text` without the `earlier` texts that it was appended or prefixed to.
pub(super) fn added(text: &str, earlier: &[Text]) -> String {
    let mut rest = text.trim();
    for old in earlier.iter().take(MAX_EARLIER).map(|old| old.trim()).filter(|old| old.contains(' ')) {
        let after = rest.strip_prefix(old).filter(|tail| !tail.starts_with(char::is_alphanumeric));
        rest = after
            .or_else(|| rest.strip_suffix(old).filter(|head| !head.ends_with(char::is_alphanumeric)))
            .unwrap_or(rest);
    }
    rest.trim_start_matches([' ', '\n', '\r', ';', ',', '.', '|']).to_owned()
}

/// The entries of the fields that neither describe the feature nor say how to check it.
fn other_fields(feature: &Feature) -> impl Iterator<Item = Text> {
    let described = feature.id.iter().chain(&feature.title).chain(&feature.criteria).chain(&feature.commands);
    let taken: Vec<_> =
        described.chain(&feature.evidence).chain(&feature.notes).map(|text| text.span.start()).collect();
    let is_free = move |value: &&Json| !taken.iter().any(|&at| value.span.contains(at));
    let values = feature.json.members().iter().map(|member| &member.value).filter(is_free);
    values
        .flat_map(|value| if value.is_array() { value.items() } else { std::slice::from_ref(value) })
        .map(Json::flatten)
}

impl Change {
    /// A record of a check that succeeded, which the change adds in any field of the feature or in the log.
    pub fn new_proof(&self, pair: &Pair) -> Option<String> {
        let entries = pair.new_evidence().join("\n");
        // A command with no result says how to check, and not that anyone did.
        let is_bare_command = || pair.after.commands.iter().any(|it| wording(it).starts_with(&wording(&entries)));
        if evidence::judge(&entries) == Evidence::Proof && !is_bare_command() {
            return Some(entries);
        }
        let others = pair.new_among(pair.after.notes.iter().cloned().chain(other_fields(&pair.after)));
        others.into_iter().find(|record| evidence::records_check(record)).or_else(|| self.new_check_in_log(pair))
    }

    fn new_check_in_log(&self, pair: &Pair) -> Option<String> {
        let mut checks = self.after.mentions(&pair.list).checks(&pair.after).peekable();
        checks.peek()?;
        let place = match pair.before.as_ref().filter(|entry| entry.feature.name == pair.after.name) {
            // The same words may rightly stand under another feature's heading, so only its own lines are old.
            Some(entry) => {
                let earlier = self.before.mentions(&entry.list).checks(&entry.feature);
                let mut earlier = super::tally(earlier.map(|place| wording(place.text())));
                checks.find(|place| !super::take_one(&mut earlier, &wording(place.text())))
            }
            None => checks.find(|place| self.is_new_in_log(place.source.line_at(place.span.start()))),
        }?;
        Some(without_markers(place.text()).to_owned())
    }

    /// Whether the feature goes from review to passing with no new evidence, as it does when a reviewer signs it off.
    pub fn is_signed_off(&self, pair: &Pair) -> bool {
        pair.has_turned_passing()
            && pair.earlier_state() == Some(State::InReview)
            && pair.new_evidence().iter().all(|record| evidence::judge(record) == Evidence::Claim)
            && self.new_proof(pair).is_none()
    }
}
