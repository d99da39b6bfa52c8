use crate::finding::{Finding, Level};
use crate::language::{cues, placeholder};
use crate::model::markdown::{Document, LineKind};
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
            if !is_form(document, number) {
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

/// Whether line `number` is part of a form that the agent is told to fill in.
fn is_form(document: &Document, number: usize) -> bool {
    let above = (1..number)
        .rev()
        .take(12)
        .map(|number| document.line(number))
        .take_while(|line| line.kind != LineKind::Heading);
    let mut lead_ins =
        above.map(|line| line.text.trim_end_matches(['*', ' '])).filter(|text| text.ends_with([':', '：']));
    document.heading_over(number).is_some_and(|heading| cues::EXAMPLE.occurs_in(heading))
        || lead_ins.any(cues::introduces_a_form)
}

fn report<'a>(context: &'a mut Context<'_>, place: Place, blank: &str) -> &'a mut Finding {
    let message = format!("`{}` is template text that was never filled in", clip(blank, 60));
    context.report(place, message, "Replace it with what is true of this project, or delete it.")
}
