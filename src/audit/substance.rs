//! How much of what a credit rewards is really there. Defects are the rules' business.

use serde::Serialize;

use crate::language::placeholder;
use crate::model::Harness;
use crate::model::cold_start::{Answer, Distance, Question, is_real};
use crate::model::features::{Feature, State};
use crate::model::permissions::Decision;
use crate::model::settings::{SHARED_SETTINGS, Scope, Settings};
use crate::model::shell::Purpose;
use crate::text::{count, listed};

pub struct Substance {
    /// From 0 to 1.
    pub share: f64,
    /// What is lacking, and how to supply it, should the share be under 1.
    pub lack: String,
    pub help: String,
}

impl Substance {
    fn share(share: f64, lack: impl Into<String>, help: impl Into<String>) -> Self {
        Self { share, lack: lack.into(), help: help.into() }
    }

    fn present(is_there: bool, lack: impl Into<String>, help: impl Into<String>) -> Self {
        Self::share(f64::from(u8::from(is_there)), lack, help)
    }

    /// `next`, if all of this is there.
    fn and(self, next: impl FnOnce() -> Self) -> Self {
        if self.share < 1.0 { self } else { next() }
    }
}

/// The three layers of verification, the cheapest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    Static,
    Tests,
    EndToEnd,
}

impl Layer {
    pub const ALL: [Self; 3] = [Self::Static, Self::Tests, Self::EndToEnd];

    pub fn title(self) -> &'static str {
        ["Static checks", "Tests", "End to end"][self as usize]
    }

    /// The command that is documented for it.
    pub fn command(self, harness: &Harness) -> Option<Answer> {
        harness.documented(&[[Purpose::Static, Purpose::Test, Purpose::EndToEnd][self as usize]])
    }
}

fn main_file(harness: &Harness) -> &str {
    harness.main_instructions().map_or("AGENTS.md", |file| file.path())
}

pub fn answered(harness: &Harness, question: Question) -> Substance {
    let lack = format!("a fresh agent cannot learn {}", question.clause());
    Substance::present(harness.answer(question).is_some(), lack, harness.advice(question))
}

pub fn instructions(harness: &Harness) -> Substance {
    let says_something = harness.general_instructions().iter().any(|file| !placeholder::is_stub(&file.source().text));
    match harness.main_instructions() {
        None => {
            Substance::present(false, "there is no instruction file", "Write AGENTS.md. `harness-lint init` drafts it.")
        }
        Some(file) => Substance::present(
            says_something && Question::ALL.iter().any(|&question| harness.answer(question).is_some()),
            format!("{} tells nothing about this project", file.path()),
            format!("Fill in {}: what the project is, its layout, its commands and its limits.", file.path()),
        ),
    }
}

/// How much of the briefing the instructions give or lead to. An answer that an agent must stumble on counts half.
pub fn briefing(harness: &Harness) -> Substance {
    instructions(harness).and(|| {
        let questions = [Question::What, Question::Layout, Question::Run, Question::Verify];
        let answers = || questions.iter().filter_map(|&question| harness.answer(question));
        let unlinked: Vec<_> = answers().filter(|answer| answer.distance == Distance::Unlinked).collect();
        let share = (answers().count() as f64 - unlinked.len() as f64 / 2.0) / questions.len() as f64;
        match questions.iter().find(|&&question| harness.answer(question).is_none()) {
            Some(&question) => Substance { share, ..answered(harness, question) },
            None => {
                let pages: indexmap::IndexSet<_> = unlinked.iter().map(|answer| &answer.place.source.path).collect();
                let (pages, file) = (listed(pages, 2), main_file(harness));
                let lack = format!("the instructions do not lead to {} in {pages}", count(unlinked.len(), "answer"));
                Substance::share(share, lack, format!("Link to {pages} from {file}."))
            }
        }
    })
}

/// The features that are someone's work and still wanted.
pub fn live_features(harness: &Harness) -> impl Iterator<Item = &Feature> {
    harness.features().map(|feature| &**feature).filter(|feature| feature.state != State::Retired && is_real(feature))
}

