//! The roots that the editor has open, and what each of its messages does to them.

use std::path::{Path, PathBuf};

use gen_lsp_types::{CodeAction, Hover, Position, PublishDiagnosticsParams, Range, Uri};

use super::root::{Document, Root};
use super::uri;
use crate::engine::find_root;
use crate::model::discovery;
use crate::report::editor::Files;
use crate::text::paths;

#[derive(Default)]
pub struct Workspace {
    /// The editor's own folders, which are roots where nothing else marks one.
    folders: Vec<PathBuf>,
    pub roots: Vec<Root>,
}

impl Workspace {
    pub fn add_folder(&mut self, uri: &Uri) {
        let Some(folder) = uri::to_path(uri) else { return };
        if let Some(root) = find_root(&folder) {
            self.root_at(root);
        }
        self.folders.push(folder);
    }

    pub fn edit(&mut self, uri: Uri, version: i32, text: String) {
        if let Some((root, path)) = self.locate(&uri) {
            root.documents.insert(path, Document { uri, version, text: text.into_bytes().into(), is_fresh: true });
            root.is_stale = true;
        }
    }

    pub fn close(&mut self, uri: &Uri) -> Option<PublishDiagnosticsParams> {
        self.locate(uri).and_then(|(root, path)| root.close(&path))
    }

    pub fn notice(&mut self, uri: &Uri) {
        let Some(file) = uri::to_path(uri) else { return };
        for root in &mut self.roots {
            if let Some(path) = root.path_of(&file) {
                root.notice(&path);
            }
        }
    }

    /// The fixes of the findings on the lines of `range`.
    pub fn quick_fixes(&mut self, uri: &Uri, range: Range) -> Option<Vec<CodeAction>> {
        let (root, path) = self.locate(uri)?;
        let (outcome, findings) = root.findings_in(&path)?;
        let mut files = Files::new(root);
        let fixes = findings.filter(|finding| finding.fix.is_some()).filter_map(|finding| {
            let own = files.range_of(finding);
            (own.start.line <= range.end.line && range.start.line <= own.end.line)
                .then(|| files.quick_fix(outcome, finding))?
        });
        Some(fixes.collect())
    }

    /// The explanations of the rules that fire at `position`.
    pub fn hover(&mut self, uri: &Uri, position: Position) -> Option<Hover> {
        let (root, path) = self.locate(uri)?;
        let (outcome, findings) = root.findings_in(&path)?;
        let mut files = Files::new(root);
        let covers = |range: Range| (range.start..=range.end).contains(&position);
        let found: Vec<_> = findings.filter(|finding| covers(files.range_of(finding))).collect();
        files.hover(outcome, &found)
    }

    /// The root of a file, and its path there.
    fn locate(&mut self, uri: &Uri) -> Option<(&mut Root, String)> {
        let file = uri::to_path(uri)?;
        let is_open = |root: &&Root| root.path_of(&file).is_some_and(|path| root.documents.contains_key(&path));
        let known = self.roots.iter().find(is_open).map(|root| root.folder.as_path());
        let folder = known.or_else(|| find_root(file.parent()?)).or_else(|| self.unmarked_root(&file))?.to_owned();
        let root = self.root_at(&folder);
        let path = root.path_of(&file)?;
        Some((root, path))
    }

    /// A folder that nothing marks as a root may be a whole home folder, so only a harness file makes it one.
    fn unmarked_root<'a>(&'a self, file: &'a Path) -> Option<&'a Path> {
        let in_folder = self.folders.iter().filter(|folder| file.starts_with(folder)).max().map(PathBuf::as_path);
        let folder = in_folder.or_else(|| file.ancestors().skip(1).find(|folder| !folder.ends_with(".claude")))?;
        let is_harness = discovery::classify(&paths::from_native(file.strip_prefix(folder).ok()?)).is_some();
        (is_harness || self.roots.iter().any(|root| root.folder == folder)).then_some(folder)
    }

    fn root_at(&mut self, folder: &Path) -> &mut Root {
        match self.roots.iter().position(|root| root.folder == folder) {
            Some(index) => &mut self.roots[index],
            None => self.roots.push_mut(Root::new(folder.to_owned())),
        }
    }
}
