//! The report of `check`, in each format.

mod destination;
mod github;
mod gitlab;
mod human;
mod json;
mod junit;
mod markdown;
mod review;
mod sarif;
mod short;

use std::cmp::Reverse;

use super::{Format, Look};
use crate::engine::Outcome;
use crate::finding::{Age, Finding, Level};
use crate::snapshot::WorkTree;
use crate::text::{Masked, count};

pub use self::destination::Destination;
pub use self::json::JsonFinding;

pub const FORMATS: &[Format] = &[
    Format::Human,
    Format::Short,
    Format::Json,
    Format::Sarif,
    Format::Github,
    Format::Gitlab,
    Format::Junit,
    Format::Markdown,
];

pub fn render(outcomes: &[Outcome], format: Format, look: Look) -> Masked {
    match format {
        Format::Json => json::render(outcomes),
        Format::Short => short::render(outcomes, look),
        Format::Sarif => sarif::render(outcomes),
        Format::Github => github::render(outcomes),
        Format::Gitlab => gitlab::render(outcomes),
        Format::Junit => junit::render(outcomes),
        Format::Markdown => markdown::render(outcomes),
        Format::Human | Format::Html => human::render(outcomes, look),
    }
}

/// What stands before a root's paths so that they lead from the current folder.
fn folder(outcome: &Outcome) -> String {
    if outcome.root == "." { String::new() } else { format!("{}/", outcome.root.trim_start_matches("./")) }
}

/// A finding as a code host wants it, with its path from the top of the repository.
struct Hosted<'a> {
    outcome: &'a Outcome,
    finding: &'a Finding,
    /// From the top of the repository to the root.
    folder: &'a str,
}

/// Every finding: those that fail the gate, then other new ones, then existing ones, and each kind by level.
fn worst_first(outcomes: &[Outcome]) -> Vec<Hosted<'_>> {
    fn work_tree(outcome: &Outcome) -> Option<&WorkTree> {
        outcome.harness.snapshot.surroundings.work_tree.as_deref()
    }
    let top = |outcome| work_tree(outcome).map(|tree| &tree.top);
    let is_one_repository = outcomes.iter().all(|outcome| top(outcome) == top(&outcomes[0]));
    let mut all = Vec::new();
    for outcome in outcomes {
        let folder = match work_tree(outcome) {
            Some(tree) if is_one_repository => tree.prefix.trim_end_matches('/'),
            _ if outcomes.len() == 1 || outcome.root == "." => "",
            _ => outcome.root.trim_start_matches("./"),
        };
        all.extend(outcome.findings.iter().map(|finding| Hosted { outcome, finding, folder }));
    }
    all.sort_by_key(|it| {
        (!it.outcome.is_failure(it.finding), it.finding.age == Age::Existing, Reverse(it.finding.level))
    });
    all
}

impl Hosted<'_> {
    fn path(&self) -> Masked {
        let slash = if self.folder.is_empty() { "" } else { "/" };
        Masked::line(&format!("{}{slash}{}", self.folder, self.finding.path()))
    }

    fn message(&self) -> Masked {
        Masked::line(&self.finding.message)
    }

    fn help(&self) -> Masked {
        Masked::line(&help(self.outcome, self.finding))
    }

    /// Hosts take equal fingerprints for one finding, so those of a root below the top carry its folder.
    fn fingerprint(&self) -> String {
        let root = if self.folder.is_empty() { 0 } else { self.finding.identity_at(self.folder) };
        format!("{:016x}", self.finding.fingerprint ^ root)
    }
}

fn new_findings(outcomes: &[Outcome]) -> impl Iterator<Item = &Finding> {
    outcomes.iter().flat_map(|outcome| &outcome.findings).filter(|finding| finding.age == Age::New)
}

/// The sentence after the verdict, such as "2 errors in 5 harness files (1 fixed)." `paint` marks each level's count.
fn totals(outcomes: &[Outcome], paint: impl Fn(Level, String) -> String) -> String {
    let total = |count: fn(&Outcome) -> usize| outcomes.iter().map(count).sum::<usize>();
    let new = if outcomes.iter().any(|outcome| outcome.change.is_some()) { "new " } else { "" };
    let of_level = |level: Level| match new_findings(outcomes).filter(|finding| finding.level == level).count() {
        0 => None,
        number if level == Level::Advice => Some(paint(level, format!("{number} {new}advice"))),
        number => Some(paint(level, count(number, &format!("{new}{level}")))),
    };
    let counts: Vec<_> = [Level::Error, Level::Warning, Level::Advice].into_iter().filter_map(of_level).collect();
    let others = [
        (total(|it| it.findings.len()) - new_findings(outcomes).count(), "existing"),
        (total(|it| it.fixed.len()), "fixed"),
        (total(|it| it.waived), "waived"),
        (total(|it| it.baselined), "in the baseline"),
        (new_findings(outcomes).filter(|finding| finding.fix.is_some()).count(), "fixable with `--fix`"),
    ];
    let others: Vec<_> =
        others.iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!("{number} {what}")).collect();
    let counts = if counts.is_empty() { format!("no {new}findings") } else { counts.join(", ") };
    let others = if others.is_empty() { String::new() } else { format!(" ({})", others.join(", ")) };
    let files = count(total(|it| it.harness.sources().count() + it.harness.unreadable.len()), "harness file");
    format!("{counts} in {files}{others}.")
}

/// The finding's help, with the policy line that requires it, if an organisation does.
pub fn help(outcome: &Outcome, finding: &Finding) -> String {
    let by_level = || {
        let setting = outcome.policy.rules.get(&finding.rule)?.setting_for(finding.path());
        setting.level.origin.clone().filter(|origin| outcome.policy.is_inherited(origin))
    };
    match finding
        .lock
        .as_ref()
        .map(|lock| lock.origin.clone())
        .or_else(by_level)
        .filter(|_| !finding.rule.starts_with("policy/"))
    {
        Some(origin) => format!("{} (required by {origin})", finding.help),
        None => finding.help.clone(),
    }
}
