use crate::finding::Level;
use crate::language::placeholder;
use crate::model::discovery::Companion;
use crate::model::shell::Purpose;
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
    let harness = context.harness;
    let general = harness.general_instructions();
    let sets_up = |file: &std::sync::Arc<crate::model::instructions::Instruction>| {
        file.commands().iter().any(|command| command.serves(Purpose::Setup) || command.serves(Purpose::Build))
    };
    let has_script = || harness.companions(Companion::Init).any(|script| !placeholder::is_stub(&script.text));
    let is_documented =
        || general.iter().any(sets_up) || harness.document("README.md").iter().chain(harness.topics()).any(sets_up);
    if !harness.lists.is_empty() && !has_script() && !is_documented() {
        let help =
            "Write an init.sh that installs the dependencies and runs a quick check, and name it in the instructions.";
        context.report("init.sh", "there is no start-up script and no documented set-up command", help);
    }
}
