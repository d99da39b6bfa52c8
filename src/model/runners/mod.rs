//! Whether the scripts and task-runner targets that a command calls are there.

mod invocation;
mod manifest;

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use self::invocation::{Invocation, Selection};
pub use self::manifest::{Manifest, Runner};
use super::references::{self, Form, Resolution};
use super::shell::{Command, Purpose, Script};
use crate::language::command;
use crate::snapshot::{Snapshot, locked};
use crate::text::paths;

#[derive(Clone, Debug)]
pub enum Absence {
    Script(String),
    Target {
        name: String,
        manifest: Arc<Manifest>,
    },
    /// The repository has no file for this runner at all.
    Manifest(Runner),
}

/// Where a command is run from, as far as a document lets a reader tell.
pub struct Whereabouts<'a> {
    /// `None` after a `cd` that cannot be followed.
    folder: Option<String>,
    /// The document's own folder.
    home: &'a str,
    /// A `cd` or an option chose the folder, so no other one is meant.
    is_stated: bool,
    /// The whole document, which may name another package as the setting.
    context: Option<&'a str>,
}

impl<'a> Whereabouts<'a> {
    pub fn near(folder: &'a str, context: &'a str) -> Self {
        Self { folder: Some(folder.to_owned()), home: folder, is_stated: false, context: Some(context) }
    }

    /// With no document to go by, any package could be the setting.
    pub fn anywhere_from(folder: &'a str) -> Self {
        Self { context: None, ..Self::near(folder, "") }
    }

    pub fn folder(&self) -> Option<&str> {
        self.folder.as_deref()
    }

    /// Follows `command` if it is a `cd`.
    pub fn follow(&mut self, command: &Command, snapshot: &Snapshot) {
        if let Some(target) = command.new_folder() {
            (self.folder, self.is_stated) = (self.find_folder(target, snapshot), true);
        }
    }

    /// Lines of one block often each start afresh, so a folder is also sought from the document's own and the root.
    fn find_folder(&self, target: &str, snapshot: &Snapshot) -> Option<String> {
        let bases = self.folder.as_deref().into_iter().chain([self.home, ""]);
        bases.filter_map(|base| paths::join(base, target)).find(|path| snapshot.is_folder(path))
    }
}

type ByFolder = FxHashMap<(Runner, String), Option<Arc<Manifest>>>;

/// The manifests of a snapshot, each read on first use.
pub struct Runners {
    snapshot: Arc<Snapshot>,
    by_folder: Mutex<ByFolder>,
    everywhere: [OnceLock<Vec<Arc<Manifest>>>; 4],
}

impl Runners {
    pub(super) fn new(snapshot: Arc<Snapshot>) -> Self {
        Self { snapshot, by_folder: Mutex::default(), everywhere: Default::default() }
    }

    pub fn manifest(&self, runner: Runner, folder: &str) -> Option<Arc<Manifest>> {
        let key = (runner, folder.to_owned());
        if let Some(known) = locked(&self.by_folder).get(&key) {
            return known.clone();
        }
        let manifest = Manifest::read(runner, folder, &self.snapshot).map(Arc::new);
        locked(&self.by_folder).insert(key, manifest.clone());
        manifest
    }

    fn all(&self, runner: Runner) -> &[Arc<Manifest>] {
        self.everywhere[runner as usize].get_or_init(|| {
            let mut folders: Vec<_> =
                runner.file_names().iter().flat_map(|name| self.snapshot.named(name)).map(paths::parent).collect();
            folders.sort_unstable();
            folders.dedup();
            folders.into_iter().filter_map(|folder| self.manifest(runner, folder)).collect()
        })
    }

    /// The first thing that `script` calls and that is not there. A `cd` in it moves `whereabouts`.
    pub fn absence(&self, script: &Script, whereabouts: &mut Whereabouts<'_>) -> Option<Absence> {
        let mut absence = None;
        for command in &script.commands {
            whereabouts.follow(command, &self.snapshot);
            absence = absence.or_else(|| match Invocation::of(command) {
                Some(invocation) => self.absent_target(&invocation, whereabouts),
                None => self.absent_script(command.script_file()?, whereabouts.folder()?),
            });
        }
        absence
    }

