use crate::finding::Level;
use crate::model::discovery;
use crate::model::references::{Form, Resolution};
use crate::rules::{Builtin, Context, suggestion};
use crate::text::{clip, paths};

pub static RULE: Builtin = Builtin {
    id: "instructions/dead-path",
    level: Level::Warning,
    summary: "A path or link in the instructions leads nowhere.",
    explanation: "The agent searches for the file, invents its content, or makes a second one. Examples, patterns, ignored \
        files and paths that are to be created are left alone. While a feature list exists and nothing in it passes, \
        a drawn layout is a plan.",
    bad: &[("AGENTS.md", "Queries live in `src/db.rs`."), ("src/store.rs", "// queries")],
    good: &[("AGENTS.md", "Queries live in `src/store.rs`."), ("src/store.rs", "// queries")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let is_a_plan = harness.is_a_plan();
    for file in &harness.instructions {
        for reference in file.references().iter().filter(|reference| reference.resolution == Resolution::Missing) {
            let path = &reference.path;
            let is_unbuilt = reference.form != Form::Link
                && !path.ends_with(".md")
                && !discovery::is_well_known(paths::file_name(path));
            if is_a_plan
                && (reference.form == Form::Drawing
                    || (is_unbuilt && !harness.snapshot.exists(paths::parent(path.trim_end_matches('/')))))
            {
                continue;
            }
            let help = suggestion(path, file.folder(), harness) + "Correct the path, or delete the reference.";
            context
                .report(file.source().place(reference.span), format!("`{}` does not exist", clip(path, 100)), help)
                .about(path);
        }
    }
}
