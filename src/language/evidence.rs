//! Judges what a piece of evidence records.
//!
//! Evidence is prose, and "failed" or "pending" in it mostly describes the product. Such a word is a verdict only beside
//! a check or a count, and whatever cannot be judged is taken for proof.

use std::ops::Range;
use std::sync::LazyLock;

use super::command;
use super::criteria::lexicon::{Kinds, Lexicon, Shape, Token};
use crate::text::Vocabulary;

// The data file says what each section holds.
const PASSED: Kinds = 1;
const FAILED: Kinds = 1 << 1;
const FAULTS: Kinds = 1 << 2;
const UNTESTED: Kinds = 1 << 3;
const POSTPONED: Kinds = 1 << 4;
const NONE_RAN: Kinds = 1 << 5;
const EXIT: Kinds = 1 << 6;
const TESTS: Kinds = 1 << 7;
const CHECK: Kinds = 1 << 8;
const KEY: Kinds = 1 << 9;
const ZERO: Kinds = 1 << 10;
const EXCUSE: Kinds = 1 << 11;
const MENDED: Kinds = 1 << 12;
const PLAN: Kinds = 1 << 13;
const DONE: Kinds = 1 << 14;
const VERIFIED: Kinds = 1 << 15;
const OBSERVED: Kinds = 1 << 16;
const FILLER: Kinds = 1 << 17;
const PARTICLE: Kinds = 1 << 18;
const HARMLESS: Kinds = 1 << 19;
const LABEL: Kinds = 1 << 20;
const SETBACK: Kinds = FAILED | FAULTS | UNTESTED | POSTPONED | NONE_RAN | FILLER;

const DATA: &str = include_str!("../data/evidence.txt");
static COMMIT: Vocabulary = Vocabulary::new(DATA, "commit");
static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let sections = [
        (PASSED, "passed"),
        (FAILED, "failed"),
        (FAULTS, "faults"),
        (UNTESTED, "untested"),
        (POSTPONED, "postponed"),
        (NONE_RAN, "none-ran"),
        (EXIT, "exit"),
        (TESTS, "tests"),
        (CHECK, "check"),
        (KEY, "key"),
        (ZERO, "zero"),
        (EXCUSE, "excuse"),
        (MENDED, "mended"),
        (PLAN, "plan"),
        (DONE, "done"),
        (VERIFIED, "verified"),
        (OBSERVED, "observed"),
        (FILLER, "filler"),
        (PARTICLE, "particle"),
        (HARMLESS, "harmless"),
        (LABEL, "label"),
    ];
    Lexicon::new(DATA, &sections)
});

