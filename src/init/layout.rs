//! A map of the tree, in words that its names and file types bear out.

use std::collections::BTreeMap;

use super::stack::is_plain;
use crate::snapshot::Snapshot;
use crate::text::{Vocabulary, paths};

const DATA: &str = include_str!("../data/cold-start-init.txt");
static FOLDER_ROLES: Vocabulary = Vocabulary::new(DATA, "folder-roles");
static LANGUAGES: Vocabulary = Vocabulary::new(DATA, "languages");
static KEY_FILES: Vocabulary = Vocabulary::new(DATA, "key-files");

const MAX_FOLDERS: usize = 12;
/// Folders that mostly hold the real parts.
const CONTAINERS: [&str; 6] = ["src", "apps", "packages", "crates", "cmd", "internal"];

pub struct Part {
    /// A folder's ends in `/`.
    pub path: String,
    pub role: String,
    /// Its name says nothing, so only its language is known.
    pub is_unexplained: bool,
}

pub fn parts(snapshot: &Snapshot) -> Vec<Part> {
    let mut folders = BTreeMap::<&str, BTreeMap<&str, usize>>::new();
    for path in snapshot.files().filter(|path| !path.starts_with('.')) {
        let language = paths::extension(path).and_then(|extension| look_up(&LANGUAGES, extension));
        let mut above = path.match_indices('/').map(|(end, _)| &path[..end]);
        let top = above.next();
        let inner = above.next().filter(|_| top.is_some_and(|top| CONTAINERS.contains(&top)));
        for folder in top.into_iter().chain(inner) {
            let languages = folders.entry(folder).or_default();
            language.into_iter().for_each(|language| *languages.entry(language).or_default() += 1);
        }
    }
    let mut folders: Vec<_> =
        folders.into_iter().filter(|(folder, _)| is_plain(folder) && snapshot.exists(folder)).collect();
    // Where there are too many, the top ones and then the largest stay.
    folders.sort_by_key(|(folder, languages)| {
        (folder.contains('/'), std::cmp::Reverse(languages.values().sum::<usize>()))
    });
    let mut parts: Vec<_> =
        folders.iter().filter_map(|(folder, languages)| describe(folder, languages)).take(MAX_FOLDERS).collect();
    parts.sort_by(|a, b| a.path.cmp(&b.path));
    let files = pairs(&KEY_FILES).filter(|(path, _)| snapshot.exists(path));
    parts.extend(files.map(|(path, role)| Part {
        path: path.to_owned(),
        role: role.to_owned(),
        is_unexplained: false,
    }));
    parts
}

fn describe(folder: &str, languages: &BTreeMap<&str, usize>) -> Option<Part> {
    let language = languages.iter().max_by_key(|(_, files)| **files).map(|(language, _)| *language);
    let known = look_up(&FOLDER_ROLES, paths::file_name(folder));
    let role = match (known, language) {
        (Some(role), Some(language)) => format!("{role}, in {language}"),
        (Some(role), None) => role.to_owned(),
        (None, language) => format!("{} files", language?),
    };
    Some(Part { path: format!("{folder}/"), role, is_unexplained: known.is_none() })
}

fn pairs(table: &'static Vocabulary) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.phrases().iter().filter_map(|entry| entry.split_once('='))
}

fn look_up(table: &'static Vocabulary, key: &str) -> Option<&'static str> {
    pairs(table).find(|(own, _)| *own == key).map(|(_, value)| value)
}
