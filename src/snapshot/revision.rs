//! The tree of a commit, held as its difference from the index, so that nothing is checked out and little is read.

mod fork;
mod raw;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use gix_hash::ObjectId;
use gix_index::entry::Mode;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use self::fork::Fork;
pub use self::raw::Version;
use super::work_tree::Blob;
use super::{Entry, Listing, MAX_FILE_BYTES, ReadError, Surroundings, Tree, WorkTree, locked};
use crate::error::{Error, Result};
use crate::text::paths;

/// What became of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Added,
    Modified,
    Deleted,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub path: String,
    pub touch: Touch,
}

/// Ignored files are in no commit, so those on disk stand in both trees, and are never part of a change.
pub struct Revision {
    pub commit: ObjectId,
    work_tree: Arc<WorkTree>,
    surroundings: Arc<Surroundings>,
    /// What the commit has wherever the index has something else.
    differences: BTreeMap<String, Option<Blob>>,
    /// `None` if the commit has the same paths as the index.
    listing: Option<Listing>,
    fetched: Mutex<FxHashMap<ObjectId, Vec<u8>>>,
    trouble: OnceLock<Error>,
}

impl Revision {
    fn new(
        commit: ObjectId,
        work_tree: Arc<WorkTree>,
        surroundings: Arc<Surroundings>,
        differences: BTreeMap<String, Option<Blob>>,
    ) -> Self {
        let listing = list(work_tree.listing(), &differences);
        Self {
            commit,
            work_tree,
            surroundings,
            differences,
            listing,
            fetched: Mutex::default(),
            trouble: OnceLock::new(),
        }
    }

    /// The same tree, with earlier versions of some files.
    pub fn with_versions(&self, versions: &[Version]) -> Self {
        let mut differences = self.differences.clone();
        differences.extend(versions.iter().map(|version| (version.path.clone(), version.new)));
        Self::new(self.commit, self.work_tree.clone(), self.surroundings.clone(), differences)
    }

    fn blob(&self, path: &str) -> Option<Blob> {
        self.differences.get(path).copied().unwrap_or_else(|| self.work_tree.staged(path))
    }

    fn is_ignored(&self, path: &str) -> bool {
        let tracked = self.work_tree.listing();
        !tracked.contains(path) && !tracked.has_folder(path) && self.surroundings.is_ignored(path)
    }

    /// The paths at which the index differs.
    pub fn staged_paths(&self) -> impl Iterator<Item = &str> {
        self.differences.keys().map(String::as_str)
    }

    /// Gets, in one call to git, those of `paths` that cannot be read from the work tree.
    pub fn prefetch<'a>(&self, paths: impl IntoIterator<Item = &'a str>) {
        let differing = |path: &str| self.blob(path).filter(|blob| !self.work_tree.holds(path, *blob));
        let mut ids: Vec<_> =
            paths.into_iter().filter_map(differing).filter(Blob::has_content).map(|it| it.id).collect();
        ids.sort_unstable();
        ids.dedup();
        // A blob that is missing is an error only once it is read.
        let _ = self.fetch(ids);
    }

    fn fetch(&self, mut ids: Vec<ObjectId>) -> Result<()> {
        let mut fetched = locked(&self.fetched);
        ids.retain(|id| !fetched.contains_key(id));
        fetched.extend(raw::blobs(&self.work_tree.git, &ids)?);
        Ok(())
    }

    fn content(&self, path: &str, blob: Blob) -> Result<Vec<u8>, ReadError> {
        let stored = self.fetch(vec![blob.id]).and_then(|()| {
            locked(&self.fetched).get(&blob.id).cloned().ok_or_else(|| raw::missing_blob(path, self.commit))
        });
        match stored {
            Ok(bytes) if bytes.len() as u64 > MAX_FILE_BYTES => Err(ReadError::TooLarge),
            Ok(bytes) => Ok(bytes),
            Err(error) => Err(ReadError::Io(self.trouble.get_or_init(|| error).message().to_owned())),
        }
    }

    /// What the work tree has made of `path`, whether that is committed, staged or neither.
    pub fn touch(&self, path: &str) -> Option<Touch> {
        let is_listed = || self.work_tree.listing().contains(path) || self.work_tree.late_listing().contains(path);
        match self.blob(path) {
            Some(blob) => self.touch_of(path, blob),
            None => (is_listed() && self.work_tree.entry(path).is_some()).then_some(Touch::Added),
        }
    }

    fn touch_of(&self, path: &str, blob: Blob) -> Option<Touch> {
        if self.work_tree.holds(path, blob) {
            return None;
        }
        match self.work_tree.entry(path) {
            Some(Entry::Folder) if !blob.mode.is_submodule() => Some(Touch::Deleted),
            Some(_) => Some(Touch::Modified),
            None if self.work_tree.is_left_out(path) => match self.work_tree.staged(path) == Some(blob) {
                true => None,
                false => Some(Touch::Modified),
            },
            None => Some(Touch::Deleted),
        }
    }

    /// Every path that the work tree has changed, in order. Only files whose stat data are new to the index are read.
    pub fn edits(&self) -> Vec<Edit> {
        let mut paths = self.work_tree.unsettled_paths();
        paths.extend(self.staged_paths().chain(self.work_tree.late_listing().files()));
        paths.sort_unstable();
        paths.dedup();
        let edit = |path: &&str| Some(Edit { touch: self.touch(path)?, path: (*path).to_owned() });
        paths.par_iter().with_min_len(64).filter_map(edit).collect()
    }

    /// The newest `limit` versions of `path` up to this commit, newest first.
    pub fn versions_before(&self, path: &str, limit: usize) -> Result<Vec<Version>> {
        raw::log(&self.work_tree.git, &[&format!("--max-count={limit}"), &self.commit.to_string()], &[path])
    }

    /// The versions of `paths` that the commits since this one have made, newest first.
    pub fn versions_since(&self, paths: &[&str]) -> Result<Vec<Version>> {
        raw::log(&self.work_tree.git, &["--topo-order", "--full-history", &format!("{}..HEAD", self.commit)], paths)
    }

    /// The content of those of `ids` that the repository has.
    pub fn blobs(&self, ids: &[ObjectId]) -> Result<FxHashMap<ObjectId, Vec<u8>>> {
        raw::blobs(&self.work_tree.git, ids)
    }
}

