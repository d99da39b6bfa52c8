//! Writes what a run showed into the feature lists, as they are by then.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::evidence::{Entry, Shape};
use super::status::Spelling;
use super::{Subject, Verdict, Verification};
use crate::edit::{self, Splice, json};
use crate::error::{Error, Result};
use crate::model::features::{Feature, FeatureList, State};
use crate::snapshot::Snapshot;

/// How often a list is read again because someone else has just written it.
const ATTEMPTS: usize = 50;

/// What became of a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recorded {
    Passed,
    Reopened,
    /// The run was added to its evidence, and its status was right already.
    Evidence,
    /// Its commands or its state changed during the run, so it was left alone.
    Outdated,
}

/// Records each feature that is verified or broken. The answer has a place for each subject of the plan.
pub fn record(verification: &Verification) -> Result<Vec<Option<Recorded>>> {
    let plan = &verification.plan;
    let mut recorded = Vec::new();
    for subjects in plan.subjects.chunk_by(|a, b| Arc::ptr_eq(&a.feature.source, &b.feature.source)) {
        let path = &subjects[0].feature.source.path;
        let list = plan.selection.harness.lists.iter().find(|list| list.path() == path);
        recorded.extend(record_in(list.expect("a feature has a list"), subjects, verification)?);
    }
    Ok(recorded)
}

fn record_in(old: &FeatureList, subjects: &[Subject], verification: &Verification) -> Result<Vec<Option<Recorded>>> {
    let selection = &verification.plan.selection;
    let dialect = &selection.policy.reading.dialect;
    let failed = |reason: String| Error::new(format!("cannot record the run: `{}` {reason}", old.path()));
    let root = selection.harness.snapshot.surroundings.root.clone().unwrap_or_default();
    let old_identities = identities(old);
    for _ in 0..ATTEMPTS {
        let disk = Snapshot::folder(root.clone());
        let list = FeatureList::parse(disk.read(old.path()).map_err(|it| failed(it.to_string()))?, dialect, None);
        if let Some(problem) = &list.problem {
            return Err(failed(format!("is no longer a valid list: {}", problem.reason)));
        }
        let current: FxHashMap<_, _> = identities(&list).into_iter().zip(&list.features).collect();
        let mut writer = Writer {
            verification,
            spelling: Spelling::of(&list, dialect),
            shape: Shape::of(&list),
            splices: Vec::new(),
        };
        let now = |subject: &Subject| current.get(&old_identities[subject.feature.number - 1]).map(|it| &***it);
        let recorded = subjects.iter().map(|subject| writer.add(subject, now(subject))).collect();
        if writer.splices.is_empty() || edit::update(&disk, &list.source, &edit::spliced(&list.source, writer.splices))?
        {
            return Ok(recorded);
        }
    }
    Err(failed("keeps changing".to_owned()))
}

/// A feature's name, folder and commands, and how many features before it have the same.
type Identity<'a> = (Vec<&'a str>, usize);

fn identities(list: &FeatureList) -> Vec<Identity<'_>> {
    let mut seen = FxHashMap::<Vec<&str>, usize>::default();
    let texts = list.features.iter().map(|feature| {
        let commands = feature.commands.iter().map(|command| &**command);
        [&*feature.name, feature.folder.as_deref().unwrap_or_default()].into_iter().chain(commands).collect::<Vec<_>>()
    });
    texts.map(|texts| (texts.clone(), *seen.entry(texts).and_modify(|earlier| *earlier += 1).or_default())).collect()
}

struct Writer<'a> {
    verification: &'a Verification,
    spelling: Spelling<'a>,
    shape: Shape<'a>,
    splices: Vec<Splice>,
}

impl Writer<'_> {
    /// `now` is the feature as the file has it after the run.
    fn add(&mut self, subject: &Subject, now: Option<&Feature>) -> Option<Recorded> {
        let verdict = Some(self.verification.verdict(subject)).filter(|it| *it != Verdict::Unverifiable)?;
        let passes = verdict == Verdict::Verified;
        let agrees = |feature: &Feature| (feature.state == State::Passing) == passes;
        let Some(feature) = now.filter(|now| now.state == subject.feature.state || agrees(now)) else {
            return Some(Recorded::Outdated);
        };
        let deciding = self.verification.results(subject).filter(|(check, run)| check.verdict(*run) == verdict);
        let commit = self.verification.commit.as_deref();
        let entries: Vec<_> = deciding.filter_map(|(check, run)| Some(Entry::new(check, run?, commit))).collect();
        let mut new_members = Vec::new();
        if !agrees(feature) {
            match self.spelling.change(feature, passes) {
                Some(splice) => self.splices.push(splice),
                None => new_members.push(self.spelling.new_member(feature, passes)),
            }
        }
        match self.shape.addition(feature, &entries) {
            Some(splice) => self.splices.push(splice),
            None => new_members.push(self.shape.new_member(&entries)),
        }
        self.splices.push(json::push_members(&feature.source, &feature.json, &new_members));
        Some(match passes {
            _ if agrees(feature) => Recorded::Evidence,
            true => Recorded::Passed,
            false => Recorded::Reopened,
        })
    }
}
