use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "lifecycle/missing-init",
    level: Level::Advice,
    summary: "A feature list has no start-up script or documented set-up command.",
    explanation: "Each session then spends its first turns working out how to install and start the project, and may get it \
        differently wrong each time.",
    bad: &[
        ("AGENTS.md", "Work through `feature_list.json`."),
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
    ],
    good: &[
        ("AGENTS.md", "Set up with `uv sync`, then work through `feature_list.json`."),
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    if !context.harness.lists.is_empty() && !context.harness.has_set_up() {
        let help =
            "Write an init.sh that installs the dependencies and runs a quick check, and name it in the instructions.";
        context.report("init.sh", "there is no start-up script and no documented set-up command", help);
    }
}
