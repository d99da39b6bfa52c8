//! The hard constraints that a change takes out of the instructions.

use std::sync::Arc;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashSet;

use super::words::{wording, words};
use super::{Change, Shift};
use crate::language::cues;
use crate::model::Harness;
use crate::model::discovery::Kind;
use crate::model::instructions::{Instruction, Role};
use crate::text::{Place, clip, paths};

/// A missing constraint is compared with at most so many new lines.
const MAX_CANDIDATES: usize = 200;

impl Change {
    /// Moving, wrapping or rewording a constraint keeps it. Softening it does not.
    pub fn constraint_shifts(&self) -> Vec<Shift> {
        let (before, after) = (&self.before, &self.after);
        let is_edited = |file: &&Arc<Instruction>| {
            let is_left = file.role != Role::Nested || after.snapshot.is_folder(paths::parent(file.path()));
            is_left && after.instruction(file.path()).is_none_or(|now| now.source().text != file.source().text)
        };
        let edited = before.instructions.iter().filter(is_edited);
        let mut missing: Vec<Place> =
            edited.flat_map(|file| file.constraints().iter().map(|span| file.source().place(*span))).collect();
        // Instructions that are gone or unreadable altogether have a finding of their own.
        let is_told = after.root_instructions().next().is_none()
            || after.has_unreadable(|kind| matches!(kind, Kind::Instructions(_)));
        if missing.is_empty() || is_told {
            return Vec::new();
        }
        let lines: FxHashSet<_> = prose(after).map(wording).collect();
        missing.retain(|place| !lines.contains(&wording(place.text())));
        if missing.is_empty() {
            return Vec::new();
        }
        let [old_text, new_text] = [before, after].map(|harness| prose(harness).map(run_on).collect::<String>());
        let mut is_wrapped = vec![false; missing.len()];
        if let Ok(finder) = AhoCorasick::new(missing.iter().map(|place| run_on(place.text()))) {
            finder.find_overlapping_iter(&new_text).for_each(|found| is_wrapped[found.pattern()] = true);
        }
        let old_lines: FxHashSet<_> = prose(before).map(wording).collect();
        let hard = files(after).flat_map(|file| file.constraints().iter().map(|span| file.source().slice(*span)));
        let new_rules = hard.filter(|line| !old_lines.contains(&wording(line))).take(MAX_CANDIDATES);
        let new_rules: Vec<_> = new_rules.filter(|line| !old_text.contains(&run_on(line))).collect();
        let shift = |(old, is_wrapped): (Place, bool)| {
            let successor = new_rules.iter().find(|new| restates(old.text(), new));
            let is_softened =
                |new: &&str| cues::QUALIFIER.find_all(new).count() > cues::QUALIFIER.find_all(old.text()).count();
            let verb = match successor {
                Some(new) if is_softened(new) => "softens",
                None if !is_wrapped => "deletes",
                _ => return None,
            };
            let path = self.new_path(&old.source.path);
            let at = super::top_or_file(after.instruction(path).map(|file| file.source()), path);
            Some(
                Shift::looser(at, old.text(), format!("{verb} the constraint \"{}\"", clip(old.text(), 100)))
                    .was(old.clone()),
            )
        };
        missing.into_iter().zip(is_wrapped).filter_map(shift).collect()
    }
}

fn files(harness: &Harness) -> impl Iterator<Item = &Arc<Instruction>> {
    harness.instructions.iter().chain(harness.topics())
}

fn prose(harness: &Harness) -> impl Iterator<Item = &str> {
    files(harness).flat_map(|file| file.document.prose()).map(|line| line.text)
}

/// Letters and digits alone, which no new line break can change.
fn run_on(line: &str) -> String {
    crate::text::squash(crate::model::markdown::without_markers(line))
}

/// Whether `new` lays down the same as `old`: a ban or a duty alike, on the same code spans, in mostly the same words.
fn restates(old: &str, new: &str) -> bool {
    let stems = |line: &str| -> FxHashSet<String> {
        let telling = words(line).take(200).filter(|word| word.len() > 2 && !cues::HARD.is(word));
        telling.map(|word| word.to_lowercase().chars().take(4).collect()).collect()
    };
    let (was, is) = (stems(old), stems(new));
    let mut spans = old.split('`').skip(1).step_by(2);
    cues::FORBID.occurs_in(old) == cues::FORBID.occurs_in(new)
        && spans.all(|span| new.contains(span.trim_end_matches('/')))
        && was.intersection(&is).count() * 2 >= was.len().max(1)
}
