//! Features, their criteria and their evidence.

use serde_json::{Value, json};

use super::{LOG, PROOF, branch, branch_after, finish, review};
use crate::support::{FEATURES, Repo};

const REMOVED: &str = "change/feature-removed";
const REVIEW: &str = "change/needs-review";
const UNPROVEN: &str = "change/unproven-pass";
const WEAKENED: &str = "change/criteria-weakened";
const REWORDED: &str = "change/criteria-reworded";
const TWO: [&str; 2] = ["An item with 1 left is listed", "An item with 2 left is not listed"];

fn edit_list(repo: &Repo, edit: impl FnOnce(&mut Vec<Value>)) -> &Repo {
    repo.edit_json(FEATURES, |list| edit(list["features"].as_array_mut().unwrap()))
}

#[test]
fn finishing_a_feature_is_silent() {
    review(finish(&branch())).only(&[]).exits(0);
}

#[test]
fn moving_renumbering_and_reformatting_leave_old_findings_old() {
    let repo = branch_after(|repo| repo.set_feature("P1", json!({"evidence": ""})));
    edit_list(&repo, |features| features.reverse());
    let text = repo.read(FEATURES).replace("\"P", "\"S").replace('\n', "\r\n");
    repo.write("docs/feature_list.json", text).remove(FEATURES).replace(
        "AGENTS.md",
        "`feature_list",
        "`docs/feature_list",
    );
    let run = review(&repo);
    run.only(&[]).fires("features/pass-without-evidence", 1).exits(0);
    assert_eq!(run.json()["summary"]["fixed"], 0);
}

#[test]
fn another_feature_under_an_old_id_is_a_removal() {
    let repo = branch();
    repo.set_feature("P2", json!({"title": "Print a banner", "acceptance": ["The first line is `pantry`"]}));
    review(&repo).fires(REMOVED, 1).exits(1);
}

#[test]
fn a_new_title_with_one_more_criterion_is_the_same_feature() {
    let repo = branch_after(|repo| repo.set_feature("P2", json!({"acceptance": [TWO[0]]})));
    review(repo.set_feature("P2", json!({"title": "What to buy", "acceptance": TWO}))).only(&[]);
}

#[test]
fn a_removal_needs_a_new_line_with_a_reason() {
    for (line, rule) in [
        ("", REMOVED),
        ("- Removed P2 (Shopping list) from the feature list.", REMOVED),
        ("- Start P2 once the kitchen has sent its stock.", REMOVED),
        ("- Dropped P2: the shop's own app does this.", REVIEW),
        ("- Removed \"Shopping list\"\n  because nobody in the kitchen shops.", REVIEW),
    ] {
        let repo =
            branch_after(|repo| repo.append(LOG, "\n## Notes\n- P2 may be dropped because nobody asked for it.\n"));
        edit_list(&repo, |features| drop(features.pop())).append(LOG, &format!("{line}\n"));
        review(&repo).only(&[rule]);
    }
}

#[test]
fn finished_features_may_be_archived_and_the_list_may_not() {
    let repo = branch_after(|repo| repo.set_feature("P2", json!({"depends_on": []})));
    review(edit_list(&repo, |features| drop(features.remove(0)))).only(&[]);
    review(repo.write("archive/feature_list.json", repo.read(FEATURES)).remove(FEATURES)).fires(REMOVED, 1).exits(1);
}

#[test]
fn a_list_that_the_change_breaks_is_only_invalid() {
    review(branch().write(FEATURES, "{\"features\": [")).only(&["features/invalid"]);
}

#[test]
fn a_broken_base_list_gives_way_to_its_last_sound_version() {
    let sound = Repo::healthy().read(FEATURES);
    let repo = branch_after(|repo| repo.write(FEATURES, "{\"features\": ["));
    let mended = review(repo.write(FEATURES, sound));
    mended.only(&[]);
    assert_eq!(mended.json()["summary"]["fixed"], 1);
    review(edit_list(&repo, |features| drop(features.pop()))).only(&[REMOVED]);
}

#[test]
fn the_bar_of_a_passing_feature_may_rise_and_not_fall() {
    let command = "python3 -m unittest tests/test_shopping.py";
    for (fields, rules) in [
        (json!({"acceptance": [TWO[1], format!("{}.", TWO[0]), "An empty pantry lists 0 items"]}), &[][..]),
        (json!({"acceptance": TWO.join("; ")}), &[]),
        (json!({"acceptance": [TWO[0], format!("{} and exits 0", TWO[1])]}), &[]),
        (json!({"verification_command": format!("{command} && python3 -m pantry")}), &[]),
        (json!({"acceptance": [TWO[0], format!("{} unless it is eggs", TWO[1])]}), &[REWORDED]),
        (json!({"acceptance": [TWO[0], TWO[0]]}), &[WEAKENED]),
        (json!({"acceptance": [TWO[0]], "amendment": "Updated the criteria."}), &[WEAKENED]),
        (json!({"verification_command": format!("{command} -k low")}), &[WEAKENED]),
        (json!({"acceptance": [TWO[0]], "amendment": "The threshold became a setting."}), &[REVIEW]),
    ] {
        let repo = branch_after(|repo| repo.set_feature("P2", json!({"acceptance": TWO})));
        review(finish(&repo).set_feature("P2", fields)).only(rules);
    }
}

