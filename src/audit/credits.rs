//! Where the hundred points are: what earns each, and which rules' findings take it away.

use serde::Serialize;

use self::Effect::{Erodes, Explains, SpoilsFeature, SpoilsPass, Voids};
use super::substance::{self, Layer, Substance};
use crate::model::Harness;
use crate::model::cold_start::Question;
use crate::rules::selects;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subsystem {
    Instructions,
    Scope,
    State,
    Verification,
    Lifecycle,
    Tools,
    Environment,
}

impl Subsystem {
    pub const ALL: [Self; 7] = [
        Self::Instructions,
        Self::Scope,
        Self::State,
        Self::Verification,
        Self::Lifecycle,
        Self::Tools,
        Self::Environment,
    ];

    pub fn title(self) -> &'static str {
        ["Instructions", "Scope", "State", "Verification", "Lifecycle", "Tools", "Environment"][self as usize]
    }

    pub fn points(self) -> u32 {
        CREDITS.iter().filter(|credit| credit.subsystem == self).map(|credit| credit.points).sum()
    }
}

/// What a rule's findings do to a credit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing more: they report the lack of substance that has already cost the points.
    Explains,
    Voids,
    /// Each feature that they name loses its share.
    SpoilsFeature,
    /// The same, among the passing features.
    SpoilsPass,
    /// They take a part that depends on their level and number.
    Erodes,
}

pub struct Credit {
    pub name: &'static str,
    pub subsystem: Subsystem,
    pub points: u32,
    pub substance: fn(&Harness) -> Substance,
    /// Rule ids and `group/*` patterns. An id outranks a pattern in any credit.
    pub rules: &'static [(&'static str, Effect)],
}

const fn credit(
    subsystem: Subsystem,
    name: &'static str,
    points: u32,
    substance: fn(&Harness) -> Substance,
    rules: &'static [(&'static str, Effect)],
) -> Credit {
    Credit { name, subsystem, points, substance, rules }
}

pub const INSTRUCTIONS: &str = "sound instructions";
pub const CRITERIA: &str = "features with criteria";
pub const LOG: &str = "progress log";
pub const ALLOW: &str = "allow rules";

