//! What a change writes in the progress logs, and the removals that this explains.

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashSet;

use super::words::{DATA, REASON, REMOVAL, gives_reason, substance, wording};
use super::{Change, Entry};
use crate::model::discovery::Kind;
use crate::model::features::{Feature, FeatureList};
use crate::model::progress::{Mentions, ProgressLog, Topic};
use crate::text::{Place, Vocabulary, paths};

static CAUSE: Vocabulary = Vocabulary::new(DATA, "cause");
static PLAN: Vocabulary = Vocabulary::new(DATA, "plan");

/// A shorter title could stand in a line by chance.
const MIN_TITLE: usize = 6;
/// A line that never says "removed" or "because" needs so many words of substance.
const UNCUED_WORDS: usize = 4;
/// So many lines above and below a line may belong to it.
const REACH: usize = 8;

/// Unfinished work that is in no linted list any more.
pub struct Removal<'a> {
    pub list: &'a FeatureList,
    /// `None` if the whole list is gone.
    pub feature: Option<&'a Feature>,
    /// The new log line that names it and says why.
    pub reason: Option<Place>,
}

impl Change {
    /// Whether the logs hold `line` more often than they did.
    pub(super) fn is_new_in_log(&self, line: &str) -> bool {
        self.new_log_lines().contains(&wording(line))
    }

    fn new_log_lines(&self) -> &FxHashSet<String> {
        self.new_log_lines.get_or_init(|| {
            let mut earlier = super::tally(self.before.logs.iter().flat_map(|log| log.source.lines()));
            // Most lines stay byte for byte, and only the others need to be normalised.
            let lines = self.after.logs.iter().flat_map(|log| log.source.lines());
            let changed: Vec<_> = lines.filter(|line| !super::take_one(&mut earlier, line)).collect();
            let mut gone = super::tally(
                earlier.into_iter().flat_map(|(line, times)| std::iter::repeat_n(line, times)).map(wording),
            );
            changed
                .into_iter()
                .map(wording)
                .filter(|line| !line.is_empty() && !super::take_one(&mut gone, line))
                .collect()
        })
    }

    /// Whether the change writes anything in `log`. One that git ignores has no earlier version, and is believed to.
    pub fn writes_in(&self, log: &ProgressLog) -> bool {
        let is_ignored = !self.after.snapshot.exists(log.path());
        is_ignored
            || (!self.new_log_lines().is_empty() && log.source.lines().rev().any(|line| self.is_new_in_log(line)))
    }

