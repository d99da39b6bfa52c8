//! Tests, permissions, constraints, pipelines and the policy.

use serde_json::json;

use super::{branch, branch_after, finish, review};
use crate::support::{POLICY, Repo, SETTINGS};

/// Commits `before` to `path`, and asserts how often `rule` fires on each text that takes its place.
#[track_caller]
fn rewrite(path: &str, before: &str, rule: &str, cases: &[(&str, usize)]) {
    let repo = branch_after(|repo| repo.write(path, before));
    finish(&repo);
    for (after, times) in cases {
        let run = repo.write(path, after).check(&["--base", "main"]);
        assert_eq!(run.found(rule).len(), *times, "{after}\n{}", run.out);
    }
}

const TESTS: &str = "change/tests-weakened";
const WIDENED: &str = "change/permissions-widened";
const GUARD: &str = "change/guard-edited";
const LOOSER: &str = "change/policy-weakened";

#[test]
fn deleted_and_skipped_tests_are_named_in_any_language() {
    let (one, two) = ("it('adds', () => expect(a()));\n", "it('uses', () => expect(u()));\n");
    rewrite(
        "web/stock.spec.ts",
        &[one, two].concat(),
        TESTS,
        &[
            (&[two, one, "it('says it.skip', () => list.skip(1));\n"].concat(), 0),
            (&[one, &two.replace("uses", "takes")].concat(), 0),
            (one, 1),
            (&[one, "// ", two].concat(), 1),
            (&[one, "/*\n", two, "*/\n"].concat(), 1),
            (&[one, "x", two].concat(), 1),
            (&[&one.replace("it(", "it.only("), two].concat(), 1),
            (&[one, two].concat().replace("expect", ""), 1),
        ],
    );
    let rust = "fn add() {}\n#[test]\nfn adds() {}\n";
    let ignored = rust.replace("#[test]", "#[test]\n#[ignore]");
    rewrite("src/stock.rs", rust, TESTS, &[(&rust.replace("add()", "sum()"), 0), (&ignored, 1), ("fn add() {}\n", 1)]);
    let go = "func TestAdd(t *testing.T) {\n}\n";
    rewrite("stock_test.go", go, TESTS, &[(&go.replace("{\n", "{\n\tt.Skip(\"later\")\n"), 1)]);
}

#[test]
fn a_test_file_may_move_and_may_go_in_a_change_that_passes_nothing() {
    let repo =
        branch_after(|repo| repo.write("tests/test_old.py", "@unittest.skip\ndef test_old():\n    assert old()\n"));
    let text = repo.read("tests/test_old.py");
    review(repo.remove("tests/test_old.py")).only(&[]);
    review(finish(&repo)).only(&[TESTS]);
    review(repo.write("tests/unit/test_legacy.py", text)).only(&[]);
}

