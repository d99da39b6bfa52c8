use rayon::prelude::*;

use crate::finding::Finding;
use crate::finding::Level;
use crate::language::criteria::{self, Flaw};
use crate::language::placeholder;
use crate::model::features::{Feature, State};
use crate::model::json::Text;
use crate::rules::{Builtin, Context};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "features/unverifiable-criteria",
    level: Level::Warning,
    summary: "A criterion claims an outcome that no test could decide.",
    explanation: "The agent grades itself on such a criterion, and always passes. Steps that claim no outcome are fine, and so \
        is a soft word beside a concrete value, command or message. English, Chinese, Spanish, Portuguese, Korean, \
        Japanese, French and German are judged, and other languages are left alone.",
    bad: &[(
        "feature_list.json",
        r#"[{"id": "F1", "passes": false, "acceptance": ["Bad files are handled properly"]}]"#,
    )],
    good: &[(
        "feature_list.json",
        r#"[{"id": "F1", "passes": false, "acceptance": ["A file with no header exits 1"]}]"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for list in &context.harness.lists {
        let live = list.features.par_iter().with_min_len(512).filter(|feature| feature.state != State::Retired);
        context.findings.par_extend(
            live.flat_map_iter(|feature| feature.criteria.iter().filter_map(|criterion| judge(feature, criterion))),
        );
    }
}

fn judge(feature: &Feature, criterion: &Text) -> Option<Finding> {
    let vagueness = criteria::vagueness(criterion).filter(|_| !placeholder::is_sample_value(criterion))?;
    let (label, help) = match vagueness.flaw {
        Flaw::Unstated => {
            ("what happens?", r#"State the result, as in "An empty form returns 400 and shows 'Name is required'"."#)
        }
        Flaw::Taste => {
            ("by whose eye?", r#"Name what can be measured, as in "Body text has a contrast of at least 4.5:1"."#)
        }
        Flaw::Unmeasured => ("how much?", r#"Give the number, as in "A list of 1,000 rows loads in under 200 ms"."#),
    };
    let message = format!("no test could decide \"{}\"", clip(criterion, 80));
    let mut finding = Finding::new(feature.at(criterion.narrow(vagueness.range)), message, help);
    finding.about_feature(feature).keyed(criterion).labelled(label);
    Some(finding)
}
