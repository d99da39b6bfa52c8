//! The reviewer's summary of a change: its phrases, which the Markdown report shares, and its form in a terminal.

use std::fmt::Write;

use crate::change::{Bar, Change, Move};
use crate::engine::Outcome;
use crate::model::features::{Feature, State};
use crate::model::json::Text;
use crate::report::{Look, Tone};
use crate::text::{Masked, clip};

/// So many entries of each section are shown in a terminal.
const SHOWN: usize = 12;
/// And so many lines of one feature's criteria, in any format.
const LINES_SHOWN: usize = 6;
pub(super) const MAX_TEXT: usize = 240;

/// "Compared with `main` at 1a2b3c4."
pub(super) fn comparison(change: &Change) -> Option<String> {
    let origin = change.origin.as_ref()?;
    let policy = if origin.is_approved { ", under the change's own policy" } else { "" };
    Some(format!(
        "Compared with `{}` at {}{policy}.",
        clip(&origin.fork.name, 80),
        origin.fork.base.commit.to_hex_with_len(7)
    ))
}

/// Its id and title.
pub(super) fn name(feature: &Feature) -> String {
    match feature.title.as_ref().filter(|_| feature.id.is_some()) {
        Some(title) => format!("{} {}", clip(&feature.name, 40), clip(title, 60)),
        None => clip(&feature.name, 100),
    }
}

pub(super) fn transition(step: &Move<'_>) -> String {
    format!("{} → {}", step.from.map_or("new", State::name), step.to.map_or("removed", State::name))
}

pub(super) fn grounds(step: &Move<'_>, change: &Change) -> Option<String> {
    let lack = || (step.to == Some(State::Passing)).then(|| "no new evidence".to_owned());
    step.grounds(change).map(|text| clip(&text, MAX_TEXT)).or_else(lack)
}

/// What a feature's bar has lost, and what it has gained.
pub(super) fn sides(bar: &Bar<'_>) -> [Vec<String>; 2] {
    let side = |criteria: &[&Text], commands: &[&Text]| {
        let lines = commands
            .iter()
            .map(|it| format!("`{}`", clip(it, MAX_TEXT)))
            .chain(criteria.iter().map(|it| clip(it, MAX_TEXT)));
        let more = (criteria.len() + commands.len()).checked_sub(LINES_SHOWN).filter(|more| *more > 0);
        lines.take(LINES_SHOWN).chain(more.map(|more| format!("and {more} more"))).collect()
    };
    [side(&bar.lost, &bar.lost_commands), side(&bar.gained, &bar.gained_commands)]
}

pub(super) fn write(page: &mut String, outcome: &Outcome, look: Look) {
    let Some(change) = &outcome.change else { return };
    let line = |lead: &str, text: &str| look.wrap(lead, &Masked::line(text)) + "\n";
    let folder = super::folder(outcome);
    let mut section = |title: &str, total: usize, entries: &mut dyn Iterator<Item = String>| {
        if total > 0 {
            let place = if folder.is_empty() { String::new() } else { format!(" in {}", Masked::line(&folder)) };
            let _ = writeln!(page, "{}", look.paint(Tone::Strong, format_args!("{title}{place}")));
            page.extend(entries.take(SHOWN));
            page.extend((total > SHOWN).then(|| format!("  and {} more\n", total - SHOWN)));
            page.push('\n');
        }
    };
    let moves = change.moves();
    let moved = |step: &Move<'_>| {
        let lead = format!("  {}  ", look.paint(step.to.map_or(Tone::Bad, Tone::from), transition(step)));
        [line(&lead, &name(step.feature)), grounds(step, change).map(|it| line("    ", &it)).unwrap_or_default()]
            .concat()
    };
    section("Features", moves.len(), &mut moves.iter().map(moved));
    let bars = change.moved_bars();
    let mut criteria = bars.iter().map(|(pair, bar)| {
        let mut entry = line("  ", &name(&pair.after));
        for ((tone, mark), texts) in [(Tone::Bad, "    - "), (Tone::Good, "    + ")].into_iter().zip(sides(bar)) {
            entry.extend(texts.iter().map(|text| line(&look.paint(tone, mark), text)));
        }
        entry.extend(bar.amendment.map(|text| line("    amendment: ", &clip(text, 2 * MAX_TEXT))));
        entry
    });
    section("Criteria", bars.len(), &mut criteria);
    let shifts = change.shifts();
    let mut shifted = shifts.iter().map(|shift| {
        let lead = if shift.is_looser { look.paint(Tone::Caution, "  looser: ") } else { "  ".to_owned() };
        line(&lead, &shift.text)
    });
    section("Permissions and policy", shifts.len(), &mut shifted);
    let mut fixed = outcome.fixed.iter().map(|it| line("  ", &format!("{}: {} [{}]", it.path(), it.message, it.rule)));
    section("Fixed", outcome.fixed.len(), &mut fixed);
    page.extend(comparison(change).map(|text| look.paint(Tone::Faint, look.wrap("", &text)) + "\n"));
}
