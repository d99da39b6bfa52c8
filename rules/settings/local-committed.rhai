//! id: settings/local-committed
//! level: warning
//! summary: Personal settings are tracked by git.
//!
//! `.claude/settings.local.json` collects each approval that one person clicks through, paths and tokens included,
//! and it outranks the shared file. Once committed, it grants all of that to everyone. Source:
//! <https://code.claude.com/docs/en/settings>.
fn check(harness, options) {
    for settings in harness.settings {
        if settings.scope == "local" && harness.is_tracked(settings.path) {
            let help = "Move what the team needs to .claude/settings.json, then run `git rm --cached " + settings.path
                + "` and add the file to .gitignore.";
            report(settings, "personal settings are tracked by git", help);
        }
    }
}
