//! Layers, locks, waivers, the baseline and rules with no code.

use serde_json::json;

use crate::support::{FEATURES, POLICY, Repo, SETTINGS, project};

const EVIDENCE: &str = "features/pass-without-evidence";
const BASELINE: &str = ".harness-lint-baseline.json";

fn unproven() -> Repo {
    let repo = Repo::healthy();
    repo.set_feature("P1", json!({"evidence": ""}));
    repo
}

/// Writes the organisation's policy outside the repository.
fn organisation(repo: &Repo, text: &str) -> [&'static str; 2] {
    repo.write("../org.yaml", text);
    ["--policy", "../org.yaml"]
}

#[test]
fn a_mistake_is_shown_at_its_line_with_a_suggestion() {
    for (text, suggestion) in [
        ("rulez: {}", "`rules`"),
        ("rules: {features/wip-limt: off}", "`features/wip-limit`"),
        ("rules: {feature/*: off}", "`features/*`"),
        ("rules: {features/wip-limit: warn}", "`warning`"),
        ("rules: {features/wip-limit: {maxx: 2}}", "`max`"),
        ("rules: {features/wip-limit: {max: -1}}", "like its default"),
        ("extends: [strikt]", "`strict`"),
        ("extends: [../other.yaml]", "outside"),
        ("agents: [cluade]", "`claude`"),
        ("scripts: [gone/]", "does not exist"),
        ("exclude: ['a[']", "glob"),
        ("waivers: [{rule: progress/stale, reason: ' '}]", "needs a reason"),
        ("custom: [{id: a/b, forbid: '(', message: m}]", "regular expression"),
        ("custom: [{id: progress/stale, forbid: x, message: m}]", "built-in"),
        ("fail-on: warning", "twice"),
        ("waivers: [{rule: progress/stale, reason: r, expires: 01/02/2099}]", "YYYY-MM-DD"),
        ("agents: [CLAUDE]", "`claude`"),
        ("```", "Markdown fence"),
    ] {
        let run = Repo::empty().write(POLICY, format!("fail-on: error\n{text}\n")).run(&[]);
        run.exits(2).says(".harness-lint.yaml:2:").says(suggestion);
    }
}

#[test]
fn layers_merge_and_keep_their_origins() {
    let repo = Repo::healthy();
    repo.write("ci/base.yaml", "rules:\n  instructions/too-long: {level: error, max-lines: 5}\n");
    repo.write("ci/team.yaml", "extends: [./base.yaml]\nexclude: [old]\n");
    repo.write(POLICY, "extends: [strict, ci/team.yaml]\nrules:\n  instructions/too-long: {max-lines: 10}\n");
    repo.check(&[]).exits(1).says("limit of 10").says("required by ci/base.yaml:2");
    let shown = repo.run(&["policy", "show", "--format", "json"]).json();
    let origin =
        |key: &str| shown["values"].as_array().unwrap().iter().find(|row| row["key"] == key).unwrap()["origin"].clone();
    assert_eq!(
        [origin("exclude"), origin("instructions/too-long max-lines")],
        ["ci/team.yaml:2", ".harness-lint.yaml:3"]
    );
    repo.write("ci/base.yaml", "extends: [team.yaml]").run(&[]).exits(2).says("circle");
}

#[test]
fn overrides_give_some_paths_other_levels_and_options() {
    let repo = Repo::healthy();
    repo.write("a/AGENTS.md", "@gone.md\ntwo\n").write("b/AGENTS.md", "@gone.md\ntwo\n");
    repo.write(POLICY, "overrides:\n  - {paths: [a], rules: {instructions/dead-import: off, instructions/topic-too-long: {max-lines: 1}}}");
    let run = repo.check(&[]);
    let paths = |rule| run.found(rule).iter().map(|finding| finding["path"].clone()).collect::<Vec<_>>();
    assert_eq!(
        [paths("instructions/dead-import"), paths("instructions/topic-too-long")],
        [["b/AGENTS.md"], ["a/AGENTS.md"]]
    );
}

