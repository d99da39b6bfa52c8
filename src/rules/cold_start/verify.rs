use crate::finding::Level;
use crate::model::cold_start::Question;
use crate::rules::Builtin;

pub const RULE: Builtin = Builtin {
    id: "cold-start/verify",
    level: Level::Warning,
    summary: "A fresh agent cannot learn how to test a change.",
    explanation: "An agent with no check to run calls its work done when the code looks right. A test, lint or type- \
        check command answers, and so does a verification script that the instructions name. A command \
        that does not exist or that skips the tests does not.",
    bad: &[("AGENTS.md", "## Testing\n\nTest your work.\n")],
    good: &[("AGENTS.md", "## Testing\n\nRun `go test ./...` before each commit.\n")],
    check: |context| super::ask(context, Question::Verify),
    ..Builtin::BASE
};
