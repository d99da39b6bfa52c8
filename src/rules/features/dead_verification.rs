use rayon::prelude::*;

use crate::finding::{Finding, Level};
use crate::model::Harness;
use crate::model::features::{Feature, State};
use crate::model::json::Text;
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
    for list in &harness.lists {
        let passing = list.features.par_iter().with_min_len(256).filter(|feature| feature.state == State::Passing);
        let lines = passing.flat_map_iter(|feature| feature.commands.iter().map(move |line| (feature, line)));
        context.findings.par_extend(lines.filter_map(|(feature, line)| judge(harness, feature, line)));
    }
}

fn judge(harness: &Harness, feature: &Feature, line: &Text) -> Option<Finding> {
    let folder = paths::join("", feature.folder.as_deref().unwrap_or(paths::parent(&feature.source.path)))?;
    let (script, start) = (Script::parse(line), || Whereabouts::anywhere_from(&folder));
    let absence = harness.runners.absence(&script, &mut start());
    let absence = absence.or_else(|| harness.runners.absent_test_file(&script, &mut start()))?;
    let (fault, help) = describe_absence(&absence, &folder, harness);
    let message = format!("feature {} is passing, and its command cannot run: {fault}", feature.label());
    let mut finding = Finding::new(feature.at(line.span), message, help);
    finding.about_feature(feature).keyed(line);
    Some(finding)
}
