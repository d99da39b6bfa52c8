//! One view of a file tree: a git work tree, a plain folder, a git revision, or files in memory.

mod folder;
pub mod git;
mod history;
mod ignore;
mod listing;
mod memory;
mod revision;
mod tracked;
mod untracked;
mod work_tree;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::{fmt, io};

use rustc_hash::FxHashMap;

pub use self::history::History;
use self::ignore::IgnoreRules;
pub use self::listing::Listing;
pub use self::revision::{Edit, Fork, Revision, Touch, Version};
pub use self::work_tree::WorkTree;
use crate::error::{Error, Result};
use crate::text::{Source, paths};

pub const MAX_FILE_BYTES: u64 = 32 << 20;
const MAX_LINK_HOPS: usize = 32;

/// What stands at a path, with links not followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    File {
        executable: bool,
    },
    Folder,
    Link(String),
    /// A pipe, socket or device.
    Special,
}

/// Where a snapshot's files come from. Paths are relative, and lead through no link.
pub trait Tree: Send + Sync {
    /// The files that are known at once.
    fn listing(&self) -> &Listing;

    /// The files that take time to find, which are a work tree's untracked ones.
    fn late_listing(&self) -> &Listing {
        Listing::empty()
    }

    /// What stands at `path`, even if it is ignored.
    fn entry(&self, path: &str) -> Option<Entry>;

    /// The names in `folder`, ignored ones included.
    fn children(&self, folder: &str) -> Vec<String> {
        self.listing().children(folder).map(str::to_owned).collect()
    }

    /// The content of a regular file, refused unread when it is over [`MAX_FILE_BYTES`].
    fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError>;

    /// Why the listing is incomplete, if it is.
    fn trouble(&self) -> Option<Error> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    Missing,
    DanglingLink(String),
    EscapingLink(String),
    NotRegular,
    TooLarge,
    Io(String),
}

/// Completes "`path` …".
impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => write!(formatter, "does not exist"),
            Self::DanglingLink(target) => write!(formatter, "is a link to {target:?}, which leads to no file"),
            Self::EscapingLink(target) => write!(formatter, "is a link to {target:?}, outside the repository's files"),
            Self::NotRegular => write!(formatter, "is not a regular file"),
            Self::TooLarge => write!(formatter, "is over the size limit of {} MiB", MAX_FILE_BYTES >> 20),
            Self::Io(reason) => write!(formatter, "cannot be opened: {reason}"),
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::Io(error.kind().to_string()) }
    }
}

/// What is not file content. It is gathered on demand, once, and serves both sides of a change.
pub struct Surroundings {
    /// The folder on disk, unless the files are in memory.
    pub root: Option<PathBuf>,
    pub work_tree: Option<Arc<WorkTree>>,
    pub history: History,
    ignore: IgnoreRules,
    tree: Arc<dyn Tree>,
    today: OnceLock<jiff::civil::Date>,
}

impl Surroundings {
    /// The date in UTC, so that a waiver expires at one moment everywhere.
    pub fn today(&self) -> jiff::civil::Date {
        *self.today.get_or_init(|| jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date())
    }

    /// Whether the ignore rules cover `path`, as a file or as a folder.
    pub fn is_ignored(&self, path: &str) -> bool {
        self.ignore.covers(&*self.tree, path)
    }

    /// Whether git tracks `path`. Files in memory count as tracked, and those of a plain folder do not.
    pub fn is_tracked(&self, path: &str) -> bool {
        (self.work_tree.is_some() || self.root.is_none()) && self.tree.listing().contains(path)
    }

    /// What stands at `path` in the live tree, even if it is ignored.
    pub fn entry(&self, path: &str) -> Option<Entry> {
        self.tree.entry(path)
    }

    /// The names in `folder` of the live tree, ignored ones included.
    pub fn children(&self, folder: &str) -> Vec<String> {
        self.tree.children(folder)
    }
}

type Reading = Arc<OnceLock<Result<Arc<Source>, ReadError>>>;

