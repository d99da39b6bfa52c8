//! `harness-lint verify`

use std::time::Duration;

use super::{Shared, Status, formats};
use crate::engine::Target;
use crate::error::Result;
use crate::report::{Format, output, verify as report};
use crate::verify::{self, Plan, Recorded, Selection};

const EXAMPLES: &str = "\
Examples:
  harness-lint verify --dry-run             See what would run
  harness-lint verify                       Test every claim to pass
  harness-lint verify --record F7           Let a run decide whether F7 passes
  harness-lint verify --base origin/main    Test the claims that this branch makes

This runs commands from the feature list. Use it only on a repository that you trust.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The features to verify. By default, those that claim to pass
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Take the features that have turned passing since the merge base with this revision
    #[arg(long, value_name = "REV", conflicts_with = "ids")]
    base: Option<String>,
    /// Write the evidence and the resulting status into the feature list
    #[arg(long)]
    record: bool,
    /// List what would run, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// The time limit for each command
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    timeout: Duration,
    /// How to write the report
    #[arg(long, default_value = "human", value_parser = formats(&[Format::Human, Format::Json]))]
    format: Format,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number of seconds above 0")
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let plan = Plan::new(match &arguments.base {
        Some(base) => Selection::since(&Target::here()?, shared.policy.as_deref(), base)?,
        None => Selection::of(&shared.project(None)?, &arguments.ids)?,
    })?;
    let is_json = arguments.format == Format::Json;
    if arguments.dry_run {
        output::print(&if is_json { report::json_plan(&plan) } else { report::human_plan(&plan, shared.look()) })?;
        return Ok(Status::Pass);
    }
    let look = shared.look_for(std::io::stderr());
    let verification = plan
        .run(arguments.timeout, |number, total, check| output::note(&report::progress(number, total, check, look)))?;
    let recorded = if arguments.record { verify::record(&verification) } else { Ok(Vec::new()) };
    // A list that cannot be written must not cost the user the results.
    let written = recorded.as_deref().unwrap_or_default();
    output::print(&if is_json {
        report::json(&verification, written)
    } else {
        report::human(&verification, written, shared.look())
    })?;
    Ok(Status::failing_if(recorded?.contains(&Some(Recorded::Outdated)) || verification.fails()))
}
