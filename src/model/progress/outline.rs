//! Splits a log into entries, puts them in order of time, and notes what each line stands under.

use std::ops::Range;

use jiff::civil::Date;

use super::{BLOCKED, DATA, DONE, NEXT, WORKING, dates};
use crate::model::markdown::{is_list_item, without_markers};
use crate::text::{Source, Span, Vocabulary};

static SESSION: Vocabulary = Vocabulary::new(DATA, "session");
static CURRENT: Vocabulary = Vocabulary::new(DATA, "current");

/// The level of a heading that is no Markdown heading: a banner, or a line that opens with a date or "Session".
const PLAIN_HEADING: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Done,
    InProgress,
    Blocked,
    Next,
    Other,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub heading: Span,
    pub lines: Range<usize>,
    pub date: Option<Date>,
    pub session: Option<u32>,
    /// An undated section on how things stand.
    pub is_summary: bool,
    /// Greater is newer. Undated sections come before every dated one.
    pub recency: usize,
}

pub(super) struct Outline {
    pub entries: Vec<Entry>,
    pub topics: Vec<Topic>,
    /// The greatest recency of any entry.
    pub newest: usize,
}

impl Outline {
    pub fn of(source: &Source) -> Self {
        let mut entries: Vec<Entry> = Vec::new();
        let mut topics = Vec::with_capacity(source.line_count());
        // The level of the heading that opened the dated entry that we are in.
        let mut open_level = None;
        let (mut topic, mut is_fenced, mut previous) = (Topic::Other, false, "");
        for (line, number) in source.lines().zip(1..) {
            is_fenced ^= line.trim_start().starts_with("```");
            let text = without_markers(line).trim_matches(['=', ' ']);
            let hashes = line.len() - line.trim_start_matches('#').len();
            let is_banner = previous.starts_with("=====") && source.line(number + 1).starts_with("=====")
                || (line.starts_with("==") && !text.is_empty());
            let is_marked = !is_fenced && (hashes > 0 || is_banner);
            let could_open = is_marked
                || (!is_fenced && open_level.is_none_or(|level| level > 6) && !line.starts_with(' '))
                || SESSION.opens(text).is_some();
            let date = could_open
                .then(|| dates::find(text))
                .flatten()
                .filter(|(_, opens)| is_marked || *opens || SESSION.opens(text).is_some());
            let session = (is_marked || (SESSION.opens(text).is_some() && !is_list_item(line)))
                .then(|| session_number(text))
                .flatten();
            let level = if hashes > 0 {
                hashes
            } else if is_banner || session.is_some() {
                PLAIN_HEADING
            } else {
                7
            };
            let is_dated =
                session.is_some() || (date.is_some() && (is_marked || open_level.is_none_or(|level| level > 6)));
            let ends_entry = hashes > 0
                && is_marked
                && open_level.map_or(hashes <= 2, |open| level <= open)
                && topic_of(text) == Topic::Other;
            if number == 1 || is_dated || ends_entry {
                let (heading, is_summary) = (source.span_of(text), !is_dated && CURRENT.occurs_in(text));
                let date = date.map(|(date, _)| date).filter(|_| is_dated);
                entries.push(Entry { heading, lines: number..number, date, session, is_summary, recency: 0 });
                open_level = is_dated.then_some(level);
            }
            if let Some(entry) = entries.last_mut() {
                entry.lines.end = number + 1;
                if entry.session.is_some() && entry.date.is_none() && number < entry.lines.start + 5 {
                    entry.date = dates::find(text).map(|(date, _)| date);
                }
            }
            let label = text
                .split_once([':', '：'])
                .filter(|(label, _)| label.len() < 48 && !label.contains(|it: char| it.is_ascii_digit()));
            let own_topic = label.map(|(label, _)| topic_of(label));
            if is_marked || is_dated {
                topic = if is_dated { Topic::Other } else { topic_of(text) };
            } else if let Some(own) = own_topic.filter(|_| {
                !is_list_item(line) || label.is_some_and(|(_, rest)| rest.trim_matches(['*', ' ']).is_empty())
            }) {
                topic = own;
            }
            topics.push(own_topic.filter(|own| *own != Topic::Other).unwrap_or(topic));
            previous = line;
        }
        rank(&mut entries);
        let newest = entries.iter().map(|entry| entry.recency).max().unwrap_or(0);
        Self { entries, topics, newest }
    }
}

fn topic_of(label: &str) -> Topic {
    let topics =
        [(&NEXT, Topic::Next), (&BLOCKED, Topic::Blocked), (&WORKING, Topic::InProgress), (&DONE, Topic::Done)];
    topics.iter().find(|(words, _)| words.occurs_in(label)).map_or(Topic::Other, |(_, topic)| *topic)
}

fn session_number(heading: &str) -> Option<u32> {
    let rest = heading[SESSION.find(heading)?.end..].trim_start_matches([' ', '#', ':']);
    let after = rest.trim_start_matches(|character: char| character.is_ascii_digit());
    rest[..rest.len() - after.len()].parse().ok().filter(|number| *number < 2000)
}

/// Orders by date, then session number, then by the way the file mostly runs.
fn rank(entries: &mut [Entry]) {
    let mut dated: Vec<usize> =
        (0..entries.len()).filter(|&it| entries[it].date.is_some() || entries[it].session.is_some()).collect();
    let step = |pair: &[usize]| {
        let (a, b) = (&entries[pair[0]], &entries[pair[1]]);
        let by_date = b.date.zip(a.date).map(|(b, a)| b.cmp(&a)).filter(|order| order.is_ne());
        by_date.or(b.session.zip(a.session).map(|(b, a)| b.cmp(&a))).map_or(0, |order| order as isize)
    };
    if dated.windows(2).map(step).sum::<isize>() < 0 {
        dated.reverse();
    }
    // An entry that lacks a date or a number borrows that of the one before it.
    let keys = dated.iter().scan((None, None), |key, &index| {
        *key = (entries[index].date.or(key.0), entries[index].session.or(key.1));
        Some((*key, index))
    });
    let mut keyed: Vec<_> = keys.collect();
    keyed.sort_by_key(|(key, _)| *key);
    for (recency, (_, index)) in (1..).zip(keyed) {
        entries[index].recency = recency;
    }
}

#[cfg(test)]
mod tests {
    use super::super::ProgressLog;
    use super::*;

    fn latest(text: &str) -> String {
        let log = ProgressLog::new(Source::new("progress.md", text).into());
        log.source.slice(log.latest().unwrap().heading).to_owned()
    }

    #[test]
    fn the_latest_entry_is_found_in_either_order() {
        assert_eq!(latest("# Log\n## 2026-03-01 a\n## 2026-03-02 b\n## 2026-03-02 c\n"), "2026-03-02 c");
        assert_eq!(latest("# Log\n## 2026-03-02 c\n## 2026-03-02 b\n## 2026-03-01 a\n"), "2026-03-02 c");
        assert_eq!(latest("=====\nSESSION 10\n=====\nx\n=====\nSESSION 9\n=====\n"), "SESSION 10");
        assert_eq!(latest("- 2026-03-05: b\n- 2026-03-01: a\n"), "2026-03-05: b");
    }
}
