//! A Rhai file as a rule: a YAML header, an explanation, and a `check` function.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rhai::{AST, EvalAltResult, Position, Scope};
use serde::Deserialize;
use serde_json::Value;

use super::sandbox::{self, ENGINE};
use super::{api, cases, values, views};
use crate::error::{Error, Result};
use crate::finding::Level;
use crate::rules::{Context, Examples, Rule, RuleOption, Tighter};
use crate::text::{Place, Source, clip, did_you_mean, is_word_char};
use crate::yaml;

const HEADER_MARK: &str = "//!";
const HEADER_HELP: &str =
    "Start the file with `//! id: group/name`, `//! level: error` and `//! summary: …`, each on its own line.";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    id: String,
    level: Option<Level>,
    summary: String,
    #[serde(default)]
    options: IndexMap<String, Value>,
    /// For each option that a lock lets move, which way.
    #[serde(default)]
    tighter: IndexMap<String, Tighter>,
}

pub struct ScriptRule {
    source: Arc<Source>,
    header: Header,
    explanation: String,
    /// The tests of a shipped rule, which are also its examples.
    cases: Option<&'static str>,
    ast: OnceLock<Result<AST>>,
}

impl ScriptRule {
    /// Reads and compiles a policy's script, so that a fault shows even while the rule is off.
    pub fn load(source: Arc<Source>) -> Result<Self> {
        let rule = Self::new(source, None)?;
        rule.ast()?;
        Ok(rule)
    }

    pub(super) fn new(source: Arc<Source>, cases: Option<&'static str>) -> Result<Self> {
        let skipped = source
            .lines()
            .take_while(|line| !line.starts_with(HEADER_MARK) && (line.trim().is_empty() || line.starts_with("//")))
            .count();
        let comment: Vec<_> = source.lines().skip(skipped).map_while(|line| line.strip_prefix(HEADER_MARK)).collect();
        if comment.is_empty() {
            return Err(Error::new("this script has no header").at(source.top()).with_help(HEADER_HELP));
        }
        let (fields, prose) =
            comment.split_at(comment.iter().position(|line| line.trim().is_empty()).unwrap_or(comment.len()));
        // Spaces stand in for the marks, so that the columns of an error are those of the file.
        let text: String = fields.iter().flat_map(|line| ["   ", line, "\n"]).collect();
        let header: Header = yaml::parse_text(&text).map_err(|error| {
            let error = yaml::locate(&source, &error, skipped);
            if error.help().is_some() { error } else { error.with_help(HEADER_HELP) }
        })?;
        if let Some(stray) = header.tighter.keys().find(|name| !header.options.contains_key(*name)) {
            return Err(Error::new(format!("`tighter` names `{stray}`, which is not in `options`")).at(source.top()));
        }
        let explanation = prose
            .iter()
            .map(|line| line.strip_prefix(' ').unwrap_or(line))
            .collect::<Vec<_>>()
            .join("\n")
            .trim()
            .to_owned();
        Ok(Self { source, header, explanation, cases, ast: OnceLock::new() })
    }

    pub fn id_place(&self) -> Place {
        let start = self.source.text.find(&self.header.id).unwrap_or(0);
        self.source
            .text
            .get(start..start + self.header.id.len())
            .map_or_else(|| self.source.top(), |id| self.source.place_of(id))
    }

    fn ast(&self) -> Result<&AST> {
        let compile = || {
            // Declaring the file's constants lets its functions name them.
            let mut constants = Scope::new();
            for rest in self.source.lines().filter_map(|line| line.strip_prefix("const ")) {
                constants.push(rest.split([' ', '=']).next().unwrap_or_default(), ());
            }
            let ast = ENGINE.compile_with_scope(&constants, &self.source.text).map_err(|error| {
                let reason = error.0.to_string();
                let error = Error::new(format!("syntax error: {reason}")).at(self.place(error.1));
                if reason.contains("import") {
                    error.with_help("A rule is one file, and imports nothing.")
                } else {
                    error
                }
            })?;
            if !ast.iter_functions().any(|function| function.name == "check" && function.params.len() == 2) {
                let error = Error::new("this script has no `check` function with two parameters").at(self.id_place());
                return Err(error.with_help("Add `fn check(harness, options) { … }`."));
            }
            Ok(ast)
        };
        self.ast.get_or_init(compile).as_ref().map_err(Error::clone)
    }

