//! The documents that a fresh agent reads, nearest first.

use std::iter::once_with;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Answer, Distance};
use crate::model::Harness;
use crate::model::instructions::{Instruction, Role};
use crate::model::references::Resolution;
use crate::text::Span;

/// The pages at the root that anyone opens unasked.
const FRONT_PAGES: [&str; 6] =
    ["README.md", "README", "README.markdown", "README.rst", "README.txt", "ARCHITECTURE.md"];

impl Harness {
    /// The first thing that `find` sees. A document is opened only if those before it have nothing.
    pub(super) fn search(&self, find: impl Fn(&Instruction) -> Option<Span>) -> Option<Answer> {
        let found = |file: &Arc<Instruction>| Some(file.source().place(find(file).filter(|_| file.is_prose())?));
        if let Some(place) = self.general_instructions().iter().find_map(found) {
            return Some(Answer { place, distance: Distance::Loaded });
        }
        let nested = once_with(|| self.named_files()).flatten().filter_map(|path| self.instruction(path));
        let nested = nested.filter(|file| file.role == Role::Nested);
        let mut further = self.front_pages().iter().chain(once_with(|| self.topics()).flatten()).chain(nested);
        let place = further.find_map(found)?;
        Some(Answer { distance: self.distance_to(&place.source.path), place })
    }

    /// How far away a file lies that is not loaded at the start.
    pub(super) fn distance_to(&self, path: &str) -> Distance {
        // For a file at the root a mention will do, which spares resolving every reference.
        let is_mentioned = || !path.contains('/') && self.general().any(|file| file.source().text.contains(path));
        if is_mentioned() || self.named_files().contains(path) { Distance::Linked } else { Distance::Unlinked }
    }

    fn general(&self) -> impl Iterator<Item = &Arc<Instruction>> {
        self.instructions.iter().filter(|file| file.role <= Role::Rule)
    }

    fn named_files(&self) -> IndexSet<&str> {
        let references = self.general().flat_map(|file| file.references());
        references
            .filter_map(|it| if let Resolution::Found(path) = &it.resolution { Some(&**path) } else { None })
            .collect()
    }

    fn front_pages(&self) -> &[Arc<Instruction>] {
        self.cold_start().front_pages.get_or_init(|| {
            let names = self.snapshot.children("");
            let spelled = |page: &&str| names.iter().find(|name| name.eq_ignore_ascii_case(page));
            FRONT_PAGES.iter().filter_map(spelled).filter_map(|name| self.document(name)).collect()
        })
    }
}