impl Tree for Revision {
    fn listing(&self) -> &Listing {
        self.listing.as_ref().unwrap_or_else(|| self.work_tree.listing())
    }

    fn entry(&self, path: &str) -> Option<Entry> {
        match self.blob(path) {
            // What a sparse checkout leaves out is out of sight on both sides, and not deleted.
            Some(_) if self.work_tree.is_left_out(path) && self.work_tree.entry(path).is_none() => None,
            Some(blob) if blob.mode == Mode::SYMLINK => match self.work_tree.entry(path) {
                Some(link @ Entry::Link(_)) if self.work_tree.holds(path, blob) => Some(link),
                _ => Some(Entry::Link(String::from_utf8_lossy(&self.content(path, blob).ok()?).into_owned())),
            },
            Some(blob) if blob.has_content() => Some(Entry::File { executable: blob.mode == Mode::FILE_EXECUTABLE }),
            Some(_) => Some(Entry::Folder),
            None if self.listing().has_folder(path) => Some(Entry::Folder),
            None => self.work_tree.entry(path).filter(|_| self.is_ignored(path)),
        }
    }

    fn children(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = self.listing().children(folder).map(str::to_owned).collect();
        let is_ignored =
            |name: &String| name != ".git" && paths::join(folder, name).is_some_and(|it| self.is_ignored(&it));
        if folder.is_empty() || self.work_tree.entry(folder) == Some(Entry::Folder) {
            names.extend(self.work_tree.children(folder).into_iter().filter(is_ignored));
        }
        names
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let is_fetched = |blob: &Blob| locked(&self.fetched).contains_key(&blob.id);
        match self.blob(path) {
            Some(blob) if !self.work_tree.holds(path, blob) || is_fetched(&blob) => self.content(path, blob),
            _ => self.work_tree.bytes(path),
        }
    }

    fn trouble(&self) -> Option<Error> {
        self.trouble.get().cloned()
    }
}

/// The paths of the index with `differences` applied, if that adds or removes any.
fn list(tracked: &Listing, differences: &BTreeMap<String, Option<Blob>>) -> Option<Listing> {
    let as_listed = |(path, blob): (&String, &Option<Blob>)| match blob {
        Some(blob) if blob.mode.is_submodule() => Some(format!("{path}/")),
        _ => blob.map(|_| path.clone()),
    };
    let added: Vec<_> = differences.iter().filter_map(as_listed).filter(|path| !tracked.contains(path)).collect();
    let mut gone: Vec<_> =
        differences.iter().filter(|(_, blob)| blob.is_none()).map(|(path, _)| path.clone()).collect();
    if added.is_empty() && gone.is_empty() {
        return None;
    }
    gone.iter_mut().filter(|path| tracked.contains(&format!("{path}/"))).for_each(|submodule| submodule.push('/'));
    gone.sort_unstable();
    // All three are sorted, so one pass merges them.
    let (mut added, mut gone) = (added.iter().map(String::as_str).peekable(), gone.iter().peekable());
    let mut paths = Vec::new();
    for path in tracked.entries() {
        paths.extend(std::iter::from_fn(|| added.next_if(|new| *new < path)));
        while gone.next_if(|old| old.as_str() < path).is_some() {}
        paths.extend(gone.next_if(|old| *old == path).is_none().then_some(path));
    }
    Some(paths.into_iter().chain(added).collect())
}
