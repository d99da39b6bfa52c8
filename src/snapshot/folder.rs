//! A plain folder on disk.

use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::sync::OnceLock;

use walkdir::WalkDir;

use super::ignore::IgnoreRules;
use super::{Entry, Listing, MAX_FILE_BYTES, ReadError, Tree};
use crate::error::Error;
use crate::text::paths;

/// Folders that tools fill, which a project without git has no ignore file to name.
const PRUNED: [&str; 12] =
    [".git", ".hg", ".jj", ".svn", "node_modules", "target", ".venv", "venv", "__pycache__", ".tox", ".next", ".cache"];

pub struct Folder {
    root: PathBuf,
    listing: OnceLock<Listing>,
    trouble: OnceLock<Error>,
}

impl Folder {
    pub fn new(root: PathBuf) -> Self {
        Self { root, listing: OnceLock::new(), trouble: OnceLock::new() }
    }

    fn walk(&self) -> Listing {
        let ignore = IgnoreRules::new(Vec::new());
        let mut found = Vec::new();
        let mut walk = WalkDir::new(&self.root).min_depth(1).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.trouble.get_or_init(|| Error::new(format!("cannot list the files: {error}")));
                    continue;
                }
            };
            let path = paths::from_native(entry.path().strip_prefix(&self.root).unwrap_or(entry.path()));
            let is_folder = entry.file_type().is_dir();
            let is_ignored = ignore.names(self, &path, is_folder);
            if is_folder && (is_ignored || PRUNED.contains(&paths::file_name(&path))) {
                walk.skip_current_dir();
                found.extend((!is_ignored).then(|| path + "/"));
            } else if !is_folder && !is_ignored {
                found.push(path);
            }
        }
        found.into_iter().collect()
    }
}

impl Tree for Folder {
    fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| self.walk())
    }

    fn entry(&self, path: &str) -> Option<Entry> {
        let path = self.root.join(path);
        let metadata = fs::symlink_metadata(&path).ok()?;
        Some(match metadata.file_type() {
            kind if kind.is_file() => Entry::File { executable: is_executable(&metadata) },
            kind if kind.is_dir() => Entry::Folder,
            kind if kind.is_symlink() => Entry::Link(paths::from_native(&fs::read_link(&path).ok()?)),
            _ => Entry::Special,
        })
    }

    fn children(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let file = fs::File::open(self.root.join(path))?;
        let size = file.metadata()?.len();
        if size > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn trouble(&self) -> Option<Error> {
        self.trouble.get().cloned()
    }
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

/// Other systems have no such bit, so nothing can lack it.
#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    true
}
