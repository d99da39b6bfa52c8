//! The findings of one repository, with their source lines. The style sheet alone works the filters.

use maud::{Markup, html};

use super::{class, prose};
use crate::report::Excerpt;
use crate::report::audit::repository::{Finding, Repository};
use crate::report::audit::wording::location;
use crate::rules::group_of;

pub fn card(repository: &Repository) -> Markup {
    let total: usize = repository.summary.values().sum();
    let mut groups = indexmap::IndexMap::<&str, Vec<&Finding>>::new();
    for finding in &repository.findings {
        groups.entry(group_of(&finding.rule)).or_default().push(finding);
    }
    html! {
        section.card.findings {
            h2 { "Findings" span.note { "Before waivers" } }
            @if total == 0 {
                p.muted { "The rules found nothing." }
            } @else {
                .filters {
                    @for (&level, number) in repository.summary.iter().filter(|(_, number)| **number > 0) {
                        label.(class(level.into())) { input type="checkbox" value=(level) checked; (level) " " b { (number) } }
                    }
                }
                @for (group, findings) in groups {
                    details.group open {
                        summary { (group) }
                        @for finding in findings { (row(finding)) }
                    }
                }
                @if total > repository.findings.len() {
                    p.note {
                        (total - repository.findings.len()) " more of the same rules are left out. "
                        code { "harness-lint check --format short" } " lists them."
                    }
                }
            }
        }
    }
}

fn row(finding: &Finding) -> Markup {
    html! {
        article.finding.(class(finding.level.into())) data-level=(finding.level) {
            h3 { (prose(&finding.message)) span.tag { (finding.level) } }
            p.note { (location(&finding.path, finding.line)) " · " (finding.rule) }
            @if let Some(Excerpt { text, marked }) = &finding.source {
                pre { (text[..marked.start].trim_start()) mark { (text[marked.clone()]) } (text[marked.end..]) }
            }
            p.muted { (prose(&finding.help)) }
        }
    }
}
