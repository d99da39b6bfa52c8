//! Remembers the commit that each session began at, in the git folder, where no commit or listing sees it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::engine::Target;
use crate::snapshot::Snapshot;

const FOLDER: &str = "harness-lint-sessions";
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const LONGEST_NAME: usize = 200;

pub enum Start {
    At(String),
    BeforeAnyCommit,
}

pub struct Session {
    file: PathBuf,
}

impl Session {
    pub fn of(target: &Target, id: Option<&str>) -> Option<Self> {
        // A snapshot knows where a linked work tree keeps its git folder, but opening one starts git.
        let elsewhere = || Some(target.snapshot().ok()?.surroundings.work_tree.as_ref()?.git_folder.clone());
        let usual =
            Some(target.folder.join(".git")).filter(|folder| folder.symlink_metadata().is_ok_and(|it| it.is_dir()));
        let folder = usual.or_else(elsewhere)?.join(FOLDER);
        let name: String = utf8_percent_encode(id?, NON_ALPHANUMERIC).flat_map(str::chars).take(LONGEST_NAME).collect();
        Some(Self { file: folder.join(format!("session-{name}")) })
    }

    /// A session that `continues` keeps the commit that it first had.
    pub fn begin(&self, snapshot: &Snapshot, continues: bool) {
        let Some(folder) = self.file.parent().filter(|_| !continues || self.start().is_none()) else { return };
        forget_old(folder);
        // Where git's folder is read-only, Stop compares with HEAD.
        let _ = fs::create_dir_all(folder)
            .and_then(|()| fs::write(&self.file, snapshot.surroundings.history.head().unwrap_or_default()));
    }

    pub fn start(&self) -> Option<Start> {
        match fs::read_to_string(&self.file).ok()? {
            commit if commit.is_empty() => Some(Start::BeforeAnyCommit),
            commit => commit.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(Start::At(commit)),
        }
    }
}

fn forget_old(folder: &Path) {
    let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    let is_ours = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"session-");
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_ours) {
        if age(&entry).is_some_and(|age| age > KEPT_FOR) {
            // Another session may have been quicker.
            let _ = fs::remove_file(entry.path());
        }
    }
}
