use crate::finding::Level;
use crate::model::features::State;
use crate::rules::{Builtin, Context};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "change/criteria-weakened",
    level: Level::Error,
    summary: "The change lowers the bar of a feature that passes.",
    explanation: "A feature that passes against fewer criteria, or turns passing under another command than was agreed, is \
        not the feature that was asked for. Where the bar was wrong, a new `amendment` field that gives the \
        reason turns this into `change/needs-review`.",
    bad: &[
        (
            "base:feature_list.json",
            r#"[{"id": "F1", "passes": false, "steps": ["A row is imported", "A bad row is refused"]}]"#,
        ),
        ("feature_list.json", r#"[{"id": "F1", "passes": true, "steps": ["A row is imported"]}]"#),
    ],
    good: &[
        (
            "base:feature_list.json",
            r#"[{"id": "F1", "passes": false, "steps": ["A row is imported", "A bad row is refused"]}]"#,
        ),
        (
            "feature_list.json",
            r#"[{"id": "F1", "passes": true, "steps": ["A row is imported"], "amendment": "F2 refuses bad rows."}]"#,
        ),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    for pair in change.pairs.iter().filter(|pair| pair.after.state == State::Passing) {
        let (feature, bar) = (&pair.after, pair.bar());
        let (Some(before), None) = (pair.earlier(), bar.amendment) else { continue };
        let (lost, what) = match (&bar.lost[..], &bar.lost_commands[..]) {
            ([first, ..], _) if bar.has_fewer => {
                (first, format!("with fewer criteria: it has lost {}", super::quoted(&bar.lost)))
            }
            (_, [first, ..]) if pair.has_turned_passing() => match bar.gained_commands.first() {
                Some(new) => (first, format!("under `{}` in place of `{}`", clip(new, 80), clip(first, 80))),
                None => (first, format!("without its command `{}`", clip(first, 80))),
            },
            _ => continue,
        };
        let help =
            "Put it back and make the feature meet it. If it was wrong, add an \"amendment\" field that says why.";
        let finding = context.report(feature.place(), format!("feature {} passes {what}", feature.label()), help);
        finding.about_feature(feature).see_also(before.at(lost.span), super::EARLIER);
    }
}
