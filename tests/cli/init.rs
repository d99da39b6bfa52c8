//! `init` on each stack, and beside files that are there already.

use crate::support::{FEATURES, POLICY, Repo, SETTINGS};

type Files = &'static [(&'static str, &'static str)];

const NODE: Files = &[
    ("package.json", r#"{"description": "Sells tickets for a river.", "scripts": {"dev": "vite", "test": "vitest"}}"#),
    ("pnpm-lock.yaml", ""),
    ("src/main.ts", ""),
];
const PYPROJECT: &str = "[project]\nname = \"ferry\"\ndescription = \"Sells tickets for a river.\"\n\
    [project.optional-dependencies]\ndev = [\"pytest\", \"ruff\"]\n[project.scripts]\nferry = \"ferry:main\"\n";
const CARGO: &str = "[package]\nname = \"ferry\"\ndescription = \"Sells tickets for a river.\"\n";
const README: (&str, &str) = ("README.md", "# ferry\n\nSells tickets for a river.\n");

fn project(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::empty();
    for (path, text) in files {
        repo.write(path, text);
    }
    repo.commit();
    repo
}

#[test]
fn each_stack_gets_its_own_commands_and_a_clean_check() {
    let stacks: [(Files, &[&str]); 7] = [
        (NODE, &["pnpm install", "pnpm run dev", "pnpm test"]),
        (&[("pyproject.toml", PYPROJECT), ("uv.lock", "")], &["uv sync --extra dev", "uv run pytest", "uv run ferry"]),
        (&[("pyproject.toml", PYPROJECT), ("poetry.lock", "")], &["poetry run pytest", "poetry run ruff check ."]),
        (
            &[("requirements.txt", "pytest==8\n"), ("main.py", ""), README],
            &[".venv/bin/pytest", ".venv/bin/python main.py"],
        ),
        (&[("Cargo.toml", CARGO), ("src/main.rs", "")], &["cargo run", "cargo test"]),
        (&[("go.mod", "module a.example/ferry/v2\n"), ("cmd/ferry/main.go", ""), README], &["go run ./cmd/ferry"]),
        (
            &[("Cargo.toml", CARGO), ("Makefile", "test:\n\tx\n"), ("justfile", "lint:\n  x\n")],
            &["make test", "just lint"],
        ),
    ];
    for (files, commands) in stacks {
        let repo = project(files);
        repo.run(&["init"]).exits(0).says("Only you can do these");
        let instructions = repo.read("AGENTS.md");
        assert!(commands.iter().all(|command| instructions.contains(&format!("`{command}`"))), "{instructions}");
        assert_eq!(repo.read("CLAUDE.md"), "@AGENTS.md\n");
        repo.check(&[]).exits(0).only(&[]);
    }
}

#[test]
fn nothing_is_invented() {
    let package = r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#;
    let repo = project(&[("package.json", package), ("engine/a.js", "")]);
    repo.run(&["init"]).exits(0).says("what the project does").says("give the test command").says("engine/");
    assert!(!repo.read("AGENTS.md").contains("npm test") && repo.read(FEATURES).contains("\"features\": []"));
    repo.check(&[]).exits(0).only(&["cold-start/what", "cold-start/verify"]);

    let empty = Repo::empty();
    empty.run(&["init"]).exits(0);
    assert!(!empty.root.join("init.sh").exists());
    empty.check(&[]).exits(0);
}

#[test]
fn the_settings_allow_the_checks_and_no_more() {
    let repo = project(NODE);
    repo.run(&["init"]).exits(0);
    let decision = |tool, input| repo.run(&["can", tool, input, "--format", "json"]).json()["decision"].clone();
    let calls = [("Bash", "pnpm test a.ts"), ("Bash", "pnpm add x"), ("Bash", "git push"), ("Read", ".env")];
    assert_eq!(calls.map(|(tool, input)| decision(tool, input)), ["allow", "default", "deny", "deny"]);
}

#[test]
fn long_running_work_gets_its_files() {
    let repo = project(NODE);
    repo.write("tests/main.test.ts", "");
    repo.run(&["init", "--policy", "long-running"]).exits(0).says("session-handoff.md").says("evaluator-rubric.md");
    assert!(
        repo.read(POLICY).contains("[long-running]") && repo.read("clean-state-checklist.md").contains("pnpm test")
    );
    repo.check(&[]).exits(0).only(&[]);
}

#[test]
fn a_dry_run_shows_the_files_and_writes_none() {
    let repo = project(NODE);
    repo.run(&["init", "--dry-run", "--hooks"]).exits(0).says("Would write AGENTS.md").says("- Test: `pnpm test`");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn existing_instructions_name_the_files_and_stay_as_they_are() {
    let repo = project(NODE);
    repo.write("CLAUDE.md", "Read `docs/claude-progress.txt`. Run `./scripts/init.sh`.\n- Never edit `src/`.\n")
        .commit();
    repo.run(&["init"]).exits(0).says("Kept CLAUDE.md").says("tell the agent to use feature_list.json");
    assert!(
        repo.read("docs/claude-progress.txt").contains("Next steps") && repo.read(SETTINGS).contains("Edit(/src/**)")
    );
    assert!(repo.read("scripts/init.sh").contains("cd \"$(dirname \"$0\")/..\""));
    assert!(["AGENTS.md", "progress.md", "init.sh"].iter().all(|path| !repo.root.join(path).exists()));
    assert_eq!(repo.git(&["diff", "--name-only"]), "");
    repo.commit().run(&["init"]).exits(0).says("No file is missing");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn hooks_are_the_one_edit() {
    let repo = Repo::healthy();
    repo.run(&["init", "--hooks"]).exits(0).says("Added the hooks to .claude/settings.json");
    assert!(repo.read(SETTINGS).contains("harness-lint hook") && repo.read(SETTINGS).contains("Bash(git push *)"));
    repo.run(&["init", "--hooks"]).exits(0).says("No file is missing");
    repo.write(SETTINGS, "{").run(&["init", "--hooks"]).exits(2);
    assert_eq!(repo.read(SETTINGS), "{");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link_that_leaves_the_root() {
    let repo = project(NODE);
    let outside = repo.scratch.path().join("outside");
    std::fs::create_dir(&outside).unwrap();
    std::os::unix::fs::symlink(&outside, repo.root.join(".claude")).unwrap();
    std::os::unix::fs::symlink(outside.join("log"), repo.root.join("progress.md")).unwrap();
    repo.run(&["init"]).exits(0).says("Kept progress.md");
    assert_eq!(std::fs::read_dir(outside).unwrap().count(), 0);
}
