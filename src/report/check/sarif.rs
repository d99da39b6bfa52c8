//! `--format sarif`: SARIF 2.1.0, with all that GitHub code scanning asks for beyond the schema.

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Hosted;
use crate::engine::Outcome;
use crate::finding::{Age, Level};
use crate::policy::Configured;
use crate::text::{Masked, Position, clip};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// GitHub refuses a run with more results, and a longer description.
const MAX_RESULTS: usize = 25_000;
const MAX_DESCRIPTION: usize = 1023;
const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

type Rules<'a> = IndexMap<&'a str, &'a Configured>;

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    invocations: Value,
    column_kind: &'static str,
    results: Results<'a>,
}

/// Made one at a time as they are written, since there may be many.
struct Results<'a>(&'a [Hosted<'a>], &'a Rules<'a>);

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|hosted| result(hosted, self.1)))
    }
}

pub fn render(outcomes: &[Outcome]) -> Masked {
    let all = super::worst_first(outcomes);
    let (kept, left_out) = all.split_at(all.len().min(MAX_RESULTS));
    let rules: Rules<'_> = kept
        .iter()
        .filter_map(|it| Some((&*it.finding.rule, it.outcome.policy.rules.get(&it.finding.rule)?)))
        .collect();
    let notice = format!("{} lesser findings are left out, to stay within {MAX_RESULTS} results.", left_out.len());
    let notices =
        Vec::from_iter((!left_out.is_empty()).then(|| json!({"level": "warning", "message": {"text": notice}})));
    let run = Run {
        tool: json!({"driver": {
            "name": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "rules": rules.values().map(|configured| rule(configured)).collect::<Vec<_>>(),
        }}),
        invocations: json!([{"executionSuccessful": true, "toolExecutionNotifications": notices}]),
        column_kind: "unicodeCodePoints",
        results: Results(kept, &rules),
    };
    crate::report::json(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

fn rule(Configured { rule, setting, .. }: &Configured) -> Value {
    let first_said =
        |texts: [&str; 3]| texts.into_iter().find(|text| !text.trim().is_empty()).unwrap_or_default().to_owned();
    let summary = first_said([rule.summary(), rule.explanation(), rule.id()]);
    let explanation = first_said([rule.explanation(), rule.summary(), rule.id()]);
    json!({
        "id": Masked::line(rule.id()),
        "shortDescription": {"text": clip(&summary, MAX_DESCRIPTION)},
        "fullDescription": {"text": clip(&explanation, MAX_DESCRIPTION)},
        "help": {"text": Masked::block(&explanation), "markdown": Masked::block(&explanation)},
        "defaultConfiguration": {"level": level(setting.level.value)},
        "properties": {"tags": [crate::rules::group_of(rule.id())]},
    })
}

fn result(hosted: &Hosted<'_>, rules: &Rules<'_>) -> Value {
    let finding = hosted.finding;
    // GitHub wants a region even in a file that is missing.
    let top = Position { line: 1, column: 1 };
    let (start, end) = finding.location.range().unwrap_or((top, top));
    let mut text = format!("{}. {}", hosted.message().trim_end_matches('.'), hosted.help());
    if text.contains("](") {
        // It would be read as a link.
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    let mut result = json!({
        "ruleId": Masked::line(&finding.rule),
        "ruleIndex": rules.get_index_of(&*finding.rule).map_or(-1, |index| index as i64),
        "level": level(finding.level),
        "message": {"text": text.trim_end()},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(&hosted.path(), ESCAPED_IN_URI).to_string()},
            "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
        }}],
        "partialFingerprints": {"primaryLocationLineHash": hosted.fingerprint() + ":1"},
    });
    if hosted.outcome.change.is_some() {
        result["baselineState"] = if finding.age == Age::New { "new" } else { "unchanged" }.into();
    }
    result
}

fn level(level: Level) -> &'static str {
    ["none", "note", "warning", "error"][level as usize]
}
