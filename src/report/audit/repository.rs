//! One audit as small, masked values, so that the tree and its model can be dropped.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::audit::{self, AgentLoad, Audit, Layer, Subsystem};
use crate::engine::Target;
use crate::finding::{self, Level};
use crate::model::Harness;
use crate::model::cold_start::{self, Distance, Question};
use crate::model::features::State;
use crate::model::instructions::Agent;
use crate::report::Excerpt;
use crate::text::{Masked, Place, clip, estimate_tokens};

const EXCERPT_WIDTH: usize = 200;
const QUOTED_LINES: usize = 3;
/// How many findings of each rule are kept for the page of one repository, and of many.
const KEPT_OF_A_RULE: (usize, usize) = (25, 2);

#[derive(Serialize)]
pub struct Repository {
    pub(super) root: Masked,
    /// The root or, for the current folder, its name.
    #[serde(skip)]
    pub(super) title: Masked,
    pub(super) score: u32,
    pub(super) subsystems: IndexMap<Subsystem, Part>,
    pub(super) cold_start: IndexMap<Question, Answer>,
    pub(super) verification_layers: IndexMap<Layer, Answer>,
    pub(super) gains: Vec<Loss>,
    pub(super) loads: BTreeMap<Agent, Load>,
    pub(super) features: IndexMap<State, usize>,
    /// The number of findings at each level.
    pub(super) summary: IndexMap<Level, usize>,
    /// The gravest first, and only the first few of each rule.
    #[serde(skip)]
    pub(super) findings: Vec<Finding>,
    pub(super) before: Option<Before>,
}

#[derive(Serialize)]
pub struct Part {
    pub points: f64,
    pub max: u32,
    pub losses: Vec<Loss>,
}

#[derive(Serialize)]
pub struct Loss {
    pub credit: &'static str,
    pub points: f64,
    pub reason: Masked,
    pub help: Masked,
    pub rule: Option<Masked>,
    pub findings: usize,
    pub path: Option<Masked>,
    pub line: Option<usize>,
}

#[derive(Default, Serialize)]
pub struct Answer {
    pub answered: bool,
    pub path: Option<Masked>,
    pub line: Option<usize>,
    pub excerpt: Option<Masked>,
    pub distance: Option<Distance>,
    /// What to add, where there is no answer.
    pub help: Option<Masked>,
}

#[derive(Serialize)]
pub struct Load {
    pub tokens: usize,
    pub files: Vec<LoadedFile>,
    pub cut: Vec<Cut>,
    pub not_loaded: Vec<Masked>,
}

#[derive(Serialize)]
pub struct LoadedFile {
    pub path: Masked,
    pub tokens: usize,
}

#[derive(Serialize)]
pub struct Cut {
    pub path: Masked,
    /// The first line that is lost.
    pub line: usize,
    pub limit: Masked,
}

pub struct Finding {
    pub rule: Masked,
    pub level: Level,
    pub path: Masked,
    pub line: Option<usize>,
    pub message: Masked,
    pub help: Masked,
    pub source: Option<Excerpt>,
}

/// The same repository at the base revision.
#[derive(Serialize)]
pub struct Before {
    pub score: u32,
    pub subsystems: IndexMap<Subsystem, Part>,
    pub cold_start: IndexMap<Question, Answer>,
}

pub fn tenths(points: f64) -> f64 {
    (points * 10.0).round() / 10.0
}

impl Repository {
    pub fn new(target: &Target, audit: &Audit, before: Option<&Audit>, is_one_of_many: bool) -> Self {
        let harness = &*audit.harness;
        let is_nameless = target.label.trim_matches(['.', '/']).is_empty();
        let name = target.folder.file_name().filter(|_| is_nameless).map(|name| name.to_string_lossy());
        let at_level = |level| (level, audit.findings.iter().filter(|finding| finding.level == level).count());
        let in_state = |state| (state, harness.features().filter(|feature| feature.state == state).count());
        let layer = |layer: Layer| (layer, layer.command(harness).as_ref().map(Answer::new).unwrap_or_default());
        let before = before.map(|audit| Before {
            score: audit.score.total(),
            subsystems: subsystems(audit),
            cold_start: answers(&audit.harness),
        });
        Self {
            root: Masked::line(&target.label),
            title: Masked::line(name.as_deref().unwrap_or(&target.label)),
            score: audit.score.total(),
            subsystems: subsystems(audit),
            cold_start: answers(harness),
            verification_layers: Layer::ALL.into_iter().map(layer).collect(),
            gains: audit.score.gains().iter().map(|gain| Loss::new(gain.loss, gain.points)).collect(),
            loads: audit::loads(harness).iter().map(|load| (load.agent, Load::new(load))).collect(),
            features: State::ALL.into_iter().map(in_state).collect(),
            summary: [Level::Error, Level::Warning, Level::Advice].into_iter().map(at_level).collect(),
            findings: first_findings(audit, if is_one_of_many { KEPT_OF_A_RULE.1 } else { KEPT_OF_A_RULE.0 }),
            before,
        }
    }

