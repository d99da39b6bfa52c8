//! id: lifecycle/missing-handoff
//! level: off
//! summary: There is no hand-over file.
//!
//! A session that stops in the middle of a feature takes its reasoning with it, unless it writes down where it stood.
//! A stub counts as none.
fn check(harness, options) {
    let files = harness.companions.filter(|file| file.kind == "handoff");
    let help = "Say what is verified, what is half done, and the next step.";
    if files.is_empty() {
        report("session-handoff.md", "there is no hand-over file", help);
    } else if files.all(|file| file.is_stub) {
        report(files[0], `${files[0].path} is still a stub`, help);
    }
}
