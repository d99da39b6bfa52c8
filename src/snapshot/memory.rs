//! Files in memory, for rule tests.

use rustc_hash::FxHashMap;

use super::{Entry, Listing, ReadError, Tree};

pub struct Memory {
    files: FxHashMap<String, Vec<u8>>,
    listing: Listing,
}

impl Memory {
    pub fn new(files: FxHashMap<String, Vec<u8>>) -> Self {
        Self { listing: files.keys().collect(), files }
    }
}

impl Tree for Memory {
    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn entry(&self, path: &str) -> Option<Entry> {
        match self.files.get(path) {
            Some(bytes) => Some(Entry::File { executable: bytes.starts_with(b"#!") }),
            None => self.listing.has_folder(path).then_some(Entry::Folder),
        }
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.files.get(path).cloned().ok_or(ReadError::Missing)
    }
}