    pub(super) fn answered(&self) -> usize {
        self.cold_start.values().filter(|answer| answer.answered).count()
    }
}

fn subsystems(audit: &Audit) -> IndexMap<Subsystem, Part> {
    let part = |subsystem: Subsystem| {
        let losses = audit.score.losses.iter().filter(|loss| loss.subsystem == subsystem);
        let losses = losses.map(|loss| Loss::new(loss, loss.points)).filter(|loss| loss.points > 0.0).collect();
        (subsystem, Part { points: tenths(audit.score.kept(subsystem)), max: subsystem.points(), losses })
    };
    Subsystem::ALL.into_iter().map(part).collect()
}

fn answers(harness: &Harness) -> IndexMap<Question, Answer> {
    let missing = |question| Answer { help: Some(Masked::line(&harness.advice(question))), ..Answer::default() };
    let answer = |question| (question, harness.answer(question).map_or_else(|| missing(question), Answer::new));
    Question::ALL.into_iter().map(answer).collect()
}

fn first_findings(audit: &Audit, of_a_rule: usize) -> Vec<Finding> {
    let mut seen = FxHashMap::<&str, usize>::default();
    let mut kept = Vec::new();
    for finding in &audit.findings {
        if *seen.entry(&finding.rule).and_modify(|earlier| *earlier += 1).or_default() < of_a_rule {
            kept.push(Finding::new(finding));
        }
    }
    kept.sort_by_key(|finding| std::cmp::Reverse(finding.level));
    kept
}

impl Part {
    pub fn percent(&self) -> u32 {
        (self.points * 100.0 / f64::from(self.max)).round() as u32
    }
}

impl Loss {
    fn new(loss: &audit::Loss, points: f64) -> Self {
        let location = loss.rule.as_ref().map(|(_, _, location)| location);
        Self {
            credit: loss.credit,
            points: tenths(points),
            reason: Masked::line(&loss.reason),
            help: Masked::line(&loss.help),
            rule: loss.rule.as_ref().map(|(rule, ..)| Masked::line(rule)),
            findings: loss.rule.as_ref().map_or(0, |(_, findings, _)| *findings),
            path: location.map(|location| Masked::line(location.path())),
            line: location.and_then(|location| location.place()).map(Place::line),
        }
    }
}

impl Answer {
    fn new(cold_start::Answer { place, distance }: &cold_start::Answer) -> Self {
        // A secret may reach past the place, so each line is masked where it stands.
        let lines = place.text().lines().map(str::trim).filter(|line| !line.is_empty()).take(QUOTED_LINES);
        let quoted = lines.map(|line| {
            let Excerpt { text, marked } = Excerpt::of(&place.source.place_of(line), 4 * EXCERPT_WIDTH);
            // The padding of a table or a tree would only wrap.
            clip(&text[marked].split_whitespace().collect::<Vec<_>>().join(" "), EXCERPT_WIDTH)
        });
        Self {
            answered: true,
            path: Some(Masked::line(&place.source.path)),
            line: Some(place.line()),
            excerpt: Some(Masked::block(&quoted.collect::<Vec<_>>().join("\n"))),
            distance: Some(*distance),
            help: None,
        }
    }
}

impl Load {
    fn new(load: &AgentLoad) -> Self {
        let loaded = load.files.iter().map(|(file, length)| LoadedFile {
            path: Masked::line(file.path()),
            tokens: estimate_tokens(&file.source().text[..*length]),
        });
        let files: Vec<_> = loaded.collect();
        let cuts = load.cuts.iter().map(|cut| Cut {
            path: Masked::line(cut.file.path()),
            line: cut.file.source().line_number(cut.offset),
            limit: Masked::line(&cut.limit),
        });
        let not_loaded = load.missed.iter().map(|file| Masked::line(file.path())).collect();
        Self { tokens: files.iter().map(|file| file.tokens).sum(), files, cut: cuts.collect(), not_loaded }
    }
}

impl Finding {
    fn new(finding: &finding::Finding) -> Self {
        let place = finding.location.place();
        Self {
            rule: Masked::line(&finding.rule),
            level: finding.level,
            path: Masked::line(finding.path()),
            line: place.map(Place::line),
            message: Masked::line(&finding.message),
            help: Masked::line(&finding.help),
            source: place.map(|place| Excerpt::of(place, EXCERPT_WIDTH)).filter(|it| !it.text.trim().is_empty()),
        }
    }
}
