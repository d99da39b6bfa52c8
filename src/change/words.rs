//! Compares texts as a reviewer would, and tells a reason from a bare statement.

use crate::text::{Vocabulary, is_unspaced};

pub(super) const DATA: &str = include_str!("../data/change.txt");
pub(super) static REMOVAL: Vocabulary = Vocabulary::new(DATA, "removal");
pub(super) static REASON: Vocabulary = Vocabulary::new(DATA, "reason");
static EMPTY: Vocabulary = Vocabulary::new(DATA, "empty");

/// `text` without what reformatting changes: spacing, letter case, emphasis, a bullet, a tick and a full stop.
pub(super) fn wording(text: &str) -> String {
    let text = crate::model::markdown::without_markers(text.trim()).trim_end_matches(['.', '。', ',']);
    let text = ["[ ] ", "[x] ", "[X] "].iter().fold(text, |text, tick| text.trim_start_matches(tick));
    let mut plain = text.to_lowercase();
    plain.retain(|it| !it.is_whitespace() && !matches!(it, '`' | '*'));
    plain
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// How many words of `text` say more than that `subject` was changed or removed.
pub(super) fn substance(text: &str, subject: &[&str]) -> usize {
    let names: Vec<_> = subject.iter().flat_map(|name| words(name)).take(64).collect();
    let weight = |word: &str| match word.chars().filter(|&it| is_unspaced(it)).count() {
        0 if word.starts_with(|it: char| it.is_ascii_digit()) || EMPTY.is(word) || REMOVAL.is(word) => 0,
        0 => usize::from(!names.iter().any(|name| name.eq_ignore_ascii_case(word))),
        characters => characters / 3,
    };
    words(text).map(weight).sum()
}

pub(super) fn gives_reason(text: &str, subject: &[&str]) -> bool {
    REASON.occurs_in(text) || substance(text, subject) >= 2
}

/// Whether running all of `now` still runs `old`, and fails when it fails.
pub(super) fn keeps_command<'a>(old: &str, now: impl IntoIterator<Item = &'a str>) -> bool {
    fn steps(line: &str) -> impl Iterator<Item = String> {
        line.split("&&").map(|step| step.split_whitespace().collect::<Vec<_>>().join(" ").replace(['"', '\''], ""))
    }
    let is_chain =
        |line: &&str| *line == old || !(line.contains("||") || line.contains(';')) || steps(line).eq(steps(old));
    let kept: rustc_hash::FxHashSet<_> = now.into_iter().filter(is_chain).flat_map(steps).collect();
    steps(old).all(|step| kept.contains(&step))
}

/// Where `mark` stands in `line`, unless it only continues a longer name.
pub(super) fn has_mark(line: &str, mark: &str) -> bool {
    let opens_word = mark.starts_with(char::is_alphanumeric);
    line.match_indices(mark)
        .any(|(at, _)| !opens_word || !line[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_says_more_than_what_was_done() {
        for bare in
            ["Removed F5.", "2026-03-03: dropped F5 (Create carts) from the feature list", "Updated the criteria"]
        {
            assert!(!gives_reason(bare, &["F5", "Create carts"]), "{bare}");
        }
        for reasoned in
            ["F5 is a duplicate", "Dropped F5: the storefront owns carts", "删除 F5，因为购物车由前端团队负责"]
        {
            assert!(gives_reason(reasoned, &["F5", "Create carts"]), "{reasoned}");
        }
    }

    #[test]
    fn a_command_is_kept_only_if_its_failure_still_counts() {
        assert!(keeps_command("npm  test", ["npm run lint && npm test"]));
        assert!(keeps_command("make a && make b", ["make b", "make a"]));
        assert!(!keeps_command("npm test", ["npm test && true || true", "npm test -- -t easy"]));
    }
}