    /// The lists that are gone, and the unfinished features that are gone from the others.
    pub fn removals(&self) -> Vec<Removal<'_>> {
        let mut removals = Vec::new();
        for gone in self.removed.chunk_by(|a, b| a.list.path() == b.list.path()) {
            let (list, path) = (&*gone[0].list, self.new_path(gone[0].list.path()));
            let successor = self.after.lists.iter().find(|list| list.path() == path);
            let is_broken = successor
                .is_some_and(|it| it.problem.is_some() && (it.is_partial || it.features.is_empty()))
                || self.after.unreadable.iter().any(|file| file.kind == Kind::Features && file.path == path);
            let text = self.after.snapshot.read(path).ok().filter(|_| is_broken);
            // A list that this change breaks has its own finding. One that was broken before hides only what it still names.
            let is_lost = |entry: &&Entry| match &text {
                _ if !is_broken => true,
                Some(source) => self.was_mended(list) && !source.text.contains(&*entry.feature.name),
                None => false,
            };
            let unfinished = gone.iter().filter(|entry| entry.feature.state.is_unfinished()).filter(is_lost);
            let each = self.explain(list, unfinished.map(|entry| &*entry.feature).collect());
            let is_explained = !each.is_empty() && each.iter().all(|removal| removal.reason.is_some());
            if successor.is_some() || is_broken || is_explained {
                removals.extend(each);
            } else {
                let name = paths::file_name(list.path());
                let mut lines = self.lines_added().filter(|(log, line)| log.source.line(*line).contains(name));
                let reason = lines.find_map(|(log, line)| reason_at(log, line, &[list.path()]));
                removals.push(Removal { list, feature: None, reason });
            }
        }
        removals
    }

    /// Whether `list` stands in for a later version that does not parse.
    fn was_mended(&self, list: &FeatureList) -> bool {
        let committed = self.origin.as_ref().map(|origin| self.after.snapshot.with_tree(origin.fork.base.clone()));
        let source = committed.and_then(|snapshot| snapshot.read(list.path()).ok());
        source.is_some_and(|source| source.text != list.source.text)
    }

    fn lines_added(&self) -> impl Iterator<Item = (&ProgressLog, usize)> {
        let numbered =
            self.after.logs.iter().flat_map(|log| (1..=log.source.line_count()).map(move |line| (&**log, line)));
        numbered.filter(|(log, line)| self.is_new_in_log(log.source.line(*line)))
    }

    fn explain<'a>(&self, list: &'a FeatureList, features: Vec<&'a Feature>) -> Vec<Removal<'a>> {
        if features.is_empty() {
            return Vec::new();
        }
        let title = |feature: &'a Feature| feature.title.as_deref().unwrap_or_default().trim();
        let mentions = Mentions::find(list, self.after.logs.iter());
        let by_id = |feature: &&'a Feature| {
            let mut new = mentions.of(feature).iter().filter(|mention| self.is_new_in_log(mention.text()));
            let reason =
                new.find_map(|mention| reason_at(&mention.log, mention.line, &[&feature.name, title(feature)]));
            Removal { list, feature: Some(*feature), reason }
        };
        let mut removals: Vec<_> = features.iter().map(by_id).collect();
        let titled: Vec<_> = (0..features.len()).filter(|&index| title(features[index]).len() >= MIN_TITLE).collect();
        let titles =
            AhoCorasick::builder().ascii_case_insensitive(true).build(titled.iter().map(|&it| title(features[it])));
        let Ok(titles) = titles else { return removals };
        for (log, line) in self.lines_added() {
            let text = log.source.line(line);
            for found in
                titles.find_overlapping_iter(text).filter(|it| !text[it.end()..].starts_with(char::is_alphanumeric))
            {
                let index = titled[found.pattern()];
                if removals[index].reason.is_none() {
                    removals[index].reason = reason_at(log, line, &[&features[index].name, title(features[index])]);
                }
            }
        }
        removals
    }
}

/// Line `number`, if with the lines that continue it, it says why `subject` was removed.
fn reason_at(log: &ProgressLog, number: usize, subject: &[&str]) -> Option<Place> {
    let source = &log.source;
    let line = source.line(number);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let continues = |next: &&str| match line.starts_with('#') {
        true => !next.starts_with('#'),
        false => indent(next) > indent(line) || next.starts_with(char::is_lowercase),
    };
    let below = (number + 1..=source.line_count()).take(REACH).map(|number| source.line(number)).take_while(continues);
    let near = |line| -> &str { &line[..str::floor_char_boundary(line, 2000)] };
    let text = std::iter::once(line).chain(below).map(near).collect::<Vec<_>>().join(" ");
    let heading = (1..number).rev().take(REACH).map(|number| source.line(number)).find(|line| line.starts_with('#'));
    let is_plan = log.topic(number) == Topic::Next || PLAN.occurs_in(&text);
    let is_cued = REMOVAL.occurs_in(&text)
        || REASON.occurs_in(&text)
        || heading.is_some_and(|heading| REMOVAL.occurs_in(heading))
        || (CAUSE.occurs_in(&text) && !is_plan);
    let is_reason = match is_cued {
        true => gives_reason(&text, subject),
        false => !is_plan && log.topic(number) == Topic::Other && substance(&text, subject) >= UNCUED_WORDS,
    };
    is_reason.then(|| source.place_of(line.trim()))
}
