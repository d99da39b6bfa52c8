//! The functions that scripts can call.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::Write;
use std::sync::Arc;

use regex::Regex;
use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, INT, ImmutableString, NativeCallContext};
use rustc_hash::{FxHashMap, FxHashSet};

use super::values::{List, Object, collected, from_json, object, optional, string};
use super::views::{self, File, HarnessView};
use crate::finding::{Finding, Location};
use crate::model::Harness;
use crate::model::features::Feature;
use crate::text::{Globs, Source, paths};

type Returned<T = Dynamic> = Result<T, Box<EvalAltResult>>;

type Test<T> = fn(&T, &str) -> bool;

/// Each signature with what it does, for the manual and for "did you mean".
const FUNCTIONS: [(&str, &str); 21] = [
    ("report(at, message)", "Reports a finding. `at` is any model value, or the path of a file that is missing."),
    ("report(at, message, help)", "The same, with what to do about it. Without `help`, the rule's summary serves."),
    (
        "report(at, message, help, size)",
        "The same, for a measure that may not grow past a baseline or a base revision.",
    ),
    ("harness.can(tool, input)", "What the settings decide for a tool call: `allow`, `ask`, `deny` or `default`."),
    ("harness.exists(path)", "Whether a file or folder is in the snapshot."),
    ("harness.glob(pattern)", "The paths of the snapshot that match, sorted."),
    ("harness.read(path)", "The text of a file of the snapshot. Any other path throws."),
    ("harness.file(path)", "The same as a file, whose lines can be reported on."),
    ("harness.is_tracked(path)", "Whether git tracks it."),
    ("harness.is_ignored(path)", "Whether an ignore rule covers it."),
    ("harness.has_evidence(feature)", "Whether a field, note or log line gives evidence for it."),
    ("value.get(key)", "The JSON under `key` of a feature, hook or settings file, or `()`. Dots go deeper."),
    ("matches(text, regex)", "Whether the regular expression matches anywhere."),
    ("find_all(text, regex)", "Every match, as strings."),
    ("captures(text, regex)", "The first match and its groups, or `()`."),
    ("glob_matches(path, pattern)", "Whether the glob names the path or a folder above it."),
    ("list.len(), list.is_empty(), list[index], list.contains(text)", "As for an array. `for` and `in` work too."),
    ("list.filter(f), list.map(f), list.find(f), list.some(f), list.all(f)", "As for an array."),
    ("list.join(separator)", "Its items as one string. Arrays have this too."),
    ("list.to_array()", "A copy that has every other array method."),
    (
        "text.contains(s), text.starts_with(s), text.ends_with(s), text.to_lower(), text.len(), text.is_empty(), text.split(s)",
        "As for a string. `==`, `+` and `${…}` work too.",
    ),
];

thread_local! {
    /// The summary of the running rule, and what it has reported.
    static RUN: RefCell<(String, Vec<Finding>)> = RefCell::default();
    static REGEXES: RefCell<FxHashMap<ImmutableString, Arc<Regex>>> = RefCell::default();
    static GLOBS: RefCell<FxHashMap<ImmutableString, Arc<Globs>>> = RefCell::default();
}

pub(super) fn collecting<T>(summary: &str, script: impl FnOnce() -> T) -> (T, Vec<Finding>) {
    RUN.set((summary.to_owned(), Vec::new()));
    (script(), RUN.take().1)
}

pub(super) fn function_names() -> impl Iterator<Item = &'static str> {
    let calls = FUNCTIONS.iter().flat_map(|(signatures, _)| signatures.split("), "));
    calls.filter_map(|call| call.split('(').next()?.rsplit('.').next())
}

