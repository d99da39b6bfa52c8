//! Tries the fixes that findings carry in memory, until they settle, and only then writes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Edit, Overlay, Splice, spliced, write};
use crate::engine::Project;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::snapshot::{Entry, Snapshot};
use crate::text::Source;

/// One fix can uncover another, as a mended key does the rules under it, but never in so long a chain.
const MAX_ROUNDS: usize = 16;

/// The settled fixes of one root.
pub struct Mending {
    /// The root as the user would write it.
    pub root: String,
    /// Each file as it is and as it will be.
    pub rewrites: Vec<(Arc<Source>, Arc<Source>)>,
    pub executables: BTreeSet<String>,
    /// The findings that the fixes mend.
    pub mended: Vec<Finding>,
    /// The files whose fixes cannot be made, each with the reason.
    pub skipped: BTreeMap<String, &'static str>,
    snapshot: Arc<Snapshot>,
}

impl Mending {
    pub fn plan(project: &Project) -> Result<Self> {
        let (rewrites, executables, mended, skipped) = Default::default();
        let snapshot = project.snapshot.clone();
        let mut mending = Self { root: project.root.clone(), rewrites, executables, mended, skipped, snapshot };
        let mut overlay = Overlay::default();
        for _ in 0..MAX_ROUNDS {
            let draft = Project { snapshot: overlay.clone().over(&project.snapshot), ..project.clone() };
            if !mending.try_fixes(draft.check()?.findings, &mut overlay) {
                let rewrite =
                    |path: &String| Some((project.snapshot.read(path).ok()?, draft.snapshot.read(path).ok()?));
                mending.rewrites = overlay.contents.keys().filter_map(rewrite).collect();
                mending.executables = overlay.executables;
                return Ok(mending);
            }
        }
        Err(Error::new("the fixes do not settle, so none was made")
            .with_help("Run `check`, and mend its findings by hand."))
    }

    pub fn is_empty(&self) -> bool {
        self.mended.is_empty()
    }

    pub fn write(&self) -> Result<()> {
        for (before, after) in &self.rewrites {
            if !write::update(&self.snapshot, before, &after.text)? {
                let error = Error::new(format!("`{}` was edited while its fixes were worked out", before.path));
                return Err(error.with_help("It was left as it is. Run `check --fix` again."));
            }
        }
        self.executables.iter().try_for_each(|path| write::make_executable(&self.snapshot, path))
    }

    /// Adds the fixes of `findings` to `overlay`, and says whether there were any. One that overlaps another waits.
    fn try_fixes(&mut self, findings: Vec<Finding>, overlay: &mut Overlay) -> bool {
        let (known, mut files) = (self.mended.len(), BTreeMap::<String, Round>::new());
        for finding in findings {
            let is_made = match finding.fix.as_ref().map(|fix| &fix.edit) {
                Some(Edit::MakeExecutable(path)) => self.try_mode(path, overlay),
                Some(Edit::Replace { place, text }) => {
                    self.try_splices(&place.source, vec![Splice { span: place.span, text: text.clone() }], &mut files)
                }
                Some(Edit::UseUnixLineEnds(source)) => self.try_splices(source, without_returns(source), &mut files),
                None => false,
            };
            self.mended.extend(is_made.then_some(finding));
        }
        for (path, Round { source, splices, .. }) in files {
            let text = spliced(&source, splices.into_values().collect());
            overlay.contents.insert(path, source.encode(&text).into());
        }
        self.mended.len() > known
    }

    fn try_mode(&mut self, path: &str, overlay: &mut Overlay) -> bool {
        if cfg!(not(unix)) {
            self.skipped.insert(path.to_owned(), "this system has no execute bit; run `git add --chmod=+x` on it");
            return false;
        }
        let lacks_bit = |path: &String| self.snapshot.entry(path) == Some(Entry::File { executable: false });
        self.snapshot.resolve(path).ok().filter(lacks_bit).is_some_and(|path| overlay.executables.insert(path))
    }

    fn try_splices(&mut self, source: &Arc<Source>, splices: Vec<Splice>, files: &mut BTreeMap<String, Round>) -> bool {
        if source.lossy {
            self.skipped.insert(source.path.clone(), "some of its bytes are not valid text, and would be lost");
            return false;
        }
        if splices.iter().all(|splice| source.slice(splice.span) == splice.text) {
            return false;
        }
        files.entry(source.path.clone()).or_insert_with(|| Round::new(source)).take(splices)
    }
}

/// The changes to one file in one round, by where they start.
struct Round {
    source: Arc<Source>,
    splices: BTreeMap<usize, Splice>,
    /// The JSON keys that the splices write.
    keys: BTreeSet<String>,
}

impl Round {
    fn new(source: &Arc<Source>) -> Self {
        Self { source: source.clone(), splices: BTreeMap::new(), keys: BTreeSet::new() }
    }

    /// Takes all of `splices` or none. Two slips for one key must not both become it, or one would hide the other.
    fn take(&mut self, splices: Vec<Splice>) -> bool {
        let is_key = |splice: &&Splice| {
            splice.text.starts_with('"') && self.source.text[splice.span.end()..].trim_start().starts_with(':')
        };
        let is_free = splices.iter().all(|splice| self.has_room_for(splice))
            && splices.iter().filter(is_key).all(|splice| self.keys.insert(splice.text.clone()));
        if is_free {
            self.splices.extend(splices.into_iter().map(|splice| (splice.span.start(), splice)));
        }
        is_free
    }

    /// Touching counts as overlap, so that two findings with the same insertion make it once.
    fn has_room_for(&self, splice: &Splice) -> bool {
        let nearest = self.splices.range(..=splice.span.end()).next_back();
        nearest.is_none_or(|(_, other)| other.span.end() < splice.span.start())
    }
}

fn without_returns(source: &Source) -> Vec<Splice> {
    let removal = |(at, _)| Splice { span: (at..at + 1).into(), text: String::new() };
    source.text.match_indices("\r\n").map(removal).collect()
}
