//! `check --fix` and its dry run.

use std::fs;

use crate::support::{POLICY, Repo, SETTINGS};

fn with_settings(text: &str) -> Repo {
    let repo = Repo::healthy();
    repo.write(SETTINGS, text).commit();
    repo
}

#[test]
fn fixes_that_uncover_others_settle_in_one_run() {
    let before =
        "{\r\n\t\"permissions\": {\"allow\": [\"Bash(make)\"], \"Deny\": [\"Write(gen/**)\",  \"Read(.env)\"]}\r\n}";
    let repo = with_settings(&format!("\u{feff}{before}"));
    repo.run(&["check", "--fix", "--dry-run"])
        .exits(1)
        .says("+++ b/.claude/settings.json")
        .says("\"deny\": [\"Edit(gen/**)\"");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    repo.run(&["check", "--fix"]).exits(0).says("Fixed 2 findings");
    assert_eq!(repo.read(SETTINGS), format!("\u{feff}{}", before.replace("Deny", "deny").replace("Write", "Edit")));
    repo.commit().run(&["check", "--fix"]).exits(0).says("nothing that `--fix` can mend");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    assert_eq!(repo.run(&["check", "--fix", "--dry-run"]).exits(0).out, "");
}

#[test]
fn the_report_says_what_is_fixable_and_stays_machine_readable() {
    let repo = with_settings(r#"{"permissions": {"allow": ["Bash(make)"], "deny": ["Write(gen/**)"]}}"#);
    assert_eq!(repo.check(&[]).found("permissions/dead-guard")[0]["fixable"], true);
    repo.run(&["check"]).says("1 fixable with `--fix`");
    repo.check(&["--fix"]).exits(0).fires("permissions/dead-guard", 0);
}

#[test]
fn no_fix_grants_anything() {
    let before =
        r#"{"permissions": {"alow": ["Bash(make)"], "allow": ["Write(src/**)", "bash(ls)"], "deny": ["Read(.env)"]}}"#;
    let repo = with_settings(before);
    repo.run(&["check", "--fix"]);
    assert_eq!(repo.read(SETTINGS), before);
}

#[test]
fn two_slips_for_one_key_never_make_a_duplicate() {
    let repo = with_settings(r#"{"permissions": {"Deny": ["Read(.env)"], "DENY": ["Read(*.pem)"]}}"#);
    repo.check(&["--fix"]).fires("settings/unknown-key", 1);
    assert_eq!(repo.read(SETTINGS).matches("\"deny\"").count(), 1);
}

#[test]
fn a_misspelt_event_and_a_missing_import_are_mended() {
    let repo = with_settings(r#"{"hooks": {"sessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}}"#);
    repo.write("CLAUDE.md", "Be brief.\r\n").run(&["check", "--fix"]).exits(0);
    assert!(repo.read(SETTINGS).contains("\"SessionStart\""));
    assert_eq!(
        repo.read("CLAUDE.md").split("\r\n").filter(|line| !line.is_empty()).collect::<Vec<_>>(),
        ["@AGENTS.md", "Be brief."]
    );
}

#[test]
fn waived_findings_and_files_not_named_are_left() {
    let repo = with_settings(r#"{"permissions": {"deny": ["Write(gen/**)"]}}"#);
    repo.run(&["check", "--fix", "AGENTS.md"]);
    repo.write(POLICY, "waivers: [{rule: permissions/dead-guard, reason: For an older agent.}]\n")
        .run(&["check", "--fix"]);
    assert!(repo.read(SETTINGS).contains("Write("));
}

#[test]
fn a_file_that_is_not_valid_text_is_left() {
    let (repo, bytes) = (Repo::healthy(), b"Caf\xe9 rules apply.\n");
    repo.write("CLAUDE.md", bytes).run(&["check", "--fix"]).says("not fixed: CLAUDE.md");
    assert_eq!(fs::read(repo.root.join("CLAUDE.md")).unwrap(), bytes);
}

#[test]
fn a_diff_shows_no_secret_and_the_file_keeps_it() {
    let secret = ["ghp_", "q7Vd2LmX9rT4kPw8Nz3bC6hJ1fS5gY0uEa7R"].concat();
    let repo =
        with_settings(&format!(r#"{{"env": {{"A": "{secret}"}}, "permissions": {{"deny": ["Write(gen/**)"]}}}}"#));
    repo.run(&["check", "--fix", "--dry-run"]).says("Edit(gen/**)").hides(&secret);
    repo.run(&["check", "--fix"]).hides(&secret);
    assert!(repo.read(SETTINGS).contains(&secret));
}

#[cfg(unix)]
#[test]
fn an_init_script_gets_its_mode_and_line_ends() {
    use std::os::unix::fs::PermissionsExt;

    let repo = Repo::healthy();
    let script = repo.root.join("init.sh");
    repo.write("init.sh", "#!/bin/sh\r\nset -e\r\n");
    fs::set_permissions(&script, fs::Permissions::from_mode(0o640)).unwrap();
    repo.run(&["check", "--fix", "--dry-run"]).says("new mode 100755").says("-set -e ^M").says("+set -e\n");
    repo.check(&["--fix"]).fires("lifecycle/broken-init", 0);
    assert_eq!(repo.read("init.sh"), "#!/bin/sh\nset -e\n");
    assert_eq!(fs::metadata(&script).unwrap().permissions().mode() & 0o777, 0o750);
}
