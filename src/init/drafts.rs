//! The text of each file that `init` writes.

use serde_json::{Value, json};

use super::layout::Part;
use super::stack::{Job, MAKE_VENV, Stack};
use crate::model::Harness;
use crate::model::discovery::{Companion, Kind};
use crate::model::instructions::Forbidden;
use crate::text::{clip, paths};

const CHECKS: [Job; 3] = [Job::Lint, Job::Types, Job::Test];

/// Where each file is or will be.
pub struct Names {
    pub features: String,
    pub log: String,
    pub script: String,
    pub checklist: String,
    pub handoff: String,
    pub rubric: String,
}

pub struct Drafts<'a> {
    pub harness: &'a Harness,
    pub stack: &'a Stack,
    pub names: &'a Names,
    pub is_long_running: bool,
}

impl Names {
    /// The file that is there, else the one that the instructions name, else the usual one.
    pub fn find(harness: &Harness) -> Self {
        let name = |kind, existing: Option<&str>, usual: &str| {
            let unreadable = || harness.unreadable.iter().find(|file| file.kind == kind).map(|file| file.path.clone());
            let named = existing.map(str::to_owned).or_else(unreadable).or_else(|| harness.named_path(kind));
            named.unwrap_or_else(|| usual.to_owned())
        };
        let companion = |it, usual| name(Kind::Companion(it), harness.companions(it).next().map(|it| &*it.path), usual);
        Self {
            features: name(Kind::Features, harness.lists.first().map(|list| list.path()), "feature_list.json"),
            log: name(Kind::Progress, harness.logs.first().map(|log| log.path()), "progress.md"),
            script: companion(Companion::Init, "init.sh"),
            checklist: companion(Companion::Checklist, "clean-state-checklist.md"),
            handoff: companion(Companion::Handoff, "session-handoff.md"),
            rubric: companion(Companion::Rubric, "evaluator-rubric.md"),
        }
    }

    fn fill(&self, template: &str) -> String {
        let blanks = [
            ("{features}", &self.features),
            ("{log}", &self.log),
            ("{checklist}", &self.checklist),
            ("{handoff}", &self.handoff),
            ("{rubric}", &self.rubric),
        ];
        // A checkout on Windows may have given the templates other line ends.
        blanks.iter().fold(template.replace('\r', ""), |text, (blank, path)| text.replace(blank, path))
    }

    fn is_powershell(&self) -> bool {
        paths::extension(&self.script) == Some("ps1")
    }
}