    /// The word at a position of the script.
    fn place(&self, position: Position) -> Place {
        let Some(line) = position.line().map(|number| self.source.line(number)) else { return self.id_place() };
        let rest =
            &line[line.char_indices().nth(position.position().unwrap_or(1) - 1).map_or(line.len(), |(at, _)| at)..];
        let end = rest.find(|character| !is_word_char(character)).unwrap_or(rest.len());
        self.source.place_of(&rest[..rest.ceil_char_boundary(end.max(1))])
    }

    fn failure(&self, error: &EvalAltResult) -> Error {
        let layers = std::iter::successors(Some(error), |error| match error {
            EvalAltResult::ErrorInFunctionCall(.., inner, _) => Some(inner),
            _ => None,
        });
        let position = layers.map(EvalAltResult::position).filter(|position| !position.is_none()).last();
        let (reason, help) = match error.unwrap_inner() {
            EvalAltResult::ErrorTerminated(reason, _) => (format!("was stopped: {reason}"), None),
            EvalAltResult::ErrorStackOverflow(_) => ("was stopped: its calls nest too deeply".to_owned(), None),
            EvalAltResult::ErrorRuntime(thrown, _) => (format!("failed: {}", clip(&thrown.to_string(), 400)), None),
            EvalAltResult::ErrorFunctionNotFound(signature, _) => {
                let name = signature.split(' ').next().unwrap_or_default();
                let help = match signature.split_once('(').map_or("", |(_, types)| types) {
                    types if types.contains("list") && !api::function_names().any(|known| known == name) => Some(
                        "A list has few methods of its own. `.to_array()` gives an array, which has them all.".into(),
                    ),
                    _ => did_you_mean(name, api::function_names().filter(|known| *known != name)),
                };
                let help = help.or_else(|| {
                    signature.contains("model value").then(|| "For the methods of a string, use `.text`.".into())
                });
                (
                    format!("failed: there is no function `{signature}`"),
                    help.or_else(|| Some("Check the name, and the types of its arguments.".into())),
                )
            }
            other => (format!("failed: {}", other.to_string().split(" (line ").next().unwrap_or_default()), None),
        };
        let error = Error::new(format!("the rule `{}` {reason}", self.header.id))
            .at(self.place(position.unwrap_or(Position::NONE)));
        help.into_iter().fold(error, Error::with_help)
    }
}

impl Rule for ScriptRule {
    fn id(&self) -> &str {
        &self.header.id
    }

    fn level(&self) -> Level {
        self.header.level.unwrap_or(Level::Error)
    }

    fn summary(&self) -> &str {
        &self.header.summary
    }

    fn explanation(&self) -> &str {
        &self.explanation
    }

    fn options(&self) -> Vec<RuleOption> {
        let option = |(name, default): (&String, &Value)| RuleOption {
            name: name.clone(),
            default: default.clone(),
            about: String::new(),
            tighter: self.header.tighter.get(name).copied(),
        };
        self.header.options.iter().map(option).collect()
    }

    fn examples(&self) -> Option<Examples> {
        cases::examples(self.cases?, &self.header.id)
    }

    fn is_script(&self) -> bool {
        true
    }

    fn check(&self, context: &mut Context<'_>) -> Result<()> {
        let ast = self.ast()?;
        let option = |(name, default): (&String, &Value)| {
            (name.into(), values::from_serde(context.options.get(name).map_or(default, |set| &set.value)))
        };
        let options: rhai::Map = self.header.options.iter().map(option).collect();
        let harness = views::harness(context.harness, context.change);
        let (result, findings) = api::collecting(&self.header.summary, || {
            sandbox::confined(&self.source.path, || {
                sandbox::call_check(ast, harness, options).map_err(|error| self.failure(&error))
            })
        });
        context.findings = findings;
        result
    }
}
