//! What a rule reports.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::edit::Fix;
use crate::model::features::Feature;
use crate::policy::Lock;
use crate::text::{Place, Position};

/// How much a finding matters. Only errors fail the default gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// The rule does not run.
    Off,
    /// A matter of taste.
    Advice,
    /// Probably a defect.
    Warning,
    /// Certainly a defect, or one that the policy does not tolerate.
    Error,
}

impl Level {
    pub(crate) const ALL: [Self; 4] = [Self::Off, Self::Advice, Self::Warning, Self::Error];

    /// As a policy spells it.
    pub fn name(self) -> &'static str {
        ["off", "advice", "warning", "error"][self as usize]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Whether a finding was there before the change under review. Without a base, every finding is new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Age {
    New,
    Existing,
}

#[derive(Clone, Debug)]
pub enum Location {
    Text(Place),
    /// A file that is missing, or has no text to show.
    File(String),
}

impl From<Place> for Location {
    fn from(place: Place) -> Self {
        Self::Text(place)
    }
}

impl From<&str> for Location {
    fn from(path: &str) -> Self {
        Self::File(path.to_owned())
    }
}

impl Location {
    pub fn path(&self) -> &str {
        match self {
            Self::Text(place) => &place.source.path,
            Self::File(path) => path,
        }
    }

    pub fn place(&self) -> Option<&Place> {
        if let Self::Text(place) = self { Some(place) } else { None }
    }

    /// The start, and the position just past the end.
    pub fn range(&self) -> Option<(Position, Position)> {
        self.place().map(|place| (place.source.position(place.span.start()), place.source.position(place.span.end())))
    }
}

/// Its texts are not yet masked. The engine fills in the rule, level, lock and fingerprint.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Arc<str>,
    pub level: Level,
    pub location: Location,
    pub message: String,
    pub help: String,
    /// The feature id, rule text or path that it is about.
    pub subject: Option<Arc<str>>,
    /// Tells it from others of its rule, file and subject, in words that survive reformatting.
    pub key: Option<String>,
    /// What to write under the span.
    pub label: Option<&'static str>,
    /// Another place that explains it.
    pub related: Option<(Place, &'static str)>,
    /// The measure that is over a limit. It may not grow past a baseline or a base revision.
    pub size: Option<usize>,
    pub fix: Option<Box<Fix>>,
    /// It takes the level and lock of the rules that its own rule stands in for.
    pub is_stand_in: bool,
    pub lock: Option<Arc<Lock>>,
    pub fingerprint: u64,
    pub age: Age,
}

impl Finding {
    pub fn new(at: impl Into<Location>, message: impl Into<String>, help: impl Into<String>) -> Self {
        static UNNAMED: std::sync::LazyLock<Arc<str>> = std::sync::LazyLock::new(Arc::default);
        Self {
            rule: UNNAMED.clone(),
            level: Level::Off,
            location: at.into(),
            message: message.into(),
            help: help.into(),
            subject: None,
            key: None,
            label: None,
            related: None,
            size: None,
            fix: None,
            is_stand_in: true,
            lock: None,
            fingerprint: 0,
            age: Age::New,
        }
    }

    pub fn path(&self) -> &str {
        self.location.path()
    }

    pub fn about(&mut self, subject: &str) -> &mut Self {
        self.subject = Some(subject.into());
        self
    }

    pub fn about_feature(&mut self, feature: &Feature) -> &mut Self {
        self.subject = Some(feature.name.clone());
        self
    }

    pub fn keyed(&mut self, key: &str) -> &mut Self {
        self.key = Some(key.to_owned());
        self
    }

    pub fn labelled(&mut self, label: &'static str) -> &mut Self {
        self.label = Some(label);
        self
    }

    pub fn see_also(&mut self, place: Place, label: &'static str) -> &mut Self {
        self.related = Some((place, label));
        self
    }

    pub fn sized(&mut self, size: usize) -> &mut Self {
        self.size = Some(size);
        self
    }

    pub fn fixed_by(&mut self, fix: Option<Fix>) -> &mut Self {
        self.fix = fix.map(Box::new);
        self
    }

    /// Marks a finding that replaces no other, although others of its rule do.
    pub fn standing_alone(&mut self) -> &mut Self {
        self.is_stand_in = false;
        self
    }

    /// A hash of what it is about, had it been in the file at `path`. It is stored in baselines, so it must never change.
    pub fn identity_at(&self, path: &str) -> u64 {
        let parts =
            [&*self.rule, path, self.subject.as_deref().unwrap_or_default(), self.key.as_deref().unwrap_or_default()];
        let bytes = parts.iter().flat_map(|part| part.bytes().filter(|byte| !byte.is_ascii_whitespace()).chain([0]));
        // FNV-1a
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
    }
}
