use crate::finding::Level;
use crate::model::cold_start::Question;
use crate::rules::Builtin;

pub const RULE: Builtin = Builtin {
    id: "cold-start/run",
    level: Level::Warning,
    summary: "A fresh agent cannot learn how to set up or start the project.",
    explanation: "An agent that must guess how to start the project tries one package manager after another, or \
        never sees its change run. A set-up, build or start command answers, and so does a start-up script \
        that the instructions name. A command that does not exist, an empty script and the installation of \
        some other package do not.",
    bad: &[("AGENTS.md", "## Setup\n\nInstall the dependencies and start the server.\n")],
    good: &[("AGENTS.md", "## Setup\n\nStart the server with `go run .`\n")],
    check: |context| super::ask(context, Question::Run),
    ..Builtin::BASE
};
