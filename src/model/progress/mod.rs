//! Progress logs, with their entries in either order.

mod dates;
mod mentions;
mod outline;

use std::sync::{Arc, OnceLock};

pub use mentions::{Claim, Mention, Mentions, Names};
pub use outline::{Entry, Topic};

use self::outline::Outline;
use super::markdown::without_markers;
use crate::language::evidence::{self, Evidence};
use crate::text::{Source, Span, Vocabulary, paths};

const DATA: &str = include_str!("../../data/progress.txt");
static DONE: Vocabulary = Vocabulary::new(DATA, "done");
static WORKING: Vocabulary = Vocabulary::new(DATA, "working");
pub static BLOCKED: Vocabulary = Vocabulary::new(DATA, "blocked");
static NEXT: Vocabulary = Vocabulary::new(DATA, "next");
static COUNTED: Vocabulary = Vocabulary::new(DATA, "counted");

pub struct ProgressLog {
    pub source: Arc<Source>,
    outline: OnceLock<Outline>,
}

/// A count such as "12/40 features passing".
pub struct Total {
    pub span: Span,
    pub passing: usize,
    pub of: usize,
    /// Its line speaks of features, and not of tests.
    pub counts_features: bool,
}

impl ProgressLog {
    pub fn new(source: Arc<Source>) -> Self {
        Self { source, outline: OnceLock::new() }
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(&self.source))
    }

    /// In file order, covering every line.
    pub fn entries(&self) -> &[Entry] {
        &self.outline().entries
    }

    /// The newest entry or, in a log without dates and session numbers, its last section.
    pub fn latest(&self) -> Option<&Entry> {
        self.entries().iter().max_by_key(|entry| entry.recency)
    }

    fn newest(&self) -> usize {
        self.outline().newest
    }

    /// What the heading or label over line `number` announces.
    pub fn topic(&self, number: usize) -> Topic {
        self.outline().topics[number - 1]
    }

    /// The lines that tell how things stand now: the newest entry, and any section on the current state.
    fn current_lines(&self) -> impl Iterator<Item = usize> {
        let current = self.entries().iter().filter(move |entry| entry.is_summary || entry.recency == self.newest());
        current.flat_map(|entry| entry.lines.clone())
    }

    /// The first line that says something about the work, as opposed to a template, a title or an introduction.
    pub fn first_substance(&self) -> Option<&str> {
        let tells = |(index, line): &(usize, &str)| {
            let text = without_markers(line);
            let value =
                text.split_once([':', '：']).map_or(text, |(_, value)| value).trim_matches(['*', ' ', '`', '"', ',']);
            let is_blank = value.starts_with(['[', '(', '<', '{']) && value.ends_with([']', ')', '>', '}']);
            let is_empty = !value.contains(char::is_alphanumeric)
                || NEXT.is(value)
                || (value.len() < 24 && evidence::judge(value) == Evidence::Filler);
            let is_concrete = value.contains(|it: char| it.is_ascii_digit()) || DONE.occurs_in(value);
            let entry = &self.entries()[self.entries().partition_point(|entry| entry.lines.end <= index + 1)];
            let is_placed = entry.date.is_some() || entry.session.is_some() || self.topic(index + 1) != Topic::Other;
            let is_heading = line.trim_start().starts_with('#') && !DONE.occurs_in(value.get(12..).unwrap_or_default());
            !is_heading
                && !is_blank
                && !is_empty
                && !line.contains("YYYY")
                && (is_concrete || is_placed || value.len() > 120)
        };
        self.source.lines().enumerate().find(tells).map(|(_, line)| line)
    }

    /// The first line of the current state that says what comes next.
    pub fn next_step(&self) -> Option<&str> {
        let names_step = |&number: &usize| {
            let text = without_markers(self.source.line(number));
            let is_label =
                text.trim_end_matches('*').ends_with([':', '：']) || self.source.line(number).starts_with('#');
            !is_label
                && !text.is_empty()
                && (self.topic(number) == Topic::Next
                    || NEXT.occurs_in(text)
                    || self.source.line(number).contains("[ ]"))
        };
        let undated = self.entries().iter().filter(|entry| entry.date.is_none() && entry.session.is_none());
        let mut lines = self.current_lines().chain(undated.flat_map(|entry| entry.lines.clone()));
        lines.find(names_step).map(|number| self.source.line(number))
    }

    /// The counts of features in the current state.
    pub fn totals(&self) -> Vec<Total> {
        self.current_lines().flat_map(|number| self.totals_in(self.source.line(number))).collect()
    }

    /// The counts in every entry that may be as new as the newest. Entries of one day are often out of order.
    pub fn recent_totals(&self) -> Vec<Total> {
        let last_day = self.latest().and_then(|entry| entry.date);
        let recent =
            self.entries().iter().filter(|entry| entry.date == last_day && last_day.is_some() || entry.recency == 0);
        recent
            .flat_map(|entry| entry.lines.clone())
            .flat_map(|number| self.totals_in(self.source.line(number)))
            .collect()
    }

    fn totals_in(&self, line: &str) -> Vec<Total> {
        let total = |(slash, _): (usize, _)| {
            let (before, after) = (line[..slash].trim_end(), line[slash + 1..].trim_start());
            let passing = &before[before.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.').len()..];
            let of = &after[..after.len() - after.trim_start_matches(|it: char| it.is_ascii_digit()).len()];
            let span = Span::new(self.source.span_of(passing).start(), self.source.span_of(of).end());
            Some(Total { span, passing: passing.parse().ok()?, of: of.parse().ok()?, counts_features: false })
        };
        let mut totals: Vec<_> = line.match_indices('/').filter_map(total).collect();
        if !totals.is_empty() {
            let counts_features = line.to_lowercase().contains("feature");
            totals.iter_mut().for_each(|total| total.counts_features = counts_features);
            totals.truncate(if COUNTED.occurs_in(line) && !NEXT.occurs_in(line) { usize::MAX } else { 0 });
        }
        totals
    }

    /// Whether it is written as prose, so that its lines and headings mean something.
    pub fn is_prose(&self) -> bool {
        paths::extension(self.path()) != Some("json")
    }
}
