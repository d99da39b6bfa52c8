//! A git work tree. Tracked files come straight from the index, while git looks for the untracked ones.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use gix_hash::ObjectId;
use gix_index::entry::{Flags, Mode, Stat, stat};
use rayon::prelude::*;

use super::folder::Folder;
use super::git::{Call, Git};
use super::ignore::{IgnoreRules, OuterFile};
use super::{Entry, Listing, ReadError, Tree, locked, untracked};
use crate::error::{Error, Result};
use crate::text::paths;

/// What git records of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blob {
    pub mode: Mode,
    pub id: ObjectId,
}

impl Blob {
    /// Whether it is a file or a link, and not a submodule.
    pub fn has_content(&self) -> bool {
        matches!(self.mode, Mode::FILE | Mode::FILE_EXECUTABLE | Mode::SYMLINK)
    }
}

const UNTRACKED_SEARCH: [&str; 4] = ["ls-files", "-z", "--others", "--exclude-standard"];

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
        let is_small =
            git_folder.join("index").metadata().is_ok_and(|index| index.len() < untracked::SMALL_INDEX_BYTES);
        let search = (!is_small).then(|| git.start(&UNTRACKED_SEARCH)).transpose()?;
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
        let tree = Self {
            git,
            top: top.to_owned(),
            prefix,
            git_folder,
            common_folder,
            index,
            disk: Folder::new(root.to_owned()),
            tracked,
            search: Mutex::new(search),
            untracked: OnceLock::new(),
        };
        if is_small
            && untracked::may_exist(root, &tree.disk, &tree.tracked, &IgnoreRules::new(tree.outer_ignore_files()))
        {
            *locked(&tree.search) = Some(tree.git.start(&UNTRACKED_SEARCH)?);
        }
        Ok(Some(tree))
    }

    pub fn is_shallow(&self) -> bool {
        self.common_folder.join("shallow").exists()
    }

    pub fn index_entry(&self, path: &str) -> Option<&gix_index::Entry> {
        self.index.entry_by_path(format!("{}{path}", self.prefix).as_str().into())
    }

    pub(super) fn staged(&self, path: &str) -> Option<Blob> {
        self.index_entry(path).map(|entry| Blob { mode: entry.mode, id: entry.id })
    }

    /// Whether a sparse checkout keeps `path` off the disk.
    pub(super) fn is_left_out(&self, path: &str) -> bool {
        self.index_entry(path).is_some_and(|entry| entry.flags.contains(Flags::SKIP_WORKTREE))
    }

    /// Whether the disk has the content of `blob` at `path`. The file is read only if the index cannot vouch for it.
    pub(super) fn holds(&self, path: &str, blob: Blob) -> bool {
        let staged = self.index_entry(path);
        if !blob.has_content() {
            return staged.is_some_and(|entry| entry.id == blob.id);
        }
        if let Some(entry) = staged.filter(|entry| self.is_settled(entry)) {
            return entry.id == blob.id && (entry.mode == Mode::SYMLINK) == (blob.mode == Mode::SYMLINK);
        }
        let is_real = |folder: &str| folder.is_empty() || self.disk.entry(folder) == Some(Entry::Folder);
        let bytes = match self.entry(path).filter(|_| paths::ancestors(paths::parent(path)).all(is_real)) {
            Some(Entry::Link(target)) if blob.mode == Mode::SYMLINK => Some(target.into_bytes()),
            Some(Entry::File { .. }) if blob.mode != Mode::SYMLINK => self.disk.bytes(path).ok(),
            _ => None,
        };
        bytes.is_some_and(|mut bytes| {
            // Git may have added the carriage returns when it checked the file out.
            is_content_of(&bytes, blob.id)
                || (bytes.contains(&b'\r') && {
                    bytes.retain(|&byte| byte != b'\r');
                    is_content_of(&bytes, blob.id)
                })
        })
    }

    /// The tracked paths that may differ from what the index records.
    pub(super) fn unsettled_paths(&self) -> Vec<&str> {
        let entries = entries_below(&self.index, &self.prefix).par_iter().with_min_len(512);
        let unsettled =
            entries.filter(|entry| !entry.mode.is_submodule() && !entry.mode.is_sparse() && !self.is_settled(entry));
        unsettled.filter_map(|entry| str::from_utf8(&entry.path(&self.index)[self.prefix.len()..]).ok()).collect()
    }

    /// Whether the file's stat data are those in the index, and older than the index, so that no edit can hide in them.
    fn is_settled(&self, entry: &gix_index::Entry) -> bool {
        let options = stat::Options { use_nsec: entry.stat.mtime.nsecs != 0, ..Default::default() };
        let on_disk = || {
            let path = self.top.join(str::from_utf8(entry.path(&self.index)).ok()?);
            Stat::from_fs(&gix_index::fs::Metadata::from_path_no_follow(&path).ok()?).ok()
        };
        !entry.stat.is_racy(self.index.timestamp(), options)
            && on_disk().is_some_and(|it| it.matches(&entry.stat, options))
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

fn is_content_of(bytes: &[u8], id: ObjectId) -> bool {
    let mut hasher = gix_hash::hasher(id.kind());
    hasher.update(format!("blob {}\0", bytes.len()).as_bytes());
    hasher.update(bytes);
    hasher.try_finalize().is_ok_and(|hash| hash == id)
}

fn entries_below<'a>(index: &'a gix_index::File, prefix: &str) -> &'a [gix_index::Entry] {
    if prefix.is_empty() { index.entries() } else { index.prefixed_entries(prefix.into()).unwrap_or_default() }
}

fn list_tracked(index: &gix_index::File, prefix: &str) -> Listing {
    let path = |entry: &gix_index::Entry| {
        let bytes = &entry.path(index)[prefix.len()..];
        let path = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
        if entry.mode.is_submodule() { path + "/" } else { path }
    };
    entries_below(index, prefix).iter().map(path).collect()
}
