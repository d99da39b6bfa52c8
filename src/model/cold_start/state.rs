//! Finds a record of where the work stands.

use super::description::word_count;
use super::{Answer, DATA};
use crate::language::placeholder;
use crate::model::Harness;
use crate::model::discovery::Companion;
use crate::model::features::{Feature, FeatureList, State};
use crate::model::markdown::{Document, LineKind, without_markers};
use crate::model::progress::ProgressLog;
use crate::text::{Place, Span, Vocabulary};

static STATUS: Vocabulary = Vocabulary::new(DATA, "status");
static STANDING: Vocabulary = Vocabulary::new(DATA, "standing");

pub(super) fn find(harness: &Harness) -> Option<Answer> {
    let in_lists = || harness.lists.iter().find_map(|list| in_list(list));
    let in_logs = || harness.logs.iter().find_map(|log| in_log(log));
    let in_handoffs = || harness.companions(Companion::Handoff).find_map(|it| in_log(&ProgressLog::new(it.clone())));
    match in_lists().or_else(in_logs).or_else(in_handoffs) {
        Some(place) => Some(Answer { distance: harness.distance_to(&place.source.path), place }),
        None => harness.search(|file| in_section(&file.document)),
    }
}

/// Whether `feature` is someone's work, and not a template's sample.
pub fn is_real(feature: &Feature) -> bool {
    let is_sample = feature.title.as_ref().is_some_and(|title| placeholder::is_sample_value(title));
    !is_sample && (feature.title.is_some() || !feature.criteria.is_empty() || !feature.commands.is_empty())
}

/// The feature in hand or, failing that, the first with a status.
fn in_list(list: &FeatureList) -> Option<Place> {
    let mut candidates = list.in_state(State::InProgress).chain(&list.features);
    let feature = candidates.find(|feature| feature.state != State::Unknown && is_real(feature))?;
    Some(feature.title.as_ref().map_or_else(|| feature.place(), |title| feature.at(title.span)))
}

fn in_log(log: &ProgressLog) -> Option<Place> {
    log.first_substance().map(|line| log.source.place_of(without_markers(line)))
}

fn in_section(document: &Document) -> Option<Span> {
    let is_status = |title: &str| {
        let name = title.split(['(', '（', ':', '—']).next().unwrap_or(title);
        STATUS.is(name.trim_matches(|it: char| !it.is_alphabetic()))
    };
    let sections = document.sections.iter().filter(|section| is_status(document.source.slice(section.title)));
    let lines = sections.flat_map(|section| section.first_line + 1..=section.last_line).map(|it| document.line(it));
    let mut prose = lines.filter(|line| line.kind == LineKind::Prose && placeholder::find(line.text).is_none());
    let reports = prose.find(|line| STANDING.occurs_in(line.text) && word_count(line.text) >= 3)?;
    Some(document.source.span_of(without_markers(reports.text)))
}
