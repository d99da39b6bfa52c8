//! The cards of one repository.

use maud::{Markup, html};

use super::{bar, class, findings, masthead, prose};
use crate::report::audit::repository::{Answer, Repository};
use crate::report::audit::wording::tone;
use crate::text::count;

pub fn header(repository: &Repository) -> Markup {
    let base = repository.since_base().map(|text| format!(" It scored {text}.")).unwrap_or_default();
    let subtitle = format!("A fresh agent can answer {} of the 5 questions.{base}", repository.answered());
    masthead(repository.score, &repository.title, &subtitle)
}

pub fn body(repository: &Repository) -> Markup {
    html! {
        .columns {
            div { (answers(repository)) }
            div { (subsystems(repository)) (gains(repository)) }
        }
        .thirds { (layers(repository)) (loads(repository)) (features(repository)) }
        (findings::card(repository))
    }
}

pub fn mark(answer: &Answer, label: &str) -> Markup {
    let (tone, sign, state) = if answer.answered { ("good", "✓", "yes") } else { ("bad", "✕", "no") };
    html! { span.mark.(tone) role="img" title={ (label) " " (state) } { (sign) } }
}

fn answers(repository: &Repository) -> Markup {
    html! {
        section.card {
            h2 { "Can a fresh agent tell?" }
            @for (&question, answer) in &repository.cold_start {
                .entry {
                    (mark(answer, question.text()))
                    div {
                        h3 {
                            (question.text())
                            @if let Some(change) = repository.answer_change(question) { span.tag.caution { (change) } }
                        }
                        @if let Some(excerpt) = &answer.excerpt { pre { (excerpt) } }
                        @if let Some(place) = answer.location() { p.note { (place) " · " (answer.reach()) } }
                        @if let Some(help) = &answer.help { p.muted { (prose(help)) } }
                    }
                }
            }
        }
    }
}

fn subsystems(repository: &Repository) -> Markup {
    html! {
        section.card {
            h2 { "Subsystems" span.note { "Open one to see where its points went" } }
            @for (&subsystem, part) in &repository.subsystems {
                details.subsystem {
                    summary {
                        span { (subsystem.title()) }
                        (bar(tone(part.percent()), part.percent()))
                        span.number {
                            @if let Some(change) = repository.subsystem_change(subsystem) { span.note { (change) " " } }
                            b { (part.points) } span.muted { "/" (part.max) }
                        }
                    }
                    @for loss in &part.losses {
                        .entry {
                            span.points.bad { "−" (loss.points) }
                            div {
                                p { b { (loss.credit) } ": " (prose(&loss.reason)) }
                                @if let Some(origin) = loss.origin() { p.note { (origin) } }
                            }
                        }
                    }
                    @if part.losses.is_empty() { p.entry.muted { "No points were lost." } }
                }
            }
        }
    }
}

fn gains(repository: &Repository) -> Markup {
    html! {
        @if !repository.gains.is_empty() {
            section.card {
                h2 { "What would gain most" }
                @for gain in &repository.gains {
                    .entry {
                        span.points.good { "+" (gain.points) }
                        div {
                            p { (prose(&gain.remedy())) }
                            @if let Some(origin) = gain.origin() { p.note { (origin) } }
                        }
                    }
                }
            }
        }
    }
}

fn layers(repository: &Repository) -> Markup {
    html! {
        section.card {
            h2 { "Verification layers" }
            @for (layer, command) in &repository.verification_layers {
                .entry {
                    (mark(command, layer.title()))
                    b.label { (layer.title()) }
                    @match &command.excerpt {
                        Some(excerpt) => div { code title=[command.location()] { (excerpt) } },
                        None => span.muted { "not documented" },
                    }
                }
            }
        }
    }
}

fn loads(repository: &Repository) -> Markup {
    html! {
        section.card {
            h2 { "Loaded at start" span.note { "Estimated tokens" } }
            @for (agent, load) in &repository.loads {
                .entry {
                    div {
                        h3 { (agent.title()) }
                        p.muted { (load.order()) }
                        @for shortfall in load.shortfalls() { p.toned.caution { (shortfall) } }
                    }
                    b.number { (load.tokens) }
                }
            }
            @if repository.loads.is_empty() { p.muted { "No agent has instructions here." } }
        }
    }
}

fn features(repository: &Repository) -> Markup {
    let states = || repository.features.iter().filter(|(_, number)| **number > 0);
    let total = repository.features.values().sum();
    html! {
        section.card {
            h2 { "Features" span.note { (count(total, "feature")) } }
            @if total == 0 {
                p.muted { "No features are listed." }
            } @else {
                .stack { @for (&state, number) in states() { span.(class(state.into())) style={ "flex:" (number) } {} } }
                ul.legend { @for (&state, number) in states() { li.(class(state.into())) { b { (number) } " " (state) } } }
            }
        }
    }
}
