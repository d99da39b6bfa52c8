//! A sorted list of paths, held in one allocation.

use std::hash::Hasher;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHasher};

use crate::text::{Span, paths};

/// An entry that ends in `/` is a folder whose content is not listed: a submodule, or one that a walk prunes.
#[derive(Default)]
pub struct Listing {
    text: String,
    entries: Vec<Span>,
    names: OnceLock<Names>,
}

/// Every file and folder, chained by the hash of its last component.
#[derive(Default)]
struct Names {
    last: FxHashMap<u64, u32>,
    chain: Vec<(Span, Option<u32>)>,
}

impl<T: AsRef<str>> FromIterator<T> for Listing {
    fn from_iter<I: IntoIterator<Item = T>>(paths: I) -> Self {
        let mut text = String::new();
        let append = |path: T| {
            text.push_str(path.as_ref());
            Span::new(text.len() - path.as_ref().len(), text.len())
        };
        let mut entries: Vec<_> = paths.into_iter().map(append).collect();
        let path = |span: &Span| &text.as_bytes()[span.range()];
        if !entries.is_sorted_by(|a, b| path(a) < path(b)) {
            entries.sort_unstable_by_key(path);
            entries.dedup_by_key(|span| path(span));
        }
        Self { text, entries, names: OnceLock::new() }
    }
}

impl Listing {
    pub fn empty() -> &'static Self {
        static EMPTY: LazyLock<Listing> = LazyLock::new(Listing::default);
        &EMPTY
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Every entry, unlisted folders included.
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|span| &self.text[span.range()])
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.entries().filter(|path| !path.ends_with('/'))
    }

    pub fn contains(&self, path: &str) -> bool {
        self.from(path).next() == Some(path)
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.below(folder).next().is_some()
    }

    pub fn is_in_unlisted_folder(&self, path: &str) -> bool {
        path.match_indices('/').any(|(slash, _)| self.contains(&path[..=slash]))
    }

    pub fn below(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.from(&prefix).take_while(move |path| path.starts_with(&prefix))
    }

    /// The names of the files and folders directly in `folder`.
    pub fn children(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut cursor = prefix.clone();
        std::iter::from_fn(move || {
            let rest = self.from(&cursor).find(|path| *path != prefix)?.strip_prefix(&prefix)?;
            // '0' sorts straight after '/', so a whole subfolder is stepped over at once.
            let (name, step) = rest.split_once('/').map_or((rest, '\0'), |(name, _)| (name, '0'));
            cursor = format!("{prefix}{name}{step}");
            Some(name)
        })
    }

    /// The files and folders whose last component is `name`, in any letter case.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let names = self.names.get_or_init(|| self.index_names());
        let first = names.last.get(&hash_name(name)).map(|&link| names.chain[link as usize]);
        std::iter::successors(first, |(_, earlier)| earlier.map(|link| names.chain[link as usize]))
            .map(|(span, _)| &self.text[span.range()])
            .filter(move |path| paths::file_name(path).eq_ignore_ascii_case(name))
    }

    fn from(&self, start: &str) -> impl Iterator<Item = &str> + use<'_> {
        let first = self.entries.partition_point(|span| &self.text[span.range()] < start);
        self.entries[first..].iter().map(|span| &self.text[span.range()])
    }

    fn index_names(&self) -> Names {
        let mut names = Names::default();
        names.last.reserve(self.entries.len());
        let mut previous_folder = "";
        for path in self.entries() {
            let folder = paths::parent(path);
            let new_folders = paths::ancestors(folder).take_while(|folder| !paths::is_within(previous_folder, folder));
            for item in new_folders.chain((!path.ends_with('/')).then_some(path)) {
                let earlier = names.last.insert(hash_name(paths::file_name(item)), names.chain.len() as u32);
                names.chain.push((Span::of(item, &self.text), earlier));
            }
            previous_folder = folder;
        }
        names
    }
}

fn hash_name(name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    for chunk in name.as_bytes().chunks(8) {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        hasher.write_u64(u64::from_le_bytes(word) | 0x2020_2020_2020_2020);
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_answers_by_folder_and_by_name() {
        let listing: Listing =
            ["src/b/Main.rs", "src/a.rs", "src.txt", "vendor/lib/", "src/b/c.rs"].into_iter().collect();
        assert_eq!(listing.children("").collect::<Vec<_>>(), ["src.txt", "src", "vendor"]);
        assert_eq!(listing.children("src").collect::<Vec<_>>(), ["a.rs", "b"]);
        assert_eq!(listing.named("main.rs").chain(listing.named("b")).collect::<Vec<_>>(), ["src/b/Main.rs", "src/b"]);
        assert!(listing.is_in_unlisted_folder("vendor/lib/x") && !listing.is_in_unlisted_folder("vendor/x"));
    }
}
