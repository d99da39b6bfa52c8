use crate::finding::Level;
use crate::model::runners::Absence;
use crate::rules::describe_absence;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "instructions/dead-command",
    level: Level::Warning,
    summary: "A documented script or task-runner target does not exist.",
    explanation: "The agent runs the command, sees it fail, and then improvises or skips the step. Scripts and the targets of \
        npm, pnpm, yarn, bun, make, just and task are checked, following `cd` and workspace options.",
    bad: &[
        ("AGENTS.md", "Check types with `npm run types`."),
        ("package.json", r#"{"scripts": {"typecheck": "tsc"}}"#),
    ],
    good: &[
        ("AGENTS.md", "Check types with `npm run typecheck`."),
        ("package.json", r#"{"scripts": {"typecheck": "tsc"}}"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let is_a_plan = harness.is_a_plan();
    for file in &harness.instructions {
        for command in file.commands().iter().filter(|command| !command.is_hypothetical) {
            let Some(absence) = &command.absence else { continue };
            // A project that is only planned has no manifest yet.
            if !(is_a_plan && matches!(absence, Absence::Manifest(_))) {
                let (fault, help) = describe_absence(absence, file.folder(), harness);
                let place = file.source().place(command.span);
                context.report(place.clone(), format!("this command cannot run: {fault}"), help).about(place.text());
            }
        }
    }
}
