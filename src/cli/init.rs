//! `harness-lint init`

use std::path::PathBuf;

use super::{Shared, Status};
use crate::error::Result;
use crate::init::Plan;
use crate::report::{self, output};

const EXAMPLES: &str = "\
Examples:
  harness-lint init --dry-run               See the files, and write nothing
  harness-lint init --policy long-running   Also a checklist, a hand-over file and a rubric
  harness-lint init --hooks                 Also have Claude Code run harness-lint as it works";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The root. By default, the repository that you are in
    path: Option<PathBuf>,
    /// Print the files, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Add the Claude Code hooks to .claude/settings.json, even if it exists
    #[arg(long)]
    hooks: bool,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let project = shared.project(arguments.path.as_deref())?;
    let plan = Plan::new(&project, shared.policy.as_deref(), arguments.hooks)?;
    if !arguments.dry_run {
        plan.write(&project.snapshot)?;
    }
    output::print(&report::init::render(&plan, arguments.dry_run, shared.look()))?;
    Ok(Status::Pass)
}
