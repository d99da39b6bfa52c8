//! Rules for a change under review. Without a base revision they find nothing.

mod batch_pass;
mod criteria_reworded;
mod criteria_weakened;
mod feature_removed;
mod guard_edited;
mod needs_review;
mod out_of_scope;
mod permissions_widened;
mod policy_weakened;
mod progress_not_updated;
mod tests_weakened;
mod unproven_pass;

use super::{Builtin, Context};
use crate::change::Shift;
use crate::finding::Finding;
use crate::model::json::Text;
use crate::text::clip;

pub const RULES: &[&Builtin] = &[
    &batch_pass::RULE,
    &criteria_reworded::RULE,
    &criteria_weakened::RULE,
    &feature_removed::RULE,
    &guard_edited::RULE,
    &needs_review::RULE,
    &out_of_scope::RULE,
    &permissions_widened::RULE,
    &policy_weakened::RULE,
    &progress_not_updated::RULE,
    &tests_weakened::RULE,
    &unproven_pass::RULE,
];

/// The label of a place in the base revision.
const EARLIER: &str = "before this change";

fn report<'a>(context: &'a mut Context<'_>, shift: Shift, help: &str) -> &'a mut Finding {
    let finding = context.report(shift.location, format!("this change {}", shift.text), help).about(&shift.subject);
    finding.related = shift.earlier.map(|place| (place, EARLIER));
    finding
}

/// The first of `texts` in quotes, and how many follow.
fn quoted(texts: &[&Text]) -> String {
    let first = texts.first().map(|text| clip(text, 80)).unwrap_or_default();
    if texts.len() > 1 { format!("\"{first}\" and {} more", texts.len() - 1) } else { format!("\"{first}\"") }
}
