//! `verify` in a terminal: each feature with its commands, the tail of each failure, and the gap.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::{NO_COMMAND, reason};
use crate::model::features::{Feature, State};
use crate::report::{Look, Tone};
use crate::text::{Masked, clip, count, listed};
use crate::verify::{Check, Plan, Recorded, Subject, Verdict, Verification};

const NAMES_SHOWN: usize = 8;
/// Details stand under the name of their feature.
const MARGIN: &str = "              ";

pub fn progress(number: usize, total: usize, check: &Check, look: Look) -> Masked {
    Masked::document(look.paint(Tone::Faint, format_args!("[{number}/{total}] {}", clip(&check.command, 200))))
}

pub fn plan(plan: &Plan, look: Look) -> Masked {
    let mut page = String::new();
    for subject in plan.subjects.iter().filter(|subject| !subject.checks.is_empty()) {
        let checks = || subject.checks.iter().map(|&index| &plan.checks[index]);
        let (tone, word) =
            if checks().any(|it| it.job.is_ok()) { (Tone::Hint, "would run") } else { (Tone::Caution, "unverifiable") };
        write_heading(&mut page, plan, &subject.feature, tone, word, look);
        checks().for_each(|check| write_command(&mut page, check, &reason(check, None).unwrap_or_default()));
    }
    write_commandless(&mut page, plan, look);
    let (commands, features) = (count(plan.runnable().count(), "command"), count(plan.subjects.len(), "feature"));
    finish(page, plan, &format!("Would run {commands} for {features}. Nothing was run.\n"))
}

pub fn run(verification: &Verification, recorded: &[Option<Recorded>], look: Look) -> Masked {
    let plan = &verification.plan;
    let (mut page, mut shown) = (String::new(), FxHashSet::default());
    let mut subjects: Vec<_> = plan.subjects.iter().filter(|subject| !subject.checks.is_empty()).collect();
    // The worst come last, next to the summary.
    subjects.sort_by_cached_key(|subject| verification.verdict(subject));
    for subject in subjects {
        let (tone, word) = match verification.verdict(subject) {
            Verdict::Verified => (Tone::Good, "verified"),
            Verdict::Unverifiable => (Tone::Caution, "unverifiable"),
            Verdict::Broken => (Tone::Bad, "broken"),
        };
        write_heading(&mut page, plan, &subject.feature, tone, word, look);
        for (check, run) in verification.results(subject) {
            write_command(&mut page, check, &reason(check, run).or(run.map(|run| run.result())).unwrap_or_default());
            let is_news = check.verdict(run) != Verdict::Verified && shown.insert(std::ptr::from_ref(check));
            for line in run.iter().filter(|_| is_news).flat_map(|run| run.tail.lines()) {
                let _ = writeln!(page, "{MARGIN}{} {line}", look.paint(Tone::Faint, "│"));
            }
        }
    }
    write_commandless(&mut page, plan, look);
    finish(page, plan, &[summary(verification, look), records(verification, recorded, look)].concat())
}

fn finish(page: String, plan: &Plan, summary: &str) -> Masked {
    Masked::document(match &plan.subjects[..] {
        [] if plan.selection.harness.lists.is_empty() => {
            "There is no feature list, so there is nothing to verify.\n".into()
        }
        [] => "There is no claim to verify. To try a feature, name it: harness-lint verify ID\n".into(),
        _ => format!("{page}\n{summary}"),
    })
}

fn write_heading(page: &mut String, plan: &Plan, feature: &Feature, tone: Tone, word: &str, look: Look) {
    let title = feature.title.as_ref().filter(|_| feature.id.is_some()).map(|title| format!(" {}", clip(title, 70)));
    let has_many_lists = plan.selection.harness.lists.len() > 1;
    let place = has_many_lists.then(|| look.paint(Tone::Faint, Masked::line(&format!(" ({})", feature.place()))));
    let (word, name) =
        (look.paint(tone, format_args!("{word:>12}")), look.paint(Tone::Strong, clip(&feature.name, 70)));
    let _ = writeln!(page, "{word}  {name}{}{}", title.unwrap_or_default(), place.unwrap_or_default());
}

/// A command is shown whole, so that a dry run hides nothing of it.
fn write_command(page: &mut String, check: &Check, result: &str) {
    let folder = check.folder.as_ref().map(|folder| format!(" in {folder}")).unwrap_or_default();
    let command = Masked::block(&check.command).replace('\n', &format!("\n{MARGIN} "));
    let _ = writeln!(page, "{MARGIN}`{command}`{}", Masked::line(&format!("{folder} {result}")).trim_end());
}

fn write_commandless(page: &mut String, plan: &Plan, look: Look) {
    let names: Vec<_> = plan.subjects.iter().filter(|it| it.checks.is_empty()).map(|it| &it.feature.name).collect();
    if !names.is_empty() {
        let word = look.paint(Tone::Caution, "unverifiable  ");
        let _ = writeln!(page, "{}", look.wrap(&word, &listed(&names, NAMES_SHOWN)));
        let each = if names.len() > 1 { NO_COMMAND.replacen("it", "each", 1) } else { NO_COMMAND.to_owned() };
        let _ = writeln!(page, "{}", look.wrap(MARGIN, &format!("{each}; add a \"verification_command\"")));
    }
}

fn summary(verification: &Verification, look: Look) -> String {
    let [verified, broken, unverifiable] =
        [Verdict::Verified, Verdict::Broken, Verdict::Unverifiable].map(|it| verification.with_verdict(it).count());
    let verdict =
        if verification.fails() { look.paint(Tone::Bad, "Failed: ") } else { look.paint(Tone::Good, "Passed: ") };
    let gap = match verification.plan.claimed() {
        0 => String::new(),
        _ if verified + broken == 0 => " No claim could be checked, so the verification gap is unknown.".to_owned(),
        claimed => format!(
            " The verification gap is {:.0}% ({} of {}).",
            verification.gap(),
            verification.broken_claims(),
            count(claimed, "claim")
        ),
    };
    look.wrap(&verdict, &format!("{verified} verified, {broken} broken, {unverifiable} unverifiable.{gap}")) + "\n"
}

/// What was written or, without `--record`, what could be.
fn records(verification: &Verification, recorded: &[Option<Recorded>], look: Look) -> String {
    let subjects = &verification.plan.subjects;
    let is_misstated = |subject: &Subject| match verification.verdict(subject) {
        Verdict::Unverifiable => false,
        verdict => (verdict == Verdict::Verified) != (subject.feature.state == State::Passing),
    };
    if recorded.is_empty() && subjects.iter().any(is_misstated) {
        return look.paint(Tone::Faint, "To write this into the feature list, add `--record`.") + "\n";
    }
    let line = |(kind, label): (Recorded, &str)| {
        let of_kind = subjects.iter().zip(recorded).filter(|(_, recorded)| **recorded == Some(kind));
        let names = listed(of_kind.map(|(subject, _)| &subject.feature.name), NAMES_SHOWN);
        (!names.is_empty()).then(|| look.wrap("", &format!("{label}: {names}.")) + "\n")
    };
    let labels = [
        (Recorded::Evidence, "Evidence added"),
        (Recorded::Passed, "Now passing"),
        (Recorded::Reopened, "Reopened"),
        (Recorded::Outdated, "Edited during the run, so not recorded"),
    ];
    labels.into_iter().filter_map(line).collect()
}
