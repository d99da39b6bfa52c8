//! Follows a text word by word, and keeps what it has said of its checks.

use super::words::*;
use super::{Evidence, SHORTEST_HASH};
use crate::language::lexicon::{Kinds, Shape, Token};

/// What a text has said so far.
#[derive(Default)]
pub struct Reading {
    /// The failure or omission that nothing later has made good.
    pub setback: Option<Evidence>,
    /// Some check is said to have succeeded.
    pub has_success: bool,
    /// A success is plainly a verdict: 通过 also means "by way of".
    pub has_result: bool,
    /// A success comes with a number of tests.
    pub has_count: bool,
    /// The last count is short of its total: "8/10 passed".
    pub is_partial: bool,
    pub has_reference: bool,
    /// Something in backticks reads as a command of a program that we do not know.
    pub has_code: bool,
    pub is_filler: bool,
    pub seen: Kinds,
    pub plain_words: usize,
    entry: Entry,
    clause: Clause,
}

#[derive(Default)]
struct Entry {
    has_success: bool,
    has_count: bool,
    ran_nothing: bool,
}

#[derive(Default)]
struct Clause {
    seen: Kinds,
    /// How many more words a verdict may come and still be about the check last named.
    reach: usize,
    /// A number of tests has been named.
    counts_tests: bool,
    /// The setback that stood before this clause reported a failure, to restore if that was deliberate.
    displaced: Option<Option<Evidence>>,
}

/// A token with the two before it and the three after it.
type Window<'a> = [Token<'a>; 6];

impl Reading {
    pub fn of(text: &str) -> Self {
        let mut reading = Self { is_filler: true, ..Self::default() };
        // A verdict that opens the text is about the feature itself.
        reading.clause.reach = 1;
        let mut window = Window::default();
        let tokens = LEXICON.tokens(text).filter(|token| !token.is(PARTICLE));
        for token in tokens.chain([Token::default(); 3]) {
            window = [window[1], window[2], window[3], window[4], window[5], token];
            match window[2].shape {
                Shape::Edge => {}
                Shape::Mark => reading.read_mark(&window),
                _ => reading.read_word(&window),
            }
        }
        reading
    }

    fn read_mark(&mut self, &[_, _, mark, next, ..]: &Window) {
        match mark.text {
            "\n" => (self.entry, self.clause) = (Entry::default(), Clause { reach: 1, ..Clause::default() }),
            ";" | "；" | "。" => self.clause = Clause::default(),
            "." if next.shape != Shape::Name => self.clause = Clause::default(),
            // An arrow leads from one run to the next.
            ">" | "→" => self.clause.displaced = None,
            "," | "，" => self.clause.counts_tests = false,
            "#" => self.has_reference |= next.shape == Shape::Number,
            _ => {}
        }
    }

    fn read_word(&mut self, window: &Window) {
        let [_, previous, word, next, after, _] = *window;
        if word.is(EXCUSE)
            && let Some(setback) = self.clause.displaced.take()
        {
            (self.setback, self.has_success) = (setback, true);
        }
        if word.is(MENDED) && self.setback == Some(Evidence::Failure) {
            (self.setback, self.has_success) = (None, true);
        }
        if word.is(PASSED | SETBACK | EXIT | TESTS) {
            self.read_verdict(window);
        }
        let is_key = word.is(KEY) && previous.is_break() && matches!(next.text, ":" | "：" | "=");
        let is_number = word.shape == Shape::Number;
        let is_date_or_id = is_number && (previous.is(LABEL) || word.text.contains(['-', ':']));
        let is_plain = word.kinds == 0 && !is_date_or_id;
        self.clause.counts_tests |=
            is_number && is_plain && word.text != "0" && (next.is(TESTS) || (after.is(TESTS) && !next.is_break()));
        self.has_code |= word.shape == Shape::Code && (word.text.contains(' ') || after.is(EXIT) || after.text == "(");
        let is_named = matches!(word.shape, Shape::Name | Shape::Code);
        self.has_reference = self.has_reference || (is_plain && (word.shape != Shape::Word || is_reference(word.text)));
        // "TODO: add the output" is filler to its end.
        self.is_filler &= word.is(FILLER) || is_key || self.seen & (FILLER | PLAN) == FILLER | PLAN;
        self.plain_words += if is_plain { word.words() } else { 0 };
        self.seen |= if is_key { 0 } else { word.kinds };
        self.clause.seen |= word.kinds;
        self.clause.reach = match self.clause.reach {
            _ if is_key => 1,
            _ if word.is(TESTS | CHECK) || is_named => 2,
            reach if is_number || word.is(ZERO) => reach,
            reach => reach.saturating_sub(word.words()),
        };
    }

