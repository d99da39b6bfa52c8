//! A tree with edits that are not on disk: an editor's unsaved text, or fixes that are being tried.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::error::Error;
use crate::snapshot::{Entry, Listing, MAX_FILE_BYTES, ReadError, Snapshot, Tree};
use crate::text::paths;

/// Its paths lead through no link.
#[derive(Clone, Default)]
pub struct Overlay {
    pub contents: BTreeMap<String, Arc<[u8]>>,
    pub executables: BTreeSet<String>,
}

struct Overlaid {
    base: Arc<dyn Tree>,
    overlay: Overlay,
    /// The base's late listing with the files that only the overlay has, if there are any.
    late_listing: Option<Listing>,
}

impl Overlay {
    /// `base` as it would be with these edits. The listing of `base` is shared, so this is cheap on any tree.
    pub fn over(self, base: &Snapshot) -> Arc<Snapshot> {
        let is_new = |path: &&str| !base.listings().any(|it| it.contains(path)) && !base.is_out_of_sight(path);
        let new: Vec<_> = self.contents.keys().map(String::as_str).filter(is_new).collect();
        let late_listing = (!new.is_empty()).then(|| base.tree().late_listing().entries().chain(new).collect());
        Arc::new(base.with_tree(Arc::new(Overlaid { base: base.tree().clone(), overlay: self, late_listing })))
    }
}

impl Overlaid {
    fn paths_below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.overlay
            .contents
            .keys()
            .map(String::as_str)
            .filter(move |path| paths::is_within(paths::parent(path), folder))
    }
}

impl Tree for Overlaid {
    fn listing(&self) -> &Listing {
        self.base.listing()
    }

    fn late_listing(&self) -> &Listing {
        self.late_listing.as_ref().unwrap_or_else(|| self.base.late_listing())
    }

    fn entry(&self, path: &str) -> Option<Entry> {
        match self.base.entry(path) {
            Some(Entry::File { .. }) if self.overlay.executables.contains(path) => {
                Some(Entry::File { executable: true })
            }
            None if self.overlay.contents.contains_key(path) => Some(Entry::File { executable: false }),
            None => self.paths_below(path).next().map(|_| Entry::Folder),
            entry => entry,
        }
    }

    fn children(&self, folder: &str) -> Vec<String> {
        let names =
            self.paths_below(folder).filter_map(|path| path[folder.len()..].split('/').find(|it| !it.is_empty()));
        self.base.children(folder).into_iter().chain(names.map(str::to_owned)).collect()
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match self.overlay.contents.get(path) {
            Some(bytes) if bytes.len() as u64 > MAX_FILE_BYTES => Err(ReadError::TooLarge),
            Some(bytes) => Ok(bytes.to_vec()),
            None => self.base.bytes(path),
        }
    }

    fn trouble(&self) -> Option<Error> {
        self.base.trouble()
    }
}
