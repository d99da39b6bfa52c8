//! Files as people save them, input past the limits, and what must never leak or run.

use std::process::Stdio;

use serde_json::json;

use crate::support::{FEATURES, POLICY, Repo, Run, SETTINGS};

const EVIDENCE: &str = "features/pass-without-evidence";
const EVERY_REPORT: [&[&str]; 15] = [
    &["check"],
    &["check", "--format", "short"],
    &["check", "--format", "json"],
    &["check", "--format", "sarif"],
    &["check", "--format", "github"],
    &["check", "--format", "gitlab"],
    &["check", "--format", "junit"],
    &["check", "--base", "main", "--format", "markdown"],
    &["check", "--fix", "--dry-run"],
    &["audit"],
    &["audit", "--format", "html"],
    &["audit", "--format", "json"],
    &["status"],
    &["model"],
    &["verify", "--dry-run"],
];

#[test]
fn marks_line_ends_and_utf_16_change_nothing() {
    let repo = Repo::empty();
    repo.copy_in("examples/broken", "").write(POLICY, "fail-on: error\nrules:\n  progress/stale: off\n");
    let files = ["AGENTS.md", "CLAUDE.md", FEATURES, "progress.md", SETTINGS, POLICY, "package.json"]
        .map(|path| (path, repo.read(path)));
    let clean = repo.check(&[]).out;
    let ways: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in ways {
        files.iter().for_each(|(path, text)| _ = repo.write(path, save(text)));
        assert_eq!(repo.check(&[]).out, clean);
    }
}

