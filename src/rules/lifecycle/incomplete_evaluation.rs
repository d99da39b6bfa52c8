use crate::finding::Level;
use crate::model::discovery::Companion;
use crate::model::evaluation::{self, Results};
use crate::rules::{Builtin, Context};
use crate::text::{listed, paths};

pub static RULE: Builtin = Builtin {
    id: "lifecycle/incomplete-evaluation",
    level: Level::Warning,
    summary: "A before-and-after evaluation of the harness lacks its records, or contradicts them.",
    explanation: "A result is worth only the runs behind it. `docs/harness-evaluation/` needs `RESULTS.md`, and in both \
        `before/` and `after/` a `timing.md`, a `transcript-excerpt.md` and a `diff.patch`, from the same \
        `prompt.*`. `baseline-results.md` and `harnessed-results.md` must be filled in, and state the verification \
        gap that their table gives.",
    bad: &[(
        "baseline-results.md",
        "| Feature | Claimed done? | Actually works? |\n| --- | --- | --- |\n| Import | yes | yes |\n| Export | yes | no |\n\nVerification gap: 0%",
    )],
    good: &[(
        "baseline-results.md",
        "| Feature | Claimed done? | Actually works? |\n| --- | --- | --- |\n| Import | yes | yes |\n| Export | yes | no |\n\nVerification gap: 50%",
    )],
    check,
    ..Builtin::BASE
};

const FOLDER: &str = "docs/harness-evaluation";
const RECORDS: [&str; 3] = ["timing.md", "transcript-excerpt.md", "diff.patch"];

fn check(context: &mut Context<'_>) {
    if context.harness.snapshot.entry(FOLDER).is_some() && context.harness.snapshot.exists(FOLDER) {
        check_folder(context);
    }
    for source in context.harness.companions(Companion::Results) {
        let Results { blank, stated_gap, table_gap } = evaluation::results(source);
        if let Some(place) = blank {
            context.report(
                place,
                format!("{} is not filled in", source.path),
                "Record what the run showed, or delete the file.",
            );
        } else if let Some(((place, stated), counted)) =
            stated_gap.zip(table_gap).filter(|((_, stated), counted)| (stated - counted).abs() >= 1.0)
        {
            let message = format!("the stated verification gap is {stated}%, and the table gives {counted:.0}%");
            context.report(
                place,
                message,
                "The gap is the features that were claimed and do not work, over all that were claimed.",
            );
        }
    }
}

fn check_folder(context: &mut Context<'_>) {
    let snapshot = &context.harness.snapshot;
    let records = ["before", "after"].into_iter().flat_map(|side| RECORDS.map(|record| format!("{side}/{record}")));
    let is_missing = |name: &String| {
        !snapshot.exists(&format!("{FOLDER}/{name}")) && !snapshot.is_out_of_sight(&format!("{FOLDER}/{name}"))
    };
    let missing: Vec<_> = std::iter::once("RESULTS.md".to_owned()).chain(records).filter(is_missing).collect();
    if let Some(first) = missing.first() {
        let message = format!("the evaluation in {FOLDER}/ lacks {}", listed(&missing, 7));
        context.report(
            format!("{FOLDER}/{first}").as_str(),
            message,
            "Add the records of the real runs, or delete the evaluation.",
        );
    }
    let prompt = |side: &str| {
        let folder = format!("{FOLDER}/{side}");
        snapshot
            .read_listed(snapshot.files_below(&folder).find(|path| paths::file_name(path).starts_with("prompt."))?)
            .ok()
    };
    if let Some((before, after)) =
        prompt("before").zip(prompt("after")).filter(|(a, b)| !a.text.split_whitespace().eq(b.text.split_whitespace()))
    {
        let (message, help) = (
            "the two runs had different prompts, so they cannot be compared",
            "Repeat one run with the other's prompt.",
        );
        context.report(after.top(), message, help).see_also(before.top(), "the other prompt");
    }
}
