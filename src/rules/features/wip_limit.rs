use crate::finding::Level;
use crate::model::features::State;
use crate::rules::{Builtin, Context, Limit};
use crate::text::listed;

const MAX: Limit = Limit { name: "max", default: 1, about: "The most features in progress in one list." };

pub static RULE: Builtin = Builtin {
    id: "features/wip-limit",
    level: Level::Warning,
    summary: "Too many features are in progress.",
    explanation: "An agent that starts several features finishes fewer, and leaves the next session to work out what is half \
        done. A list's own limit, such as `wip_limit`, applies unless a policy sets or locks this one.",
    limits: &[MAX],
    bad: &[(
        "feature_list.json",
        r#"[
  {"id": "F1", "status": "in_progress"},
  {"id": "F2", "status": "in_progress"}
]"#,
    )],
    good: &[(
        "feature_list.json",
        r#"[
  {"id": "F1", "status": "in_progress"},
  {"id": "F2", "status": "not_started"}
]"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for list in &context.harness.lists {
        let limit = match list.own_rules.wip_limit {
            Some(own) if !context.is_locked && context.limit_from_policy(&MAX).is_none() => own,
            Some(own) => own.min(context.limit(&MAX)),
            None => context.limit(&MAX),
        };
        let active: Vec<_> = list.in_state(State::InProgress).collect();
        if let Some(first_over) = active.get(limit) {
            let names = listed(active.iter().map(|feature| &feature.name), 5);
            let message = format!("{} features are in progress, over the limit of {limit}: {names}", active.len());
            context
                .report(
                    first_over.status_place(),
                    message,
                    "Finish one, and set the others back to open or to blocked.",
                )
                .sized(active.len());
        }
    }
}
