//! The targets that a package.json, Makefile, justfile or Taskfile defines.

use indexmap::IndexSet;

use crate::model::json;
use crate::snapshot::Snapshot;
use crate::text::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    /// npm, pnpm, yarn or bun.
    Package,
    Make,
    Just,
    Task,
}

impl Runner {
    /// The usual name first.
    pub fn file_names(self) -> &'static [&'static str] {
        match self {
            Self::Package => &["package.json"],
            Self::Make => &["Makefile", "makefile", "GNUmakefile"],
            Self::Just => &["justfile", "Justfile", ".justfile", "JUSTFILE"],
            Self::Task => &[
                "Taskfile.yml",
                "Taskfile.yaml",
                "taskfile.yml",
                "taskfile.yaml",
                "Taskfile.dist.yml",
                "Taskfile.dist.yaml",
            ],
        }
    }
}

#[derive(Debug, Default)]
pub struct Manifest {
    pub path: String,
    pub targets: IndexSet<String>,
    /// The start and end of each family of targets that a pattern, variable or unread include defines.
    families: Vec<(String, String)>,
    package_name: Option<String>,
    dependencies: Vec<String>,
}

impl Manifest {
    pub(super) fn read(runner: Runner, folder: &str, snapshot: &Snapshot) -> Option<Self> {
        let path = runner
            .file_names()
            .iter()
            .filter_map(|name| paths::join(folder, name))
            .find(|path| snapshot.entry(path).is_some() && snapshot.exists(path))?;
        let source = snapshot.read_listed(&path);
        let mut manifest = Self { path, ..Self::default() };
        let was_understood = source.ok().and_then(|source| match runner {
            Runner::Package => manifest.read_package(&source.text),
            Runner::Task => manifest.read_taskfile(&source.text),
            Runner::Make | Runner::Just => manifest.read_recipes(runner, &source.text, snapshot, 0),
        });
        if was_understood.is_none() {
            manifest.families.push(Default::default());
        }
        Some(manifest)
    }

    pub fn folder(&self) -> &str {
        paths::parent(&self.path)
    }

    pub(super) fn has(&self, name: &str, snapshot: &Snapshot) -> bool {
        let is_package = paths::file_name(&self.path) == "package.json";
        let exists = |file| paths::join(self.folder(), file).is_some_and(|path| snapshot.is_file(&path));
        self.targets.contains(name)
            || self.families.iter().any(|(start, end)| name.starts_with(start) && name.ends_with(end))
            || (is_package && name == "start" && exists("server.js"))
    }

    /// Whether a workspace option with this value selects it.
    pub(super) fn is_called(&self, name: &str) -> bool {
        let name = name.trim_start_matches("./");
        self.package_name.as_deref().is_some_and(|own| own == name || paths::file_name(own) == name)
            || self.folder() == name
    }

    /// Whether one of its dependencies could bring a binary of this name.
    pub(super) fn may_provide(&self, name: &str) -> bool {
        self.dependencies.iter().any(|package| package.contains(name) || name.starts_with(paths::file_name(package)))
    }

    fn read_package(&mut self, text: &str) -> Option<()> {
        let root = json::parse(text).root?;
        let keys =
            |section| root.get(section).into_iter().flat_map(|it| it.members()).map(|member| member.key.to_string());
        self.targets = keys("scripts").collect();
        self.dependencies = keys("dependencies").chain(keys("devDependencies")).chain(keys("bin")).collect();
        self.package_name = root.get("name").and_then(|name| name.as_str()).map(str::to_owned);
        Some(())
    }

    fn read_taskfile(&mut self, text: &str) -> Option<()> {
        let root: serde_yaml::Value = crate::yaml::parse_text(text).ok()?;
        let entries = |section| root.get(section).and_then(|it| it.as_mapping()).into_iter().flatten();
        for (name, task) in entries("tasks") {
            let aliases = task.get("aliases").and_then(|it| it.as_sequence()).into_iter().flatten();
            std::iter::once(name)
                .chain(aliases)
                .filter_map(|name| name.as_str())
                .for_each(|name| self.define(name, '*'));
        }
        for (namespace, include) in entries("includes") {
            let is_renamed = include.get("flatten").or(include.get("aliases")).is_some();
            self.families.push((if is_renamed { "" } else { namespace.as_str()? }.to_owned(), String::new()));
        }
        Some(())
    }

    fn read_recipes(&mut self, runner: Runner, text: &str, snapshot: &Snapshot, depth: usize) -> Option<()> {
        for line in text.lines().filter(|line| !line.starts_with([' ', '\t', '#', '['])) {
            let mut words = line.split_ascii_whitespace();
            match words.next().unwrap_or_default() {
                "include" | "-include" | "sinclude" | "import" | "import?" => {
                    for file in words.take_while(|word| *word != "#").map(|word| word.trim_matches(['"', '\''])) {
                        let path =
                            paths::join(self.folder(), file).filter(|_| depth < 2 && self.targets.len() < 10_000)?;
                        if !paths::file_name(&path).starts_with(".env") {
                            self.read_recipes(runner, &snapshot.read_listed(&path).ok()?.text, snapshot, depth + 1)?;
                        }
                    }
                }
                "alias" | "mod" | "mod?" if runner == Runner::Just => self.define(&format!("{}%", words.next()?), '%'),
                "set" if line.contains("fallback") => return None,
                first if first.starts_with("$(") && (line.contains("eval") || line.contains("foreach")) => return None,
                _ => {
                    let Some((head, rest)) = line.split_once(':') else { continue };
                    if rest.trim_start_matches(':').starts_with('=') || (runner == Runner::Make && head.contains('=')) {
                        continue;
                    }
                    let names = head.split_ascii_whitespace().take(if runner == Runner::Just { 1 } else { usize::MAX });
                    for name in names.filter(|name| !name.starts_with('.')) {
                        self.define(name.trim_start_matches('@'), '%');
                    }
                }
            }
        }
        Some(())
    }

    fn define(&mut self, name: &str, wildcard: char) {
        match name.find([wildcard, '$']).zip(name.rfind([wildcard, ')', '}'])) {
            Some((start, end)) => self.families.push((name[..start].to_owned(), name[end + 1..].to_owned())),
            None => drop(self.targets.insert(name.to_owned())),
        }
    }
}
