//! `harness-lint check`

use std::path::PathBuf;

use rayon::prelude::*;

use super::{Shared, Status, fix, formats};
use crate::edit;
use crate::engine::{BASELINE_FILE, Baseline, Outcome, PolicyFrom, Target};
use crate::error::{Error, Result};
use crate::policy::FailOn;
use crate::report::check::Destination;
use crate::report::{self, Format, output};
use crate::text::{Masked, count};

const EXAMPLES: &str = "\
Examples:
  harness-lint check                       Lint the repository that you are in
  harness-lint check --policy strict       Hold it to a stricter preset
  harness-lint check --base origin/main    Fail only on what this branch brings
  harness-lint check --fix --dry-run       See the mechanical fixes as a diff";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Roots to lint, or files to limit the report to. By default, the nearest folder upward with a policy or .git
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to write the report
    #[arg(long, default_value = "human", value_parser = formats(report::check::FORMATS))]
    format: Format,
    /// Also write a report to a file, as in sarif=report.sarif. May be repeated
    #[arg(long, value_name = "FORMAT=FILE", conflicts_with = "dry_run")]
    output: Vec<Destination>,
    /// The least level that fails the gate, whatever the policy says
    #[arg(long, value_name = "LEVEL")]
    fail_on: Option<FailOn>,
    /// Judge the work tree as a change to its merge base with REV. Only new findings fail
    #[arg(long, value_name = "REV", conflicts_with = "write_baseline")]
    base: Option<String>,
    /// Whose policy, baseline and waivers judge the change
    #[arg(long, value_name = "SIDE", default_value = "base", requires = "base")]
    policy_from: PolicyFrom,
    /// Make the mechanical fixes, then report what is left
    #[arg(long)]
    fix: bool,
    /// Print the fixes as a diff, and write nothing
    #[arg(long, requires = "fix", conflicts_with = "format")]
    dry_run: bool,
    /// Accept today's findings in .harness-lint-baseline.json, which later runs read
    #[arg(long, conflicts_with = "fix")]
    write_baseline: bool,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let targets = Target::from_paths(&arguments.paths)?;
    if arguments.fix {
        let found_some = fix::run(&targets, arguments.dry_run, shared)?;
        if arguments.dry_run {
            return Ok(Status::failing_if(found_some));
        }
    }
    let check = |target: &Target| {
        if arguments.write_baseline {
            write_baseline(target, shared)?;
        }
        let outcome = match &arguments.base {
            Some(base) => target.review(shared.policy.as_deref(), base, arguments.policy_from)?,
            None => target.open(shared.policy.as_deref())?.check()?,
        };
        outcome.require_linted(&target.named)?;
        Ok(Outcome { fail_on: arguments.fail_on, ..outcome })
    };
    let outcomes = targets.par_iter().map(check).collect::<Vec<Result<_>>>().into_iter().collect::<Result<Vec<_>>>()?;
    output::print(&report::check::render(&outcomes, arguments.format, shared.look()))?;
    arguments.output.iter().try_for_each(|destination| destination.write(&outcomes))?;
    let status = Status::failing_if(outcomes.iter().any(Outcome::fails));
    // The process ends here, and freeing a large model piece by piece would only delay that.
    std::mem::forget(outcomes);
    Ok(status)
}

fn write_baseline(target: &Target, shared: &Shared) -> Result<()> {
    if !target.named.is_empty() {
        return Err(
            Error::new("a baseline covers a whole root").with_help("Give `--write-baseline` a folder, or no path.")
        );
    }
    let project = target.open(shared.policy.as_deref())?;
    let outcome = project.check_against(&Baseline::default())?;
    let accepted: Vec<_> = outcome.findings.iter().filter(|finding| finding.lock.is_none()).collect();
    edit::replace(&project.snapshot, BASELINE_FILE, Baseline::render(accepted.iter().copied()).as_bytes())?;
    let locked = outcome.findings.len() - accepted.len();
    let refusal = if locked == 0 {
        String::new()
    } else {
        format!(" It cannot hold the {} of locked rules.", count(locked, "finding"))
    };
    output::note(&Masked::line(&format!("Wrote {} to {BASELINE_FILE}.{refusal}", count(accepted.len(), "finding"))));
    Ok(())
}
