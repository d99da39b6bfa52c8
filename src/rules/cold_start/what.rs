use crate::finding::Level;
use crate::model::cold_start::Question;
use crate::rules::Builtin;

pub const RULE: Builtin = Builtin {
    id: "cold-start/what",
    level: Level::Warning,
    summary: "A fresh agent cannot learn what the project is.",
    explanation: "An agent that does not know what the project is for guesses, and builds the wrong thing well. The \
        answer may be in the instructions, the README or a page that the instructions name. A title, a \
        generator's README and text that would fit any project do not count.",
    bad: &[("AGENTS.md", "# ferry\n\nThis file provides guidance to coding agents.\n")],
    good: &[("AGENTS.md", "# ferry\n\nferry is a web service that sells tickets for a river crossing.\n")],
    check: |context| super::ask(context, Question::What),
    ..Builtin::BASE
};
