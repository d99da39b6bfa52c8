use crate::finding::Level;
use crate::finding::Location;
use crate::policy::POLICY_FILES;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "change/policy-weakened",
    level: Level::Warning,
    summary: "The change loosens the policy, a script, the baseline or the waivers.",
    explanation: "The change itself is judged by the policy of the base revision, but whatever it loosens applies to every \
        change after it. A policy or baseline that no longer loads would stop every later check, and is an \
        error.",
    // A policy that does not load cannot be held to its locks.
    stands_for: &["policy/locked"],
    bad: &[("base:.harness-lint.yaml", "fail-on: error"), (".harness-lint.yaml", "fail-on: never")],
    good: &[("base:.harness-lint.yaml", "fail-on: error"), (".harness-lint.yaml", "fail-on: warning")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    if let Err(error) = &change.proposed {
        let at = error.place().map_or_else(|| POLICY_FILES[0].into(), |place| Location::from(place.clone()));
        let message = format!("after this change harness-lint cannot run: {}", error.message());
        context.report(
            at,
            message,
            error.help().unwrap_or("Mend the file, and run `harness-lint check` to see that it loads."),
        );
    }
    for shift in change.policy_shifts().into_iter().filter(|shift| shift.is_looser) {
        let help = "Undo this and fix the findings. If a maintainer agrees to it, make it a change of its own.";
        super::report(context, shift, help).standing_alone();
    }
}
