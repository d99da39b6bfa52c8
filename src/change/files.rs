//! The files that a change adds, edits, deletes or moves.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::words::wording;
use super::{Change, Pair, take_one, tally};
use crate::model::Harness;
use crate::policy::Waiver;
use crate::snapshot::{Edit, Touch};
use crate::text::{Source, paths};

impl Change {
    /// Every changed path, in order. It looks at each tracked file, so ask only when the answer matters.
    pub fn edits(&self) -> &[Edit] {
        if let Some(edits) = self.edits.get() {
            return edits;
        }
        // Outside the cell: a thread that waits for parallel work may take up another rule that asks for it.
        let edits = match &self.origin {
            Some(origin) => origin.fork.base.edits(),
            None => {
                let mut paths: Vec<_> = self.before.snapshot.files().chain(self.after.snapshot.files()).collect();
                paths.sort_unstable();
                paths.dedup();
                paths
                    .into_iter()
                    .filter_map(|path| Some(Edit { touch: self.touch(path)?, path: path.into() }))
                    .collect()
            }
        };
        self.edits.get_or_init(|| edits)
    }

    /// What the change does to the file at `path`.
    pub fn touch(&self, path: &str) -> Option<Touch> {
        if let Some(origin) = &self.origin {
            return origin.fork.base.touch(path);
        }
        match (self.before.snapshot.bytes(path).ok(), self.after.snapshot.bytes(path).ok()) {
            (old, new) if old == new => None,
            (None, _) => Some(Touch::Added),
            (_, None) => Some(Touch::Deleted),
            _ => Some(Touch::Modified),
        }
    }

    /// Gets the earlier versions of `paths` together, before they are read one by one.
    pub(super) fn prefetch<'a>(&self, paths: impl IntoIterator<Item = &'a str>) {
        if let Some(origin) = &self.origin {
            origin.fork.base.prefetch(paths);
        }
    }

    /// Divides today's inline waivers into those that were there before and those that the change adds.
    ///
    /// A comment that is moved to another line is added. One whose line is edited under it is not.
    pub fn partition_waivers(&self, inline: Vec<Waiver>) -> (Vec<Waiver>, Vec<Waiver>) {
        let old_paths: FxHashMap<_, _> = self.new_paths.iter().map(|(old, new)| (new.as_str(), old.as_str())).collect();
        let target = |waiver: &Waiver| waiver.line.map(|line| wording(waiver.origin.place().source.line(line)));
        let (mut kept, mut added) = (Vec::new(), Vec::new());
        for in_file in inline.chunk_by(|a, b| a.origin.path() == b.origin.path()) {
            let source = in_file[0].origin.place().source;
            let old_source = self.before.snapshot.read(old_paths.get(&*source.path).unwrap_or(&&*source.path));
            let mut old = old_source.map(|source| Waiver::inline(&source)).unwrap_or_default();
            old.retain(|waiver| !waiver.reason.is_empty());
            let lines: FxHashSet<_> = source.lines().map(wording).collect();
            let is_edited = |waiver: &&Waiver| target(waiver).is_some_and(|line| !lines.contains(&line));
            let mut by_line = tally(old.iter().map(|it| (&it.rule, target(it))));
            let mut by_reason = tally(old.iter().filter(is_edited).map(|it| (&it.rule, &it.reason)));
            for waiver in in_file {
                // One that gives no reason waives nothing, and is kept so that the gate can say so.
                let was_there = waiver.reason.is_empty()
                    || take_one(&mut by_line, &(&waiver.rule, target(waiver)))
                    || (waiver.line.is_some() && take_one(&mut by_reason, &(&waiver.rule, &waiver.reason)));
                if was_there { &mut kept } else { &mut added }.push(waiver.clone());
            }
        }
        (kept, added)
    }
}

/// The new paths of the harness files that have moved, by their old ones.
pub(super) fn new_paths(before: &Harness, after: &Harness, pairs: &[Pair]) -> FxHashMap<String, String> {
    fn only_in<'a>(one: &'a Harness, other: &Harness) -> Vec<&'a Arc<Source>> {
        let shared: FxHashSet<_> = other.sources().map(|source| &source.path).collect();
        one.sources().filter(|source| !shared.contains(&source.path)).collect()
    }
    let (gone, arrived) = (only_in(before, after), only_in(after, before));
    let mut moves = FxHashMap::default();
    // A list is where its features went. Any other file is known by its text, or else by its name.
    let gone_paths: FxHashSet<_> = gone.iter().map(|source| source.path.as_str()).collect();
    for (old, pair) in pairs.iter().filter_map(|pair| Some((pair.before.as_ref()?.list.path(), pair))) {
        if gone_paths.contains(old) && !moves.contains_key(old) {
            moves.insert(old.to_owned(), pair.list.path().to_owned());
        }
    }
    let keys: [fn(&Source) -> &str; 2] = [|source| &source.text, |source| paths::file_name(&source.path)];
    for key in keys {
        let taken: FxHashSet<_> = moves.values().cloned().collect();
        let mut free: FxHashMap<_, _> =
            arrived.iter().filter(|it| !taken.contains(&it.path)).map(|source| (key(source), source)).collect();
        for old in &gone {
            if !moves.contains_key(&old.path)
                && let Some(new) = free.remove(key(old))
            {
                moves.insert(old.path.clone(), new.path.clone());
            }
        }
    }
    moves
}
