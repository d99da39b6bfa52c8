use crate::edit::{Edit, Fix};
use crate::finding::Level;
use crate::model::discovery::Companion;
use crate::rules::{Builtin, Context};
use crate::snapshot::Entry;
use crate::text::paths;

pub static RULE: Builtin = Builtin {
    id: "lifecycle/broken-init",
    level: Level::Warning,
    summary: "The start-up script cannot run as the instructions call it.",
    explanation: "The first command of every session fails: with \"permission denied\" if the script is called directly and is \
        not executable, and in stranger ways if it has Windows line ends.",
    bad: &[("AGENTS.md", "Start with `./init.sh`."), ("init.sh", "cargo build")],
    good: &[("AGENTS.md", "Start with `./init.sh`."), ("init.sh", "#!/bin/sh\ncargo build")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for script in harness.companions(Companion::Init).filter(|script| script.path.ends_with(".sh")) {
        // Git for Windows checks scripts out that way, and its shell copes.
        if script.text.contains("\r\n") && !cfg!(windows) {
            let fix = Fix { title: "Use Unix line ends".into(), edit: Edit::UseUnixLineEnds(script.clone()) };
            let (message, help) = (
                format!("{} has Windows line ends, which break a shell script", script.path),
                "Convert it to LF, and add `*.sh text eol=lf` to .gitattributes.",
            );
            context.report(script.top(), message, help).about(&script.path).keyed("line ends").fixed_by(Some(fix));
        }
        if harness.snapshot.entry(&script.path) != Some(Entry::File { executable: false }) {
            continue;
        }
        let direct_call = harness.instructions.iter().find_map(|file| {
            let calls = |word: &String| {
                word.contains('/')
                    && [file.folder(), ""].iter().any(|base| paths::join(base, word).as_ref() == Some(&script.path))
            };
            let is_direct = |it: &&crate::model::instructions::DocumentedCommand| {
                let starts_it = it.script.commands.iter().any(|command| command.words.first().is_some_and(calls));
                // A bare path may only name the file, and a `chmod` mends the mode on the way.
                starts_it && file.source().slice(it.span).contains("./") && !file.source().text.contains("chmod")
            };
            Some(file.source().place(file.commands().iter().find(is_direct)?.span))
        });
        if let Some(place) = direct_call {
            let fix = Fix {
                title: format!("Make {} executable", script.path),
                edit: Edit::MakeExecutable(script.path.clone()),
            };
            let help = format!(
                "Run `chmod +x {0}`, or on Windows `git update-index --chmod=+x {0}`, and commit the mode.",
                script.path
            );
            context
                .report(place, format!("{} is run directly, and is not executable", script.path), help)
                .about(&script.path)
                .fixed_by(Some(fix));
        }
    }
}
