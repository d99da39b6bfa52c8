//! One rule for each question that a fresh agent must be able to answer.

mod layout;
mod run;
mod state;
mod verify;
mod what;

use super::{Builtin, Context};
use crate::model::cold_start::Question;
use crate::model::discovery::Kind;

pub const RULES: &[&Builtin] = &[&layout::RULE, &run::RULE, &state::RULE, &verify::RULE, &what::RULE];

fn ask(context: &mut Context<'_>, question: Question) {
    let harness = context.harness;
    // Where the instructions are missing or unreadable, that is the one finding.
    let Some(file) = harness.main_instructions() else { return };
    let could_answer = |kind| match kind {
        Kind::Instructions(_) => true,
        Kind::Features | Kind::Progress => question == Question::State,
        Kind::Settings(_) | Kind::Companion(_) => false,
    };
    if !harness.has_unreadable(could_answer) && harness.answer(question).is_none() {
        let message = format!("a fresh agent cannot learn {}", question.clause());
        context.report(file.source().top(), message, harness.advice(question));
    }
}
