use crate::finding::Level;
use crate::rules::{Builtin, Context};
use crate::text::paths;

pub static RULE: Builtin = Builtin {
    id: "instructions/unlinked-state",
    level: Level::Warning,
    summary: "The instructions never mention the feature list or the progress log.",
    explanation: "No agent opens these files by itself. Unless the instructions send it there, a fresh session starts without \
        them, and they fall behind the code.",
    bad: &[("AGENTS.md", "Test with `cargo test`."), ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#)],
    good: &[
        ("AGENTS.md", "Take the next feature from `feature_list.json`."),
        ("feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let general = harness.general_instructions();
    let Some(root) = general.first() else { return };
    let is_named = |path: &str| {
        let (name, folder) = (paths::file_name(path), paths::parent(path));
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        // "progress" and "features" alone are everyday words.
        let name = if stem.contains(['-', '_']) { stem } else { name };
        let names =
            |text: &str| text.contains(name) || (paths::file_name(folder) == "progress" && text.contains("progress/"));
        let hooks = || {
            harness.loaded_settings().flat_map(|settings| &settings.hooks).filter_map(|hook| hook.command.as_deref())
        };
        harness.instructions.iter().any(|file| names(&file.source().text))
            || hooks().any(|command| names(command) || command.contains("harness-lint hook"))
            || harness.topics().iter().any(|file| names(&file.source().text))
    };
    let lists: Vec<_> = harness.lists.iter().map(|list| list.path()).collect();
    let logs: Vec<_> = harness.logs.iter().map(|log| log.path()).collect();
    for (files, what, advice) in
        [(lists, "feature list", "take its next feature from"), (logs, "progress log", "read first, and update last,")]
    {
        if let Some(first) = files.first().filter(|_| !files.iter().any(|path| is_named(path))) {
            let message = format!("the instructions never mention the {what}, {first}");
            context.report(root.source().top(), message, format!("Tell the agent to {advice} `{first}`.")).about(first);
        }
    }
}
