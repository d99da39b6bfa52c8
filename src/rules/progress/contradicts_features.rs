use crate::finding::Level;
use crate::model::features::{FeatureList, State};
use crate::model::progress::{Claim, Mention, Total};
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "progress/contradicts-features",
    level: Level::Warning,
    summary: "The log's latest word on a feature, or its latest total, disagrees with the list.",
    explanation: "A fresh session believes whichever it reads first, and then skips unfinished work or does finished work \
        again. Older entries are history, and are not compared.",
    bad: &[
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
        ("progress.md", "## 2026-05-02\n- F1 is done."),
    ],
    good: &[
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
        ("progress.md", "## 2026-05-02\n- F1 is half built."),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for list in harness.lists.iter().filter(|list| list.problem.is_none() && !harness.logs.is_empty()) {
        check_features(context, list);
        check_total(context, list);
    }
}

fn check_features(context: &mut Context<'_>, list: &FeatureList) {
    let harness = context.harness;
    let mentions = harness.mentions(list);
    for feature in list.features.iter().filter(|feature| feature.id.is_some()) {
        let disagreement = |in_entry: &[Mention]| {
            // What an older entry says of a passing feature has been overtaken by the work since.
            if feature.state == State::Passing && !in_entry[0].is_current() {
                return None;
            }
            let claim =
                in_entry[0].claim().filter(|claim| in_entry[1..].iter().all(|other| other.claim() == Some(*claim)))?;
            match (claim, feature.state) {
                (Claim::Done, State::Open | State::InProgress | State::Blocked) => Some((in_entry[0].place(), "done")),
                (Claim::InProgress, State::Passing) => Some((in_entry[0].place(), "in progress")),
                (Claim::Blocked, State::Passing) => Some((in_entry[0].place(), "blocked")),
                (Claim::Failing, State::Passing) => Some((in_entry[0].place(), "failing")),
                _ => None,
            }
        };
        // Every log that speaks of it must disagree, since the order of time between logs is unknown.
        let Some((place, said)) = mentions.latest(feature).map(disagreement).reduce(Option::and).flatten() else {
            continue;
        };
        let is_shared_id =
            harness.lists.iter().any(|other| other.path() != list.path() && other.find(&feature.name).is_some());
        if !is_shared_id && !feature.was_reopened() {
            let message = format!(
                "the log says that feature {} is {said}, and the list has it as {}",
                feature.label(),
                feature.state
            );
            let help = "Run its verification. Then correct the status, or add a log entry that says where it stands.";
            context.report(place, message, help).about_feature(feature).see_also(feature.status_place(), "in the list");
        }
    }
}

fn check_total(context: &mut Context<'_>, list: &FeatureList) {
    let (passing, all) = (list.in_state(State::Passing).count(), list.features.len());
    let Some(log) = context.harness.logs_of(list).find(|log| log.is_prose()) else { return };
    let mut totals = log.totals();
    totals.retain(|total| total.of == all && total.passing <= all);
    let agrees = |totals: &[Total]| totals.iter().any(|total| (total.passing, total.of) == (passing, all));
    // "12/12 tests pass" is more likely about a test run than about a list of that length.
    let last = totals.iter().rfind(|total| total.passing < all || total.counts_features);
    if let Some(total) = last.filter(|_| !agrees(&totals) && !agrees(&log.recent_totals())) {
        let message =
            format!("the log counts {} of {all} features as passing, and the list has {passing}", total.passing);
        context.report(log.source.place(total.span), message, "Correct whichever is wrong.");
    }
}
