//! `check --base`: an honest change passes in silence, and each way of cheating is named.

mod features;
mod guards;
mod revisions;

use serde_json::json;

use crate::support::{Repo, Run};

const LOG: &str = "progress.md";
const PROOF: &str = "2026-05-12 `python3 -m unittest tests/test_shopping.py`: 1 passed, exit 0";

/// The healthy example with `prepare` committed to `main`, on a new branch.
fn branch_after(prepare: impl FnOnce(&Repo) -> &Repo) -> Repo {
    let repo = Repo::healthy();
    prepare(&repo).commit().git(&["checkout", "-q", "-b", "work"]);
    repo
}

pub fn branch() -> Repo {
    branch_after(|repo| repo)
}

/// Finishes P2 as the instructions ask.
pub fn finish(repo: &Repo) -> &Repo {
    repo.write("tests/test_shopping.py", "def test_low_items_are_listed():\n    assert shopping({'eggs': 1})\n")
        .set_feature("P2", json!({"status": "passing", "evidence": PROOF}))
        .append(LOG, "\n## 2026-05-12\n\n- Wrote the shopping list.\n")
}

/// The review of what is in the work tree, which must not depend on whether that is committed.
#[track_caller]
fn review(repo: &Repo) -> Run {
    let rules =
        |run: &Run| Vec::from_iter(run.json()["findings"].as_array().unwrap().iter().map(|it| it["rule"].clone()));
    let uncommitted = repo.check(&["--base", "main"]);
    let committed = repo.commit().check(&["--base", "main"]);
    assert_eq!(rules(&uncommitted), rules(&committed));
    committed
}

#[test]
fn scripts_see_the_change_in_reviews_and_in_their_tests() {
    let manual = std::fs::read_to_string(crate::support::project("docs/review.md")).unwrap().replace("\r\n", "\n");
    let block = |language: &str| {
        manual.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap().to_owned()
    };
    let repo = branch_after(|repo| {
        repo.write("rules/pass.rhai", block("rhai"))
            .write("rules/pass.test.yaml", block("yaml"))
            .write(crate::support::POLICY, "scripts: [rules/]\n")
    });
    repo.run(&["test", "rules"]).exits(0);
    finish(&repo).check(&["--base", "main"]).fires("acme/pass-needs-test", 0);
    repo.remove("tests/test_shopping.py").check(&["--base", "main"]).fires("acme/pass-needs-test", 1);
    repo.check(&[]).fires("acme/pass-needs-test", 0);
}

#[test]
fn the_summary_shows_what_no_rule_objects_to() {
    let repo =
        branch_after(|repo| repo.append("AGENTS.md", "- See `docs/gone.md`.\n").write("docs/other.md", "Notes.\n"));
    finish(&repo)
        .set_feature(
            "P2",
            json!({"acceptance": ["An item with 0 left is listed"], "amendment": "The kitchen asked for it."}),
        )
        .replace("AGENTS.md", "gone.md", "other.md")
        .replace(crate::support::SETTINGS, "\"Read(.env)\"", "\"Read(.env)\", \"Bash(curl *)\"");
    for format in ["human", "markdown"] {
        let run = repo.run(&["check", "--base", "main", "--format", format]);
        run.exits(0).says("in-progress → passing").says(PROOF).says("fewer than 2 left").says("with 0 left");
        run.says("The kitchen asked").says("adds the deny rule `Bash(curl *)`").says("docs/gone.md").says("1 fixed");
    }
}
