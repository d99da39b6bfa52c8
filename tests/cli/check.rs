//! `check`, `status`, `can`, `rules`, `explain` and `model`, as people run them.

use serde_json::json;

use crate::support::{FEATURES, POLICY, Repo, Run, SETTINGS, project};

const EVIDENCE: &str = "features/pass-without-evidence";

#[test]
fn the_healthy_example_has_no_findings_even_under_strict() {
    Repo::healthy().run(&["--policy", "strict", "--fail-on", "advice"]).exits(0).says("Passed: no findings");
}

#[test]
fn the_broken_example_has_its_planted_defects() {
    let repo = Repo::empty();
    let planted = [
        EVIDENCE,
        "features/unverifiable-criteria",
        "features/vacuous-verification",
        "instructions/dead-command",
        "permissions/dead-guard",
    ];
    repo.copy_in("examples/broken", "").check(&[]).exits(1).only(&planted);
}

#[test]
fn the_readme_shows_real_output() {
    let run = Run::of(Repo::empty().binary().current_dir(project("")).args(["check", "examples/broken"]), "");
    let readme = std::fs::read_to_string(project("README.md")).unwrap();
    let shown = readme.split("```text").nth(1).unwrap().split("```").next().unwrap();
    let lines: Vec<_> = shown.lines().filter(|line| !line.is_empty() && *line != "…").collect();
    assert!(lines.len() > 5);
    for line in lines {
        run.says(line);
    }
}

#[test]
fn a_finding_has_its_place_subject_and_help() {
    let repo = Repo::empty();
    repo.write("AGENTS.md", "x").write(FEATURES, "[\n  {\"id\": \"é\", \"passes\": true}\n]");
    let finding = &repo.check(&[]).found(EVIDENCE)[0];
    let place =
        ["path", "line", "column", "end_line", "end_column", "subject", "state"].map(|key| finding[key].clone());
    assert_eq!(json!(place), json!([FEATURES, 2, 25, 2, 29, "é", "new"]));
    repo.run(&["--format", "short"]).says("feature_list.json:2:25: error[features/pass-without-evidence]");
    repo.run(&[]).says("[feature_list.json:2:25]").says("claimed here").says("help: Run its verification");
}

#[test]
fn alike_findings_read_as_one_problem() {
    let repo = Repo::healthy();
    let features: Vec<_> = (0..200)
        .map(|n| json!({"description": format!("Shelf {n}"), "steps": ["GET / returns 200"], "passes": true}))
        .collect();
    let run = repo.write(FEATURES, format!("{:#}", json!(features))).run(&[]);
    run.exits(1).says("199 more like this").says("200 errors");
    assert_eq!(run.out.matches("\"evidence\": ").count(), 1);
}

#[test]
fn the_gate_follows_fail_on() {
    let repo = Repo::healthy();
    repo.append("AGENTS.md", "\nRead `pantry/gone.py`.\n").run(&[]).exits(0);
    repo.run(&["--fail-on", "warning"]).exits(1);
    repo.write(POLICY, "fail-on: warning").run(&[]).exits(1);
    repo.run(&["--fail-on", "never"]).exits(0);
}

#[test]
fn the_root_is_found_from_a_subfolder() {
    let repo = Repo::healthy();
    repo.set_feature("P1", json!({"evidence": ""}));
    let run = Run::of(repo.binary().current_dir(repo.root.join("pantry")).args(["--format", "short"]), "");
    run.exits(1).says("../feature_list.json:");
}

