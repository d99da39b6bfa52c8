//! Runs the rules under a policy, and applies the gate. It prints nothing.

mod ages;
mod baseline;
mod gate;
mod judge;
mod project;
mod review;

use std::sync::Arc;

pub use self::baseline::{BASELINE_FILE, Baseline};
pub use self::gate::Gate;
pub use self::judge::Judge;
pub use self::project::{Project, Target, find_root};
pub use self::review::PolicyFrom;
use crate::change::Change;
use crate::error::Result;
use crate::finding::{Age, Finding, Level};
use crate::model::Harness;
use crate::policy::{FailOn, Policy};

/// What linting one root came to.
pub struct Outcome {
    /// The root as the user would write it.
    pub root: String,
    pub harness: Arc<Harness>,
    pub policy: Arc<Policy>,
    /// By path and position, without the waived and baselined ones.
    pub findings: Vec<Finding>,
    pub waived: usize,
    pub baselined: usize,
    /// The findings of the base revision that are gone.
    pub fixed: Vec<Finding>,
    pub change: Option<Arc<Change>>,
    /// A level from the command line, which outranks the policy and its locks.
    pub fail_on: Option<FailOn>,
}

impl Outcome {
    /// Whether `finding` fails the gate.
    pub fn is_failure(&self, finding: &Finding) -> bool {
        let by_policy = || finding.lock.iter().map(|lock| lock.fail_on).fold(self.policy.fail_on.value, FailOn::min);
        finding.age == Age::New && self.fail_on.unwrap_or_else(by_policy).is_failed_by(finding.level)
    }

    pub fn fails(&self) -> bool {
        self.findings.iter().any(|finding| self.is_failure(finding))
    }

    pub fn count(&self, level: Level) -> usize {
        self.findings.iter().filter(|finding| finding.level == level).count()
    }
}

impl Project {
    /// Lints the root under its policy, waivers and baseline.
    pub fn check(&self) -> Result<Outcome> {
        self.check_against(&Baseline::read(&self.snapshot)?)
    }

    pub fn check_against(&self, baseline: &Baseline) -> Result<Outcome> {
        let harness = self.harness();
        let judge =
            Judge { policy: &self.policy, harness: &harness, change: None, named: &self.named, own_rules: &|_| None };
        let findings = judge.run()?;
        let inline = Gate::inline_waivers(&harness, &findings);
        Gate { judge, baseline, inline }.apply(&self.root, findings)
    }
}
