//! A Markdown file as lines of known kinds, with its headings, code spans and links.

use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

use crate::text::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Blank,
    Prose,
    Heading,
    /// Inside a code block, or one of its fences.
    Code,
    /// Front matter or an HTML comment, which the agent does not take as instruction.
    Aside,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
    pub kind: LineKind,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub level: usize,
    pub title: Span,
    /// The line of the heading.
    pub first_line: usize,
    /// The last line before a heading of the same level or above.
    pub last_line: usize,
}

#[derive(Clone, Debug)]
pub struct CodeBlock {
    pub language: String,
    /// The lines between the fences.
    pub lines: std::ops::Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub target: String,
    /// The whole link, text included.
    pub span: Span,
}

#[derive(Debug)]
pub struct Document {
    pub source: Arc<Source>,
    pub sections: Vec<Section>,
    pub code_blocks: Vec<CodeBlock>,
    /// The content of each inline code span, in order.
    pub code_spans: Vec<Span>,
    pub links: Vec<Link>,
    pub front_matter: Option<Span>,
    kinds: Vec<LineKind>,
}

impl Document {
    pub fn parse(source: Arc<Source>) -> Self {
        let kinds =
            source.lines().map(|line| if line.trim().is_empty() { LineKind::Blank } else { LineKind::Prose }).collect();
        let (sections, code_blocks, code_spans, links) = Default::default();
        let mut document =
            Self { source: source.clone(), sections, code_blocks, code_spans, links, front_matter: None, kinds };
        // The parser takes a lone carriage return for text in places, and swapping it moves no offset.
        let has_lone_returns = source.line_count() > 1 && !source.text.contains('\n');
        let text = if has_lone_returns { &source.text.replace('\r', "\n") } else { &source.text };
        let has_front_matter = source.line(1) == "---" && source.line(2).contains(':');
        let options = if has_front_matter { Options::ENABLE_YAML_STYLE_METADATA_BLOCKS } else { Options::empty() };
        let mut open_sections = Vec::new();
        for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
            document.note(event, range.into(), &mut open_sections);
        }
        document
    }

    fn note(&mut self, event: Event<'_>, span: Span, open_sections: &mut Vec<usize>) {
        let source = self.source.clone();
        let text = source.slice(span);
        let lines = || source.line_number(span.start())..source.line_number(span.end().max(span.start() + 1) - 1) + 1;
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let (level, first_line) = (level as usize, lines().start);
                while let Some(closed) = open_sections.pop_if(|open| self.sections[*open].level >= level) {
                    self.sections[closed].last_line = first_line - 1;
                }
                open_sections.push(self.sections.len());
                let title = source.span_of(source.line(first_line).trim_matches(['#', ' ', '\t']));
                self.sections.push(Section { level, title, first_line, last_line: source.line_count() });
                self.mark(first_line..first_line + 1, LineKind::Heading);
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let all = lines();
                self.mark(all.clone(), LineKind::Code);
                self.code_blocks.push(match kind {
                    CodeBlockKind::Indented => CodeBlock { language: String::new(), lines: all },
                    CodeBlockKind::Fenced(info) => {
                        let is_closed = all.len() > 1 && source.line(all.end - 1).trim_end().ends_with(['`', '~']);
                        let language = info.split([' ', ',', '{']).next().unwrap_or_default().to_ascii_lowercase();
                        CodeBlock { language, lines: all.start + 1..all.end - usize::from(is_closed) }
                    }
                });
            }
            Event::Start(Tag::MetadataBlock(_)) if span.start() == 0 => {
                self.front_matter = Some(span);
                self.mark(lines(), LineKind::Aside);
            }
            Event::Start(Tag::HtmlBlock) if text.trim_start().starts_with("<!--") => {
                let end = text.find("-->").map_or(span.end() - 1, |end| span.start() + end);
                let has_tail = !source.line_at(end).trim_end().ends_with("-->");
                self.mark(lines().start..source.line_number(end) + usize::from(!has_tail), LineKind::Aside);
            }
            Event::Start(Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. })
                if !matches!(link_type, LinkType::Autolink | LinkType::Email) =>
            {
                self.links.push(Link { target: dest_url.into_string(), span });
            }
            Event::Code(_) => self.code_spans.push(source.span_of(text.trim_matches('`').trim())),
            _ => {}
        }
    }

    fn mark(&mut self, lines: std::ops::Range<usize>, kind: LineKind) {
        let end = (lines.end - 1).min(self.kinds.len());
        self.kinds[(lines.start - 1).min(end)..end].fill(kind);
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn line(&self, number: usize) -> Line<'_> {
        let kind = self.kinds.get(number.wrapping_sub(1)).copied().unwrap_or(LineKind::Blank);
        Line { number, text: self.source.line(number), kind }
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        (1..=self.kinds.len()).map(|number| self.line(number))
    }

    /// The lines that are neither blank, code nor asides.
    pub fn prose(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines().filter(|line| matches!(line.kind, LineKind::Prose | LineKind::Heading))
    }

    /// The title of the nearest heading at or above line `number`.
    pub fn heading_over(&self, number: usize) -> Option<&str> {
        let index = self.sections.partition_point(|section| section.first_line <= number).checked_sub(1)?;
        Some(self.source.slice(self.sections[index].title))
    }

    /// The line that ends in a colon and leads into the list or code block that holds line `number`.
    pub fn lead_in(&self, number: usize) -> Option<&str> {
        let indent = |line: &Line<'_>| line.text.len() - line.text.trim_start().len();
        let own = self.line(number);
        let is_peer = |line: &Line<'_>| match own.kind {
            LineKind::Code => matches!(line.kind, LineKind::Code | LineKind::Blank),
            _ => line.kind == LineKind::Blank || (is_list_item(line.text) && indent(line) >= indent(&own)),
        };
        // A bounded look back keeps a very long list linear.
        let above = (1..number).rev().take(40).map(|number| self.line(number)).find(|line| !is_peer(line))?;
        let is_listed = own.kind == LineKind::Code || is_list_item(own.text);
        (is_listed && above.text.trim_end_matches(['*', ' ']).ends_with([':', '：'])).then_some(above.text)
    }

    /// The inline code spans that start within `span`.
    pub fn code_spans_in(&self, span: Span) -> &[Span] {
        let index = |offset| self.code_spans.partition_point(|code| code.start() < offset);
        &self.code_spans[index(span.start())..index(span.end())]
    }

    pub fn is_in_code_span(&self, offset: usize) -> bool {
        let index = self.code_spans.partition_point(|code| code.end() <= offset);
        self.code_spans.get(index).is_some_and(|code| code.contains(offset))
    }

    pub fn is_in_link(&self, offset: usize) -> bool {
        let index = self.links.partition_point(|link| link.span.start() <= offset);
        self.links[index.saturating_sub(2)..index].iter().any(|link| link.span.contains(offset))
    }
}

pub fn is_list_item(line: &str) -> bool {
    let rest = line.trim_start();
    let unnumbered = rest.trim_start_matches(|character: char| character.is_ascii_digit());
    let markers: &[&str] = if unnumbered.len() < rest.len() { &[". ", ") "] } else { &["- ", "* ", "+ "] };
    markers.iter().any(|marker| unnumbered.starts_with(marker))
}

/// `line` without its list marker, tick box, quote marks and opening emphasis.
pub fn without_markers(line: &str) -> &str {
    let mut rest = line.trim_start_matches([' ', '\t', '>']);
    if is_list_item(rest) {
        rest = rest.split_once(' ').map_or(rest, |(_, text)| text.trim_start());
    }
    let rest = ["[ ] ", "[x] ", "[X] "].iter().find_map(|tick| rest.strip_prefix(tick)).unwrap_or(rest);
    rest.trim_start_matches(['*', '#', '|', ' ']).trim_end()
}
