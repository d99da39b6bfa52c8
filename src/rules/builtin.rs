//! A rule written in Rust, as one value.

use super::{Context, Examples, Rule, RuleOption, Tighter};
use crate::error::Result;
use crate::finding::Level;

/// A threshold. A lower one is always stricter.
#[derive(Clone, Copy)]
pub struct Limit {
    pub name: &'static str,
    pub default: usize,
    pub about: &'static str,
}

/// See [`Rule`] for the fields. Those that a rule leaves out come from `..Builtin::BASE`.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub id: &'static str,
    pub level: Level,
    pub summary: &'static str,
    pub explanation: &'static str,
    pub limits: &'static [Limit],
    pub stands_for: &'static [&'static str],
    pub dates_log: bool,
    pub bad: &'static [(&'static str, &'static str)],
    pub good: &'static [(&'static str, &'static str)],
    pub check: fn(&mut Context<'_>),
}

impl Builtin {
    pub const BASE: Self = Self {
        id: "",
        level: Level::Off,
        summary: "",
        explanation: "",
        limits: &[],
        stands_for: &[],
        dates_log: false,
        bad: &[],
        good: &[],
        check: |_| {},
    };
}

impl Rule for Builtin {
    fn id(&self) -> &str {
        self.id
    }

    fn level(&self) -> Level {
        self.level
    }

    fn summary(&self) -> &str {
        self.summary
    }

    fn explanation(&self) -> &str {
        self.explanation
    }

    fn options(&self) -> Vec<RuleOption> {
        let option = |limit: &Limit| RuleOption {
            name: limit.name.to_owned(),
            default: limit.default.into(),
            about: limit.about.to_owned(),
            tighter: Some(Tighter::Lower),
        };
        self.limits.iter().map(option).collect()
    }

    fn examples(&self) -> Option<Examples> {
        let owned =
            |files: &[(&str, &str)]| files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect();
        Some(Examples { bad: owned(self.bad), good: owned(self.good) })
    }

    fn stands_for(&self) -> &[&str] {
        self.stands_for
    }

    fn dates_log(&self) -> bool {
        self.dates_log
    }

    fn check(&self, context: &mut Context<'_>) -> Result<()> {
        (self.check)(context);
        Ok(())
    }
}
