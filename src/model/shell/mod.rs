//! Shell command lines, flattened to their simple commands.

mod outcome;
mod parse;
mod purpose;

pub use outcome::Weakness;
pub use purpose::Purpose;

use crate::language::command::is_assignment;
use crate::text::paths;

/// What stands between a command and the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joint {
    #[default]
    Then,
    And,
    Or,
    Pipe,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    pub joint: Joint,
    /// Leading `NAME=value` words.
    pub assignments: Vec<String>,
    /// The program and its arguments, as written.
    pub written: Vec<String>,
    /// The same words without their quotes.
    pub words: Vec<String>,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// It runs inside `$(…)`, so its status is not the line's.
    pub is_substituted: bool,
    pub is_negated: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// In source order.
    pub commands: Vec<Command>,
    pub is_valid: bool,
    /// It branches, loops or defines a function, so the order of its commands does not tell its status.
    pub has_control_flow: bool,
}

/// Programs that run the rest of their arguments, with the words that must follow their name.
const WRAPPERS: [&[&str]; 22] = [
    &["sudo"],
    &["env"],
    &["time"],
    &["timeout"],
    &["nice"],
    &["nohup"],
    &["exec"],
    &["cross-env"],
    &["xvfb-run"],
    &["npx"],
    &["bunx"],
    &["uvx"],
    &["pnpm", "exec"],
    &["pnpm", "dlx"],
    &["npm", "exec"],
    &["uv", "run"],
    &["poetry", "run"],
    &["pipenv", "run"],
    &["pdm", "run"],
    &["bundle", "exec"],
    &["mise", "exec"],
    &["devbox", "run"],
];

/// Options of those wrappers that take the next word as their value.
const WRAPPER_OPTIONS: [&str; 10] = [
    "--with",
    "--group",
    "--only-group",
    "--extra",
    "--python",
    "--project",
    "--directory",
    "--package",
    "--from",
    "-p",
];

impl Command {
    /// The words of the program that does the work, behind `env`, `npx`, `uv run`, `python -m` and the like.
    pub fn unwrapped(&self) -> &[String] {
        let mut words = &self.words[..];
        while let Some(wrapper) =
            WRAPPERS.iter().find(|it| words.len() > it.len() && words.iter().zip(**it).all(|(a, b)| a == b))
        {
            words = &words[wrapper.len()..];
            while let [word, rest @ ..] = words
                && (word.starts_with(|it: char| it == '-' || it.is_ascii_digit()) || is_assignment(word))
            {
                words = if WRAPPER_OPTIONS.contains(&word.as_str()) { rest.get(1..).unwrap_or_default() } else { rest };
            }
        }
        match words {
            [python, flag, module @ ..] if flag == "-m" && paths::file_name(python).starts_with("py") => module,
            _ => words,
        }
    }

    /// The name of the program that does the work, without its folder.
    pub fn program(&self) -> &str {
        self.unwrapped().first().map_or("", |word| paths::file_name(word))
    }

    pub fn arguments(&self) -> &[String] {
        self.unwrapped().get(1..).unwrap_or_default()
    }

    /// The script file that it runs, directly or through an interpreter.
    pub fn script_file(&self) -> Option<&str> {
        let is_interpreter = matches!(
            self.program(),
            "bash"
                | "sh"
                | "zsh"
                | "source"
                | "."
                | "python"
                | "python3"
                | "py"
                | "node"
                | "tsx"
                | "ts-node"
                | "ruby"
                | "perl"
                | "pwsh"
                | "powershell"
        );
        let is_inline =
            |word: &String| matches!(word.as_str(), "-c" | "-e" | "-p" | "-m" | "--eval" | "-Command" | "-lc");
        let file = match self.unwrapped() {
            [_, arguments @ ..] if is_interpreter => {
                arguments.iter().take_while(|word| !is_inline(word)).find(|word| !word.starts_with('-'))?
            }
            [program, ..] if program.contains(['/', '\\']) || paths::extension(program).is_some() => program,
            _ => return None,
        };
        (file.contains(['/', '\\']) || paths::extension(file).is_some()).then_some(file.as_str())
    }

    /// Where a `cd` goes.
    pub fn new_folder(&self) -> Option<&str> {
        matches!(self.program(), "cd" | "pushd").then(|| self.arguments().last().map_or("~", String::as_str))
    }
}
