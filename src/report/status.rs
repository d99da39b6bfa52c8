//! The report of `status`: where the work stands.

use std::fmt::Write;

use indexmap::IndexMap;
use serde::Serialize;

use super::{JSON_VERSION, Look, Tone};
use crate::model::Harness;
use crate::model::features::{Feature, FeatureList, State};
use crate::model::markdown::without_markers;
use crate::text::{Masked, clip, count};

const BAR_WIDTH: usize = 30;
const BLOCKERS_SHOWN: usize = 10;
const ENTRY_LINES_SHOWN: usize = 8;

#[derive(Serialize)]
struct Report {
    version: u32,
    lists: Vec<List>,
    last_entry: Option<LastEntry>,
}

#[derive(Serialize)]
struct List {
    path: Masked,
    valid: bool,
    total: usize,
    counts: IndexMap<State, usize>,
    next: Option<Masked>,
    blocked: Vec<Blocked>,
}

#[derive(Serialize)]
struct Blocked {
    id: Masked,
    reason: Option<Masked>,
}

#[derive(Serialize)]
struct LastEntry {
    path: Masked,
    line: usize,
    date: Option<jiff::civil::Date>,
    title: Masked,
    /// Its first lines.
    lines: Vec<Masked>,
}

fn summarise(list: &FeatureList) -> List {
    let blocked = |feature: &Feature| Blocked {
        id: Masked::line(&feature.name),
        reason: feature.block_reason().map(|it| Masked::line(it)),
    };
    List {
        path: Masked::line(list.path()),
        valid: list.problem.is_none(),
        total: list.features.len(),
        counts: State::ALL.into_iter().map(|state| (state, list.in_state(state).count())).collect(),
        next: list.next().map(|feature| Masked::line(&feature.name)),
        blocked: list.in_state(State::Blocked).map(|feature| blocked(feature)).collect(),
    }
}

fn last_entry(harness: &Harness) -> Option<LastEntry> {
    let entries = harness.logs.iter().rev().filter(|log| log.is_prose()).filter_map(|log| Some((log, log.latest()?)));
    let (log, entry) = entries.max_by_key(|(_, entry)| entry.date)?;
    let body = entry
        .lines
        .clone()
        .skip(1)
        .map(|number| log.source.line(number))
        .filter(|line| line.contains(char::is_alphanumeric));
    let shown = |line: &str| Masked::line(&clip(if line.starts_with('#') { without_markers(line) } else { line }, 110));
    Some(LastEntry {
        path: Masked::line(log.path()),
        line: entry.lines.start,
        date: entry.date,
        title: Masked::line(&clip(log.source.slice(entry.heading), 110)),
        lines: body.take(ENTRY_LINES_SHOWN).map(shown).collect(),
    })
}

pub fn json(harness: &Harness) -> Masked {
    super::json(&Report {
        version: JSON_VERSION,
        lists: harness.lists.iter().map(|list| summarise(list)).collect(),
        last_entry: last_entry(harness),
    })
}

pub fn human(harness: &Harness, look: Look) -> Masked {
    let mut page = String::new();
    for file in &harness.unreadable {
        let _ = writeln!(page, "{}\n", look.paint(Tone::Bad, Masked::line(&format!("{} {}.", file.path, file.reason))));
    }
    if harness.lists.is_empty() {
        page.push_str("There is no feature list. `harness-lint init` writes one.\n\n");
    }
    for list in &harness.lists {
        write_list(&mut page, list, look);
    }
    if let Some(entry) = last_entry(harness) {
        let place = look.paint(Tone::Faint, format_args!("({}:{})", entry.path, entry.line));
        let _ = writeln!(
            page,
            "{}",
            look.wrap(&look.paint(Tone::Strong, "Last entry: "), &format!("{} {place}", entry.title))
        );
        page.extend(entry.lines.iter().map(|line| look.wrap("  ", line) + "\n"));
    }
    Masked::document(page.trim_end().to_owned() + "\n")
}

fn write_list(page: &mut String, list: &FeatureList, look: Look) {
    let summary = summarise(list);
    let (passing, wanted) = (summary.counts[&State::Passing], summary.total - summary.counts[&State::Retired]);
    let width = look.width.map_or(BAR_WIDTH, |width| width.saturating_sub(28).clamp(8, BAR_WIDTH));
    let percent = (passing * 100).checked_div(wanted).unwrap_or(0);
    let _ = writeln!(page, "{}", look.paint(Tone::Strong, &summary.path));
    if let Some(problem) = &list.problem {
        let text = format!("This is not a valid list ({}), so the counts may be short.", problem.reason);
        let _ = writeln!(page, "{}", look.paint(Tone::Bad, look.wrap("  ", &Masked::line(&text))));
    }
    let _ =
        writeln!(page, "  {} {passing} of {wanted} passing ({percent}%)", look.bar(Tone::Good, passing, wanted, width));
    let counts = summary
        .counts
        .iter()
        .filter(|(_, number)| **number > 0)
        .map(|(state, number)| look.paint(*state, format_args!("{number} {state}")));
    let _ = writeln!(page, "{}", look.wrap("  ", &counts.collect::<Vec<_>>().join(", ")));
    for Blocked { id, reason } in summary.blocked.iter().take(BLOCKERS_SHOWN) {
        let reason = reason.as_deref().map_or_else(|| "no reason is given".to_owned(), |reason| clip(reason, 160));
        let _ = writeln!(
            page,
            "{}",
            look.wrap(&look.paint(Tone::Bad, "  Blocked: "), &format!("{}: {reason}", clip(id, 48)))
        );
    }
    if let Some(more) = summary.blocked.len().checked_sub(BLOCKERS_SHOWN).filter(|more| *more > 0) {
        let _ = writeln!(page, "  and {}", count(more, "more blocked feature"));
    }
    let next = match list.next() {
        Some(feature) => describe(feature),
        None if passing == wanted => "nothing is left to do".to_owned(),
        None => "no open feature is ready to start".to_owned(),
    };
    let _ = writeln!(page, "{}", look.wrap(&look.paint(Tone::Hint, "  Next: "), &next));
    for command in list.next().into_iter().flat_map(|feature| &feature.commands).take(3) {
        let _ = writeln!(page, "  Verify with: {}", clip(command, 200));
    }
    page.push('\n');
}

fn describe(feature: &Feature) -> String {
    let title = feature.title.as_ref().filter(|_| feature.id.is_some()).map(|title| format!(" {}", clip(title, 100)));
    format!("{}{} ({})", clip(&feature.name, 100), title.unwrap_or_default(), feature.state)
}