#[test]
fn no_way_leads_round_a_lock() {
    for (text, is_reported) in [
        (format!("rules: {{{EVIDENCE}: warning}}"), true),
        ("rules: {'*': off}".into(), true),
        (format!("overrides: [{{paths: ['*'], rules: {{{EVIDENCE}: off}}}}]"), true),
        (format!("waivers: [{{rule: {EVIDENCE}, reason: Later.}}]\nlocked: [{EVIDENCE}]"), true),
        (format!("custom: [{{id: {EVIDENCE}, forbid: nothing, message: m}}]"), true),
        ("exclude: ['**']".into(), false),
        ("fields: {evidence: [title]}".into(), false),
        ("statuses: {retired: [passing]}".into(), false),
        (format!("files: {{progress: [{FEATURES}]}}"), false),
        ("extends: [minimal]\nfail-on: never".into(), false),
    ] {
        let repo = unproven();
        let run = repo.write(POLICY, &text).check(&organisation(&repo, &format!("\nlocked: [{EVIDENCE}]")));
        run.exits(1).fires(EVIDENCE, 1).says("required by ../org.yaml:2");
        assert_eq!(!run.found("policy/locked").is_empty(), is_reported, "{text}");
    }
}

#[test]
fn nor_does_the_baseline_a_comment_or_a_new_status() {
    let repo = unproven();
    let flags = organisation(&repo, &format!("locked: [{EVIDENCE}, instructions/dead-import]"));
    repo.append("AGENTS.md", "\n<!-- harness-lint-ignore instructions/dead-import: later -->\n@gone.md\n");
    repo.run(&["--write-baseline"]).exits(0);
    repo.check(&flags).only(&[EVIDENCE, "instructions/dead-import", "policy/locked"]);
    repo.set_feature("P1", json!({"status": "live"}))
        .write(POLICY, "statuses: {open: [live]}")
        .check(&flags)
        .fires(EVIDENCE, 1);
}

#[test]
fn what_stands_in_for_a_locked_rule_is_locked() {
    let repo = Repo::healthy();
    let flags = organisation(&repo, "rules: {permissions/missing-deny: error}\nlocked: [permissions/missing-deny]");
    repo.write(POLICY, "agents: [codex]\nrules: {permissions/missing-settings: off, settings/invalid: off}");
    repo.write(SETTINGS, "{").check(&flags).exits(1).only(&["settings/invalid"]);
    repo.remove(SETTINGS).remove("CLAUDE.md").check(&flags).exits(1).only(&["permissions/missing-settings"]);
}

#[test]
fn a_locked_option_moves_only_the_tight_way_and_the_locker_may_waive() {
    let repo = unproven();
    let text = format!("waivers: [{{rule: {EVIDENCE}, subject: P1, reason: Old.}}]\nlocked: [features/*]");
    let flags = organisation(&repo, &text);
    repo.write(POLICY, "rules: {features/wip-limit: {max: 0}}").check(&flags).exits(0).only(&["features/wip-limit"]);
    repo.write(POLICY, "rules: {features/wip-limit: {max: 2}}").check(&flags).exits(1).only(&["policy/locked"]);
}

#[test]
fn waivers_are_narrow_counted_and_expire() {
    let repo = unproven();
    let waive = |fields: &str| {
        repo.write(POLICY, format!("waivers: [{{rule: {EVIDENCE}, reason: Old., {fields}}}]")).check(&[])
    };
    assert_eq!(waive("subject: P1, path: '*.json', expires: 2999-01-01").exits(0).json()["summary"]["waived"], 1);
    waive("subject: P2").fires(EVIDENCE, 1).fires("policy/unused-waiver", 1);
    waive("expires: 2001-01-01").only(&[EVIDENCE, "policy/expired-waiver"]);
}

#[test]
fn a_comment_waives_the_next_line_or_the_file_and_needs_a_reason() {
    for (comment, left) in [
        ("<!-- harness-lint-ignore instructions/dead-path: made later -->", 1),
        ("<!-- harness-lint-ignore-file instructions/dead-path: made later -->", 0),
        ("<!-- harness-lint-ignore instructions/dead-path -->", 2),
        ("`<!-- harness-lint-ignore-file instructions/dead-path: shown -->`\n", 2),
    ] {
        let text = format!("\n{comment}\nRead `pantry/a.py`.\nRead `pantry/b.py`.\n");
        Repo::healthy().append("AGENTS.md", &text).check(&[]).fires("instructions/dead-path", left);
    }
}

#[test]
fn a_baseline_holds_a_size_as_a_ceiling() {
    let repo = Repo::healthy();
    repo.append("AGENTS.md", &"Keep order.\n".repeat(100)).run(&["--write-baseline"]).says("1 finding");
    repo.replace("AGENTS.md", "- Never run `git push`.\n", "- Never run `git push`. ").check(&[]).only(&[]);
    repo.append("AGENTS.md", "One.\nTwo.\n").check(&[]).only(&["instructions/too-long"]);
}