impl Drafts<'_> {
    /// The command that runs the start-up script, if there is one or there is anything for it to do.
    fn script_call(&self) -> Option<String> {
        let is_there = self.harness.snapshot.exists(&self.names.script) || self.script().is_some();
        is_there.then(|| format!("./{}", self.names.script))
    }

    pub fn instructions(&self, title: &str, description: Option<&str>, parts: &[Part]) -> String {
        let section = |heading: &str, items: String| (!items.is_empty()).then(|| format!("## {heading}\n{items}"));
        let layout = parts.iter().map(|part| format!("- `{}`: {}.\n", part.path, part.role));
        let jobs =
            self.stack.commands.iter().map(|(job, lines)| format!("- {}: `{}`\n", job.title(), lines.join(" && ")));
        let set_up = self.script_call().map(|call| format!("- Set up a fresh clone: `{call}`\n"));
        let long = if self.is_long_running { include_str!("templates/workflow-long.md") } else { "" };
        let blocks = [
            Some(format!("# {}\n", clip(title, 80))),
            section("Overview", description.map(|text| format!("{}\n", clip(text, 400))).unwrap_or_default()),
            section("Layout", layout.collect()),
            section("Commands", set_up.into_iter().chain(jobs).collect()),
            Some(self.names.fill(&[include_str!("templates/workflow.md"), long].concat())),
            Some(self.names.fill(include_str!("templates/boundaries.md"))),
        ];
        blocks.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    /// Allows the project's own checks, and denies its secrets and what its instructions forbid.
    pub fn settings(&self) -> String {
        let checks = self.stack.commands_for(&[Job::Build, Job::Lint, Job::Types, Job::Test, Job::EndToEnd]);
        let mut allow: Vec<_> =
            checks.map(str::to_owned).chain(self.script_call()).map(|it| format!("Bash({it})")).collect();
        // A test command takes the name of a test. What follows a task runner's target is more targets.
        let takes_names = |line: &&str| !["make ", "just ", "task "].iter().any(|runner| line.starts_with(runner));
        for test in self.stack.commands_for(&[Job::Test]).filter(takes_names) {
            allow.retain(|rule| *rule != format!("Bash({test})"));
            allow.push(format!("Bash({} *)", test.trim_end_matches(" ./...")));
        }
        allow.push("Bash(harness-lint check)".to_owned());
        let mut deny: indexmap::IndexSet<_> =
            ["Read(.env)", "Read(.env.*)", "Bash(git push *)"].map(str::to_owned).into();
        let secrets =
            self.harness.secret_files().into_iter().filter(|path| !paths::file_name(path).starts_with(".env."));
        deny.extend(secrets.map(|path| format!("Read({})", paths::file_name(&path))));
        let general = self.harness.general_instructions();
        // Which uses of a forbidden command are meant is for the owner to say.
        let bans = general.iter().flat_map(|file| file.boundaries()).map(|boundary| &boundary.forbidden);
        deny.extend(bans.filter(|it| matches!(it, Forbidden::Editing(_))).map(|it| it.as_rule(&self.harness.snapshot)));
        pretty(&json!({"permissions": {"allow": allow, "deny": deny}}))
    }

    /// Empty, since only the owner knows the work. Unattended runs need a first feature, and get a true one.
    pub fn features(&self) -> String {
        let first = self.script_call().filter(|_| self.is_long_running).map(|call| {
            json!({
                "id": "F1",
                "title": "A fresh clone sets itself up",
                "status": "not_started",
                "acceptance": [format!("`{call}` exits with status 0 in a fresh clone")],
                "verification_command": call,
                "evidence": "",
            })
        });
        let shape = "Each feature has an id, a title, a status (not_started, in_progress, blocked or passing), \
            a list of acceptance criteria, a verification_command and, once it passes, evidence.";
        pretty(&json!({"about": shape, "features": Vec::from_iter(first)}))
    }

    pub fn log(&self) -> String {
        let today = self.harness.snapshot.surroundings.today();
        let done = "Wrote the missing harness files with harness-lint init. Nothing was run.";
        let next = match self.harness.features().next() {
            Some(_) => format!("Take the next feature from {}.", self.names.features),
            None => format!("List the work in {}.", self.names.features),
        };
        match paths::extension(&self.names.log) {
            Some("json") => pretty(&json!({"entries": [{"date": today, "completed": [done], "next": [next]}]})),
            _ => format!("# Progress\n\n## {today}\n\n### Completed\n- {done}\n\n### Next steps\n- {next}\n"),
        }
    }

    pub fn script(&self) -> Option<String> {
        let check = if self.stack.commands.contains_key(&Job::Test) { Job::Test } else { Job::Build };
        let jobs = [Job::Install, check];
        let mut commands = self.stack.commands_for(&jobs).peekable();
        commands.peek()?;
        let up = "/..".repeat(self.names.script.matches('/').count());
        let purpose = "# Sets up a fresh clone, and checks that it works.";
        Some(if self.names.is_powershell() {
            let lines: String = commands
                .map(for_windows)
                .map(|line| format!("{line}\nif ($LASTEXITCODE) {{ exit $LASTEXITCODE }}\n"))
                .collect();
            format!("{purpose}\n$ErrorActionPreference = 'Stop'\nSet-Location \"$PSScriptRoot{up}\"\n{lines}")
        } else {
            // A make or just target finds its tools on the path.
            let end = |line| if line == MAKE_VENV { "\n. .venv/bin/activate\n" } else { "\n" };
            let lines: String = commands.flat_map(|line| [line, end(line)]).collect();
            format!("#!/bin/sh\n{purpose}\nset -eu\ncd \"$(dirname \"$0\"){up}\"\n{lines}")
        })
    }

    pub fn checklist(&self) -> String {
        let checks: String =
            self.stack.commands_for(&CHECKS).map(|line| format!("- [ ] `{line}` succeeds.\n")).collect();
        self.names.fill(include_str!("templates/checklist.md")).replace("{checks}", &checks)
    }

    pub fn handoff(&self) -> String {
        self.names.fill(include_str!("templates/handoff.md"))
    }

    pub fn rubric(&self) -> String {
        self.names.fill(include_str!("templates/rubric.md"))
    }
}

pub fn policy(preset: &str) -> String {
    format!(
        "# `harness-lint rules` lists the rules, and `harness-lint policy show` what applies here.\nextends: [{preset}]\n"
    )
}

fn for_windows(line: &str) -> String {
    line.replace(".venv/bin/", ".venv/Scripts/").replace("python3 ", "python ")
}

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}
