//! Instruction files, logs, other files, and pieces of their text.

use std::sync::Arc;

use rhai::Dynamic;

use super::{Outline, outline, place_properties};
use crate::finding::Location;
use crate::language::placeholder;
use crate::model::instructions::Instruction;
use crate::model::progress::ProgressLog;
use crate::script::values::{Property, View, list, number, object, optional, string};
use crate::text::{Place, Source, Span, estimate_tokens};

pub fn outlines() -> Vec<Outline> {
    vec![
        outline::<Instruction>(),
        outline::<Section>(),
        outline::<ProgressLog>(),
        outline::<LogEntry>(),
        outline::<File>(),
        outline::<Text>(),
    ]
}

/// A string that knows where it is written.
pub struct Text {
    pub place: Place,
    /// What it says, where escapes make that differ from what is written.
    pub value: Option<Arc<str>>,
    pub subject: Option<Arc<str>>,
}

fn text_at(source: &Arc<Source>, span: Span) -> Dynamic {
    object(Text { place: source.place(span), value: None, subject: None })
}

fn lines(source: &Arc<Source>) -> Dynamic {
    list(source, source.line_count(), |source, index| text_at(source, source.span_of(source.line(index + 1))))
}

/// From the start of line `first` to the end of line `last`.
fn between(source: &Source, first: usize, last: usize) -> Dynamic {
    string(
        source
            .text
            .get(source.span_of(source.line(first)).start()..source.span_of(source.line(last)).end())
            .unwrap_or_default(),
    )
}

impl View for Text {
    const NAME: &'static str = "text";
    const PROPERTIES: &'static [Property<Self>] =
        place_properties![("text", "The string itself.", |it| string(View::text(&**it).unwrap_or_default())),];

    fn location(&self) -> Location {
        self.place.clone().into()
    }

    fn subject(&self) -> Option<Arc<str>> {
        self.subject.clone()
    }

    fn text(&self) -> Option<&str> {
        Some(self.value.as_deref().unwrap_or_else(|| self.place.text()))
    }
}

impl View for Instruction {
    const NAME: &'static str = "instruction file";
    const REPEATED: &'static [&'static str] = &["lines"];
    const PROPERTIES: &'static [Property<Self>] = &[
        ("path", "Its path, with links followed.", |it| string(it.path())),
        ("role", "`root`, `imported`, `rule` or `nested`.", |it| string(it.role.name())),
        ("text", "Its whole text.", |it| string(&it.source().text)),
        ("tokens", "An estimate of its size in tokens.", |it| number(estimate_tokens(&it.source().text))),
        ("lines", "Texts: its lines.", |it| lines(it.source())),
        ("sections", "Its sections, one for each heading.", |it| {
            list(it, it.document.sections.len(), |it, index| object(Section(it.clone(), index)))
        }),
        ("commands", "Texts: the command lines in its code spans and shell blocks.", |it| {
            list(it, it.commands().len(), |it, index| text_at(it.source(), it.commands()[index].span))
        }),
        ("references", "Texts: the paths that it names.", |it| {
            list(it, it.references().len(), |it, index| text_at(it.source(), it.references()[index].span))
        }),
        ("imports", "Texts: its `@path` imports.", |it| {
            list(it, it.imports.len(), |it, index| text_at(it.source(), it.imports[index].span))
        }),
        ("constraints", "Texts: the lines that lay down a hard rule.", |it| {
            list(it, it.constraints().len(), |it, index| text_at(it.source(), it.constraints()[index]))
        }),
    ];

    fn location(&self) -> Location {
        self.source().top().into()
    }
}

struct Section(Arc<Instruction>, usize);

impl Section {
    fn section(&self) -> &crate::model::markdown::Section {
        &self.0.document.sections[self.1]
    }
}

impl View for Section {
    const NAME: &'static str = "section";
    const REPEATED: &'static [&'static str] = &["text"];
    const PROPERTIES: &'static [Property<Self>] = place_properties![
        ("title", "Its heading.", |it| string(it.0.source().slice(it.section().title))),
        ("level", "1 for `#`, 2 for `##`, and so on.", |it| number(it.section().level)),
        ("text", "What stands under the heading, subsections included.", |it| between(
            it.0.source(),
            it.section().first_line + 1,
            it.section().last_line
        )),
    ];

    fn location(&self) -> Location {
        self.0.source().place(self.section().title).into()
    }

    fn subject(&self) -> Option<Arc<str>> {
        Some(self.0.source().slice(self.section().title).into())
    }
}

impl View for ProgressLog {
    const NAME: &'static str = "progress log";
    const REPEATED: &'static [&'static str] = &["lines", "text"];
    const PROPERTIES: &'static [Property<Self>] = &[
        ("path", "Its path.", |it| string(it.path())),
        ("text", "Its whole text.", |it| string(&it.source.text)),
        ("lines", "Texts: its lines.", |it| lines(&it.source)),
        ("entries", "Its log entries, in file order.", |it| {
            list(it, it.entries().len(), |it, index| object(LogEntry(it.clone(), index)))
        }),
        ("latest", "The newest log entry, or `()`.", |it| {
            let index = |latest: &crate::model::progress::Entry| {
                it.entries().iter().position(|entry| std::ptr::eq(entry, latest))
            };
            optional(it.latest().and_then(index).map(|index| object(LogEntry(it.clone(), index))))
        }),
    ];

    fn location(&self) -> Location {
        self.source.top().into()
    }
}

struct LogEntry(Arc<ProgressLog>, usize);

impl LogEntry {
    fn entry(&self) -> &crate::model::progress::Entry {
        &self.0.entries()[self.1]
    }
}

impl View for LogEntry {
    const NAME: &'static str = "log entry";
    const PROPERTIES: &'static [Property<Self>] = place_properties![
        ("title", "Its heading.", |it| string(it.0.source.slice(it.entry().heading))),
        ("date", "Its date as `YYYY-MM-DD`, or `()`.", |it| optional(it.entry().date.map(|date| date.to_string()))),
        ("text", "Its text, heading included.", |it| between(
            &it.0.source,
            it.entry().lines.start,
            it.entry().lines.end - 1
        )),
    ];

    fn location(&self) -> Location {
        self.0.source.place(self.entry().heading).into()
    }

    fn subject(&self) -> Option<Arc<str>> {
        Some(self.0.source.slice(self.entry().heading).into())
    }
}

pub struct File {
    pub source: Arc<Source>,
    pub kind: &'static str,
}

impl View for File {
    const NAME: &'static str = "file";
    const REPEATED: &'static [&'static str] = &["lines"];
    const PROPERTIES: &'static [Property<Self>] = &[
        ("path", "Its path.", |it| string(&it.source.path)),
        ("kind", "`init`, `checklist`, `handoff`, `rubric`, `evaluator-report`, `results` or `other`.", |it| {
            string(it.kind)
        }),
        ("is_stub", "Whether it holds only headings, comments and unfilled blanks.", |it| {
            placeholder::is_stub(&it.source.text).into()
        }),
        ("text", "Its whole text.", |it| string(&it.source.text)),
        ("lines", "Texts: its lines.", |it| lines(&it.source)),
    ];

    fn location(&self) -> Location {
        self.source.top().into()
    }
}
