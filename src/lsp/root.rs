//! One root that the editor works in: its open files, and what linting it last came to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};

use super::uri;
use crate::edit::Overlay;
use crate::engine::Outcome;
use crate::engine::Project;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::report::editor::{Buffers, Files};
use crate::snapshot::Snapshot;
use crate::text::paths;

pub struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: Arc<[u8]>,
    /// The editor has not heard of it since it changed.
    pub is_fresh: bool,
}

pub struct Root {
    /// As the editor spells it, which may be through a link.
    pub folder: PathBuf,
    /// By path below the root.
    pub documents: BTreeMap<String, Document>,
    pub is_stale: bool,
    /// Listing a large tree takes longer than a keystroke may, so it is kept until the disk changes.
    disk: Option<Snapshot>,
    /// The open files by the path of the file itself, which for a link is another.
    names: BTreeMap<String, String>,
    outcome: Option<Result<Outcome>>,
    published: BTreeMap<String, Vec<Diagnostic>>,
}

impl Root {
    pub fn new(folder: PathBuf) -> Self {
        let (documents, names, published) = Default::default();
        Self { folder, documents, is_stale: true, disk: None, names, outcome: None, published }
    }

    pub fn path_of(&self, file: &Path) -> Option<String> {
        file.strip_prefix(&self.folder).ok().map(paths::from_native)
    }

    /// Takes note that `path` changed on disk. What builds and git write all the time is passed over.
    pub fn notice(&mut self, path: &str) {
        let is_noise = match path.strip_prefix(".git/") {
            Some(name) => !matches!(name, "index" | "HEAD"),
            None => path.contains('/') && self.disk.as_ref().is_some_and(|disk| disk.surroundings.is_ignored(path)),
        };
        if !is_noise {
            (self.disk, self.is_stale) = (None, true);
        }
    }

    /// Lints again. Returns the diagnostics that have changed, and any new trouble that has no place in a file.
    pub fn refresh(&mut self, organisation: Option<&str>) -> (Vec<PublishDiagnosticsParams>, Option<Error>) {
        let outcome = self.lint(organisation);
        let (mut current, mut trouble) = (BTreeMap::<String, Vec<Diagnostic>>::new(), None);
        let mut files = Files::new(self);
        match &outcome {
            Ok(outcome) => {
                // Any repository can be open in an editor, and one with no harness has not asked for one.
                let has_harness = outcome.harness.sources().next().is_some();
                for finding in outcome.findings.iter().filter(|it| has_harness || self.is_there(it.path())) {
                    current.entry(finding.path().to_owned()).or_default().push(files.diagnostic(outcome, finding));
                }
            }
            Err(error) => match error.place().filter(|place| self.is_there(&place.source.path)) {
                Some(place) => drop(current.insert(place.source.path.clone(), vec![files.trouble(error, place)])),
                None => {
                    let is_known = matches!(&self.outcome, Some(Err(known)) if known.message() == error.message());
                    trouble = (!is_known).then(|| error.clone());
                }
            },
        }
        let news = self.news(&current);
        (self.published, self.outcome, self.is_stale) = (current, Some(outcome), false);
        self.documents.values_mut().for_each(|document| document.is_fresh = false);
        (news, trouble)
    }

    /// The outcome, and its findings in the file that the editor has at `path`.
    pub fn findings_in(&self, path: &str) -> Option<(&Outcome, impl Iterator<Item = &Finding>)> {
        let outcome = self.outcome.as_ref()?.as_ref().ok()?;
        let path = outcome.harness.snapshot.resolve(path).unwrap_or_else(|_| path.to_owned());
        Some((outcome, outcome.findings.iter().filter(move |finding| finding.path() == path)))
    }

    fn lint(&mut self, organisation: Option<&str>) -> Result<Outcome> {
        let disk = self.disk.take().map_or_else(|| Snapshot::open(&self.folder), Ok)?;
        let disk = self.disk.insert(disk);
        // Of a file that is open under two names, the text that was typed in last counts.
        let mut documents: Vec<_> = self.documents.iter().collect();
        documents.sort_by_key(|(_, document)| document.is_fresh);
        let real = |path: &String| disk.resolve(path).unwrap_or_else(|_| path.clone());
        self.names = documents.into_iter().map(|(path, _)| (real(path), path.clone())).collect();
        let contents =
            self.names.iter().map(|(real, path)| (real.clone(), self.documents[path].text.clone())).collect();
        Project::new(Overlay { contents, ..Overlay::default() }.over(disk), organisation)?.check()
    }

    fn is_there(&self, path: &str) -> bool {
        self.names.contains_key(path) || self.disk.as_ref().is_some_and(|disk| disk.entry(path).is_some())
    }

    fn document(&self, real: &str) -> Option<&Document> {
        self.documents.get(self.names.get(real)?)
    }

    fn news(&self, current: &BTreeMap<String, Vec<Diagnostic>>) -> Vec<PublishDiagnosticsParams> {
        let paths: BTreeSet<_> = current.keys().chain(self.published.keys()).chain(self.names.keys()).collect();
        let is_news = |path: &&String| {
            current.get(*path) != self.published.get(*path) || self.document(path).is_some_and(|it| it.is_fresh)
        };
        let news = |path: &String| PublishDiagnosticsParams {
            uri: self.uri(path),
            version: self.document(path).map(|document| document.version),
            diagnostics: current.get(path).cloned().unwrap_or_default(),
        };
        paths.into_iter().filter(is_news).map(news).collect()
    }

    /// Forgets the unsaved text at `path`, so that its diagnostics are those of the disk again.
    pub fn close(&mut self, path: &str) -> Option<PublishDiagnosticsParams> {
        let document = self.documents.remove(path)?;
        self.is_stale = true;
        // They are published afresh, perhaps under another name.
        let real = self.names.iter().find(|(_, name)| *name == path)?.0;
        self.published.remove(real)?;
        Some(PublishDiagnosticsParams { uri: document.uri, version: None, diagnostics: Vec::new() })
    }
}

impl Buffers for Root {
    fn uri(&self, path: &str) -> Uri {
        self.document(path).map_or_else(|| uri::from_path(&self.folder.join(path)), |document| document.uri.clone())
    }

    fn starts_with_mark(&self, path: &str) -> bool {
        self.document(path).is_some_and(|document| document.text.starts_with("\u{feff}".as_bytes()))
    }
}
