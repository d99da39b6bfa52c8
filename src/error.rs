//! The tool's own troubles, as opposed to findings.

use std::fmt;

use crate::text::{Masked, Place};

/// A result whose failure means that harness-lint could not do its job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why harness-lint could not do its job: a broken policy or script, a missing path, or trouble with git.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    help: Option<String>,
    place: Option<Place>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), help: None, place: None }))
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }
}

/// One masked line: `path:line: message. help`
impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.place().map(|place| format!("{place}: ")).unwrap_or_default();
        let help = self.help().map(|help| format!(". {help}")).unwrap_or_default();
        Masked::line(&format!("{place}{}{help}", self.message())).fmt(formatter)
    }
}

impl std::error::Error for Error {}
