//! The kinds of word that evidence is made of.

use std::sync::LazyLock;

use crate::language::lexicon::{Kinds, Lexicon};
use crate::text::Vocabulary;

// The data file says what each section holds.
pub const PASSED: Kinds = 1;
pub const FAILED: Kinds = 1 << 1;
pub const FAULTS: Kinds = 1 << 2;
pub const UNTESTED: Kinds = 1 << 3;
pub const POSTPONED: Kinds = 1 << 4;
pub const NONE_RAN: Kinds = 1 << 5;
pub const EXIT: Kinds = 1 << 6;
pub const TESTS: Kinds = 1 << 7;
pub const CHECK: Kinds = 1 << 8;
pub const KEY: Kinds = 1 << 9;
pub const ZERO: Kinds = 1 << 10;
pub const EXCUSE: Kinds = 1 << 11;
pub const MENDED: Kinds = 1 << 12;
pub const PLAN: Kinds = 1 << 13;
pub const DONE: Kinds = 1 << 14;
pub const VERIFIED: Kinds = 1 << 15;
pub const OBSERVED: Kinds = 1 << 16;
pub const FILLER: Kinds = 1 << 17;
pub const PARTICLE: Kinds = 1 << 18;
pub const HARMLESS: Kinds = 1 << 19;
pub const LABEL: Kinds = 1 << 20;
pub const SETBACK: Kinds = FAILED | FAULTS | UNTESTED | POSTPONED | NONE_RAN | FILLER;

const DATA: &str = include_str!("../../data/evidence.txt");
pub static COMMIT: Vocabulary = Vocabulary::new(DATA, "commit");
pub static EXPERIMENT: Vocabulary = Vocabulary::new(DATA, "experiment");
pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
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
