//! The repository's ignore files, matched in this process so that asking about a missing path starts no git.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use gix_glob::Pattern;
use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;
use rustc_hash::FxHashMap;

use super::{Entry, Tree, locked};
use crate::text::paths;

/// An ignore file that is not below the root, with the path from the folder that it governs down to the root.
pub type OuterFile = (PathBuf, String);

pub struct IgnoreRules {
    outer_files: Vec<OuterFile>,
    outer: OnceLock<Vec<Vec<Pattern>>>,
    by_folder: Mutex<FxHashMap<String, Arc<[Pattern]>>>,
}

impl IgnoreRules {
    /// `outer_files` are in order of precedence.
    pub fn new(outer_files: Vec<OuterFile>) -> Self {
        Self { outer_files, outer: OnceLock::new(), by_folder: Mutex::default() }
    }

    /// Whether a rule names `path`, as a file or a folder, or names a folder above it.
    pub fn covers(&self, tree: &dyn Tree, path: &str) -> bool {
        self.names(tree, path, false)
            || paths::ancestors(path).any(|folder| !folder.is_empty() && self.names(tree, folder, true))
    }

    /// Whether the rule that has the last word on `path` itself ignores it.
    pub fn names(&self, tree: &dyn Tree, path: &str, is_folder: bool) -> bool {
        let inner = paths::ancestors(paths::parent(path)).find_map(|folder| {
            last_word(&self.patterns(tree, folder), path[folder.len()..].trim_start_matches('/'), is_folder)
        });
        let outer = || {
            let read = |(file, _): &OuterFile| {
                let is_regular = file.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
                parse(&is_regular.then(|| std::fs::read(file).ok()).flatten().unwrap_or_default())
            };
            let lists = self.outer.get_or_init(|| self.outer_files.iter().map(read).collect());
            let mut governing = lists.iter().zip(&self.outer_files).filter(|(patterns, _)| !patterns.is_empty());
            governing.find_map(|(patterns, (_, down))| last_word(patterns, &format!("{down}{path}"), is_folder))
        };
        inner.or_else(outer).unwrap_or(false)
    }

    fn patterns(&self, tree: &dyn Tree, folder: &str) -> Arc<[Pattern]> {
        if let Some(known) = locked(&self.by_folder).get(folder) {
            return known.clone();
        }
        let file = if folder.is_empty() { ".gitignore".to_owned() } else { format!("{folder}/.gitignore") };
        let is_real_folder = |folder: &str| folder.is_empty() || tree.entry(folder) == Some(Entry::Folder);
        let is_regular =
            matches!(tree.entry(&file), Some(Entry::File { .. })) && paths::ancestors(folder).all(is_real_folder);
        let patterns: Arc<[Pattern]> =
            parse(&is_regular.then(|| tree.bytes(&file).ok()).flatten().unwrap_or_default()).into();
        locked(&self.by_folder).insert(folder.to_owned(), patterns.clone());
        patterns
    }
}

fn parse(bytes: &[u8]) -> Vec<Pattern> {
    gix_ignore::parse(bytes, false).map(|(pattern, ..)| pattern).collect()
}

fn last_word(patterns: &[Pattern], path: &str, is_folder: bool) -> Option<bool> {
    let name_start = path.rfind('/').map(|slash| slash + 1);
    let matches = |pattern: &&Pattern| {
        pattern.matches_repo_relative_path(
            path.into(),
            name_start,
            Some(is_folder),
            Case::Sensitive,
            Mode::NO_MATCH_SLASH_LITERAL,
        )
    };
    patterns.iter().rfind(matches).map(|pattern| !pattern.is_negative())
}
