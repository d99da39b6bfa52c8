//! Times the whole process, from start to exit, on generated inputs or on the folders that are given.
//!
//!     cargo bench                       every group
//!     cargo bench -- scale scripts      some of: rival, scale, scripts, base, agent, audit
//!     cargo bench -- ~/src/project      any folder, beside agnix if it is on PATH

mod editor;
mod inputs;
mod measure;

use std::path::Path;

use inputs::Repo;
use measure::{Job, compare};

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let groups: [(&str, fn()); 6] =
        [("rival", rival), ("scale", scale), ("scripts", scripts), ("base", base), ("agent", agent), ("audit", audit)];
    println!("{:58} {:>10} {:>10}", "", "median", "peak");
    for (_, run) in groups.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wish| wish == name)) {
        run();
    }
    for folder in wanted.iter().filter(|wish| !groups.iter().any(|(name, _)| name == wish)) {
        beside_agnix(folder, Path::new(folder));
    }
}

fn beside_agnix(title: &str, root: &Path) {
    let agnix = Job::new("agnix", "agnix", root, &["."]);
    let floor =
        Job::new("git ls-files, the floor", "git", root, &["ls-files", "--cached", "--others", "--exclude-standard"]);
    compare(title, [Job::ours(root, &["check"]), agnix, floor].into_iter().filter(Job::can_start));
}

fn rival() {
    beside_agnix("300 files", Repo::new().sources(300).commit().root());
    beside_agnix("28,000 files", Repo::new().sources(28_000).commit().root());
}

/// Each input at one size and at ten times that.
fn scale() {
    type Grow = fn(&Repo, usize) -> &Repo;
    let every_command: &[&[&str]] = &[
        &["check"],
        &["check", "--format", "short"],
        &["check", "--format", "json"],
        &["check", "--format", "sarif"],
        &["check", "--format", "github"],
        &["check", "--format", "gitlab"],
        &["check", "--format", "junit"],
        &["check", "--format", "markdown"],
        &["check", "--base", "HEAD"],
        &["check", "--fix", "--dry-run"],
        &["audit"],
        &["audit", "--format", "html"],
        &["status"],
        &["model"],
        &["verify", "--dry-run"],
    ];
    let some_commands: &[&[&str]] = &[&["check"], &["check", "--format", "json"], &["audit"]];
    let inputs: [(&str, usize, Grow, _); 4] = [
        ("features, with 100 bytes of log each", 10_000, Repo::features, every_command),
        ("nested instruction files", 1000, Repo::nested_instructions, some_commands),
        ("permission rules", 1000, Repo::permission_rules, some_commands),
        ("dead paths", 1000, Repo::dead_paths, some_commands),
    ];
    for (what, size, grow, commands) in inputs {
        let sizes = [size, size * 10].map(|size| (size, Repo::new()));
        for (size, repo) in &sizes {
            grow(repo, *size).commit();
        }
        for arguments in commands {
            let jobs = sizes.iter().map(|(size, repo)| Job::ours(repo.root(), arguments).named(size));
            compare(&format!("{what}: {}", arguments.join(" ")), jobs);
        }
    }
}

fn scripts() {
    for (title, features, scripts) in [("a small repository", 20, 10), ("10,000 features", 10_000, 1)] {
        let (plain, scripted) = (Repo::new(), Repo::new());
        plain.sources(300).features(features).commit();
        scripted.sources(300).features(features).scripts(scripts).commit();
        let with_scripts = Job::ours(scripted.root(), &["check"]).named(format_args!("with {scripts} more in Rhai"));
        compare(title, [Job::ours(plain.root(), &["check"]), with_scripts]);
    }
}

fn base() {
    for (files, commits) in [(300, 3), (28_000, 100)] {
        let repo = Repo::new();
        repo.sources(files).features(20).commit().branch(commits);
        let jobs = [&["check"][..], &["check", "--base", "main"]].map(|arguments| Job::ours(repo.root(), arguments));
        compare(&format!("{files} files, a branch of {commits} commits"), jobs);
    }
}

fn agent() {
    let repo = Repo::new();
    let root = repo.sources(300).commit().root();
    let event = |name: &str| {
        let edited = serde_json::json!({"file_path": root.join("feature_list.json")});
        let event = serde_json::json!({"hook_event_name": name, "session_id": "s", "cwd": root, "tool_name": "Edit", "tool_input": edited});
        Job::ours(root, &["hook"]).named(name).with_input(event.to_string())
    };
    compare("hook, 300 files", ["SessionStart", "PostToolUse", "Stop"].map(event));
    editor::time_edits(Repo::new().sources(28_000).commit().root());
}

fn audit() {
    let folder = tempfile::tempdir().unwrap();
    let names: Vec<_> = (0..1000).map(|number| format!("r{number}")).collect();
    let model = Repo::new();
    model.sources(30).features(20).commit();
    names.iter().for_each(|name| inputs::copy(model.root(), &folder.path().join(name)));
    let arguments: Vec<_> = std::iter::once("audit").chain(names.iter().map(String::as_str)).collect();
    compare("1,000 small repositories", [Job::ours(folder.path(), &arguments).named("audit")]);
}
