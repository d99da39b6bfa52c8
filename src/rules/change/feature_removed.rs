use crate::change::top_or_file;
use crate::finding::Level;
use crate::rules::{Builtin, Context};
use crate::text::{clip, count, paths};

pub static RULE: Builtin = Builtin {
    id: "change/feature-removed",
    level: Level::Error,
    summary: "The change drops unfinished work without saying why.",
    explanation: "The quickest way to finish a hard feature is to delete it, and a list without it looks complete. \
        Deleting the list, or moving it where it is not linted, does the same to all of it. A new line in the \
        progress log that names the feature and gives a reason turns this into `change/needs-review`. Finished \
        features may be archived freely.",
    bad: &[
        ("base:feature_list.json", r#"[{"id": "F1", "passes": false}, {"id": "F2", "passes": false}]"#),
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
    ],
    good: &[
        ("base:feature_list.json", r#"[{"id": "F1", "passes": false}, {"id": "F2", "passes": false}]"#),
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
        ("progress.md", "- Dropped F2: the bank no longer offers this export."),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    for removal in change.removals().iter().filter(|removal| removal.reason.is_none()) {
        let path = change.new_path(removal.list.path());
        let at = top_or_file(change.after.snapshot.read_listed(path).ok().as_ref(), path);
        let log = context.harness.logs.first().map_or("progress.md", |log| log.path());
        let help = |name: &str| {
            format!(
                "Put it back. If it is really not wanted, add a line to {log} that says why, as in \"Dropped {}: REASON\".",
                clip(name, 48)
            )
        };
        match removal.feature {
            Some(feature) => {
                let message = format!("feature {} was removed while it was {}", feature.label(), feature.state);
                let finding = context.report(at, message, help(&feature.name));
                finding.about_feature(feature).see_also(feature.place(), super::EARLIER);
            }
            None => {
                let unfinished = removal.list.features.iter().filter(|it| it.state.is_unfinished()).count();
                let message = format!(
                    "`{path}` is gone, or is no longer linted, with {}",
                    count(unfinished, "unfinished feature")
                );
                context.report(at, message, help(paths::file_name(path))).about(path);
            }
        }
    }
}
