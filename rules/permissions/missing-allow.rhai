//! id: permissions/missing-allow
//! level: warning
//! summary: The shared settings have no allow rules.
//!
//! With no allow list, the agent stops to ask before each test run. People then approve by reflex or switch prompts
//! off, which is worse than a short list of safe commands. Source: <https://code.claude.com/docs/en/permissions>.
fn check(harness, options) {
    let file = harness.settings.find(|settings| settings.scope != "local");
    if file != () && file.is_valid && file.allow.is_empty() {
        let help = `List the commands that the agent runs all the time, such as "allow": ["Bash(npm test *)"].`;
        report(file.permissions_key, "the shared settings have no allow rules", help);
    }
}
