//! What the keys and status words of a feature list mean.

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{Vocabulary, nearest, squash};

pub(super) const DATA: &str = include_str!("../../data/features.txt");

static REAL_WORDS: Vocabulary = Vocabulary::new(DATA, "real-words");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Passing,
    InReview,
    InProgress,
    Blocked,
    Open,
    Retired,
    #[serde(skip_deserializing)]
    Unknown,
}

impl State {
    pub const ALL: [Self; 7] =
        [Self::Passing, Self::InReview, Self::InProgress, Self::Blocked, Self::Open, Self::Retired, Self::Unknown];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Passing => "passing",
            Self::InReview => "in-review",
            Self::InProgress => "in-progress",
            Self::Blocked => "blocked",
            Self::Open => "open",
            Self::Retired => "retired",
            Self::Unknown => "unknown",
        }
    }

    /// Whether work remains.
    pub fn is_unfinished(self) -> bool {
        !matches!(self, Self::Passing | Self::Retired)
    }

    /// The built-in words for this state, the usual one first.
    pub fn words(self) -> &'static [&'static str] {
        static WORDS: LazyLock<Vec<Vocabulary>> =
            LazyLock::new(|| State::ALL[..6].iter().map(|state| Vocabulary::new(DATA, state.name())).collect());
        WORDS.get(self as usize).map_or(&[], Vocabulary::phrases)
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// The part that a key plays in a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    Id,
    Title,
    Status,
    Criteria,
    /// Commands, prose or both.
    Verification,
    /// Commands only.
    Command,
    Evidence,
    Notes,
    Blocker,
    Dependencies,
    Scope,
    Priority,
    Amendment,
    /// Where the commands run.
    Folder,
}

impl Field {
    pub const ALL: [(Self, &'static str); 14] = [
        (Self::Id, "id"),
        (Self::Title, "title"),
        (Self::Status, "status"),
        (Self::Criteria, "criteria"),
        (Self::Verification, "verification"),
        (Self::Command, "command"),
        (Self::Evidence, "evidence"),
        (Self::Notes, "notes"),
        (Self::Blocker, "blocker"),
        (Self::Dependencies, "dependencies"),
        (Self::Scope, "scope"),
        (Self::Priority, "priority"),
        (Self::Amendment, "amendment"),
        (Self::Folder, "folder"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// The words that a policy adds to the built-in ones. They take precedence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    pub fields: Vec<(String, Field)>,
    pub statuses: Vec<(String, State)>,
}

impl Dialect {
    /// What `key` holds, and its rank among the keys that hold the same: lower is preferred.
    pub fn field(&self, key: &str) -> Option<(Field, usize)> {
        static KEYS: LazyLock<FxHashMap<String, (Field, usize)>> = LazyLock::new(|| {
            let mut keys = FxHashMap::default();
            for (field, section) in Field::ALL {
                let words = Vocabulary::new(DATA, section);
                keys.extend(words.phrases().iter().zip(1..).map(|(key, rank)| (squash(key), (field, rank))));
            }
            keys
        });
        let key = squash(key);
        let added = self.fields.iter().rfind(|(alias, _)| squash(alias) == key);
        added.map(|(_, field)| (*field, 0)).or_else(|| KEYS.get(&key).copied())
    }

    pub fn state(&self, word: &str) -> Option<State> {
        let key = status_key(word);
        let added = self.statuses.iter().rfind(|(alias, _)| status_key(alias) == key);
        added.map(|(_, state)| *state).or_else(|| Self::built_in_state(word))
    }

    pub fn built_in_state(word: &str) -> Option<State> {
        static STATES: LazyLock<FxHashMap<String, State>> = LazyLock::new(|| {
            State::ALL.iter().flat_map(|state| state.words().iter().map(|word| (status_key(word), *state))).collect()
        });
        STATES.get(&status_key(word)).copied()
    }

    /// The known status that `word` is a slip for.
    pub fn intended_status(word: &str) -> Option<&'static str> {
        let words = State::ALL.iter().flat_map(|state| state.words()).copied();
        let word = word.trim().replace(['-', ' '], "_");
        // A different opening makes a different word, such as "unblocked" or "inactive".
        let is_own_word = REAL_WORDS.is(&word);
        nearest(
            &word,
            words.filter(|known| known.len() > 3 && !is_own_word && word.to_lowercase().starts_with(&known[..1])),
        )
    }
}

/// A status without case, separators or ornaments. One that is only a symbol stays as it is.
pub(super) fn status_key(word: &str) -> String {
    Some(squash(word)).filter(|key| !key.is_empty()).unwrap_or_else(|| word.trim().to_owned())
}
