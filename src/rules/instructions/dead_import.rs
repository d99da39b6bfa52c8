use crate::finding::Level;
use crate::model::instructions::ImportTarget;
use crate::rules::{Builtin, Context, suggestion};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "instructions/dead-import",
    level: Level::Error,
    summary: "An `@import` names no file.",
    explanation: "The agent skips a missing import without a word, so the rules in it are silently gone. A path is relative to \
        the file that imports it: <https://code.claude.com/docs/en/memory>. Only what is plainly a path counts, so \
        `@team` and `@scope/package` are left alone.",
    bad: &[("CLAUDE.md", "@docs/style.md")],
    good: &[("CLAUDE.md", "@docs/style.md"), ("docs/style.md", "Amounts are integer cents.")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for file in &harness.instructions {
        for import in &file.imports {
            let ImportTarget::Missing(path) = &import.target else { continue };
            let written = file.source().slice(import.span);
            let from_root = harness.snapshot.is_file(&written[1..]).then(|| {
                format!(
                    "A path is relative to this file, so write `@{}{}`.",
                    "../".repeat(file.path().matches('/').count()),
                    &written[1..]
                )
            });
            let help =
                from_root.unwrap_or_else(|| suggestion(path, "", harness) + "Correct the path, or delete the import.");
            context
                .report(
                    file.source().place(import.span),
                    format!("`{}` imports a file that does not exist", clip(written, 80)),
                    help,
                )
                .about(path);
        }
    }
}
