use rustc_hash::FxHashMap;

use crate::finding::Level;
use crate::language::{cues, evidence};
use crate::model::features::State;
use crate::model::references::{self, Form, Resolution};
use crate::rules::{Builtin, Context};
use crate::text::{Span, clip, paths};

pub static RULE: Builtin = Builtin {
    id: "features/stale-evidence",
    level: Level::Advice,
    summary: "Evidence cites a file or commit that is not there.",
    explanation: "Evidence that cannot be looked up is only a claim. A shallow clone cannot tell about commits, so they are \
        not checked there.",
    bad: &[
        ("feature_list.json", r#"[{"id": "F1", "status": "passing", "evidence": "tests/import.rs: 6 passed"}]"#),
        ("tests/csv.rs", "// tests"),
    ],
    good: &[
        ("feature_list.json", r#"[{"id": "F1", "status": "passing", "evidence": "tests/csv.rs: 6 passed"}]"#),
        ("tests/csv.rs", "// tests"),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let passing = || harness.features().filter(|feature| feature.state == State::Passing);
    let unknown_commits =
        harness.unknown_commits(passing().flat_map(|it| &it.evidence).flat_map(|entry| evidence::commit_hashes(entry)));
    let mut is_gone = FxHashMap::default();
    // A missing file that the command names is `features/dead-verification`.
    for feature in passing() {
        let folder = paths::parent(&feature.source.path);
        let stale = feature.evidence.iter().find_map(|entry| {
            let mut files = references::file_names_in(if entry.contains('/') { entry } else { "" })
                .filter(|path| path.contains('/') && !feature.commands.iter().any(|it| it.contains(path)));
            let file = files.find(|path| {
                let is_missing =
                    || references::resolve(path, folder, Form::Prose, &harness.snapshot) == Resolution::Missing;
                *is_gone.entry((folder, *path)).or_insert_with(is_missing)
                    && !cues::is_hypothetical(entry, Span::of(path, entry).range())
            });
            let commit = || evidence::commit_hashes(entry).find(|hash| unknown_commits.contains(hash));
            Some((entry, file.or_else(|| if unknown_commits.is_empty() { None } else { commit() })?))
        });
        if let Some((entry, cited)) = stale {
            let message = format!(
                "the evidence for feature {} cites `{}`, which is not in the repository",
                feature.label(),
                clip(cited, 80)
            );
            let place = feature.at(entry.narrow(Span::of(cited, entry).range()));
            context
                .report(place, message, "Run its verification again, and record the new result.")
                .about_feature(feature);
        }
    }
}
