//! A git work tree. Tracked files come straight from the index, while git looks for the untracked ones.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use gix_index::entry::Mode;

use super::folder::Folder;
use super::git::{Call, Git};
use super::ignore::OuterFile;
use super::{Entry, Listing, ReadError, Tree, locked};
use crate::error::{Error, Result};
use crate::text::paths;

pub struct WorkTree {
    pub git: Git,
    /// The folder that holds `.git`. The root may lie below it.
    pub top: PathBuf,
    /// The path from `top` to the root, empty or ending in `/`.
    pub prefix: String,
    /// This work tree's own git folder.
    pub git_folder: PathBuf,
    /// The git folder that linked work trees share.
    pub common_folder: PathBuf,
    pub index: gix_index::File,
    disk: Folder,
    tracked: Listing,
    search: Mutex<Option<Call>>,
    untracked: OnceLock<Result<Listing>>,
}

impl WorkTree {
    /// The work tree that `root` belongs to, if git tracks anything there.
    pub fn open(root: &Path) -> Result<Option<Self>> {
        let Some((top, git_folder)) = root.ancestors().find_map(|top| Some((top, git_folder(top)?))) else {
            return Ok(None);
        };
        let git = Git::in_work_tree(root, top);
        let search = git.start(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        let common_folder = pointer(&git_folder.join("commondir"), "").unwrap_or_else(|| git_folder.clone());
        let index = read_index(&git_folder, &common_folder)?;
        let mut prefix = paths::from_native(root.strip_prefix(top).unwrap_or(root));
        if !prefix.is_empty() {
            prefix.push('/');
        }
        let tracked = list_tracked(&index, &prefix);
        if tracked.is_empty() && !prefix.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            git,
            top: top.to_owned(),
            prefix,
            git_folder,
            common_folder,
            index,
            disk: Folder::new(root.to_owned()),
            tracked,
            search: Mutex::new(Some(search)),
            untracked: OnceLock::new(),
        }))
    }

    pub fn is_shallow(&self) -> bool {
        self.common_folder.join("shallow").exists()
    }

    pub fn index_entry(&self, path: &str) -> Option<&gix_index::Entry> {
        self.index.entry_by_path(format!("{}{path}", self.prefix).as_str().into())
    }

    pub(super) fn outer_ignore_files(&self) -> Vec<OuterFile> {
        let above = paths::ancestors(self.prefix.trim_end_matches('/')).skip(1).map(|folder| {
            (self.top.join(folder).join(".gitignore"), self.prefix[folder.len()..].trim_start_matches('/').to_owned())
        });
        above.chain([(self.common_folder.join("info/exclude"), self.prefix.clone())]).collect()
    }

    fn untracked(&self) -> &Result<Listing> {
        self.untracked.get_or_init(|| {
            let output = locked(&self.search).take().map(Call::finish).transpose()?.unwrap_or_default();
            Ok(String::from_utf8_lossy(&output).split_terminator('\0').collect())
        })
    }
}

impl Tree for WorkTree {
    fn listing(&self) -> &Listing {
        &self.tracked
    }

    fn late_listing(&self) -> &Listing {
        self.untracked().as_ref().unwrap_or(Listing::empty())
    }

    fn entry(&self, path: &str) -> Option<Entry> {
        let entry = self.disk.entry(path)?;
        // Windows has no execute bit, and git may check a link out as a file that holds its target.
        match self
            .index_entry(path)
            .map(|staged| staged.mode)
            .filter(|_| cfg!(windows) && matches!(entry, Entry::File { .. }))
        {
            Some(Mode::SYMLINK) => {
                Some(Entry::Link(String::from_utf8_lossy(&self.disk.bytes(path).ok()?).into_owned()))
            }
            Some(mode) => Some(Entry::File { executable: mode == Mode::FILE_EXECUTABLE }),
            None => Some(entry),
        }
    }

    fn children(&self, folder: &str) -> Vec<String> {
        self.disk.children(folder)
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.disk.bytes(path)
    }

    fn trouble(&self) -> Option<Error> {
        self.untracked().as_ref().err().cloned()
    }
}

fn git_folder(top: &Path) -> Option<PathBuf> {
    let marker = top.join(".git");
    if marker.join("HEAD").is_file() { Some(marker) } else { pointer(&marker, "gitdir:") }
}

/// The folder that one of git's one-line pointer files names.
fn pointer(file: &Path, label: &str) -> Option<PathBuf> {
    let text = file.is_file().then(|| std::fs::read_to_string(file).ok())??;
    Some(file.parent()?.join(text.strip_prefix(label)?.trim()))
}

fn read_index(git_folder: &Path, common_folder: &Path) -> Result<gix_index::File> {
    let settings = std::fs::read_to_string(common_folder.join("config")).unwrap_or_default().to_ascii_lowercase();
    let is_sha256 = settings.lines().any(|line| line.trim().starts_with("objectformat") && line.contains("sha256"));
    let hash = if is_sha256 { gix_hash::Kind::Sha256 } else { gix_hash::Kind::Sha1 };
    // One thread, because git is busy on another; no checksum, because git reads the same file.
    let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
    gix_index::File::at_or_default(git_folder.join("index"), hash, true, options).map_err(|error| {
        Error::new(format!("cannot read the git index: {error}"))
            .with_help("Run `git status` to see what git makes of it.")
    })
}

fn list_tracked(index: &gix_index::File, prefix: &str) -> Listing {
    let entries =
        if prefix.is_empty() { index.entries() } else { index.prefixed_entries(prefix.into()).unwrap_or_default() };
    let path = |entry: &gix_index::Entry| {
        let bytes = &entry.path(index)[prefix.len()..];
        let path = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
        if entry.mode.is_submodule() { path + "/" } else { path }
    };
    entries.iter().map(path).collect()
}
