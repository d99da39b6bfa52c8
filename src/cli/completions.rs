//! `harness-lint completions`

use clap::CommandFactory;

use super::{Cli, Status};
use crate::error::Result;
use crate::report::output;
use crate::text::Masked;

const EXAMPLES: &str = "\
Examples:
  harness-lint completions bash > ~/.local/share/bash-completion/completions/harness-lint
  harness-lint completions fish > ~/.config/fish/completions/harness-lint.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell to write them for
    shell: clap_complete::Shell,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "harness-lint", &mut script);
    output::print(&Masked::block(&String::from_utf8_lossy(&script)))?;
    Ok(Status::Pass)
}
