//! One diagnostic through miette, which is given a short, masked window of the file and never all of it.

use std::fmt;
use std::ops::Range;

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, Severity,
    SourceCode, SourceSpan, SpanContents,
};

use super::{Look, Tone};
use crate::text::{Masked, Place, secrets};

/// Columns of a source line to show where the width is not known.
const LINE_WIDTH: usize = 120;
/// A secret that reaches into the shown part of a line starts within this many bytes of it.
const SECRET_REACH: usize = 8192;

pub struct Snippet<'a> {
    pub tone: Tone,
    pub code: Option<&'a str>,
    pub message: &'a str,
    pub place: Option<&'a Place>,
    pub label: Option<&'a str>,
    pub related: Option<(&'a Place, &'a str)>,
    pub help: Option<&'a str>,
    /// What stands before the paths, when there are several roots.
    pub folder: &'a str,
}

/// The part of one line that is shown.
#[derive(Debug)]
pub struct Excerpt {
    pub text: String,
    /// The place, within `text`.
    pub marked: Range<usize>,
}

impl Excerpt {
    /// The first line of `place`, masked and cut to about `width` characters around it.
    pub fn of(place: &Place, width: usize) -> Self {
        let (source, start) = (&place.source, place.span.start());
        let line = source.span_of(source.line_at(start));
        let (start, end) = (start.min(line.end()), place.span.end().min(line.end()));
        let from = source.text.floor_char_boundary(start.saturating_sub(SECRET_REACH));
        let masked = secrets::mask(
            &source.text[from..source.text.ceil_char_boundary((start + SECRET_REACH).min(source.text.len()))],
        );
        let part = |range: Range<usize>| {
            let bound = |offset: usize| masked.floor_char_boundary(offset.saturating_sub(from));
            Masked::line(&masked[bound(range.start)..bound(range.end)]).into_string()
        };
        let (before, marked, after) = (part(line.start()..start), part(start..end), part(end..line.end()));
        let length = |text: &str| text.chars().count();
        let lead = length(&before).min((width / 3).max(width.saturating_sub(length(&marked) + length(&after))));
        let mut text: String = before.chars().skip(length(&before) - lead).collect();
        if lead < length(&before) {
            text = if before.trim().is_empty() { text } else { format!("…{text}") };
        }
        let opening = text.len();
        text.extend(marked.chars().take(width - lead));
        let (marked_range, room) = (opening..text.len(), (width - lead).saturating_sub(length(&marked)));
        text.extend(after.chars().take(room));
        if length(&marked) + length(&after) > width - lead {
            text.push('…');
        }
        Self { text, marked: marked_range }
    }
}

impl<'a> Snippet<'a> {
    pub fn new(tone: Tone, message: &'a str) -> Self {
        Self { tone, code: None, message, place: None, label: None, related: None, help: None, folder: "" }
    }

    pub fn write(&self, page: &mut String, look: Look) {
        let mut diagnostic = Rendered {
            tone: self.tone,
            code: self.code.map(Masked::line),
            message: Masked::block(self.message),
            help: self.help.map(Masked::block),
            windows: Vec::new(),
        };
        let places = self
            .place
            .map(|place| (place, self.label))
            .into_iter()
            .chain(self.related.map(|(place, label)| (place, Some(label))));
        for (place, label) in places {
            let position = place.source.position(place.span.start());
            diagnostic.windows.push(Window {
                offset: diagnostic.windows.last().map_or(0, |last| last.offset + last.excerpt.text.len() + 2),
                excerpt: Excerpt::of(place, look.width.map_or(LINE_WIDTH, |width| width.saturating_sub(12).max(24))),
                name: Masked::line(&format!("{}{}", self.folder, place.source.path)),
                line: position.line - 1,
                column: position.column - 1,
                label: label.map(Masked::line),
            });
        }
        let theme = if look.has_color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_width(look.width.map_or(usize::MAX / 2, |width| width.max(24)))
            .with_links(false)
            .with_break_words(false)
            .with_word_separator(textwrap::WordSeparator::AsciiSpace)
            .with_word_splitter(textwrap::WordSplitter::NoHyphenation);
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = handler.render_report(&mut text, &diagnostic);
        page.extend(text.lines().filter(|line| !line.is_empty()).flat_map(|line| [line.trim_end(), "\n"]));
    }
}

#[derive(Debug)]
struct Window {
    /// Where it starts among the made-up offsets that miette is given.
    offset: usize,
    excerpt: Excerpt,
    name: Masked,
    line: usize,
    column: usize,
    label: Option<Masked>,
}

#[derive(Debug)]
struct Rendered {
    tone: Tone,
    code: Option<Masked>,
    message: Masked,
    help: Option<Masked>,
    windows: Vec<Window>,
}

impl fmt::Display for Rendered {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl std::error::Error for Rendered {}

impl Diagnostic for Rendered {
    fn code<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(self.code.as_ref()?))
    }

    fn severity(&self) -> Option<Severity> {
        Some(match self.tone {
            Tone::Bad => Severity::Error,
            Tone::Caution => Severity::Warning,
            _ => Severity::Advice,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.windows.iter().map(|window| {
            let marked = &window.excerpt.marked;
            LabeledSpan::new(window.label.as_ref().map(Masked::to_string), window.offset + marked.start, marked.len())
        })))
    }
}

impl SourceCode for Rendered {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        // Refusing a span over two windows keeps miette from joining them.
        let holds = |window: &&Window| {
            window.offset <= span.offset() && span.offset() + span.len() <= window.offset + window.excerpt.text.len()
        };
        let window = self.windows.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let text = &window.excerpt.text;
        // miette asks with no context when it wants the position for the heading.
        let column = if lines_before == 0 { window.column } else { 0 };
        let whole = SourceSpan::new(window.offset.into(), text.len());
        Ok(Box::new(MietteSpanContents::new_named(
            window.name.to_string(),
            text.as_bytes(),
            whole,
            window.line,
            column,
            1,
        )))
    }
}
