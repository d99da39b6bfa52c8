//! Tells the findings that a change brings from those that were there before it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::change::Change;
use crate::finding::{Age, Finding};

/// Marks those of `now` that are among `earlier` as existing, and returns the earlier ones that are gone.
pub(super) fn compare<'a>(
    change: &Change,
    earlier: Vec<Finding>,
    now: impl IntoIterator<Item = &'a mut Finding>,
) -> Vec<Finding> {
    let names = change.new_names();
    let mut groups = FxHashMap::<u64, (Vec<usize>, Vec<&mut Finding>)>::default();
    for (index, finding) in earlier.iter().enumerate() {
        let mut renamed = Cow::Borrowed(finding);
        match finding.subject.as_deref().and_then(|subject| names.get(&(finding.path(), subject))) {
            // The feature is gone, and one that has taken its id inherits nothing.
            Some(None) => continue,
            Some(Some(feature)) => {
                renamed.to_mut().about_feature(feature);
                groups.entry(renamed.identity_at(&feature.source.path)).or_default().0.push(index);
            }
            None => {
                let path = change.new_path(finding.path());
                if path != finding.path() && finding.subject.as_deref() == Some(finding.path()) {
                    renamed.to_mut().about(path);
                }
                groups.entry(renamed.identity_at(path)).or_default().0.push(index);
            }
        }
    }
    for finding in now {
        if let Some((_, alike)) = groups.get_mut(&finding.identity_at(finding.path())) {
            alike.push(finding);
        }
    }
    let mut remains = vec![false; earlier.len()];
    for (old, mut new) in groups.into_values() {
        if new.len() > old.len() {
            // Of findings that are alike, the new ones are those on lines that had none.
            let lines: rustc_hash::FxHashSet<_> = old.iter().map(|&index| surroundings(&earlier[index])).collect();
            new.sort_by_cached_key(|finding| !lines.contains(surroundings(finding)));
        }
        for (index, finding) in old.into_iter().zip(new) {
            remains[index] = true;
            if finding.size <= earlier[index].size {
                finding.age = Age::Existing;
            }
        }
    }
    earlier.into_iter().zip(remains).filter(|(_, remains)| !remains).map(|(finding, _)| finding).collect()
}

/// The start of the finding's line.
fn surroundings(finding: &Finding) -> &str {
    let line = finding.location.place().map_or("", |place| place.source.line_at(place.span.start()));
    line[..line.floor_char_boundary(200)].trim()
}
