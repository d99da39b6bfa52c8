//! The versions of a feature list that commits hold.

use std::sync::Arc;

use crate::error::Result;
use crate::model::Harness;
use crate::model::discovery::Kind;
use crate::model::features::{Dialect, FeatureList};
use crate::snapshot::{Revision, Version};
use crate::text::Source;

/// A list that has not parsed for more versions than this is taken as it is.
const MAX_VERSIONS: usize = 200;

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

fn parse(path: &str, bytes: &[u8], dialect: &Dialect) -> FeatureList {
    FeatureList::parse(Arc::new(Source::decode(path, bytes)), dialect, None)
}