/// How many bytes at the end of a text hold its last word. A longer text is more than a bare assertion.
const ENDING: usize = 160;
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
        seen => seen & DONE != 0 || reading.plain_words == 0,
    };
    if let Some(setback) = reading.setback {
        setback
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

/// What a text has said so far.
#[derive(Default)]
struct Reading {
    /// The failure or omission that nothing later has made good.
    setback: Option<Evidence>,
    /// Some check is said to have succeeded.
    has_success: bool,
    /// A success is plainly a verdict: 通过 also means "by way of".
    has_result: bool,
    /// A success comes with a number of tests.
    has_count: bool,
    /// The last count is short of its total: "8/10 passed".
    is_partial: bool,
    has_reference: bool,
    /// Something in backticks reads as a command of a program that we do not know.
    has_code: bool,
    is_filler: bool,
    seen: Kinds,
    plain_words: usize,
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
    fn of(text: &str) -> Self {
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

fn is_hash(word: &str) -> bool {
    (SHORTEST_HASH..=40).contains(&word.len())
        && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        && word.bytes().any(|byte| byte.is_ascii_digit())
        // Eight digits are a date.
        && (word.len() == SHORTEST_HASH || word.bytes().any(|byte| byte.is_ascii_alphabetic()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cases are separated by ` | `.
    fn all_are(expected: Evidence, cases: &[&str]) {
        for text in cases.iter().flat_map(|line| line.split(" | ")) {
            assert_eq!(judge(text), expected, "{text}");
        }
    }

    #[test]
    fn placeholders_and_bare_assertions_prove_nothing() {
        all_are(
            Evidence::Filler,
            &["", "- | N/A | TODO: add the output | [fill in] | command: ; result: | 待补充 | 없음"],
        );
        all_are(Evidence::Claim, &["Done, works fine | verified | OK | 2026-03-02: added the cart in session 3"]);
        all_are(Evidence::Claim, &["已完成 | Hecho y probado | Concluído | Terminé | Erledigt | 実装完了 | 구현 완료"]);
    }

    #[test]
    fn a_failure_counts_when_it_is_the_last_word() {
        let cases = [
            "3 passed, 2 failed | 2 failed, 3 passed | tsc: 3 errors | 0/5 tests passed | Tests failed: no database",
            "command: npm test; exit_code: 1 | command: npm test; passed: false | result: fail; command: npm test",
            "4 passed\n2027-01-02T10:00:00Z `pytest -k invalid` failed (exit 1, 1.2 s) at commit 1a2b3c4",
            "测试失败 | Las pruebas fallan | 2 testes falharam | Les tests échouent | Tests fehlgeschlagen",
            "テストが失敗しました | 테스트 2개 실패",
        ];
        all_are(Evidence::Failure, &cases);
        assert_eq!(judge(&format!("`run {}` failed (exit 1, 2 s)", "é ".repeat(200))), Evidence::Failure);
    }

    #[test]
    fn a_check_that_did_not_run_is_no_proof() {
        let cases = [
            "Tests were not run because the database is down | Verification pending | command: npm test; result: TODO",
            "Ran 0 tests in 0.0s OK | test result: ok. 0 passed; 0 failed | 4 passed\nNot tested since the rewrite",
            "未测试 | Sin probar | Não testado | Pas encore testé | Nicht getestet | テスト未実施 | 테스트 미실행",
        ];
        all_are(Evidence::NotRun, &cases);
    }

    #[test]
    fn mended_deliberate_and_described_failures_are_proof() {
        let cases = [
            "12 passed, 0 failed | 2 failed\n14 passed | 3 failed, then 3 passed | lint passed: 0 errors",
            "2 tests failed as expected | invalid input fails with 400 | 9 passed; the test fails without the lock",
            "12 passed; e2e not run | 12 passed/3 skipped | Shows 'Payment failed' | 14 passed; 5 failed uploads retried",
            "2027-01-02T10:00:00Z `pytest -k failed` passed (exit 0, 1.2 s) at commit 1a2b3c4",
        ];
        all_are(Evidence::Proof, &cases);
    }

    #[test]
    fn references_observations_and_unknown_languages_are_proof() {
        let cases = [
            "ticket #4521 | SHOP-31 | b72f09a | tests/cart.rs | npm test | 通过 34，失败 0 | Проверено вручную",
            "Verified that clicking Save closes the dialog and adds a row | Tested in Firefox",
        ];
        all_are(Evidence::Proof, &cases);
    }

    #[test]
    fn a_note_must_record_a_check_that_succeeded() {
        for text in ["F2: `npm test -- a.ts`: 4 passed", "pytest 通过", "12/12 tests pass", "F2 is in commit b72f09a"]
        {
            assert!(records_check(text), "{text}");
        }
        let others = "F2: done and verified | run npm test next | npm test should pass | npm test: 3 failed \
            | 8/10 tests pass | Feature 3 passed | 31 passing | 通过 npm 安装依赖";
        for text in others.split(" | ") {
            assert!(!records_check(text), "{text}");
        }
    }

    #[test]
    fn only_hashes_cited_as_commits_are_commits() {
        let text =
            "commit:b72f09a, 提交 1a2b3c4。Commits `aaa1111`, `bbb2222`; id ccc3333, commit 20260302, commit defaced";
        assert_eq!(commit_hashes(text).collect::<Vec<_>>(), ["b72f09a", "1a2b3c4", "aaa1111", "bbb2222"]);
    }
}
