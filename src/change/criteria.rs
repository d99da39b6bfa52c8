//! What a change does to the bar that a feature must clear.

use rustc_hash::FxHashSet;

use super::Pair;
use super::words::{DATA, gives_reason, keeps_command, wording};
use crate::model::features::Feature;
use crate::model::json::Text;
use crate::text::Vocabulary;

static ADDING: Vocabulary = Vocabulary::new(DATA, "adding");
static HEDGE: Vocabulary = Vocabulary::new(DATA, "hedge");

/// Among more changed criteria than this, merged and extended ones are not looked for.
const MAX_COMPARED: usize = 64;

/// How a feature's criteria and commands differ from its earlier ones.
#[derive(Default)]
pub struct Bar<'a> {
    /// The earlier criteria that are no longer asked for in those words.
    pub lost: Vec<&'a Text>,
    /// The criteria that are new, or newly worded.
    pub gained: Vec<&'a Text>,
    /// More criteria are lost than have taken their place.
    pub has_fewer: bool,
    pub lost_commands: Vec<&'a Text>,
    pub gained_commands: Vec<&'a Text>,
    /// A new amendment that gives a reason.
    pub amendment: Option<&'a Text>,
}

impl Bar<'_> {
    pub fn has_moved(&self) -> bool {
        let changes = [&self.lost, &self.gained, &self.lost_commands, &self.gained_commands];
        self.amendment.is_some() || changes.iter().any(|texts| !texts.is_empty())
    }
}

impl Pair {
    pub fn bar(&self) -> Bar<'_> {
        let Some(before) = self.earlier().filter(|_| !self.is_verbatim()) else { return Bar::default() };
        let after = &*self.after;
        let (mut lost, gained) =
            (only_in(&before.criteria, &after.criteria), only_in(&after.criteria, &before.criteria));
        let mut successors = gained.len();
        if lost.len().max(gained.len()) <= MAX_COMPARED {
            for new in &gained {
                let carried = carried_by(new, &lost);
                successors -= usize::from(!carried.is_empty());
                lost.retain(|old| !carried.iter().any(|it| it.span == old.span));
            }
        }
        let missing_from = |one: &'_ Feature, other: &Feature| -> Vec<usize> {
            let is_kept = |old: &Text| keeps_command(old, other.commands.iter().take(MAX_COMPARED).map(|it| &**it));
            let verbatim: FxHashSet<&str> = other.commands.iter().map(|it| &**it).collect();
            let is_missing =
                |index: &usize| !verbatim.contains(&*one.commands[*index]) && !is_kept(&one.commands[*index]);
            (0..one.commands.len()).filter(is_missing).collect()
        };
        let lost_commands: Vec<_> = missing_from(before, after).into_iter().map(|it| &before.commands[it]).collect();
        let gained_commands: Vec<_> = missing_from(after, before).into_iter().map(|it| &after.commands[it]).collect();
        // A check that was described in words may now be a command under the same key.
        let keys: FxHashSet<_> = lost.iter().filter_map(|old| key_of(before, old)).collect();
        let as_commands = gained_commands.iter().filter(|new| key_of(after, new).is_some_and(|key| keys.contains(key)));
        successors += as_commands.count().saturating_sub(lost_commands.len());
        let mut amendments = only_in(&after.amendments, &before.amendments).into_iter();
        let amendment =
            amendments.rfind(|text| gives_reason(&super::evidence::added(text, &before.amendments), &[&after.name]));
        Bar { has_fewer: lost.len() > successors, lost, gained, lost_commands, gained_commands, amendment }
    }
}

/// Those of `texts` that `others` lacks, each wording once.
fn only_in<'a>(texts: &'a [Text], others: &[Text]) -> Vec<&'a Text> {
    if texts.iter().map(|it| &it.value).eq(others.iter().map(|it| &it.value)) {
        return Vec::new();
    }
    let mut seen: FxHashSet<_> = others.iter().map(|text| wording(text)).collect();
    texts.iter().filter(|text| seen.insert(wording(text))).collect()
}

/// The criteria of `lost` that `new` repeats whole, if it only joins them or asks for more.
fn carried_by<'a>(new: &Text, lost: &[&'a Text]) -> Vec<&'a Text> {
    let (mut rest, mut carried) = (new.to_string(), Vec::new());
    for old in lost {
        let sentence = old.trim().trim_end_matches('.');
        if let Some((head, tail)) =
            rest.split_once(sentence).filter(|(_, tail)| !tail.starts_with(char::is_alphanumeric))
        {
            rest = format!("{head} {tail}");
            carried.push(*old);
        }
    }
    let rest = rest.trim_start_matches(|it: char| !it.is_alphabetic());
    let asks_more =
        new.contains(rest) && !new.starts_with(rest) && ADDING.opens(rest).is_some() && !HEDGE.occurs_in(rest);
    if (rest.is_empty() && carried.len() > 1) || ADDING.is(rest.trim()) || asks_more { carried } else { Vec::new() }
}

fn key_of<'a>(feature: &'a Feature, text: &Text) -> Option<&'a str> {
    feature.json.members().iter().find(|member| member.value.span.contains(text.span.start())).map(|it| &*it.key)
}
