//! Reads the harness files of a snapshot, each once.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::discovery::{self, Companion, Kind, Sighting};
use super::features::{FeatureList, OwnRules, State};
use super::instructions::{Agent, ImportTarget, Instruction, Role};
use super::json::{self, Problem};
use super::progress::ProgressLog;
use super::runners::Runners;
use super::settings::{SHARED_SETTINGS, Scope, Settings};
use super::{Harness, Reading, Unreadable};
use crate::snapshot::{ReadError, Snapshot};
use crate::text::{Place, Source, paths};

/// No agent follows a longer chain of imports.
const MAX_IMPORT_HOPS: usize = 5;

enum File {
    Instruction(Instruction),
    List(FeatureList),
    Log(ProgressLog),
    Settings(Settings),
    Companion(Companion, Arc<Source>),
    Unreadable(Unreadable),
}

struct Reader<'a> {
    snapshot: &'a Arc<Snapshot>,
    reading: &'a Reading,
    own_rules: &'a (dyn Fn(&str) -> Option<OwnRules> + Sync),
    runners: Arc<Runners>,
    /// By the path of the file itself.
    files: FxHashMap<String, File>,
    seen: FxHashSet<String>,
    /// Files with an everyday name in no usual place, which count if they lie beside a list or are named.
    doubtful: Vec<(String, Sighting)>,
}

pub(super) fn read(
    snapshot: &Arc<Snapshot>,
    reading: &Reading,
    own_rules: &(dyn Fn(&str) -> Option<OwnRules> + Sync),
) -> Harness {
    let (files, seen, doubtful) = Default::default();
    let runners = Arc::new(Runners::new(snapshot.clone()));
    let mut reader = Reader { snapshot, reading, own_rules, runners, files, seen, doubtful };
    reader.read_all(reading.named.iter().filter_map(|path| Some((path.clone(), reader.named_kind(path)?))).collect());
    reader.read_root();
    // What is tracked is read while git still looks for the rest.
    for listing in snapshot.listings() {
        let sightings = listing.files().filter_map(|path| Some((path.to_owned(), reader.sight(path)?))).collect();
        reader.read_all(sightings);
    }
    reader.read_imports();
    reader.read_doubtful();
    reader.finish()
}

