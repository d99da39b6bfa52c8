//! Colour and width.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::finding::Level;
use crate::model::features::State;

/// How the terminal, or whatever stands in for it, wants its text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub has_color: bool,
    /// `None` in a pipe or a file, where lines stay whole so that they can be searched.
    pub width: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Bad,
    Caution,
    Hint,
    Strong,
    Faint,
}

impl From<Level> for Tone {
    fn from(level: Level) -> Self {
        match level {
            Level::Error => Self::Bad,
            Level::Warning => Self::Caution,
            Level::Advice => Self::Hint,
            Level::Off => Self::Faint,
        }
    }
}

impl From<State> for Tone {
    fn from(state: State) -> Self {
        match state {
            State::Passing => Self::Good,
            State::InProgress | State::InReview => Self::Hint,
            State::Blocked => Self::Bad,
            State::Unknown => Self::Caution,
            State::Open | State::Retired => Self::Faint,
        }
    }
}

impl Look {
    pub fn paint(self, tone: impl Into<Tone>, text: impl Display) -> String {
        let style = match tone.into() {
            _ if !self.has_color => Style::new(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Bad => AnsiColor::Red.on_default(),
            Tone::Caution => AnsiColor::Yellow.on_default(),
            Tone::Hint => AnsiColor::Cyan.on_default(),
            Tone::Strong => Style::new().bold(),
            Tone::Faint => Style::new().dimmed(),
        };
        format!("{style}{text}{style:#}")
    }

    /// `text` broken at spaces to fit, with `first` before its first line and as many spaces before the others.
    pub fn wrap(self, first: &str, text: &str) -> String {
        let hanging = " ".repeat(textwrap::core::display_width(first));
        let options = textwrap::Options::new(self.width.unwrap_or(usize::MAX))
            .initial_indent(first)
            .subsequent_indent(&hanging)
            .break_words(false)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        textwrap::fill(text, options)
    }

    /// A bar of `width` cells, of which `part` in `whole` are filled.
    pub fn bar(self, tone: Tone, part: usize, whole: usize, width: usize) -> String {
        let filled = (part * width).checked_div(whole).unwrap_or(0).min(width);
        [self.paint(tone, "█".repeat(filled)), self.paint(Tone::Faint, "░".repeat(width - filled))].concat()
    }
}
