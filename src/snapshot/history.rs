//! What the commits before the work tree say.

use std::io::BufRead;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};

use rustc_hash::{FxHashMap, FxHashSet};

use super::git::Call;
use super::{Tree, WorkTree, locked};
use crate::error::{Error, Result};

/// Starting a process blocks its thread for as long as parsing a small harness takes.
type Starting = JoinHandle<Result<Option<Call>>>;

/// Outside a work tree there is no history, and every answer is "unknown".
pub struct History {
    work_tree: Option<Arc<WorkTree>>,
    /// The one walk that was started ahead of its question, until that is asked.
    begun: OnceLock<(String, Mutex<Option<Starting>>)>,
    ages: Mutex<FxHashMap<(String, usize), bool>>,
    trouble: OnceLock<Error>,
}

impl History {
    pub(super) fn new(work_tree: Option<Arc<WorkTree>>) -> Self {
        Self { work_tree, begun: OnceLock::new(), ages: Mutex::default(), trouble: OnceLock::new() }
    }

    pub(super) fn trouble(&self) -> Option<Error> {
        self.trouble.get().cloned()
    }

    /// The commit that is checked out, unless there is no git or no commit yet.
    pub fn head(&self) -> Option<String> {
        let answer = self.work_tree.as_ref()?.git.run(&["rev-parse", "--verify", "--quiet", "HEAD"]);
        Some(String::from_utf8(answer.ok()?).ok()?.trim().to_owned())
    }

    /// Starts git on what [`History::is_older_than`] will ask, so that it runs beside other work. Only the first call counts.
    pub fn begin_dating(&self, path: &str) {
        let (Some(tree), own_path) = (self.work_tree.clone(), path.to_owned()) else { return };
        let start = || thread::Builder::new().spawn(move || walk(&tree, &own_path)).ok();
        self.begun.get_or_init(|| (path.to_owned(), Mutex::new(start())));
    }

    /// Whether more than `commits` commits have landed since `path` last changed. Uncommitted work is a change.
    pub fn is_older_than(&self, path: &str, commits: usize) -> bool {
        let mut ages = locked(&self.ages);
        *ages.entry((path.to_owned(), commits)).or_insert_with(|| {
            let begun = self.begun.get().filter(|(begun, _)| begun == path).and_then(|(_, walk)| locked(walk).take());
            let started =
                begun.and_then(|starting| starting.join().ok()).or_else(|| Some(walk(self.work_tree.as_ref()?, path)));
            let Some(mut walk) = started.and_then(|started| self.noted(started)).flatten() else { return false };
            // Each commit prints an "@" line, and then a line that ends in a tab and the path for each file.
            let ending = format!("\t{path}");
            let lines = walk.output().into_iter().flat_map(|output| output.split(b'\n')).map_while(|line| line.ok());
            let mut seen = 0;
            for line in lines {
                seen += usize::from(line == b"@");
                if line.ends_with(ending.as_bytes()) {
                    return false;
                } else if seen > commits.saturating_add(1) {
                    return !self.has_uncommitted_edits(path);
                }
            }
            // The output ended early: the history is short, or git failed.
            self.noted(walk.finish());
            false
        })
    }

    /// Those of `hashes` that name no object. A shallow clone cannot tell, and names none.
    pub fn unknown_commits<'a>(&self, hashes: &[&'a str]) -> FxHashSet<&'a str> {
        let Some(tree) = self.work_tree.as_ref().filter(|tree| !hashes.is_empty() && !tree.is_shallow()) else {
            return FxHashSet::default();
        };
        let answers = self.noted(tree.git.run_with_input(&["cat-file", "--batch-check"], hashes.join("\n").as_bytes()));
        let answers = answers.unwrap_or_default();
        let paired = hashes.iter().zip(answers.split(|&byte| byte == b'\n'));
        paired.filter(|(_, answer)| answer.ends_with(b" missing")).map(|(hash, _)| *hash).collect()
    }

    fn has_uncommitted_edits(&self, path: &str) -> bool {
        let Some(tree) = &self.work_tree else { return false };
        let committed = tree.git.run(&["cat-file", "blob", &format!("HEAD:./{path}")]).ok();
        let without_returns = |bytes: Vec<u8>| bytes.into_iter().filter(|&byte| byte != b'\r').collect::<Vec<_>>();
        committed.map(without_returns) != tree.bytes(path).ok().map(without_returns)
    }

    fn noted<T>(&self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| drop(self.trouble.set(error.clone()))).ok()
    }
}

/// Lists the commits of the root, newest first, if `path` is tracked.
fn walk(tree: &WorkTree, path: &str) -> Result<Option<Call>> {
    let options = "log --full-history --no-merges --format=tformat:@ --raw --root --relative --no-renames --no-follow \
                       --no-color --no-ext-diff --no-textconv --ignore-missing HEAD";
    // Where the root is a subfolder, commits to other projects are not its own.
    let commits = if tree.prefix.is_empty() { &["--sparse", "--", path][..] } else { &["--", "."] };
    tree.listing()
        .contains(path)
        .then(|| tree.git.start(&options.split(' ').chain(commits.iter().copied()).collect::<Vec<_>>()))
        .transpose()
}
