//! `check --base`: lints both sides of a change under one policy, and keeps apart what the change brings.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Baseline, Gate, Judge, Outcome, Target, ages};
use crate::change::{Change, Governance, Origin, mend_lists};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::model::features::{FeatureList, OwnRules};
use crate::model::{Harness, Reading, discovery};
use crate::policy::{Policy, Waiver};
use crate::rules::group_of;
use crate::snapshot::{Revision, Snapshot};

/// The side of a change whose policy, scripts, baseline and waivers judge both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum PolicyFrom {
    /// The revision given to --base, so that a change cannot switch off its own check
    #[default]
    Base,
    /// The work tree, for a run that a maintainer has approved
    Head,
}

type Imposed = FxHashMap<String, OwnRules>;

/// The trees of a review.
struct Sides {
    head: Arc<Snapshot>,
    /// The merge base.
    base: Arc<Snapshot>,
    /// The tree that lays down the rules.
    ruling: Arc<Snapshot>,
}

impl Target {
    /// Lints the root as a change to its merge base with `base`. `organisation` is the preset or file given with `--policy`.
    pub fn review(&self, organisation: Option<&str>, base: &str, policy_from: PolicyFrom) -> Result<Outcome> {
        let head = self.snapshot()?;
        let fork = head.fork(base)?;
        let (tip, ()) = rayon::join(
            || if policy_from == PolicyFrom::Base { fork.moved_tip() } else { Ok(None) },
            || prefetch(&fork.base),
        );
        let base = Arc::new(head.with_tree(fork.base.clone()));
        let ruling = match (policy_from, tip?) {
            (PolicyFrom::Head, _) => head.clone(),
            (PolicyFrom::Base, Some(tip)) => Arc::new(head.with_tree(tip)),
            (PolicyFrom::Base, None) => base.clone(),
        };
        let sides = Sides { head, base, ruling };
        let origin = Origin { fork, is_approved: policy_from == PolicyFrom::Head };
        let outcome = self.judge_sides(&sides, organisation, origin);
        sides.base.trouble().or_else(|| sides.ruling.trouble()).map_or(outcome, Err)
    }

    /// Every tree whose policy a run may load: the work tree and, with a `base`, that revision and its merge base.
    pub fn sides(&self, base: Option<&str>) -> Result<Vec<Arc<Snapshot>>> {
        let head = self.snapshot()?;
        let mut sides = Vec::new();
        if let Some(fork) = base.map(|base| head.fork(base)).transpose()? {
            sides.extend(fork.moved_tip()?.map(|tip| Arc::new(head.with_tree(tip))));
            sides.push(Arc::new(head.with_tree(fork.base.clone())));
        }
        sides.push(head);
        Ok(sides)
    }

    fn judge_sides(&self, sides: &Sides, organisation: Option<&str>, origin: Origin) -> Result<Outcome> {
        let load = |snapshot| Governance::load(snapshot, organisation);
        let (earlier, proposed) = rayon::join(|| load(&sides.base), || load(&sides.head));
        let Governance { policy, baseline } = match &sides.ruling {
            ruling if Arc::ptr_eq(ruling, &sides.head) => proposed.clone()?,
            ruling => if Arc::ptr_eq(ruling, &sides.base) { earlier.clone() } else { load(ruling) }
                .map_err(|error| unusable(&error, &origin.fork.name))?,
        };
        let reading = policy.reading_for(&self.named, self.least);
        let read = |snapshot: &Arc<Snapshot>| Arc::new(Harness::read(snapshot, &reading));
        let (committed, after) = rayon::join(|| read(&sides.base), || read(&sides.head));
        let before = match mend_lists(&committed, &origin.fork.base, &reading.dialect)? {
            Some(mended) => read(&Arc::new(sides.head.with_tree(Arc::new(mended)))),
            None => committed.clone(),
        };

        let mut change = Change::new(before, after, Some(origin), earlier.ok(), proposed);
        change.dialect = reading.dialect.clone();
        let imposed = impose(&change, sides, &reading);
        let own_rules = |path: &str| imposed.get(path).cloned();
        let change = Arc::new(if imposed.is_empty() { change } else { change.read_under(&reading, &own_rules) });

        let judge = Judge {
            policy: &policy,
            harness: &change.after,
            change: Some(&change),
            least: self.least,
            named: &self.named,
            own_rules: &own_rules,
        };
        let judge_base = Judge { harness: &change.before, change: None, ..judge };
        let (old, findings) = rayon::join(|| judge_with_breakage(judge_base, &committed), || judge.run());
        let (old, mut findings) = (old?, findings?);
        change.trouble().map_or(Ok(()), Err)?;
        let mut fixed = ages::compare(&change, old.clone(), &mut findings);
        fixed.retain(|finding| {
            self.named.is_empty() || self.named.iter().any(|it| it == change.new_path(finding.path()))
        });

        let mut inline = Gate::inline_waivers(&change.after, &findings);
        if !Arc::ptr_eq(&sides.ruling, &sides.head) {
            inline = change.partition_waivers(inline).0;
        }
        let written = |side: Option<&Governance>| side.map_or_else(|| policy.clone(), |it| it.policy.clone());
        let gate = Gate { judge, baseline: &baseline, inline };
        let mut outcome = gate.apply_beside(&written(change.proposed.as_ref().ok()), &self.label, findings)?;
        if outcome.findings.iter().any(is_about_policy) {
            let earlier = ledger_findings(judge_base, &written(change.earlier.as_ref()), old)?;
            let now = outcome.findings.iter_mut().filter(|finding| is_about_policy(finding));
            fixed.extend(ages::compare(&change, earlier, now));
        }
        match &change.proposed {
            // A policy that does not load must not merge, even where no rule is left to say so.
            Err(error) if !outcome.fails() => Err(error.clone()),
            _ => Ok(Outcome { fixed, ..outcome }),
        }
    }
}

