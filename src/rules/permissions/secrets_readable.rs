use crate::finding::Level;
use crate::model::permissions::Decision;
use crate::rules::{Builtin, Context};
use crate::text::{listed, paths};

pub static RULE: Builtin = Builtin {
    id: "permissions/secrets-readable",
    level: Level::Warning,
    summary: "The settings do not stop the agent from reading a secrets file.",
    explanation: "Reading needs no approval, and what the agent reads is sent to the model. An ignore rule keeps a file out of \
        git, and not out of the agent. A tracked `.env.example` says that a `.env` will exist. Source: \
        <https://code.claude.com/docs/en/permissions>.",
    bad: &[
        (".env.example", "API_KEY="),
        (".claude/settings.json", r#"{"permissions": {"deny": ["Bash(git push *)"]}}"#),
    ],
    good: &[
        (".env.example", "API_KEY="),
        (".claude/settings.json", r#"{"permissions": {"deny": ["Read(.env)", "Read(.env.*)"]}}"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    // With no deny list at all, that is the finding.
    let Some(settings) =
        harness.shared_settings().filter(|it| it.problem.is_none() && it.list(Decision::Deny).next().is_some())
    else {
        return;
    };
    let mut open = harness.secret_files();
    open.retain(|path| !harness.permissions().decide("Read", path).decision.is_guard());
    if !open.is_empty() {
        let mut rules: Vec<_> = open.iter().map(|path| format!("\"Read({})\"", paths::file_name(path))).collect();
        rules.sort_unstable();
        rules.dedup();
        let (message, help) =
            (format!("the agent may read {}", listed(&open, 4)), format!("Add {} to the deny list.", rules.join(", ")));
        context.report(settings.place_of_list(Decision::Deny), message, help);
    }
}
