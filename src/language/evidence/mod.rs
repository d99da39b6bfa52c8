//! Judges what a piece of evidence records.
//!
//! Evidence is prose, and "failed" or "pending" in it mostly describes the product. Such a word is a verdict only beside
//! a check or a count, and whatever cannot be judged is taken for proof.

mod reading;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

use self::reading::{Reading, is_hash};
use self::words::*;
use super::command;

/// How many bytes at the end of a text hold its last word. A longer text is more than a bare assertion.
const ENDING: usize = 160;
const FEW_WORDS: usize = 3;
const SHORTEST_HASH: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Empty, or a placeholder such as "TODO".
    Filler,
    /// Only asserts: "Done, works fine".
    Claim,
    /// Its last word is that a check failed.
    Failure,
    /// Its last word is that the check was not run, was skipped or is pending, or that no tests ran.
    NotRun,
    /// Records a check that was run or observed, or points at something to look up.
    Proof,
}

/// Judges an evidence field. Several entries are joined with `\n`, oldest first.
pub fn judge(text: &str) -> Evidence {
    let text = text.trim();
    if text.len() > ENDING && Reading::of(ending(text)).setback.is_none() {
        return Evidence::Proof;
    }
    let reading = Reading::of(text);
    let is_placeholder = text.starts_with(['[', '<', '{'])
        && text.ends_with([']', '>', '}'])
        && reading.seen & (DONE | VERIFIED | PASSED) == 0;
    let is_assertion = match reading.seen {
        seen if seen & (VERIFIED | PASSED) != 0 => reading.plain_words <= 3,
        // A few words with no sign of a check say nothing, unless they are in a script that we cannot read.
        seen => seen & DONE != 0 || reading.plain_words <= if text.is_ascii() { FEW_WORDS } else { 0 },
    };
    let is_experiment = || text.lines().next_back().is_some_and(|entry| EXPERIMENT.occurs_in(entry));
    let is_promise = reading.seen & (PLAN | POSTPONED) != 0
        && reading.seen & !(PLAN | POSTPONED | FILLER | DONE) == 0
        && !reading.has_reference
        && reading.plain_words < FEW_WORDS;
    let falls_short = reading.is_partial && text.len() <= ENDING && reading.seen & (UNTESTED | POSTPONED | EXCUSE) == 0;
    if is_promise && reading.seen & (DONE | PLAN) != DONE {
        Evidence::Filler
    } else if falls_short {
        Evidence::Failure
    } else if let Some(setback) = reading.setback {
        if setback == Evidence::Failure && is_experiment() { Evidence::Proof } else { setback }
    } else if reading.has_reference || reading.has_success || text.len() > ENDING {
        Evidence::Proof
    } else if reading.is_filler || is_placeholder {
        Evidence::Filler
    } else if is_assertion && reading.seen & OBSERVED == 0 && !names_command(text) {
        Evidence::Claim
    } else {
        Evidence::Proof
    }
}

/// Whether a note or a log line records a check that succeeded: a command with its result, a test count or a commit.
pub fn records_check(text: &str) -> bool {
    let reading = Reading::of(text);
    let has_result = reading.has_count || (reading.has_result && (reading.has_code || names_command(text)));
    reading.setback.is_none() && !reading.is_partial && (has_result || commit_hashes(text).next().is_some())
}

/// The hashes that `text` plainly cites as git commits.
pub fn commit_hashes(text: &str) -> impl Iterator<Item = &str> {
    const PADDING: [char; 13] = [' ', ':', '：', '=', '`', '"', '\'', '(', '（', '[', '#', '@', '*'];
    let mut cited_until = 0;
    hex_words(text).filter_map(move |range| {
        let lead = text[..range.start].trim_end_matches(PADDING);
        let near = &lead[lead.floor_char_boundary(lead.len().saturating_sub(24))..];
        let follows_cue = COMMIT.find_all(near).last().is_some_and(|cue| cue.end == near.len());
        let gap = lead.get(cited_until..).filter(|_| cited_until > 0);
        let continues_list =
            gap.is_some_and(|gap| matches!(gap.trim_start_matches(['`', ' ']), "," | "，" | "、" | "and" | "+"));
        (follows_cue || continues_list).then(|| {
            cited_until = range.end;
            &text[range]
        })
    })
}

/// The words that could be hashes. Only every seventh byte need be looked at to meet each of them.
fn hex_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let continues = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    std::iter::from_fn(move || {
        loop {
            at += SHORTEST_HASH - 1;
            if bytes.get(at)?.is_ascii_hexdigit() {
                let start = at - bytes[..at].iter().rev().take_while(continues).count();
                at += bytes[at..].iter().take_while(continues).count();
                if is_hash(&text[start..at]) {
                    return Some(start..at);
                }
            }
            at += 1;
        }
    })
}

/// The end of `text`, from outside any backticks.
fn ending(text: &str) -> &str {
    let cut = text.floor_char_boundary(text.len() - ENDING);
    let head = &text.as_bytes()[..cut];
    let is_in_code = memchr::memchr_iter(b'`', head).count() % 2 == 1;
    &text[memchr::memrchr(b'`', head).filter(|_| is_in_code).unwrap_or(cut)..]
}

fn names_command(text: &str) -> bool {
    let is_break = |it: char| !it.is_ascii_graphic() || "`,;:()".contains(it);
    // Each word is judged by its near context alone, which keeps a long text linear.
    text.split(is_break)
        .filter(|word| !matches!(*word, "" | "true" | "false" | "exit" | "timeout") && command::is_program(word))
        .any(|word| {
            let rest = &text[word.as_ptr() as usize - text.as_ptr() as usize..];
            let near = &rest[..rest.floor_char_boundary(word.len() + 60)];
            near.split(|it| it != ' ' && is_break(it)).next().is_some_and(command::opens_with_command)
        })
}
