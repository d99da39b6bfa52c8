use crate::finding::Level;
use crate::rules::{Builtin, Context, Limit};
use crate::text::count;

const MIN_LINES: Limit =
    Limit { name: "min-lines", default: 150, about: "A file is long when it has more lines than this." };

pub static RULE: Builtin = Builtin {
    id: "instructions/buried-constraint",
    level: Level::Advice,
    summary: "A hard constraint sits in the middle of a long file.",
    explanation: "Models recall the start and the end of a long text better than its middle: \
        <https://arxiv.org/abs/2307.03172>.",
    limits: &[MIN_LINES],
    bad: &[
        (".harness-lint.yaml", "rules:\n  instructions/buried-constraint: {min-lines: 4}"),
        (
            "AGENTS.md",
            "Amounts are integer cents.\nDates are in UTC.\nNEVER delete a ledger row.\nIds are integers.\nNames are Unicode.",
        ),
    ],
    good: &[
        (".harness-lint.yaml", "rules:\n  instructions/buried-constraint: {min-lines: 4}"),
        (
            "AGENTS.md",
            "NEVER delete a ledger row.\nAmounts are integer cents.\nDates are in UTC.\nIds are integers.\nNames are Unicode.",
        ),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let (harness, least) = (context.harness, context.limit(&MIN_LINES));
    for file in harness.root_instructions().filter(|file| file.source().line_count() > least) {
        let (source, lines) = (file.source(), file.source().line_count());
        let is_buried = |start: usize| (lines / 3 + 1..=lines * 2 / 3).contains(&source.line_number(start));
        let buried: Vec<_> = file.constraints().iter().filter(|span| is_buried(span.start())).collect();
        if let Some(&&first) = buried.first() {
            let message =
                format!("the middle third of this long file holds {}", count(buried.len(), "hard constraint"));
            context.report(
                source.place(first),
                message,
                "Move the hard constraints to the top or the end of the file.",
            );
        }
    }
}
