use crate::finding::Level;
use crate::language::{cues, placeholder};
use crate::rules::{Builtin, Context};
use crate::text::{Place, clip};

pub static RULE: Builtin = Builtin {
    id: "harness/placeholder",
    level: Level::Warning,
    summary: "Template text was never filled in.",
    explanation: "A blank looks like an answer to whoever skims the file, and tells the agent nothing. Blanks in a code block, \
        under a heading that says template, or in a progress log are taken to be forms for later use.",
    stands_for: &["features/unverifiable-criteria"],
    bad: &[("AGENTS.md", "- Test: `[your test command]`")],
    good: &[("AGENTS.md", "- Test: `cargo test`")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for document in harness.instructions.iter().filter(|file| file.is_prose()).map(|file| &file.document) {
        for (number, blank) in document.prose().filter_map(|line| Some((line.number, placeholder::find(line.text)?))) {
            let introductions = [document.heading_over(number), document.lead_in(number)];
            if !introductions.into_iter().flatten().any(|text| cues::EXAMPLE.occurs_in(text)) {
                report(context, document.source.place_of(blank), blank).about(blank).standing_alone();
            }
        }
    }
    for feature in harness.features() {
        let texts = feature.title.iter().chain(&feature.criteria).chain(&feature.commands);
        for text in texts.filter(|text| placeholder::is_sample_value(text)) {
            report(context, feature.at(text.span), text).about_feature(feature).keyed(text);
        }
    }
}

fn report<'a>(context: &'a mut Context<'_>, place: Place, blank: &str) -> &'a mut crate::finding::Finding {
    let message = format!("`{}` is template text that was never filled in", clip(blank, 60));
    context.report(place, message, "Replace it with what is true of this project, or delete it.")
}
