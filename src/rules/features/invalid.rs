use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "features/invalid",
    level: Level::Error,
    summary: "The feature list is not valid JSON, or holds no list.",
    explanation: "Every tool and session that reads the list fails or starts afresh. The features that can be recovered are \
        still linted. A file that only shares the name, such as a list of column names, is left alone unless it is \
        at the root and the instructions name it.",
    stands_for: &["features/*"],
    bad: &[("feature_list.json", r#"[{"id": "F1", "passes": false},]"#)],
    good: &[("feature_list.json", r#"[{"id": "F1", "passes": false}]"#)],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for list in &context.harness.lists {
        if let Some(problem) = &list.problem {
            let help = match list.features.len() {
                0 => {
                    r#"Restore it from git, or make it valid JSON such as {"features": [{"id": "F1", "status": "not_started"}]}."#
                }
                _ if list.is_partial => "Mend the JSON here. The features after this point could not be read.",
                _ => "Mend the JSON here: it allows no comments, no trailing commas and only double quotes.",
            };
            context.report(
                list.source.place(problem.span),
                format!("this is not a valid feature list: {}", problem.reason),
                help,
            );
        }
    }
}
