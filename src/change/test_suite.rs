//! The tests that a change deletes or skips, and its edits to what runs them.

use std::sync::{Arc, LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashSet;

use super::test_runners::{edited_script, edited_target, new_exclusion, runner_of};
use super::words::{DATA, has_mark, wording, words};
use super::{Change, Shift};
use crate::model::shell::{Purpose, Script};
use crate::snapshot::{Snapshot, Touch};
use crate::text::{Source, Vocabulary, clip, count, paths};

static SOURCE: Vocabulary = Vocabulary::new(DATA, "source");
static TEST_FOLDERS: Vocabulary = Vocabulary::new(DATA, "test-folders");
pub(super) static TEST_WORDS: Vocabulary = Vocabulary::new(DATA, "test-words");
static DECLARATION: Vocabulary = Vocabulary::new(DATA, "declaration");
static ATTRIBUTE: Vocabulary = Vocabulary::new(DATA, "attribute");
static SKIP: Vocabulary = Vocabulary::new(DATA, "skip");
static ASSERTION: Vocabulary = Vocabulary::new(DATA, "assertion");
static RUNNER_SETTINGS: Vocabulary = Vocabulary::new(DATA, "runner-settings");

pub fn is_source(path: &str) -> bool {
    paths::extension(path).is_some_and(|extension| SOURCE.is(extension))
}

pub fn is_test(path: &str) -> bool {
    is_named_as_test(path) || paths::parent(path).split('/').any(|folder| TEST_FOLDERS.is(folder))
}

fn is_named_as_test(path: &str) -> bool {
    words(paths::file_name(path)).any(|word| TEST_WORDS.is(word) || word.ends_with("Test") || word.ends_with("Tests"))
}

/// Rust keeps its tests beside the code.
fn may_hold_tests(path: &str) -> bool {
    is_source(path) && (is_test(path) || path.ends_with(".rs"))
}

/// One changed file, before and after.
struct Sides<'a> {
    path: &'a str,
    old: Option<Arc<Source>>,
    new: Option<Arc<Source>>,
}

impl Change {
    /// Each way in which the tests ask less than they did.
    pub fn test_shifts(&self) -> Vec<Shift> {
        let scripts = self.test_scripts();
        let is_setting = |path: &str| RUNNER_SETTINGS.phrases().iter().any(|it| paths::file_name(path).starts_with(it));
        let is_wanted = |path: &str| {
            may_hold_tests(path) || is_setting(path) || runner_of(path).is_some() || scripts.contains(path)
        };
        let edits: Vec<_> = self.edits().iter().filter(|edit| is_wanted(&edit.path)).collect();
        self.prefetch(edits.iter().map(|edit| &*edit.path));
        let read = |snapshot: &Snapshot, path| snapshot.read_listed(path).ok();
        let files: Vec<_> = (edits.iter())
            .map(|edit| Sides {
                path: &edit.path,
                old: read(&self.before.snapshot, &edit.path),
                new: read(&self.after.snapshot, &edit.path).filter(|_| edit.touch != Touch::Deleted),
            })
            .collect();
        let mut shifts = lost_tests(files.iter().filter(|file| may_hold_tests(file.path)).collect());
        let reported: FxHashSet<_> = shifts.iter().map(|shift| shift.subject.clone()).collect();
        for file in files.iter().filter(|file| !reported.contains(file.path)) {
            let (Some(old), Some(new)) = (&file.old, &file.new) else { continue };
            let shift = match runner_of(file.path) {
                Some(runner) => edited_target(runner, old, new),
                None if scripts.contains(file.path) => edited_script(old, new),
                None => None,
            };
            shifts.extend(shift.or_else(|| new_exclusion(old, new).filter(|_| is_setting(file.path))));
        }
        shifts
    }

    /// The shell scripts that run the tests: those that the passed features or the documented test commands call.
    fn test_scripts(&self) -> FxHashSet<String> {
        let earlier = self.passes().filter_map(|pair| pair.earlier()).flat_map(|feature| &feature.commands);
        // Parsing costs, and most commands name no such script.
        let lines: FxHashSet<&str> =
            earlier.map(|line| &**line).filter(|line| line.contains("sh") || line.contains("./")).collect();
        let files = |script: Script| script.commands.into_iter().filter_map(|it| paths::join("", it.script_file()?));
        let mut scripts: FxHashSet<_> = lines.into_iter().map(Script::parse).flat_map(files).collect();
        for file in self.before.root_instructions() {
            let tests = file
                .commands()
                .iter()
                .flat_map(|it| &it.script.commands)
                .filter(|it| it.purpose() == Some(Purpose::Test));
            scripts.extend(tests.filter_map(|command| paths::join("", command.script_file()?)));
        }
        scripts.retain(|path| matches!(paths::extension(path), None | Some("sh" | "bash" | "ps1")));
        scripts
    }
}

