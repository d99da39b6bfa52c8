use rustc_hash::FxHashMap;

use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "features/duplicate-id",
    level: Level::Error,
    summary: "An id is used twice in one list.",
    explanation: "Log entries, dependencies and commits then point at two features, and an update lands on whichever comes \
        first.",
    bad: &[(
        "feature_list.json",
        r#"[
  {"id": "F1", "title": "Import", "passes": false},
  {"id": "F1", "title": "Export", "passes": false}
]"#,
    )],
    good: &[(
        "feature_list.json",
        r#"[
  {"id": "F1", "title": "Import", "passes": false},
  {"id": "F2", "title": "Export", "passes": false}
]"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for list in &context.harness.lists {
        let mut first_with = FxHashMap::with_capacity_and_hasher(list.features.len(), Default::default());
        for feature in list.features.iter().filter(|feature| feature.id.is_some()) {
            let first = *first_with.entry(&*feature.name).or_insert(feature);
            if first.number != feature.number {
                let (message, help) =
                    (format!("the id {} is used twice", feature.label()), "Give this feature an id that no other has.");
                context
                    .report(feature.place(), message, help)
                    .about_feature(feature)
                    .labelled("again")
                    .see_also(first.place(), "first");
            }
        }
    }
}
