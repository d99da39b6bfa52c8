//! The report of `init`: what it wrote, and what is left to the owner.

use super::{Look, Tone};
use crate::init::Plan;
use crate::text::Masked;

/// With `is_dry_run`, the text of each file follows its name.
pub fn render(plan: &Plan, is_dry_run: bool, look: Look) -> Masked {
    let (write, add) = if is_dry_run { ("Would write", "Would add") } else { ("Wrote", "Added") };
    let mut lines = vec![match &plan.tools[..] {
        [] => "Found no Node, Python, Rust or Go project, and no make, just or task file.\n".to_owned(),
        tools => format!("Found {}.\n", tools.join(", ")),
    }];
    let written = plan.new.iter().map(|file| (write.to_owned(), &file.path, &file.text));
    let hooked = plan.hooked.iter().map(|(source, text)| (format!("{add} the hooks to"), &source.path, text));
    for (verb, path, text) in written.chain(hooked) {
        lines.push(format!("{} {}", look.paint(Tone::Good, verb), Masked::line(path)));
        if is_dry_run {
            let margin = look.paint(Tone::Faint, "│");
            lines.extend(Masked::block(text).lines().map(|line| format!("  {margin} {line}").trim_end().to_owned()));
        }
    }
    lines.extend(plan.kept.iter().map(|path| format!("{} {}", look.paint(Tone::Faint, "Kept"), Masked::line(path))));
    if plan.new.is_empty() && plan.hooked.is_none() {
        lines.push("\nNo file is missing.".to_owned());
    }
    if !plan.open.is_empty() {
        lines.push(format!("\n{}", look.paint(Tone::Strong, "Only you can do these:")));
        lines.extend(plan.open.iter().map(|task| look.wrap("  - ", &Masked::line(task))));
    }
    Masked::document(lines.join("\n") + "\n")
}
