//! The audit as Markdown, for a pull request or a job summary.

use super::Report;
use super::repository::{Answer, Loss, Repository};
use crate::audit::Subsystem;

pub fn render(report: &Report) -> String {
    let mut blocks = report.only().map_or_else(|| ranking(report), repository);
    blocks.extend(report.verdict().map(|(_, verdict)| format!("**{}**", escape(&verdict))));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn repository(repository: &Repository) -> Vec<String> {
    let answers = repository.cold_start.iter().map(|(&question, answer)| {
        let change = remark(repository.answer_change(question));
        let text = answer.excerpt.as_deref().map_or_else(|| escape(answer.help.as_deref().unwrap_or_default()), quote);
        let place = answer.location().map(|place| format!("{}, {}", quote(&place), answer.reach()));
        vec![format!("{} {}{change}", mark(answer), question.text()), text, place.unwrap_or_default()]
    });
    let subsystems = repository.subsystems.iter().map(|(&subsystem, part)| {
        let loss = |loss: &Loss| format!("-{} {}: {}{}", loss.points, loss.credit, escape(&loss.reason), origin(loss));
        let points = format!("{}/{}{}", part.points, part.max, remark(repository.subsystem_change(subsystem)));
        vec![subsystem.title().to_owned(), points, part.losses.iter().map(loss).collect::<Vec<_>>().join("<br>")]
    });
    let layers = repository.verification_layers.iter().map(|(layer, command)| {
        let text = command.excerpt.as_deref().map_or_else(|| "not documented".to_owned(), quote);
        vec![format!("{} {}", mark(command), layer.title()), text]
    });
    let loads = repository.loads.iter().map(|(agent, load)| {
        let lines: Vec<_> = std::iter::once(load.order()).chain(load.shortfalls()).map(|line| escape(&line)).collect();
        vec![agent.title().to_owned(), load.tokens.to_string(), lines.join("<br>")]
    });
    let gains =
        repository.gains.iter().map(|it| vec![format!("+{}", it.points), [escape(&it.remedy()), origin(it)].concat()]);
    vec![
        format!("## Harness audit: {} scores {}/100", escape(&repository.title), repository.score),
        repository.since_base().map(|text| format!("It scored {text}.")).unwrap_or_default(),
        table(&["Question", "Answer", "Where"], answers),
        repository.standing().unwrap_or_default(),
        table(&["Gain", "Change"], gains),
        table(&["Subsystem", "Points", "Where they went"], subsystems),
        table(&["Verification layer", "Command"], layers),
        table(&["Agent", "Tokens", "Loaded at start"], loads),
        format!("Findings before waivers: {}.", repository.tally()),
    ]
}

fn ranking(report: &Report) -> Vec<String> {
    let rows = report.ranked().into_iter().zip(1..).map(|(it, rank)| {
        let score = format!("{}{}", it.score, remark(it.score_change()));
        let parts = it.subsystems.values().map(|part| format!("{}%", part.percent()));
        [format!("{rank}"), escape(&it.title), score, format!("{}/5", it.answered())].into_iter().chain(parts).collect()
    });
    let columns = [&["#", "Repository", "Score", "Answers"][..], &Subsystem::ALL.map(Subsystem::title)].concat();
    let gaps = report.common_gaps.iter().map(|gap| vec![gap.credit.to_owned(), gap.extent(report)]);
    let failures = report.failures.iter().map(|failure| vec![escape(&failure.root), escape(&failure.error)]);
    vec![
        format!("## Harness audit: {}", report.headline()),
        table(&columns, rows),
        table(&["Commonest gaps", "Points"], gaps),
        table(&["Not audited", "Why"], failures),
    ]
}

/// Nothing, if there are no rows.
fn table(columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let body: String = rows.map(|cells| format!("\n| {} |", cells.join(" | "))).collect();
    if body.is_empty() {
        body
    } else {
        format!("| {} |\n|{}{body}", columns.join(" | "), " --- |".repeat(columns.len()))
    }
}

fn mark(answer: &Answer) -> char {
    if answer.answered { '✅' } else { '❌' }
}

fn remark(text: Option<impl std::fmt::Display>) -> String {
    text.map(|text| format!(" ({text})")).unwrap_or_default()
}

fn origin(loss: &Loss) -> String {
    remark(loss.origin().as_deref().map(escape))
}

/// Each line as a code span, in which nothing links, renders or mentions anyone.
fn quote(text: &str) -> String {
    let span = |line: &str| {
        let longest_run = line.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let (fence, pad) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
        format!("{fence}{pad}{}{pad}{fence}", line.replace('|', "\\|"))
    };
    text.lines().map(span).collect::<Vec<_>>().join("<br>")
}

/// `text` with its own code spans kept, and all other markup made plain.
fn escape(text: &str) -> String {
    let is_paired = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let pieces: Vec<_> = if is_paired { text.split('`').collect() } else { vec![text] };
    let plain = |character: char| match character {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' => format!("\\{character}"),
        // A backslash does not stop a mention.
        '@' => "@\u{200b}".to_owned(),
        _ => character.to_string(),
    };
    let piece =
        |(index, piece): (usize, &&str)| if index % 2 == 1 { quote(piece) } else { piece.chars().map(plain).collect() };
    pieces.iter().enumerate().map(piece).collect()
}