/// Gets at once the earlier files that reading a harness is likely to ask for.
fn prefetch(base: &Revision) {
    let is_likely = |path: &&str| {
        discovery::classify(path).is_some()
            || (path.ends_with(".md") && discovery::is_live(path))
            || path.starts_with(".harness-lint")
            || path.ends_with("package.json")
    };
    let root_files = crate::snapshot::Tree::listing(base).children("");
    base.prefetch(base.staged_paths().chain(root_files).filter(is_likely));
}

fn unusable(error: &Error, revision: &str) -> Error {
    let help = error.help().map(|help| format!("{help} ")).unwrap_or_default();
    let reworded = Error::new(format!("at `{revision}`, {}", error.message()))
        .with_help(format!("{help}If this change mends or adds it, judge the change with `--policy-from head`."));
    error.place().cloned().into_iter().fold(reworded, Error::at)
}

/// By path, the legends and limits that must replace those that a list gives itself on one side.
fn impose(change: &Change, sides: &Sides, reading: &Reading) -> Imposed {
    let mut imposed = Imposed::default();
    for (before, after) in change.lists() {
        let rules = match &sides.ruling {
            ruling if Arc::ptr_eq(ruling, &sides.head) => after.own_rules.clone(),
            ruling => {
                let moved_on = ruling.read(before.path()).ok().filter(|it| it.text != before.source.text);
                let list = moved_on.map(|source| FeatureList::parse(source, &reading.dialect, None));
                list.filter(|list| list.problem.is_none()).map_or_else(|| before.own_rules.clone(), |it| it.own_rules)
            }
        };
        let gist = |it: &OwnRules| (it.wip_limit, it.legend.iter().map(|word| word.value.clone()).collect::<Vec<_>>());
        if [before, after].iter().any(|list| gist(&list.own_rules) != gist(&rules)) {
            imposed.extend([before, after].map(|list| (list.path().to_owned(), rules.clone())));
        }
    }
    imposed
}

/// The findings of the base. Where its lists were mended, they include those of the files as they were `committed`.
fn judge_with_breakage(judge: Judge<'_>, committed: &Arc<Harness>) -> Result<Vec<Finding>> {
    let mut findings = judge.run()?;
    if !Arc::ptr_eq(&judge.harness.snapshot, &committed.snapshot) {
        let known: FxHashSet<_> = findings.iter().map(|finding| finding.fingerprint).collect();
        let broken = Judge { harness: committed, ..judge }.run()?;
        findings.extend(broken.into_iter().filter(|finding| !known.contains(&finding.fingerprint)));
    }
    Ok(findings)
}

/// What the gate had to say of the policy's own working before the change.
fn ledger_findings(judge: Judge<'_>, written: &Policy, findings: Vec<Finding>) -> Result<Vec<Finding>> {
    let inline: Vec<Waiver> = Gate::inline_waivers(judge.harness, &findings);
    let outcome = Gate { judge, baseline: &Baseline::default(), inline }.apply_beside(written, "", findings)?;
    Ok(outcome.findings.into_iter().filter(is_about_policy).collect())
}

fn is_about_policy(finding: &Finding) -> bool {
    group_of(&finding.rule) == super::judge::LEDGER_GROUP
}