/// The tables of the manual, in Markdown.
pub fn reference() -> String {
    let mut page = String::from("### Functions\n\n| Call | |\n| --- | --- |\n");
    for (signature, about) in FUNCTIONS {
        let _ = writeln!(page, "| `{signature}` | {about} |");
    }
    for (view, properties) in views::outlines() {
        let _ = write!(page, "\n### {}{}\n\n| Property | |\n| --- | --- |\n", view[..1].to_uppercase(), &view[1..]);
        for (name, about) in properties {
            let _ = writeln!(page, "| `{name}` | {about} |");
        }
    }
    page
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_type_with_name::<Object>("model value").register_type_with_name::<List>("list");
    let names: FxHashSet<_> =
        views::outlines().into_iter().flat_map(|(_, properties)| properties).map(|(name, _)| name).collect();
    for name in names {
        engine.register_get(name, move |it: &mut Object| -> Returned { Ok(it.property(name)?) });
    }
    // Rhai falls back on the indexer for a property that has no getter, which gives us the word to correct.
    engine.register_indexer_get(|it: &mut Object, name: &str| -> Returned { Ok(it.property(name)?) });
    engine.register_fn("get", get);
    engine.register_fn("report", |at: Dynamic, message: &str| report(&at, message, "", None));
    engine.register_fn("report", |at: Dynamic, message: &str, help: &str| report(&at, message, help, None));
    engine.register_fn("report", |at: Dynamic, message: &str, help: &str, size: INT| {
        report(&at, message, help, size.try_into().ok())
    });
    register_harness(engine);
    register_patterns(engine);
    register_lists(engine);
    register_texts(engine);
}

fn report(at: &Dynamic, message: &str, help: &str, size: Option<usize>) -> Returned<()> {
    let view = at.read_lock::<Object>().map(|object| object.0.clone());
    let location = match (&view, at.as_immutable_string_ref().ok().and_then(|path| paths::join("", &path))) {
        (Some(view), _) => view.location(),
        (None, Some(path)) => Location::File(path),
        _ => return Err("`report` takes a model value, or a path in the repository, as its place".into()),
    };
    RUN.with_borrow_mut(|(summary, findings)| {
        let finding = findings.push_mut(Finding::new(location, message, if help.is_empty() { summary } else { help }));
        // The message is left out, so that rewording a rule keeps its baseline.
        finding.key = view.as_ref().and_then(|view| view.text()).filter(|_| size.is_none()).map(str::to_owned);
        (finding.subject, finding.size) = (view.and_then(|view| view.subject()), size);
    });
    Ok(())
}

fn get(it: &mut Object, key: &str) -> Returned {
    let json = it.0.json().ok_or_else(|| format!("`get` does not work on {}", it.0.name()))?;
    let found = json.get_loosely(key).or_else(|| key.split('.').try_fold(json, |json, step| json.get_loosely(step)));
    Ok(optional(found.map(from_json)))
}

fn view_of<T: 'static>(it: &Object) -> Returned<&T> {
    (&*it.0 as &dyn Any).downcast_ref().ok_or_else(|| format!("this function does not work on {}", it.0.name()).into())
}

fn harness(it: &Object) -> Returned<&Harness> {
    Ok(&view_of::<HarnessView>(it)?.harness)
}

/// A string, or the text of a model value.
fn text(value: &Dynamic) -> Returned<ImmutableString> {
    let of_object = || value.read_lock::<Object>().and_then(|object| object.0.text().map(ImmutableString::from));
    let of_string = value.as_immutable_string_ref().ok().map(|text| text.clone());
    of_string.or_else(of_object).ok_or_else(|| "this needs a string or a text, such as `file.text`".into())
}

fn read(it: &Object, path: &Dynamic) -> Returned<Arc<Source>> {
    let (snapshot, written) = (&harness(it)?.snapshot, text(path)?);
    let path = paths::join("", &written).ok_or_else(|| format!("`{written}` is outside the repository"))?;
    Ok(snapshot.read_listed(&path).map_err(|reason| format!("`{path}` {reason}"))?)
}

