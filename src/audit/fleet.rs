//! Audits many repositories side by side, holding only a few of them in memory at once.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashSet;

use crate::engine::Target;
use crate::error::{Error, Result};
use crate::text::paths;

/// Each audit waits for git part of the time, so this many share a core.
const WORKERS_PER_CORE: usize = 2;

/// A repository that could not be audited.
pub struct Failure {
    pub root: String,
    pub error: Error,
}

/// Runs `audit` on each of `folders` once or, without any, on the root around the current folder. The results keep
/// their order, and `on_progress` is told how many of how many are done.
pub fn audit_each<T: Send + Sync>(
    folders: &[PathBuf],
    audit: impl Fn(&Target) -> Result<T> + Sync,
    on_progress: impl Fn(usize, usize) + Sync,
) -> Vec<Result<T, Failure>> {
    let targets = targets(folders);
    let results: Vec<_> = targets.iter().map(|_| OnceLock::new()).collect();
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for (index, (root, target)) in indices.map_while(|index| Some((index, targets.get(index)?))) {
            let result = target.as_ref().map_err(Error::clone).and_then(&audit);
            results[index].get_or_init(|| result.map_err(|error| Failure { root: root.clone(), error }));
            on_progress(done.fetch_add(1, Ordering::Relaxed) + 1, targets.len());
        }
    };
    // Not rayon: a thread of its pool that waits for one repository's rules would start on the next repository.
    let workers = std::thread::available_parallelism().map_or(1, NonZero::get) * WORKERS_PER_CORE;
    std::thread::scope(|scope| {
        for _ in 1..workers.min(targets.len()) {
            // If the system has no more threads, those that started do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

fn targets(folders: &[PathBuf]) -> Vec<(String, Result<Target>)> {
    if folders.is_empty() {
        return vec![(".".to_owned(), Target::here())];
    }
    let whole_root = |path: &PathBuf| match Target::from_path(path)? {
        target if target.named.is_empty() => Ok(target),
        _ => Err(Error::new(format!("`{}` is not a folder", path.display())).with_help("Give a repository's root.")),
    };
    let mut seen = FxHashSet::default();
    let targets = folders.iter().map(|path| (paths::from_native(path), whole_root(path)));
    targets.filter(|(_, target)| target.as_ref().ok().is_none_or(|it| seen.insert(it.folder.clone()))).collect()
}
