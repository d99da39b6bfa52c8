//! Where the logs name each feature of a list, and what they say of it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{BLOCKED, DATA, DONE, NEXT, ProgressLog, Topic, WORKING};
use crate::language::evidence;
use crate::model::features::{Feature, FeatureList};
use crate::model::markdown::without_markers;
use crate::text::{Place, Span, Vocabulary};

static HEDGE: Vocabulary = Vocabulary::new(DATA, "hedge");
static FAILING: Vocabulary = Vocabulary::new(DATA, "failing");
static NUMBERED: Vocabulary = Vocabulary::new(DATA, "numbered");
static NOT_A_FEATURE: Vocabulary = Vocabulary::new(DATA, "not-a-feature");

/// A feature with no id is recognised by a title of at least this many bytes.
const TITLE_KEY: usize = 10;
/// So many lines under a heading still speak of the feature that it names.
const SECTION_REACH: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Done,
    InProgress,
    Blocked,
    Failing,
}

#[derive(Clone)]
pub struct Mention {
    pub log: Arc<ProgressLog>,
    pub span: Span,
    pub line: usize,
    /// The line names no other feature.
    is_alone: bool,
}

/// By the feature's position in its list.
pub struct Mentions(Vec<Vec<Mention>>);

impl Mentions {
    pub fn find<'a>(list: &FeatureList, logs: impl Iterator<Item = &'a Arc<ProgressLog>>) -> Self {
        let names = Names::of(list);
        let mut mentions = vec![Vec::new(); list.features.len()];
        let mut found = Vec::new();
        for log in logs {
            for (text, line) in log.source.lines().zip(1..) {
                found.clear();
                names.find_in(text, &mut found);
                let is_alone = found.iter().all(|(index, _)| *index == found[0].0);
                for (index, name) in &found {
                    mentions[*index].push(Mention { log: log.clone(), span: log.source.span_of(name), line, is_alone });
                }
            }
        }
        Self(mentions)
    }

    pub fn of(&self, feature: &Feature) -> &[Mention] {
        &self.0[feature.number - 1]
    }

    /// The log lines that record a check of `feature` which succeeded.
    pub fn checks(&self, feature: &Feature) -> impl Iterator<Item = Place> {
        self.of(feature).iter().flat_map(Mention::lines).filter(|line| evidence::records_check(line.text()))
    }

    /// The newest mention in each log, where the order of time can be told.
    pub fn latest(&self, feature: &Feature) -> impl Iterator<Item = &[Mention]> {
        self.of(feature).chunk_by(|a, b| Arc::ptr_eq(&a.log, &b.log)).filter_map(|in_log| {
            in_log.chunk_by(|a, b| a.recency() == b.recency()).max_by_key(|in_entry| in_entry[0].recency())
        })
    }
}

impl Mention {
    pub fn place(&self) -> Place {
        self.log.source.place(self.span)
    }

    pub fn text(&self) -> &str {
        self.log.source.line(self.line)
    }

    fn recency(&self) -> usize {
        let entries = self.log.entries();
        entries[entries.partition_point(|entry| entry.lines.end <= self.line)].recency
    }

    /// Whether it stands in the log's newest entry.
    pub fn is_current(&self) -> bool {
        self.recency() == self.log.newest()
    }

    /// Its line and, if that is a heading or an item about this feature alone, the lines under it.
    pub fn lines(&self) -> impl Iterator<Item = Place> + use<'_> {
        let source = &self.log.source;
        let hashes = |line: &str| line.len() - line.trim_start_matches('#').len();
        let indent = |line: &str| line.len() - line.trim_start().len();
        let own = self.text();
        let is_under = move |line: &&str| match hashes(own) {
            0 => indent(line) > indent(own),
            level => !(1..=level).contains(&hashes(line)),
        };
        let last = if self.is_alone { source.line_count().min(self.line + SECTION_REACH) } else { self.line };
        let under = (self.line + 1..=last).map(|number| source.line(number)).take_while(is_under);
        // A huge line is cut to the neighbourhood of the name.
        let start = self.span.start() - source.span_of(own).start();
        let near = &own[own.floor_char_boundary(start.saturating_sub(1000))..own.floor_char_boundary(start + 2000)];
        std::iter::once(near).chain(under).map(|line| source.place_of(line))
    }

    pub fn speaks_of_a_block(&self) -> bool {
        self.log.topic(self.line) == Topic::Blocked || BLOCKED.occurs_in(self.text())
    }

    /// What the line plainly says of the feature, if the feature is its subject.
    pub fn claim(&self) -> Option<Claim> {
        let (source, line) = (&self.log.source, self.text());
        let text = without_markers(line);
        let lead = source.text.get(source.span_of(text).start()..self.span.start())?;
        let lead = lead.rsplit([':', '：']).next().unwrap_or_default().trim_matches(|it: char| !it.is_alphanumeric());
        let is_subject = lead.is_empty() || NUMBERED.is(lead) || DONE.is(lead);
        if !is_subject
            || text.len() > 240
            || HEDGE.occurs_in(text)
            || NEXT.occurs_in(text)
            || line.contains("[ ]")
            || (text.contains('%') && !text.contains("100%"))
        {
            return None;
        }
        if let Some(word) = FAILING.find(text) {
            // Only straight after the name. Further on, it describes the feature: "F2: report broken links".
            let between = text.get(self.span.end() - source.span_of(text).start()..word.start)?;
            return matches!(between.trim(), "" | ":" | "is" | "is now" | "has")
                .then_some(Claim::Failing)
                .filter(|_| !DONE.occurs_in(text));
        }
        let said = [(&DONE, Claim::Done), (&WORKING, Claim::InProgress), (&BLOCKED, Claim::Blocked)];
        let mut said = said.iter().filter(|(words, _)| words.occurs_in(text)).map(|(_, claim)| *claim);
        match (said.next(), said.next(), self.log.topic(self.line)) {
            (_, _, Topic::Next) | (_, Some(_), _) => None,
            (Some(Claim::Done), _, Topic::InProgress | Topic::Blocked) => None,
            (Some(claim), None, _) => self.is_alone.then_some(claim),
            (None, _, Topic::Done) => Some(Claim::Done),
            (None, _, Topic::Other) if line.contains("[x]") => Some(Claim::Done),
            (None, _, Topic::InProgress) => Some(Claim::InProgress),
            (None, _, Topic::Blocked | Topic::Other) => None,
        }
    }
}

