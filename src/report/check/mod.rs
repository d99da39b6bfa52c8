//! The report of `check`, in each format.

mod human;
mod json;
mod short;

use super::{Format, Look};
use crate::engine::Outcome;
use crate::finding::Finding;
use crate::text::Masked;

pub use self::json::JsonFinding;

pub const FORMATS: &[Format] = &[Format::Human, Format::Short, Format::Json];

pub fn render(outcomes: &[Outcome], format: Format, look: Look) -> Masked {
    match format {
        Format::Json => json::render(outcomes),
        Format::Short => short::render(outcomes, look),
        _ => human::render(outcomes, look),
    }
}

/// What stands before a root's paths so that they lead from the current folder.
fn folder(outcome: &Outcome) -> String {
    if outcome.root == "." { String::new() } else { format!("{}/", outcome.root.trim_start_matches("./")) }
}

/// The finding's help, with the policy line that requires it, if an organisation does.
pub fn help(outcome: &Outcome, finding: &Finding) -> String {
    let by_level = || {
        let setting = outcome.policy.rules.get(&finding.rule)?.setting_for(finding.path());
        setting.level.origin.clone().filter(|origin| outcome.policy.is_inherited(origin))
    };
    match finding
        .lock
        .as_ref()
        .map(|lock| lock.origin.clone())
        .or_else(by_level)
        .filter(|_| !finding.rule.starts_with("policy/"))
    {
        Some(origin) => format!("{} (required by {origin})", finding.help),
        None => finding.help.clone(),
    }
}
