use crate::finding::Level;
use crate::model::features::State;
use crate::model::shell::Script;
use crate::rules::{Builtin, Context};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "features/vacuous-verification",
    level: Level::Error,
    summary: "A verification command cannot fail.",
    explanation: "It succeeds whether or not the feature works, so a pass that rests on it means nothing.",
    bad: &[(
        "feature_list.json",
        r#"[{"id": "F1", "passes": false, "verification_command": "cargo test import || true"}]"#,
    )],
    good: &[("feature_list.json", r#"[{"id": "F1", "passes": false, "verification_command": "cargo test import"}]"#)],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for feature in context.harness.features().filter(|feature| feature.state != State::Retired) {
        // Beside a real check, a bare `cd` or `echo` is a step on the way. A check whose failure is swallowed never is.
        let has_real_check = || feature.commands.iter().any(|line| !Script::line_cannot_fail(line));
        let is_step = |line: &str| !line.contains(['|', ';']) && has_real_check();
        for line in feature.commands.iter().filter(|line| Script::line_cannot_fail(line) && !is_step(line)) {
            let message =
                format!("`{}` cannot fail, so it proves nothing about feature {}", clip(line, 60), feature.label());
            let help = "Use a command that exits with a failure while the feature is broken, with nothing after it that hides the status.";
            context.report(feature.at(line.span), message, help).about_feature(feature).keyed(line);
        }
    }
}
