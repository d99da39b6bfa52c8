//! Takes out the findings that a waiver or the baseline accepts. Nothing that came after a lock can do that to its rule.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::sort;
use super::{Baseline, Judge, Outcome};
use crate::error::Result;
use crate::finding::{Finding, Level};
use crate::model::Harness;
use crate::policy::{Attempt, Policy, Waiver};
use crate::rules::Ledger;

pub struct Gate<'a> {
    pub judge: Judge<'a>,
    pub baseline: &'a Baseline,
    /// The inline comments that count.
    pub inline: Vec<Waiver>,
}

/// Finds the waivers that could name a finding without trying them all.
struct Waivers<'a> {
    all: Vec<&'a Waiver>,
    by_subject: FxHashMap<&'a str, Vec<usize>>,
    by_line: FxHashMap<usize, Vec<usize>>,
    general: Vec<usize>,
    is_used: Vec<bool>,
}

impl<'a> Waivers<'a> {
    fn new(all: Vec<&'a Waiver>) -> Self {
        let (by_subject, by_line, general) = Default::default();
        let mut waivers = Self { is_used: vec![false; all.len()], all, by_subject, by_line, general };
        for (index, waiver) in waivers.all.iter().enumerate() {
            match (waiver.subject.as_deref(), waiver.line) {
                (Some(subject), _) => waivers.by_subject.entry(subject).or_default().push(index),
                (_, Some(line)) => waivers.by_line.entry(line).or_default().push(index),
                _ => waivers.general.push(index),
            }
        }
        waivers
    }

    fn naming(&self, finding: &Finding) -> Vec<usize> {
        let by_subject = finding.subject.as_deref().and_then(|subject| self.by_subject.get(subject));
        let by_line = finding
            .location
            .place()
            .filter(|_| !self.by_line.is_empty())
            .and_then(|place| self.by_line.get(&place.line()));
        let candidates = by_subject.into_iter().chain(by_line).flatten().chain(&self.general);
        candidates.copied().filter(|&index| self.all[index].names(finding)).collect()
    }
}

impl Gate<'_> {
    /// The inline comments of the harness files, and of any other file that has a finding.
    pub fn inline_waivers(harness: &Harness, findings: &[Finding]) -> Vec<Waiver> {
        let mut seen = FxHashSet::default();
        let reported = findings.iter().filter_map(|finding| finding.location.place()).map(|place| &place.source);
        harness
            .sources()
            .chain(reported)
            .filter(|source| seen.insert(Arc::as_ptr(source)))
            .flat_map(Waiver::inline)
            .collect()
    }

    pub fn apply(self, root: &str, findings: Vec<Finding>) -> Result<Outcome> {
        let written = self.judge.policy;
        self.apply_beside(written, root, findings)
    }

    /// `written` is the tree's own policy, where another judges it. What is said of the policy is said of that one.
    pub(super) fn apply_beside(self, written: &Policy, root: &str, mut findings: Vec<Finding>) -> Result<Outcome> {
        let Judge { policy, harness, change, named, .. } = self.judge;
        let is_expired =
            |waiver: &Waiver| waiver.expires.is_some_and(|last_day| last_day < harness.snapshot.surroundings.today());
        let mut waivers = Waivers::new(policy.waivers.iter().chain(&self.inline).collect());
        let mut ledger = Ledger { attempts: written.attempts.clone(), ..Ledger::default() };
        let (mut waived, mut baselined) = (0, 0);
        let named: FxHashSet<_> =
            named.iter().flat_map(|path| [Ok(path.clone()), harness.snapshot.resolve(path)]).flatten().collect();
        let mut stands = |finding: &Finding, waivers: &mut Waivers<'_>, attempts: &mut Vec<Attempt>| {
            let mut is_waived = false;
            for index in waivers.naming(finding) {
                let waiver = waivers.all[index];
                let was_used = std::mem::replace(&mut waivers.is_used[index], !waiver.reason.is_empty());
                match finding.lock.as_ref().filter(|lock| index >= lock.waivers) {
                    Some(lock) if index >= policy.waivers.len() && !was_used => {
                        attempts.push(Attempt {
                            rule: finding.rule.clone(),
                            origin: waiver.origin.clone(),
                            what: "waives it".into(),
                            lock: lock.clone(),
                        });
                    }
                    Some(_) => {}
                    None => is_waived |= !waiver.reason.is_empty() && !is_expired(waiver),
                }
            }
            if !named.is_empty() && !named.contains(finding.path()) {
                return false;
            }
            let is_baselined = !is_waived && finding.lock.is_none() && self.baseline.accepts(finding);
            waived += usize::from(is_waived);
            baselined += usize::from(is_baselined);
            !is_waived && !is_baselined
        };
        findings.retain(|finding| stands(finding, &mut waivers, &mut ledger.attempts));
        let kept: FxHashSet<_> = written.waivers.iter().map(reach).collect();
        for (index, (waiver, is_used)) in waivers.all.iter().zip(&waivers.is_used).enumerate() {
            if index < policy.waivers.len() && !kept.contains(&reach(waiver)) {
                continue;
            }
            // Without a base, the rules of a change have had no chance to fire.
            let could_match = change.is_some() || !waiver.rule.starts_with("change/");
            if is_expired(waiver) {
                ledger.expired.push(Waiver::clone(waiver));
            } else if !is_used
                && waiver.is_own
                && self.judge.least <= Level::Advice
                && could_match
                && !waiver.rule.starts_with("policy/")
            {
                ledger.unused.push(Waiver::clone(waiver));
            }
        }
        if !(ledger.attempts.is_empty() && ledger.expired.is_empty() && ledger.unused.is_empty()) {
            let about_policy = self.judge.run_on_ledger(&ledger)?;
            findings.extend(about_policy.into_iter().filter(|finding| stands(finding, &mut waivers, &mut Vec::new())));
            sort(&mut findings);
        }
        let (harness, policy, change) = (harness.clone(), policy.clone(), change.cloned());
        Ok(Outcome {
            root: root.to_owned(),
            harness,
            policy,
            findings,
            waived,
            baselined,
            fixed: Vec::new(),
            change,
            fail_on: None,
        })
    }
}

/// What a waiver covers, and for how long.
fn reach(waiver: &Waiver) -> impl Eq + std::hash::Hash {
    (&waiver.rule, &waiver.path, &waiver.subject, waiver.expires)
}
