use rustc_hash::FxHashMap;

use crate::finding::Level;
use crate::model::features::State;
use crate::model::runners::Whereabouts;
use crate::model::shell::Script;
use crate::rules::describe_absence;
use crate::rules::{Builtin, Context};
use crate::text::paths;

pub static RULE: Builtin = Builtin {
    id: "features/dead-verification",
    level: Level::Warning,
    summary: "A passing feature's command names a test file or script that does not exist.",
    explanation: "The command cannot pass today, so the claim cannot be checked again. Some runners even succeed when they \
        find no test. An unfinished feature may name a test that is still to be written.",
    bad: &[
        (
            "feature_list.json",
            r#"[{"id": "F1", "passes": true, "verification_command": "pytest tests/test_import.py"}]"#,
        ),
        ("tests/test_csv.py", "# tests"),
    ],
    good: &[
        ("feature_list.json", r#"[{"id": "F1", "passes": true, "verification_command": "pytest tests/test_csv.py"}]"#),
        ("tests/test_csv.py", "# tests"),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let mut faults = FxHashMap::default();
    for feature in harness.features().filter(|feature| feature.state == State::Passing) {
        let folder = feature.folder.as_deref().unwrap_or(paths::parent(&feature.source.path));
        for line in &feature.commands {
            let fault = faults.entry((folder, &**line)).or_insert_with(|| {
                let (folder, script) = (paths::join("", folder)?, Script::parse(line));
                let start = || Whereabouts::near(&folder, &feature.source.text);
                let absence = harness
                    .runners
                    .absence(&script, &mut start())
                    .or_else(|| harness.runners.absent_test_file(&script, &mut start()));
                Some(describe_absence(&absence?, &folder, harness))
            });
            if let Some((fault, help)) = fault {
                let message = format!("feature {} is passing, and its command cannot run: {fault}", feature.label());
                context.report(feature.at(line.span), message, &*help).about_feature(feature).keyed(line);
            }
        }
    }
}
