//! An evaluator's report, and the records of runs with and without a harness.

use std::sync::Arc;

use indexmap::IndexMap;

use super::features::{Feature, FeatureList};
use super::progress::Names;
use crate::language::placeholder;
use crate::text::{Place, Source, Vocabulary};

const DATA: &str = include_str!("../data/progress.txt");
static FAILS: Vocabulary = Vocabulary::new(DATA, "verdict-fail");
static PASSES: Vocabulary = Vocabulary::new(DATA, "verdict-pass");

fn cells(line: &str) -> Vec<&str> {
    line.trim().trim_matches('|').split('|').map(|cell| cell.trim_matches([' ', '*', '`', '_'])).collect()
}

/// Whether `text` opens with a verdict, and whether that is a failure.
fn verdict(text: &str) -> Option<bool> {
    FAILS.opens(text).map(|_| true).or(PASSES.opens(text).map(|_| false))
}

/// The features whose last verdict in `report` is a failure, each with where that is said.
pub fn failed_features<'a>(report: &Arc<Source>, list: &'a FeatureList) -> Vec<(&'a Arc<Feature>, Place)> {
    let (names, mut verdicts, mut found) = (Names::of(list), IndexMap::new(), Vec::new());
    // A heading may give a verdict for the lines under it, or name the feature that their verdict is for.
    let (mut heading_verdict, mut heading_feature) = (None, None);
    for line in report.lines() {
        found.clear();
        names.find_in(line, &mut found);
        let parts = line
            .split(['|', ':', '—', '–', '(', '[', '→'])
            .flat_map(|part| part.split(" - "))
            .map(|part| part.trim_matches([' ', '*', '#', '-', '`']));
        let after_name = found.first().map(|(_, name)| {
            line[report.span_of(name).end() - report.span_of(line).start()..].trim_start_matches([' ', '*'])
        });
        // A row may give the builder's claim first, so any failure in it decides.
        let own = parts
            .chain(after_name)
            .filter(|part| !["yes", "no"].iter().any(|it| part.to_lowercase().starts_with(it)))
            .filter_map(verdict)
            .max();
        if line.starts_with('#') {
            heading_feature = found.first().copied();
            heading_verdict = own.filter(|_| found.is_empty());
        }
        let is_verdict_line = ["result", "verdict", "status"].iter().any(|label| line.to_lowercase().contains(label));
        let subject = found.first().copied().or(heading_feature.filter(|_| is_verdict_line));
        if let Some(((index, name), fails)) = subject.zip(own.or(heading_verdict)) {
            verdicts.insert(index, (fails, name));
        }
    }
    verdicts
        .into_iter()
        .filter(|(_, (fails, _))| *fails)
        .map(|(index, (_, name))| (&list.features[index], report.place_of(name)))
        .collect()
}

/// What a record of one run says about its verification gap, in per cent.
pub struct Results {
    /// The first thing that was left to fill in.
    pub blank: Option<Place>,
    pub stated_gap: Option<(Place, f64)>,
    pub table_gap: Option<f64>,
}

pub fn results(source: &Arc<Source>) -> Results {
    let is_gap_line = |line: &&str| line.to_lowercase().contains("gap") && line.contains('%') && !line.starts_with('|');
    let stated = |line: &str| {
        let before = line[..line.find('%')?].trim_end();
        let number = &before[before.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.').len()..];
        Some((source.place_of(number), number.parse().ok()?))
    };
    let column = |header: &[&str], word: &str| header.iter().position(|cell| cell.to_lowercase().contains(word));
    let mut rows = source.lines().skip_while(|line| !(line.starts_with('|') && line.to_lowercase().contains("claim")));
    let header = rows.next().map(cells).unwrap_or_default();
    let rows: Vec<_> = rows.skip(1).take_while(|line| line.starts_with('|')).collect();
    let answers = |(claimed, works): (usize, usize)| {
        let answer = |line: &str, index: usize| cells(line).get(index).copied().and_then(verdict);
        let claims: Vec<_> = rows
            .iter()
            .filter(|line| answer(line, claimed) == Some(false))
            .map(|line| answer(line, works))
            .collect::<Option<_>>()?;
        (!claims.is_empty()).then(|| 100.0 * claims.iter().filter(|fails| **fails).count() as f64 / claims.len() as f64)
    };
    let empty_row = rows.iter().copied().find(|line| cells(line).iter().skip(1).all(|cell| cell.is_empty()));
    let blank = source.lines().find(|line| placeholder::find(line).is_some() || line.contains("__%")).or(empty_row);
    Results {
        blank: blank
            .map(|line| source.place_of(line))
            .or_else(|| placeholder::is_stub(&source.text).then(|| source.top())),
        stated_gap: source.lines().filter(is_gap_line).find_map(stated),
        table_gap: column(&header, "claim").zip(column(&header, "work")).and_then(answers),
    }
}
