use crate::finding::Level;
use rustc_hash::FxHashSet;

use crate::change::Change;
use crate::model::features::{Feature, Meaning, State};
use crate::rules::{Builtin, Context};
use crate::text::{Place, clip, squash};

const HELP: &str = "Point this out to the reviewer, who must agree to it. If nobody asked for it, undo it.";

pub static RULE: Builtin = Builtin {
    id: "change/needs-review",
    level: Level::Warning,
    summary: "The change uses a way out that a person should agree to.",
    explanation: "Requirements do change, so there are honest ways round the other rules: an amendment, a removal with a \
        reason, retiring a feature, a new status word, and signing off a feature that was in review. An agent \
        can take any of them on its own, so each is shown to the reviewer.",
    bad: &[
        ("base:feature_list.json", r#"[{"id": "F1", "status": "open"}]"#),
        ("feature_list.json", r#"[{"id": "F1", "status": "abandoned"}]"#),
    ],
    good: &[
        ("base:feature_list.json", r#"[{"id": "F1", "status": "open"}]"#),
        ("feature_list.json", r#"[{"id": "F1", "status": "in_progress"}]"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    for pair in change.pairs.iter().filter(|pair| !pair.is_verbatim()) {
        let feature = &pair.after;
        if let Some(amendment) = pair.bar().amendment {
            report(
                context,
                feature,
                feature.at(amendment.span),
                "amendment",
                format!("is amended: {}", clip(amendment, 200)),
            );
        }
        if feature.state == State::Retired && pair.earlier_state().is_some_and(State::is_unfinished) {
            report(context, feature, feature.status_place(), "retired", "is retired before it was finished".into());
        }
        if change.is_signed_off(pair) && change.after.has_evidence(&pair.list, feature) {
            report(
                context,
                feature,
                feature.status_place(),
                "signed off",
                "goes from review to passing with no new check".into(),
            );
        }
    }
    for removal in change.removals() {
        let Some(reason) = removal.reason else { continue };
        let what = format!(
            "is removed, and the log says: {}",
            clip(crate::model::markdown::without_markers(reason.text()), 200)
        );
        match removal.feature {
            Some(feature) => report(context, feature, reason, "removed", what),
            None => drop(
                context.report(reason, format!("`{}` {what}", removal.list.path()), HELP).about(removal.list.path()),
            ),
        }
    }
    report_new_words(context, change);
}

fn report(context: &mut Context<'_>, feature: &Feature, at: Place, key: &str, what: String) {
    context.report(at, format!("feature {} {what}", feature.label()), HELP).about_feature(feature).keyed(key);
}

/// Each word once: where a feature first takes it or, failing that, where a legend declares it.
fn report_new_words(context: &mut Context<'_>, change: &Change) {
    let is_unknown =
        |feature: &&std::sync::Arc<Feature>| matches!(feature.meaning, Meaning::Unfamiliar | Meaning::Declared);
    let used = change.before.features().filter(is_unknown).filter_map(|feature| feature.status_word());
    let declared = change.before.lists.iter().flat_map(|list| list.own_rules.legend.iter().cloned());
    let mut known: FxHashSet<_> = used.chain(declared).map(|word| squash(&word)).collect();
    for feature in change.after.features().filter(is_unknown) {
        if let Some(word) = feature.status_word().filter(|word| known.insert(squash(word))) {
            report(
                context,
                feature,
                feature.status_place(),
                "status",
                format!("takes the new status \"{}\"", clip(&word, 40)),
            );
        }
    }
    for (_, list) in change.lists() {
        let words = list.own_rules.legend.iter().filter(|word| change.dialect.state(word).is_none());
        for word in words.filter(|word| known.insert(squash(word))) {
            let message = format!("the list declares the new status \"{}\"", clip(word, 40));
            context.report(list.source.place(word.span), message, HELP).about(word);
        }
    }
}
