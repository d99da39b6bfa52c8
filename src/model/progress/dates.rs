//! Dates as logs write them. Only forms that cannot be misread are taken: 02/03/2026 is no date.

use jiff::civil::Date;

use super::DATA;
use crate::text::Vocabulary;

static MONTHS: Vocabulary = Vocabulary::new(DATA, "months");

/// The latest date in `line`, and whether the line opens with a date.
pub fn find(line: &str) -> Option<(Date, bool)> {
    let line = &line[..line.floor_char_boundary(200)];
    let years =
        line.match_indices("20").map(|(at, _)| at).filter(|&at| !line[..at].ends_with(|it: char| it.is_ascii_digit()));
    let date_at = |at: usize| {
        let (year, rest) = number(&line[at..]).filter(|(year, _)| (2000..2100).contains(year))?;
        let (month, day) = numeric(rest).or_else(|| in_words(&line[..at]))?;
        Some((Date::new(year, month as i8, day as i8).ok()?, line[..at].trim_start_matches(['[', '(']).is_empty()))
    };
    years.filter_map(date_at).reduce(|(first, opens), (other, _)| (first.max(other), opens))
}

fn number(text: &str) -> Option<(i16, &str)> {
    let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

fn numeric(after_year: &str) -> Option<(i16, i16)> {
    let (month, rest) = number(after_year.strip_prefix(['-', '/', '.', '年', '년'])?.trim_start())?;
    let (day, _) = number(rest.strip_prefix(['-', '/', '.', '月', '월'])?.trim_start())?;
    (month <= 12 && day <= 31).then_some((month, day))
}

/// "February 24, ", "24 Feb " or "Feb 24 18:53:49 IST ".
fn in_words(before_year: &str) -> Option<(i16, i16)> {
    let name = MONTHS.find_all(before_year).last()?;
    let opening = before_year[name.clone()].get(..3)?.to_ascii_lowercase();
    let month = "janfebmaraprmayjunjulaugsepoctnovdec".find(&opening)? / 3 + 1;
    let after = number(before_year[name.end..].trim_start_matches([' ', '.']));
    let (day, _) = after.or_else(|| number(before_year[..name.start].split_whitespace().next_back()?))?;
    (day <= 31).then_some((month as i16, day))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_forms_are_read() {
        for line in [
            "2026-02-24 x",
            "S2 (2026/2/24)",
            "February 24, 2026",
            "Tue Feb 24 18:53:49 IST 2026",
            "2026年2月24日",
            "24 Feb 2026",
        ] {
            assert_eq!(find(line).map(|(date, _)| date), Some(jiff::civil::date(2026, 2, 24)), "{line}");
        }
        assert_eq!(find("02/03/2026, port 2026, v2026.13.40"), None);
    }
}