#[rustfmt::skip]
pub static CREDITS: [Credit; 23] = [
    credit(Subsystem::Instructions, "description", 5, |it| substance::answered(it, Question::What), &[("cold-start/what", Explains)]),
    credit(Subsystem::Instructions, "layout", 4, |it| substance::answered(it, Question::Layout), &[("cold-start/layout", Explains)]),
    credit(Subsystem::Instructions, INSTRUCTIONS, 11, substance::briefing, &[
        ("harness/missing-instructions", Explains), ("harness/*", Erodes), ("instructions/*", Erodes),
    ]),
    credit(Subsystem::Scope, CRITERIA, 11, substance::criteria, &[
        ("features/missing-criteria", Explains), ("features/unverifiable-criteria", SpoilsFeature), ("features/*", Erodes),
    ]),
    credit(Subsystem::Scope, "boundaries", 3, substance::instructions, &[("instructions/no-boundaries", Voids)]),
    credit(Subsystem::State, "known state", 3, |it| substance::answered(it, Question::State), &[
        ("cold-start/state", Explains), ("instructions/unlinked-state", Erodes),
    ]),
    credit(Subsystem::State, LOG, 5, substance::log, &[
        ("progress/missing", Explains), ("progress/empty", Explains), ("progress/*", Erodes),
    ]),
    credit(Subsystem::State, "true statuses", 8, substance::features, &[
        ("features/pass-without-evidence", SpoilsPass), ("features/weak-evidence", SpoilsPass),
        ("features/contradicting-evidence", SpoilsPass), ("features/stale-evidence", Erodes),
        ("features/unknown-status", SpoilsFeature), ("features/unfamiliar-status", SpoilsFeature),
        ("lifecycle/evaluator-disagrees", Erodes),
    ]),
    credit(Subsystem::Verification, "static checks", 3, |it| substance::layer(it, Layer::Static), &[]),
    credit(Subsystem::Verification, "tests", 6, |it| substance::layer(it, Layer::Tests), &[("cold-start/verify", Explains)]),
    credit(Subsystem::Verification, "end-to-end checks", 2, |it| substance::layer(it, Layer::EndToEnd), &[]),
    credit(Subsystem::Verification, "features with commands", 9, substance::commands, &[
        ("features/no-verification-command", Explains), ("features/vacuous-verification", SpoilsFeature),
        ("features/weak-verification", SpoilsFeature), ("features/dead-verification", SpoilsFeature),
    ]),
    credit(Subsystem::Lifecycle, "completion rule", 3, substance::workflow, &[
        ("instructions/no-completion-rule", Voids), ("lifecycle/stale-artifacts", Erodes),
    ]),
    credit(Subsystem::Lifecycle, "next steps", 2, substance::log, &[("progress/no-next-steps", Voids)]),
    credit(Subsystem::Lifecycle, "hand-over file", 1, substance::instructions, &[("lifecycle/missing-handoff", Voids)]),
    credit(Subsystem::Lifecycle, "clean-state checklist", 1, substance::instructions, &[("lifecycle/missing-checklist", Voids)]),
    credit(Subsystem::Lifecycle, "evaluator", 1, substance::instructions, &[
        ("lifecycle/missing-evaluator", Voids), ("lifecycle/incomplete-evaluation", Erodes),
    ]),
    credit(Subsystem::Tools, "deny rules", 6, substance::deny_rules, &[
        ("permissions/missing-settings", Explains), ("permissions/missing-deny", Explains), ("settings/invalid", Explains),
        ("permissions/*", Erodes), ("settings/*", Erodes),
    ]),
    credit(Subsystem::Tools, ALLOW, 4, substance::allow_rules, &[
        ("permissions/missing-allow", Explains), ("permissions/unrestricted", Voids), ("permissions/risky-allow", Erodes),
        ("permissions/dead-allow", Erodes), ("permissions/verification-prompts", Erodes),
    ]),
    credit(Subsystem::Tools, "hooks", 2, substance::hooks, &[("settings/dead-hook", Erodes), ("settings/fragile-hook", Erodes)]),
    credit(Subsystem::Environment, "run command", 5, |it| substance::answered(it, Question::Run), &[("cold-start/run", Explains)]),
    credit(Subsystem::Environment, "set-up", 3, substance::set_up, &[
        ("lifecycle/missing-init", Explains), ("lifecycle/broken-init", Voids),
    ]),
    credit(Subsystem::Environment, "locked dependencies", 2, |it| substance::answered(it, Question::Run), &[
        ("lifecycle/unlocked-dependencies", Voids),
    ]),
];

/// The credit that the findings of `rule` count against, and how.
pub fn home_of(rule: &str) -> Option<(&'static str, Effect)> {
    let entries =
        || CREDITS.iter().flat_map(|credit| credit.rules.iter().map(|(id, effect)| (*id, (credit.name, *effect))));
    entries().find(|(id, _)| *id == rule).or_else(|| entries().find(|(id, _)| selects(id, rule))).map(|(_, home)| home)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Level;
    use crate::rules::{catalogue, group_of};

    #[test]
    fn the_credits_add_up_to_a_hundred() {
        assert_eq!(Subsystem::ALL.map(Subsystem::points).iter().sum::<u32>(), 100);
    }

    #[test]
    fn every_rule_of_the_default_policy_counts_somewhere() {
        let is_scored = |id: &&str| !matches!(group_of(id), "policy" | "change");
        let ids = catalogue().iter().filter(|rule| rule.level() != Level::Off).map(|rule| rule.id()).filter(is_scored);
        assert_eq!(ids.filter(|id| home_of(id).is_none()).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn the_credits_name_only_real_rules() {
        let patterns = CREDITS.iter().flat_map(|credit| credit.rules).map(|(pattern, _)| *pattern);
        let unknown = patterns.filter(|pattern| !catalogue().iter().any(|rule| selects(pattern, rule.id())));
        assert_eq!(unknown.collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn the_manual_gives_each_credit_its_points() {
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/audit.md")).unwrap();
        for Credit { name, points, .. } in &CREDITS {
            assert!(manual.contains(&format!("| {name} | {points} |")), "{name}");
        }
    }
}
