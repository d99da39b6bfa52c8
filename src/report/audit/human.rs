//! The audit for a terminal: one repository in full, or many as a ranking.

use std::fmt::Display;

use super::Report;
use super::repository::{Answer, Loss, Repository};
use super::wording::tone;
use crate::audit::Subsystem;
use crate::report::{Look, Tone};
use crate::text::count;

const BAR_WIDTH: usize = 20;
/// A narrower terminal gets the ranking without a column for each subsystem.
const WIDE_TABLE: usize = 80;

struct Page {
    text: String,
    look: Look,
}

pub fn render(report: &Report, look: Look) -> String {
    let mut page = Page { text: String::new(), look };
    match report.only() {
        Some(repository) => page.repository(repository),
        None => page.ranking(report),
    }
    if let Some((tone, verdict)) = report.verdict() {
        page.line("");
        page.wrapped("", &look.paint(tone, verdict));
    }
    page.text
}

impl Page {
    fn line(&mut self, text: impl AsRef<str>) {
        self.text.extend([text.as_ref().trim_end(), "\n"]);
    }

    fn wrapped(&mut self, first: &str, text: &str) {
        self.line(self.look.wrap(first, text));
    }

    fn heading(&mut self, title: &str) {
        self.line(format!("\n{}", self.look.paint(Tone::Strong, title)));
    }

    fn aside(&self, text: Option<impl Display>) -> String {
        text.map(|text| format!(" {}", self.look.paint(Tone::Faint, format_args!("({text})")))).unwrap_or_default()
    }

    fn mark(&self, answer: &Answer) -> String {
        if answer.answered { self.look.paint(Tone::Good, "✓") } else { self.look.paint(Tone::Bad, "✗") }
    }

    fn repository(&mut self, repository: &Repository) {
        let look = self.look;
        let score = look.paint(tone(repository.score), format_args!("{}/100", repository.score));
        let base = repository.since_base().map(|text| format!(", {text}")).unwrap_or_default();
        self.wrapped("", &format!("{} scores {score}{base}", look.paint(Tone::Strong, &repository.title)));
        self.answers(repository);
        if let Some(standing) = repository.standing() {
            self.wrapped("    ", &standing);
        }
        self.loads(repository);
        self.heading("Verification layers");
        for (layer, command) in &repository.verification_layers {
            let text = command.excerpt.as_deref().unwrap_or("not documented");
            let first = format!("  {} {:<14}", self.mark(command), layer.title());
            self.wrapped(&first, &format!("{text}{}", self.aside(command.location())));
        }
        self.subsystems(repository);
        if !repository.gains.is_empty() {
            self.heading("What would gain most");
        }
        for gain in &repository.gains {
            let points = look.paint(Tone::Good, format_args!("{:>7}", format!("+{}", gain.points)));
            self.wrapped(&format!("{points} "), &format!("{}{}", gain.remedy(), self.aside(gain.origin())));
        }
        self.line("");
        self.wrapped("", &format!("Findings before waivers: {}. `harness-lint check` shows them.", repository.tally()));
    }

    fn answers(&mut self, repository: &Repository) {
        self.heading("Can a fresh agent tell?");
        for (&question, answer) in &repository.cold_start {
            let notes = answer.location().map(|place| format!("{place}, {}", answer.reach()));
            let change =
                repository.answer_change(question).map(|it| format!(" {}", self.look.paint(Tone::Caution, it)));
            let text = format!("{}{}{}", question.text(), self.aside(notes), change.unwrap_or_default());
            self.wrapped(&format!("  {} ", self.mark(answer)), &text);
            for line in answer.excerpt.iter().flat_map(|excerpt| excerpt.lines()) {
                self.wrapped(&format!("    {} ", self.look.paint(Tone::Faint, "│")), line);
            }
            if let Some(help) = &answer.help {
                self.wrapped("    ", &self.look.paint(Tone::Hint, help));
            }
        }
    }

    fn loads(&mut self, repository: &Repository) {
        if !repository.loads.is_empty() {
            self.heading("Loaded at start, in estimated tokens");
        }
        for (agent, load) in &repository.loads {
            self.wrapped(&format!("  {:<11} {:>6}  ", agent.title(), load.tokens), &load.order());
            for shortfall in load.shortfalls() {
                self.wrapped(&" ".repeat(22), &self.look.paint(Tone::Caution, shortfall));
            }
        }
    }

    fn subsystems(&mut self, repository: &Repository) {
        self.heading("Where the points went");
        let width = self.look.width.map_or(BAR_WIDTH, |width| width.saturating_sub(32).clamp(4, BAR_WIDTH));
        for (&subsystem, part) in &repository.subsystems {
            let bar = self.look.bar(tone(part.percent()), part.percent() as usize, 100, width);
            let change = self.aside(repository.subsystem_change(subsystem));
            self.line(format!("  {:<13}{bar} {:>4}/{}{change}", subsystem.title(), part.points, part.max));
            part.losses.iter().for_each(|loss| self.loss(loss));
        }
    }

    fn loss(&mut self, loss: &Loss) {
        let text = format!("{}: {}{}", loss.credit, loss.reason, self.aside(loss.origin()));
        self.wrapped(&format!("{:>9} ", format!("-{}", loss.points)), &text);
    }

    fn ranking(&mut self, report: &Report) {
        let look = self.look;
        let shown = if look.width.is_none_or(|width| width >= WIDE_TABLE) { &Subsystem::ALL[..] } else { &[] };
        let has_base = report.repositories.iter().any(|it| it.before.is_some());
        let change = |text: &str| if has_base { format!("{text:>7}") } else { String::new() };
        self.line(look.paint(Tone::Strong, report.headline()));
        let columns: String = shown.iter().map(|subsystem| format!("{:>6.5}", subsystem.title())).collect();
        self.line(
            look.paint(Tone::Faint, format_args!("\n   # Score{} Answers{columns}  Repository", change("Change"))),
        );
        for (repository, rank) in report.ranked().into_iter().zip(1..) {
            let cell = |percent: u32| look.paint(tone(percent), format_args!("{percent:>6}"));
            let cells: String =
                shown.iter().map(|subsystem| cell(repository.subsystems[subsystem].percent())).collect();
            let marks: String = repository.cold_start.values().map(|answer| self.mark(answer)).collect();
            let change = change(&repository.score_change().unwrap_or_default());
            self.line(format!("{rank:>4}{}{change}   {marks}{cells}  {}", cell(repository.score), repository.title));
        }
        let key = "Answers: what, layout, run, verify, state. Subsystems are in percent.";
        self.wrapped("", &look.paint(Tone::Faint, key));
        if !report.common_gaps.is_empty() {
            self.heading("Commonest gaps");
        }
        for gap in &report.common_gaps {
            self.wrapped(&format!("  {:<24}", gap.credit), &gap.extent(report));
        }
        if !report.failures.is_empty() {
            let failed = count(report.failures.len(), "repository");
            self.line(format!("\n{}", look.paint(Tone::Bad, format_args!("{failed} could not be audited."))));
        }
    }
}
