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
use crate::error::{Error, Result};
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

    /// Fails if nothing looked at one of the files that the user `named`, since that must not pass for clean.
    pub fn require_linted(&self, named: &[String]) -> Result<()> {
        let harness = &self.harness;
        let is_linted = |path: &String| {
            let real = harness.snapshot.resolve(path).unwrap_or_else(|_| path.clone());
            harness.sources().chain(&self.policy.layers).any(|source| source.path == real)
                || harness.unreadable.iter().any(|file| file.path == *path || file.path == real)
                || self.findings.iter().any(|finding| finding.path() == path)
        };
        named.iter().find(|path| !is_linted(path)).map_or(Ok(()), |path| {
            let help = "Name its folder to lint the whole harness, or add the file under `files` in the policy.";
            Err(Error::new(format!("`{path}` is no harness file")).with_help(help))
        })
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
        // A policy's own scripts may print, so they run only once.
        if self.policy.scripts.is_empty() {
            self.snapshot.hastily(|snapshot| Self { snapshot: snapshot.clone(), ..self.clone() }.lint(baseline))
        } else {
            self.lint(baseline)
        }
    }

    fn lint(&self, baseline: &Baseline) -> Result<Outcome> {
        let harness = Arc::new(Harness::read(&self.snapshot, &self.policy.reading_for(&self.named, self.least)));
        let judge = Judge {
            policy: &self.policy,
            harness: &harness,
            change: None,
            named: &self.named,
            least: self.least,
            own_rules: &|_| None,
        };
        let findings = judge.run()?;
        let inline = Gate::inline_waivers(&harness, &findings);
        Gate { judge, baseline, inline }.apply(&self.root, findings)
    }
}
