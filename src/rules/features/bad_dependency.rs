use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::finding::Level;
use crate::model::features::{FeatureList, State};
use crate::model::json::Text;
use crate::rules::{Builtin, Context};
use crate::text::{clip, listed};

pub static RULE: Builtin = Builtin {
    id: "features/bad-dependency",
    level: Level::Error,
    summary: "A dependency is circular, or names no feature.",
    explanation: "A feature that waits for itself, or for one that does not exist, can never be started. An id may be in any \
        list or in an archived one, `F98` may mean the id `98`, and a dependency written as prose is left alone.",
    bad: &[(
        "feature_list.json",
        r#"[
  {"id": "F1", "passes": false},
  {"id": "F2", "passes": false, "depends_on": ["F9"]}
]"#,
    )],
    good: &[(
        "feature_list.json",
        r#"[
  {"id": "F1", "passes": false},
  {"id": "F2", "passes": false, "depends_on": ["F1"]}
]"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let archived = LazyCell::new(|| harness.archived_lists());
    for list in &harness.lists {
        let shapes = LazyCell::new(|| {
            list.features.iter().filter(|it| it.id.is_some()).map(|it| shape(&it.name)).collect::<FxHashSet<_>>()
        });
        for feature in list.features.iter().filter(|feature| !list.is_partial && feature.state != State::Retired) {
            for needed in feature.dependencies.iter().filter(|needed| list.find(needed).is_none()) {
                // A word in another form than the list's ids may be a library or a service.
                let is_id = !needed.trim().contains(' ')
                    && (shapes.contains(&shape(needed)) || shape(needed).ends_with('0') && needed.len() <= 4);
                let mut others = harness.lists.iter().map(|other| &**other);
                if is_id
                    && !others.any(|other| other.find(needed).is_some())
                    && !archived.iter().any(|other| other.find(needed).is_some())
                {
                    let message =
                        format!("feature {} depends on \"{}\", which is in no list", feature.label(), clip(needed, 48));
                    context
                        .report(feature.at(needed.span), message, "Correct the id, or delete the dependency.")
                        .about_feature(feature)
                        .keyed(needed);
                }
            }
        }
        for (circle, closing) in circles(list) {
            let feature = &list.features[circle[circle.len() - 1]];
            let message = match circle.len() {
                1 => format!("feature {} depends on itself", feature.label()),
                _ => format!(
                    "these features depend on each other in a circle: {}",
                    listed(circle.iter().map(|&it| &list.features[it].name), 6)
                ),
            };
            let first_name = circle.iter().map(|&index| &list.features[index].name).min().unwrap_or(&feature.name);
            context.report(feature.at(closing.span), message, "Delete one of these dependencies.").about(first_name);
        }
    }
}

/// The form of an id: its letters up to the first digit and then "0", or for one without digits its separators.
fn shape(id: &str) -> String {
    match id.trim().split_once(|character: char| character.is_ascii_digit()) {
        Some((stem, _)) => stem.to_lowercase() + "0",
        None => id.chars().find(|character| "-_.".contains(*character)).map(String::from).unwrap_or_default(),
    }
}

/// Circles that share no feature, each with the dependency that closes it. The search keeps its own stack, as chains are long.
fn circles(list: &FeatureList) -> Vec<(Vec<usize>, &Text)> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        Unseen,
        OnPathAt(usize),
        Done,
    }
    let (mut marks, mut found) = (vec![Mark::Unseen; list.features.len()], Vec::new());
    for start in 0..marks.len() {
        let mut path = Vec::from_iter((marks[start] == Mark::Unseen).then_some((start, 0)));
        while let Some(&(index, tried)) = path.last() {
            let depth = path.len() - 1;
            if tried == 0 {
                marks[index] = Mark::OnPathAt(depth);
            }
            let Some(needed) = list.features[index].dependencies.get(tried) else {
                marks[index] = Mark::Done;
                path.pop();
                continue;
            };
            path[depth].1 += 1;
            match list.find(needed).map(|next| (next.number - 1, marks[next.number - 1])) {
                Some((next, Mark::Unseen)) => path.push((next, 0)),
                Some((_, Mark::OnPathAt(from))) => {
                    let circle: Vec<_> = path.drain(from..).map(|(index, _)| index).collect();
                    circle.iter().for_each(|&index| marks[index] = Mark::Done);
                    found.push((circle, needed));
                }
                _ => {}
            }
        }
    }
    found
}
