use crate::finding::Level;
use crate::finding::Location;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "harness/unreadable",
    level: Level::Error,
    summary: "A harness file is too large, is no regular file, is a broken link, or holds conflict markers.",
    explanation: "The agent gets nothing from such a file, or gets both sides of a conflict, and none of its content can be \
        checked. The size limit is 32 MiB, and a link may not lead out of the repository.",
    stands_for: &["harness/*", "instructions/*", "features/*", "progress/*", "permissions/*", "settings/*"],
    bad: &[("progress.md", "<<<<<<< HEAD\n- Built the importer.\n=======\n- Built the exporter.\n>>>>>>> exporter")],
    good: &[("progress.md", "- Built the importer.\n- Built the exporter.")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for file in &context.harness.unreadable {
        let (location, help) = match &file.place {
            Some(marker) => (marker.clone().into(), "Finish the merge: keep the right lines, and delete the markers."),
            None => {
                (Location::File(file.path.clone()), "Make it a readable text file inside the repository, or remove it.")
            }
        };
        context.report(location, format!("{} {}", file.path, file.reason), help);
    }
}
