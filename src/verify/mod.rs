//! Runs verification commands, to learn which claims are true. It prints nothing.

mod capture;
mod evidence;
mod plan;
mod process;
mod record;
mod selection;
mod status;
mod tally;

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

pub use self::plan::{Check, Doubt, Plan, Refusal, Subject};
pub use self::process::{Ending, Run};
pub use self::record::{Recorded, record};
pub use self::selection::Selection;
use crate::error::Result;
use crate::model::features::{Feature, State};

/// What a run shows of a command, or of a feature. The worst of its commands decides for a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Verified,
    Unverifiable,
    Broken,
}

/// A plan, carried out.
pub struct Verification {
    pub plan: Plan,
    /// For each check of the plan, its run, unless it was refused.
    runs: Vec<Option<Run>>,
    /// The commit that was checked out.
    commit: Option<String>,
}

impl Plan {
    /// Runs each check that is not refused, in order, and tells `announce` its number, the total and the check.
    pub fn run(self, limit: Duration, announce: impl Fn(usize, usize, &Check)) -> Result<Verification> {
        let commit = self.selection.harness.snapshot.surroundings.history.head();
        let (total, mut number) = (self.runnable().count(), 0);
        let run = |check: &Check| {
            let Ok(job) = &check.job else { return Ok(None) };
            number += 1;
            announce(number, total, check);
            process::run(&job.line, &job.folder, limit).map(Some)
        };
        Ok(Verification { runs: self.checks.iter().map(run).collect::<Result<_>>()?, commit, plan: self })
    }
}

impl Check {
    /// Why `run` says nothing of the feature, if that is so.
    pub fn doubt(&self, run: &Run) -> Option<Doubt> {
        let planned = self.job.as_ref().ok()?.doubt.clone();
        match run.ending {
            Ending::Exit(0) if run.ran_no_tests => Some(Doubt::NoTests),
            Ending::Exit(0) => planned.filter(|doubt| *doubt != Doubt::CutShort),
            Ending::Exit(_) => planned.filter(|doubt| *doubt == Doubt::CutShort),
            Ending::Killed | Ending::TimedOut => None,
        }
    }

    pub fn verdict(&self, run: Option<&Run>) -> Verdict {
        match run.filter(|run| self.doubt(run).is_none()) {
            Some(run) if run.ending == Ending::Exit(0) => Verdict::Verified,
            Some(_) => Verdict::Broken,
            None => Verdict::Unverifiable,
        }
    }
}

impl Verification {
    pub fn results<'a>(&'a self, subject: &'a Subject) -> impl Iterator<Item = (&'a Check, Option<&'a Run>)> {
        subject.checks.iter().map(|&index| (&self.plan.checks[index], self.runs[index].as_ref()))
    }

    pub fn verdict(&self, subject: &Subject) -> Verdict {
        // An `echo` among real checks neither adds to them nor takes away.
        let telling = self.results(subject).filter(|(check, _)| !matches!(check.job, Err(Refusal::CannotFail)));
        telling.map(|(check, run)| check.verdict(run)).max().unwrap_or(Verdict::Unverifiable)
    }

    pub fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &Arc<Feature>> {
        self.plan.subjects.iter().filter(move |subject| self.verdict(subject) == verdict).map(|it| &it.feature)
    }

    pub fn broken_claims(&self) -> usize {
        self.with_verdict(Verdict::Broken).filter(|feature| feature.state == State::Passing).count()
    }

    /// Claimed done but broken, as a percentage of claimed done.
    pub fn gap(&self) -> f64 {
        100.0 * self.broken_claims() as f64 / self.plan.claimed().max(1) as f64
    }

    pub fn fails(&self) -> bool {
        let (total, verified) = (self.plan.subjects.len(), self.with_verdict(Verdict::Verified).count());
        let needed = if self.plan.selection.is_named { total } else { total.min(1) };
        verified < needed || self.with_verdict(Verdict::Broken).next().is_some()
    }
}
