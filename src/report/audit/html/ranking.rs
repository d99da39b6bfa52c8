//! Many repositories: a heat map by subsystem, the commonest gaps, and each one's own cards.

use maud::{Markup, html};

use super::{bar, class, masthead, repository};
use crate::audit::Subsystem;
use crate::report::Tone;
use crate::report::audit::Report;
use crate::report::audit::repository::Repository;
use crate::report::audit::wording::tone;
use crate::text::count;

pub fn body(report: &Report) -> Markup {
    let ranked = report.ranked();
    let complete = ranked.iter().filter(|it| it.answered() == it.cold_start.len()).count();
    let subtitle = format!(
        "The median score is {}. A fresh agent can answer all five questions in {complete} of them.",
        report.median()
    );
    html! {
        .overview {
            (masthead(report.median(), &count(ranked.len(), "repository"), &subtitle))
            (failures(report))
            (gaps(report))
            (heat_map(&ranked))
        }
        // The style sheet shows the one that the address names, in place of the overview.
        @for (it, rank) in ranked.iter().zip(1..) {
            .detail id={ "r" (rank) } {
                a href={ "#row" (rank) } { "← All repositories" }
                (repository::header(it))
                (repository::body(it))
            }
        }
    }
}

fn heat_map(ranked: &[&Repository]) -> Markup {
    html! {
        section.card {
            h2 { "Ranking" span.note { "Subsystems in percent. Choose a name for its audit" } }
            .scroll {
                table {
                    thead { tr {
                        th { "#" } th.name { "Repository" } th { span { "Score" } } th.answers { "Answers" }
                        @for subsystem in Subsystem::ALL { th { span { (subsystem.title()) } } }
                    } }
                    tbody { @for (it, rank) in ranked.iter().zip(1..) { (row(it, rank)) } }
                }
            }
        }
    }
}

fn row(it: &Repository, rank: usize) -> Markup {
    html! {
        tr id={ "row" (rank) } {
            td.muted { (rank) }
            th.name scope="row" { a href={ "#r" (rank) } { (it.title) } }
            td {
                b.toned.(class(tone(it.score))) { (it.score) }
                @if let Some(change) = it.score_change() { span.note { " " (change) } }
            }
            td.answers { @for (question, answer) in &it.cold_start { (repository::mark(answer, question.text())) } }
            @for part in it.subsystems.values() { td.heat style={ "--percent:" (part.percent()) } { (part.percent()) } }
        }
    }
}

fn gaps(report: &Report) -> Markup {
    html! {
        @if !report.common_gaps.is_empty() {
            section.card {
                h2 { "Commonest gaps" span.note { "By the points that they cost in all" } }
                .gaps {
                    @for gap in &report.common_gaps {
                        div {
                            p { b { (gap.credit) } span.note { (gap.extent(report)) } }
                            (bar(Tone::Hint, (gap.repositories * 100 / report.repositories.len()) as u32))
                        }
                    }
                }
            }
        }
    }
}

fn failures(report: &Report) -> Markup {
    html! {
        @if !report.failures.is_empty() {
            section.card {
                h2 { "Not audited" }
                @for failure in &report.failures {
                    article.finding.bad { h3 { (failure.root) } p.muted { (super::prose(&failure.error)) } }
                }
            }
        }
    }
}