impl Reader<'_> {
    fn sight(&self, path: &str) -> Option<Sighting> {
        let configured = self.reading.files.iter().find(|(_, globs)| globs.matches(path));
        let sighting = match configured {
            Some((Kind::Instructions(_), _)) if path.contains('/') => Sighting {
                kind: Kind::Instructions(discovery::instruction_role(path).unwrap_or(Role::Rule)),
                is_certain: true,
            },
            Some((kind, _)) => Sighting { kind: *kind, is_certain: true },
            None => discovery::classify(path).filter(|_| discovery::is_live(path))?,
        };
        // Without these the rest could not be judged. Their findings are still left out.
        let is_frame = matches!(sighting.kind, Kind::Instructions(Role::Root) | Kind::Settings(_) | Kind::Progress);
        (is_frame || !self.reading.exclude.covers(path)).then_some(sighting)
    }

    fn named_kind(&self, path: &str) -> Option<Sighting> {
        let known = self.sight(path).or_else(|| discovery::classify(path)).map(|sighting| sighting.kind);
        let by_content = || {
            let root = self.snapshot.read(path).ok().and_then(|source| json::parse(&source.text).root);
            let has_settings = root.is_some_and(|root| root.get("permissions").or(root.get("hooks")).is_some());
            if has_settings || paths::file_name(path).contains("settings") {
                Kind::Settings(Scope::Runner)
            } else {
                Kind::Features
            }
        };
        let kind = known.or_else(|| match paths::extension(path)?.to_ascii_lowercase().as_str() {
            "json" => Some(by_content()),
            "md" | "mdc" | "markdown" => Some(Kind::Instructions(Role::Nested)),
            _ => None,
        });
        Some(Sighting { kind: kind?, is_certain: true })
    }

    /// The agent reads the root's own files whether or not git ignores them.
    fn read_root(&mut self) {
        let names =
            self.snapshot.children("").into_iter().chain([SHARED_SETTINGS.to_owned(), ".claude/CLAUDE.md".to_owned()]);
        let is_read = |it: &Sighting| {
            matches!(it.kind, Kind::Instructions(_) | Kind::Features | Kind::Progress | Kind::Settings(Scope::Shared))
        };
        let sightings = names.filter_map(|name| self.sight(&name).filter(is_read).map(|sighting| (name, sighting)));
        let sightings = sightings.filter(|(name, it)| {
            !matches!(it.kind, Kind::Settings(_)) || self.snapshot.entry(name).is_some_and(|_| !self.is_private(name))
        });
        self.read_all(sightings.collect());
    }

    fn is_private(&self, path: &str) -> bool {
        !self.snapshot.surroundings.is_tracked(path) && self.snapshot.surroundings.is_ignored(path)
    }

    fn read_all(&mut self, sightings: Vec<(String, Sighting)>) {
        let is_believed =
            |(path, it): &(String, Sighting)| it.is_certain || discovery::is_harness_folder(paths::parent(path));
        let (believed, doubtful): (Vec<_>, Vec<_>) = sightings.into_iter().partition(is_believed);
        self.doubtful.extend(doubtful);
        self.read_each(believed);
    }

    fn read_each(&mut self, mut sightings: Vec<(String, Sighting)>) {
        sightings.retain(|(path, _)| self.seen.insert(path.clone()));
        if let Some((path, _)) = sightings.iter().find(|(_, sighting)| sighting.kind == Kind::Progress)
            && self.reading.will_date_log
        {
            self.snapshot.surroundings.history.begin_dating(path);
        }
        let parsed: Vec<_> = sightings.par_iter().map(|(path, sighting)| self.parse(path, *sighting)).collect();
        for ((name, _), (path, file)) in
            sightings.into_iter().zip(parsed).filter_map(|(sighting, file)| Some((sighting, file?)))
        {
            let role = if let File::Instruction(new) = &file { new.role } else { Role::Topic };
            if let File::Instruction(held) = self.files.entry(path).or_insert(file) {
                held.role = held.role.min(role);
                held.names.push(name);
            }
        }
    }

    fn parse(&self, path: &str, Sighting { kind, is_certain }: Sighting) -> Option<(String, File)> {
        let unreadable = |path: &str, reason: String, place| {
            Some((path.to_owned(), File::Unreadable(Unreadable { path: path.to_owned(), kind, reason, place })))
        };
        let source = match self.snapshot.read(path) {
            Ok(source) => source,
            Err(ReadError::Missing) => return None,
            Err(_) if !is_certain && path.contains('/') => return None,
            Err(error) => return unreadable(path, error.to_string(), None),
        };
        // A link must not turn a private file into something that reports quote.
        if source.path != path && discovery::classify(&source.path).is_none() && self.is_private(&source.path) {
            return unreadable(path, ReadError::EscapingLink(source.path.clone()).to_string(), None);
        }
        if let Some(marker) = conflict_marker(&source) {
            return unreadable(&source.path, "holds merge-conflict markers".to_owned(), Some(marker));
        }
        let path = source.path.clone();
        let file = match kind {
            Kind::Instructions(role) => {
                File::Instruction(Instruction::parse(source, role, self.snapshot, &self.runners))
            }
            Kind::Features => {
                let mut list = FeatureList::parse(source, &self.reading.dialect, (self.own_rules)(&path).as_ref());
                // Under an everyday name, such as features.json, the content must show that it is a list of work.
                let shows_work = list
                    .features
                    .iter()
                    .any(|it| it.state != State::Unknown && (it.state != State::InProgress || !it.criteria.is_empty()));
                let is_broken_work = list.problem.is_some()
                    && ["\"passes\"", "\"status\""].iter().any(|key| list.source.text.contains(key));
                list.is_look_alike |= !is_certain && !shows_work && !is_broken_work;
                File::List(list)
            }
            Kind::Progress => File::Log(ProgressLog::new(source)),
            Kind::Settings(scope) => File::Settings(Settings::parse(source, scope)),
            Kind::Companion(companion) => File::Companion(companion, source),
        };
        Some((path, file))
    }

    fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.files.values().filter_map(|file| if let File::Instruction(file) = file { Some(file) } else { None })
    }

    fn read_imports(&mut self) {
        for _ in 0..MAX_IMPORT_HOPS {
            let unread = |import: &super::instructions::Import| match &import.target {
                ImportTarget::File(path) if !self.files.contains_key(path) && !self.seen.contains(path) => {
                    Some(path.clone())
                }
                _ => None,
            };
            let imported = Sighting { kind: Kind::Instructions(Role::Imported), is_certain: true };
            let paths: Vec<_> = self
                .instructions()
                .flat_map(|file| &file.imports)
                .filter_map(unread)
                .map(|path| (path, imported))
                .collect();
            if paths.is_empty() {
                break;
            }
            self.read_each(paths);
        }
    }

    fn is_named_by_instructions(&self, path: &str) -> bool {
        self.instructions().any(|file| file.role <= Role::Imported && file.source().text.contains(path))
    }

    fn read_doubtful(&mut self) {
        // Lists first, since they vouch for their neighbours.
        for wants_lists in [true, false] {
            let is_list = |file: &File| matches!(file, File::List(list) if !list.is_look_alike);
            let folders: FxHashSet<_> =
                self.files.iter().filter(|(_, file)| is_list(file)).map(|(path, _)| paths::parent(path)).collect();
            let is_vouched = |(path, it): &&(String, Sighting)| {
                let folder = paths::parent(path);
                let is_beside = folders.contains(folder.strip_suffix("/progress").unwrap_or(folder));
                (it.kind == Kind::Features) == wants_lists
                    && (is_beside || ((wants_lists || !folders.is_empty()) && self.is_named_by_instructions(path)))
            };
            self.read_each(self.doubtful.iter().filter(is_vouched).cloned().collect());
        }
    }

    fn finish(self) -> Harness {
        let is_promised = |path: &str| {
            let is_configured = self.reading.files.iter().any(|(_, globs)| globs.matches(path))
                || self.reading.named.iter().any(|it| it == path);
            is_configured
                || (!path.contains('/') && discovery::is_well_known(path) && self.is_named_by_instructions(path))
        };
        let look_alikes = self.files.iter().filter(|(_, file)| matches!(file, File::List(list) if list.is_look_alike));
        let promised: FxHashSet<String> =
            look_alikes.map(|(path, _)| path.clone()).filter(|path| is_promised(path)).collect();
        let is_shown = |agent: &Agent| {
            agent.signs().iter().any(|sign| {
                self.snapshot.entry(sign).is_some() && (!sign.starts_with('.') || self.snapshot.exists(sign))
            })
        };
        let agents = self.reading.agents.clone().unwrap_or_else(|| {
            let mut shown: Vec<_> = Agent::ALL.into_iter().filter(is_shown).collect();
            // AGENTS.md is Codex's own file, and Codex is the one agent that needs no other.
            shown.extend((shown.is_empty() && self.seen.contains("AGENTS.md")).then_some(Agent::Codex));
            shown
        });
        let mut harness = Harness {
            snapshot: self.snapshot.clone(),
            instructions: Vec::new(),
            lists: Vec::new(),
            logs: Vec::new(),
            settings: Vec::new(),
            companions: Vec::new(),
            unreadable: Vec::new(),
            agents,
            has_declared_agents: self.reading.agents.is_some(),
            runners: self.runners,
            by_name: FxHashMap::default(),
            mentions: FxHashMap::default(),
            dialect: self.reading.dialect.clone(),
            topics: OnceLock::new(),
            permissions: OnceLock::new(),
            cold_start: OnceLock::new(),
        };
        let mut files: Vec<_> = self.files.into_iter().collect();
        files.sort_by_cached_key(|(path, _)| (path.matches('/').count(), path.clone()));
        for (path, file) in files {
            match file {
                File::Instruction(file) => harness.instructions.push(Arc::new(file)),
                File::List(list) if list.is_look_alike && !promised.contains(&path) => {}
                File::List(mut list) => {
                    let reason = || "it holds no object with a status".to_owned();
                    list.problem = list.problem.or_else(|| {
                        list.is_look_alike.then(|| Problem { span: list.source.top().span, reason: reason() })
                    });
                    harness.mentions.insert(path, OnceLock::new());
                    harness.lists.push(Arc::new(list));
                }
                File::Log(log) => harness.logs.push(Arc::new(log)),
                File::Settings(settings) => harness.settings.push(Arc::new(settings)),
                File::Companion(kind, source) => harness.companions.push((kind, source)),
                File::Unreadable(file) => harness.unreadable.push(file),
            }
        }
        harness.instructions.sort_by_key(|file| file.role);
        harness.settings.sort_by_key(|settings| settings.scope);
        for (index, file) in harness.instructions.iter().enumerate() {
            harness.by_name.extend(
                file.names.iter().map(String::as_str).chain([file.path()]).map(|name| (name.to_owned(), index)),
            );
        }
        harness
    }
}

/// The opening marker of a merge conflict, unless a code block merely shows one.
fn conflict_marker(source: &Arc<Source>) -> Option<Place> {
    memchr::memmem::find(source.text.as_bytes(), b">>>>>>> ")?;
    let (mut is_fenced, mut opening, mut is_divided) = (false, None, false);
    for line in source.lines() {
        is_fenced ^= opening.is_none() && line.trim_start().starts_with("```");
        if line.starts_with("<<<<<<< ") && !is_fenced {
            opening = Some(line);
        }
        is_divided |= opening.is_some() && line == "=======";
        if is_divided && line.starts_with(">>>>>>> ") {
            return opening.map(|line| source.place_of(line));
        }
    }
    None
}
