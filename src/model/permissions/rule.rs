//! The grammar of one permission rule, and the ways in which one can be written to no effect.

use std::sync::Arc;

use super::{Decision, wildcard};
use crate::model::json::{Json, Text, Value};
use crate::model::settings::names;
use crate::text::{Place, Source};

/// Stands for whatever a wildcard matches, so that only another wildcard can match it.
const ANYTHING: &str = "\u{1}";

/// Folders that show a path with one leading slash to be meant as absolute.
const SYSTEM_FOLDERS: [&str; 10] = ["etc", "home", "Users", "root", "usr", "var", "tmp", "opt", "proc", "private"];

/// Why a rule does not do what it seems to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The agent drops it, for this reason.
    Malformed(&'static str),
    /// No tool has this name. The one meant is given.
    MisspeltTool(&'static str),
    /// Only `Read` and `Edit` take paths. The one to use is given.
    PathOnWrongTool(&'static str),
    Braces,
    /// A command pattern that opens with `^`.
    RegularExpression,
    /// One slash anchors a path at the project.
    LooksAbsolute,
    /// `:*` is a wildcard only at the very end, and makes any other `*` literal.
    LiteralWildcard,
    /// `Tool(param:value)` on the tool's main field.
    MainParameter,
}

#[derive(Debug)]
pub struct PermissionRule {
    pub source: Arc<Source>,
    pub decision: Decision,
    pub text: Text,
    /// With aliases resolved.
    pub tool: String,
    /// `None` matches every call.
    pub specifier: Option<String>,
    pub flaw: Option<Flaw>,
}

impl PermissionRule {
    pub fn parse(source: &Arc<Source>, json: &Json, decision: Decision) -> Self {
        let text = json.flatten();
        let (name, content) = text.split_once('(').map_or((&text[..], None), |(name, rest)| (name, Some(rest)));
        let closed =
            content.map(|rest| rest.strip_suffix(')').filter(|it| !it.ends_with('\\') || it.ends_with("\\\\")));
        let unescape = |content: &str| content.replace("\\(", "(").replace("\\)", ")").replace("\\\\", "\\");
        let specifier = closed.flatten().filter(|content| *content != "*").map(unescape);
        let tool = names::canonical_tool(name).to_owned();
        let mut rule = Self { source: source.clone(), decision, text: text.clone(), tool, specifier, flaw: None };
        rule.flaw = match closed {
            _ if json.as_str().is_none() => Some(Flaw::Malformed("it is not a string")),
            _ if text.contains('\u{a0}') && !rule.is_for_paths() => Some(Flaw::Malformed("it holds a no-break space")),
            Some(None) => Some(Flaw::Malformed("it does not end with a closing parenthesis")),
            Some(Some("")) => Some(Flaw::Malformed("its parentheses are empty")),
            _ => rule.flaw_in_name().or_else(|| rule.flaw_in_specifier()),
        };
        rule
    }

    /// The rule that `text` would be in its place.
    pub fn rewritten(&self, text: &str) -> Self {
        Self::parse(&self.source, &Json { span: self.text.span, value: Value::String(text.into()) }, self.decision)
    }

    pub fn place(&self) -> Place {
        self.source.place(self.text.span)
    }

    pub fn is_for_paths(&self) -> bool {
        matches!(self.tool.as_str(), "Read" | "Edit")
    }

    /// Whether the agent keeps it and tries it. Its other flaws only make it match what nobody meant.
    pub(super) fn can_match(&self) -> bool {
        !matches!(self.flaw, Some(Flaw::Malformed(_) | Flaw::PathOnWrongTool(_) | Flaw::MainParameter))
    }

    pub(super) fn names_tool(&self, tool: &str) -> bool {
        let is_server = self.tool.strip_prefix("mcp__").is_some_and(|server| !server.contains("__"));
        wildcard::matches(&self.tool, tool)
            || (is_server && tool.strip_prefix(&self.tool).is_some_and(|rest| rest.starts_with("__")))
    }

    /// Words that every input that it matches must hold.
    pub(super) fn literal_words(&self) -> impl Iterator<Item = &str> {
        let pattern = match &self.specifier {
            Some(specifier) if self.tool == "Bash" => wildcard::prefix(specifier).unwrap_or(specifier),
            Some(specifier) if self.is_for_paths() && !specifier.starts_with("//") => specifier,
            None if self.tool.matches("__").count() != 1 => &self.tool,
            _ => "",
        };
        pattern
            .split([' ', '/'])
            .filter(|word| !matches!(*word, "" | ".") && !word.contains(['*', '?', '[', ']', '\\', '!', '~']))
    }

    /// Inputs that stand for all that it matches.
    pub(super) fn samples(&self) -> Vec<String> {
        let Some(specifier) = &self.specifier else {
            let nested = self.is_for_paths().then(|| format!("/{ANYTHING}/{ANYTHING}"));
            return std::iter::once(ANYTHING.to_owned()).chain(nested).collect();
        };
        if self.is_for_paths() {
            let path = specifier.strip_prefix('/').unwrap_or(specifier);
            let floating = (!specifier.contains('/')).then(|| format!("*/{path}"));
            let depths = [path.replace("**", "*/*"), path.replace("**/", "").replace("**", "*")];
            return depths.into_iter().chain(floating).map(|path| path.replace('*', ANYTHING)).collect();
        }
        let pattern = specifier.strip_prefix("domain:").unwrap_or(specifier);
        vec![
            wildcard::prefix(pattern)
                .map_or_else(|| pattern.replace('*', ANYTHING), |prefix| format!("{prefix} {ANYTHING}")),
        ]
    }

    /// Whether it matches `command`, taken as one simple command.
    pub fn matches_command(&self, command: &str) -> bool {
        self.tool == "Bash"
            && self.can_match()
            && self.specifier.as_deref().is_none_or(|it| wildcard::command_matches(it, command))
    }

    fn flaw_in_name(&self) -> Option<Flaw> {
        let name = self.tool.as_str();
        let is_server_glob = name
            .strip_prefix("mcp__")
            .and_then(|it| it.split_once("__"))
            .is_some_and(|(server, _)| !server.contains('*'));
        if let Some(meant) = names::misspelt_tool(name.trim())
            .or_else(|| names::TOOLS.phrases().iter().copied().find(|it| name != *it && name.trim() == *it))
        {
            Some(Flaw::MisspeltTool(meant))
        } else if name.is_empty() {
            Some(Flaw::Malformed("it names no tool"))
        } else if !name.contains(['_', '*']) && !name.starts_with(char::is_uppercase) {
            Some(Flaw::Malformed("it does not start with a tool's name, such as `Bash(…)` or `Read(…)`"))
        } else if name.contains('*') && self.decision == Decision::Allow && !is_server_glob {
            Some(Flaw::Malformed("an allow rule takes a wildcard in the tool's name only after `mcp__SERVER__`"))
        } else {
            None
        }
    }

    fn flaw_in_specifier(&self) -> Option<Flaw> {
        let specifier = self.specifier.as_deref()?;
        let parameter = specifier
            .split_once(':')
            .filter(|(name, value)| *value != "*" && name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_'));
        let is_parameter = self.decision.is_guard() && parameter.is_some();
        let malformed = |reason| Some(Flaw::Malformed(reason));
        match self.tool.as_str() {
            _ if is_parameter
                && matches!(parameter, Some(("command" | "file_path" | "path" | "notebook_path" | "url", _))) =>
            {
                Some(Flaw::MainParameter)
            }
            "Bash" | "PowerShell" if specifier == ":*" => malformed("nothing stands before `:*`"),
            "Bash" | "PowerShell" if specifier.starts_with('^') => Some(Flaw::RegularExpression),
            "Bash" | "PowerShell" => {
                // Further on, a colon may be meant literally, as in `npm run test:* --watch` or `scp host:* .`.
                let after_subcommand = specifier.split_once(":*").is_some_and(|(head, tail)| {
                    !tail.is_empty()
                        && head.split(' ').count() <= 2
                        && !head.contains(['*', '/', '.'])
                        && !head.ends_with(' ')
                        && !is_script_runner(head)
                });
                let before_suffix =
                    specifier.strip_suffix(":*").is_some_and(|head| head.contains('*') && !head.ends_with('*'));
                (after_subcommand || before_suffix).then_some(Flaw::LiteralWildcard)
            }
            "Read" | "Edit" if specifier.contains(":*") => malformed("`:*` is not for paths"),
            "Read" | "Edit"
                if specifier
                    .split_once('{')
                    .and_then(|(_, it)| it.split_once('}'))
                    .is_some_and(|(it, _)| it.contains(',')) =>
            {
                Some(Flaw::Braces)
            }
            "Read" | "Edit" => {
                let top = specifier.strip_prefix('/')?.split('/').next()?;
                SYSTEM_FOLDERS.contains(&top).then_some(Flaw::LooksAbsolute)
            }
            _ if is_parameter && !matches!(parameter, Some(("domain" | "http" | "https", _))) => None,
            "Write" | "MultiEdit" | "NotebookEdit" => Some(Flaw::PathOnWrongTool("Edit")),
            "Glob" | "Grep" => Some(Flaw::PathOnWrongTool("Read")),
            "WebFetch" if !specifier.starts_with("domain:") || specifier.contains("://") => {
                malformed("`WebFetch` takes `domain:HOST`, and no URL")
            }
            "WebSearch" if specifier.contains(['*', '?']) => malformed("`WebSearch` takes no wildcard"),
            tool if tool.starts_with("mcp__") => malformed("an MCP rule takes no parentheses"),
            _ => None,
        }
    }
}

/// Whether the last word of `head` may be the first half of a name with a colon in it.
fn is_script_runner(head: &str) -> bool {
    head.split_once(' ').is_some_and(|(program, _)| {
        matches!(program, "pnpm" | "yarn" | "bun" | "task" | "rake" | "rails" | "scp" | "mvn" | "nx")
    })
}
