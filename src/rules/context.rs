//! What a rule is given, and where it reports.

use std::sync::Arc;

use super::Limit;
use crate::change::Change;
use crate::finding::{Finding, Location};
use crate::model::Harness;
use crate::policy::{Attempt, Options, Waiver};

/// What applying a policy brought to light, for the `policy/*` rules.
#[derive(Default)]
pub struct Ledger {
    pub attempts: Vec<Attempt>,
    pub expired: Vec<Waiver>,
    pub unused: Vec<Waiver>,
}

pub struct Context<'a> {
    pub harness: &'a Arc<Harness>,
    /// The change under review, when there is a base revision.
    pub change: Option<&'a Arc<Change>>,
    /// The options that a policy has set.
    pub options: &'a Options,
    /// The rule, or one that it stands in for, is locked, so the repository's own word is not enough.
    pub is_locked: bool,
    pub ledger: &'a Ledger,
    pub findings: Vec<Finding>,
}

impl Context<'_> {
    /// `message` says what is wrong, and `help` exactly what to do.
    pub fn report(
        &mut self,
        at: impl Into<Location>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> &mut Finding {
        self.findings.push_mut(Finding::new(at, message, help))
    }

    pub fn limit(&self, limit: &Limit) -> usize {
        self.limit_from_policy(limit).unwrap_or(limit.default)
    }

    pub fn limit_from_policy(&self, limit: &Limit) -> Option<usize> {
        self.options.get(limit.name)?.value.as_u64().map(|number| number as usize)
    }
}
