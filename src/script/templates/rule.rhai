//! id: RULE_ID
//! level: warning
//! summary: Every feature in progress has an owner.
//! options: {field: owner}
//!
//! Work that belongs to nobody stalls. `harness-lint explain` shows this text.

// `harness-lint model` prints everything that `harness` holds.
fn check(harness, options) {
    for feature in harness.features {
        if feature.status == "in-progress" && feature.get(options.field) == () {
            report(feature, `${feature.id} has no owner`, `Add "${options.field}" to it.`);
        }
    }
}
