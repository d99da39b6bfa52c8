use crate::finding::Level;
use crate::model::features::State;
use crate::model::shell::{Script, Weakness};
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "features/weak-verification",
    level: Level::Warning,
    summary: "A verification command's exit status ignores the outcome.",
    explanation: "The command can fail, but not for the reason that matters: `curl` succeeds on a 500, and a pipeline has the \
        status of its last program.",
    bad: &[(
        "feature_list.json",
        r#"[{"id": "F1", "passes": false, "verification_command": "cargo test import | tail -3"}]"#,
    )],
    good: &[(
        "feature_list.json",
        r#"[{"id": "F1", "passes": false, "verification_command": "cargo test -q import"}]"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for feature in context.harness.features().filter(|feature| feature.state != State::Retired) {
        for line in &feature.commands {
            let (fault, help) = match Script::weakness_of_line(line) {
                Some(Weakness::UncheckedRequest) => (
                    "succeeds on any HTTP status".to_owned(),
                    "Add `--fail` to curl, and check the body with `grep -q` or `jq -e`.",
                ),
                Some(Weakness::PipedInto(filter)) => (
                    format!("takes its status from `{filter}`"),
                    "Drop the pipe, or start the command with `set -o pipefail;`.",
                ),
                Some(Weakness::Discarded(program)) => {
                    (format!("discards the status of `{program}`"), "Join the commands with `&&`.")
                }
                Some(Weakness::PassesWithNoTests(option)) => {
                    (format!("succeeds regardless, because of `{option}`"), "Drop that option.")
                }
                None => continue,
            };
            let message = format!("the verification of feature {} {fault}", feature.label());
            context.report(feature.at(line.span), message, help).about_feature(feature).keyed(line);
        }
    }
}
