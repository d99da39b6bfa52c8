use crate::finding::Level;
use crate::model::features::State;
use crate::rules::{Builtin, Context};
use crate::text::count;

pub static RULE: Builtin = Builtin {
    id: "progress/empty",
    level: Level::Warning,
    summary: "Features pass, and the log is still a template.",
    explanation: "Work was done and nobody wrote it down, so the next session learns nothing from the file that it is told to \
        read first.",
    bad: &[
        ("feature_list.json", r#"[{"id": "F1", "passes": true, "evidence": "cargo test: 6 passed"}]"#),
        ("progress.md", "# Progress\n\n## Session [N]\n- Done: [list]"),
    ],
    good: &[
        ("feature_list.json", r#"[{"id": "F1", "passes": true, "evidence": "cargo test: 6 passed"}]"#),
        ("progress.md", "# Progress\n\n## 2026-05-02\n- Done: F1"),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let passing = harness.features().filter(|feature| feature.state == State::Passing).count();
    if let Some(log) =
        harness.logs.first().filter(|_| passing > 0 && harness.logs.iter().all(|log| log.first_substance().is_none()))
    {
        let message = format!("the list has {}, and the log records no work", count(passing, "passing feature"));
        context.report(
            log.source.top(),
            message,
            "Add a dated entry: what was done, how it was checked, and what is next.",
        );
    }
}