    fn read_verdict(&mut self, window: &Window) {
        let [earlier, previous, word, next, ..] = *window;
        let is_postponed = || count(window).0 != Some(0) && (self.is_about_check(window) || next.is(CHECK));
        let lacks_result = word.is(FILLER) && !self.is_filler && earlier.is(CHECK) && previous.text == ":";
        if word.is(EXIT) {
            self.read_exit_status(window);
        } else if word.is(PASSED) {
            self.read_success(window);
        } else if word.is(FAILED | FAULTS) {
            self.read_failure(window);
        } else if word.is(NONE_RAN) || (word.is(TESTS) && previous.text == "0" && !next.is(SETBACK)) {
            self.run_nothing();
        } else if word.is(UNTESTED) || lacks_result || (word.is(POSTPONED) && is_postponed()) {
            // Beside a check that succeeded, what was left out is a caveat.
            if !(self.entry.has_success || (self.has_success && self.clause.seen & EXCUSE != 0)) {
                self.setback.get_or_insert(Evidence::NotRun);
            }
        }
    }

    /// Tells "the test failed" from "the failed upload".
    fn is_about_check(&self, &[_, previous, word, next, after, _]: &Window) -> bool {
        let follows_check = (previous.is(TESTS | CHECK) || previous.shape == Shape::Code) && !next.is_unspaced();
        let heads_check = (next.is(TESTS | CHECK) && after.is_break())
            || (word.text.starts_with("FAIL") && next.shape == Shape::Name);
        follows_check || (self.clause.reach > 0 && ends_phrase(next)) || (previous.is_break() && heads_check)
    }

    fn read_exit_status(&mut self, &[_, _, _, next, after, _]: &Window) {
        let status = if next.is_break() { after } else { next };
        // A bare status is as often the point of the check: "no arguments, exit 2".
        let is_result = next.text == ":" || self.clause.seen & (TESTS | CHECK | FAILED) != 0;
        match status.text.parse::<u8>() {
            Ok(0) => self.succeed(true, false),
            Ok(_) if is_result && !self.entry.has_success => self.fail(),
            _ => {}
        }
    }

    fn read_success(&mut self, window: &Window) {
        let [earlier, _, word, next, ..] = *window;
        let (count, is_tally) = count(window);
        let is_partial = window.iter().filter_map(ratio).any(|(part, total)| part < total);
        // "Feature 3 passed", "#3 passed" and "31 passing" may be about features.
        let stands_alone = earlier.is_break() && earlier.text != "#" && word.text != "passing";
        let is_test_tally = is_tally && (stands_alone || self.clause.seen & (TESTS | CHECK) != 0);
        match count {
            Some(0) if is_tally && !is_partial => self.run_nothing(),
            Some(0) => self.fail(),
            // "2 failed, 3 passed" is one tally, and it is a failure.
            _ if is_tally && self.clause.displaced.is_some() && self.clause.seen & MENDED == 0 => {}
            _ if is_tally || self.has_reference || self.seen & (TESTS | CHECK) != 0 || next.is(TESTS | CHECK) => {
                self.is_partial = is_partial;
                self.succeed(ends_phrase(next) || !word.is_unspaced(), is_test_tally || self.clause.counts_tests);
            }
            _ => {}
        }
    }

