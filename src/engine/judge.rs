//! Runs rules on a harness, and gives each finding its level, lock and fingerprint.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::change::Change;
use crate::error::Result;
use crate::finding::{Finding, Level};
use crate::model::features::OwnRules;
use crate::model::{Harness, Reading};
use crate::policy::{Configured, Lock, Policy, Setting};
use crate::rules::{Context, Ledger, group_of, selects};
use crate::script;

/// These rules speak of the policy's own working, so they run after the gate has done its books.
pub(super) const LEDGER_GROUP: &str = "policy";

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub policy: &'a Arc<Policy>,
    /// Read as `policy` says.
    pub harness: &'a Arc<Harness>,
    pub change: Option<&'a Arc<Change>>,
    /// Rules that cannot reach this level are not run.
    pub least: Level,
    /// The files that the user named, and the rules imposed on lists, as `harness` was read with them.
    pub named: &'a [String],
    pub own_rules: &'a (dyn Fn(&str) -> Option<OwnRules> + Sync),
}

/// A rule, with those that it stands in for.
struct Task<'a> {
    id: &'a Arc<str>,
    configured: &'a Configured,
    replaced: Vec<&'a Configured>,
}

impl Task<'_> {
    fn locks(&self) -> impl Iterator<Item = &Arc<Lock>> {
        self.configured.lock.iter().chain(self.replaced.iter().filter_map(|other| other.lock.as_ref()))
    }
}

