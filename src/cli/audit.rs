//! `harness-lint audit`

use std::path::PathBuf;
use std::sync::Arc;

use super::{Shared, Status, formats};
use crate::audit::{Auditor, audit_each};
use crate::engine::Target;
use crate::error::Result;
use crate::report::audit::{self as report, Progress, Report, Repository};
use crate::report::{Format, output};

const EXAMPLES: &str = "\
Examples:
  harness-lint audit                              Score the repository that you are in
  harness-lint audit --min-score 80               Fail under a score
  harness-lint audit --base origin/main           Show what this branch does to the score
  harness-lint audit */ --format html > all.html  Rank many repositories on one page";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The roots to audit. By default, the repository that you are in
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to write the report
    #[arg(long, default_value = "human", value_parser = formats(report::FORMATS))]
    format: Format,
    /// Fail if any repository scores less than this, out of 100
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    min_score: Option<u32>,
    /// Also audit the merge base with this revision, and show before and after
    #[arg(long, value_name = "REV")]
    base: Option<String>,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let (auditor, is_one_of_many) = (Auditor::new(), arguments.paths.len() > 1);
    let audit = |target: &Target| {
        let project = target.open(shared.policy.as_deref())?;
        let now = auditor.audit(&project, &project.snapshot)?;
        let at_base = |revision| auditor.audit(&project, &Arc::new(project.snapshot.at_merge_base(revision)?));
        let before = arguments.base.as_deref().map(at_base).transpose()?;
        Ok(Repository::new(target, &now, before.as_ref(), is_one_of_many))
    };
    let progress = Progress::new(is_one_of_many);
    let mut results = audit_each(&arguments.paths, audit, |done, total| progress.show(done, total));
    drop(progress);
    if !is_one_of_many && let Some(Err(failure)) = results.pop_if(|result| result.is_err()) {
        return Err(failure.error);
    }
    let report = Report::new(results, arguments.min_score);
    output::print(&report.render(arguments.format, shared.look()))?;
    report.failures.iter().for_each(|failure| output::note(&failure.note()));
    Ok(if report.failures.is_empty() {
        Status::failing_if(report.under_minimum().next().is_some())
    } else {
        Status::Trouble
    })
}
