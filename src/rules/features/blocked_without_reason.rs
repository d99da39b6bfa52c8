use crate::finding::Level;
use crate::model::features::State;
use crate::model::json::Member;
use crate::model::progress::{BLOCKED, Mention};
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "features/blocked-without-reason",
    level: Level::Warning,
    summary: "A feature is blocked, and nothing says why.",
    explanation: "The next session must find the obstacle again, and nobody can tell when it has gone. A note, an unfinished \
        dependency or a line in the log serves as the reason.",
    bad: &[("feature_list.json", r#"[{"id": "F1", "status": "blocked"}]"#)],
    good: &[(
        "feature_list.json",
        r#"[{"id": "F1", "status": "blocked", "blocked_reason": "The bank has not sent a sample file."}]"#,
    )],
    check,
    ..Builtin::BASE
};

/// A field or log line with this much besides the feature's name and title explains something.
const REASON_BYTES: usize = 24;

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for list in &harness.lists {
        for feature in list.in_state(State::Blocked).filter(|feature| feature.block_reason().is_none()) {
            let waits =
                feature.dependencies.iter().any(|id| list.find(id).is_none_or(|needed| needed.state.is_unfinished()));
            let names = feature.name.len() + feature.title.as_ref().map_or(0, |title| title.len());
            let explains =
                |mention: &Mention| mention.speaks_of_a_block() && mention.text().len() > names.min(40) + REASON_BYTES;
            let tells = |member: &Member| {
                member.value.as_str().is_some_and(|text| text.len() > REASON_BYTES && BLOCKED.occurs_in(text))
            };
            if !waits
                && !feature.json.members().iter().any(tells)
                && !harness.mentions(list).of(feature).iter().any(explains)
            {
                let message = format!("feature {} is blocked, and nothing says why", feature.label());
                context
                    .report(feature.status_place(), message, r#"Add a "blocked_reason" that says what it waits for."#)
                    .about_feature(feature);
            }
        }
    }
}
