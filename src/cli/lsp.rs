//! `harness-lint lsp`

use super::{Shared, Status};
use crate::error::Result;
use crate::lsp;

#[derive(clap::Args)]
pub struct Arguments {
    /// Some editors add this to every server's command. There is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: &Arguments, shared: &Shared) -> Result<Status> {
    let was_shut_down = lsp::serve(shared.policy.as_deref())?;
    Ok(Status::failing_if(!was_shut_down))
}
