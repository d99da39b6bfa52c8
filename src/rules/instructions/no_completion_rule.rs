use crate::finding::Level;
use crate::language::cues;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "instructions/no-completion-rule",
    level: Level::Advice,
    summary: "Nothing says to verify a feature before marking it done.",
    explanation: "Left to itself, an agent marks a feature done once the code is written. See \
        <https://www.anthropic.com/engineering/effective-harnesses-for-long-running-agents>.",
    bad: &[
        ("AGENTS.md", "Work through `feature_list.json`."),
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
    ],
    good: &[
        ("AGENTS.md", "Work through `feature_list.json`. Mark a feature done only after its tests pass."),
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let general = harness.general_instructions();
    let ties_done_to_a_check = |line: &str| {
        (cues::COMPLETION.occurs_in(line) && cues::CHECKING.occurs_in(line)) || cues::EVIDENCE.occurs_in(line)
    };
    let is_said = || general.iter().flat_map(|file| file.source().lines()).any(ties_done_to_a_check);
    if let Some(root) = general.first().filter(|_| harness.features().next().is_some() && !is_said()) {
        let help =
            "Add: Mark a feature passing only after its verification has run, and record the result as evidence.";
        context.report(root.source().top(), "nothing says to verify a feature before marking it done", help);
    }
}
