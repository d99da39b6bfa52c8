//! id: permissions/missing-deny
//! level: warning
//! summary: The shared settings have no deny rules.
//!
//! Instructions are advice, and a deny rule is enforced: it holds even when prompts are bypassed. With no deny list,
//! nothing keeps the agent from secrets or from pushing. Source: <https://code.claude.com/docs/en/permissions>.
fn check(harness, options) {
    let file = harness.settings.find(|settings| settings.scope != "local");
    if file != () && file.is_valid && file.deny.is_empty() {
        let help = `Deny what must never happen, such as "deny": ["Read(.env)", "Bash(git push *)"].`;
        report(file.permissions_key, "the shared settings have no deny rules", help);
    }
}
