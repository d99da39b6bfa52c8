//! The tests that sit beside a script, as `NAME.test.yaml`.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::{ScriptRule, beside_sandbox};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::model::{Harness, Reading};
use crate::policy::{Address, Adjustment, Origin};
use crate::rules::{Context, Examples, Ledger, Rule};
use crate::snapshot::Snapshot;
use crate::text::Place;
use crate::yaml;

pub const TEST_ENDING: &str = ".test.yaml";

/// Each file's text, or the JSON that it holds.
type Files = IndexMap<String, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cases {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    #[serde(default)]
    files: Files,
    /// The files before the change, for a rule that reads `harness.change`.
    base: Option<Files>,
    #[serde(default)]
    options: serde_json::Map<String, Value>,
    findings: usize,
}

pub struct TestedRule {
    pub id: String,
    pub cases: usize,
    pub failures: Vec<Failure>,
}

pub struct Failure {
    pub name: String,
    /// The case's `findings` key.
    pub place: Place,
    pub expected: usize,
    pub found: Vec<Finding>,
}

/// Runs the cases of the script at `script`, if it has any.
pub fn test(script: &Address) -> Result<TestedRule> {
    let rule = ScriptRule::load(script.read()?)?;
    let mut tested = TestedRule { id: rule.id().to_owned(), cases: 0, failures: Vec::new() };
    let file = script.store.at(&format!("{}{TEST_ENDING}", script.path.trim_end_matches(".rhai")));
    if !file.exists() {
        return Ok(tested);
    }
    let source = file.read()?;
    for (index, case) in yaml::parse::<Cases>(&source)?.cases.into_iter().enumerate() {
        let origin = Origin::file(source.clone()).then("cases").then(index);
        let in_case = |error: Error| {
            let help = format!("{} This was in the case \"{}\".", error.help().unwrap_or_default(), case.name);
            error.with_help(help.trim())
        };
        let found = run(&rule, &case, &origin).map_err(in_case)?;
        tested.cases += 1;
        if found.len() != case.findings {
            tested.failures.push(Failure {
                name: case.name,
                place: origin.then("findings").place(),
                expected: case.findings,
                found,
            });
        }
    }
    Ok(tested)
}

fn run(rule: &ScriptRule, case: &Case, origin: &Origin) -> Result<Vec<Finding>> {
    let options = Adjustment::parse(&Value::Object(case.options.clone()), rule, &origin.then("options"))?.options;
    let read = |files: &Files| Arc::new(Harness::read(&Arc::new(Snapshot::memory(texts(files))), &Reading::default()));
    let harness = read(&case.files);
    let change = case.base.as_ref().map(|base| crate::change::Change::in_memory(read(base), harness.clone()));
    let check = || {
        let ledger = Ledger::default();
        let mut context = Context {
            harness: &harness,
            change: change.as_ref(),
            options: &options,
            is_locked: false,
            ledger: &ledger,
            findings: Vec::new(),
        };
        rule.check(&mut context).map(|()| context.findings)
    };
    beside_sandbox(check, || ()).0
}

fn texts(files: &Files) -> Vec<(String, String)> {
    let text = |content: &Value| content.as_str().map_or_else(|| format!("{content:#}\n"), str::to_owned);
    files.iter().map(|(path, content)| (path.clone(), text(content))).collect()
}

/// The first case that has findings and the first that has none, with their options as a policy file.
pub(super) fn examples(text: &str, id: &str) -> Option<Examples> {
    let cases = yaml::parse_text::<Cases>(text).ok()?.cases;
    let files = |fires: bool| {
        let case = cases.iter().find(|case| (case.findings > 0) == fires)?;
        let options: Vec<_> = case.options.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        let policy = (!options.is_empty())
            .then(|| (".harness-lint.yaml".to_owned(), format!("rules:\n  {id}: {{{}}}\n", options.join(", "))));
        Some(policy.into_iter().chain(texts(&case.files)).collect())
    };
    Some(Examples { bad: files(true)?, good: files(false)? })
}
