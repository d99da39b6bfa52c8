//! The files that a change adds, edits, deletes or moves.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Pair};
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

    /// Divides today's inline waivers into those that were there before, on the same text, and those that the change adds.
    pub fn partition_waivers(&self, inline: Vec<Waiver>) -> (Vec<Waiver>, Vec<Waiver>) {
        // The comment, and the line that it waives.
        let gist = |waiver: &Waiver| {
            let source = waiver.origin.place().source;
            let line = waiver.line.map(|line| super::pairing::wording(source.line(line)));
            (self.new_path(&source.path).to_owned(), waiver.rule.clone(), waiver.reason.is_empty(), line)
        };
        let old_paths: FxHashMap<_, _> = self.moves.iter().map(|(old, new)| (new.as_str(), old.as_str())).collect();
        let files: FxHashSet<_> = inline.iter().map(|waiver| waiver.origin.path()).collect();
        let sources =
            files.iter().filter_map(|path| self.before.snapshot.read(old_paths.get(path).unwrap_or(path)).ok());
        let mut earlier = FxHashMap::<_, usize>::default();
        for waiver in sources.flat_map(|source| Waiver::inline(&source)) {
            *earlier.entry(gist(&waiver)).or_default() += 1;
        }
        inline.into_iter().partition(|waiver| {
            earlier.get_mut(&gist(waiver)).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        })
    }
}

/// The new paths of the harness files that have moved, by their old ones.
pub(super) fn moves(before: &Harness, after: &Harness, pairs: &[Pair]) -> FxHashMap<String, String> {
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
