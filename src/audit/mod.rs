//! The cold-start audit: what a fresh agent finds, and a score for it. It prints nothing.

mod credits;
mod fleet;
mod loads;
mod score;
mod substance;

use std::sync::Arc;

pub use self::credits::Subsystem;
pub use self::fleet::{Failure, audit_each};
pub use self::loads::{AgentLoad, loads};
pub use self::score::{Loss, Score};
pub use self::substance::Layer;
use crate::engine::{Judge, Project};
use crate::error::Result;
use crate::finding::{Finding, Level};
use crate::model::features::Dialect;
use crate::model::{Harness, Reading};
use crate::policy::Policy;
use crate::snapshot::Snapshot;

/// What auditing one tree came to.
pub struct Audit {
    pub harness: Arc<Harness>,
    /// What `recommended` finds when nothing is waived, baselined or excluded.
    pub findings: Vec<Finding>,
    pub score: Score,
}

/// Holds every repository to one standard, so that scores compare and no repository can lower its own bar.
pub struct Auditor {
    policy: Arc<Policy>,
}

impl Auditor {
    pub fn new() -> Self {
        let mut policy = Policy::recommended();
        // A credit may rest on a rule that `recommended` leaves off.
        for (_, configured) in policy.rules.iter_mut().filter(|(id, _)| credits::home_of(id).is_some()) {
            configured.setting.level.value = configured.setting.level.value.max(Level::Advice);
        }
        Self { policy: Arc::new(policy) }
    }

    /// Audits `snapshot`, which is the project's own tree or an earlier revision of it.
    pub fn audit(&self, project: &Project, snapshot: &Arc<Snapshot>) -> Result<Audit> {
        let own = &project.policy.reading;
        let mut harness = Harness::read(snapshot, &understanding(own));
        harness.agents.extend(own.agents.iter().flatten());
        harness.agents.sort_unstable();
        harness.agents.dedup();
        let harness = Arc::new(harness);
        let judge = Judge {
            policy: &self.policy,
            harness: &harness,
            change: None,
            least: Level::Advice,
            named: &[],
            own_rules: &|_| None,
        };
        let mut findings = judge.run()?;
        let score = Score::of(&harness, &findings);
        findings.retain(|finding| self.policy.rules[&finding.rule].rule.level() != Level::Off);
        Ok(Audit { harness, findings, score })
    }
}

/// The parts of `reading` that show more of a tree, without those that hide a file or redefine a known word.
fn understanding(reading: &Reading) -> Reading {
    let (mut dialect, built_in) = (reading.dialect.clone(), Dialect::default());
    dialect.fields.retain(|(key, _)| built_in.field(key).is_none());
    dialect.statuses.retain(|(word, _)| built_in.state(word).is_none());
    Reading { files: reading.files.clone(), dialect, will_date_log: true, ..Reading::default() }
}
