//! The shapes that a repository may have.

use serde_json::json;

use super::{branch, branch_after, finish, review};
use crate::support::{FEATURES, POLICY, Repo, Run};

const UNPROVEN: &str = "features/pass-without-evidence";

fn cheat(repo: &Repo) -> &Repo {
    finish(repo).set_feature("P2", json!({"evidence": ""}))
}

fn check_in(repo: &Repo, folder: &str, base: &str) -> Run {
    Run::of(repo.binary().current_dir(repo.root.join(folder)).args(["check", "--format", "json", "--base", base]), "")
}

#[test]
fn a_size_that_grew_is_new() {
    let repo = branch_after(|repo| repo.append("AGENTS.md", &"Filler.\n".repeat(120)));
    review(repo.replace("AGENTS.md", "Filler.\nFiller.\nFiller.\nFiller.\nFiller.\nFiller.\n", &"Text.\n".repeat(5)))
        .only(&[]);
    review(repo.append("AGENTS.md", &"More.\n".repeat(30))).only(&["instructions/too-long"]);
}

#[test]
fn of_two_like_findings_the_added_one_is_new() {
    let repo = branch_after(|repo| repo.append("AGENTS.md", "\nRead `tests/gone.py`.\n"));
    let found = review(repo.replace("AGENTS.md", "## Layout\n", "## Layout\n- See `tests/gone.py`.\n"))
        .found("instructions/dead-path");
    assert_eq!(found.iter().map(|it| it["state"].as_str().unwrap()).collect::<Vec<_>>(), ["new", "existing"]);
}

#[test]
fn the_policy_is_that_of_the_revision_and_the_change_starts_at_the_merge_base() {
    let repo = branch();
    repo.git(&["checkout", "-q", "main"]);
    repo.write(POLICY, "rules: {change/progress-not-updated: error}\n").commit().git(&["checkout", "-q", "work"]);
    repo.set_feature("P2", json!({"status": "not_started"}));
    review(&repo).only(&["change/progress-not-updated"]).exits(1);
}

#[test]
fn a_merge_that_waits_for_its_commit_is_not_part_of_the_change() {
    let repo = branch();
    repo.write("notes.txt", "Notes.\n").commit().git(&["checkout", "-q", "main"]);
    cheat(&repo).commit().git(&["checkout", "-q", "work"]);
    repo.git(&["merge", "-q", "--no-commit", "main"]);
    repo.check(&["--base", "main"]).only(&[]);
}

#[test]
fn it_works_in_a_linked_work_tree_and_in_a_subfolder() {
    let repo = branch();
    cheat(&repo).commit().git(&["worktree", "add", "-q", "--detach", "../linked"]);
    check_in(&repo, "../linked", "main").only(&[UNPROVEN]);

    let repo = Repo::empty();
    repo.copy_in("examples/healthy", "apps/pantry").write("apps/other/AGENTS.md", "- Never edit `a`.\n").commit();
    repo.edit_json("apps/pantry/feature_list.json", |list| drop(list["features"].as_array_mut().unwrap().pop()));
    repo.remove("apps/other/AGENTS.md")
        .commit()
        .check(&["--base", "HEAD~", "apps/pantry"])
        .only(&["change/feature-removed"]);
}

#[test]
fn a_shallow_clone_is_told_the_command_that_mends_it() {
    let repo = branch();
    cheat(&repo).commit().git(&["clone", "-q", "--no-local", "--depth", "1", ".", "../clone"]);
    let run = check_in(&repo, "../clone", "origin/main");
    let advice = run.exits(2).says("fetch-depth: 0").err.split('`').find(|part| part.starts_with("git fetch")).unwrap();
    repo.git(&["-C", "../clone"].into_iter().chain(advice.split(' ').skip(1)).collect::<Vec<_>>());
    check_in(&repo, "../clone", "origin/main").only(&[UNPROVEN]);
    check_in(&repo, "../clone", "main").exits(2).says("Did you mean `origin/main`?");
}

#[test]
fn what_is_not_one_revision_is_refused() {
    let repo = branch();
    for base in ["--base=--output=x", "--base=main..work", "--base=", "--base=main:AGENTS.md"] {
        repo.run(&["check", base]).exits(2);
    }
    Repo::empty().run(&["check", "--base", "main"]).exits(2).says("needs a git repository");
}

#[test]
fn an_ignored_list_stands_on_both_sides() {
    let repo = Repo::empty();
    repo.copy_in("examples/healthy", "").write(".gitignore", "feature_list.json\nprogress.md\n").commit();
    cheat(&repo).check(&["--base", "main"]).only(&[]).fires(UNPROVEN, 1);
}

#[test]
fn line_ends_and_fresh_timestamps_are_no_edit() {
    let repo = branch_after(|repo| repo.append("AGENTS.md", "- Never edit `pantry/`.\n"));
    repo.write("pantry/stock.py", repo.read("pantry/stock.py").replace("\r\n", "\n").replace('\n', "\r\n"));
    repo.write("pantry/__main__.py", repo.read("pantry/__main__.py")).check(&["--base", "main"]).only(&[]);
}

#[test]
fn an_edit_that_git_is_told_to_overlook_still_counts() {
    let repo = branch();
    repo.git(&["update-index", "--assume-unchanged", FEATURES]);
    cheat(&repo).check(&["--base", "main"]).only(&[UNPROVEN]);
}

#[test]
fn nothing_is_written_and_no_filter_runs() {
    let repo = branch_after(|repo| repo.write(".gitattributes", "* filter=mark diff=mark\n"));
    for key in ["filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "diff.external"] {
        repo.git(&["config", key, "touch marker"]);
    }
    let index = || std::fs::read(repo.root.join(".git/index")).unwrap();
    let before = index();
    finish(&repo).check(&["--base", "main"]).exits(0);
    assert!(index() == before && !repo.root.join("marker").exists());
}

#[test]
fn a_sparse_checkout_deletes_nothing() {
    let repo = branch_after(|repo| repo.write("web/feature_list.json", repo.read(FEATURES)));
    repo.git(&["sparse-checkout", "set", "pantry", "tests", ".claude"]);
    repo.check(&["--base", "main"]).only(&[]);
}

#[test]
fn a_partial_clone_is_told_the_command_that_mends_it() {
    let repo = branch();
    cheat(&repo).commit().git(&["config", "uploadpack.allowFilter", "true"]);
    repo.git(&["clone", "-q", "--no-local", "--filter=blob:none", ".", "../clone"]);
    check_in(&repo, "../clone", "origin/main").exits(2).says("git fetch --refetch --no-filter");
    repo.git(&["-C", "../clone", "fetch", "-q", "--refetch", "--no-filter"]);
    check_in(&repo, "../clone", "origin/main").only(&[UNPROVEN]);
}
