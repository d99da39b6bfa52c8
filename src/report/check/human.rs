//! The terminal report: errors, then warnings, then a line of advice each, and a summary.

use std::cmp::Reverse;
use std::fmt::Write;

use indexmap::IndexMap;

use crate::engine::Outcome;
use crate::finding::{Age, Finding, Level};
use crate::report::{Look, Snippet, Tone};
use crate::text::{Masked, listed};

/// So many findings of one rule in one file are shown in full.
const SHOWN: usize = 3;
/// And so many of the rest are named.
const NAMED: usize = 6;

pub fn render(outcomes: &[Outcome], look: Look) -> Masked {
    let mut page = String::new();
    for outcome in outcomes {
        let mut groups = IndexMap::<_, Vec<&Finding>>::new();
        for finding in outcome.findings.iter().filter(|finding| finding.age == Age::New) {
            groups.entry((Reverse(finding.level), finding.path(), &finding.rule)).or_default().push(finding);
        }
        groups.sort_by_key(|(level, ..), _| *level);
        for group in groups.values() {
            match group[0].level {
                Level::Advice if !outcome.is_failure(group[0]) => write_advice(&mut page, outcome, group, look),
                _ => write_group(&mut page, outcome, group, look),
            }
        }
        if !page.is_empty() && !page.ends_with("\n\n") {
            page.push('\n');
        }
        super::review::write(&mut page, outcome, look);
    }
    write_summary(&mut page, outcomes, look);
    Masked::document(page)
}

fn write_group(page: &mut String, outcome: &Outcome, group: &[&Finding], look: Look) {
    let (first, folder) = (group[0], super::folder(outcome));
    // Many findings with one remedy are one problem, and one example shows it.
    let is_one_problem = group.len() > SHOWN && group.iter().all(|finding| finding.help == first.help);
    let (shown, rest) = group.split_at(if is_one_problem { 1 } else { group.len().min(SHOWN) });
    for finding in shown {
        let place = finding.location.place();
        let message = match place {
            None if !finding.message.contains(finding.path()) || !folder.is_empty() => {
                format!("{folder}{}: {}", finding.path(), finding.message)
            }
            _ => finding.message.clone(),
        };
        let fixable = if finding.fix.is_some() { " `--fix` does this." } else { "" };
        let snippet = Snippet {
            code: Some(&finding.rule),
            place,
            label: finding.label,
            related: finding.related.as_ref().map(|(place, label)| (place, *label)),
            help: Some(&(super::help(outcome, finding) + fixable)),
            folder: &folder,
            ..Snippet::new(finding.level.into(), "")
        };
        Snippet { message: &Masked::line(&message), ..snippet }.write(page, look);
        page.push('\n');
    }
    if !rest.is_empty() {
        let mut lines: Vec<_> =
            rest.iter().filter_map(|finding| finding.location.place()).map(|place| place.line()).collect();
        lines.dedup();
        let places = match lines.len() {
            0 => String::new(),
            number => format!(
                ", on line{} {}",
                if number == 1 { "" } else { "s" },
                listed(lines.iter().map(usize::to_string), NAMED)
            ),
        };
        let text = format!("{} more like this in {folder}{}{places}", rest.len(), first.path());
        page.pop();
        let _ = writeln!(page, "{}\n", look.wrap(&look.paint(first.level, "  also: "), &Masked::line(&text)));
    }
}

fn write_advice(page: &mut String, outcome: &Outcome, group: &[&Finding], look: Look) {
    let first = group[0];
    let line = first.location.place().map(|place| format!(":{}", place.line())).unwrap_or_default();
    let more = if group.len() > 1 { format!(" (and {} more)", group.len() - 1) } else { String::new() };
    let text = Masked::line(&format!("{}{}{line}: {}{more}", super::folder(outcome), first.path(), first.message));
    let rule = look.paint(Tone::Faint, format_args!("[{}]", first.rule));
    let _ = writeln!(page, "{}", look.wrap(&look.paint(Level::Advice, "advice: "), &format!("{text} {rule}")));
}

fn write_summary(page: &mut String, outcomes: &[Outcome], look: Look) {
    let verdict = if outcomes.iter().any(Outcome::fails) {
        look.paint(Tone::Bad, "Failed: ")
    } else {
        look.paint(Tone::Good, "Passed: ")
    };
    let _ = writeln!(page, "{}", look.wrap(&verdict, &super::totals(outcomes, |level, text| look.paint(level, text))));
    if let Some(worst) = super::new_findings(outcomes).min_by_key(|finding| Reverse(finding.level)) {
        let hint = format!("To learn why a rule matters: harness-lint explain {}", worst.rule);
        let _ = writeln!(page, "{}", look.paint(Tone::Faint, look.wrap("", &hint)));
    }
}
