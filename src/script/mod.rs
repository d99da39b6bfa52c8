//! Rules written in Rhai: their sandbox, their view of the model, and their tests.

mod allocator;
mod api;
mod cases;
mod rule;
mod sandbox;
mod scaffold;
mod values;
mod views;

use std::sync::Arc;

pub use self::allocator::{CountingAllocator, set_abort_status};
pub use self::api::reference;
pub use self::cases::{Failure, TEST_ENDING, TestedRule, test};
pub use self::rule::ScriptRule;
pub use self::sandbox::beside_sandbox;
pub use self::scaffold::scaffold;
pub use self::views::model_as_json;
use crate::rules::Rule;
use crate::text::Source;

macro_rules! embed {
    ($($name:literal,)*) => {
        [$((
            concat!("rules/", $name, ".rhai"),
            include_str!(concat!("../../rules/", $name, ".rhai")),
            include_str!(concat!("../../rules/", $name, ".test.yaml")),
        )),*]
    };
}

/// The Rhai rules of the catalogue. Each is compiled only if it runs.
pub fn shipped() -> impl Iterator<Item = Arc<dyn Rule>> {
    let files = embed![
        "lifecycle/missing-checklist",
        "lifecycle/missing-evaluator",
        "lifecycle/missing-features",
        "lifecycle/missing-handoff",
        "lifecycle/unlocked-dependencies",
        "permissions/missing-allow",
        "permissions/missing-deny",
        "progress/too-long",
        "settings/local-committed",
    ];
    files.into_iter().map(|(path, script, cases)| {
        let rule = ScriptRule::new(Arc::new(Source::new(path, script)), Some(cases));
        Arc::new(rule.expect("a shipped rule has a valid header")) as Arc<dyn Rule>
    })
}
