//! The one way to read YAML: within limits, with no key twice, and with errors at their line.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::error::{Error, Result};
use crate::text::{Place, Source, Span, did_you_mean, listed};

/// Aliases may expand a document to this many values, or to one for each of its bytes if that is more.
const MAX_VALUES: usize = 100_000;
/// And its text to this many bytes more than the file holds.
const MAX_ADDED_BYTES: usize = 8 << 20;
/// The parser takes quadratic time over brackets that never close.
const MAX_OPEN_BRACKETS: usize = 1000;

pub fn parse<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T> {
    parse_text(&source.text).map_err(|error| locate(source, &error, 0))
}

pub fn parse_text<T: DeserializeOwned>(text: &str) -> Result<T, serde_yaml::Error> {
    let depths = text.bytes().scan(0_usize, |depth, byte| {
        *depth = (*depth + usize::from(matches!(byte, b'[' | b'{')))
            .saturating_sub(usize::from(matches!(byte, b']' | b'}')));
        Some(*depth)
    });
    if depths.max().is_some_and(|depth| depth > MAX_OPEN_BRACKETS) {
        return Err(de::Error::custom("brackets are nested too deeply"));
    }
    let budget = Cell::new((MAX_VALUES.max(text.len()), text.len() + MAX_ADDED_BYTES));
    Guard { budget: &budget, keys: None }.deserialize(serde_yaml::Deserializer::from_str(text))?;
    serde_yaml::from_str(text)
}

/// `error` as a diagnostic, where the parsed text starts `first_line` lines into `source`.
pub fn locate(source: &Arc<Source>, error: &serde_yaml::Error, first_line: usize) -> Error {
    let mut message = error.to_string();
    if let Some((head, tail)) = message.split_once(" at line ") {
        let context = tail.split_once(", ").map(|(_, context)| context.split(" at line ").next().unwrap_or_default());
        message = context.map_or_else(|| head.to_owned(), |context| format!("{head}, {context}"));
    }
    let place =
        error.location().map_or_else(|| source.top(), |at| word_at(source, at.line() + first_line, at.column()));
    let unknown = message.split_once("unknown field `").or_else(|| message.split_once("unknown variant `"));
    let Some((word, expected)) = unknown.and_then(|(_, rest)| rest.split_once('`')) else {
        let help = usual_slip(&message, &place);
        return help.into_iter().fold(Error::new(message).at(place), Error::with_help);
    };
    let known: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
    let noun = if message.contains("unknown field") { "key" } else { "value" };
    let help =
        did_you_mean(word, known.iter().copied()).unwrap_or_else(|| format!("Use one of: {}.", listed(&known, 20)));
    Error::new(format!("unknown {noun} `{word}`")).at(place).with_help(help)
}

/// Names the cause where the parser's own words do not.
fn usual_slip(message: &str, place: &Place) -> Option<&'static str> {
    let (source, number) = (&place.source, place.line());
    let line = source.line(number);
    if line.trim_start_matches(' ').starts_with('\t') {
        Some("YAML is indented with spaces, and this line has a tab.")
    } else if line.contains('\u{a0}') || source.line(number - 1).contains('\u{a0}') {
        Some("There is a no-break space here or on the line above. Type an ordinary space in its place.")
    } else if line.starts_with("```") {
        Some("Delete the Markdown fence around the text.")
    } else {
        message.contains("expires").then_some("Write the date as YYYY-MM-DD.")
    }
}

/// The scalar that starts at a line and column, as far as it can be told without parsing.
fn word_at(source: &Arc<Source>, line: usize, column: usize) -> Place {
    let text = source.line(line.min(source.line_count()));
    let rest = &text[text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| at)..];
    let end = [": ", ", ", " #", "]", "}"].iter().filter_map(|mark| rest.find(mark)).filter(|&end| end > 0).min();
    let start = source.span_of(rest).start();
    source.place(Span::new(start, start + end.unwrap_or(rest.trim_end_matches(':').len())))
}

/// Walks a document once, to spend the budget and to meet each key.
struct Guard<'a> {
    /// Values and bytes.
    budget: &'a Cell<(usize, usize)>,
    /// The keys so far of the mapping that this value is a key of.
    keys: Option<&'a mut FxHashSet<String>>,
}

impl Guard<'_> {
    fn spend<E: de::Error>(&self, length: usize) -> Result<(), E> {
        let (values, bytes) = self.budget.get();
        let left = values.checked_sub(1).zip(bytes.checked_sub(length));
        self.budget.set(left.ok_or_else(|| E::custom("aliases expand this file past the limit"))?);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Guard<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.spend(0)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Guard<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value without a tag")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.spend(text.len())?;
        let is_repeated = self.keys.is_some_and(|keys| !keys.insert(text.to_owned()));
        if is_repeated { Err(E::custom(format!("the key `{text}` is given twice"))) } else { Ok(()) }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Guard { budget: self.budget, keys: None })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut keys = FxHashSet::default();
        while entries.next_key_seed(Guard { budget: self.budget, keys: Some(&mut keys) })?.is_some() {
            entries.next_value_seed(Guard { budget: self.budget, keys: None })?;
        }
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_none<E>(self) -> Result<(), E> {
        Ok(())
    }
}

/// Where the key or item at the end of `route` stands. Parsed values keep no position, so the text is read again.
pub fn find(source: &Arc<Source>, route: &[String]) -> Place {
    let stop = Seek(route).deserialize(serde_yaml::Deserializer::from_str(&source.text)).err();
    stop.and_then(|error| error.location()).map_or_else(|| source.top(), |at| word_at(source, at.line(), at.column()))
}

/// Follows a route and fails at its end, because only an error carries a position.
struct Seek<'a>(&'a [String]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = bool;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = bool;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the end of the route")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<bool, A::Error> {
        let step = self.0.split_first().and_then(|(step, rest)| Some((step.parse::<usize>().ok()?, rest)));
        let (index, rest) = step.ok_or_else(|| de::Error::custom("here"))?;
        for _ in 0..index {
            items.next_element::<IgnoredAny>()?;
        }
        items.next_element_seed(Seek(rest))?;
        Err(de::Error::custom("here"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<bool, A::Error> {
        if let Some((step, rest)) = self.0.split_first() {
            while let Some(is_step) = entries.next_key_seed(Key { wanted: step, is_last: rest.is_empty() })? {
                if is_step {
                    entries.next_value_seed(Seek(rest)).map(drop)?
                } else {
                    entries.next_value::<IgnoredAny>().map(drop)?
                }
            }
        }
        Err(de::Error::custom("here"))
    }
}

/// Tells whether a key is the wanted one, and fails on it if the route ends there.
struct Key<'a> {
    wanted: &'a str,
    is_last: bool,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = bool;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = bool;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        if key == self.wanted && self.is_last { Err(E::custom("here")) } else { Ok(key == self.wanted) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_leads_to_its_line() {
        let source = Arc::new(Source::new("p.yaml", "a: 1\nb:\n  - x\n  - {c: 2, d: 3}\n"));
        let found = |route: &[&str]| find(&source, &route.iter().map(|step| step.to_string()).collect::<Vec<_>>());
        assert_eq!((found(&["b", "0"]).text(), found(&["b", "1", "d"]).text(), found(&["b"]).line()), ("x", "d", 2));
    }

    #[test]
    fn a_repeated_key_is_refused_at_its_line() {
        let error = parse::<serde_yaml::Value>(&Arc::new(Source::new("p.yaml", "a: 1\nb: 2\na: 3\n"))).unwrap_err();
        assert_eq!(error.to_string(), "p.yaml:3: the key `a` is given twice");
    }
}
