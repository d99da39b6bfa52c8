//! The reports for code hosts, `--output`, and the action.

use serde_json::{Value, json};

use crate::change::{branch, finish};
use crate::support::{FEATURES, Repo};

const HOSTILE: &str = "P1 <img src=x> 100% | [a](b) @all\n::error::x";

/// One existing error, one new error and one new warning.
fn mixed() -> Repo {
    let repo = Repo::healthy();
    repo.set_feature("P1", json!({"evidence": ""})).commit();
    finish(&repo).set_feature("P2", json!({"evidence": ""})).append("AGENTS.md", "- See `tests/gone.py`.\n");
    repo
}

fn report(repo: &Repo, format: &str) -> String {
    repo.run(&["check", "--base", "HEAD", "--format", format]).exits(1).out.clone()
}

#[test]
fn annotations_lead_with_what_fails_and_end_with_what_is_old() {
    let text = report(&mixed(), "github");
    let commands: Vec<_> = text.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(commands[..2], ["::error", "::warning"], "{text}");
    assert!(text.lines().any(|line| line.starts_with("::notice") && line.contains("(existing error)")), "{text}");
}

#[test]
fn sarif_has_what_code_scanning_needs_even_for_a_missing_file() {
    let repo = mixed();
    repo.remove("progress.md").write("a b/CLAUDE.md", "@./gone.md\n");
    let log: Value = serde_json::from_str(&report(&repo, "sarif")).unwrap();
    let (rules, results) = (&log["runs"][0]["tool"]["driver"]["rules"], log["runs"][0]["results"].as_array().unwrap());
    for result in results {
        let rule = &rules[result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        assert!(
            ["shortDescription", "fullDescription", "help"]
                .iter()
                .all(|key| rule[key]["text"].as_str().unwrap().len() > 9)
        );
        assert_eq!(result["locations"][0]["physicalLocation"]["region"].as_object().unwrap().len(), 4);
    }
    assert!(
        results.iter().any(|it| it["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b/CLAUDE.md")
    );
    assert!(results.iter().any(|it| it["baselineState"] == "unchanged"));
}

#[test]
fn junit_fails_exactly_where_the_gate_does() {
    assert_eq!(report(&mixed(), "junit").matches("<failure").count(), 1);
    Repo::healthy().run(&["check", "--format", "junit"]).exits(0).says("<testcase").hides("<failure");
}

#[test]
fn roots_in_one_repository_keep_their_paths_and_fingerprints_apart() {
    let repo = Repo::empty();
    repo.copy_in("examples/broken", "one").copy_in("examples/broken", "two").commit();
    let issues = repo.run(&["check", "one", "two", "--format", "gitlab"]).json();
    let issues = issues.as_array().unwrap();
    let fingerprints: std::collections::BTreeSet<_> = issues.iter().map(|it| it["fingerprint"].as_str()).collect();
    assert_eq!(fingerprints.len(), issues.len());
    assert!(issues.iter().any(|it| it["location"]["path"] == "two/feature_list.json"));
}

#[test]
fn a_repository_s_text_stays_text_and_its_secrets_stay_masked() {
    let secret = ["ghp_", "R8vK2mQ9xT4bN7cW1zL5hJ3dF6sY0aPuE2gX"].concat();
    let repo = branch();
    finish(&repo).set_feature("P2", json!({"evidence": format!("{secret} `pytest`: 2 passed")}));
    repo.set_feature("P1", json!({"id": HOSTILE, "evidence": ""}));
    for format in ["human", "sarif", "github", "gitlab", "junit", "markdown"] {
        let text = report(&repo, format);
        assert!(!text.contains(&secret) && !text.contains("\n::error::x"), "{text}");
    }
    assert!(report(&repo, "github").contains("100%25") && !report(&repo, "junit").contains("<img"));
    let markdown = report(&repo, "markdown");
    assert!(["<img", "% |", "[a](b)", " @all"].iter().all(|markup| !markdown.contains(markup)), "{markdown}");
}

#[test]
fn the_summary_of_a_huge_change_fits_in_a_comment() {
    let list = |passes: bool, step: &str| {
        let feature = |id| json!({"id": id, "title": "<&>".repeat(40), "passes": passes, "steps": [step.repeat(90)]});
        Value::from_iter((0..900).map(feature)).to_string()
    };
    let repo = Repo::healthy();
    repo.write(FEATURES, list(false, "a|")).commit().write(FEATURES, list(true, "b|"));
    let text = report(&repo, "markdown");
    assert!(text.len() < 65_536 && ["### Features", "### Criteria", " more."].iter().all(|part| text.contains(part)));
}

#[test]
fn more_reports_go_to_files_and_never_over_the_harness() {
    let repo = mixed();
    let outputs = ["--output", "json=out/a.json", "--output", "human=../b.txt"];
    repo.run(&[&["check", "--color", "always"], &outputs[..]].concat()).exits(1).says("\u{1b}[");
    assert!(repo.read("out/a.json").contains("\"findings\"") && repo.read("../b.txt").contains("\nFailed: "));
    let list = repo.read(FEATURES);
    for output in ["json=feature_list.json", "json", "html=a.html", "json=tests"] {
        repo.run(&["check", "--output", output]).exits(2);
    }
    assert_eq!(repo.read(FEATURES), list);
}

#[cfg(unix)]
#[test]
fn a_report_is_not_written_through_the_repository_s_links() {
    let repo = mixed();
    repo.write("../kept/report.json", "kept");
    std::os::unix::fs::symlink("../kept/report.json", repo.root.join("report.json")).unwrap();
    std::os::unix::fs::symlink("../kept", repo.root.join("out")).unwrap();
    for output in ["json=report.json", "json=out/report.json"] {
        repo.run(&["check", "--output", output]).exits(2);
    }
    assert_eq!(repo.read("../kept/report.json"), "kept");
}

#[cfg(unix)]
#[test]
fn the_action_reviews_a_pull_request_s_merge_commit() {
    let repo = branch();
    finish(&repo).set_feature("P2", json!({"evidence": ""})).commit();
    repo.git(&["update-ref", "refs/remotes/origin/main", "main"]);
    repo.git(&["checkout", "-q", "--detach", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "-m", "Merge", "work"]);
    let mut step = repo.command("bash");
    step.arg(crate::support::project("scripts/action.sh")).arg("check").envs([
        ("INPUT_BINARY", env!("CARGO_BIN_EXE_harness-lint")),
        ("INPUT_SARIF_FILE", "a b; touch marker.sarif"),
        ("GITHUB_BASE_REF", "main"),
        ("GITHUB_STEP_SUMMARY", "../summary.md"),
        ("GITHUB_OUTPUT", "../outputs"),
    ]);
    crate::support::Run::of(step.env("RUNNER_TEMP", repo.scratch.path()), "")
        .exits(1)
        .says("::error file=feature_list.json");
    assert!(repo.read("../summary.md").contains("in-progress → passing"));
    assert!(
        repo.read("../outputs").starts_with("summary-file=") && repo.read("a b; touch marker.sarif").contains("2.1.0")
    );
}
