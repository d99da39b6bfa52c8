//! Counts the tests that a command's output reports.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexSet};

struct Patterns {
    any: RegexSet,
    /// The kind and the pattern of each, compiled on its own once a line matches it.
    rows: Vec<(&'static str, std::sync::OnceLock<Regex>)>,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let lines = include_str!("../data/verify-counts.txt").lines().filter(|line| !line.starts_with('#'));
    let row =
        |(kind, pattern): (_, &str)| ((kind, Default::default()), format!("(?i-u){}", pattern.replace('#', r"(\d+)")));
    let (rows, patterns): (Vec<_>, Vec<_>) = lines.filter_map(|line| line.split_once(' ')).map(row).unzip();
    Patterns { any: RegexSet::new(patterns).expect("the data file holds valid patterns"), rows }
});

/// One run may have many parts, such as packages, and a part with no tests takes nothing from the others.
#[derive(Default)]
pub struct Tally {
    has_report: bool,
    ran: u64,
    skipped: u64,
}

impl Tally {
    pub fn read(&mut self, line: &str) {
        let (Patterns { any, rows }, line) = (&*PATTERNS, line.as_bytes());
        if !any.is_match(line) {
            return;
        }
        self.has_report = true;
        for index in any.matches(line) {
            let (kind, regex) = &rows[index];
            let regex = regex.get_or_init(|| Regex::new(&any.patterns()[index]).expect("the set took this pattern"));
            let digits = regex.captures(line).and_then(|found| found.get(1));
            let number = digits.and_then(|it| str::from_utf8(it.as_bytes()).ok()?.parse::<u32>().ok()).unwrap_or(1);
            match *kind {
                "ran" => self.ran += u64::from(number),
                "skipped" => self.skipped += u64::from(number),
                _ => {}
            }
        }
    }

    /// Whether the output speaks of tests, and none ran.
    pub fn is_zero(&self) -> bool {
        self.has_report && self.ran <= self.skipped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_zero(output: &str) -> bool {
        let mut tally = Tally::default();
        output.lines().for_each(|line| tally.read(line));
        tally.is_zero()
    }

    #[test]
    fn a_run_of_nothing_is_recognised() {
        for output in [
            "collected 0 items\n=== no tests ran in 0.01s ===",
            "collected 2 items\n=== 2 skipped, 1 warning in 0.01s ===",
            "Ran 0 tests in 0.000s\n\nOK",
            "Ran 2 tests in 0.000s\n\nOK (skipped=2)",
            "running 1 test\ntest result: ok. 0 passed; 0 failed; 1 ignored",
            "ok  \tshop/cart\t0.002s [no tests to run]\n?   \tshop/cmd\t[no test files]",
            "testing: warning: no tests to run\nPASS\nok  \tshop/cart\t0.002s [no tests to run]",
            "No tests found, exiting with code 0",
            "No test files found, exiting with code 0",
            "Tests:       4 skipped, 4 total",
            " Test Files  1 skipped (1)\n      Tests  3 skipped (3)",
            " Test Files  1 passed (1)\n      Tests  3 skipped (3)",
            "  0 passing (1ms)",
            "1..0\n# tests 0\n# pass 0",
            "ℹ tests 0\nℹ pass 0",
            "0 examples, 0 failures",
            "Tests run: 3, Failures: 0, Errors: 0, Skipped: 3",
            "No tests were found!!!",
            "No test matches the given testcase filter",
        ] {
            assert!(is_zero(output), "{output}");
        }
    }

    #[test]
    fn other_output_is_not() {
        for output in [
            "",
            "All checks passed!",
            "0 tests failed",
            "10 passed in 0.20s",
            "=== 1 passed, 2 skipped in 0.01s ===",
            "Ran 10 tests in 0.1s\n\nOK (skipped=2)",
            "running 2 tests\ntest result: ok. 2 passed; 0 failed\nrunning 0 tests\ntest result: ok. 0 passed; 0 failed",
            "?   \tshop/cmd\t[no test files]\nok  \tshop/cart\t(cached)",
            "Tests:       3 skipped, 1 passed, 4 total",
            "  2 skipped\n  5 passed (3.1s)",
            "100% tests passed, 0 tests failed out of 3",
        ] {
            assert!(!is_zero(output), "{output}");
        }
    }
}
