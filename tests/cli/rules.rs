//! The harder calls of the catalogue: defects in disguise, and what only looks like one.

use serde_json::{Value, json};

use crate::support::{FEATURES, POLICY, Repo, SETTINGS};

const EVIDENCE: &str = "features/pass-without-evidence";

fn with_instruction(text: &str) -> Repo {
    let repo = Repo::healthy();
    repo.write(
        "web/package.json",
        r#"{"name": "@pantry/web", "scripts": {"dev": "vite"}, "devDependencies": {"vite": "*"}}"#,
    );
    repo.write("Makefile", "include ci.mk\nseed: deps\n\t./init.sh\nrun-%:\n\techo\n").write("ci.mk", "lint:\n");
    repo.write("justfile", "alias t := test\n@test *args:\n    echo\n")
        .write("Taskfile.yml", "tasks:\n  build: {aliases: [b]}\n");
    repo.write(".gitignore", "reports/\n").append("AGENTS.md", &format!("\n## More\n\n{text}\n"));
    repo
}

#[test]
fn dead_references_are_found_in_every_form() {
    for (rule, text) in [
        ("dead-path", "See [the plan](docs/plan.md#goals)."),
        ("dead-path", "Prices are in pantry/prices.py, in cents."),
        ("dead-path", "库存逻辑见`pantry\\stocks.py`。"),
        ("dead-path", "```\npantry/\n├── stock.py\n├── __main__.py\n└── prices.py\n```"),
        ("dead-command", "```sh\ncd web\npnpm storybook\n```"),
        ("dead-command", "Run `npm -w @pantry/web run build`."),
        ("dead-command", "Run `make deploy`."),
        ("dead-command", "Run `just fmt`."),
        ("dead-command", "Run `task release`."),
        ("dead-command", "Run `python3 pantry/seed.py`."),
        ("dead-import", "Rules: @./style.md."),
    ] {
        with_instruction(text).check(&[]).only(&[&format!("instructions/{rule}")]);
    }
    with_instruction("Read `pantry/stocks.py`.").run(&[]).says("Did you mean `pantry/stock.py`?");
}

#[test]
fn what_only_looks_like_a_reference_is_left_alone() {
    let lines = [
        "Use `stock.py`, Node.js, and/or `text/html`. Ask @owner or see `/api/items`.",
        "Name tests like `tests/test_fridge.py`, or `tests/test_<name>.py`.",
        "Save the summary to `pantry/summary.md`. Results land in `reports/today.json`.",
        "`pantry/old.py` was removed. Read `pantry/local.md` if it exists.",
        "`make seed lint run-fast`, `just t`, `task b`, `pnpm -C web vite`, `yarn install` and `npm --prefix web run dev` work.",
        "```python\n@app.route('pantry/x.py')\n```",
        "<!-- pantry/notes.md @gone.md -->",
    ];
    with_instruction(&lines.join("\n\n")).check(&[]).only(&[]);
}

#[test]
fn every_dialect_is_read() {
    let done = json!({"id": 7, "name": "Count", "status": "Done"});
    for list in [
        json!([{"description": "Count", "passes": true}]),
        json!({"userStories": [{"id": "US-1", "passes": "true"}]}),
        json!({"phases": [{"id": "p", "status": "done", "features": [done]}]}),
        json!({"modules": {"core": {"status": "done", "features": [done]}}}),
        json!({"phases": [{"id": "p", "status": "done"}], "features": [done]}),
        json!({"0": done}),
        json!({"features": {"count": {"state": "PASS"}}}),
        json!({"features": [{"id": 7, "status": "done", "tasks": [{"id": 1, "status": "done"}]}]}),
    ] {
        Repo::empty()
            .write(FEATURES, list.to_string())
            .check(&[])
            .fires(EVIDENCE, 1)
            .fires("features/unknown-status", 0);
    }
}

