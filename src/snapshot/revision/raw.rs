//! Reads git's raw differences and its blobs.

use gix_hash::ObjectId;
use gix_index::entry::Mode;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::snapshot::git::Git;
use crate::snapshot::work_tree::Blob;

/// They fix the shape of the output, whatever the repository's configuration prefers.
pub(super) const OPTIONS: [&str; 6] =
    ["--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=none"];

/// One path in one difference.
#[derive(Clone, Debug)]
pub struct Version {
    /// The commit that made it, if it comes from a log.
    pub commit: String,
    pub path: String,
    pub old: Option<Blob>,
    pub new: Option<Blob>,
}

/// Each record is `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS` and then a path. In a log, a commit's id precedes its records.
pub(super) fn parse(output: &[u8]) -> Vec<Version> {
    let blob = |mode: &str, id: &str| {
        let mode = Mode::from_bits(u32::from_str_radix(mode, 8).ok().filter(|mode| *mode != 0)?)?;
        Some(Blob { mode, id: ObjectId::from_hex(id.as_bytes()).ok()? })
    };
    let output = String::from_utf8_lossy(output);
    let (mut fields, mut commit, mut versions) = (output.split('\0'), "", Vec::new());
    while let Some(field) = fields.next().map(str::trim) {
        match field.strip_prefix(':').map(|record| record.split(' ').collect::<Vec<_>>()).as_deref() {
            Some([old_mode, new_mode, old_id, new_id, _]) => versions.extend(fields.next().map(|path| Version {
                commit: commit.to_owned(),
                path: path.to_owned(),
                old: blob(old_mode, old_id),
                new: blob(new_mode, new_id),
            })),
            _ => commit = field,
        }
    }
    versions
}

pub(super) fn log(git: &Git, commits: &[&str], paths: &[&str]) -> Result<Vec<Version>> {
    // A merge is shown against its first parent.
    let log = ["log", "--format=%H", "--root", "--diff-merges=first-parent", "--no-follow", "--no-color", "--no-notes"];
    Ok(parse(&git.run(&[&log, &OPTIONS[..], commits, &["--"], paths].concat())?))
}

pub(super) fn blobs(git: &Git, ids: &[ObjectId]) -> Result<FxHashMap<ObjectId, Vec<u8>>> {
    let mut found = FxHashMap::default();
    if ids.is_empty() {
        return Ok(found);
    }
    let input: String = ids.iter().map(|id| format!("{id}\n")).collect();
    let output = git.run_with_input(&["cat-file", "--batch", "--buffer"], input.as_bytes())?;
    let mut rest = &output[..];
    for id in ids {
        // Each answer is `ID blob SIZE`, the content and a line end, or else `ID missing`.
        let Some(end) = memchr::memchr(b'\n', rest) else { break };
        let size = str::from_utf8(&rest[..end]).ok().and_then(|header| header.rsplit(' ').next()?.parse().ok());
        rest = &rest[end + 1..];
        if let Some((content, after)) = size.and_then(|size| rest.split_at_checked(size)) {
            found.insert(*id, content.to_owned());
            rest = after.get(1..).unwrap_or_default();
        }
    }
    Ok(found)
}

pub(super) fn missing_blob(path: &str, commit: ObjectId) -> Error {
    Error::new(format!("this clone lacks the content of `{path}` at {}", commit.to_hex_with_len(7))).with_help(
        "A partial clone leaves out earlier files, and harness-lint never fetches. \
         Run `git fetch --refetch --no-filter`, or clone without `--filter`.",
    )
}