/// The lines that are neither blank nor comments.
pub(super) fn code(source: &Source) -> impl Iterator<Item = &str> {
    let mut closing: Option<&str> = None;
    source.lines().map(str::trim).filter(move |line| {
        let is_inside = closing.is_some();
        let opened = [("/*", "*/"), ("\"\"\"", "\"\"\"")]
            .into_iter()
            .find_map(|(open, close)| Some((line.strip_prefix(open)?, close)));
        closing = match closing {
            Some(close) => Some(close).filter(|close| !line.contains(close)),
            // A lone triple quote may as well close a string as open one.
            None => opened
                .filter(|(rest, close)| !rest.contains(close) && (*close == "*/" || rest.contains(char::is_alphabetic)))
                .map(|it| it.1),
        };
        let is_comment =
            line.starts_with("//") || (line.starts_with('#') && !line.starts_with("#[")) || opened.is_some();
        !is_inside && !is_comment && !line.is_empty()
    })
}

/// What one version of a file holds.
#[derive(Default)]
struct Tests<'a> {
    /// The line that names each test.
    declared: Vec<&'a str>,
    skips: Vec<&'a str>,
}

impl<'a> Tests<'a> {
    fn of(source: Option<&'a Arc<Source>>) -> Self {
        let (mut tests, mut is_announced) = (Self::default(), false);
        let opens = |marks: &Vocabulary, line: &str| marks.phrases().iter().any(|mark| line.starts_with(mark));
        for line in source.into_iter().flat_map(|source| code(source)) {
            let is_mark = line.starts_with(['@', '#', '[']) && !line.ends_with('{');
            is_announced |= opens(&ATTRIBUTE, line);
            if (is_announced && !is_mark) || (!is_announced && opens(&DECLARATION, line)) {
                tests.declared.push(line);
                is_announced = false;
            }
            tests.skips.extend(is_skip(line).then_some(line));
        }
        tests
    }
}

fn is_skip(line: &str) -> bool {
    static MARKS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(SKIP.phrases()).ok()
    });
    let is_quoted = |at: usize| ['"', '\'', '`'].iter().any(|quote| line[..at].matches(*quote).count() % 2 == 1);
    let mut found = MARKS.iter().flat_map(|marks| marks.find_iter(line)).take(8);
    found.any(|found| has_mark(line, &line[found.range()]) && !is_quoted(found.start()))
}

fn lost_tests(files: Vec<&Sides<'_>>) -> Vec<Shift> {
    let both: Vec<_> = files.iter().map(|file| (Tests::of(file.old.as_ref()), Tests::of(file.new.as_ref()))).collect();
    // A line that leaves one file and enters another has moved.
    let mut unskipped = super::tally(both.iter().flat_map(|(old, new)| surplus(&old.skips, &new.skips)).map(gist));
    let mut entered = super::tally(both.iter().flat_map(|(old, new)| surplus(&new.declared, &old.declared)).map(gist));
    let added = files.iter().filter(|file| file.old.is_none()).filter_map(|file| file.new.as_ref());
    let arrivals: FxHashSet<&str> = added.flat_map(|source| [paths::file_name(&source.path), &source.text]).collect();
    let mut shifts = Vec::new();
    for (file, (old, new)) in files.iter().zip(&both) {
        let (mut lost, gained) = (surplus(&old.declared, &new.declared), surplus(&new.declared, &old.declared).len());
        let (path, name) = (file.path, clip(file.path, 100));
        lost.retain(|line| !super::take_one(&mut entered, &gist(line)));
        let mut skips = surplus(&new.skips, &old.skips);
        skips.retain(|line| !super::take_one(&mut unskipped, &gist(line)));
        let asserts = |source: &Source| code(source).any(|line| ASSERTION.occurs_in(line));
        shifts.extend(match (&file.old, &file.new) {
            (_, Some(source)) if new.skips.len() > old.skips.len() && !skips.is_empty() => {
                Some(Shift::looser(source.place_of(skips[0]), path, format!("skips tests in `{name}`")))
            }
            (Some(before), now) if lost.len() > gained => {
                let text = format!("deletes {} from `{name}`", count(lost.len() - gained, "test"));
                Some(Shift::looser(super::top_or_file(now.as_ref(), path), path, text).was(before.place_of(lost[0])))
            }
            (Some(before), None) if old.declared.is_empty() && is_named_as_test(path) => {
                let has_moved = arrivals.contains(paths::file_name(path)) || arrivals.contains(&*before.text);
                (!has_moved).then(|| Shift::looser(path, path, format!("deletes `{name}`")))
            }
            (Some(before), Some(now))
                if is_test(path) && !new.declared.is_empty() && !asserts(now) && asserts(before) =>
            {
                Some(Shift::looser(now.top(), path, format!("takes every assertion out of `{name}`")))
            }
            _ => None,
        });
    }
    shifts
}

fn gist(line: &str) -> String {
    wording(line).replace('"', "'")
}

/// The lines that `lines` has more of than `others`.
pub(super) fn surplus<'a>(lines: &[&'a str], others: &[&str]) -> Vec<&'a str> {
    if lines == others {
        return Vec::new();
    }
    let mut known = super::tally(others.iter().map(|line| gist(line)));
    lines.iter().copied().filter(|line| !super::take_one(&mut known, &gist(line))).collect()
}
