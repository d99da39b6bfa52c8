use crate::finding::Level;
use crate::model::instructions::Agent;
use crate::model::permissions::Decision;
use crate::model::shell::Purpose;
use crate::rules::{Builtin, Context};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "permissions/verification-prompts",
    level: Level::Advice,
    summary: "The documented test command is not allowed.",
    explanation: "Each test run waits for a person, so an unattended agent cannot verify its work and an attended one learns \
        to test less.",
    bad: &[
        ("CLAUDE.md", "Test with `cargo test`."),
        (".claude/settings.json", r#"{"permissions": {"allow": ["Bash(cargo build *)"]}}"#),
    ],
    good: &[
        ("CLAUDE.md", "Test with `cargo test`."),
        (".claude/settings.json", r#"{"permissions": {"allow": ["Bash(cargo test *)"]}}"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    // With no allow list at all, that is the finding.
    if !harness.shared_settings().is_some_and(|it| it.problem.is_none() && it.list(Decision::Allow).next().is_some()) {
        return;
    }
    let files = harness.load(Agent::Claude);
    let documented = files.iter().flat_map(|file| {
        let tests = file.commands().iter().filter(|command| !command.is_hypothetical && command.serves(Purpose::Test));
        tests.map(|command| file.source().place(command.span))
    });
    let tests: Vec<_> = documented.collect();
    if let Some(first) = tests
        .first()
        .filter(|_| tests.iter().all(|it| harness.permissions().decide("Bash", it.text()).decision != Decision::Allow))
    {
        let command = clip(first.text(), 80);
        context.report(
            first.clone(),
            format!("the test command `{command}` is not allowed"),
            format!("Add \"Bash({command} *)\" to the allow list."),
        );
    }
}
