//! A work tree as it would be if git found nothing untracked.

use std::sync::Arc;

use super::{Entry, Listing, ReadError, Snapshot, Tree};

/// With fewer files, git's search is over before there is much to overlap with it.
const LARGE_TREE: usize = 2000;

struct Tracked(Arc<dyn Tree>);

impl Tree for Tracked {
    fn listing(&self) -> &Listing {
        self.0.listing()
    }

    fn entry(&self, path: &str) -> Option<Entry> {
        self.0.entry(path)
    }

    fn children(&self, folder: &str) -> Vec<String> {
        self.0.children(folder)
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.0.bytes(path)
    }
}

impl Snapshot {
    /// Does `work` on this snapshot without waiting for git to search a large work tree for untracked files.
    ///
    /// It is done on the tracked files meanwhile, and done again, with every file already read, if there were others.
    pub fn hastily<T>(self: &Arc<Self>, work: impl Fn(&Arc<Self>) -> T) -> T {
        let is_live = self.surroundings.work_tree.is_some() && Arc::ptr_eq(&self.tree, &self.surroundings.tree);
        if is_live && self.tree.listing().len() > LARGE_TREE {
            let (entries, sources) = (self.entries.clone(), self.sources.clone());
            let early =
                work(&Arc::new(Self { entries, sources, ..self.with_tree(Arc::new(Tracked(self.tree.clone()))) }));
            if self.tree.late_listing().is_empty() && self.tree.trouble().is_none() {
                return early;
            }
        }
        work(self)
    }
}
