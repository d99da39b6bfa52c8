//! The versions of a feature list that commits hold.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Pair};
use crate::error::Result;
use crate::model::Harness;
use crate::model::discovery::Kind;
use crate::model::features::{Dialect, Feature, FeatureList, State};
use crate::snapshot::{Revision, Version};
use crate::text::Source;

/// A list that has not parsed for more versions than this is taken as it is.
const MAX_VERSIONS: usize = 200;
/// About so many bytes of old versions are held at once.
const BYTES_AT_ONCE: usize = 32 << 20;

/// `revision` with each list of `harness` that does not parse replaced by its last version that does, if any is.
pub fn mend_lists(harness: &Harness, revision: &Revision, dialect: &Dialect) -> Result<Option<Revision>> {
    let invalid = harness.lists.iter().filter(|list| list.problem.is_some()).map(|list| list.path());
    let unreadable = harness.unreadable.iter().filter(|file| file.kind == Kind::Features).map(|file| &*file.path);
    let mut sound: Vec<Version> = Vec::new();
    for path in invalid.chain(unreadable) {
        for version in revision.versions_before(path, MAX_VERSIONS)? {
            let Some(blob) = version.new else { break };
            let list = revision.blobs(&[blob.id])?.get(&blob.id).map(|bytes| parse(path, bytes, dialect));
            if list.is_some_and(|list| list.problem.is_none() && !list.is_look_alike) {
                sound.push(version);
                break;
            }
        }
    }
    Ok((!sound.is_empty()).then(|| revision.with_versions(&sound)))
}

impl Change {
    /// `passes` by the commit that first turned each passing. Those under `None` are not committed yet.
    pub fn by_commit<'a>(&self, passes: &[&'a Pair]) -> IndexMap<Option<String>, Vec<&'a Pair>> {
        let commits = match &self.origin {
            Some(origin) => self.turning_commits(&origin.fork.base, passes),
            None => Ok(FxHashMap::default()),
        };
        let commits = commits.inspect_err(|error| drop(self.trouble.set(error.clone()))).unwrap_or_default();
        let mut grouped = IndexMap::<_, Vec<_>>::new();
        for pair in passes {
            grouped.entry(commits.get(&key(&pair.after)).cloned()).or_default().push(*pair);
        }
        grouped
    }

    fn turning_commits(&self, base: &Revision, passes: &[&Pair]) -> Result<FxHashMap<u64, String>> {
        let lists = passes.iter().flat_map(|pair| pair.before.iter().map(|entry| &entry.list).chain([&pair.list]));
        let sizes: IndexMap<_, _> = lists.map(|list| (list.path(), list.source.text.len())).collect();
        let versions = base.versions_since(&sizes.keys().copied().collect::<Vec<_>>())?;
        let wanted: FxHashSet<_> = passes.iter().map(|pair| key(&pair.after)).collect();
        let ids: IndexSet<_> = versions.iter().flat_map(|it| [it.old, it.new]).flatten().map(|blob| blob.id).collect();
        let at_once = BYTES_AT_ONCE / sizes.values().max().map_or(1, |size| size + 1) + 1;
        // Of each version that parses, the wanted features that pass in it.
        let mut passing = FxHashMap::<_, FxHashSet<u64>>::default();
        for ids in Vec::from_iter(ids).chunks(at_once) {
            passing.par_extend(base.blobs(ids)?.into_par_iter().filter_map(|(id, bytes)| {
                let list = Some(parse("", &bytes, &self.dialect)).filter(|list| !list.is_partial)?;
                Some((id, list.in_state(State::Passing).map(|it| key(it)).filter(|it| wanted.contains(it)).collect()))
            }));
        }
        let mut commits = FxHashMap::default();
        // Oldest first, so that a merge is not blamed for what its parents did.
        for version in versions.iter().rev() {
            let [old, new] = [version.old, version.new].map(|blob| passing.get(&blob?.id));
            for key in new.into_iter().flatten().filter(|key| !old.is_some_and(|old| old.contains(key))) {
                commits.entry(*key).or_insert_with(|| version.commit.clone());
            }
        }
        Ok(commits)
    }
}

fn key(feature: &Feature) -> u64 {
    super::pairing::hash((&feature.name, feature.title.as_ref().map(|title| &title.value)))
}

fn parse(path: &str, bytes: &[u8], dialect: &Dialect) -> FeatureList {
    FeatureList::parse(Arc::new(Source::decode(path, bytes)), dialect, None)
}
