use crate::finding::Level;
use crate::rules::{Builtin, Context, Limit};

const MAX: Limit =
    Limit { name: "max", default: 15, about: "The most hard constraints in a root file with its imports." };

pub static RULE: Builtin = Builtin {
    id: "instructions/too-many-constraints",
    level: Level::Warning,
    summary: "The instructions lay down too many hard constraints.",
    explanation: "When everything is a MUST, the agent cannot tell which rules matter, and follows each of them less. A hard \
        constraint is a line that opens with or shouts a word such as never, always or must.",
    limits: &[MAX],
    bad: &[
        (".harness-lint.yaml", "rules:\n  instructions/too-many-constraints: {max: 2}"),
        ("AGENTS.md", "- NEVER use floats for money.\n- ALWAYS sort imports.\n- NEVER leave trailing spaces."),
    ],
    good: &[
        (".harness-lint.yaml", "rules:\n  instructions/too-many-constraints: {max: 2}"),
        ("AGENTS.md", "- NEVER use floats for money.\n- `cargo fmt` takes care of style."),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let (harness, limit) = (context.harness, context.limit(&MAX));
    let mut reported: Vec<&str> = Vec::new();
    let loads: Vec<_> = harness.root_instructions().map(|root| harness.with_imports([root], 4)).collect();
    for files in &loads {
        let constraints = || files.iter().flat_map(|file| file.constraints().iter().map(move |span| (file, *span)));
        let Some((file, span)) = constraints().nth(limit) else { continue };
        // A file that imports or copies one that was reported has the same fault.
        if files.iter().all(|file| !reported.contains(&file.source().text.as_str())) {
            reported.extend(files.iter().map(|file| file.source().text.as_str()));
            let total = constraints().count();
            let message = format!("the instructions lay down {total} hard constraints, over the limit of {limit}");
            let help = "Keep those whose breach does real harm. Enforce what a tool can check, and move the rest to topic documents.";
            context.report(file.source().place(span), message, help).labelled("the first over the limit").sized(total);
        }
    }
}
