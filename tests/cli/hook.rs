//! `hook`, driven as Claude Code drives it.

use serde_json::{Value, json};

use crate::support::{FEATURES, POLICY, Repo, Run};

fn send(repo: &Repo, name: &str, fields: Value) -> Run {
    let mut event = json!({"hook_event_name": name, "session_id": "../one", "cwd": repo.root.join("tests"), "new": 1});
    event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let mut command = repo.binary();
    command.arg("hook").current_dir(repo.scratch.path()).env("CLAUDE_PROJECT_DIR", &repo.root);
    Run::of(&mut command, &event.to_string())
}

/// Why the agent may not stop, if it may not.
fn stop(repo: &Repo, fields: Value) -> Option<String> {
    let run = send(repo, "Stop", fields);
    (!run.exits(0).out.is_empty()).then(|| {
        assert_eq!(run.json()["decision"], "block");
        run.json()["reason"].as_str().unwrap().to_owned()
    })
}

fn context(run: &Run, event: &str) -> String {
    let output = &run.exits(0).json()["hookSpecificOutput"];
    assert_eq!(output["hookEventName"], event);
    output["additionalContext"].as_str().unwrap().to_owned()
}

fn claim_falsely(repo: &Repo) -> &Repo {
    repo.set_feature("P2", json!({"status": "passing"}))
}

#[test]
fn a_session_starts_with_the_status_and_leaves_the_work_tree_alone() {
    let repo = Repo::healthy();
    let text = context(&send(&repo, "SessionStart", json!({"source": "startup"})), "SessionStart");
    assert!(text.contains("\n  1 of 2 passing") && text.contains("Next: P2"), "{text}");
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn stop_blocks_once_on_new_errors_with_their_fixes() {
    let repo = Repo::healthy();
    repo.set_feature("P1", json!({"evidence": ""})).commit();
    assert_eq!(stop(&repo, json!({})), None);
    let reason = stop(claim_falsely(&repo), json!({"stop_hook_active": false})).unwrap();
    assert!(reason.contains("P2") && reason.contains("Fix: ") && !reason.contains("\"P1\""), "{reason}");
    assert_eq!(stop(&repo, json!({"stop_hook_active": true})), None);
}

#[test]
fn neither_a_commit_nor_a_policy_edit_hides_an_error_from_its_session() {
    let repo = Repo::healthy();
    send(&repo, "SessionStart", json!({"source": "startup"})).exits(0);
    claim_falsely(&repo).write(POLICY, "rules: {features/*: off}\n").commit();
    send(&repo, "SessionStart", json!({"source": "compact"})).exits(0);
    assert!(stop(&repo, json!({})).is_some());
    assert_eq!(stop(&repo, json!({"session_id": "two"})), None);
}

#[test]
fn a_linked_work_tree_has_sessions_of_its_own() {
    let main = Repo::healthy();
    main.git(&["worktree", "add", "-q", "../linked"]);
    let repo = Repo { root: main.scratch.path().join("linked"), scratch: main.scratch };
    send(&repo, "SessionStart", json!({})).exits(0);
    assert!(stop(claim_falsely(&repo).commit(), json!({})).is_some());
}

#[test]
fn a_starting_commit_that_is_gone_gives_way_to_head() {
    let repo = Repo::healthy();
    send(&repo, "SessionStart", json!({})).exits(0);
    repo.git(&["commit", "--amend", "-m", "Start again"]);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "-q", "--prune=now"]);
    assert_eq!(stop(&repo, json!({})), None);
    assert!(stop(claim_falsely(&repo), json!({})).is_some());
}

#[test]
fn without_a_commit_every_error_is_new() {
    let repo = Repo::empty();
    assert_eq!(stop(repo.write("tests/notes.txt", ""), json!({})), None);
    assert_eq!(stop(repo.copy_in("examples/healthy", ""), json!({})), None);
    assert!(stop(claim_falsely(&repo), json!({})).is_some());
    repo.git(&["init", "-q"]);
    assert!(stop(&repo, json!({})).is_some());
    send(&repo, "SessionStart", json!({})).exits(0);
    assert!(stop(repo.commit(), json!({})).is_some());
}

#[test]
fn an_edit_is_answered_with_the_findings_of_that_file() {
    let repo = Repo::healthy();
    claim_falsely(&repo).append("AGENTS.md", "\nRead `docs/gone.md` first.\n");
    let edit = |path: &str| send(&repo, "PostToolUse", json!({"tool_input": {"file_path": repo.root.join(path)}}));
    let text = context(&edit(FEATURES), "PostToolUse");
    assert!(text.contains("features/pass-without-evidence") && !text.contains("gone.md"), "{text}");
    for path in ["pantry/stock.py", "CLAUDE.md", "missing.md", ".."] {
        assert_eq!(edit(path).exits(0).out, "", "{path}");
    }
}

#[test]
fn a_long_answer_fits_the_agents_limit() {
    let repo = Repo::healthy();
    let features: Value = (0..300).map(|number| json!({"id": format!("N{number}"), "passes": true})).collect();
    let reason = stop(repo.write(FEATURES, features.to_string()), json!({})).unwrap();
    assert!(reason.len() < 10_000 && reason.contains("more, which"), "{reason}");
}

#[test]
fn its_own_troubles_never_block() {
    let repo = Repo::healthy();
    assert_eq!(send(&repo, "Notification", json!({})).exits(0).out, "");
    for input in ["", "[]", "{}", "{\"hook_event_name\": "] {
        Run::of(repo.binary().arg("hook"), input).exits(1).says("not a hook event");
    }
    repo.run(&["hook", "--unheard-of"]).exits(1);
    repo.write(POLICY, "rules: [").commit();
    for event in ["SessionStart", "Stop"] {
        assert_eq!(send(&repo, event, json!({})).exits(1).out, "");
    }
}
