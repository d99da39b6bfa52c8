//! What the rules need to know of the repository around the harness files.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Harness;
use super::discovery::{self, Kind};
use super::references::FILE_WORDS;
use super::settings::Hook;
use crate::snapshot::Entry;
use crate::text::{Source, Vocabulary, paths};

/// Endings that mark a sample of a secrets file, which holds no secret and says that the real one will exist.
const SAMPLE_ENDINGS: [&str; 5] = [".example", ".sample", ".template", ".dist", ".defaults"];
static SECRET_NAMES: Vocabulary = Vocabulary::new(FILE_WORDS, "secrets");
const LEFTOVER_ENDINGS: [&str; 8] =
    [".orig", ".rej", ".bak", ".swp", "npm-debug.log", "yarn-error.log", "/debug.log", "nohup.out"];

impl Harness {
    /// Whether more than `commits` commits have landed since the file at `path` last changed.
    pub fn is_older_than(&self, path: &str, commits: usize) -> bool {
        self.snapshot.surroundings.history.is_older_than(path, commits)
    }

    pub fn unknown_commits<'a>(&self, hashes: impl Iterator<Item = &'a str>) -> FxHashSet<&'a str> {
        let hashes: FxHashSet<_> = hashes.collect();
        self.snapshot.surroundings.history.unknown_commits(&Vec::from_iter(hashes))
    }

    /// The first path of this kind that the instructions name, whether or not it exists.
    pub fn named_path(&self, kind: Kind) -> Option<String> {
        let mut references = self.instructions.iter().flat_map(|file| file.references());
        references
            .find(|it| discovery::classify(&it.path).is_some_and(|it| it.kind == kind))
            .and_then(|it| paths::join("", &it.path))
    }

    /// The secrets files that are at the root, ignored or not, and those that a listed sample announces.
    pub fn secret_files(&self) -> Vec<String> {
        let surroundings = &self.snapshot.surroundings;
        let is_secret = |name: &String| SECRET_NAMES.has(name) || name.ends_with(".key") || name.ends_with("key.pem");
        let mut files = surroundings.children("");
        files.retain(|name| is_secret(name) && surroundings.entry(name) != Some(Entry::Folder));
        for ending in SAMPLE_ENDINGS {
            for name in [".env", ".env.local"] {
                let sample = format!("{name}{ending}");
                let samples = self.snapshot.named(&sample).filter(|path| discovery::is_live(path));
                files.extend(samples.filter_map(|path| paths::join(paths::parent(path), name)));
            }
        }
        files.sort_unstable();
        files.dedup();
        files
    }

    pub fn hook_script(&self, hook: &Hook) -> Option<Arc<Source>> {
        self.snapshot.read_listed(&hook.script_file()?.0).ok()
    }

    /// Whether a guard hook or its script names `thing`, or the last two words of it.
    pub fn hook_speaks_of(&self, thing: &str) -> bool {
        let words: Vec<_> = thing.rsplit([' ', '/']).take(2).collect();
        let names = |text: &str| words.iter().all(|word| text.contains(word.trim_start_matches('.')));
        let mut guards = self.loaded_settings().flat_map(|settings| &settings.hooks).filter(|hook| hook.is_guard());
        guards.any(|hook| {
            names(&hook.handler.flatten()) || self.hook_script(hook).is_some_and(|script| names(&script.text))
        })
    }

    /// Tracked files that a merge, a patch or a debugging session left behind.
    pub fn leftovers(&self) -> impl Iterator<Item = &str> {
        let is_leftover = |path: &&str| {
            path.ends_with(['g', 'j', 'k', 'p', 't'])
                && (*path == "debug.log" || LEFTOVER_ENDINGS.iter().any(|it| path.ends_with(it)))
        };
        let found = self.snapshot.tree().listing().files().filter(is_leftover);
        found.filter(|path| {
            discovery::is_live(path) && self.snapshot.surroundings.is_tracked(path) && self.snapshot.exists(path)
        })
    }
}