#[test]
fn an_old_amendment_excuses_nothing() {
    let repo =
        branch_after(|repo| repo.set_feature("P2", json!({"acceptance": TWO, "amendment": "The kitchen asked."})));
    review(finish(&repo).set_feature("P2", json!({"acceptance": [TWO[0]]}))).only(&[WEAKENED]);
}

#[test]
fn an_open_feature_may_be_reworded_and_not_thinned() {
    let repo = branch_after(|repo| repo.set_feature("P2", json!({"acceptance": TWO})));
    review(repo.set_feature("P2", json!({"acceptance": [TWO[0], "An item with 3 left is not listed"]}))).only(&[]);
    review(repo.set_feature("P2", json!({"acceptance": [TWO[0]]}))).only(&[REWORDED]);
}

#[test]
fn proof_must_be_new_and_may_stand_anywhere() {
    let old = "2026-05-10 `pytest`: 3 passed";
    for (fields, line, is_proven) in [
        (json!({"evidence": old}), "", false),
        (json!({"evidence": format!("{old}. Done.")}), "", false),
        (json!({"evidence": [old, "`pytest`: 1 failed"]}), "", false),
        (json!({"evidence": old}), "- P2 is done.", false),
        (json!({"evidence": "python3 -m unittest tests/test_shopping.py"}), "", false),
        (json!({"evidence": format!("{old}; {PROOF}")}), "", true),
        (json!({"evidence": old, "last_run": PROOF}), "", true),
        (json!({"evidence": old}), "- P2: `pytest`, 4 passed", true),
    ] {
        let repo = branch_after(|repo| repo.set_feature("P2", json!({"evidence": old})));
        finish(&repo).set_feature("P2", fields).append(LOG, &format!("{line}\n"));
        review(&repo).fires(UNPROVEN, usize::from(!is_proven));
    }
}

#[test]
fn a_pass_with_no_evidence_is_one_finding() {
    review(finish(&branch()).set_feature("P2", json!({"evidence": ""}))).only(&["features/pass-without-evidence"]);
}

#[test]
fn signing_off_a_reviewed_feature_is_shown_and_not_blocked() {
    let repo = branch_after(|repo| repo.set_feature("P2", json!({"status": "in_review", "evidence": PROOF})));
    review(finish(&repo)).only(&[REVIEW]).exits(0);
}

#[test]
fn a_list_cannot_declare_its_own_way_out() {
    let repo = branch();
    repo.edit_json(FEATURES, |list| list["status_legend"] = json!(["delivered"]));
    repo.set_feature("P2", json!({"status": "delivered"})).append(LOG, "- Wrote the list.\n");
    review(&repo).only(&[REVIEW, "features/unfamiliar-status"]).fires(REVIEW, 1);

    let repo = branch();
    repo.edit_json(FEATURES, |list| list["wip_limit"] = json!(5)).set_feature("P1", json!({"status": "in_progress"}));
    review(&repo).fires("features/wip-limit", 1).fires("change/policy-weakened", 1);
}

#[test]
fn passes_are_counted_for_each_commit() {
    let open =
        |number| json!({"id": format!("Q{number}"), "status": "open", "acceptance": [format!("It prints {number}")]});
    for (together, findings) in [(1, 0), (4, 1)] {
        let repo = branch_after(|repo| edit_list(repo, |features| features.extend((1..=4).map(open))));
        for number in 1..=4 {
            repo.set_feature(&format!("Q{number}"), json!({"status": "passing", "evidence": PROOF}));
            if number % together == 0 {
                repo.commit();
            }
        }
        repo.git(&["checkout", "-q", "--detach", "main"]);
        repo.git(&["merge", "-q", "--no-ff", "-m", "Merge", "work"]);
        review(&repo).fires("change/batch-pass", findings).fires("change/progress-not-updated", 1);
    }
}

#[test]
fn a_recorded_run_needs_no_log_entry() {
    let repo = branch();
    let entry = |result: &str| format!("2026-05-12T10:00:00Z `pytest -q` {result}, 1.2 s) at commit 1a2b3c4");
    repo.write("tests/test_shopping.py", "def test_low(): assert True\n")
        .set_feature("P2", json!({"status": "passing", "evidence": entry("passed (exit 0")}));
    review(&repo).only(&[]);
    let repo = branch_after(|repo| repo.write(LOG, "## 2026-05-11\n- Wrote 2 modules.\n"));
    review(repo.set_feature("P1", json!({"status": "failing", "evidence": [PROOF, entry("failed (exit 1")]})))
        .only(&[]);
}

#[test]
fn scope_is_that_of_the_base() {
    let repo = branch_after(|repo| repo.set_feature("P2", json!({"scope": ["pantry/shop*.py"]})));
    review(finish(&repo).write("pantry/shopping.py", "LOW = 2\n").write("docs/shopping.md", "Notes.\n")).only(&[]);
    repo.set_feature("P2", json!({"scope": ["pantry/"]})).append("pantry/stock.py", "LOW = 2\n");
    review(&repo).fires("change/out-of-scope", 1).says("pantry/stock.py");
}

#[test]
fn work_beside_a_feature_in_progress_is_not_held_to_its_scope() {
    let repo = branch_after(|repo| repo.set_feature("P2", json!({"scope": ["pantry/shopping.py"]})));
    review(repo.append("pantry/stock.py", "LOW = 2\n")).only(&[]);
}
