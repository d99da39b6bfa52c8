//! Where policy files and scripts are read from. A relative path never leaves the store of the file that wrote it.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::snapshot::{Entry, ReadError, Snapshot};
use crate::text::{Source, paths};

/// More nested folders than this are not searched for scripts.
const MAX_DEPTH: usize = 16;

pub struct Store {
    files: Arc<Snapshot>,
    /// How a path is shown: this start of it is replaced by that text.
    shown: (String, String),
    /// It is the repository that is being linted.
    pub is_own: bool,
}

/// A path in a store.
#[derive(Clone)]
pub struct Address {
    pub store: Arc<Store>,
    pub path: String,
}

impl Store {
    pub fn repository(files: Arc<Snapshot>) -> Arc<Self> {
        Arc::new(Self { files, shown: Default::default(), is_own: true })
    }

    pub(super) fn fetched(folder: &Path, name: String) -> Arc<Self> {
        Arc::new(Self {
            files: Arc::new(Snapshot::folder(folder.to_owned())),
            shown: (String::new(), name),
            is_own: false,
        })
    }

    pub fn at(self: &Arc<Self>, path: &str) -> Address {
        Address { store: self.clone(), path: path.to_owned() }
    }
}

impl Address {
    /// A path that the user gave. It is read from `repository` if it lies there, and may else lead anywhere on disk.
    pub fn from_user(given: &Path, repository: &Arc<Store>) -> Result<Self> {
        let missing = |error: std::io::Error| Error::new(format!("`{}` {}", given.display(), ReadError::from(error)));
        // The file itself may exist only in the revision that `repository` holds.
        let absolute = std::path::absolute(given).map_err(missing)?;
        let in_real_folder = || Some(dunce::canonicalize(absolute.parent()?).ok()?.join(absolute.file_name()?));
        let written = in_real_folder().unwrap_or_else(|| absolute.clone());
        let inside = repository.files.surroundings.root.as_ref().and_then(|root| written.strip_prefix(root).ok());
        let is_held = |path: &String| {
            repository.files.entry(path).is_some() || repository.files.surroundings.entry(path).is_none()
        };
        if let Some(path) = inside
            .map(paths::from_native)
            .filter(|path| is_held(path) || !repository.files.surroundings.is_ignored(path))
        {
            return Ok(repository.at(&path));
        }
        let real = dunce::canonicalize(given).map_err(missing)?;
        let top = real.ancestors().last().unwrap_or(&real);
        let path = paths::from_native(real.strip_prefix(top).unwrap_or(&real));
        let folder = |path: &str| path[..path.len() - paths::file_name(path).len()].to_owned();
        let shown = (folder(&path), folder(&paths::from_native(given)));
        Ok(Arc::new(Store { files: Arc::new(Snapshot::folder(top.to_owned())), shown, is_own: false }).at(&path))
    }

    /// The path as messages give it.
    pub fn label(&self) -> String {
        let (start, shown) = &self.store.shown;
        self.path.strip_prefix(start).map_or_else(|| format!("/{}", self.path), |rest| format!("{shown}{rest}"))
    }

    /// The same for every way to reach one file.
    pub(super) fn identity(&self) -> (Option<std::path::PathBuf>, String) {
        let path = self.store.files.resolve(&self.path).unwrap_or_else(|_| self.path.clone());
        (self.store.files.surroundings.root.clone(), path)
    }

    /// `relative`, as written in this file. `None` if it leaves the store.
    pub fn sibling(&self, relative: &str) -> Option<Self> {
        let is_whole_disk = !self.store.is_own && !self.store.shown.0.is_empty();
        let path = match relative.strip_prefix('/').filter(|_| is_whole_disk) {
            Some(absolute) => paths::join("", absolute),
            None => paths::join(paths::parent(&self.path), &relative.replace('\\', "/")),
        };
        Some(self.store.at(&path?))
    }

    pub fn exists(&self) -> bool {
        self.store.files.entry(&self.path).is_some()
    }

    pub fn read(&self) -> Result<Arc<Source>> {
        let label = self.label();
        let unreadable = |reason: ReadError| Error::new(format!("`{label}` {reason}"));
        let source = match self.store.is_own {
            true => self.store.files.read(&self.path).map_err(unreadable)?,
            false => Arc::new(Source::decode(&label, &self.store.files.bytes(&self.path).map_err(unreadable)?)),
        };
        match source.text.find('\u{fffd}').filter(|_| source.lossy) {
            Some(at) => Err(Error::new("this is not valid UTF-8")
                .at(source.place((at..at + 3).into()))
                .with_help("Save the file as UTF-8.")),
            None => Ok(source),
        }
    }

    /// This file or, for a folder, the files below it whose names end in `ending`, in order.
    pub fn files(&self, ending: &str) -> Vec<Self> {
        if !self.store.files.is_folder(&self.path) {
            return vec![self.clone()];
        }
        let (mut found, mut pending) = (Vec::new(), vec![(self.path.clone(), 0)]);
        while let Some((folder, depth)) = pending.pop() {
            let names = self.store.files.children(&folder);
            for path in names.iter().filter(|name| !name.starts_with('.')).filter_map(|name| paths::join(&folder, name))
            {
                if self.store.files.entry(&path) == Some(Entry::Folder) && depth < MAX_DEPTH {
                    pending.push((path, depth + 1));
                } else if path.ends_with(ending) {
                    found.push(path);
                }
            }
        }
        found.sort_unstable();
        found.iter().map(|path| self.store.at(path)).collect()
    }
}