    /// The first test file that `script` hands to a test runner and that is not there.
    pub fn absent_test_file(&self, script: &Script, whereabouts: &mut Whereabouts<'_>) -> Option<Absence> {
        script.commands.iter().find_map(|command| {
            whereabouts.follow(command, &self.snapshot);
            let folder = whereabouts.folder().filter(|_| command.purpose().is_some_and(Purpose::is_check))?;
            let operands = command
                .arguments()
                .windows(2)
                .filter(|pair| pair[0] == "--" || !pair[0].starts_with("--"))
                .map(|pair| &pair[1]);
            let files = command
                .arguments()
                .first()
                .into_iter()
                .chain(operands)
                .filter_map(|word| references::literal_path(word));
            let is_test =
                |path: &&str| references::has_known_extension(path) && (path.contains("test") || path.contains("spec"));
            // Runners also take part of a name as a filter, so a file of that name anywhere will do.
            let is_gone = |path: &&str| {
                !matches!(references::resolve(path, folder, Form::Code, &self.snapshot), Resolution::Found(_))
                    && paths::join(folder, path).is_some_and(|path| !self.snapshot.is_out_of_sight(&path))
            };
            files.filter(is_test).find(is_gone).map(|path| Absence::Script(path.to_owned()))
        })
    }

    fn absent_script(&self, written: &str, folder: &str) -> Option<Absence> {
        let path = references::literal_path(written)?.replace('\\', "/");
        let is_shell_script =
            matches!(paths::extension(&path), Some("sh" | "bash" | "ps1")) && written.starts_with('.');
        let is_missing = match references::resolve(&path, folder, Form::Code, &self.snapshot) {
            Resolution::Found(_) => false,
            Resolution::Missing | Resolution::Doubtful => true,
            Resolution::Unknown => {
                let is_in_sight = paths::join(folder, &path).is_some_and(|path| !self.snapshot.is_out_of_sight(&path));
                is_shell_script && is_in_sight && !references::is_stand_in(&path)
            }
        };
        is_missing.then_some(Absence::Script(path))
    }

    fn absent_target(&self, invocation: &Invocation<'_>, whereabouts: &Whereabouts<'_>) -> Option<Absence> {
        let runner = invocation.runner;
        let (folder, is_stated) = match invocation.selection {
            Selection::Folder(folder) => (whereabouts.find_folder(folder, &self.snapshot)?, true),
            _ => (whereabouts.folder.clone()?, whereabouts.is_stated),
        };
        let mut above = paths::ancestors(&folder).filter_map(|folder| self.manifest(runner, folder));
        let nearest = match invocation.selection {
            Selection::Package(name) => {
                Some(self.all(runner).iter().find(|manifest| manifest.is_called(name))?.clone())
            }
            _ => above.next(),
        };
        let is_absent = |name: &&&str| !nearest.as_ref().is_some_and(|manifest| manifest.has(name, &self.snapshot));
        let name = *invocation.targets.iter().find(is_absent)?;
        let is_binary =
            || command::is_program(name) || self.all(runner).iter().any(|manifest| manifest.may_provide(name));
        if above.any(|manifest| manifest.has(name, &self.snapshot))
            || (invocation.may_be_binary && !name.contains(':') && is_binary())
        {
            return None;
        }
        // Prose often leaves the `cd` unsaid, where the document speaks of that package.
        let could_be_meant = |manifest: &Manifest| match invocation.selection {
            Selection::Package(_) => false,
            Selection::Every => true,
            _ => {
                nearest.is_none()
                    || (!is_stated
                        && whereabouts.context.is_none_or(|text| text.contains(paths::file_name(manifest.folder()))))
            }
        };
        if self.all(runner).iter().any(|manifest| manifest.has(name, &self.snapshot) && could_be_meant(manifest)) {
            return None;
        }
        let is_generated = runner == Runner::Make
            && ["CMakeLists.txt", "configure", "configure.ac"]
                .iter()
                .any(|it| self.snapshot.named(it).next().is_some());
        match nearest.or_else(|| self.all(runner).first().cloned()) {
            Some(manifest) => Some(Absence::Target { name: name.to_owned(), manifest }),
            None => (!is_generated && !self.snapshot.is_out_of_sight(runner.file_names()[0]))
                .then_some(Absence::Manifest(runner)),
        }
    }
}
