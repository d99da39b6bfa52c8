//! Finds where HEAD and another revision part ways.

use std::sync::Arc;

use gix_hash::ObjectId;

use super::{Revision, raw};
use crate::error::{Error, Result};
use crate::snapshot::git::Call;
use crate::snapshot::{Snapshot, WorkTree};

/// A revision, and its merge base with HEAD.
#[derive(Clone)]
pub struct Fork {
    /// The revision as the user wrote it.
    pub name: String,
    pub base: Arc<Revision>,
    /// The revision itself, which is the merge base until it moves on.
    pub tip: ObjectId,
}

impl Snapshot {
    /// The tree of the merge base of HEAD and `revision`, in the same surroundings.
    pub fn at_merge_base(&self, revision: &str) -> Result<Snapshot> {
        Ok(self.with_tree(self.fork(revision)?.base))
    }

    pub fn fork(&self, revision: &str) -> Result<Fork> {
        let work_tree = self.surroundings.work_tree.clone().ok_or_else(|| {
            Error::new(format!("cannot compare with `{revision}`: git tracks nothing in this folder"))
                .with_help("`--base` needs a git repository. Run without it to lint the files as they are.")
        })?;
        if revision.is_empty() || revision.starts_with(['-', '^']) || revision.contains("..") {
            return Err(Error::new(format!("`{revision}` is not one revision"))
                .with_help("Give `--base` a branch, tag or commit, such as `origin/main`."));
        }
        // Both calls find the merge base, so that neither waits for the other.
        let commits = work_tree.git.start(&["rev-parse", &format!("{revision}^{{commit}}...HEAD"), "--"])?;
        let difference = compare(&work_tree, &["--merge-base", revision])?;
        let answer = commits.finish().map_err(|error| unknown(&work_tree, revision, error))?;
        let (tip, base) = match ids(&answer)[..] {
            [_head, tip, base, ..] => (tip, base),
            _ => return Err(unrelated(&work_tree, revision)),
        };
        // While a merge waits for its commit, the work tree already holds what it brings.
        let merged = match work_tree.git_folder.join("MERGE_HEAD").is_file() {
            true => ids(&work_tree.git.run(&["merge-base", &tip.to_string(), "HEAD", "MERGE_HEAD"])?).pop(),
            false => None,
        };
        let (base, output) = match (merged, difference.finish()) {
            (None, Ok(output)) => (base, output),
            // `--merge-base` refuses to choose among several.
            _ => (merged.unwrap_or(base), compare(&work_tree, &[&merged.unwrap_or(base).to_string()])?.finish()?),
        };
        let base = Arc::new(Revision::new(base, work_tree, self.surroundings.clone(), old_sides(&output)));
        Ok(Fork { name: revision.to_owned(), base, tip })
    }
}

impl Fork {
    /// The tree of the revision itself, if that is not the merge base.
    pub fn moved_tip(&self) -> Result<Option<Arc<Revision>>> {
        let Revision { work_tree, surroundings, commit, .. } = &*self.base;
        if self.tip == *commit {
            return Ok(None);
        }
        let output = compare(work_tree, &[&self.tip.to_string()])?.finish()?;
        Ok(Some(Arc::new(Revision::new(self.tip, work_tree.clone(), surroundings.clone(), old_sides(&output)))))
    }
}

/// Compares a commit with the index alone. A comparison with the work tree would run the repository's filters.
fn compare(work_tree: &WorkTree, commit: &[&str]) -> Result<Call> {
    work_tree.git.start(&[&["diff-index", "--cached"], &raw::OPTIONS[..], commit, &["--"]].concat())
}

fn old_sides<T: FromIterator<(String, Option<super::Blob>)>>(output: &[u8]) -> T {
    raw::parse(output).into_iter().map(|version| (version.path, version.old)).collect()
}

fn ids(output: &[u8]) -> Vec<ObjectId> {
    let id = |line: &[u8]| ObjectId::from_hex(line.strip_prefix(b"^").unwrap_or(line).trim_ascii()).ok();
    output.split(|&byte| byte == b'\n').filter_map(id).collect()
}

fn unknown(work_tree: &WorkTree, revision: &str, error: Error) -> Error {
    let exists = |name: &str| work_tree.git.run(&["rev-parse", "--verify", &format!("{name}^{{commit}}")]).is_ok();
    if work_tree.git.run(&["rev-parse", "--git-dir"]).is_err() || (exists(revision) && exists("HEAD")) {
        return error;
    }
    if !exists("HEAD") {
        return Error::new(format!("cannot compare with `{revision}`: this branch has no commit yet"))
            .with_help("Commit first, or run without `--base`.");
    }
    let remote = format!("origin/{revision}");
    let help = match exists(&remote) {
        true => format!("Did you mean `{remote}`?"),
        false if work_tree.is_shallow() => deepen(revision),
        false => format!("Check the name, or fetch it: `git fetch{}`.", refspec(revision)),
    };
    Error::new(format!("this clone has no commit `{revision}`")).with_help(help)
}

fn unrelated(work_tree: &WorkTree, revision: &str) -> Error {
    Error::new(format!("this clone has no commit that HEAD and `{revision}` share")).with_help(
        match work_tree.is_shallow() {
            true => deepen(revision),
            false => "Their histories are unrelated. Give `--base` the branch that this one started from.".to_owned(),
        },
    )
}

fn deepen(revision: &str) -> String {
    let use_remote = match branch(revision) {
        Some(branch) if branch == revision => format!(" and compare with `origin/{branch}`"),
        _ => String::new(),
    };
    format!(
        "The clone is shallow. Run `git fetch --unshallow{}`{use_remote}. \
         In GitHub Actions, give actions/checkout `fetch-depth: 0`. In GitLab CI, set `GIT_DEPTH: 0`.",
        refspec(revision)
    )
}

/// What to add to `git fetch`, since a clone of one branch fetches no other unless it is named.
fn refspec(revision: &str) -> String {
    match branch(revision) {
        Some(branch) => format!(" origin +refs/heads/{branch}:refs/remotes/origin/{branch}"),
        None if is_hash(revision) => format!(" origin {revision}"),
        None => String::new(),
    }
}

/// The branch that `revision` names, if it is plain enough to stand in a command.
fn branch(revision: &str) -> Option<&str> {
    let name = revision.trim_start_matches("refs/remotes/").trim_start_matches("origin/");
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_./".contains(it));
    (is_plain && name != "HEAD" && !is_hash(name)).then_some(name)
}

fn is_hash(revision: &str) -> bool {
    ObjectId::from_hex(revision.as_bytes()).is_ok()
}