fn register_harness(engine: &mut Engine) {
    let can = |it: &mut Object, tool: &str, input: Dynamic| -> Returned {
        Ok(string(harness(it)?.permissions().decide(tool, &text(&input)?).decision.name()))
    };
    engine.register_fn("can", can).register_fn("can", move |it: &mut Object, tool: &str| can(it, tool, string("")));
    let questions: [(&str, Test<Harness>); 3] = [
        ("exists", |harness, path| harness.snapshot.exists(path)),
        ("is_tracked", |harness, path| harness.snapshot.surroundings.is_tracked(path)),
        ("is_ignored", |harness, path| harness.snapshot.surroundings.is_ignored(path)),
    ];
    for (name, answer) in questions {
        engine.register_fn(name, move |it: &mut Object, path: Dynamic| -> Returned<bool> {
            let harness = harness(it)?;
            Ok(paths::join("", &text(&path)?).is_some_and(|path| answer(harness, &path)))
        });
    }
    engine.register_fn("read", |it: &mut Object, path: Dynamic| -> Returned { Ok(string(&read(it, &path)?.text)) });
    engine.register_fn("file", |it: &mut Object, path: Dynamic| -> Returned {
        Ok(object(File { source: read(it, &path)?, kind: "other" }))
    });
    engine.register_fn("glob", |it: &mut Object, pattern: ImmutableString| -> Returned {
        let (snapshot, glob) = (&harness(it)?.snapshot, glob(pattern)?);
        let mut found: Vec<_> = snapshot.files().filter(|path| glob.matches(path) && snapshot.exists(path)).collect();
        found.sort_unstable();
        Ok(collected(found.into_iter().map(string)))
    });
    engine.register_fn("has_evidence", |it: &mut Object, feature: Object| -> Returned<bool> {
        let (harness, feature) = (harness(it)?, view_of::<Feature>(&feature)?);
        let list = harness.lists.iter().find(|list| Arc::ptr_eq(&list.source, &feature.source));
        Ok(harness.has_evidence(list.ok_or("this feature belongs to another revision")?, feature))
    });
}

/// `pattern`, compiled once for each thread.
fn cached<T>(
    cache: &mut FxHashMap<ImmutableString, Arc<T>>,
    pattern: ImmutableString,
    compile: fn(&str) -> Result<T, String>,
) -> Returned<Arc<T>> {
    if !cache.contains_key(&pattern) {
        cache.insert(pattern.clone(), Arc::new(compile(&pattern)?));
    }
    Ok(cache[&pattern].clone())
}

fn glob(pattern: ImmutableString) -> Returned<Arc<Globs>> {
    GLOBS.with_borrow_mut(|cache| cached(cache, pattern, |pattern| Globs::new([pattern])))
}

fn regex(pattern: ImmutableString) -> Returned<Arc<Regex>> {
    REGEXES.with_borrow_mut(|cache| cached(cache, pattern, crate::text::compile_regex))
}

fn register_patterns(engine: &mut Engine) {
    engine.register_fn("glob_matches", |path: Dynamic, pattern: ImmutableString| -> Returned<bool> {
        Ok(glob(pattern)?.covers(&text(&path)?))
    });
    engine.register_fn("matches", |it: Dynamic, pattern: ImmutableString| -> Returned<bool> {
        Ok(regex(pattern)?.is_match(&text(&it)?))
    });
    engine.register_fn("find_all", |it: Dynamic, pattern: ImmutableString| -> Returned<Array> {
        Ok(regex(pattern)?.find_iter(&text(&it)?).map(|found| string(found.as_str())).collect())
    });
    engine.register_fn("captures", |it: Dynamic, pattern: ImmutableString| -> Returned {
        let groups = |found: regex::Captures<'_>| {
            found.iter().map(|group| optional(group.map(|it| it.as_str()))).collect::<Array>()
        };
        Ok(optional(regex(pattern)?.captures(&text(&it)?).map(groups)))
    });
}

