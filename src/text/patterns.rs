//! Globs and regular expressions, as policies and scripts write them.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use regex::{Regex, RegexBuilder};

/// `^` and `$` match at every line, whatever its line end. Fails with the reason why the pattern is malformed.
pub fn compile_regex(pattern: &str) -> Result<Regex, String> {
    RegexBuilder::new(pattern).multi_line(true).crlf(true).build().map_err(|error| {
        let reason = error.to_string();
        format!("bad regular expression: {}", reason.rsplit("error: ").next().unwrap_or(&reason))
    })
}

/// Patterns relative to the root. `*` stays within a folder, `**` crosses folders, and a folder covers its content.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    patterns: Vec<String>,
    set: GlobSet,
}

impl Globs {
    /// Fails with the reason why a pattern is malformed.
    pub fn new<T: AsRef<str>>(patterns: impl IntoIterator<Item = T>) -> Result<Self, String> {
        let patterns: Vec<String> = patterns.into_iter().map(|pattern| pattern.as_ref().to_owned()).collect();
        let mut set = GlobSetBuilder::new();
        for pattern in &patterns {
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            set.add(GlobBuilder::new(pattern).literal_separator(true).build().map_err(|error| error.to_string())?);
        }
        Ok(Self { set: set.build().map_err(|error| error.to_string())?, patterns })
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Whether a pattern names `path` itself.
    pub fn matches(&self, path: &str) -> bool {
        !self.is_empty() && self.set.is_match(path)
    }

    /// Whether a pattern names `path` or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        !self.is_empty() && super::paths::ancestors(path).any(|level| !level.is_empty() && self.set.is_match(level))
    }
}

impl PartialEq for Globs {
    fn eq(&self, other: &Self) -> bool {
        self.patterns == other.patterns
    }
}