pub fn features(harness: &Harness) -> Substance {
    let list = harness.lists.first().map(|list| list.path());
    let lack =
        list.map_or_else(|| "there is no feature list".to_owned(), |path| format!("{path} holds no real feature"));
    let path = list.unwrap_or("feature_list.json");
    let help = format!("List the work in {path}, each feature with a status, criteria and a verification command.");
    Substance::present(live_features(harness).next().is_some(), lack, help)
}

fn features_with(harness: &Harness, has: fn(&Feature) -> bool, thing: &str, help: &str) -> Substance {
    features(harness).and(|| {
        let (total, lacking) = (live_features(harness).count(), live_features(harness).filter(|it| !has(it)).count());
        let lack = format!("no {thing} for {lacking} of {}", count(total, "feature"));
        Substance::share(1.0 - lacking as f64 / total as f64, lack, help)
    })
}

pub fn criteria(harness: &Harness) -> Substance {
    let has = |it: &Feature| it.criteria.iter().chain(&it.commands).any(|text| !placeholder::is_sample_value(text));
    features_with(
        harness,
        has,
        "acceptance criteria",
        "Give each feature acceptance criteria that a test could decide.",
    )
}

pub fn commands(harness: &Harness) -> Substance {
    let help = "Give each feature a verification command that fails until the feature works.";
    features_with(harness, |feature| !feature.commands.is_empty(), "verification command", help)
}

/// A rule for finishing work needs instructions to stand in, and work to finish.
pub fn workflow(harness: &Harness) -> Substance {
    instructions(harness).and(|| features(harness))
}

pub fn log(harness: &Harness) -> Substance {
    let log = harness.logs.first().map(|log| log.path());
    let lack = log.map_or_else(|| "there is no progress log".to_owned(), |path| format!("{path} records no work"));
    let help =
        format!("End each session with an entry in {}: what was done, and what is next.", log.unwrap_or("progress.md"));
    Substance::present(harness.logs.iter().any(|log| log.first_substance().is_some()), lack, help)
}

pub fn layer(harness: &Harness, layer: Layer) -> Substance {
    let file = main_file(harness);
    let (kind, help) = match layer {
        Layer::Static => ("lint or type-check", format!("In {file}, give the lint or type-check command.")),
        Layer::Tests => ("test", harness.advice(Question::Verify)),
        Layer::EndToEnd => {
            ("end-to-end", format!("In {file}, give a command that tries the whole system as a user would."))
        }
    };
    Substance::present(layer.command(harness).is_some(), format!("no {kind} command is documented"), help)
}

/// A local file does not count, since a fresh clone lacks it.
fn in_settings(harness: &Harness, has: impl Fn(&Settings) -> bool, lack: &str, help: &str) -> Substance {
    let mut shared = harness.loaded_settings().filter(|settings| settings.scope != Scope::Local);
    match harness.shared_settings() {
        None => {
            let help = format!(
                "Commit {SHARED_SETTINGS} with allow rules, deny rules and a hook. `harness-lint init --hooks` drafts it."
            );
            Substance::present(false, "there are no shared permission settings", help)
        }
        Some(file) if file.problem.is_some() => {
            let help = format!("Mend {}. `harness-lint check` shows where it is wrong.", file.path());
            Substance::present(false, format!("the agent would drop {}", file.path()), help)
        }
        Some(file) => Substance::present(shared.any(|it| has(it)), lack, format!("In {}, {help}.", file.path())),
    }
}

pub fn deny_rules(harness: &Harness) -> Substance {
    let has = |settings: &Settings| settings.list(Decision::Deny).next().is_some();
    in_settings(harness, has, "nothing is denied", "deny what must never happen, such as `Read(.env)`")
}

pub fn allow_rules(harness: &Harness) -> Substance {
    let has = |settings: &Settings| settings.list(Decision::Allow).next().is_some();
    in_settings(harness, has, "nothing is allowed without a prompt", "allow the test and lint commands")
}

pub fn hooks(harness: &Harness) -> Substance {
    let help = "add a hook that checks the agent's work. `harness-lint init --hooks` adds one";
    in_settings(harness, |settings| !settings.hooks.is_empty(), "no hook enforces anything", help)
}

pub fn set_up(harness: &Harness) -> Substance {
    Substance::present(
        harness.has_set_up(),
        "there is no start-up script or set-up command",
        "Write an init.sh that installs the dependencies and runs the tests.",
    )
}