impl Judge<'_> {
    /// Every finding, before waivers and the baseline, by path and position.
    pub fn run(&self) -> Result<Vec<Finding>> {
        let tasks = self.tasks(|id| group_of(id) != LEDGER_GROUP);
        let mut findings = self.run_tasks(&tasks, self.harness, &self.policy.reading, &Ledger::default())?;
        let mut readings: Vec<&Arc<Reading>> = vec![&self.policy.reading];
        for reading in tasks.iter().flat_map(Task::locks).map(|lock| &lock.reading) {
            if !readings.contains(&reading) {
                readings.push(reading);
                self.add_hidden(reading, &mut findings)?;
            }
        }
        sort(&mut findings);
        self.harness.snapshot.trouble().map_or(Ok(findings), Err)
    }

    pub(super) fn run_on_ledger(&self, ledger: &Ledger) -> Result<Vec<Finding>> {
        self.run_tasks(&self.tasks(|id| group_of(id) == LEDGER_GROUP), self.harness, &Reading::default(), ledger)
    }

    /// Adds the findings of locked rules that only the locking layer's `reading` shows.
    fn add_hidden(&self, reading: &Arc<Reading>, findings: &mut Vec<Finding>) -> Result<()> {
        let with_names = Reading { named: self.named.to_vec(), ..Reading::clone(reading) };
        let change = self.change.map(|change| Arc::new(change.read_under(&with_names, self.own_rules)));
        let harness = match &change {
            Some(change) => change.after.clone(),
            None => Arc::new(Harness::read_under(&self.harness.snapshot, &with_names, self.own_rules)),
        };
        let mut tasks = self.tasks(|id| group_of(id) != LEDGER_GROUP);
        tasks.retain(|task| task.locks().any(|lock| lock.reading == *reading));
        let known: FxHashSet<_> = findings.iter().map(|finding| finding.fingerprint).collect();
        let judge = Judge { change: change.as_ref(), ..*self };
        let found = judge.run_tasks(&tasks, &harness, reading, &Ledger::default())?;
        change.and_then(|change| change.trouble()).map_or(Ok(()), Err)?;
        findings.extend(
            found.into_iter().filter(|finding| finding.lock.is_some() && !known.contains(&finding.fingerprint)),
        );
        Ok(())
    }

    fn tasks(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Task<'_>> {
        let rules = &self.policy.rules;
        let task = |(id, configured): (_, &'_ Configured)| {
            let is_replaced = |other: &Arc<str>| {
                other != id && configured.rule.stands_for().iter().any(|pattern| selects(pattern, other))
            };
            let replaced =
                rules.iter().filter(|(other, it)| is_replaced(other) && it.is_on()).map(|(_, other)| other).collect();
            Task { id, configured: &rules[id], replaced }
        };
        let wanted = rules.iter().filter(|(id, _)| is_wanted(id));
        let runs = |task: &Task<'_>| {
            let could_matter = task.replaced.iter().chain([&task.configured]).any(|it| it.reaches(self.least));
            could_matter && (task.configured.is_on() || task.locks().next().is_some())
        };
        wanted.map(task).filter(runs).collect()
    }

    fn run_tasks(
        &self,
        tasks: &[Task<'_>],
        harness: &Arc<Harness>,
        reading: &Reading,
        ledger: &Ledger,
    ) -> Result<Vec<Finding>> {
        let run = |task: &&Task<'_>| self.run_task(task, harness, reading, ledger);
        let (scripts, others): (Vec<_>, Vec<_>) = tasks.iter().partition(|task| task.configured.rule.is_script());
        let run_others = || others.par_iter().map(run).collect::<Result<Vec<_>>>();
        let (scripted, others) = match scripts.is_empty() {
            true => (Ok(Vec::new()), run_others()),
            // One after another, so that their memory limits do not add up and the first failure ends the run.
            false => script::beside_sandbox(|| scripts.iter().map(run).collect::<Result<Vec<_>>>(), run_others),
        };
        let mut batches = others?;
        batches.extend(scripted?);
        let mut findings = Vec::with_capacity(batches.iter().map(Vec::len).sum());
        findings.extend(batches.into_iter().flatten());
        Ok(findings)
    }

    fn run_task(
        &self,
        task: &Task<'_>,
        harness: &Arc<Harness>,
        reading: &Reading,
        ledger: &Ledger,
    ) -> Result<Vec<Finding>> {
        let configured = task.configured;
        // Overrides may give some files other options. The rule runs once for each set, and is believed where that set applies.
        let mut variants = vec![configured.setting.clone()];
        if configured.overrides.iter().any(|(_, adjustment)| !adjustment.options.is_empty()) {
            for source in harness.sources().chain(harness.topics().iter().map(|topic| topic.source())) {
                let setting = configured.setting_for(&source.path);
                if !variants.iter().any(|known| known.has_options_of(&setting)) {
                    variants.push(setting.into_owned());
                }
            }
        }
        let variant_for =
            |setting: &Setting| variants.iter().position(|known| known.has_options_of(setting)).unwrap_or(0);
        let mut all = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            let is_locked = task.locks().next().is_some();
            let mut context = Context {
                harness,
                change: self.change,
                options: &variant.options,
                is_locked,
                ledger,
                findings: Vec::new(),
            };
            configured.rule.check(&mut context)?;
            context.findings.retain_mut(|finding| {
                let setting = configured.setting_for(finding.path());
                rank(finding, task, setting.level.value);
                finding.level != Level::Off && variant_for(&setting) == index && !reading.exclude.covers(finding.path())
            });
            if all.is_empty() { all = context.findings } else { all.append(&mut context.findings) }
        }
        fingerprint(&mut all);
        Ok(all)
    }
}

/// A stand-in takes the level of a rule that it replaces, if that is higher. One that is off takes it only from a locked rule.
fn rank(finding: &mut Finding, task: &Task<'_>, own: Level) {
    (finding.rule, finding.level, finding.lock) = (task.id.clone(), own, task.configured.lock.clone());
    for other in task.replaced.iter().filter(|other| finding.is_stand_in && (own != Level::Off || other.lock.is_some()))
    {
        let level = other.setting_for(finding.location.path()).level.value;
        finding.level = finding.level.max(level);
        if finding.lock.is_none() && level != Level::Off {
            finding.lock = other.lock.clone();
        }
    }
}

/// Findings that are alike in every way are numbered, so that one more of them is new.
fn fingerprint(findings: &mut [Finding]) {
    let mut seen = FxHashMap::<u64, u64>::default();
    for finding in findings {
        let identity = finding.identity_at(finding.path());
        let earlier = seen.entry(identity).or_default();
        finding.fingerprint = identity.wrapping_add(*earlier);
        *earlier += 1;
    }
}

pub(super) fn sort(findings: &mut [Finding]) {
    fn key(finding: &Finding) -> (&str, Option<usize>, &str) {
        (finding.path(), finding.location.place().map(|place| place.span.start()), &finding.rule)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
}
