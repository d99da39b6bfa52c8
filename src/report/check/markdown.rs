//! `--format markdown`: the reviewer's summary, for a pull request's comment or a job's page.

use std::fmt::Write;

use super::review::{self, MAX_TEXT};
use super::{Hosted, folder};
use crate::engine::Outcome;
use crate::finding::Age;
use crate::text::{Masked, clip};

/// A table, and the most bytes that it may take. Together they stay below a comment's limit of 65,536 characters.
struct Section {
    title: &'static str,
    columns: &'static [&'static str],
    bytes: usize,
    is_folded: bool,
}

const FINDING: &[&str] = &["Level", "Where", "Finding"];
const NEW: Section = Section { title: "New findings", columns: FINDING, bytes: 20_000, is_folded: false };
const ALL: Section = Section { title: "Findings", bytes: 60_000, ..NEW };
const FEATURES: Section =
    Section { title: "Features", columns: &["Feature", "State", "Evidence"], bytes: 12_000, ..NEW };
const CRITERIA: Section =
    Section { title: "Criteria", columns: &["Feature", "Before", "After", "Amendment"], ..FEATURES };
const SHIFTS: Section =
    Section { title: "Permissions and policy", columns: &["File", "This change", "Looser"], bytes: 8_000, ..NEW };
const FIXED: Section = Section { title: "Fixed findings", bytes: 4_000, ..NEW };
const EXISTING: Section = Section { title: "Existing findings", is_folded: true, ..FIXED };

pub fn render(outcomes: &[Outcome]) -> Masked {
    let verdict = if outcomes.iter().any(Outcome::fails) { "failed" } else { "passed" };
    let mut page = format!("## harness-lint: {verdict}\n\n");
    let totals = super::totals(outcomes, |_, count| format!("**{count}**"));
    page += &totals.replacen("no ", "No ", 1);
    let changes = || outcomes.iter().filter_map(|outcome| Some((folder(outcome), &**outcome.change.as_ref()?)));
    page.extend(changes().find_map(|(_, change)| review::comparison(change)).map(|it| format!(" {}", text(&it))));
    page.push('\n');

    let (new, existing): (Vec<_>, Vec<_>) =
        super::worst_first(outcomes).into_iter().partition(|it| it.finding.age == Age::New);
    let with_help = |hosted: &Hosted<'_>| {
        let [level, place, what] = finding(hosted);
        [level, place, format!("{what}<br>{}", text(&clip(&hosted.help(), 2 * MAX_TEXT)))]
    };
    if changes().next().is_some() { NEW } else { ALL }.write(&mut page, &new, with_help);

    let moves: Vec<_> = changes()
        .flat_map(|(root, change)| change.moves().into_iter().map(move |it| (root.clone(), change, it)))
        .collect();
    FEATURES.write(&mut page, &moves, |(root, change, step)| {
        let grounds = review::grounds(step, change).unwrap_or_default();
        [text(&format!("{root}{}", review::name(step.feature))), review::transition(step), text(&grounds)]
    });
    let bars: Vec<_> = changes()
        .flat_map(|(root, change)| change.moved_bars().into_iter().map(move |it| (root.clone(), it)))
        .collect();
    CRITERIA.write(&mut page, &bars, |(root, (pair, bar))| {
        let [before, after] =
            review::sides(bar).map(|lines| lines.iter().map(|it| text(it)).collect::<Vec<_>>().join("<br>"));
        let amendment = bar.amendment.map(|it| text(&clip(it, 2 * MAX_TEXT))).unwrap_or_default();
        [text(&format!("{root}{}", review::name(&pair.after))), before, after, amendment]
    });
    let shifts: Vec<_> =
        changes().flat_map(|(root, change)| change.shifts().into_iter().map(move |it| (root.clone(), it))).collect();
    SHIFTS.write(&mut page, &shifts, |(root, shift)| {
        let mark = if shift.is_looser { "**yes**" } else { "" };
        [code(&clip(&format!("{root}{}", shift.location.path()), MAX_TEXT)), text(&shift.text), mark.to_owned()]
    });
    let fixed = outcomes.iter().flat_map(|outcome| {
        let folder = if outcomes.len() > 1 { &outcome.root } else { "" };
        outcome.fixed.iter().map(move |finding| Hosted { outcome, finding, folder })
    });
    FIXED.write(&mut page, &fixed.collect::<Vec<_>>(), finding);
    EXISTING.write(&mut page, &existing, finding);
    Masked::document(page)
}

fn finding(hosted: &Hosted<'_>) -> [String; 3] {
    let finding = hosted.finding;
    let line = finding.location.place().map(|place| format!(":{}", place.line())).unwrap_or_default();
    let what = format!("{} ({})", text(&clip(&finding.message, 2 * MAX_TEXT)), code(&clip(&finding.rule, 80)));
    [finding.level.to_string(), code(&format!("{}{line}", clip(&hosted.path(), MAX_TEXT))), what]
}

impl Section {
    fn write<T, const N: usize>(&self, page: &mut String, items: &[T], cells: impl Fn(&T) -> [String; N]) {
        if items.is_empty() {
            return;
        }
        let (title, end) = (self.title, page.len() + self.bytes);
        let _ = match self.is_folded {
            true => writeln!(page, "\n<details><summary>{title} ({})</summary>\n", items.len()),
            false => writeln!(page, "\n### {title}\n"),
        };
        let _ = writeln!(page, "| {} |\n|{}", self.columns.join(" | "), " --- |".repeat(N));
        for (index, item) in items.iter().enumerate() {
            let row = format!("| {} |\n", cells(item).join(" | "));
            if page.len() + row.len() > end {
                let _ = writeln!(page, "\nAnd {} more.", items.len() - index);
                break;
            }
            page.push_str(&row);
        }
        page.extend(self.is_folded.then_some("\n</details>\n"));
    }
}

/// Someone else's text, which can make no markup, link or mention. Its code spans stay code.
fn text(raw: &str) -> String {
    let line = Masked::line(raw);
    let parts: Vec<_> = line.split('`').collect();
    let is_paired = parts.len() % 2 == 1 && parts[1..].iter().rev().skip(1).all(|part| !part.trim().is_empty());
    let prose = |part: &str| {
        let word = |word: &str| {
            let is_live = word.contains("://") || word.contains("www.") || word.contains(['@', '#']);
            if is_live { format!("<code>{}</code>", escape(word)) } else { escape(word) }
        };
        part.split(' ').map(word).collect::<Vec<_>>().join(" ")
    };
    match is_paired {
        true => parts
            .iter()
            .enumerate()
            .map(|(index, part)| if index % 2 == 1 { code(part) } else { prose(part) })
            .collect(),
        false => prose(&line),
    }
}

fn code(line: &str) -> String {
    let is_plain = !line.contains(['`', '|', '<', '\\']) && !line.contains("](");
    if is_plain { format!("`{line}`") } else { format!("<code>{}</code>", escape(line)) }
}

fn escape(line: &str) -> String {
    let mut escaped = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let is_inside_word =
            || line[..at].ends_with(char::is_alphanumeric) && line[at + 1..].starts_with(char::is_alphanumeric);
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '_' if is_inside_word() => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => {
                let _ = write!(escaped, "&#{};", u32::from(character));
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(text("run `npm test` in feature_list.json"), "run `npm test` in feature_list.json");
        assert_eq!(text("a|b <i> ![x](y)\n`"), "a&#124;b &lt;i&gt; !&#91;x&#93;(y) &#96;");
        assert_eq!(text("ask @all of `a | b`"), "ask <code>@all</code> of <code>a &#124; b</code>");
    }
}