/// Stored baselines must keep working, so these bytes and their fingerprint never change.
#[test]
fn a_version_1_baseline_is_read_and_written_unchanged() {
    let stored = "{\n  \"version\": 1,\n  \"findings\": [\n    {\"path\":\"feature_list.json\",\
                  \"rule\":\"features/pass-without-evidence\",\"subject\":\"P1\",\"fingerprint\":\"dde5861f6f6bc809\"}\n  ]\n}\n";
    let repo = unproven();
    repo.write(BASELINE, stored).run(&[]).exits(0).says("1 in the baseline");
    repo.remove(BASELINE).run(&["--write-baseline"]);
    assert_eq!(repo.read(BASELINE), stored);
    repo.replace(BASELINE, "\"version\": 1", "\"version\": 2").run(&[]).exits(2).says("Upgrade");
}

#[test]
fn rules_with_no_code() {
    let repo = Repo::healthy();
    let rules = "custom:
  - {id: a/forbid, in: [progress, 'pantry/*.py'], forbid: '(?i)^#+ next|ValueError', message: m}
  - {id: a/met, require: '^## Layout$', message: m}
  - {id: a/require, require: Licence, message: m}
  - {id: a/has-file, require-file: 'tests/*.py', message: m}
  - {id: a/file, require-file: SECURITY.md, message: m}
  - {id: a/denied, require-deny: {tool: Read, input: .env}, message: m}
  - {id: a/deny, require-deny: {tool: WebSearch}, message: m}";
    repo.write(POLICY, rules).check(&[]).only(&["a/forbid", "a/require", "a/file", "a/deny"]).fires("a/forbid", 2);
}

#[test]
fn a_pinned_policy_is_fetched_once_and_then_holds() {
    let (published, repo) = (Repo::empty(), Repo::healthy());
    let commit = published.copy_in("examples/org-policy", "").commit().git(&["rev-parse", "HEAD"]);
    let pin = |rev: &str| format!("extends: [{{git: '{}', rev: {rev}, path: policy.yaml}}]", published.root.display());
    repo.write(POLICY, pin("main")).run(&["policy", "fetch"]).exits(2).says("full commit hash");
    repo.write(POLICY, pin(&"ab".repeat(20))).run(&["policy", "fetch"]).exits(2).says("has no commit");
    repo.write(POLICY, pin(&commit)).run(&[]).exits(2).says("harness-lint policy fetch");
    published.write("policy.yaml", "").commit();
    repo.run(&["policy", "fetch"]).exits(0).says("Fetched");
    std::fs::remove_dir_all(repo.scratch.path().join("cache")).unwrap();
    repo.commit().remove(POLICY).run(&["policy", "fetch", "--base", "main"]).exits(0).says("Fetched");
    repo.write(POLICY, pin(&commit));
    drop(published);
    repo.run(&["policy", "fetch"]).exits(0).says("Already have");
    repo.replace(SETTINGS, "Bash(./init.sh)", "WebFetch")
        .check(&[])
        .exits(1)
        .only(&["acme/approved-hosts", "acme/ticket"]);
}

#[test]
fn the_example_policy_passes_its_tests_and_a_healthy_repository() {
    let (repo, policy) = (Repo::healthy(), project("examples/org-policy/policy.yaml"));
    let flags = ["--policy", policy.to_str().unwrap()];
    repo.run(&[&["test"], &flags[..]].concat()).exits(0).says("5 passed, 0 failed");
    repo.set_feature("P2", json!({"ticket": "SHOP-1"})).check(&flags).exits(0).only(&[]);
    repo.append("AGENTS.md", "\nCommit with `git commit --no-verify`.\n")
        .check(&flags)
        .only(&["acme/no-skipped-hooks"]);
    repo.write(POLICY, "rules: {acme/approved-hosts: {hosts: [a.example]}}").check(&flags).fires("policy/locked", 1);
}

#[test]
fn the_schema_knows_the_keys_and_the_rules() {
    let schema = Repo::empty().run(&["policy", "schema"]).json();
    assert_eq!(schema["additionalProperties"], false);
    assert!(schema["properties"]["rules"]["properties"]["instructions/too-long"].to_string().contains("max-lines"));
}

#[test]
fn every_policy_in_the_manual_loads() {
    let page = std::fs::read_to_string(project("docs/policy.md")).unwrap();
    let examples: Vec<_> = page.split("```yaml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(examples.len() > 3);
    for example in examples.iter().filter(|example| !example.contains("git:")) {
        let repo = Repo::empty();
        repo.copy_in("examples/org-policy/rules", "rules")
            .write("policies/team.yaml", "")
            .write(POLICY, example)
            .run(&["policy", "show"])
            .exits(0);
    }
}
