//! `--format junit`: a test case for each finding. Those that fail the gate are failures, and the others are skipped.

use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Hosted;
use crate::engine::Outcome;
use crate::finding::Age;
use crate::text::Masked;

const NAME: &str = "harness-lint";

pub fn render(outcomes: &[Outcome]) -> Masked {
    let mut by_file = IndexMap::<_, Vec<TestCase>>::new();
    for hosted in super::worst_first(outcomes) {
        by_file.entry(xml(&hosted.path())).or_default().push(case(&hosted));
    }
    if by_file.is_empty() {
        // Some readers take a report with no test for a broken one.
        by_file.insert(NAME.to_owned(), vec![TestCase::new("no findings", TestCaseStatus::success())]);
    }
    let mut report = Report::new(NAME);
    for (path, cases) in by_file {
        let mut suite = TestSuite::new(path);
        suite.add_test_cases(cases);
        report.add_test_suite(suite);
    }
    Masked::document(report.to_string().expect("writing to memory cannot fail"))
}

fn case(hosted: &Hosted<'_>) -> TestCase {
    let (finding, path, message) = (hosted.finding, xml(&hosted.path()), xml(&hosted.message()));
    let mut status = match hosted.outcome.is_failure(finding) {
        true => TestCaseStatus::non_success(NonSuccessKind::Failure),
        false => TestCaseStatus::skipped(),
    };
    let line = finding.location.place().map(|place| format!(":{}", place.line())).unwrap_or_default();
    let age = if finding.age == Age::Existing { "existing " } else { "" };
    status.set_description(format!("{path}{line}: {age}{}: {message}\n{}", finding.level, xml(&hosted.help())));
    status.set_message(message).set_type(finding.level.name());
    // Readers keep one case of each name, and follow it from run to run.
    let subject =
        finding.subject.as_deref().map(|it| format!(" {}", xml(&crate::text::clip(it, 60)))).unwrap_or_default();
    let mut case = TestCase::new(format!("{}{subject} [{}]", finding.rule, hosted.fingerprint()), status);
    case.set_classname(path);
    case
}

/// XML has no way to write these two.
fn xml(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
