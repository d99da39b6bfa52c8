//! The report of `test`.

use std::fmt::Write;

use super::{Look, Snippet, Tone};
use crate::script::{Failure, TEST_ENDING, TestedRule};
use crate::text::{Masked, count};

const FINDINGS_SHOWN: usize = 5;

pub fn human(rules: &[TestedRule], look: Look) -> Masked {
    let mut page = String::new();
    for TestedRule { id, cases, failures } in rules {
        let _ = match (cases, failures.len()) {
            (0, _) => {
                writeln!(page, "{} {id} has no cases in a {TEST_ENDING} beside it", look.paint(Tone::Caution, "none"))
            }
            (_, 0) => writeln!(page, "{} {id} ({})", look.paint(Tone::Good, "ok  "), count(*cases, "case")),
            (_, failed) => {
                writeln!(page, "{} {id} ({failed} of {})", look.paint(Tone::Bad, "FAIL"), count(*cases, "case"))
            }
        };
        failures.iter().for_each(|failure| write_failure(&mut page, failure, look));
    }
    let failed: usize = rules.iter().map(|rule| rule.failures.len()).sum();
    let _ = writeln!(page, "\n{} passed, {failed} failed", rules.iter().map(|rule| rule.cases).sum::<usize>() - failed);
    Masked::document(page)
}

fn write_failure(page: &mut String, Failure { name, place, expected, found }: &Failure, look: Look) {
    let way = match (expected, found.len()) {
        (0, _) => "it fired on good input".to_owned(),
        (_, 0) => "it stayed silent on bad input".to_owned(),
        (_, number) => format!("it gave {} and not {expected}", count(number, "finding")),
    };
    let reported = found.iter().take(FINDINGS_SHOWN).map(|finding| {
        let line = finding.location.place().map(|place| format!(":{}", place.line())).unwrap_or_default();
        format!("\n{}{line}: {}", finding.path(), finding.message)
    });
    let help = if found.is_empty() {
        "`print(…)` in the script shows what it sees.".to_owned()
    } else {
        format!("It reported:{}", reported.collect::<String>())
    };
    Snippet { place: Some(place), help: Some(&help), ..Snippet::new(Tone::Bad, &format!("{name}: {way}")) }
        .write(page, look);
}
