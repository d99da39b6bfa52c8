use super::quoted;
use crate::finding::Level;
use crate::model::features::State;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "change/criteria-reworded",
    level: Level::Warning,
    summary: "The change rewords a passing feature's criteria, or takes some from an open one.",
    explanation: "Most rewording is honest, but it is also how a criterion is bent to fit what was built, so a reviewer \
        should read both versions. Criteria that are taken from an open feature lower the bar for a later \
        change. Adding, reordering and reformatting criteria is fine.",
    bad: &[
        (
            "base:feature_list.json",
            r#"[{"id": "F1", "passes": false, "steps": ["A row is imported", "A bad row is refused"]}]"#,
        ),
        (
            "feature_list.json",
            r#"[{"id": "F1", "passes": true, "steps": ["A row is imported", "A bad row is logged"]}]"#,
        ),
    ],
    good: &[
        ("base:feature_list.json", r#"[{"id": "F1", "passes": false, "steps": ["A row is imported"]}]"#),
        (
            "feature_list.json",
            r#"[{"id": "F1", "passes": false, "steps": ["A row is imported", "A bad row is refused"]}]"#,
        ),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    for pair in change.pairs.iter().filter(|pair| pair.after.state != State::Retired) {
        let (feature, bar) = (&pair.after, pair.bar());
        let (Some(before), None) = (pair.earlier(), bar.amendment) else { continue };
        let is_passing = feature.state == State::Passing;
        let has_fewer_commands =
            bar.lost_commands.len() > bar.gained_commands.len() && feature.commands.len() < before.commands.len();
        let (lost, what) = match &bar.lost[..] {
            // These are `change/criteria-weakened`.
            _ if is_passing && (bar.has_fewer || (pair.has_turned_passing() && !bar.lost_commands.is_empty())) => {
                continue;
            }
            [first, ..] if bar.has_fewer => (first, format!("has lost {}", quoted(&bar.lost))),
            [first, ..] if is_passing && !bar.gained.is_empty() => {
                (first, format!("passes with {} in place of {}", quoted(&bar.gained), quoted(&bar.lost)))
            }
            _ if has_fewer_commands => {
                (&bar.lost_commands[0], format!("has lost the command {}", quoted(&bar.lost_commands)))
            }
            _ if is_passing && !bar.lost_commands.is_empty() && !bar.gained_commands.is_empty() => {
                let (new, old) = (quoted(&bar.gained_commands), quoted(&bar.lost_commands));
                (&bar.lost_commands[0], format!("passes under {new} in place of {old}"))
            }
            _ => continue,
        };
        let at = bar.gained.first().map_or_else(|| feature.place(), |new| feature.at(new.span));
        let help = "Restore the earlier text, or add an \"amendment\" field that says why it had to change.";
        let finding = context.report(at, format!("feature {} {what}", feature.label()), help);
        finding.about_feature(feature).see_also(before.at(lost.span), super::EARLIER);
    }
}
