//! The audit as one page that needs no network and runs no script.

mod findings;
mod ranking;
mod repository;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Report;
use super::wording::tone;
use crate::report::Tone;

const STYLE: &str = include_str!("page.css");

pub fn render(report: &Report) -> String {
    let title = report.only().map_or_else(|| report.headline(), |it| format!("{} scores {}", it.title, it.score));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Harness audit: " (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                main {
                    @if let Some((tone, verdict)) = report.verdict() {
                        p.verdict.(class(tone)) { (verdict) }
                    }
                    @match report.only() {
                        Some(only) => { (repository::header(only)) (repository::body(only)) }
                        None => (ranking::body(report)),
                    }
                }
                footer {
                    "harness-lint " (env!("CARGO_PKG_VERSION"))
                    ". Scores follow the recommended rules. Waivers, baselines and exclusions do not raise them."
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Caution => "caution",
        Tone::Hint => "hint",
        Tone::Strong | Tone::Faint => "faint",
    }
}

/// A ring filled to `score`, beside a page's title.
fn masthead(score: u32, title: &str, subtitle: &str) -> Markup {
    html! {
        header {
            .ring.(class(tone(score))) style={ "--percent:" (score) } role="img" aria-label={ (score) " out of 100" } {
                b { (score) }
            }
            div { p.kicker { "Harness audit" } h1 { (title) } p.muted { (subtitle) } }
        }
    }
}

fn bar(tone: Tone, percent: u32) -> Markup {
    html! { span.bar.(class(tone)) { span style={ "width:" (percent) "%" } {} } }
}

/// A message, with what it has in backticks as code.
fn prose(text: &str) -> Markup {
    html! {
        @if text.matches('`').count() % 2 == 1 {
            (text)
        } @else {
            @for (index, piece) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (piece) } } @else { (piece) }
            }
        }
    }
}
