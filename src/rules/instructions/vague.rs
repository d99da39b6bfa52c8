use crate::finding::Level;
use crate::language::cues;
use crate::model::markdown::{LineKind, without_markers};
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "instructions/vague",
    level: Level::Advice,
    summary: "An instruction that nobody could check.",
    explanation: "Every model already tries to write good code, so such a line costs tokens and changes nothing. A rule helps \
        when it names a tool, a limit or a pattern.",
    bad: &[("AGENTS.md", "- Write clean code.")],
    good: &[("AGENTS.md", "- `cargo clippy` must report nothing.")],
    check,
    ..Builtin::BASE
};

/// A longer line usually goes on to say what it means.
const MAX_BYTES: usize = 80;

fn check(context: &mut Context<'_>) {
    for document in context.harness.instructions.iter().filter(|file| file.is_prose()).map(|file| &file.document) {
        for text in document.prose().filter(|line| line.kind == LineKind::Prose).map(|line| without_markers(line.text))
        {
            let is_bare = text.len() <= MAX_BYTES && !text.contains(['`', ':', '：', '[', '(']);
            let is_alone = |found: &std::ops::Range<usize>| found.len() * 2 >= text.len();
            if let Some(found) = cues::PLATITUDE.find(if is_bare { text } else { "" }).filter(is_alone) {
                let (phrase, help) =
                    (&text[found], "Name the tool, limit or pattern that you mean, or delete the line.");
                context
                    .report(document.source.place_of(phrase), format!("nobody could check \"{phrase}\""), help)
                    .about(phrase);
            }
        }
    }
}
