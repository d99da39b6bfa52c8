use crate::finding::Level;
use crate::rules::{Builtin, Context};
use crate::snapshot::Touch;
use crate::text::{count, listed};

/// A change that strays into more files than this is one problem, and the rest are counted.
const SHOWN: usize = 20;

pub static RULE: Builtin = Builtin {
    id: "change/out-of-scope",
    level: Level::Warning,
    summary: "The change edits what it was told to leave alone.",
    explanation: "Agents wander into code that they were not asked to touch. The limits are those from before the change: \
        paths that the instructions forbid editing, and the `scope` of the features that it works on. Tests, \
        documents and configuration are within every scope, and one feature with no scope lifts that limit.",
    bad: &[
        ("base:AGENTS.md", "- Never edit `schema/`."),
        ("base:schema/1.sql", "create table a;"),
        ("schema/1.sql", "create table b;"),
    ],
    good: &[
        ("base:AGENTS.md", "- Never edit `schema/`."),
        ("base:schema/1.sql", "create table a;"),
        ("src/ledger.py", "TOTAL = 0"),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    let trespasses = change.trespasses();
    let (worked, mut strays) = change.strays();
    strays.retain(|edit| trespasses.binary_search_by_key(&&edit.path, |(other, _)| &other.path).is_err());
    let outside = format!("outside the scope of {}", listed(worked.iter().map(|pair| &pair.after.name), 3));
    let banned = trespasses.into_iter().map(|(edit, ban)| (edit, Some(ban)));
    let all: Vec<_> = banned.chain(strays.into_iter().map(|edit| (edit, None))).collect();
    for (index, (edit, ban)) in all.iter().enumerate().take(SHOWN) {
        let verb = match edit.touch {
            Touch::Added => "adds",
            Touch::Modified => "edits",
            Touch::Deleted => "deletes",
        };
        let (fault, help) = match ban {
            Some(ban) => (format!("which {ban} puts off limits"), "Undo the edit, or have a person make it."),
            None => (
                outside.clone(),
                "Undo the edit and note it as a feature of its own, or widen `scope` in an earlier change.",
            ),
        };
        let more = match all.len() - index - 1 {
            more if more > 0 && index + 1 == SHOWN => format!(", and strays into {}", count(more, "more file")),
            _ => String::new(),
        };
        context
            .report(&*edit.path, format!("this change {verb} `{}`, {fault}{more}", edit.path), help)
            .about(&edit.path);
    }
}
