//! The documents that a fresh agent reads, nearest first.

use std::iter::once_with;
use std::sync::Arc;

use super::{Answer, Distance};
use crate::model::Harness;
use crate::model::instructions::{Instruction, Role};
use crate::model::references::Resolution;
use crate::text::{Span, paths};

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
        let nested = self.instructions.iter().filter(|file| file.role == Role::Nested && self.is_named(file.path()));
        let mut further = self.front_pages().iter().chain(once_with(|| self.topics()).flatten()).chain(nested);
        let place = further.find_map(found)?;
        Some(Answer { distance: self.distance_to(&place.source.path), place })
    }

    /// How far away a file lies that is not loaded at the start.
    pub(super) fn distance_to(&self, path: &str) -> Distance {
        if self.is_named(path) { Distance::Linked } else { Distance::Unlinked }
    }

    fn is_named(&self, path: &str) -> bool {
        let general = self.instructions.iter().filter(|file| file.role <= Role::Rule);
        let mut candidates = general.filter(|file| file.source().text.contains(paths::file_name(path)));
        candidates.any(|file| {
            let mut found = file.references().iter().map(|reference| &reference.resolution);
            !path.contains('/') || found.any(|it| matches!(it, Resolution::Found(found) if found == path))
        })
    }

    fn front_pages(&self) -> &[Arc<Instruction>] {
        self.cold_start().front_pages.get_or_init(|| {
            let names = self.snapshot.children("");
            let spelled = |page: &&str| names.iter().find(|name| name.eq_ignore_ascii_case(page));
            FRONT_PAGES.iter().filter_map(spelled).filter_map(|name| self.document(name)).collect()
        })
    }
}
