//! The report of `audit`, in each format.

mod html;
mod human;
mod markdown;
mod progress;
mod repository;
mod wording;

use std::cmp::Reverse;

use indexmap::IndexMap;
use serde::Serialize;

pub use self::progress::Progress;
pub use self::repository::Repository;
use super::{Format, JSON_VERSION, Look};
use crate::audit::{self, Subsystem};
use crate::text::Masked;

pub const FORMATS: &[Format] = &[Format::Human, Format::Json, Format::Markdown, Format::Html];

const GAPS_SHOWN: usize = 8;

/// What every format shows. As JSON, its fields are a promise to other programs.
#[derive(Serialize)]
pub struct Report {
    version: u32,
    min_score: Option<u32>,
    /// In the order that they were given.
    repositories: Vec<Repository>,
    pub failures: Vec<Failure>,
    common_gaps: Vec<Gap>,
}

#[derive(Serialize)]
pub struct Failure {
    root: Masked,
    error: Masked,
}

/// A credit, and how many repositories lose some of it.
#[derive(Serialize)]
struct Gap {
    subsystem: Subsystem,
    credit: &'static str,
    repositories: usize,
    /// What it costs each of them, on average.
    points: f64,
}

impl Failure {
    pub fn note(&self) -> Masked {
        Masked::line(&format!("Could not audit {}: {}", self.root, self.error))
    }
}

impl Report {
    pub fn new(results: Vec<Result<Repository, audit::Failure>>, min_score: Option<u32>) -> Self {
        let (mut repositories, mut failures) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(repository) => repositories.push(repository),
                Err(it) => {
                    failures.push(Failure { root: Masked::line(&it.root), error: Masked::line(&it.error.to_string()) })
                }
            }
        }
        Self { version: JSON_VERSION, min_score, common_gaps: common_gaps(&repositories), repositories, failures }
    }

    pub fn render(&self, format: Format, look: Look) -> Masked {
        match format {
            Format::Json => super::json(self),
            Format::Markdown => Masked::document(markdown::render(self)),
            Format::Html => Masked::document(html::render(self)),
            _ => Masked::document(human::render(self, look)),
        }
    }

    pub fn under_minimum(&self) -> impl Iterator<Item = &Repository> {
        self.repositories.iter().filter(|it| self.min_score.is_some_and(|minimum| it.score < minimum))
    }

    /// The repository, if the report is about just one.
    fn only(&self) -> Option<&Repository> {
        self.repositories.first().filter(|_| self.repositories.len() + self.failures.len() == 1)
    }

    /// The best first.
    fn ranked(&self) -> Vec<&Repository> {
        let mut ranked: Vec<_> = self.repositories.iter().collect();
        ranked.sort_by_key(|it| (Reverse(it.score), &it.root));
        ranked
    }

    fn median(&self) -> u32 {
        self.ranked().get(self.repositories.len() / 2).map_or(0, |it| it.score)
    }
}

/// The credits that cost the most points over all the repositories.
fn common_gaps(repositories: &[Repository]) -> Vec<Gap> {
    let mut gaps = IndexMap::<&str, Gap>::new();
    for (&subsystem, part) in repositories.iter().flat_map(|it| &it.subsystems) {
        for losses in part.losses.chunk_by(|a, b| a.credit == b.credit) {
            let credit = losses[0].credit;
            let gap = gaps.entry(credit).or_insert(Gap { subsystem, credit, repositories: 0, points: 0.0 });
            gap.repositories += 1;
            gap.points += losses.iter().map(|loss| loss.points).sum::<f64>();
        }
    }
    gaps.sort_by(|_, a, _, b| b.points.total_cmp(&a.points));
    let averaged = |gap: Gap| Gap { points: repository::tenths(gap.points / gap.repositories as f64), ..gap };
    gaps.into_values().take(GAPS_SHOWN).map(averaged).collect()
}
