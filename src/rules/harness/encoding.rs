use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "harness/encoding",
    level: Level::Warning,
    summary: "A harness file has bytes that are not valid text.",
    explanation: "Agents read these files as UTF-8, so such bytes reach the model as noise. The rest of the file is still \
        linted. A byte-order mark, UTF-16 with such a mark, and Windows line ends are all fine.",
    bad: &[("AGENTS.md", "Prices are in \u{fffd} and cents.")],
    good: &[("AGENTS.md", "Prices are in € and cents.")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for source in context.harness.sources() {
        // UTF-16 without its mark is valid UTF-8, with a NUL in every other byte.
        let Some(at) = source.text.find('\u{fffd}').or_else(|| source.text.find('\0')) else { continue };
        let place = source.place((at..source.text.ceil_char_boundary(at + 1)).into());
        let (message, help) = match source.lossy || place.text() == "\0" {
            true => (
                "these bytes are not valid UTF-8 text",
                "Save the file as UTF-8, and check the characters that come out wrong.",
            ),
            false => (
                "a character was lost when this file was saved",
                "Type the character again, and save the file as UTF-8.",
            ),
        };
        context.report(place, message, help);
    }
}
