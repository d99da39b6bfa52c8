//! The reports of `rules` and `explain`, and the rule reference.

use std::fmt::Write;

use serde_json::json;

use super::{JSON_VERSION, Look, Tone};
use crate::policy::{Configured, Policy};
use crate::rules::{RuleOption, group_of};
use crate::text::{Masked, paths};

pub fn human(policy: &Policy, look: Look) -> Masked {
    let width = policy.rules.keys().map(|id| id.len()).max().unwrap_or(0);
    let is_narrow = look.width.is_some_and(|columns| columns < width + 44);
    let (mut page, mut group) = (String::new(), None);
    for (id, configured) in &policy.rules {
        if group.replace(group_of(id)).is_some_and(|previous| previous != group_of(id)) {
            page.push('\n');
        }
        let level = configured.setting.level.value;
        let summary = Masked::line(configured.rule.summary()).into_string()
            + if configured.lock.is_some() { " (locked)" } else { "" };
        let head = format!("{} {id:width$}  ", look.paint(level, format_args!("{level:7}")));
        let _ = match is_narrow {
            true => writeln!(page, "{}\n{}", head.trim_end(), look.wrap("        ", &summary)),
            false => writeln!(page, "{}", look.wrap(&head, &summary)),
        };
    }
    Masked::document(page)
}

pub fn json(policy: &Policy) -> Masked {
    super::json(&json!({"version": JSON_VERSION, "rules": policy.rules.values().map(describe).collect::<Vec<_>>()}))
}

pub fn explain_json(configured: &Configured) -> Masked {
    super::json(&json!({"version": JSON_VERSION, "rules": [describe(configured)]}))
}

fn describe(configured: &Configured) -> serde_json::Value {
    let rule = &configured.rule;
    let options: serde_json::Map<_, _> =
        rule.options().iter().map(|option| (option.name.clone(), value_of(configured, option).clone())).collect();
    let files = |files: Vec<(String, String)>| files.into_iter().collect::<indexmap::IndexMap<_, _>>();
    json!({
        "id": rule.id(),
        "level": configured.setting.level.value,
        "summary": Masked::line(rule.summary()),
        "explanation": Masked::block(rule.explanation()),
        "options": options,
        "locked": configured.lock.is_some(),
        "examples": rule.examples().map(|examples| json!({"bad": files(examples.bad), "good": files(examples.good)})),
    })
}

fn value_of<'a>(configured: &'a Configured, option: &'a RuleOption) -> &'a serde_json::Value {
    configured.setting.options.get(&option.name).map_or(&option.default, |set| &set.value)
}

pub fn explain(configured: &Configured, look: Look) -> Masked {
    let (rule, level) = (&configured.rule, configured.setting.level.value);
    let lock = configured
        .lock
        .as_ref()
        .map(|lock| format!(", locked by {}", Masked::line(&lock.origin.to_string())))
        .unwrap_or_default();
    let prose = Look { width: Some(look.width.unwrap_or(100).min(100)), ..look };
    let mut page = format!("{} ({}{lock})\n", look.paint(Tone::Strong, rule.id()), look.paint(level, level));
    let _ = writeln!(page, "{}", prose.wrap("", &Masked::line(rule.summary())));
    for paragraph in rule.explanation().split("\n\n").filter(|paragraph| !paragraph.is_empty()) {
        let is_preformatted = paragraph.starts_with([' ', '-', '`', '|']) && paragraph.contains('\n');
        let _ = writeln!(
            page,
            "\n{}",
            if is_preformatted {
                Masked::block(paragraph).into_string()
            } else {
                prose.wrap("", &Masked::line(paragraph))
            }
        );
    }
    for (index, option) in rule.options().iter().enumerate() {
        let text = Masked::line(&format!("{}: {} {}", option.name, value_of(configured, option), option.about));
        let heading = if index == 0 { format!("\n{}\n", look.paint(Tone::Strong, "Options")) } else { String::new() };
        let _ = writeln!(page, "{heading}{}", prose.wrap("  ", text.trim_end()));
    }
    if let Some(examples) = rule.examples() {
        for (tone, title, files) in [(Tone::Bad, "Bad", &examples.bad), (Tone::Good, "Good", &examples.good)] {
            let _ = writeln!(page, "\n{}", look.paint(tone, title));
            for (path, text) in files {
                let _ = write!(
                    page,
                    "  {}\n{}",
                    look.paint(Tone::Faint, caption(path)),
                    textwrap::indent(&example_text(text), "    ")
                );
            }
        }
    }
    Masked::document(page)
}

fn caption(path: &str) -> String {
    path.strip_prefix("base:").map_or_else(|| path.to_owned(), |path| format!("{path}, before the change"))
}

fn example_text(text: &str) -> String {
    Masked::block(text.trim_end()).into_string() + "\n"
}

/// The rules in Markdown, as docs/rules.md holds them.
pub fn reference<'a>(rules: impl Iterator<Item = &'a Configured> + Clone) -> Masked {
    let mut page = String::from(
        "# Rules\n\n<!-- Generated from the rules by `harness-lint rules --format markdown`. -->\n\n\
         `harness-lint explain RULE` prints the same text. Only errors fail the default gate.\n\n\
         | Rule | Level | Fires when |\n| --- | --- | --- |\n",
    );
    for Configured { rule, setting, .. } in rules.clone() {
        let summary = Masked::line(rule.summary()).replace('|', "\\|");
        let _ = writeln!(
            page,
            "| [{}](#{}) | {} | {summary} |",
            rule.id(),
            rule.id().replace('/', ""),
            setting.level.value
        );
    }
    for configured @ Configured { rule, setting, .. } in rules {
        let (summary, explanation) = (Masked::line(rule.summary()), Masked::block(rule.explanation()));
        let _ = write!(page, "\n## {}\n\n**{}** · {summary}\n\n{explanation}\n", rule.id(), setting.level.value);
        for (index, option) in rule.options().iter().enumerate() {
            let text = Masked::line(&format!(
                "- Option `{}`, default `{}`. {}",
                option.name,
                value_of(configured, option),
                option.about
            ));
            let _ = writeln!(page, "{}{}", if index == 0 { "\n" } else { "" }, text.trim_end());
        }
        let examples =
            rule.examples().into_iter().flat_map(|examples| [("Bad", examples.bad), ("Good", examples.good)]);
        for (title, (path, text)) in
            examples.flat_map(|(title, files)| files.into_iter().map(move |file| (title, file)))
        {
            let fence = if text.contains("```") { "````" } else { "```" };
            let _ = write!(
                page,
                "\n{title}: {}\n\n{fence}{}\n{}{fence}\n",
                caption(&path),
                paths::extension(&path).unwrap_or("text"),
                example_text(&text)
            );
        }
    }
    Masked::document(page)
}
