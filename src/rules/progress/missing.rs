use crate::finding::Level;
use crate::model::discovery::{Companion, Kind};
use crate::rules::{Builtin, Context};
use crate::text::paths;

pub static RULE: Builtin = Builtin {
    id: "progress/missing",
    level: Level::Warning,
    summary: "A feature list has no progress log.",
    explanation: "The list says what is done. Only a log says what was tried, what broke and where to resume, and a fresh \
        session remembers none of that.",
    stands_for: &["progress/empty", "progress/stale"],
    bad: &[("feature_list.json", r#"[{"id": "F1", "passes": false}]"#)],
    good: &[
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
        ("progress.md", "## 2026-05-02\n- Started F1. Next: parse quoted fields."),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let has_log = !harness.logs.is_empty()
        || harness.has_unreadable(|kind| kind == Kind::Progress)
        || harness.companions(Companion::Handoff).next().is_some();
    let Some(list) = harness.lists.first().filter(|_| !has_log) else { return };
    let named = harness.named_path(Kind::Progress);
    // A log that is kept out of git is missing only from this clone.
    if named.as_ref().is_none_or(|path| !harness.snapshot.is_out_of_sight(path)) {
        let path = named.or_else(|| paths::join(paths::parent(list.path()), "progress.md")).unwrap_or_default();
        let help = format!(
            "Create {path}, and end each session with a dated entry: what was done, how it was checked, and what is next."
        );
        context.report(path.as_str(), format!("{} has no progress log", list.path()), help);
    }
}
