//! Looks for a named path in the tree, the way a reader would.

use super::{FILE_WORDS, Form, has_known_extension, is_stand_in};
use crate::model::discovery;
use crate::snapshot::Snapshot;
use crate::text::{Vocabulary, nearest, paths};

static CONVENTIONAL: Vocabulary = Vocabulary::new(FILE_WORDS, "conventional");
static OUTPUTS: Vocabulary = Vocabulary::new(FILE_WORDS, "outputs");

/// More namesakes or siblings than this are not searched for a near miss.
const MAX_CANDIDATES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    Found(String),
    /// It should be there, and is not.
    Missing,
    /// It is not there, and only the words around it can tell whether it should be.
    Doubtful,
    /// It may be no path of this repository, or one that the listing cannot show.
    Unknown,
}

/// Resolves `written`, which a document in `folder` names.
pub fn resolve(written: &str, folder: &str, form: Form, snapshot: &Snapshot) -> Resolution {
    let candidates: Vec<_> = paths::ancestors(folder).filter_map(|base| paths::join(base, written)).collect();
    if let Some(path) = candidates.iter().find(|path| {
        snapshot.listings().take(1).any(|it| it.contains(path) || it.has_folder(path)) && snapshot.exists(path)
    }) {
        return Resolution::Found(path.clone());
    }
    let bare = written.trim_start_matches("./").trim_end_matches('/');
    let is_tail =
        |path: &&str| path.strip_suffix(bare).is_some_and(|head| head.ends_with('/')) && snapshot.exists(path);
    let by_tail =
        || snapshot.named(paths::file_name(bare)).filter(|_| form != Form::Link).find(is_tail).map(str::to_owned);
    // A path may open with the name of the repository's own folder.
    let below_top = || {
        bare.split_once('/').filter(|(top, rest)| {
            form != Form::Link && !snapshot.exists(top) && rest.contains('/') && snapshot.exists(rest)
        })
    };
    let found = by_tail().or_else(|| candidates.iter().find(|path| snapshot.exists(path)).cloned());
    if let Some(path) = found.or_else(|| below_top().map(|(_, rest)| rest.to_owned())) {
        return Resolution::Found(path);
    }
    let (is_file, is_folder) = (has_known_extension(bare), written.ends_with('/'));
    if candidates.is_empty() || !(is_file || is_folder || form == Form::Link) || is_stand_in(bare) {
        return Resolution::Unknown;
    }
    let Some((top, _)) = bare.split_once('/') else {
        let is_expected = form == Form::Link || discovery::is_well_known(bare);
        let is_slip = || {
            is_file
                && form != Form::Drawing
                && near_miss(bare, folder, snapshot).is_some_and(|it| discovery::is_well_known(paths::file_name(&it)))
        };
        let is_unseen = || candidates.iter().any(|path| snapshot.is_out_of_sight(path));
        return if (is_expected || is_slip()) && !is_unseen() { Resolution::Missing } else { Resolution::Unknown };
    };
    // Below each folder of that name, the path could be an ignored one.
    let homes: Vec<_> = snapshot
        .named(top)
        .take(MAX_CANDIDATES)
        .filter(|path| paths::file_name(path) == top)
        .map(paths::parent)
        .collect();
    let elsewhere = homes.iter().filter_map(|home| paths::join(home, bare));
    let all: Vec<_> = candidates.iter().cloned().chain(elsewhere).collect();
    let is_output = bare.split('/').any(is_output_name) && !all.iter().any(|path| snapshot.exists(paths::parent(path)));
    if is_output
        || all
            .iter()
            .any(|path| snapshot.is_out_of_sight(path) || (is_folder && snapshot.is_out_of_sight(&format!("{path}/x"))))
    {
        return Resolution::Unknown;
    }
    let has_parent = all.iter().any(|path| snapshot.exists(paths::parent(path)));
    let has_top = top == ".."
        || paths::ancestors(folder).filter_map(|base| paths::join(base, top)).any(|top| snapshot.is_folder(&top));
    match form {
        Form::Link => Resolution::Missing,
        _ if has_parent || (has_top && is_file) => Resolution::Missing,
        _ if CONVENTIONAL.has(top) && is_file => Resolution::Doubtful,
        _ => Resolution::Unknown,
    }
}

/// The existing path that `written` most likely means: the same name elsewhere, or a similar name in its folder.
pub fn near_miss(written: &str, folder: &str, snapshot: &Snapshot) -> Option<String> {
    let written = written.trim_end_matches('/');
    let name = paths::file_name(written);
    let in_folder = |base: &str| {
        let home = paths::join(base, paths::parent(written))?;
        let siblings: Vec<_> = snapshot
            .listings()
            .flat_map(|it| it.children(&home).take(MAX_CANDIDATES))
            .filter(|it| *it != name)
            .collect();
        let stem = |name: &'_ str| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
        let same_stem = || siblings.iter().copied().find(|sibling| stem(sibling) == stem(name));
        paths::join(&home, nearest(name, siblings.iter().copied()).or_else(same_stem)?)
    };
    let namesakes = || {
        let mut namesakes =
            snapshot.named(name).take(MAX_CANDIDATES).filter(|path| discovery::is_live(path) && snapshot.is_file(path));
        namesakes.next().filter(|_| namesakes.next().is_none()).map(str::to_owned)
    };
    namesakes().or_else(|| in_folder(folder)).or_else(|| in_folder("")).filter(|path| snapshot.exists(path))
}

/// Whether a folder of this name is usually filled by a build or a run.
pub(super) fn is_output_name(name: &str) -> bool {
    OUTPUTS.has(name)
}
