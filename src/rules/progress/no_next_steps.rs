use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "progress/no-next-steps",
    level: Level::Advice,
    summary: "Work is open, and the log names no next step.",
    explanation: "The session that stops knows best what should come next. The one that starts has to work it out again.",
    bad: &[
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
        ("progress.md", "## 2026-05-02\n- Read the sample files."),
    ],
    good: &[
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
        ("progress.md", "## 2026-05-02\n- Read the sample files.\n- Next: parse quoted fields for F1."),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let is_open = harness.features().any(|feature| feature.state.is_unfinished());
    let log = harness.logs.iter().find(|log| is_open && log.is_prose() && log.first_substance().is_some());
    if let Some(log) = log.filter(|_| harness.logs.iter().all(|log| log.next_step().is_none())) {
        let place = log.latest().map_or_else(|| log.source.top(), |entry| log.source.place(entry.heading));
        context.report(
            place,
            "work is open, and the latest entry names no next step",
            "End each entry with what the next session should do first.",
        );
    }
}