#[test]
fn a_named_file_is_linted_wherever_it_is_and_alone() {
    let repo = Repo::healthy();
    repo.append("AGENTS.md", "\nRead `pantry/gone.py`.\n")
        .write("fixtures/work.json", r#"[{"id": "a", "passes": true, "steps": ["Count to 3"]}]"#);
    repo.check(&[]).only(&["instructions/dead-path"]);
    repo.check(&["fixtures/work.json"]).only(&[EVIDENCE]);
    repo.check(&["nowhere"]).exits(2).says("`nowhere` does not exist");
    repo.check(&["pantry/stock.py"]).exits(2).says("no harness file");
}

#[test]
fn untracked_files_count_and_ignored_ones_only_at_the_root() {
    let repo = Repo::healthy();
    repo.write("pantry/AGENTS.md", "@gone.md")
        .write("cache/AGENTS.md", "@gone.md")
        .write(".gitignore", "cache/\nCLAUDE.local.md\n");
    let run = repo.write("CLAUDE.local.md", "@gone.md").check(&[]);
    let paths: Vec<_> = run.found("instructions/dead-import").iter().map(|finding| finding["path"].clone()).collect();
    assert_eq!(paths, ["CLAUDE.local.md", "pantry/AGENTS.md"]);
}

#[test]
fn a_deleted_file_is_gone_although_the_index_lists_it() {
    Repo::healthy().remove("pantry/stock.py").check(&[]).only(&["instructions/dead-path"]);
}

#[test]
fn swapping_the_command_of_a_passing_feature_is_shown() {
    let repo = Repo::healthy();
    repo.set_feature("P1", json!({"verification_command": "ruff check"}))
        .check(&["--base", "main"])
        .only(&["change/criteria-reworded"]);
}

#[test]
fn several_roots_share_one_report() {
    let repo = Repo::empty();
    let run = repo.copy_in("examples/healthy", "good").copy_in("examples/broken", "bad").check(&["good", "bad"]);
    assert!(run.exits(1).json()["findings"].as_array().unwrap().iter().all(|finding| finding["root"] == "bad"));
}

#[test]
fn status_picks_the_most_urgent_feature_that_can_start() {
    let repo = Repo::healthy();
    let list = json!([
        {"id": "a", "status": "done"},
        {"id": "b", "status": "todo", "priority": "low"},
        {"id": "c", "status": "todo", "priority": "critical", "depends_on": ["e"]},
        {"id": "d", "status": "todo", "priority": "high", "depends_on": ["a"]},
        {"id": "e", "status": "blocked", "blocked_reason": "No scales yet."},
    ]);
    let run = repo.write(FEATURES, list.to_string()).run(&["status", "--format", "json"]);
    assert_eq!(run.json()["lists"][0]["next"], "d");
    repo.run(&["status"])
        .exits(0)
        .says("1 of 5 passing")
        .says("Blocked: e: No scales yet.")
        .says("Last entry: 2026-05-11");
}

#[test]
fn can_shows_the_deciding_rule_and_reads_personal_settings() {
    let repo = Repo::healthy();
    repo.run(&["can", "Bash", "make && git push"]).exits(0).says("deny: ").says(&format!("{SETTINGS}:4:"));
    assert_eq!(repo.run(&["can", "--format", "json", "Bash", "make"]).json()["decision"], "default");
    repo.write(".gitignore", "*.local.json")
        .write(".claude/settings.local.json", r#"{"permissions": {"allow": ["Bash(make)"]}}"#);
    assert_eq!(repo.run(&["can", "--format", "json", "Bash", "make"]).json()["rule"], "Bash(make)");
    repo.run(&["can", "bash", "make"]).exits(2).says("Did you mean `Bash`?");
}

#[test]
fn rules_are_listed_explained_and_suggested() {
    let repo = Repo::empty();
    repo.run(&["rules", "--policy", "strict"]).says("error   instructions/too-long");
    repo.run(&["explain", "instructions/too-long"]).says("max-lines: 100").says("Bad").says("Good");
    repo.run(&["explain", "too-long"]).exits(2).says("/too-long`?");
}

#[test]
fn the_model_is_what_scripts_see() {
    let model = Repo::healthy().run(&["model"]).json();
    assert_eq!(model["features"][1]["status"], "in-progress");
    assert_eq!(model["permissions"]["deny"][0]["specifier"], "git push *");
    assert_eq!(model["progress"][0]["latest"]["date"], "2026-05-11");
}

#[test]
fn colour_is_for_those_who_ask() {
    let repo = Repo::healthy();
    repo.run(&[]).hides("\x1b[");
    repo.run(&["--color", "always"]).says("\x1b[32m");
}

#[test]
fn completions_and_help_name_the_commands() {
    let repo = Repo::empty();
    repo.run(&["completions", "bash"]).exits(0).says("new-rule");
    repo.run(&["--help"]).exits(0).says("Examples:");
    repo.run(&["stauts"]).exits(2).says("Did you mean `status`?");
}
