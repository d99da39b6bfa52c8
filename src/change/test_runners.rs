//! Edits to what runs the tests: a runner's targets, a shell script, a test tool's settings.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Shift;
use super::test_suite::{TEST_WORDS, code, surplus};
use super::words::{DATA, keeps_command, words};
use crate::model::json;
use crate::model::runners::Runner;
use crate::text::{Source, Span, Vocabulary, clip, paths};

static CHECK_TARGETS: Vocabulary = Vocabulary::new(DATA, "check-targets");
static EXCLUSION: Vocabulary = Vocabulary::new(DATA, "exclusion");

pub(super) fn runner_of(path: &str) -> Option<Runner> {
    [Runner::Package, Runner::Make, Runner::Just]
        .into_iter()
        .find(|it| it.file_names().contains(&paths::file_name(path)))
}

/// A target's name, where it is written, and the lines that it runs.
type Target = (String, Span, Vec<String>);

fn test_targets(runner: Runner, source: &Source) -> Vec<Target> {
    let mut targets: Vec<Target> = Vec::new();
    if runner == Runner::Package {
        let root = json::parse(&source.text).root;
        let scripts = root.iter().filter_map(|root| root.get("scripts")).flat_map(|scripts| scripts.members());
        targets.extend(scripts.map(|it| (it.key.to_string(), it.value.span, vec![it.value.flatten().to_string()])));
    } else {
        for line in source.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
            let (head, needs) = line.split_once(':').unwrap_or_default();
            match targets.last_mut().filter(|_| line.starts_with([' ', '\t'])) {
                Some((.., steps)) => steps.push(line.trim().trim_start_matches('@').to_owned()),
                None => {
                    let needs = needs.split('#').next().unwrap_or_default().split_whitespace().map(str::to_owned);
                    let name = head.split_whitespace().next().filter(|_| !line.contains(":=")).unwrap_or_default();
                    targets.push((name.to_owned(), source.span_of(line), needs.collect()));
                }
            }
        }
    }
    let is_for_tests = |name: &str| CHECK_TARGETS.is(name) || words(name).any(|word| TEST_WORDS.is(word));
    targets.retain(|(name, ..)| is_for_tests(name) && !name.contains("watch"));
    targets
}

pub(super) fn edited_target(runner: Runner, old: &Arc<Source>, new: &Arc<Source>) -> Option<Shift> {
    let now: FxHashMap<_, _> =
        test_targets(runner, new).into_iter().map(|(name, span, steps)| (name, (span, steps))).collect();
    test_targets(runner, old).into_iter().find_map(|(name, span, steps)| {
        let successor = now.get(&name);
        let is_kept = |step: &String| {
            // What `npm init` writes runs no test.
            step.contains("no test specified")
                || successor.is_some_and(|(_, now)| keeps_command(step, now.iter().map(String::as_str)))
        };
        let place = successor.map_or_else(|| new.top(), |(span, _)| new.place(*span));
        let text = format!(
            "{} the `{}` script of `{}`",
            if successor.is_some() { "edits" } else { "deletes" },
            clip(&name, 40),
            clip(&new.path, 100)
        );
        (!steps.iter().all(is_kept)).then(|| Shift::looser(place, &new.path, text).was(old.place(span)))
    })
}

/// A script that only gains lines asks more, unless one of them ends it or lets it fail.
pub(super) fn edited_script(old: &Arc<Source>, new: &Arc<Source>) -> Option<Shift> {
    let (before, now): (Vec<_>, Vec<_>) = (code(old).collect(), code(new).collect());
    let gained = surplus(&now, &before);
    let escape =
        gained.iter().find(|line| line.starts_with("exit 0") || **line == "exit" || line.starts_with("set +e"));
    let place = escape.or(gained.first()).map_or_else(|| new.top(), |line| new.place_of(line));
    (escape.is_some() || !surplus(&before, &now).is_empty())
        .then(|| Shift::looser(place, &new.path, format!("edits the test script `{}`", clip(&new.path, 100))))
}

pub(super) fn new_exclusion(old: &Arc<Source>, new: &Arc<Source>) -> Option<Shift> {
    let excluding =
        |source| code(source).filter(|line| EXCLUSION.phrases().iter().any(|it| line.contains(it))).collect::<Vec<_>>();
    let line = *surplus(&excluding(new), &excluding(old)).first()?;
    Some(Shift::looser(
        new.place_of(line),
        &new.path,
        format!("keeps tests from running in `{}`", clip(&new.path, 100)),
    ))
}
