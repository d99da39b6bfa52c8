//! `verify --format json`. A dry run has the same shape, with nulls for what only a run can tell.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{NO_COMMAND, reason};
use crate::model::features::State;
use crate::report::{self, JSON_VERSION};
use crate::text::Masked;
use crate::verify::{Check, Ending, Plan, Recorded, Run, Subject, Verdict, Verification};

#[derive(Serialize)]
struct Report {
    version: u32,
    claimed: usize,
    verified: Option<usize>,
    broken: Option<usize>,
    unverifiable: Option<usize>,
    gap: Option<f64>,
    features: Vec<Feature>,
}

#[derive(Serialize)]
struct Feature {
    id: Masked,
    path: Masked,
    line: usize,
    /// Before anything was recorded.
    status: State,
    result: Option<Verdict>,
    reason: Option<&'static str>,
    recorded: Option<Recorded>,
    commands: Vec<Command>,
}

#[derive(Serialize)]
struct Command {
    command: Masked,
    folder: Option<Masked>,
    runnable: bool,
    reason: Option<Masked>,
    exit_code: Option<i32>,
    timed_out: bool,
    seconds: Option<f64>,
    output: Option<Masked>,
}

impl Feature {
    fn new(Subject { feature, checks }: &Subject, commands: Vec<Command>) -> Self {
        Self {
            id: Masked::line(&feature.name),
            path: Masked::line(&feature.source.path),
            line: feature.place().line(),
            status: feature.state,
            result: None,
            reason: checks.is_empty().then_some(NO_COMMAND),
            recorded: None,
            commands,
        }
    }
}

impl Command {
    fn new(check: &Check, run: Option<&Run>) -> Self {
        Self {
            command: Masked::block(&check.command),
            folder: check.folder.as_deref().map(Masked::line),
            runnable: check.job.is_ok(),
            reason: reason(check, run).map(|reason| Masked::line(&reason)),
            exit_code: run.and_then(|run| if let Ending::Exit(code) = run.ending { Some(code) } else { None }),
            timed_out: run.is_some_and(|run| run.ending == Ending::TimedOut),
            seconds: run.map(|run| run.duration.as_millis() as f64 / 1000.0),
            output: None,
        }
    }
}

pub fn plan(plan: &Plan) -> Masked {
    let commands = |subject: &Subject| subject.checks.iter().map(|&it| Command::new(&plan.checks[it], None)).collect();
    report::json(&Report {
        version: JSON_VERSION,
        claimed: plan.claimed(),
        verified: None,
        broken: None,
        unverifiable: None,
        gap: None,
        features: plan.subjects.iter().map(|subject| Feature::new(subject, commands(subject))).collect(),
    })
}

pub fn run(verification: &Verification, recorded: &[Option<Recorded>]) -> Masked {
    let mut shown = FxHashSet::default();
    let mut command = |(check, run): (&Check, Option<&Run>)| {
        let is_news = check.verdict(run) != Verdict::Verified && shown.insert(std::ptr::from_ref(check));
        Command { output: run.filter(|_| is_news).map(|run| run.tail.clone()), ..Command::new(check, run) }
    };
    let feature = |(index, subject): (usize, &Subject)| Feature {
        result: Some(verification.verdict(subject)),
        recorded: recorded.get(index).copied().flatten(),
        ..Feature::new(subject, verification.results(subject).map(&mut command).collect())
    };
    let count = |verdict| Some(verification.with_verdict(verdict).count());
    report::json(&Report {
        version: JSON_VERSION,
        claimed: verification.plan.claimed(),
        verified: count(Verdict::Verified),
        broken: count(Verdict::Broken),
        unverifiable: count(Verdict::Unverifiable),
        gap: Some((verification.gap() * 10.0).round() / 10.0),
        features: verification.plan.subjects.iter().enumerate().map(feature).collect(),
    })
}
