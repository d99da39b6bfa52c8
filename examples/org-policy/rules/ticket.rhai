//! id: acme/ticket
//! level: warning
//! summary: Work in progress names its ticket.
//! options: {pattern: '^[A-Z]+-[0-9]+$'}
//!
//! The ticket says who asked for the work, and who decides when it is in doubt.
fn check(harness, options) {
    for feature in harness.features {
        let ticket = feature.get("ticket");
        if feature.status == "in-progress" && !matches(`${ticket}`, options.pattern) {
            report(feature, `${feature.id} names no ticket`, `Add its ticket, as in "ticket": "SHOP-123".`);
        }
    }
}
