//! `harness-lint hook`

use std::io::IsTerminal;

use super::{Shared, Status};
use crate::error::Result;
use crate::hook::Event;
use crate::report::hook as report;
use crate::report::output;

pub fn run(shared: &Shared) -> Result<Status> {
    let input = std::io::stdin().lock();
    // Someone who tries it in a terminal gets the explanation at once, and no silent wait.
    let event = if input.is_terminal() { Event::read(std::io::empty()) } else { Event::read(input) }?;
    if let Some(reply) = event.answer(shared.policy.as_deref())?.as_ref().and_then(report::render) {
        output::print(&reply)?;
    }
    Ok(Status::Pass)
}
