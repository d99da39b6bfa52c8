//! The five questions, the score, and the audit's formats.

use serde_json::{Value, json};

use crate::support::{FEATURES, POLICY, Repo, SETTINGS};

fn audit(repo: &Repo) -> Value {
    repo.run(&["audit", "--format", "json"]).exits(0).json()["repositories"][0].clone()
}

fn score(repo: &Repo) -> u64 {
    audit(repo)["score"].as_u64().unwrap()
}

/// A small Node project whose AGENTS.md is `instructions`.
fn project(instructions: &str) -> Repo {
    let repo = Repo::empty();
    repo.write("AGENTS.md", instructions).write("package.json", r#"{"scripts": {"dev": "vite", "test": "vitest"}}"#);
    for path in ["api/a.ts", "store/b.ts", "web/c.ts", "tests/test-a.sh", "docs/a.md", "docs/b.md", "docs/c.md"] {
        repo.write(path, "x\n");
    }
    repo
}

#[track_caller]
fn assert_answers(question: &str, answering: &[&str], not_answering: &[&str]) {
    for (texts, is_answered) in [(answering, true), (not_answering, false)] {
        for text in texts {
            assert_eq!(audit(&project(text))["cold_start"][question]["answered"], is_answered, "{text}");
        }
    }
}

#[test]
fn only_a_description_says_what_this_is() {
    let answering = [
        "# ferry\n\nferry is a web service that sells tickets.\n",
        "# Notes\n\n## Setup\nNone.\n\n## Project overview\nSells tickets for a river crossing.\n",
        "# 渡轮\n\n## 项目简介\n为渡口出售船票并在闸口验票。\n",
    ];
    let not_answering = [
        "# ferry\n\nThis file provides guidance to agents that work with this code.\n",
        "# ferry\n\nThis project uses pnpm for all of its packages.\n",
        "This is a Next.js project bootstrapped with create-next-app.\n",
        "## Overview\n[Describe what the project does here]\n",
        "## Architecture overview\nHandlers call the store through one interface.\n",
    ];
    assert_answers("what", &answering, &not_answering);
}

#[test]
fn only_real_parts_make_a_layout() {
    let answering = [
        "```\nferry/\n├── api/\n├── store/\n└── web/\n```\n",
        "| Folder | Job |\n| - | - |\n| `api/` | requests |\n| `store/` | queries |\n| `web/` | pages |\n",
    ];
    let not_answering = [
        "## Layout\n- `a/` does this.\n- `b/` does that.\n- `c/` does the rest.\n",
        "## Layout\n- `docs/a.md` on style\n- `docs/b.md` on tests\n- `docs/c.md` on releases\n",
        "## Layout\n- `api/`\n- `store/`\n- `web/`\n",
    ];
    assert_answers("layout", &answering, &not_answering);
}

#[test]
fn only_a_working_command_runs_or_verifies() {
    assert_answers(
        "run",
        &["`PORT=1 npm run dev`", "```sh\nnpm ci\n```\n", "Start: npm run dev\n"],
        &["`npm run serve`", "`npm install -g ferry`", "`./init.sh`", "Never run `npm run dev`."],
    );
    assert_answers(
        "verify",
        &["Never commit without `npm test`.", "```sh\nfor t in tests/*.sh; do sh $t; done\n```\n"],
        &[
            "Run the tests.",
            "`npm run check`",
            "`python validate.py`",
            "We like `vitest`.",
            "`npx vitest --version`",
            "```\ncypress\n```",
        ],
    );
    let unwritten = project("Test with `npm test`.");
    unwritten.write("package.json", r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#);
    unwritten.check(&[]).fires("cold-start/verify", 1);
}

#[test]
fn a_status_section_tells_the_state() {
    let answering = ["## Current status\nTicket sales are done, and refunds are next.\n"];
    assert_answers("state", &answering, &["## Status\n", "## Health check\nThe status is done when it returns 200.\n"]);
}

#[test]
fn an_answer_says_how_far_away_it_is() {
    let repo = project("Start with `npm run dev`. See [testing](docs/a.md).\n");
    repo.write("docs/a.md", "# Testing\n\nRun `npm test`.\n")
        .write("README.md", "# ferry\n\nSells tickets for a river.\n");
    let answers = &audit(&repo)["cold_start"];
    assert_eq!(["run", "verify", "what"].map(|it| answers[it]["distance"].clone()), ["loaded", "linked", "unlinked"]);
    assert_eq!((&answers["verify"]["path"], &answers["verify"]["line"]), (&json!("docs/a.md"), &json!(3)));
    assert!(answers["layout"]["help"].as_str().unwrap().contains("AGENTS.md"));
}

#[test]
fn missing_instructions_are_one_finding() {
    Repo::empty().write("main.go", "package main\n").check(&[]).only(&["harness/missing-instructions"]);
}

#[test]
fn empty_files_score_nothing() {
    let repo = Repo::empty();
    repo.write("AGENTS.md", "# App\n\n## Setup\n\n## Tests\n").write(FEATURES, "[]").write(SETTINGS, "{}");
    repo.write("progress.md", "# Log\n").write("init.sh", "#!/bin/sh\nset -e\n").write("handoff.md", "# TODO\n");
    assert_eq!(score(&repo), 0);
    repo.run(&["audit", "--min-score", "1"]).exits(1).says("under the minimum of 1");
}

#[test]
fn every_point_is_accounted_for() {
    let report = audit(Repo::empty().copy_in("examples/broken", ""));
    let parts = report["subsystems"].as_object().unwrap();
    let points = |value: &Value| value["points"].as_f64().unwrap();
    for (name, part) in parts {
        let lost: f64 = part["losses"].as_array().unwrap().iter().map(points).sum();
        assert!((points(part) + lost - part["max"].as_f64().unwrap()).abs() < 0.3, "{name}: {part}");
    }
    assert!((parts.values().map(points).sum::<f64>() - report["score"].as_f64().unwrap()).abs() < 1.0);
    assert_eq!(report["gains"][0]["rule"], "features/pass-without-evidence");
    assert_eq!(report["gains"].as_array().unwrap().len(), 3);
}

#[test]
fn no_way_of_silencing_a_rule_raises_the_score() {
    let repo = Repo::empty();
    let before = score(repo.copy_in("examples/broken", ""));
    for policy in [
        "extends: [minimal]",
        "rules: {features/*: off, permissions/*: off}",
        "exclude: [feature_list.json, AGENTS.md]",
        "statuses: {open: [passing]}",
        "fields: {evidence: [title]}",
        "waivers: [{rule: features/pass-without-evidence, reason: Trust us.}]",
    ] {
        assert_eq!(score(repo.write(POLICY, policy)), before, "{policy}");
    }
    repo.remove(POLICY).run(&["check", "--write-baseline"]).exits(0);
    repo.append("AGENTS.md", "\n<!-- harness-lint-ignore-file instructions/dead-command: Soon. -->\n");
    assert_eq!(score(&repo), before);
}

#[test]
fn deleting_a_faulty_file_does_not_raise_the_score() {
    for path in [FEATURES, SETTINGS, "progress.md", "AGENTS.md"] {
        let repo = Repo::empty();
        let before = score(repo.copy_in("examples/broken", ""));
        assert!(score(repo.remove(path)) < before, "{path}");
    }
}

#[test]
fn a_policy_can_show_the_audit_a_list() {
    let repo = Repo::healthy();
    let before = score(&repo);
    repo.write("plan/work.json", repo.read(FEATURES)).remove(FEATURES).replace("AGENTS.md", FEATURES, "plan/work.json");
    assert!(score(&repo) < before);
    assert_eq!(score(repo.write(POLICY, "files: {features: [plan/work.json]}")), before);
}

#[test]
fn loads_show_what_is_cut_and_what_is_missed() {
    let repo = Repo::healthy();
    repo.write(POLICY, "agents: [codex]");
    repo.write("CLAUDE.md", "Answer in French.\n").append("AGENTS.md", &"A line of sixteen\n".repeat(3000));
    let loads = &audit(&repo)["loads"];
    assert_eq!(loads["claude"]["not_loaded"], json!(["AGENTS.md"]));
    assert_eq!((&loads["codex"]["cut"][0]["path"], &loads["codex"]["tokens"]), (&json!("AGENTS.md"), &json!(8192)));
}

#[test]
fn a_base_shows_before_and_after() {
    let repo = Repo::healthy();
    let before = score(&repo);
    repo.replace("AGENTS.md", "- Test: `python3 -m unittest discover tests`\n", "");
    let report = &repo.run(&["audit", "--base", "main", "--format", "json"]).json()["repositories"][0];
    assert!(report["before"]["score"] == before && report["score"].as_u64().unwrap() < before);
    for format in ["human", "markdown", "html"] {
        let run = repo.run(&["audit", "--base", "main", "--format", format]);
        run.exits(0).says(&format!("{before} at the base (-")).says("answered at the base");
    }
    repo.run(&["audit", "--base", "no-such-branch"]).exits(2);
}

#[test]
fn many_are_ranked_and_a_broken_one_stops_nothing() {
    let repo = Repo::empty();
    repo.copy_in("examples/broken", "poor")
        .copy_in("examples/healthy", "fine")
        .write("odd/.harness-lint.yaml", "rules: [");
    for format in ["human", "markdown", "html"] {
        let run = repo.run(&["audit", "poor", "odd", "gone", "fine", "fine/", "--format", format]);
        run.exits(2).says("2 repositories").says("Could not audit odd").says("Could not audit gone");
        assert!(run.out.find("fine").unwrap() < run.out.find("poor").unwrap(), "{}", run.out);
    }
    let report = repo.run(&["audit", "poor", "odd", "fine", "--format", "json"]).exits(2).json();
    assert_eq!([&report["repositories"][0]["root"], &report["failures"][0]["root"]], ["poor", "odd"]);
    repo.run(&["audit", "poor", "fine", "--min-score", "80"]).exits(1).says("Under the minimum of 80: poor.");
}

#[test]
fn quoted_text_stays_text_and_keeps_no_secret() {
    let token = ["ghp_", "R8x2LmQ9vT4bN7cK1dF6hJ3sW5yZ0aE2gU9p"].concat();
    let repo = project(&format!("ferry is a <img src=x> shop | for `a` \u{1b}[2J with {token} inside.\n"));
    for format in ["human", "json", "markdown", "html"] {
        repo.run(&["audit", "--format", format]).says("ferry is a").hides(&token[8..]).hides("\u{1b}");
    }
    repo.run(&["audit", "--format", "html"]).says("&lt;img src=x&gt;").hides("<img").hides("<script").hides("http://");
    repo.run(&["audit", "--format", "markdown"]).says("`` ferry is a <img src=x> shop \\| for `a`");
}

#[cfg(unix)]
#[test]
fn a_readme_that_is_a_link_still_describes_the_project() {
    let repo = Repo::empty();
    repo.write("AGENTS.md", "Test with `cargo test`.");
    repo.write("core/README.md", "# ferry\n\nSells tickets for a river crossing and checks them at the gate.\n");
    std::os::unix::fs::symlink("core/README.md", repo.root.join("README.md")).unwrap();
    repo.check(&[]).fires("cold-start/what", 0);
}
