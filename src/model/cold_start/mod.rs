//! What a fresh agent can learn from the repository alone: five questions, and where each is answered.

mod commands;
mod description;
mod layout;
mod reading;
mod state;

use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::Harness;
use super::discovery::Companion;
use super::instructions::Instruction;
use super::shell::Purpose;
use crate::language::placeholder;
use crate::text::Place;

pub use self::commands::is_unwritten_script;
pub use self::description::is_boilerplate;
pub use self::state::is_real;

const DATA: &str = include_str!("../../data/cold-start.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    What,
    Layout,
    Run,
    Verify,
    State,
}

impl Question {
    pub const ALL: [Self; 5] = [Self::What, Self::Layout, Self::Run, Self::Verify, Self::State];

    pub fn text(self) -> &'static str {
        [
            "What is this?",
            "How is it organised?",
            "How do I run it?",
            "How do I verify it?",
            "Where does the work stand?",
        ][self as usize]
    }

    /// Completes "a fresh agent cannot learn …".
    pub fn clause(self) -> &'static str {
        [
            "what this project is",
            "how the code is organised",
            "how to set up or start the project",
            "how to test a change",
            "where the work stands",
        ][self as usize]
    }
}

/// How far an answer lies from the start of a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Distance {
    Loaded,
    Linked,
    /// In a usual place, such as the README, that the instructions do not name.
    Unlinked,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub place: Place,
    pub distance: Distance,
}

/// Each part is found on first use, so a run pays only for what it asks.
#[derive(Default)]
pub struct ColdStart {
    answers: [OnceLock<Option<Answer>>; 5],
    front_pages: OnceLock<Vec<Arc<Instruction>>>,
}

impl Harness {
    /// The nearest answer to `question`.
    pub fn answer(&self, question: Question) -> Option<&Answer> {
        let find = || match question {
            Question::What => self.search(description::find),
            Question::Layout => self.search(|file| layout::find(&file.document, &self.snapshot)),
            Question::Run => self.documented(&[Purpose::Start, Purpose::Setup, Purpose::Build]),
            Question::Verify => self.documented(&[Purpose::Test, Purpose::EndToEnd, Purpose::Static]),
            Question::State => state::find(self),
        };
        self.cold_start().answers[question as usize].get_or_init(find).as_ref()
    }

    /// The nearest working command for one of `purposes`. Within a file, an earlier purpose wins.
    pub fn documented(&self, purposes: &[Purpose]) -> Option<Answer> {
        self.search(|file| commands::find(self, file, purposes))
    }

    /// Whether there is a start-up script with something in it, or a documented command that sets the project up.
    pub fn has_set_up(&self) -> bool {
        self.companions(Companion::Init).any(|script| !placeholder::is_stub(&script.text))
            || self.documented(&[Purpose::Setup, Purpose::Build]).is_some()
    }

    /// The file that an answer belongs in: the root instructions that say most, since the others import them.
    pub fn main_instructions(&self) -> Option<&Arc<Instruction>> {
        self.root_instructions().max_by_key(|file| (file.path() != "CLAUDE.local.md", file.source().text.len()))
    }

    /// What to add, and where, so that `question` has an answer.
    pub fn advice(&self, question: Question) -> String {
        let file = self.main_instructions().map_or("AGENTS.md", |file| file.path());
        match question {
            Question::What => format!("Open {file} with a sentence or two on what the project does, and for whom."),
            Question::Layout => {
                format!("In {file}, list at least three of the main folders or modules, each with its job.")
            }
            Question::Run => format!("In {file}, give the commands that set up and start the project, in backticks."),
            Question::Verify => format!("In {file}, give a test command that exists, in backticks."),
            Question::State => format!(
                "Record what is done and what comes next in a feature list or a progress log, and name it in {file}."
            ),
        }
    }

    fn cold_start(&self) -> &ColdStart {
        self.cold_start.get_or_init(ColdStart::default)
    }
}