    fn read_failure(&mut self, window: &Window) {
        let [_, _, word, next, ..] = *window;
        let (is_last, is_near_check) = (ends_phrase(next), self.clause.reach > 0);
        let has_failed = match count(window) {
            (Some(0), is_tally) => {
                let is_same_run = self.setback.is_some() && (self.entry.has_success || self.clause.displaced.is_some());
                if (is_tally || is_near_check) && !is_same_run {
                    self.succeed(true, false);
                }
                false
            }
            // "3 failed" is a tally by itself. "3 errors" and "5 failed uploads" may be the product's.
            (Some(_), _) if word.is(FAULTS) => {
                is_last && (is_near_check || (word.is(FAILED) && self.clause.seen & (TESTS | PASSED) != 0))
            }
            (Some(_), _) => is_last || is_near_check || next.is(TESTS) || next.text == "in",
            // After a success, "the test fails without the guard" shows that the test has teeth.
            (None, _) => word.is(FAILED) && self.is_about_check(window) && (is_last || !self.entry.has_success),
        };
        if has_failed {
            self.fail();
        }
    }

    fn succeed(&mut self, is_result: bool, is_counted: bool) {
        if self.clause.seen & PLAN != 0 || (self.entry.ran_nothing && !is_counted) {
            return;
        }
        (self.setback, self.clause.displaced) = (None, None);
        (self.has_success, self.entry.has_success) = (true, true);
        self.has_result |= is_result;
        self.has_count |= is_counted;
        self.entry.has_count |= is_counted;
    }

    fn fail(&mut self) {
        if self.clause.seen & EXCUSE == 0 && (self.clause.seen & MENDED == 0 || self.clause.displaced.is_some()) {
            self.clause.displaced.get_or_insert(self.setback);
            self.setback = Some(Evidence::Failure);
        }
    }

    /// A runner that finds no tests still says "ok", so only a count makes this good.
    fn run_nothing(&mut self) {
        if !self.entry.has_count && self.clause.seen & EXCUSE == 0 {
            self.entry.ran_nothing = true;
            self.setback.get_or_insert(Evidence::NotRun);
        }
    }
}

fn ends_phrase(next: Token) -> bool {
    next.is_break() || next.shape == Shape::Number
}

/// The number that goes with a verdict, as in "3 failed", "no tests failed" and "failed: 3", and whether it is in digits.
fn count(&[earlier, previous, _, next, after, beyond]: &Window) -> (Option<u32>, bool) {
    let value = |token: Token| match token.text.parse().ok().or_else(|| Some(ratio(&token)?.0)) {
        Some(number) => Some((Some(number), true)),
        None => token.is(ZERO).then_some((Some(0), false)),
    };
    let leading = if previous.is(TESTS) { earlier } else { previous };
    let (trailing, follower) = match next.text {
        ":" | "：" | "=" => (after, beyond),
        "(" | "（" if ratio(&after).is_some() => (after, beyond),
        // Three digits after "fails" are an HTTP status.
        _ if next.shape == Shape::Number && next.text.len() != 3 => (next, after),
        _ => Default::default(),
    };
    // In "passed: 0 errors" the number belongs to the word after it.
    let is_free = follower.is_break() || follower.is(TESTS) || follower.is_unspaced();
    value(leading).or_else(|| value(trailing).filter(|_| is_free)).unwrap_or((None, false))
}

fn ratio(token: &Token) -> Option<(u32, u32)> {
    let (part, total) = token.text.split_once('/')?;
    Some((part.parse().ok()?, total.parse().ok()?))
}

/// Whether a plain word names a test, a ticket or a commit.
fn is_reference(word: &str) -> bool {
    // A padded number, as in `US-001`, is a feature's own id.
    let is_ticket = |(_, id): (&str, &str)| id.len() > 1 && !id.starts_with('0') && id.parse::<u32>().is_ok();
    word.starts_with("test")
        || word.starts_with("Test")
        || word.ends_with("Test")
        || word.ends_with("Tests")
        || word.rsplit_once('-').is_some_and(is_ticket)
        || is_hash(word)
}

pub fn is_hash(word: &str) -> bool {
    (SHORTEST_HASH..=40).contains(&word.len())
        && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        && word.bytes().any(|byte| byte.is_ascii_digit())
        // Eight digits are a date.
        && (word.len() == SHORTEST_HASH || word.bytes().any(|byte| byte.is_ascii_alphabetic()))
}
