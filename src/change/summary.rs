//! What a reviewer wants to know of a change, whether or not a rule objects to it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Change, Pair, Shift};
use crate::model::features::{Feature, State};
use crate::model::markdown::without_markers;
use crate::text::Place;

/// A feature that the change adds, removes or puts in another state.
pub struct Move<'a> {
    pub feature: &'a Arc<Feature>,
    pub from: Option<State>,
    pub to: Option<State>,
    pair: Option<&'a Pair>,
    reason: Option<Place>,
}

impl Move<'_> {
    /// What the change offers for it: new evidence, why it is blocked, or why it is removed.
    pub fn grounds(&self, change: &Change) -> Option<String> {
        let Some(pair) = self.pair else { return Some(without_markers(self.reason.as_ref()?.text()).to_owned()) };
        let proof = || change.new_proof(pair).filter(|_| pair.has_turned_passing());
        let reason =
            || self.feature.block_reason().filter(|_| matches!(self.to, Some(State::Blocked | State::Retired)));
        proof().or_else(|| pair.new_evidence().pop()).or_else(|| reason().map(|text| text.to_string()))
    }
}

impl Change {
    /// Passes first, then removals, then other changes of state, and new open features last.
    pub fn moves(&self) -> Vec<Move<'_>> {
        let removals = self.removals().into_iter();
        let mut reasons: FxHashMap<_, _> =
            removals.filter_map(|it| Some((std::ptr::from_ref(it.feature?), it.reason?))).collect();
        let changed = self.pairs.iter().filter(|pair| pair.earlier_state() != Some(pair.after.state));
        let mut moves: Vec<_> = changed
            .map(|pair| Move {
                feature: &pair.after,
                from: pair.earlier_state(),
                to: Some(pair.after.state),
                pair: Some(pair),
                reason: None,
            })
            .collect();
        moves.extend(self.removed.iter().map(|entry| &entry.feature).map(|feature| Move {
            feature,
            from: Some(feature.state),
            to: None,
            pair: None,
            reason: reasons.remove(&Arc::as_ptr(feature)),
        }));
        moves.sort_by_key(|it| (it.to != Some(State::Passing), it.to.is_some(), it.from.is_none()));
        moves
    }

    /// The features whose criteria or commands differ, those that lose any first.
    pub fn moved_bars(&self) -> Vec<(&Pair, super::Bar<'_>)> {
        let mut bars: Vec<_> =
            self.pairs.iter().map(|pair| (pair, pair.bar())).filter(|(_, bar)| bar.has_moved()).collect();
        bars.sort_by_key(|(_, bar)| bar.lost.is_empty() && bar.lost_commands.is_empty() && bar.amendment.is_none());
        bars
    }

    /// What becomes of the permissions and the policy, whatever loosens them first.
    pub fn shifts(&self) -> Vec<Shift> {
        let mut shifts = self.permission_shifts();
        shifts.extend(self.policy_shifts());
        shifts.sort_by_key(|shift| !shift.is_looser);
        shifts
    }
}