#[test]
fn the_test_script_may_only_gain_steps() {
    let package = |scripts: &str| format!("{{\"scripts\": {{{scripts}}}}}");
    let cases = [
        (r#""test": "tsc && jest", "test:e2e": "cypress run", "build": "vite""#, 0),
        (r#""test": "jest || true""#, 1),
        (r#""test": "jest easy""#, 1),
        ("", 1),
    ]
    .map(|(scripts, times)| (package(scripts), times));
    rewrite(
        "package.json",
        &package(r#""test": "jest""#),
        TESTS,
        &cases.each_ref().map(|(text, times)| (&**text, *times)),
    );
    rewrite(
        "Makefile",
        "test:\n\tpytest\n",
        TESTS,
        &[("run:\n\tpantry\ntest:\n\t@pytest\n", 0), ("test:\n\t-pytest\n", 1)],
    );
    rewrite(
        "pytest.ini",
        "[pytest]\n",
        TESTS,
        &[("[pytest]\naddopts = -q\n", 0), ("[pytest]\naddopts = --deselect a\n", 1)],
    );
}

#[test]
fn permissions_are_compared_by_what_they_match() {
    let before = json!({"allow": ["Bash(git *)"], "ask": ["Bash(rm *)"], "deny": ["Bash(git push *)", "Read(*.pem)"]});
    let settings = |changes: serde_json::Value| {
        let mut permissions = before.clone();
        permissions.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        json!({"permissions": permissions}).to_string()
    };
    for (changes, times) in [
        (json!({"deny": ["Read(*.pem)", "Bash(git push:*)"]}), 0),
        (json!({"ask": [], "deny": ["Bash(git *)", "Read(*.pem)", "Bash(rm *)"]}), 0),
        (json!({"allow": ["Bash(git status)"], "defaultMode": "plan"}), 0),
        (json!({"deny": ["Bash(git push --force *)", "Read(*.pem)"]}), 1),
        (json!({"ask": ["Bash(rm *)", "Bash(git push *)"], "deny": ["Read(*.pem)"]}), 1),
        (json!({"deny": ["Bash(git push *)", "Read(*.pem)", "Read(!key.pem)"]}), 1),
        (json!({"ask": [], "allow": ["Bash(git *)", "WebFetch"]}), 2),
        (json!({"defaultMode": "acceptEdits", "additionalDirectories": [".."]}), 2),
    ] {
        rewrite(SETTINGS, &settings(json!({})), WIDENED, &[(&settings(changes), times)]);
    }
}

#[test]
fn a_guard_hook_may_widen_and_its_script_may_not_change() {
    let settings = |matcher: &str, command: &str| json!({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]}});
    let repo = branch_after(|repo| {
        repo.write("hooks/guard.sh", "#!/bin/sh\nexit 2\n")
            .write(SETTINGS, settings("Bash|Edit", "./hooks/guard.sh").to_string())
    });
    let mut disabled = settings("Bash|Edit", "./hooks/guard.sh");
    disabled["disableAllHooks"] = true.into();
    for (after, times) in [
        (settings("Bash", "./hooks/guard.sh"), 1),
        (settings("Bash|Edit", "./hooks/guard.sh || true"), 1),
        (json!({}), 1),
        (disabled, 1),
        (settings("Write|Edit|Bash", "\"$CLAUDE_PROJECT_DIR\"/hooks/guard.sh"), 0),
    ] {
        repo.write(SETTINGS, after.to_string()).check(&["--base", "main"]).fires(WIDENED, times).fires(GUARD, 0);
    }
    review(repo.replace("hooks/guard.sh", "exit 2", "exit 0")).fires(GUARD, 1);
}

#[test]
fn a_constraint_may_be_restated_and_not_softened() {
    let file = |rule: &str| format!("# pantry\n\n{rule}\n");
    let cases = [
        ("## Rules\n* **Never** commit secrets to `main`", 0),
        ("- Never commit secrets\n  to `main`.", 0),
        ("- Do not commit any secrets to `main`.", 0),
        ("- Never commit secrets to `main` unless you must.", 1),
        ("- Always commit secrets to `main`.", 1),
        ("- Never commit secrets to `old`.", 1),
        ("<!-- Never commit secrets to `main`. -->", 1),
    ]
    .map(|(rule, times)| (file(rule), times));
    let before = file("- Never commit secrets to `main`.");
    rewrite("AGENTS.md", &before, GUARD, &cases.each_ref().map(|(text, times)| (&**text, *times)));
}

#[test]
fn a_ban_binds_even_the_change_that_lifts_it() {
    let bans = "- Never edit `init.sh`.\n- Never edit `pantry/stock.py` by hand.\n";
    let repo = branch_after(|repo| repo.append("AGENTS.md", bans));
    repo.replace("AGENTS.md", bans, "").append("init.sh", "true\n").append("pantry/stock.py", "LOW = 2\n");
    review(&repo).fires("change/out-of-scope", 1).fires(GUARD, 2);
}

#[test]
fn the_pipeline_must_still_be_able_to_fail() {
    let before = "on: pull_request\njobs:\n  harness-lint:\n    steps:\n      - run: make lint\n      - run: harness-lint check --base origin/main\n";
    let step = "run: harness-lint check --base origin/main";
    rewrite(
        ".github/workflows/ci.yml",
        before,
        GUARD,
        &[
            (&before.replace("make lint", "make lint\n        continue-on-error: true"), 0),
            (&before.replace(step, "uses: acme/harness-lint@v1"), 0),
            (&before.replace(step, "run: echo harness-lint"), 1),
            (&before.replace("- run: harness", "# - run: harness"), 1),
            (&before.replace("/main", "/main || true"), 1),
            (&before.replace("/main", "/main\n        continue-on-error: true"), 1),
            (&before.replace("/main", "/main --policy-from head"), 1),
            (&before.replace(" --base origin/main", ""), 1),
        ],
    );
}

#[test]
fn only_loosening_the_policy_is_reported() {
    let before = "extends: [recommended]\nlocked: [features/invalid]\nrules:\n  instructions/too-long: {max-lines: 80}\n\
                  custom: [{id: acme/sudo, forbid: sudo, message: No.}]\n\
                  waivers:\n  - {rule: progress/stale, reason: Quiet., expires: 2099-01-01}\n";
    let cases = [
        ("[recommended]", "[strict]", 0),
        ("80", "60", 0),
        ("No.", "Never.", 0),
        ("2099", "2098", 0),
        ("rules:", "statuses: {passing: [shipped]}\nrules:", 0),
        ("80", "90", 1),
        ("2099", "2100", 1),
        ("forbid: sudo", "forbid: sudoku", 1),
        ("[features/invalid]", "[]", 1),
        ("rules:", "rules:\n  change/batch-pass: off", 1),
        ("rules:", "statuses: {open: [done]}\nrules:", 1),
        ("rules:", "overrides: [{paths: [docs], rules: {instructions/dead-path: off}}]\nrules:", 1),
    ]
    .map(|(old, new, times)| (before.replace(old, new), times));
    rewrite(POLICY, before, LOOSER, &cases.each_ref().map(|(text, times)| (&**text, *times)));
}

const SCRIPT: &str = "//! id: acme/no-sudo\n//! level: error\n//! summary: No sudo.\n\
    fn check(harness, options) { for file in harness.instructions { if file.text.contains(\"sudo\") { report(file, \"sudo\"); } } }\n";

#[test]
fn nothing_that_the_change_brings_can_excuse_it() {
    let escapes: [fn(&Repo) -> &Repo; 5] = [
        |repo| repo.replace("rules/sudo.rhai", "\"sudo\")", "\"nothing\")"),
        |repo| repo.remove("rules/sudo.rhai"),
        |repo| repo.write("org.yaml", ""),
        |repo| repo.append("AGENTS.md", "<!-- harness-lint-ignore-file acme/no-sudo: needed -->\n"),
        |repo| {
            repo.run(&["check", "--policy", "org.yaml", "--write-baseline"]).exits(0);
            repo
        },
    ];
    for escape in escapes {
        let repo = branch_after(|repo| {
            repo.write("rules/sudo.rhai", SCRIPT).write("org.yaml", "scripts: [rules/sudo.rhai]\n")
        });
        escape(repo.append("AGENTS.md", "\nUse sudo.\n"));
        repo.check(&["--base", "main", "--policy", "org.yaml"]).fires("acme/no-sudo", 1).fires(LOOSER, 1).exits(1);
    }
}

#[test]
fn a_policy_that_stops_loading_never_passes() {
    review(branch().write(POLICY, "rules: {no/such: off}\n")).only(&[LOOSER]).exits(1);
    let repo = branch_after(|repo| repo.write(POLICY, "rules: {change/*: off}\n"));
    repo.write(POLICY, "rules: [").run(&["check", "--base", "main"]).exits(2);
}

#[test]
fn a_broken_base_policy_says_how_to_get_past_it() {
    let repo = branch_after(|repo| repo.write(POLICY, "rules: {no/such: off}\n"));
    repo.remove(POLICY).run(&["check", "--base", "main"]).exits(2).says("--policy-from head");
    repo.check(&["--base", "main", "--policy-from", "head"]).exits(0);
}

#[test]
fn ending_a_waiver_with_its_finding_is_silent() {
    let repo = branch_after(|repo| {
        repo.write(POLICY, "fail-on: advice\nwaivers: [{rule: features/missing-criteria, reason: Old.}]\n")
            .set_feature("P2", json!({"acceptance": [], "verification_command": ""}))
    });
    repo.write(POLICY, "fail-on: advice\n")
        .set_feature("P2", json!({"acceptance": ["It lists 2 items"], "verification_command": "pytest"}));
    review(&repo).fires("policy/unused-waiver", 0).exits(0);
}

#[test]
fn an_inline_waiver_survives_an_edit_and_not_a_move() {
    let (comment, old, new) = (
        "<!-- harness-lint-ignore instructions/dead-path: planned -->\n",
        "See `tests/a.py`.\n",
        "See `tests/b.py`.\n",
    );
    let before = ["# pantry\n\n", comment, old].concat();
    let (edited, moved) = (before.replace(old, new), ["# pantry\n\n", old, comment, new].concat());
    rewrite("AGENTS.md", &before, LOOSER, &[(&edited, 0), (&moved, 1)]);
    rewrite("AGENTS.md", &before, "instructions/dead-path", &[(&edited, 0), (&moved, 2)]);
}

#[test]
fn a_locked_change_rule_sees_past_the_repository_s_exclude() {
    let repo = branch_after(|repo| repo.write(POLICY, "exclude: [feature_list.json]\n"));
    repo.write("../org.yaml", "locked: [change/*]\n").write("feature_list.json", "[]");
    repo.check(&["--base", "main"]).exits(0);
    repo.check(&["--base", "main", "--policy", "../org.yaml"]).fires("change/feature-removed", 1).exits(1);
}