#[test]
fn a_look_alike_is_no_list_unless_it_is_promised() {
    let repo = Repo::healthy();
    repo.write("model/feature_list.json", r#"["age", "income"]"#)
        .write("features.json", r#"[{"name": "beta", "status": "enabled"}]"#);
    repo.check(&[]).only(&[]);
    repo.write(FEATURES, r#"["age"]"#).check(&[]).only(&["features/invalid"]);
}

#[test]
fn a_broken_list_is_still_linted_as_far_as_it_goes() {
    for text in [
        r#"[{"id": 1, "passes": true} {"id": 2, "passes": false},]"#,
        r#"{"features": [{"id": 1, "passes": true}, {"id": 2, "pas"#,
    ] {
        Repo::empty().write(FEATURES, text).check(&[]).fires("features/invalid", 1).fires(EVIDENCE, 1);
    }
}

#[test]
fn evidence_may_stand_in_a_note_or_the_log_and_must_be_for_that_feature() {
    for (note, log, fires) in [
        ("pytest: 2 passed", "", 0),
        ("Looks finished.", "", 1),
        ("", "- P1: `pytest` passed\n", 0),
        ("", "### P1\n- 2 tests passed\n", 0),
        ("", "- P10: `pytest` passed\n- P1 is next to check\n", 1),
        ("", "- P1: `pytest`: 1 failed\n", 1),
    ] {
        let repo = Repo::healthy();
        repo.set_feature("P1", json!({"evidence": "TBD", "notes": note}))
            .append("progress.md", log)
            .check(&[])
            .fires(EVIDENCE, fires);
    }
}

#[test]
fn a_policy_teaches_new_places_fields_and_statuses() {
    let repo = Repo::healthy();
    repo.write("plan/work.json", r#"[{"ref": "W1", "status": "shipped", "steps": ["Count to 3"]}, {"ref": "W2", "status": "shipped", "steps": ["Count to 3"], "qa": "PR #4"}]"#);
    repo.write(
        POLICY,
        "files: {features: [plan/work.json]}\nfields: {id: [ref], evidence: [qa]}\nstatuses: {passing: [shipped]}",
    );
    assert_eq!(repo.check(&[]).only(&[EVIDENCE]).fires(EVIDENCE, 1).found(EVIDENCE)[0]["subject"], "W1");
}

#[test]
fn a_list_may_declare_its_own_words_and_limit() {
    let feature = |id, status| json!({"id": id, "status": status, "steps": ["Count to 3"]});
    let features = [feature(1, "active"), feature(2, "active"), feature(3, "shipped")];
    let repo = Repo::healthy();
    repo.write(FEATURES, json!({"features": features}).to_string())
        .check(&[])
        .only(&["features/wip-limit", "features/unfamiliar-status"]);
    let rules = json!({"wip_limit": 2, "valid_status": ["active", "shipped"]});
    repo.write(FEATURES, json!({"rules": rules, "features": features}).to_string()).check(&[]).only(&[]);
}

#[test]
fn dependencies_may_be_numbers_archived_or_prose() {
    let repo = Repo::healthy();
    repo.write("archive/feature_list.json", r#"[{"id": "P0", "status": "done"}]"#);
    repo.set_feature("P2", json!({"depends_on": [1, "P0", "a set of scales", "numpy"]})).check(&[]).only(&[]);
    repo.set_feature("P1", json!({"depends_on": ["P2"]})).check(&[]).fires("features/bad-dependency", 1);
}

#[test]
fn only_the_logs_latest_word_can_contradict_the_list() {
    for (entry, fires) in [
        ("## 2026-05-12\n- P2 is done.", 1),
        ("## 2026-05-12\n### In progress\n- P1", 1),
        ("## 2026-05-12\n0/2 features passing", 1),
        ("## 2026-05-12\n- P1 is broken.\n- [x] P2 Shopping list", 2),
        ("## 2026-05-12\n- P1: flag broken eggs\n- P2 is 50% done.", 0),
        ("## 2026-05-01\n- P2 is done.\n0/2 features passing", 0),
        ("## 2026-05-12\n- P2 is not done yet.\n1/2 features passing", 0),
    ] {
        Repo::healthy()
            .append("progress.md", &format!("\n{entry}\n"))
            .check(&[])
            .fires("progress/contradicts-features", fires);
    }
}

#[test]
fn a_log_goes_stale_past_the_limit_until_it_is_edited() {
    let repo = Repo::healthy();
    repo.write(POLICY, "rules:\n  progress/stale: {max-commits: 2}").commit().commit().check(&[]).only(&[]);
    repo.commit().check(&[]).only(&["progress/stale"]);
    repo.append("progress.md", "- And more.\n").check(&[]).only(&[]);
}

#[test]
fn commits_to_another_project_do_not_age_a_log() {
    let repo = Repo::empty();
    repo.copy_in("examples/healthy", "app")
        .write("app/.harness-lint.yaml", "rules: {progress/stale: {max-commits: 0}}")
        .commit();
    repo.write("other/a", "").commit().check(&["app"]).only(&[]);
    repo.write("app/a", "").commit().check(&["app"]).only(&["progress/stale"]);
}

#[test]
fn a_cited_commit_must_exist() {
    let repo = Repo::healthy();
    let head = repo.git(&["rev-parse", "HEAD"]);
    repo.set_feature("P1", json!({"evidence": format!("commit {head}")}))
        .check(&[])
        .fires("features/stale-evidence", 0);
    repo.set_feature("P1", json!({"evidence": "commit 9fceb02"})).check(&[]).fires("features/stale-evidence", 1);
}

fn with_rules(list: &str, rules: Value) -> Repo {
    let repo = Repo::healthy();
    repo.edit_json(SETTINGS, |it| {
        it["permissions"][list].as_array_mut().unwrap().extend(rules.as_array().unwrap().clone())
    });
    repo
}

#[test]
fn dead_guards_are_told_from_working_ones() {
    let dead = json!([
        "Bsah(rm *)",
        "Bash(^rm .*)",
        "Bash(git tag:* -d)",
        "Read(/home/**)",
        "Glob(keys/**)",
        "WebFetch(https://a.example)",
        "Bash(command:rm *)",
        "Bash(git\u{a0}tag *)",
        7
    ]);
    with_rules("deny", dead).check(&[]).only(&["permissions/dead-guard"]).fires("permissions/dead-guard", 9);
    let working = json!([
        "Teleport",
        "Bash(npm run db:* --force)",
        "Edit(gen/**)",
        "Write(gen/a/**)",
        "Agent(model:opus)",
        "mcp__*",
        "Task(Explore)"
    ]);
    with_rules("deny", working).check(&[]).only(&[]);
}

#[test]
fn an_allow_rule_is_risky_until_a_guard_narrows_it_and_dead_once_one_covers_it() {
    let repo = with_rules("allow", json!(["Bash(rm *)"]));
    repo.check(&[]).only(&["permissions/risky-allow"]);
    repo.edit_json(SETTINGS, |it| it["permissions"]["ask"] = json!(["Bash(rm -r*)"])).check(&[]).only(&[]);
    repo.edit_json(SETTINGS, |it| it["permissions"]["ask"] = json!(["Bash(rm:*)"]))
        .check(&[])
        .only(&["permissions/dead-allow"]);
}

#[test]
fn a_sandbox_makes_all_of_bash_merely_risky() {
    let repo = with_rules("allow", json!(["Bash"]));
    repo.check(&[]).only(&["permissions/unrestricted"]);
    repo.edit_json(SETTINGS, |it| it["sandbox"] = json!({"enabled": true}))
        .check(&[])
        .only(&["permissions/risky-allow"]);
}

#[test]
fn names_newer_than_ours_are_no_findings() {
    let hook = json!([{"hooks": [{"type": "carrier-pigeon"}]}]);
    let settings = |it: &mut Value| {
        it["permissions"]["defaultMode"] = json!("supervised");
        it["hooks"] = json!({"BeforeLunch": {"new": "shape"}, "Stop": hook});
        it["holograms"] = json!(true);
    };
    Repo::healthy().edit_json(SETTINGS, settings).check(&[]).only(&[]);
}

#[test]
fn a_bad_guard_entry_voids_the_file_and_another_only_itself() {
    let repo = Repo::healthy();
    repo.edit_json(SETTINGS, |it| it["hooks"] = json!({"Stop": [{"command": "make"}]}))
        .check(&[])
        .only(&["settings/dead-hook"]);
    repo.replace(SETTINGS, "Stop", "PreToolUse").check(&[]).only(&["settings/invalid"]).says("2 deny rules");
}

#[test]
fn a_guard_must_exit_2() {
    let repo = Repo::healthy();
    let hook = json!({"type": "command", "command": "$CLAUDE_PROJECT_DIR/guard.sh"});
    repo.edit_json(SETTINGS, |it| it["hooks"] = json!({"PreToolUse": [{"matcher": "Bash", "hooks": [hook]}]}));
    repo.check(&[]).only(&["settings/dead-hook"]);
    repo.write("guard.sh", "#!/bin/sh\ngrep -q DROP && exit 1\nexit 0\n").check(&[]).only(&["settings/fragile-hook"]);
    repo.replace("guard.sh", "exit 1", "exit 2").check(&[]).only(&[]);
}

#[test]
fn only_an_outright_ban_needs_a_deny_rule() {
    for (text, fires) in [
        ("Do not modify `init.sh` or anything in `tests/`.", 2),
        ("禁止修改 `tests/`。", 1),
        ("Never run `git reset --hard`.", 1),
        ("Never edit `tests/` to make them pass.", 0),
        ("Never use `pip` directly, and never import from `tests/`.", 0),
    ] {
        Repo::healthy()
            .append("AGENTS.md", &format!("- {text}\n"))
            .check(&[])
            .fires("permissions/boundary-not-enforced", fires);
    }
}

#[test]
fn codex_spends_its_budget_from_the_root_down() {
    let repo = Repo::healthy();
    repo.write("pantry/AGENTS.md", format!("{}\n", "Keep each shelf in order. ".repeat(40)).repeat(31))
        .check(&[])
        .only(&[]);
    let cut = repo.write(POLICY, "agents: [codex]").check(&[]).found("instructions/truncated");
    assert_eq!(json!([cut[0]["path"], cut[0]["line"]]), json!(["pantry/AGENTS.md", 31]));
}

#[cfg(unix)]
#[test]
fn a_file_with_two_names_is_linted_once() {
    let repo = Repo::healthy();
    repo.remove("CLAUDE.md").append("AGENTS.md", &"Keep each shelf in order.\n".repeat(100));
    std::os::unix::fs::symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    repo.check(&[]).only(&["instructions/too-long"]).fires("instructions/too-long", 1);
}

#[test]
fn an_evaluator_may_write_a_table_a_list_or_sections() {
    for (report, fires) in [
        ("- P1: FAIL, drops eggs", 1),
        ("## Failed\n- P1 drops eggs", 1),
        ("### P1\nResult: **FAIL**", 1),
        ("P1: FAIL\nP1: PASS", 0),
    ] {
        Repo::healthy()
            .write("HARNESS_EVAL_REPORT.md", report)
            .check(&[])
            .fires("lifecycle/evaluator-disagrees", fires);
    }
}