/// The ways in which a log may name the features of one list.
pub struct Names<'a> {
    by_id: FxHashMap<String, usize>,
    by_number: FxHashMap<usize, usize>,
    /// The titles of features with no id, by their length and lower-case text.
    by_title: FxHashMap<String, usize>,
    title_lengths: FxHashMap<[u8; TITLE_KEY], Vec<usize>>,
    /// Without one, only words with a digit need be looked up.
    has_id_without_digits: bool,
    list: &'a FeatureList,
}

impl<'a> Names<'a> {
    pub fn of(list: &'a FeatureList) -> Self {
        let (by_id, by_number, by_title, title_lengths) = Default::default();
        let mut names = Self { by_id, by_number, by_title, title_lengths, has_id_without_digits: false, list };
        for (index, feature) in list.features.iter().enumerate() {
            let name = feature.name.to_ascii_lowercase();
            match (&feature.id, name.parse::<usize>()) {
                (Some(_), Ok(number)) => drop(names.by_number.insert(number, index)),
                (Some(_), Err(_)) if !name.contains(' ') => drop(names.by_id.insert(name, index)),
                _ => {
                    names.by_number.insert(feature.number, index);
                    if let Some(key) = name.as_bytes().first_chunk() {
                        let lengths = names.title_lengths.entry(*key).or_default();
                        lengths.extend((!lengths.contains(&name.len())).then_some(name.len()));
                        names.by_title.insert(name, index);
                    }
                }
            }
        }
        names.has_id_without_digits = names.by_id.keys().any(|id| !has_digit(id));
        names
    }

    /// Adds the position in the list, and the name as written, of each feature that `line` names.
    pub fn find_in<'t>(&self, line: &'t str, found: &mut Vec<(usize, &'t str)>) {
        let (mut previous, mut lower) = ("", String::new());
        let is_break = |byte: &u8| !(byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'#'));
        for bytes in line.as_bytes().split(is_break).filter(|bytes| !bytes.is_empty()) {
            let start = bytes.as_ptr() as usize - line.as_ptr() as usize;
            let word = &line[start..start + bytes.len()];
            if !self.has_id_without_digits && !has_digit(word) {
                previous = word;
                continue;
            }
            let word = word.trim_matches(['.', '-', '_']);
            let bare = word.trim_start_matches('#');
            lower.clear();
            lower.push_str(bare);
            lower.make_ascii_lowercase();
            let by_number = || {
                let digits = lower
                    .strip_prefix('f')
                    .map_or(&lower[..], |rest| rest.trim_start_matches("eat").trim_start_matches('-'));
                let index = self.by_number.get(&digits.parse().ok()?)?;
                let is_marked = (word.starts_with('#') && !NOT_A_FEATURE.is(previous)) || digits.len() < bare.len();
                (is_marked || NUMBERED.is(previous)).then_some(index)
            };
            // An id that is an everyday word counts only where it is set off as a name.
            let is_name = |index: &&usize| {
                let start = Span::of(word, line).start();
                !bare.bytes().all(|byte| byte.is_ascii_alphabetic())
                    || (bare == &*self.list.features[**index].name
                        && (previous.is_empty()
                            || NUMBERED.is(previous)
                            || !line[..start].trim_end().ends_with(char::is_alphabetic)))
            };
            found.extend(self.by_id.get(&lower).filter(is_name).or_else(by_number).map(|&index| (index, word)));
            previous = if bare.is_empty() { previous } else { word };
        }
        if !self.by_title.is_empty() {
            let lower = line.to_ascii_lowercase();
            for (start, key) in lower.as_bytes().windows(TITLE_KEY).enumerate() {
                for length in key.first_chunk().and_then(|key| self.title_lengths.get(key)).into_iter().flatten() {
                    let is_whole =
                        |_: &&str| !lower[start + length..].starts_with(|it: char| it.is_ascii_alphanumeric());
                    let index =
                        lower.get(start..start + length).filter(is_whole).and_then(|title| self.by_title.get(title));
                    found.extend(index.map(|&index| (index, &line[start..start + length])));
                }
            }
        }
    }
}

fn has_digit(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
}
