//! The report of `can`: a decision, and the rule that made it.

use serde_json::json;

use super::{JSON_VERSION, Look, Snippet, Tone};
use crate::model::permissions::{Decision, Ruling};
use crate::text::{Masked, clip};

pub fn json(ruling: &Ruling) -> Masked {
    let rule = ruling.rule.as_ref();
    super::json(&json!({
        "version": JSON_VERSION,
        "decision": ruling.decision,
        "rule": rule.map(|rule| Masked::line(&rule.text)),
        "path": rule.map(|rule| Masked::line(&rule.source.path)),
        "line": rule.map(|rule| rule.place().line()),
    }))
}

pub fn human(ruling: &Ruling, tool: &str, input: &str, look: Look) -> Masked {
    let call = if input.is_empty() { clip(tool, 80) } else { format!("{}({})", clip(tool, 80), clip(input, 200)) };
    let (tone, outcome) = match ruling.decision {
        Decision::Deny => (Tone::Bad, "is refused"),
        Decision::Ask => (Tone::Caution, "always prompts"),
        Decision::Allow => (Tone::Good, "runs without a prompt"),
        Decision::Default => {
            (Tone::Hint, "matches no rule, so the permission mode decides: it prompts, unless it only reads")
        }
    };
    let mut page =
        look.wrap(&look.paint(tone, format_args!("{}: ", ruling.decision.name())), &format!("{call} {outcome}")) + "\n";
    if let Some(rule) = &ruling.rule {
        let message = format!("decided by this {} rule", ruling.decision.name());
        Snippet { place: Some(&rule.place()), ..Snippet::new(Tone::Hint, &message) }.write(&mut page, look);
    }
    Masked::document(page)
}
