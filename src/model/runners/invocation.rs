//! Which targets a task runner's command line asks for, and of which package.

use super::Runner;
use crate::model::references;
use crate::model::shell::Command;
use crate::text::Vocabulary;

static PACKAGE_COMMANDS: Vocabulary = Vocabulary::new(include_str!("../../data/programs.txt"), "package-commands");

#[derive(Clone, Copy)]
pub enum Selection<'a> {
    Nearest,
    Folder(&'a str),
    Package(&'a str),
    /// Every package of the workspace, of which one with the script is enough.
    Every,
}

pub struct Invocation<'a> {
    pub runner: Runner,
    pub targets: Vec<&'a str>,
    pub selection: Selection<'a>,
    /// The runner falls back on a dependency's binary of that name.
    pub may_be_binary: bool,
}

impl<'a> Invocation<'a> {
    pub fn of(command: &'a Command) -> Option<Self> {
        let program = command.program();
        let runner = match program {
            "npm" | "pnpm" | "yarn" | "bun" => Runner::Package,
            "make" => Runner::Make,
            "just" => Runner::Just,
            "task" => Runner::Task,
            _ => return None,
        };
        let (mut selection, mut operands) = (Selection::Nearest, Vec::new());
        let mut words = command.arguments().iter().map(String::as_str).take_while(|word| *word != "--");
        while let Some(word) = words.next() {
            let (option, attached) = word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
            let mut value = || attached.or_else(|| words.next()).unwrap_or_default();
            match (program, option) {
                (_, "-C" | "--prefix" | "--dir" | "--cwd" | "--directory") | ("task", "-d") => {
                    selection = Selection::Folder(value())
                }
                ("npm", "-w" | "--workspace") | ("pnpm" | "bun", "--filter" | "-F") => {
                    selection = Selection::Package(value())
                }
                ("yarn", "workspace") if operands.is_empty() => selection = Selection::Package(value()),
                ("npm" | "pnpm", "-r" | "--recursive" | "-ws" | "--workspaces") => selection = Selection::Every,
                ("pnpm", "-w" | "--workspace-root") => selection = Selection::Every,
                // Another manifest, a question about the runner, or leave to be absent.
                (_, "--file" | "--justfile" | "--taskfile" | "--if-present" | "--list" | "--help") => return None,
                ("make" | "just", "-f") | ("task", "-t" | "-g") => return None,
                _ if word.starts_with('-') || attached.is_some() => {}
                _ => operands.push(word),
            }
        }
        let mut targets = match (program, &operands[..]) {
            ("npm" | "pnpm" | "yarn" | "bun", ["run" | "run-script", name, ..]) => vec![*name],
            ("npm", [name @ ("test" | "start" | "stop"), ..]) => vec![*name],
            ("bun", ["test" | "build", ..]) | ("npm", _) | (_, ["run"]) if runner == Runner::Package => Vec::new(),
            ("pnpm" | "yarn" | "bun", [name, ..]) if PACKAGE_COMMANDS.has(name) => Vec::new(),
            ("make" | "task", _) => operands,
            _ => operands.into_iter().take(1).collect(),
        };
        let is_literal = |name: &str| {
            name.starts_with(|it: char| it.is_ascii_alphabetic())
                && name.chars().all(|it| it.is_ascii_alphanumeric() || ":-_".contains(it))
                && !name.ends_with([':', '-'])
                && !references::is_stand_in(name)
        };
        targets.retain(|name| is_literal(name));
        Some(Self { runner, targets, selection, may_be_binary: runner == Runner::Package && program != "npm" })
    }
}
