use crate::finding::Level;
use crate::rules::{Builtin, Context, Limit};

const MAX_COMMITS: Limit = Limit { name: "max-commits", default: 20, about: "The most commits since the log changed." };

pub static RULE: Builtin = Builtin {
    id: "progress/stale",
    level: Level::Warning,
    summary: "Many commits have landed since the log last changed.",
    explanation: "A log that has fallen behind is worse than none, because the next session believes it. Merges and commits outside the root are not \
        counted, and an uncommitted edit makes the log fresh.",
    limits: &[MAX_COMMITS],
    dates_log: true,
    bad: &[
        ("base:progress.md", "## 2026-05-02\n- Built the importer."),
        (".harness-lint.yaml", "rules:\n  progress/stale: {max-commits: 0}"),
    ],
    good: &[
        ("base:progress.md", "## 2026-05-02\n- Built the importer."),
        (".harness-lint.yaml", "rules:\n  progress/stale: {max-commits: 0}"),
        ("progress.md", "## 2026-05-03\n- Added a policy."),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let (harness, limit) = (context.harness, context.limit(&MAX_COMMITS));
    // An archive beside the live log may rest, so one fresh log is enough.
    if let Some(log) =
        harness.logs.first().filter(|_| harness.logs.iter().all(|log| harness.is_older_than(log.path(), limit)))
    {
        let message = format!("more than {limit} commits have landed since the log last changed");
        context.report(
            log.source.top(),
            message,
            "Read `git log` since its last entry, and add one that says where the work stands now.",
        );
    }
}
