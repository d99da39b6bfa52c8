//! Puts into words why a permission rule does nothing, for `dead-guard` and `dead-allow`.

use crate::model::Harness;
use crate::model::permissions::{Decision, Flaw, PermissionRule};

pub struct Fault {
    pub reason: String,
    /// The rules that were probably meant.
    pub mended: Vec<String>,
    /// There is no other thing that it could have meant.
    pub is_certain: bool,
}

impl Fault {
    pub fn help(&self) -> String {
        match &self.mended[..] {
            [] => "Write it as `Tool` or `Tool(pattern)`, or delete it. `harness-lint can` shows what a call meets."
                .to_owned(),
            rules => {
                format!("Write {}.", rules.iter().map(|rule| format!("`{rule}`")).collect::<Vec<_>>().join(" and "))
            }
        }
    }
}

/// What is wrong with `rule`, unless a working rule of `lists` already does what it was meant to.
pub fn describe(rule: &PermissionRule, lists: &[Decision], harness: &Harness) -> Option<Fault> {
    let specifier = rule.specifier.as_deref().unwrap_or_default();
    let with = |specifier: &str| format!("{}({specifier})", rule.tool);
    let renamed = |tool: &str| format!("{tool}{}", rule.text.find('(').map_or("", |open| &rule.text[open..]));
    let (reason, mended) = match rule.flaw.as_ref()? {
        Flaw::Malformed(reason) => (reason.to_string(), mend_malformed(rule).into_iter().collect()),
        Flaw::MisspeltTool(meant) => (format!("there is no such tool, and `{meant}` is one"), vec![renamed(meant)]),
        Flaw::PathOnWrongTool(tool) => {
            (format!("only `{tool}` rules are matched against its paths"), vec![renamed(tool)])
        }
        Flaw::Braces => (
            "braces are matched as plain text".to_owned(),
            expand_braces(specifier).iter().map(|it| with(it)).collect(),
        ),
        Flaw::RegularExpression => (
            "a pattern is no regular expression".to_owned(),
            vec![with(&specifier.trim_matches(['^', '$']).replace(".*", "*"))],
        ),
        Flaw::LooksAbsolute if harness.snapshot.exists(specifier.split('/').nth(1)?) => return None,
        Flaw::LooksAbsolute => {
            ("a path with one leading slash starts at the project".to_owned(), vec![with(&format!("/{specifier}"))])
        }
        Flaw::LiteralWildcard => {
            // Each part of a pipeline is matched alone.
            let pattern = specifier.split(" |").next()?.replace(":* ", " * ").replace(":*", " *");
            ("`:*` is a wildcard only at the very end, and only as the sole one".to_owned(), vec![with(&pattern)])
        }
        Flaw::MainParameter => {
            ("the tool's main input is not named in a rule".to_owned(), vec![with(specifier.split_once(':')?.1)])
        }
    };
    let candidates: Vec<_> = mended.iter().map(|text| rule.rewritten(text)).collect();
    if !candidates.is_empty()
        && candidates.iter().all(|meant| meant.flaw.is_none() && harness.permissions().covering(meant, lists).is_some())
    {
        return None;
    }
    // What is mended may have a second fault, and then a person should look.
    let is_certain = !mended.is_empty()
        && candidates.iter().all(|meant| meant.flaw.is_none())
        && !matches!(rule.flaw, Some(Flaw::LiteralWildcard | Flaw::RegularExpression));
    Some(Fault { reason, mended, is_certain })
}

fn mend_malformed(rule: &PermissionRule) -> Option<String> {
    let (text, specifier) = (rule.text.trim(), rule.specifier.as_deref().unwrap_or_default());
    match rule.tool.as_str() {
        _ if text.len() < rule.text.len() => Some(text.to_owned()),
        _ if text.contains('\u{a0}') => Some(text.replace('\u{a0}', " ")),
        _ if text.contains('(') && !text.contains(')') && !text.ends_with('(') => Some(format!("{text})")),
        "WebFetch" if !specifier.is_empty() => {
            let host = specifier.trim_start_matches("domain:").rsplit("://").next()?.trim_end_matches(['*', '/']);
            (!host.is_empty() && !host.contains('/')).then(|| format!("WebFetch(domain:{host})"))
        }
        _ => None,
    }
}

/// Expands the first list in braces.
fn expand_braces(pattern: &str) -> Vec<String> {
    let parts = pattern.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    parts
        .iter()
        .flat_map(|(head, (items, tail))| items.split(',').map(move |item| format!("{head}{}{tail}", item.trim())))
        .collect()
}
