//! Adds to JSON in the layout that it already has.

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::Splice;
use crate::model::json::Json;
use crate::text::{Source, Span};

/// A file shows its indentation within so many lines.
const LINES_SAMPLED: usize = 20;

/// Adds `items` at the end of `array`.
pub fn push_items(source: &Source, array: &Json, items: &[Value]) -> Splice {
    let last = array.items().last().map(|item| item.span);
    push(source, array, last, items.iter().map(|item| (String::new(), item)))
}

/// Adds `members` at the end of `object`.
pub fn push_members(source: &Source, object: &Json, members: &[(&str, Value)]) -> Splice {
    let last = object.members().last();
    let colon = last.map(|it| &source.text[it.key.span.end()..it.value.span.start()]).filter(|it| it.len() <= 3);
    let label = |key: &str| format!("{}{}", Value::from(key), colon.filter(|it| !it.contains('\n')).unwrap_or(": "));
    push(source, object, last.map(|it| it.span()), members.iter().map(|(key, value)| (label(key), value)))
}

/// Adds `text` at the end of `string`, whose own escapes stay as they are written.
pub fn push_text(string: &Json, text: &str) -> Splice {
    let literal = Value::from(text).to_string();
    Splice::insert(string.span.end() - 1, literal[1..literal.len() - 1].to_owned())
}

/// Puts `value` in the place of `old`.
pub fn set(source: &Source, old: &Json, value: &Value) -> Splice {
    Splice { span: old.span, text: render(value, indentation_at(source, old.span.start()), step(source)) }
}

fn push<'a>(
    source: &Source,
    container: &Json,
    last: Option<Span>,
    entries: impl Iterator<Item = (String, &'a Value)>,
) -> Splice {
    let Some(last) = last else {
        let (outer, step) = (indentation_at(source, container.span.start()), step(source));
        let line = |indent: &str| step.map(|_| format!("\n{indent}")).unwrap_or_default();
        let inner = format!("{outer}{}", step.unwrap_or_default());
        let entries: Vec<_> =
            entries.map(|(label, value)| [line(&inner), label, render(value, &inner, step)].concat()).collect();
        let span = Span::new(container.span.start() + 1, container.span.end() - 1);
        return Splice { span, text: [entries.join(","), line(outer)].concat() };
    };
    let before = &source.text[..last.start()];
    let gap = &before[before.trim_ascii_end().len()..];
    let (lead, indent, step) = match gap.rsplit_once('\n') {
        Some((_, indent)) => (format!("\n{indent}"), indent, step(source)),
        None => (gap.to_owned(), "", None),
    };
    let entries = entries.map(|(label, value)| format!(",{lead}{label}{}", render(value, indent, step)));
    Splice::insert(last.end(), entries.collect())
}

/// `value` on lines that hang from `indent` or, without a `step`, on one line.
fn render(value: &Value, indent: &str, step: Option<&str>) -> String {
    let Some(step) = step else { return value.to_string() };
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(step.as_bytes()));
    value.serialize(&mut serializer).expect("memory takes any JSON value");
    String::from_utf8_lossy(&bytes).replace('\n', &format!("\n{indent}"))
}

/// One level of the file's indentation, unless it has none.
fn step(source: &Source) -> Option<&str> {
    source.lines().take(LINES_SAMPLED).skip(1).map(indentation).find(|indent| !indent.is_empty())
}

fn indentation_at(source: &Source, offset: usize) -> &str {
    indentation(source.line_at(offset))
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_ascii_start().len()]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::edit::spliced;
    use crate::model::json::parse;

    #[test]
    fn an_addition_takes_the_layout_around_it() {
        for (before, after) in [
            (r#"{"a":[1]}"#, r#"{"a":[1,2],"b":[3]}"#),
            (r#"{ "a": [0, 1] }"#, r#"{ "a": [0, 1, 2], "b": [3] }"#),
            ("{\r\n\t\"a\": []\r\n}", "{\r\n\t\"a\": [\r\n\t\t2\r\n\t],\r\n\t\"b\": [\r\n\t\t3\r\n\t]\r\n}"),
        ] {
            let (source, root) = (Source::new("a.json", before), parse(before).root.unwrap());
            let item = push_items(&source, root.get("a").unwrap(), &[json!(2)]);
            assert_eq!(spliced(&source, vec![push_members(&source, &root, &[("b", json!([3]))]), item]), after);
        }
    }
}
