//! The hook's answers, as Claude Code reads them.

use std::fmt::Write;

use serde_json::json;

use crate::engine::Outcome;
use crate::hook::Answer;
use crate::report::{self, Look, check, status};
use crate::text::{Masked, clip, count};

/// Past 10,000 characters, the agent is given only a preview.
const MOST_BYTES: usize = 8000;
const MOST_STATUS_BYTES: usize = 3000;
const MOST_FINDINGS: usize = 20;

/// `None` if there is nothing to say.
pub fn render(answer: &Answer) -> Option<Masked> {
    let context = |event: &str, text: &str| json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": Masked::block(text.trim())}});
    Some(report::json(&match answer {
        Answer::Orient(outcome) => context("SessionStart", &orientation(outcome)?),
        Answer::Advise(outcome) => {
            let number = count(outcome.findings.len(), "problem");
            context(
                "PostToolUse",
                &findings(format!("harness-lint finds {number} in the file just edited:\n"), outcome),
            )
        }
        Answer::Block(outcome) => {
            let heading = format!(
                "harness-lint finds {} in the harness. Mend each before you finish, and never by inventing evidence:\n",
                count(outcome.findings.len(), "new error")
            );
            json!({"decision": "block", "reason": Masked::block(findings(heading, outcome).trim())})
        }
    }))
}

fn orientation(outcome: &Outcome) -> Option<String> {
    let mut page = String::new();
    if !outcome.harness.lists.is_empty() {
        page.push_str("Where the work stands, from `harness-lint status`:\n");
        // The bar is for eyes, and would only cost tokens.
        let status = status::human(&outcome.harness, Look::default()).replace(['█', '░'], "").replace("\n   ", "\n  ");
        for line in status.lines() {
            if page.len() + line.len() <= MOST_STATUS_BYTES {
                let _ = writeln!(page, "{line}");
            }
        }
    }
    if !outcome.findings.is_empty() {
        let _ = write!(
            page,
            "\nThe harness has {}; `harness-lint check` says more.",
            count(outcome.findings.len(), "error")
        );
    }
    Some(page).filter(|page| !page.is_empty())
}

fn findings(mut page: String, outcome: &Outcome) -> String {
    for (index, finding) in outcome.findings.iter().enumerate() {
        let place = finding.location.place().map_or_else(|| finding.path().to_owned(), ToString::to_string);
        let fixable = if finding.fix.is_some() { " `harness-lint check --fix` does this." } else { "" };
        let (message, help) = (clip(&finding.message, 400), clip(&check::help(outcome, finding), 600));
        let entry = format!(
            "- {}: {}[{}]: {message}\n  Fix: {help}{fixable}\n",
            clip(&place, 200),
            finding.level,
            finding.rule
        );
        if index == MOST_FINDINGS || page.len() + entry.len() > MOST_BYTES {
            let _ = write!(page, "- and {} more, which `harness-lint check` lists", outcome.findings.len() - index);
            break;
        }
        page.push_str(&entry);
    }
    page
}