fn register_lists(engine: &mut Engine) {
    /// The items for which `test` gives `wanted`.
    fn passing<'a>(
        context: &'a NativeCallContext<'_>,
        list: &List,
        test: &'a FnPtr,
        wanted: bool,
    ) -> impl Iterator<Item = Returned> + use<'a> {
        list.clone().into_iter().filter_map(move |item| {
            match test.call_within_context::<bool>(context, (item.clone(),)) {
                Ok(answer) => (answer == wanted).then_some(Ok(item)),
                Err(error) => Some(Err(error)),
            }
        })
    }
    engine.register_iterator::<List>();
    engine
        .register_fn("len", |list: &mut List| list.length as INT)
        .register_get("len", |list: &mut List| list.length as INT);
    engine
        .register_fn("is_empty", |list: &mut List| list.length == 0)
        .register_get("is_empty", |list: &mut List| list.length == 0);
    engine.register_fn("to_array", |list: List| list.into_iter().collect::<Array>());
    engine.register_indexer_get(|list: &mut List, index: INT| -> Returned {
        let from_start = usize::try_from(if index < 0 { index + list.length as INT } else { index }).ok();
        let index = from_start
            .filter(|index| *index < list.length)
            .ok_or_else(|| format!("index {index} is outside a list of {}", list.length));
        Ok(list.get(index?))
    });
    engine.register_fn("contains", |list: List, wanted: Dynamic| -> Returned<bool> {
        let wanted = text(&wanted)?;
        Ok(list.into_iter().any(|item| text(&item).is_ok_and(|text| text == wanted)))
    });
    engine.register_fn("map", |context: NativeCallContext<'_>, list: List, change: FnPtr| -> Returned<Array> {
        list.into_iter().map(|item| change.call_within_context(&context, (item,))).collect()
    });
    engine.register_fn("filter", |context: NativeCallContext<'_>, list: List, test: FnPtr| {
        passing(&context, &list, &test, true).collect::<Returned<Array>>()
    });
    engine.register_fn("find", |context: NativeCallContext<'_>, list: List, test: FnPtr| {
        passing(&context, &list, &test, true).next().transpose().map(optional)
    });
    engine.register_fn("some", |context: NativeCallContext<'_>, list: List, test: FnPtr| {
        passing(&context, &list, &test, true).next().transpose().map(|it| it.is_some())
    });
    engine.register_fn("all", |context: NativeCallContext<'_>, list: List, test: FnPtr| {
        passing(&context, &list, &test, false).next().transpose().map(|it| it.is_none())
    });
    let join = |items: Array, separator: &str| {
        let shown = |item: &Dynamic| item.read_lock::<Object>().map_or_else(|| item.to_string(), |it| it.text());
        items.iter().map(shown).collect::<Vec<_>>().join(separator)
    };
    engine
        .register_fn("join", join)
        .register_fn("join", move |list: List, separator: &str| join(list.into_iter().collect(), separator));
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, move |list: List| format!("[{}]", join(list.into_iter().collect(), ", ")));
    }
}

/// Lets a text stand where a string would.
fn register_texts(engine: &mut Engine) {
    let own = |it: Object| text(&Dynamic::from(it));
    let tests: [(&str, Test<str>); 5] = [
        ("==", |a, b| a == b),
        ("!=", |a, b| a != b),
        ("contains", |a, b| a.contains(b)),
        ("starts_with", |a, b| a.starts_with(b)),
        ("ends_with", |a, b| a.ends_with(b)),
    ];
    for (name, test) in tests {
        engine.register_fn(name, move |a: Object, b: &str| own(a).map(|a| test(&a, b)));
        engine.register_fn(name, move |a: &str, b: Object| own(b).map(|b| test(a, &b)));
        engine.register_fn(name, move |a: Object, b: Object| test(&a.text(), &b.text()));
    }
    engine.register_fn("to_string", |it: Object| it.text()).register_fn("to_debug", |it: Object| it.text());
    engine.register_fn("to_lower", move |it: Object| own(it).map(|text| text.to_lowercase()));
    engine.register_fn("len", move |it: Object| own(it).map(|text| text.chars().count() as INT));
    engine.register_fn("is_empty", move |it: Object| own(it).map(|text| text.is_empty()));
    engine.register_fn("split", move |it: Object, separator: &str| {
        own(it).map(|text| text.split(separator).map(string).collect::<Array>())
    });
}
