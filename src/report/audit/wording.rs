//! The phrases that the terminal, Markdown and the page share.

use super::repository::{Answer, Load, Loss, Repository, tenths};
use super::{Gap, Report};
use crate::audit::Subsystem;
use crate::model::cold_start::{Distance, Question};
use crate::report::Tone;
use crate::text::{count, listed};

/// How a percentage is coloured.
pub fn tone(percent: u32) -> Tone {
    match percent {
        80.. => Tone::Good,
        50.. => Tone::Caution,
        _ => Tone::Bad,
    }
}

pub fn location(path: &str, line: Option<usize>) -> String {
    line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}"))
}

/// `clause` as the start of a sentence, unless it opens with a file name.
fn capitalised(clause: &str) -> String {
    let mut text = clause.to_owned();
    if clause.split(' ').next().is_some_and(|word| !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase())) {
        text[..1].make_ascii_uppercase();
    }
    text
}

/// "+3", "-0.5", or nothing if the two are the same.
fn difference(before: f64, now: f64) -> Option<String> {
    Some(tenths(now - before)).filter(|change| *change != 0.0).map(|change| format!("{change:+}"))
}

impl Answer {
    pub fn location(&self) -> Option<String> {
        self.path.as_ref().map(|path| location(path, self.line))
    }

    pub fn reach(&self) -> &'static str {
        match self.distance {
            Some(Distance::Loaded) => "loaded at start",
            Some(Distance::Linked) => "one link away",
            Some(Distance::Unlinked) => "not linked from the instructions",
            None => "no answer",
        }
    }
}

impl Loss {
    /// What to do. A rule's help takes its finding as read, so that comes first.
    pub fn remedy(&self) -> String {
        if self.rule.is_some() {
            format!("{}. {}", capitalised(&self.reason), self.help)
        } else {
            self.help.to_string()
        }
    }

    /// The first finding's place and rule, and how many more there are.
    pub fn origin(&self) -> Option<String> {
        let more = if self.findings > 1 { format!(" and {} more", self.findings - 1) } else { String::new() };
        Some(format!("{}{more}, {}", location(self.path.as_ref()?, self.line), self.rule.as_ref()?))
    }
}

impl Load {
    pub fn order(&self) -> String {
        match &self.files[..] {
            [] => "nothing".to_owned(),
            files => listed(files.iter().map(|file| format!("{} ({})", file.path, file.tokens)), 8),
        }
    }

    pub fn shortfalls(&self) -> impl Iterator<Item = String> {
        let cuts =
            self.cut.iter().map(|cut| format!("{} is cut at line {}: the limit is {}", cut.path, cut.line, cut.limit));
        let missed = (!self.not_loaded.is_empty()).then(|| format!("Never loads {}", listed(&self.not_loaded, 5)));
        cuts.chain(missed)
    }
}

impl Repository {
    pub(super) fn score_change(&self) -> Option<String> {
        difference(self.before.as_ref()?.score.into(), self.score.into())
    }

    /// "80 at the base (+5)"
    pub(super) fn since_base(&self) -> Option<String> {
        let change = self.score_change().unwrap_or_else(|| "no change".to_owned());
        Some(format!("{} at the base ({change})", self.before.as_ref()?.score))
    }

    pub(super) fn subsystem_change(&self, subsystem: Subsystem) -> Option<String> {
        difference(self.before.as_ref()?.subsystems[&subsystem].points, self.subsystems[&subsystem].points)
    }

    pub(super) fn answer_change(&self, question: Question) -> Option<&'static str> {
        match (self.before.as_ref()?.cold_start[&question].answered, self.cold_start[&question].answered) {
            (false, true) => Some("newly answered"),
            (true, false) => Some("answered at the base"),
            _ => None,
        }
    }

    /// "Features: 3 passing, 1 open.", if there are any.
    pub(super) fn standing(&self) -> Option<String> {
        let states = self.features.iter().filter(|(_, number)| **number > 0);
        let counts: Vec<_> = states.map(|(state, number)| format!("{number} {state}")).collect();
        (!counts.is_empty()).then(|| format!("Features: {}.", counts.join(", ")))
    }

    /// "1 error, 2 warnings, 0 advice"
    pub(super) fn tally(&self) -> String {
        let counts = self.summary.iter().map(|(level, &number)| match level.name() {
            "advice" => format!("{number} advice"),
            name => count(number, name),
        });
        counts.collect::<Vec<_>>().join(", ")
    }
}

impl Gap {
    pub(super) fn extent(&self, report: &Report) -> String {
        format!("{} of {} lose {} points on average", self.repositories, report.repositories.len(), self.points)
    }
}

impl Report {
    pub(super) fn headline(&self) -> String {
        format!("{}, median score {}", count(self.repositories.len(), "repository"), self.median())
    }

    /// What `--min-score` came to.
    pub(super) fn verdict(&self) -> Option<(Tone, String)> {
        let minimum = self.min_score?;
        Some(match (self.under_minimum().count(), self.only()) {
            (0, Some(_)) => (Tone::Good, format!("The score meets the minimum of {minimum}.")),
            (_, Some(_)) => (Tone::Bad, format!("The score is under the minimum of {minimum}.")),
            (0, None) => (Tone::Good, format!("No score is under the minimum of {minimum}.")),
            (_, None) => {
                let names = listed(self.under_minimum().map(|it| &it.title), 5);
                (Tone::Bad, format!("Under the minimum of {minimum}: {names}."))
            }
        })
    }
}
