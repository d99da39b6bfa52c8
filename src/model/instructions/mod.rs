//! Instruction files, and the Markdown that they import or point at.

mod commands;
mod constraints;
mod imports;
mod loading;

use std::sync::{Arc, OnceLock};

pub use commands::DocumentedCommand;
pub use constraints::{Boundary, Forbidden};
pub use imports::{Import, ImportTarget};
pub use loading::{Agent, Cut};

use super::markdown::Document;
use super::references::{self, Reference};
use super::runners::Runners;
use crate::snapshot::Snapshot;
use crate::text::{Source, Span, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// An agent's own file for the whole repository.
    Root,
    /// Pulled in by an `@import`.
    Imported,
    /// A file of a rules folder, such as `.claude/rules/`.
    Rule,
    /// An agent's own file for one folder.
    Nested,
    /// A document that is only pointed at, such as a topic page or the README.
    Topic,
}

impl Role {
    pub fn name(self) -> &'static str {
        ["root", "imported", "rule", "nested", "topic"][self as usize]
    }
}

pub struct Instruction {
    pub document: Document,
    pub role: Role,
    /// The paths that lead to it, links included.
    pub names: Vec<String>,
    pub imports: Vec<Import>,
    snapshot: Arc<Snapshot>,
    runners: Arc<Runners>,
    references: OnceLock<Vec<Reference>>,
    commands: OnceLock<Vec<DocumentedCommand>>,
    constraints: OnceLock<Vec<Span>>,
    boundaries: OnceLock<Vec<Boundary>>,
}

impl Instruction {
    pub(super) fn parse(source: Arc<Source>, role: Role, snapshot: &Arc<Snapshot>, runners: &Arc<Runners>) -> Self {
        let document = Document::parse(source);
        let is_markdown = matches!(paths::extension(document.path()), Some("md" | "MD" | "mdx" | "markdown"));
        let imports = if role != Role::Topic && is_markdown { imports::find(&document, snapshot) } else { Vec::new() };
        let (references, commands, constraints, boundaries) = Default::default();
        let (snapshot, runners) = (snapshot.clone(), runners.clone());
        Self {
            document,
            role,
            names: Vec::new(),
            imports,
            snapshot,
            runners,
            references,
            commands,
            constraints,
            boundaries,
        }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.document.source
    }

    pub fn path(&self) -> &str {
        self.document.path()
    }

    /// The folder that its paths and commands start from.
    pub fn folder(&self) -> &str {
        paths::parent(self.path())
    }

    /// Whether it is prose. An import may as well be a manifest or a source file.
    pub fn is_prose(&self) -> bool {
        let extension = paths::extension(self.path()).unwrap_or_default().to_ascii_lowercase();
        self.role != Role::Imported || matches!(extension.as_str(), "md" | "mdx" | "mdc" | "markdown" | "txt" | "")
    }

    /// The paths that it names, each with what became of it.
    pub fn references(&self) -> &[Reference] {
        self.references
            .get_or_init(|| if self.is_prose() { references::find(&self.document, &self.snapshot) } else { Vec::new() })
    }

    /// The command lines in its code spans and shell blocks.
    pub fn commands(&self) -> &[DocumentedCommand] {
        self.commands
            .get_or_init(|| if self.is_prose() { commands::find(&self.document, &self.runners) } else { Vec::new() })
    }

    /// The lines that lay down a hard rule.
    pub fn constraints(&self) -> &[Span] {
        self.constraints.get_or_init(|| if self.is_prose() { constraints::hard(&self.document) } else { Vec::new() })
    }

    /// The paths and commands that it forbids outright.
    pub fn boundaries(&self) -> &[Boundary] {
        self.boundaries.get_or_init(|| constraints::boundaries(&self.document, &self.snapshot))
    }
}
