//! Turns substance and findings into points, and accounts for each point that is lost.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::credits::{self, CREDITS, Credit, Effect, Subsystem};
use super::substance::live_features;
use crate::finding::{Finding, Level, Location};
use crate::model::Harness;
use crate::model::discovery::Kind;
use crate::model::features::State;
use crate::rules::group_of;

const GAINS_SHOWN: usize = 3;

pub struct Score {
    /// By subsystem. With the points that are kept, they add up to 100.
    pub losses: Vec<Loss>,
}

#[derive(Clone)]
pub struct Loss {
    pub subsystem: Subsystem,
    pub credit: &'static str,
    pub points: f64,
    pub reason: String,
    pub help: String,
    /// The rule that took the points, with its number of findings and the first one's place. `None` for a lack.
    pub rule: Option<(Arc<str>, usize, Location)>,
}

/// One change, and all the points that it would win back.
pub struct Gain<'a> {
    pub points: f64,
    /// The largest of the losses that it mends.
    pub loss: &'a Loss,
}

impl Score {
    pub fn of(harness: &Harness, findings: &[Finding]) -> Self {
        let mut by_rule = IndexMap::<&str, Vec<&Finding>>::new();
        for finding in findings {
            by_rule.entry(&finding.rule).or_default().push(finding);
        }
        let mut charges = FxHashMap::<&str, Vec<(f64, Vec<&Finding>)>>::default();
        for (rule, findings) in by_rule {
            let Some((home, effect)) = credits::home_of(rule) else { continue };
            // A secret or a blank counts against the file that holds it.
            let by_file = if group_of(rule) == "harness" { credits_by_file(harness) } else { FxHashMap::default() };
            let mut by_credit = IndexMap::<&str, Vec<&Finding>>::new();
            for finding in findings {
                by_credit.entry(by_file.get(finding.path()).unwrap_or(&home)).or_default().push(finding);
            }
            for (credit, findings) in by_credit {
                charges.entry(credit).or_default().push((part_taken(harness, effect, &findings), findings));
            }
        }
        let losses = CREDITS.iter().flat_map(|it| settle(harness, it, charges.remove(it.name).unwrap_or_default()));
        Self { losses: losses.collect() }
    }

    pub fn total(&self) -> u32 {
        Subsystem::ALL.iter().map(|&subsystem| self.kept(subsystem)).sum::<f64>().round() as u32
    }

    pub fn kept(&self, subsystem: Subsystem) -> f64 {
        let lost: f64 = self.losses.iter().filter(|loss| loss.subsystem == subsystem).map(|loss| loss.points).sum();
        (f64::from(subsystem.points()) - lost).max(0.0)
    }

    /// The changes that would gain most. Losses with the same remedy count as one.
    pub fn gains(&self) -> Vec<Gain<'_>> {
        let mut by_remedy = IndexMap::<&str, Gain<'_>>::new();
        for loss in &self.losses {
            let gain = by_remedy.entry(&loss.help).or_insert(Gain { points: 0.0, loss });
            gain.points += loss.points;
            if loss.points > gain.loss.points {
                gain.loss = loss;
            }
        }
        by_remedy.sort_by(|_, a, _, b| b.points.total_cmp(&a.points));
        by_remedy.into_values().take(GAINS_SHOWN).collect()
    }
}

/// What `credit` loses: first what is lacking, then each rule's part of what is left, the largest first.
fn settle(harness: &Harness, credit: &Credit, mut charges: Vec<(f64, Vec<&Finding>)>) -> Vec<Loss> {
    let loss = |points, reason, help, rule| Loss {
        subsystem: credit.subsystem,
        credit: credit.name,
        points,
        reason,
        help,
        rule,
    };
    let substance = (credit.substance)(harness);
    let mut left = f64::from(credit.points) * substance.share;
    let mut losses = vec![loss(f64::from(credit.points) - left, substance.lack, substance.help, None)];
    charges.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (part, findings) in charges {
        let first = findings[0];
        let rule = (first.rule.clone(), findings.len(), first.location.clone());
        losses.push(loss(left * part, first.message.clone(), first.help.clone(), Some(rule)));
        left -= left * part;
    }
    losses.retain(|loss| loss.points > 0.0);
    losses
}

/// The part of a credit, from 0 to 1, that one rule's `findings` take.
fn part_taken(harness: &Harness, effect: Effect, findings: &[&Finding]) -> f64 {
    let weight = match findings.iter().map(|finding| finding.level).max() {
        Some(Level::Error) => 1.0 / 2.0,
        Some(Level::Warning) => 1.0 / 4.0,
        _ => 1.0 / 16.0,
    };
    // However long the list, a spoilt feature costs something.
    let spoilt_among = |total: usize| {
        let spoilt: FxHashSet<_> = findings.iter().map(|finding| (finding.path(), &finding.subject)).collect();
        (spoilt.len() as f64 / total.max(1) as f64).clamp(weight / 2.0, 1.0)
    };
    match effect {
        Effect::Explains => 0.0,
        Effect::Voids => 1.0,
        Effect::SpoilsFeature => spoilt_among(live_features(harness).count()),
        Effect::SpoilsPass => spoilt_among(live_features(harness).filter(|it| it.state == State::Passing).count()),
        Effect::Erodes => weight * (2.0 - 1.0 / findings.len() as f64),
    }
}

fn credits_by_file(harness: &Harness) -> FxHashMap<&str, &'static str> {
    let lists = harness.lists.iter().map(|list| (list.path(), Kind::Features));
    let logs = harness.logs.iter().map(|log| (log.path(), Kind::Progress));
    let settings = harness.settings.iter().map(|it| (it.path(), Kind::Settings(it.scope)));
    let unreadable = harness.unreadable.iter().map(|file| (file.path.as_str(), file.kind));
    let credit = |kind| match kind {
        Kind::Features => credits::CRITERIA,
        Kind::Progress => credits::LOG,
        Kind::Settings(_) => credits::ALLOW,
        Kind::Instructions(_) | Kind::Companion(_) => credits::INSTRUCTIONS,
    };
    lists.chain(logs).chain(settings).chain(unreadable).map(|(path, kind)| (path, credit(kind))).collect()
}
