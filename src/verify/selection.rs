//! Which features to verify.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{Outcome, PolicyFrom, Project, Target};
use crate::error::{Error, Result};
use crate::model::Harness;
use crate::model::discovery::Kind;
use crate::model::features::{Feature, State};
use crate::policy::Policy;
use crate::text::did_you_mean;

pub struct Selection {
    pub harness: Arc<Harness>,
    pub policy: Arc<Policy>,
    /// In the order of their lists.
    pub features: Vec<Arc<Feature>>,
    /// The user named them, so each one must be verified.
    pub is_named: bool,
}

impl Selection {
    /// The features with these `ids` or, without any, those that claim to pass.
    pub fn of(project: &Project, ids: &[String]) -> Result<Self> {
        let harness = project.whole_harness()?;
        require_whole_lists(&harness)?;
        let named = named(&harness, ids)?;
        let is_wanted = |feature: &&Arc<Feature>| match ids {
            [] => feature.state == State::Passing,
            _ => named.contains(&*feature.name),
        };
        let features = harness.features().filter(is_wanted).cloned().collect();
        Ok(Self { features, harness, policy: project.policy.clone(), is_named: !ids.is_empty() })
    }

    /// The features that turn passing between the merge base with `base` and the work tree.
    pub fn since(target: &Target, organisation: Option<&str>, base: &str) -> Result<Self> {
        let Outcome { harness, policy, change, .. } = target.review(organisation, base, PolicyFrom::Base)?;
        require_whole_lists(&harness)?;
        let turned: FxHashSet<_> = change.iter().flat_map(|change| change.turned_passing()).map(Arc::as_ptr).collect();
        let features = harness.features().filter(|feature| turned.contains(&Arc::as_ptr(feature))).cloned().collect();
        Ok(Self { features, harness, policy, is_named: false })
    }
}

/// A list that cannot be read may hide any claim.
fn require_whole_lists(harness: &Harness) -> Result<()> {
    let help = "Mend it first. `harness-lint check` says how.";
    if let Some(file) = harness.unreadable.iter().find(|file| file.kind == Kind::Features) {
        return Err(Error::new(format!("`{}` {}", file.path, file.reason)).with_help(help));
    }
    harness.lists.iter().try_for_each(|list| match &list.problem {
        Some(problem) => Err(Error::new(format!("`{}` is not a valid list: {}", list.path(), problem.reason))
            .at(list.source.place(problem.span))
            .with_help(help)),
        None => Ok(()),
    })
}

/// The names that `ids` stand for. An exact name in any list outranks a loose match in another.
fn named<'a>(harness: &'a Harness, ids: &[String]) -> Result<FxHashSet<&'a str>> {
    let exact: FxHashMap<&str, _> = harness.features().map(|feature| (&*feature.name, feature)).collect();
    let name = |id: &String| {
        let found = exact.get(id.as_str()).copied().or_else(|| harness.lists.iter().find_map(|list| list.find(id)));
        found.map(|feature| &*feature.name).ok_or_else(|| {
            let help = did_you_mean(id, harness.features().map(|feature| &*feature.name));
            Error::new(format!("no feature is called `{id}`"))
                .with_help(help.unwrap_or_else(|| "Give its id or, if it has none, its title or number.".into()))
        })
    };
    ids.iter().map(name).collect()
}
