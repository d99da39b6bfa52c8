//! Small helpers for writing messages and comparing names.

use super::{Masked, is_unspaced};

/// `text` on one line and cut to `limit` characters. It is masked first, because half a secret is not recognised.
pub fn clip(text: &str, limit: usize) -> String {
    let masked = Masked::line(text.trim());
    match masked.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", masked[..end].trim_end()),
        None => masked.into_string(),
    }
}

/// "1 feature", "2 features", "3 entries"
pub fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}

/// "a, b, c and 2 more", with at most `limit` items shown.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>, limit: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(limit).map(|item| clip(item.as_ref(), 60)).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A key or status word without its letter case and separators.
pub fn squash(word: &str) -> String {
    word.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = match word.chars().count() {
        0..=3 => 0,
        4..=8 => 1,
        _ => 2,
    };
    let close = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed);
    let scored = close.map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate));
    scored.filter(|(distance, _)| *distance <= allowed).min_by_key(|(distance, _)| *distance).map(|(_, found)| found)
}

/// "Did you mean `x`?" for the most similar candidate. Looser than [`nearest`], since a suggestion accuses nobody.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let likeness = |candidate: &str| {
        let is_tail = candidate.rsplit('/').next() == Some(word);
        if is_tail {
            1.0
        } else {
            strsim::normalized_damerau_levenshtein(&word.to_lowercase(), &candidate.to_lowercase())
        }
    };
    let close = candidates.into_iter().filter(|candidate| word.len() <= 2 * candidate.len());
    let (score, best) = close.map(|candidate| (likeness(candidate), candidate)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= 0.6).then(|| format!("Did you mean `{best}`?"))
}

/// A vendor-neutral estimate: a token for each CJK character, and for every four others.
pub fn estimate_tokens(text: &str) -> usize {
    let quarters: usize = text.chars().map(|character| if is_unspaced(character) { 4 } else { 1 }).sum();
    quarters.div_ceil(4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_a_slip_and_not_another_word() {
        assert_eq!(nearest("pasing", ["pending", "passing"]), Some("passing"));
        assert_eq!(nearest("shipping", ["passing"]), None);
    }

    #[test]
    fn lists_and_counts_read_as_prose() {
        assert_eq!(listed(["a", "b", "c"], 2), "a, b and 1 more");
        assert_eq!([count(1, "entry"), count(2, "entry"), count(2, "key")], ["1 entry", "2 entries", "2 keys"]);
    }
}
