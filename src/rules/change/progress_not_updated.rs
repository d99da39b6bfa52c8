use crate::finding::Level;
use crate::rules::{Builtin, Context};
use crate::text::listed;

pub static RULE: Builtin = Builtin {
    id: "change/progress-not-updated",
    level: Level::Warning,
    summary: "The change moves a feature on and leaves the progress log alone.",
    explanation: "The next session learns from the log what was done and what comes next. A status that changes without a \
        word there leaves it to guess. A status that `verify --record` has set carries its own account, and \
        needs none.",
    bad: &[
        ("base:feature_list.json", r#"[{"id": "F1", "status": "open"}]"#),
        ("base:progress.md", "- Set up the project."),
        ("feature_list.json", r#"[{"id": "F1", "status": "blocked"}]"#),
    ],
    good: &[
        ("base:feature_list.json", r#"[{"id": "F1", "status": "open"}]"#),
        ("base:progress.md", "- Set up the project."),
        ("feature_list.json", r#"[{"id": "F1", "status": "blocked"}]"#),
        ("progress.md", "- Set up the project.\n- F1 waits for the bank to issue a key."),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    for in_list in change.pairs.chunk_by(|a, b| a.list.path() == b.list.path()) {
        let moved: Vec<_> =
            in_list.iter().filter(|pair| pair.has_changed_state() && !pair.has_recorded_run()).collect();
        let logs = || change.after.logs_of(&in_list[0].list);
        // A list with no log at all is `progress/missing`.
        let (Some(first), Some(log)) = (moved.first(), logs().next()) else { continue };
        if !logs().any(|log| change.writes_in(log)) {
            let names = listed(moved.iter().map(|pair| &pair.after.name), 4);
            let message = format!("the status of {names} changes, and `{}` does not", log.path());
            let help = format!(
                "Add an entry to {} that says what was done, how it was checked and what comes next.",
                log.path()
            );
            context.report(first.after.status_place(), message, help).about_feature(&first.after);
        }
    }
}
