use std::sync::Arc;

use crate::finding::Level;
use crate::model::instructions::Instruction;
use crate::rules::{Builtin, Context, Limit};
use crate::text::{clip, estimate_tokens};

const MAX_LINES: Limit = Limit { name: "max-lines", default: 100, about: "The most lines, imports included." };

pub static RULE: Builtin = Builtin {
    id: "instructions/too-long",
    level: Level::Warning,
    summary: "A root instruction file, with its imports, is too long.",
    explanation: "Every line is paid for in every session, and a rule gets less attention the more text surrounds it. Keep the \
        root file a map, and link to topic documents that the agent opens when it needs them. An `@import` saves \
        nothing, since it is loaded at the start too: <https://code.claude.com/docs/en/memory>.",
    limits: &[MAX_LINES],
    bad: &[
        (".harness-lint.yaml", "rules:\n  instructions/too-long: {max-lines: 3}"),
        (
            "AGENTS.md",
            "Amounts are integer cents.\nDates are in UTC.\nIds are never reused.\nAccounts are closed, and not deleted.",
        ),
    ],
    good: &[
        (".harness-lint.yaml", "rules:\n  instructions/too-long: {max-lines: 3}"),
        ("AGENTS.md", "Read [the data rules](docs/data.md) before you change a table."),
        (
            "docs/data.md",
            "Amounts are integer cents.\nDates are in UTC.\nIds are never reused.\nAccounts are closed, and not deleted.",
        ),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let (harness, limit) = (context.harness, context.limit(&MAX_LINES));
    let lines = |files: &[Arc<Instruction>]| files.iter().map(|file| file.source().line_count()).sum::<usize>();
    let loads = harness.root_instructions().map(|root| harness.with_imports([root], 4));
    let long: Vec<_> = loads.filter(|files| lines(files) > limit).collect();
    for (index, files) in long.iter().enumerate() {
        let (root, total) = (&files[0], lines(files));
        let is_within = |inner: &[Arc<Instruction>], outer: &[Arc<Instruction>]| {
            outer.iter().any(|file| Arc::ptr_eq(file, &inner[0]))
        };
        // Of two that import each other, or are copies, the first speaks for both.
        let repeats = |(earlier, other): (usize, &Vec<Arc<Instruction>>)| {
            let is_twin = is_within(files, other) || other[0].source().text == root.source().text;
            earlier != index && if is_twin { earlier < index } else { is_within(other, files) }
        };
        if long.iter().enumerate().any(repeats) {
            continue;
        }
        let tokens: usize = files.iter().map(|file| estimate_tokens(&file.source().text)).sum();
        let imports = if files.len() > 1 { " with its imports" } else { "" };
        let message = format!(
            "{} has {total} lines{imports}, over the limit of {limit}: about {tokens} tokens in every session",
            root.path()
        );
        let help = format!("Move detail to topic documents, and link to them.{}", largest_parts(files));
        context.report(root.source().top(), message, help).sized(total);
    }
}

fn largest_parts(files: &[Arc<Instruction>]) -> String {
    let (document, imported) = (&files[0].document, &files[1..]);
    // The parts are the sections of the shallowest level that has several.
    let at_level = |level| document.sections.iter().filter(move |section| section.level == level);
    let sections = (1..=6).find(|&level| at_level(level).count() > 1).into_iter().flat_map(at_level);
    let sections = sections
        .map(|it| (it.last_line + 1 - it.first_line, format!("\"{}\"", clip(document.source.slice(it.title), 40))));
    let mut parts: Vec<_> =
        sections.chain(imported.iter().map(|file| (file.source().line_count(), format!("@{}", file.path())))).collect();
    parts.sort_by_key(|(lines, _)| std::cmp::Reverse(*lines));
    let named: Vec<_> = parts.iter().take(3).map(|(lines, name)| format!("{name} ({lines} lines)")).collect();
    if named.is_empty() { String::new() } else { format!(" The largest parts: {}.", named.join(", ")) }
}
