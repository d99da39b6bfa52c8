//! id: lifecycle/missing-checklist
//! level: off
//! summary: There is no clean-state checklist.
//!
//! A session that ends with failing tests or stray files makes the next one start with repairs. A checklist says what
//! "clean" means here. A stub counts as none.
fn check(harness, options) {
    let files = harness.companions.filter(|file| file.kind == "checklist");
    let help = "List what must hold before a session ends: tests pass, statuses are true, the log is updated.";
    if files.is_empty() {
        report("clean-state-checklist.md", "there is no clean-state checklist", help);
    } else if files.all(|file| file.is_stub) {
        report(files[0], `${files[0].path} is still a stub`, help);
    }
}
