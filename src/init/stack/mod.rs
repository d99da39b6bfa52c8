//! What a repository is built with, and the commands that its own files vouch for.

mod node;
mod python;
mod toml;

use std::collections::BTreeMap;

pub use self::python::MAKE_VENV;
use crate::model::Harness;
use crate::model::runners::{Manifest, Runner};
use crate::snapshot::Snapshot;
use crate::text::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    Install,
    Start,
    Build,
    Lint,
    Types,
    Test,
    EndToEnd,
}

impl Job {
    const ALL: [Self; 7] =
        [Self::Install, Self::Start, Self::Build, Self::Lint, Self::Types, Self::Test, Self::EndToEnd];

    pub fn title(self) -> &'static str {
        ["Install", "Start", "Build", "Lint", "Check types", "Test", "Test end to end"][self as usize]
    }

    /// The names that scripts and targets have for it, the likeliest first.
    fn target_names(self) -> &'static [&'static str] {
        match self {
            // `make install` puts the program on the system.
            Self::Install => &["setup", "bootstrap", "deps"],
            Self::Start => &["dev", "start", "run", "serve"],
            Self::Build => &["build"],
            Self::Lint => &["lint"],
            Self::Types => &["typecheck", "type-check", "check-types", "check:types"],
            Self::Test => &["test", "tests", "test:unit"],
            Self::EndToEnd => &["test:e2e", "test-e2e", "e2e", "test:integration", "test-integration"],
        }
    }
}

/// One language's part of a project, or all of them together.
#[derive(Default)]
pub struct Stack {
    /// Such as "Node with pnpm".
    pub tools: Vec<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub commands: BTreeMap<Job, Vec<String>>,
}

impl Stack {
    pub fn detect(harness: &Harness) -> Self {
        let snapshot = &harness.snapshot;
        let mut stack = Self::default();
        for part in
            [node::detect(snapshot), python::detect(snapshot), rust(snapshot), go(snapshot)].into_iter().flatten()
        {
            stack.tools.extend(part.tools);
            stack.name = stack.name.or(part.name);
            stack.description = stack.description.or(part.description);
            part.commands.into_iter().for_each(|(job, lines)| stack.commands.entry(job).or_default().extend(lines));
        }
        for (runner, program) in [(Runner::Task, "task"), (Runner::Make, "make"), (Runner::Just, "just")] {
            if let Some(manifest) = harness.runners.manifest(runner, "") {
                stack.prefer_targets(&manifest, program);
            }
        }
        stack
    }

    pub fn commands_for(&self, jobs: &[Job]) -> impl Iterator<Item = &str> {
        jobs.iter().filter_map(|job| self.commands.get(job)).flatten().map(String::as_str)
    }

    fn of(tool: impl Into<String>) -> Self {
        Self { tools: vec![tool.into()], ..Self::default() }
    }

    fn add(&mut self, job: Job, command: impl Into<String>) {
        self.commands.entry(job).or_default().push(command.into());
    }

    /// A target is how the project's own people do the job.
    fn prefer_targets(&mut self, manifest: &Manifest, program: &str) {
        self.tools.push(program.to_owned());
        for job in Job::ALL {
            if let Some(target) = job.target_names().iter().find(|name| manifest.targets.contains(**name)) {
                self.commands.insert(job, vec![format!("{program} {target}")]);
            }
        }
    }
}

/// The text of a listed file.
fn text(snapshot: &Snapshot, path: &str) -> Option<String> {
    snapshot.read_listed(path).ok().map(|source| source.text.clone())
}

/// Whether `name` can stand in a command line and a code span as it is.
pub fn is_plain(name: &str) -> bool {
    let is_safe = |character: char| character.is_alphanumeric() || "._-/".contains(character);
    !name.is_empty() && !name.starts_with('-') && name.chars().all(is_safe)
}

fn rust(snapshot: &Snapshot) -> Option<Stack> {
    let manifest = text(snapshot, "Cargo.toml")?;
    let field = |key| toml::string(&manifest, &["package", "workspace.package"], key);
    let mut stack = Stack { name: field("name"), description: field("description"), ..Stack::of("Rust") };
    let scope = if toml::has_table(&manifest, "workspace") { " --workspace" } else { "" };
    stack.add(Job::Install, "cargo fetch");
    stack.add(Job::Build, format!("cargo build{scope}"));
    stack.add(Job::Lint, format!("cargo clippy{scope} --all-targets"));
    stack.add(Job::Test, format!("cargo test{scope}"));
    // With several programs, `cargo run` needs to be told which.
    let has_others = snapshot.exists("src/bin") || manifest.matches("[[bin]]").count() > 1;
    if snapshot.exists("src/main.rs") && (!has_others || field("default-run").is_some()) {
        stack.add(Job::Start, "cargo run");
    }
    Some(stack)
}

fn go(snapshot: &Snapshot) -> Option<Stack> {
    let manifest = text(snapshot, "go.mod")?;
    let module = manifest.lines().find_map(|line| line.strip_prefix("module ")?.split_whitespace().next());
    let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let name = module.and_then(|path| path.trim_matches('"').rsplit('/').find(|part| !is_version(part)));
    let mut stack = Stack { name: name.map(str::to_owned), ..Stack::of("Go") };
    stack.add(Job::Install, "go mod download");
    stack.add(Job::Build, "go build ./...");
    stack.add(Job::Lint, "go vet ./...");
    stack.add(Job::Test, "go test ./...");
    let mut programs = snapshot.files_below("cmd").filter(|path| paths::file_name(path) == "main.go" && is_plain(path));
    if snapshot.exists("main.go") {
        stack.add(Job::Start, "go run .");
    } else if let (Some(only), None) = (programs.next(), programs.next()) {
        stack.add(Job::Start, format!("go run ./{}", paths::parent(only)));
    }
    Some(stack)
}