pub struct Snapshot {
    pub surroundings: Arc<Surroundings>,
    tree: Arc<dyn Tree>,
    entries: Arc<Mutex<FxHashMap<String, Option<Entry>>>>,
    sources: Arc<Mutex<FxHashMap<String, Reading>>>,
}

impl Snapshot {
    /// The files below `root`: those that git does not ignore or, outside a work tree, those of a pruned walk.
    pub fn open(root: &Path) -> Result<Self> {
        let root = dunce::canonicalize(root)
            .map_err(|error| Error::new(format!("`{}` {}", root.display(), ReadError::from(error))))?;
        Ok(match WorkTree::open(&root)?.map(Arc::new) {
            Some(work_tree) => Self::surrounded(work_tree.clone(), Some(root), Some(work_tree)),
            None => Self::folder(root),
        })
    }

    /// A folder read without git, and walked only if its listing is asked for.
    pub fn folder(root: PathBuf) -> Self {
        Self::surrounded(Arc::new(folder::Folder::new(root.clone())), Some(root), None)
    }

    pub fn memory<P: Into<String>, T: Into<Vec<u8>>>(files: impl IntoIterator<Item = (P, T)>) -> Self {
        let files = files.into_iter().map(|(path, text)| (path.into(), text.into()));
        Self::surrounded(Arc::new(memory::Memory::new(files.collect())), None, None)
    }

    /// Other files in the same surroundings: an earlier revision, or these files with unsaved edits.
    pub fn with_tree(&self, tree: Arc<dyn Tree>) -> Self {
        Self { surroundings: self.surroundings.clone(), tree, entries: Arc::default(), sources: Arc::default() }
    }

    fn surrounded(tree: Arc<dyn Tree>, root: Option<PathBuf>, work_tree: Option<Arc<WorkTree>>) -> Self {
        let surroundings = Surroundings {
            root,
            history: History::new(work_tree.clone()),
            ignore: IgnoreRules::new(work_tree.as_ref().map(|tree| tree.outer_ignore_files()).unwrap_or_default()),
            work_tree,
            tree: tree.clone(),
            today: OnceLock::new(),
        };
        Self { surroundings: Arc::new(surroundings), tree, entries: Arc::default(), sources: Arc::default() }
    }

    pub fn tree(&self) -> &Arc<dyn Tree> {
        &self.tree
    }

    /// Why what was read from this snapshot may be incomplete. A run must ask before it passes.
    pub fn trouble(&self) -> Option<Error> {
        self.tree.trouble().or_else(|| self.surroundings.history.trouble())
    }

    /// The listings, the slow one last and awaited only when it is reached.
    pub fn listings(&self) -> impl Iterator<Item = &Listing> {
        std::iter::once(self.tree.listing()).chain(std::iter::once_with(|| self.tree.late_listing()))
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.listings().flat_map(Listing::files)
    }

