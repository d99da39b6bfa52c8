use crate::finding::Level;
use crate::rules::{Builtin, Context};
use crate::text::secrets;

pub static RULE: Builtin = Builtin {
    id: "harness/secret",
    level: Level::Error,
    summary: "A credential is in a harness file.",
    explanation: "Harness files are committed, and are sent to a model in every session. A token gets into the settings when \
        someone approves a command that holds it. Every report masks what this rule finds.",
    bad: &[("AGENTS.md", concat!("Publish with the token ghp_", "q7Vd2LmX9rT4kPw8Nz3bC6hJ1fS5gY0uEa7R"))],
    good: &[("AGENTS.md", "Publish with the token in `$GITHUB_TOKEN`.")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for source in context.harness.sources() {
        for secret in secrets::find(&source.text).into_iter().filter(|secret| secret.is_certain) {
            let help = "Revoke it, since git keeps the old text. Then read it from an environment variable instead.";
            context
                .report(source.place(secret.range.into()), format!("a secret is written here: {}", secret.kind), help)
                .about(secret.kind);
        }
    }
}
