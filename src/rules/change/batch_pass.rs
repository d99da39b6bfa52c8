use crate::finding::Level;
use crate::rules::{Builtin, Context, Limit};
use crate::text::{count, listed};

const MAX: Limit = Limit { name: "max", default: 3, about: "The most features that one commit may turn passing." };

pub static RULE: Builtin = Builtin {
    id: "change/batch-pass",
    level: Level::Warning,
    summary: "One commit turns many features passing.",
    explanation: "Features are meant to be built and checked one at a time. Many that pass at once were more likely marked \
        than verified. Each commit of the branch is counted apart, and so is uncommitted work. Features that \
        `verify --record` has just proved are not counted.",
    limits: &[MAX],
    bad: &[
        (
            "base:feature_list.json",
            r#"[{"id": 1, "passes": false}, {"id": 2, "passes": false}, {"id": 3, "passes": false}, {"id": 4, "passes": false}]"#,
        ),
        (
            "feature_list.json",
            r#"[{"id": 1, "passes": true}, {"id": 2, "passes": true}, {"id": 3, "passes": true}, {"id": 4, "passes": true}]"#,
        ),
    ],
    good: &[
        (
            "base:feature_list.json",
            r#"[{"id": 1, "passes": false}, {"id": 2, "passes": false}, {"id": 3, "passes": false}, {"id": 4, "passes": false}]"#,
        ),
        (
            "feature_list.json",
            r#"[{"id": 1, "passes": true}, {"id": 2, "passes": false}, {"id": 3, "passes": false}, {"id": 4, "passes": false}]"#,
        ),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    let max = context.limit(&MAX);
    let passes: Vec<_> = change.passes().filter(|pair| !pair.has_recorded_run()).collect();
    if passes.len() <= max {
        return;
    }
    for (commit, pairs) in change.by_commit(&passes).iter().filter(|(_, pairs)| pairs.len() > max) {
        let doer = commit.as_ref().map_or_else(|| "uncommitted work".to_owned(), |id| format!("commit {id:.7}"));
        let names = listed(pairs.iter().map(|pair| &pair.after.name), 6);
        let message =
            format!("{doer} turns {} passing, over the limit of {max}: {names}", count(pairs.len(), "feature"));
        let help =
            "Verify and commit one feature at a time, or have `harness-lint verify --record` run the command of each.";
        context.report(pairs[0].after.status_place(), message, help).keyed(&pairs[0].after.name).sized(pairs.len());
    }
}
