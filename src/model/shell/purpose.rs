//! What a command is for.

use super::Command;
use crate::text::{Vocabulary, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    EndToEnd,
    Test,
    /// Linting and type checking.
    Static,
    Setup,
    Build,
    Start,
}

const DATA: &str = include_str!("../../data/programs.txt");

/// The first that a command's words match decides.
static WORDS: [(Purpose, Vocabulary); 6] = [
    (Purpose::EndToEnd, Vocabulary::new(DATA, "end-to-end")),
    (Purpose::Test, Vocabulary::new(DATA, "test")),
    (Purpose::Static, Vocabulary::new(DATA, "static")),
    (Purpose::Setup, Vocabulary::new(DATA, "setup")),
    (Purpose::Build, Vocabulary::new(DATA, "build")),
    (Purpose::Start, Vocabulary::new(DATA, "start")),
];

/// Programs whose arguments name the job.
const DISPATCHERS: [&str; 40] = [
    "npm",
    "pnpm",
    "yarn",
    "bun",
    "deno",
    "make",
    "just",
    "task",
    "cargo",
    "go",
    "mvn",
    "mvnw",
    "gradle",
    "gradlew",
    "dotnet",
    "uv",
    "pip",
    "pip3",
    "poetry",
    "pipenv",
    "pdm",
    "conda",
    "hatch",
    "bundle",
    "rake",
    "rails",
    "composer",
    "swift",
    "mix",
    "flutter",
    "dart",
    "zig",
    "bazel",
    "turbo",
    "nx",
    "ng",
    "docker",
    "docker-compose",
    "mise",
    "xcodebuild",
];

/// Options whose value is a package, file or folder, and says nothing of the job.
const VALUE_OPTIONS: [&str; 10] = ["--filter", "-F", "-C", "-f", "-p", "-w", "--workspace", "--prefix", "--dir", "-pl"];

impl Purpose {
    pub fn is_check(self) -> bool {
        matches!(self, Self::EndToEnd | Self::Test | Self::Static)
    }

    fn of(name: &str) -> Option<Self> {
        // Gradle's tasks open with their verb, as in `lintDebug`.
        let verb = name.split(char::is_uppercase).next().unwrap_or_default();
        let name = name.to_ascii_lowercase();
        let parts = || [&name, verb].into_iter().chain(name.split([':', '-', '_', '.']));
        let has = |words: &Vocabulary| parts().any(|part| words.has(part));
        WORDS.iter().find(|(_, words)| has(words)).map(|(purpose, _)| *purpose)
    }
}

impl Command {
    pub fn purpose(&self) -> Option<Purpose> {
        let (program, arguments) = (self.program(), self.arguments());
        let is_value = |index: usize| index > 0 && VALUE_OPTIONS.contains(&arguments[index - 1].as_str());
        let operands = arguments.iter().enumerate().filter(|(index, word)| !word.starts_with('-') && !is_value(*index));
        let operands: Vec<&str> = operands.map(|(_, word)| word.as_str()).take(3).collect();
        let skips_tests =
            arguments.iter().any(|word| word.starts_with("-DskipTests") || word.starts_with("-Dmaven.test.skip"));
        let of_operands = || match operands[..] {
            _ if skips_tests => Some(Purpose::Build),
            ["ci"] if program == "npm" => Some(Purpose::Setup),
            ["install" | "i" | "add", ..] | ["pip", "install", ..] => Some(Purpose::Setup),
            ["run", ..] if matches!(program, "cargo" | "go" | "dotnet" | "flutter" | "swift" | "docker") => {
                Some(Purpose::Start)
            }
            [] if matches!(program, "yarn" | "bundle") => Some(Purpose::Setup),
            [] if program == "make" => Some(Purpose::Build),
            _ => operands.iter().filter(|word| **word != "run").find_map(|word| Purpose::of(word)),
        };
        if DISPATCHERS.contains(&program) {
            return of_operands();
        }
        if let Some(file) = self.script_file() {
            let in_tests = || {
                paths::parent(file).split('/').any(|folder| matches!(folder, "test" | "tests")).then_some(Purpose::Test)
            };
            let is_entry_point = || {
                matches!(paths::file_name(file).split('.').next(), Some("main" | "app" | "index" | "cli"))
                    .then_some(Purpose::Start)
            };
            let own = Purpose::of(paths::file_name(file));
            let has_test_flag = arguments.iter().any(|word| word == "--test");
            return has_test_flag
                .then_some(Purpose::Test)
                .or(own)
                .or_else(in_tests)
                .or_else(of_operands)
                .or_else(is_entry_point);
        }
        match (program, operands.first()) {
            ("test" | "[" | "git" | "gh", _) => None,
            ("node", _) => arguments.iter().any(|word| word == "--test").then_some(Purpose::Test),
            ("playwright" | "pre-commit" | "prek", Some(&"install")) => Some(Purpose::Setup),
            ("ruff" | "biome", Some(&"format")) => None,
            ("next" | "vite" | "astro" | "flask" | "expo" | "hugo" | "wrangler" | "mkdocs", Some(_)) => of_operands(),
            _ => Purpose::of(program),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Script;
    use super::*;

    #[test]
    fn commands_are_classed_by_their_job() {
        for (line, purpose) in [
            ("pnpm --filter e2e run test:unit", Some(Purpose::Test)),
            ("npm run test:e2e", Some(Purpose::EndToEnd)),
            ("uv run mypy app", Some(Purpose::Static)),
            ("pip install pytest", Some(Purpose::Setup)),
            ("mvn -DskipTests verify", Some(Purpose::Build)),
            ("cargo run -- check", Some(Purpose::Start)),
            ("./init.sh", Some(Purpose::Setup)),
            ("./gradlew lintDebug", Some(Purpose::Static)),
            ("git commit -m test", None),
        ] {
            assert_eq!(Script::parse(line).commands[0].purpose(), purpose, "{line}");
        }
    }
}
