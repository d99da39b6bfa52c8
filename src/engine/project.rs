//! From the paths that a user gives to roots with their snapshots and policies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::finding::Level;
use crate::model::{Harness, Reading};
use crate::policy::{POLICY_FILES, Policy};
use crate::snapshot::{ReadError, Snapshot};
use crate::text::paths;

/// A root, and the files in it that the report is limited to.
#[derive(Clone, Debug)]
pub struct Target {
    pub folder: PathBuf,
    /// The root as the user would write it.
    pub label: String,
    pub named: Vec<String>,
    /// Rules that cannot reach this level are not run.
    pub least: Level,
}

#[derive(Clone)]
pub struct Project {
    /// The root as the user would write it.
    pub root: String,
    pub snapshot: Arc<Snapshot>,
    pub policy: Arc<Policy>,
    /// If there are any, the report is limited to these files.
    pub named: Vec<String>,
    /// Rules that cannot reach this level are not run.
    pub least: Level,
}

/// The nearest folder at or above `start` with a policy file or `.git`.
pub fn find_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| {
        POLICY_FILES.iter().chain(&[".git"]).any(|marker| folder.join(marker).symlink_metadata().is_ok())
    })
}

impl Target {
    /// The root that the current folder belongs to.
    pub fn here() -> Result<Self> {
        let here = current_folder()?;
        Ok(Self::below(find_root(&here).unwrap_or(&here), &here))
    }

    /// A folder is a root. Named files are grouped under theirs.
    pub fn from_paths(given: &[PathBuf]) -> Result<Vec<Self>> {
        if given.is_empty() {
            return Ok(vec![Self::here()?]);
        }
        let mut targets = indexmap::IndexMap::<PathBuf, Self>::new();
        for path in given {
            let target = Self::from_path(path)?;
            match targets.get_mut(&target.folder) {
                Some(held) if held.named.is_empty() || target.named.is_empty() => held.named.clear(),
                Some(held) => held.named.extend(target.named),
                None => drop(targets.insert(target.folder.clone(), target)),
            }
        }
        Ok(targets.into_values().collect())
    }

    pub fn from_path(path: &Path) -> Result<Self> {
        let missing = |error| Error::new(format!("`{}` {}", path.display(), ReadError::from(error)));
        if path.is_dir() {
            let written = paths::from_native(path);
            let label = Some(written.trim_end_matches('/')).filter(|label| !label.is_empty()).unwrap_or("/").to_owned();
            return Ok(Self {
                folder: dunce::canonicalize(path).map_err(missing)?,
                label,
                named: Vec::new(),
                least: Level::Advice,
            });
        }
        path.symlink_metadata().map_err(missing)?;
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let file = dunce::canonicalize(parent).map_err(missing)?.join(path.file_name().unwrap_or_default());
        let folders = || file.ancestors().skip(1);
        let root =
            folders().next().and_then(find_root).or_else(|| folders().find(|folder| !folder.ends_with(".claude")));
        let mut target = Self::below(root.unwrap_or(&file), &current_folder()?);
        target.named.push(paths::from_native(file.strip_prefix(&target.folder).unwrap_or(&file)));
        Ok(target)
    }

    fn below(root: &Path, here: &Path) -> Self {
        let label = match (root.strip_prefix(here), here.strip_prefix(root)) {
            _ if root == here => ".".to_owned(),
            (Ok(down), _) => paths::from_native(down),
            (_, Ok(up)) => vec![".."; up.components().count()].join("/"),
            _ => paths::from_native(root),
        };
        Self { folder: root.to_owned(), label, named: Vec::new(), least: Level::Advice }
    }

    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        Snapshot::open(&self.folder).map(Arc::new)
    }

    /// `organisation` is the preset or file given with `--policy`.
    pub fn open(&self, organisation: Option<&str>) -> Result<Project> {
        Ok(Project {
            root: self.label.clone(),
            named: self.named.clone(),
            least: self.least,
            ..Project::new(self.snapshot()?, organisation)?
        })
    }
}

fn current_folder() -> Result<PathBuf> {
    dunce::canonicalize(".").map_err(|error| Error::new(format!("the current folder {}", ReadError::from(error))))
}

impl Project {
    /// All of `snapshot` under its own policy. `organisation` is the preset or file given with `--policy`.
    pub fn new(snapshot: Arc<Snapshot>, organisation: Option<&str>) -> Result<Self> {
        let policy = Arc::new(Policy::load(&snapshot, organisation)?);
        Ok(Self { root: ".".to_owned(), snapshot, policy, named: Vec::new(), least: Level::Advice })
    }

    /// The model, for a command that runs no rules and must still not answer from half a listing.
    pub fn whole_harness(&self) -> Result<Arc<Harness>> {
        let reading = Reading { named: self.named.clone(), ..Reading::clone(&self.policy.reading) };
        let harness = Arc::new(Harness::read(&self.snapshot, &reading));
        self.snapshot.trouble().map_or(Ok(harness), Err)
    }
}