#[test]
fn bad_bytes_are_named_and_the_rest_is_linted() {
    let repo = Repo::healthy();
    repo.write("pantry/AGENTS.md", b"Caf\xe9\n@gone.md\n")
        .check(&[])
        .only(&["harness/encoding", "instructions/dead-import"]);
    repo.write(POLICY, b"# Caf\xe9\n").run(&[]).exits(2).says("not valid UTF-8");
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let aliases =
        format!("exclude: &a [{}x]\noverrides:\n{}", "x, ".repeat(999), "  - {paths: *a, rules: {}}\n".repeat(999));
    for (path, text, code, reason) in [
        (FEATURES, "[".repeat(100_000), 1, "nesting"),
        (SETTINGS, r#"{"a":"#.repeat(100_000), 1, "nesting"),
        ("AGENTS.md", "x".repeat(33 << 20), 1, "32 MiB"),
        (POLICY, aliases, 2, "aliases"),
        (POLICY, format!("exclude: {}", "[".repeat(100_000)), 2, "nested"),
    ] {
        Repo::healthy().write(path, text).run(&[]).exits(code).says(path).says(reason);
    }
}

#[test]
fn a_huge_line_is_shown_in_part() {
    let features: Vec<_> = (0..3000)
        .map(|n| json!({"id": n, "title": "冷蔵庫".repeat(20), "steps": ["Count to 3"], "passes": n == 2999}))
        .collect();
    let run = Repo::healthy().write(FEATURES, json!(features).to_string()).run(&[]);
    assert!(run.exits(1).says("true").out.len() < 3000);
}

#[test]
fn no_report_holds_a_secret_or_a_control_character() {
    let random = "Vd2LmX9rT4kPw8Nz3bC6hJ1fS5gY0uEa7Rq7";
    let hostile = format!("\x1b]0;x\x07\u{202e}\u{9b} {} ghp_{random}", "padding ".repeat(4));
    let repo = Repo::healthy();
    repo.set_feature(
        "P2",
        json!({"id": hostile, "title": hostile, "status": "passing", "acceptance": ["Looks nice", hostile]}),
    );
    repo.set_feature(
        "P1",
        json!({"verification_command": format!("echo ghp_{random}"), "status": "blocked", "notes": hostile}),
    );
    repo.edit_json(SETTINGS, |it| it["permissions"]["deny"] = json!([format!("Write({hostile})")]));
    repo.append("AGENTS.md", &format!("\n{hostile} Read `pantry/gone.py`.\n")).append("progress.md", &hostile);
    for arguments in EVERY_REPORT {
        let run = repo.run(arguments);
        assert!(run.code < 2 && !run.out.is_empty(), "{arguments:?}: {}", run.err);
        for forbidden in [&random[..6], &random[20..], "\x1b", "\x07", "\u{202e}", "\u{9b}"] {
            run.hides(forbidden);
        }
    }
    repo.run(&["--write-baseline"]);
    assert!(!repo.read(".harness-lint-baseline.json").contains(&random[..6]));
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_root_or_private_is_read_or_written() {
    let repo = Repo::healthy();
    repo.write("../outside.md", "PRIVATE @gone.md").write(".env", "PRIVATE @gone.md").write(".gitignore", ".env");
    for (link, target) in [
        ("a/AGENTS.md", "../../outside.md"),
        ("b/AGENTS.md", "../.env"),
        ("c/AGENTS.md", "../.git/config"),
        ("d/up", "../.."),
    ] {
        std::fs::create_dir(repo.root.join(&link[..1])).unwrap();
        std::os::unix::fs::symlink(target, repo.root.join(link)).unwrap();
    }
    repo.append("CLAUDE.md", "@../outside.md\n@d/up/outside.md\n@./.env\n")
        .check(&[])
        .only(&["harness/unreadable"])
        .fires("harness/unreadable", 3);
    repo.run(&["model"]).hides("PRIVATE");
    std::os::unix::fs::symlink("../outside.md", repo.root.join(".harness-lint-baseline.json")).unwrap();
    repo.run(&["--write-baseline"]).exits(2);
    assert_eq!(repo.read("../outside.md"), "PRIVATE @gone.md");
}

#[cfg(unix)]
#[test]
fn the_repositorys_git_configuration_runs_nothing() {
    let repo = Repo::healthy();
    repo.write("mark.sh", "#!/bin/sh\ntouch ../ran\ncat\n").write(".gitattributes", "* filter=x diff=x\n").commit();
    for key in [
        "core.fsmonitor",
        "core.pager",
        "filter.x.clean",
        "filter.x.smudge",
        "diff.x.textconv",
        "diff.external",
        "gpg.program",
    ] {
        repo.git(&["config", key, "./mark.sh"]);
    }
    repo.git(&["config", "log.showSignature", "true"]);
    repo.append("progress.md", "\n").append("pantry/stock.py", "\n");
    EVERY_REPORT.iter().for_each(|arguments| assert!(repo.run(arguments).code < 2));
    assert!(!repo.scratch.path().join("ran").exists());
}

#[test]
fn a_git_that_is_absent_or_refuses_is_never_a_pass() {
    let repo = Repo::healthy();
    Run::of(repo.binary().env("PATH", repo.scratch.path()), "").exits(2).says("cannot run git");
    Run::of(repo.binary().env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"), "").exits(2).says("safe.directory");
    // With no log to date, only an untracked file calls for git.
    repo.remove("progress.md").commit().write("pantry/AGENTS.md", "@gone.md");
    Run::of(repo.binary().env("PATH", repo.scratch.path()), "").exits(2).says("cannot run git");
    repo.write(".git/index", "rubbish").run(&[]).exits(2).says("index");
}

#[test]
fn every_kind_of_work_tree_is_listed() {
    let repo = Repo::healthy();
    repo.set_feature("P1", json!({"evidence": ""})).write("pantry/AGENTS.md", "@gone.md").commit();
    repo.git(&["worktree", "add", "-q", "../linked"]);
    repo.git(&["update-index", "--split-index", "--index-version", "4"]);
    let wide = Repo::empty();
    wide.git(&["init", "-q", "--object-format=sha256"]);
    wide.copy_in("examples/healthy", "")
        .set_feature("P1", json!({"evidence": ""}))
        .write("pantry/AGENTS.md", "@gone.md")
        .commit();
    for run in [repo.check(&[]), repo.check(&["../linked"]), wide.check(&[])] {
        run.only(&[EVIDENCE, "instructions/dead-import"]);
    }
}

#[test]
fn a_large_tree_still_sees_its_untracked_files() {
    let repo = Repo::healthy();
    (0..2100).for_each(|number| _ = repo.write(&format!("data/{number}.txt"), ""));
    repo.append("AGENTS.md", "\nRead `pantry/later.py`.\n").commit().check(&[]).only(&["instructions/dead-path"]);
    repo.write("pantry/later.py", "")
        .write("data/AGENTS.md", "@gone.md")
        .check(&[])
        .only(&["instructions/dead-import"]);
}

#[test]
fn without_git_the_walk_skips_what_git_would() {
    let repo = Repo::empty();
    repo.copy_in("examples/healthy", "")
        .write(".gitignore", "out/")
        .write("out/AGENTS.md", "@gone.md")
        .write("node_modules/a/AGENTS.md", "@gone.md");
    Run::of(repo.binary().env("PATH", "").args(["--format", "json"]), "").exits(0).only(&[]);
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    let (repo, (reader, writer)) = (Repo::healthy(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = repo.set_feature("P1", json!({"evidence": ""})).binary();
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
}
