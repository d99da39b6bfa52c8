//! id: lifecycle/missing-evaluator
//! level: off
//! summary: There is no rubric or evaluator's report.
//!
//! An agent grades its own work kindly. A rubric lets a second session or a person judge it by fixed questions. A
//! stub counts as none.
fn check(harness, options) {
    let files = harness.companions.filter(|file| file.kind in ["rubric", "evaluator-report"]);
    let help = "List the questions that a reviewer answers before a feature is accepted.";
    if files.is_empty() {
        report("evaluator-rubric.md", "there is no rubric or evaluator's report", help);
    } else if files.all(|file| file.is_stub) {
        report(files[0], `${files[0].path} is still a stub`, help);
    }
}
