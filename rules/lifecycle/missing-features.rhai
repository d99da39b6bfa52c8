//! id: lifecycle/missing-features
//! level: off
//! summary: There is no feature list.
//!
//! Without a list, each session decides anew what to build and when it is done. A list with no features counts as
//! none.
fn check(harness, options) {
    let is_broken = harness.lists.some(|list| !list.is_valid) || harness.unreadable.some(|path| path.contains("feature"));
    if harness.features.is_empty() && !is_broken {
        let place = if harness.lists.is_empty() { "feature_list.json" } else { harness.lists[0] };
        let help = "List the work, giving each feature an id, a status, acceptance criteria and a verification command.";
        report(place, "there are no features to work from", help);
    }
}
