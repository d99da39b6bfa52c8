//! Rules for feature lists.

mod bad_dependency;
mod blocked_without_reason;
mod contradicting_evidence;
mod dead_verification;
mod duplicate_id;
mod invalid;
mod missing_criteria;
mod no_verification_command;
mod out_of_order;
mod pass_without_evidence;
mod stale_evidence;
mod unfamiliar_status;
mod unknown_status;
mod unverifiable_criteria;
mod vacuous_verification;
mod weak_evidence;
mod weak_verification;
mod wip_limit;

use super::Builtin;

pub const RULES: &[&Builtin] = &[
    &bad_dependency::RULE,
    &blocked_without_reason::RULE,
    &contradicting_evidence::RULE,
    &dead_verification::RULE,
    &duplicate_id::RULE,
    &invalid::RULE,
    &missing_criteria::RULE,
    &no_verification_command::RULE,
    &out_of_order::RULE,
    &pass_without_evidence::RULE,
    &stale_evidence::RULE,
    &unfamiliar_status::RULE,
    &unknown_status::RULE,
    &unverifiable_criteria::RULE,
    &vacuous_verification::RULE,
    &weak_evidence::RULE,
    &weak_verification::RULE,
    &wip_limit::RULE,
];