    pub fn files_below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.listings().flat_map(move |listing| listing.below(folder)).filter(|path| !path.ends_with('/'))
    }

    /// The files and folders whose last component is `name`, in any letter case.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.listings().flat_map(move |listing| listing.named(name))
    }

    /// The names in `folder`, ignored ones included, sorted.
    pub fn children(&self, folder: &str) -> Vec<String> {
        let mut names = self.resolve(folder).map(|folder| self.tree.children(&folder)).unwrap_or_default();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Whether `path` is a listed file or a folder that holds one, and is still there.
    pub fn exists(&self, path: &str) -> bool {
        let is_listed = |path: &str| self.listings().any(|listing| listing.contains(path) || listing.has_folder(path));
        let is_behind_link = || paths::ancestors(path).skip(1).any(|folder| self.tree.listing().contains(folder));
        path.is_empty()
            || (is_listed(path) && self.entry(path).is_some())
            || (is_behind_link() && self.resolve(path).is_ok_and(|target| is_listed(&target)))
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.exists(path) && !self.is_folder(path)
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.resolve(path).is_ok_and(|target| target.is_empty() || self.entry(&target) == Some(Entry::Folder))
    }

    /// Whether the listing cannot say if `path` exists: it is ignored, is an empty folder, or lies in a submodule.
    pub fn is_out_of_sight(&self, path: &str) -> bool {
        self.surroundings.is_ignored(path)
            || (self.entry(path) == Some(Entry::Folder) && !self.exists(path))
            || self.listings().any(|listing| listing.is_in_unlisted_folder(path))
            || matches!(self.resolve(path), Err(ReadError::EscapingLink(_)))
    }

    /// What stands at `path`, even if it is ignored. Only a link in the last component is left unfollowed.
    pub fn entry(&self, path: &str) -> Option<Entry> {
        let folder = self.resolve(paths::parent(path)).ok()?;
        self.direct_entry(&paths::join(&folder, paths::file_name(path))?)
    }

    fn direct_entry(&self, path: &str) -> Option<Entry> {
        if let Some(known) = locked(&self.entries).get(path) {
            return known.clone();
        }
        let entry = self.tree.entry(path);
        locked(&self.entries).insert(path.to_owned(), entry.clone());
        entry
    }

    /// `path` with every link followed. It never leads out of the root or into `.git`.
    pub fn resolve(&self, path: &str) -> Result<String, ReadError> {
        let mut pending: Vec<String> = path.rsplit('/').map(str::to_owned).collect();
        let (mut resolved, mut last_link, mut hops) = (String::new(), None::<String>, 0);
        let escaping = |link: Option<String>| link.map_or(ReadError::Missing, ReadError::EscapingLink);
        while let Some(name) = pending.pop() {
            let is_foreign = name.eq_ignore_ascii_case(".git") || (cfg!(windows) && name.contains(['\\', ':']));
            let Some(next) = paths::join(&resolved, &name).filter(|_| !is_foreign) else {
                return Err(escaping(last_link));
            };
            match if next.is_empty() { Some(Entry::Folder) } else { self.direct_entry(&next) } {
                Some(Entry::Link(target)) if hops < MAX_LINK_HOPS => {
                    let mut relative = target.clone();
                    if Path::new(&target).has_root() {
                        let inside =
                            self.surroundings.root.as_ref().and_then(|root| Path::new(&target).strip_prefix(root).ok());
                        relative = paths::from_native(inside.ok_or_else(|| escaping(Some(target.clone())))?);
                        resolved.clear();
                    }
                    pending.extend(relative.rsplit('/').map(str::to_owned));
                    (last_link, hops) = (Some(target), hops + 1);
                }
                None | Some(Entry::Link(_)) => {
                    let leaves = pending.iter().rev().try_fold(next, |path, name| paths::join(&path, name)).is_none();
                    return Err(if leaves {
                        escaping(last_link)
                    } else {
                        last_link.map_or(ReadError::Missing, ReadError::DanglingLink)
                    });
                }
                Some(_) => resolved = next,
            }
        }
        Ok(resolved)
    }

    /// The text of the file that `path` leads to, read once, under the path of the file itself.
    pub fn read(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        let target = self.resolve(path)?;
        let reading = locked(&self.sources).entry(target.clone()).or_default().clone();
        reading.get_or_init(|| Ok(Arc::new(Source::decode(&target, &self.resolved_bytes(&target)?)))).clone()
    }

    /// Like [`Snapshot::read`], but only for a listed file: nothing that is ignored is opened, even through a link.
    pub fn read_listed(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        if !self.exists(path) {
            return Err(ReadError::Missing);
        }
        let target = self.resolve(path)?;
        if self.exists(&target) { self.read(&target) } else { Err(ReadError::EscapingLink(target)) }
    }

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.resolved_bytes(&self.resolve(path)?)
    }

    fn resolved_bytes(&self, target: &str) -> Result<Vec<u8>, ReadError> {
        match self.direct_entry(target) {
            Some(Entry::File { .. }) => self.tree.bytes(target),
            _ => Err(ReadError::NotRegular),
        }
    }
}

/// Our caches stay valid whatever became of the thread that last held them.
pub fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
