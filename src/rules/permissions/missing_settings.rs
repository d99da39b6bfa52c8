use crate::finding::Level;
use crate::model::discovery::Kind;
use crate::model::instructions::Agent;
use crate::model::settings::SHARED_SETTINGS;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "permissions/missing-settings",
    level: Level::Warning,
    summary: "Claude Code is in use, and there is no shared settings file.",
    explanation: "Each person's session then has its own permissions, and nothing that the team forbids is enforced. Source: \
        <https://code.claude.com/docs/en/settings>.",
    stands_for: &[
        "permissions/missing-allow",
        "permissions/missing-deny",
        "permissions/secrets-readable",
        "permissions/boundary-not-enforced",
    ],
    bad: &[("CLAUDE.md", "Test with `cargo test`.")],
    good: &[
        ("CLAUDE.md", "Test with `cargo test`."),
        (".claude/settings.json", r#"{"permissions": {"allow": ["Bash(cargo test *)"], "deny": ["Read(.env)"]}}"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    // Claude Code reads AGENTS.md too, so under a lock, removing its signs is no way out.
    let is_in_use = harness.agents.contains(&Agent::Claude) || (context.is_locked && !harness.has_declared_agents);
    if is_in_use
        && harness.shared_settings().is_none()
        && !harness.has_unreadable(|kind| matches!(kind, Kind::Settings(_)))
    {
        let help = r#"Create it, as in {"permissions": {"allow": ["Bash(npm test *)"], "deny": ["Read(.env)"]}}. `harness-lint init` does."#;
        context.report(
            SHARED_SETTINGS,
            format!("Claude Code has no shared permissions: {SHARED_SETTINGS} is missing"),
            help,
        );
    }
}
