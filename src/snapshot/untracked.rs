//! Spares a small, clean work tree the cost of starting git.

use std::path::Path;

use walkdir::WalkDir;

use super::ignore::IgnoreRules;
use super::{Listing, Tree};
use crate::text::paths;

/// An index of this size holds about a thousand files. Past it, git searches faster than we could rule a search out.
pub(super) const SMALL_INDEX_BYTES: u64 = 128 << 10;

/// Whether git could find an untracked file below `root`.
///
/// The user's own ignore rules can only hide more, so if the repository's rules leave nothing, git would list nothing.
pub(super) fn may_exist(root: &Path, disk: &dyn Tree, tracked: &Listing, ignore: &IgnoreRules) -> bool {
    let mut walk = WalkDir::new(root).min_depth(1).into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { return true };
        let path = paths::from_native(entry.path().strip_prefix(root).unwrap_or(entry.path()));
        let is_folder = entry.file_type().is_dir();
        let is_submodule = || is_folder && tracked.contains(&format!("{path}/"));
        if (if is_folder { tracked.has_folder(&path) } else { tracked.contains(&path) }) && !is_submodule() {
            continue;
        }
        if path != ".git" && !is_submodule() && !ignore.names(disk, &path, is_folder) {
            return true;
        }
        if is_folder {
            walk.skip_current_dir();
        }
    }
    false
}
