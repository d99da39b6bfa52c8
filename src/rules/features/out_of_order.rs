use crate::finding::Level;
use crate::model::features::State;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "features/out-of-order",
    level: Level::Warning,
    summary: "A feature passes before its dependency does.",
    explanation: "One of the two statuses is wrong, or the dependency is not real. Either way the list misleads whoever picks \
        the next feature.",
    bad: &[(
        "feature_list.json",
        r#"[
  {"id": "F1", "passes": false},
  {"id": "F2", "passes": true, "depends_on": ["F1"]}
]"#,
    )],
    good: &[(
        "feature_list.json",
        r#"[
  {"id": "F1", "passes": true},
  {"id": "F2", "passes": true, "depends_on": ["F1"]}
]"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for list in &context.harness.lists {
        for feature in list.in_state(State::Passing) {
            let mut needs = feature.dependencies.iter().filter_map(|id| Some((id, list.find(id)?)));
            if let Some((id, needed)) =
                needs.find(|(_, needed)| needed.state.is_unfinished() && needed.state != State::Unknown)
            {
                let message = format!(
                    "feature {} is passing, and depends on {}, which is {}",
                    feature.label(),
                    needed.label(),
                    needed.state
                );
                let help = "Correct whichever status is wrong, or delete the dependency.";
                context
                    .report(feature.at(id.span), message, help)
                    .about_feature(feature)
                    .see_also(needed.status_place(), "not passing");
            }
        }
    }
}
