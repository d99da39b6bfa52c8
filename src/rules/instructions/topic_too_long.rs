use crate::finding::Level;
use crate::model::instructions::Role;
use crate::rules::{Builtin, Context, Limit};
use crate::text::paths;

const MAX_LINES: Limit = Limit { name: "max-lines", default: 150, about: "The most lines in one document." };

pub static RULE: Builtin = Builtin {
    id: "instructions/topic-too-long",
    level: Level::Advice,
    summary: "A nested instruction file or a linked topic document is too long.",
    explanation: "An agent opens a topic document for one answer, and pays for all of it. Several short documents let it read \
        only what the task needs.",
    limits: &[MAX_LINES],
    bad: &[
        (".harness-lint.yaml", "rules:\n  instructions/topic-too-long: {max-lines: 3}"),
        (
            "db/AGENTS.md",
            "Amounts are integer cents.\nDates are in UTC.\nIds are never reused.\nAccounts are closed, and not deleted.",
        ),
    ],
    good: &[
        (".harness-lint.yaml", "rules:\n  instructions/topic-too-long: {max-lines: 3}"),
        ("db/AGENTS.md", "Amounts are integer cents.\nDates are in UTC."),
    ],
    check,
    ..Builtin::BASE
};

/// Written for people, or growing by nature.
const NOT_TOPICS: [&str; 4] = ["README", "CHANGELOG", "CONTRIBUTING", "LICENSE"];

fn check(context: &mut Context<'_>) {
    let (harness, limit) = (context.harness, context.limit(&MAX_LINES));
    let nested = harness
        .instructions
        .iter()
        .filter(|file| matches!(file.role, Role::Nested | Role::Rule))
        .map(|file| file.source());
    let is_topic = |path: &str| !NOT_TOPICS.iter().any(|name| paths::file_name(path).starts_with(name));
    for source in
        nested.chain(harness.topics().iter().map(|file| file.source()).filter(|source| is_topic(&source.path)))
    {
        let lines = source.line_count();
        if lines > limit {
            let message = format!("{lines} lines are over the limit of {limit} for one topic");
            context.report(source.top(), message, "Split it by subject, and link to the parts.").sized(lines);
        }
    }
}
