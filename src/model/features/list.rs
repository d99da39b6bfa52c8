//! Finds the features in a JSON file, whatever its shape, and answers questions about the list as a whole.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::dialect::{DATA, Dialect, Field, State, status_key};
use super::feature::{Feature, Reader};
use crate::model::json::{self, Json, Member, Problem, Text};
use crate::text::{Source, Span, Vocabulary, squash};

static LIST_KEYS: Vocabulary = Vocabulary::new(DATA, "list");
static LEGEND_KEYS: Vocabulary = Vocabulary::new(DATA, "legend");
static WIP_KEYS: Vocabulary = Vocabulary::new(DATA, "wip-limit");
static PARALLEL_KEYS: Vocabulary = Vocabulary::new(DATA, "parallel");
static SINGLE_KEYS: Vocabulary = Vocabulary::new(DATA, "single");

/// What a list lays down for itself.
#[derive(Clone, Debug, Default)]
pub struct OwnRules {
    /// The statuses that it declares.
    pub legend: Vec<Text>,
    /// How many features may be in progress.
    pub wip_limit: Option<usize>,
}

#[derive(Debug)]
pub struct FeatureList {
    pub source: Arc<Source>,
    pub features: Vec<Arc<Feature>>,
    pub own_rules: OwnRules,
    /// Why the file is not a valid list. The features are then what could be recovered.
    pub problem: Option<Problem>,
    /// Features after the problem may be missing.
    pub is_partial: bool,
    /// It is valid JSON about something else, such as the columns of a data set.
    pub is_look_alike: bool,
    by_id: OnceLock<FxHashMap<String, usize>>,
}

impl FeatureList {
    /// Reads `source`. `imposed` rules replace the list's own, so that a change cannot grant itself new ones.
    pub fn parse(source: Arc<Source>, dialect: &Dialect, imposed: Option<&OwnRules>) -> Self {
        let json::Parsed { root, mut problem, is_partial } = json::parse(&source.text);
        let own_rules = root.as_ref().map(read_own_rules).unwrap_or_default();
        let mut reader = Reader::new(&source, dialect);
        reader.legend = imposed.unwrap_or(&own_rules).legend.iter().map(|word| status_key(word)).collect();
        let mut search = Search { reader, features: Vec::new(), saw_list: false };
        match &root {
            Some(root) if !root.is_null() => search.descend(root, true),
            _ if problem.is_some() => {}
            Some(null) => problem = Some(Problem { span: null.span, reason: "it holds only `null`".into() }),
            None => problem = Some(Problem { span: Span::default(), reason: "the file is empty".into() }),
        }
        let Search { features, saw_list, .. } = search;
        let is_bare_object = root.is_some_and(|root| root.is_object() && root.members().is_empty());
        let is_look_alike = problem.is_none() && features.is_empty() && !saw_list && !is_bare_object;
        let own_rules = imposed.cloned().unwrap_or(own_rules);
        Self { source, features, own_rules, problem, is_partial, is_look_alike, by_id: OnceLock::new() }
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn in_state(&self, state: State) -> impl Iterator<Item = &Arc<Feature>> {
        self.features.iter().filter(move |feature| feature.state == state)
    }

    /// The feature that `reference` names. `F98` may mean the id `98`, and `98` the id `F098`.
    pub fn find(&self, reference: &str) -> Option<&Arc<Feature>> {
        let by_id = self.by_id.get_or_init(|| {
            let mut by_id = FxHashMap::default();
            for (index, feature) in self.features.iter().enumerate().rev() {
                by_id.insert(feature.name.to_lowercase(), index);
            }
            for (index, feature) in self.features.iter().enumerate() {
                let number = feature.id.as_ref().map_or(Some(feature.number as u64), |id| trailing_number(id));
                by_id.extend(
                    number
                        .map(|number| format!("\0{number}"))
                        .filter(|key| !by_id.contains_key(key))
                        .map(|key| (key, index)),
                );
            }
            by_id
        });
        let reference = reference.trim();
        let by_number = || {
            let feature = &self.features[*by_id.get(&format!("\0{}", trailing_number(reference)?))?];
            let stem = |id: &str| squash(id.trim_end_matches(|it: char| it.is_ascii_digit()));
            let (written, own) = (stem(reference), feature.id.as_ref().map(|id| stem(id)).unwrap_or_default());
            (written.is_empty() || own.is_empty() || written == own).then_some(feature)
        };
        by_id.get(&reference.to_lowercase()).map(|&index| &self.features[index]).or_else(by_number)
    }

    /// The feature to work on: the one in progress, else the most urgent open one whose dependencies pass.
    pub fn next(&self) -> Option<&Arc<Feature>> {
        let is_ready = |feature: &&Arc<Feature>| {
            feature.dependencies.iter().filter_map(|id| self.find(id)).all(|needed| !needed.state.is_unfinished())
        };
        let urgency = |feature: &Feature| feature.priority.unwrap_or(f64::INFINITY);
        let most_urgent =
            || self.in_state(State::Open).filter(is_ready).min_by(|a, b| urgency(a).total_cmp(&urgency(b)));
        self.in_state(State::InProgress).next().or_else(most_urgent)
    }
}

fn trailing_number(id: &str) -> Option<u64> {
    let id = id.trim();
    id[id.trim_end_matches(|it: char| it.is_ascii_digit()).len()..].parse().ok()
}

fn is_one_of(keys: &Vocabulary, member: &Member) -> bool {
    let key = squash(&member.key);
    keys.phrases().iter().any(|known| known.eq_ignore_ascii_case(&key))
}

fn read_own_rules(root: &Json) -> OwnRules {
    let sections = root.members().iter().filter(|member| member.value.is_object() && !is_one_of(&LIST_KEYS, member));
    let mut rules = OwnRules::default();
    for member in root.members().iter().chain(sections.flat_map(|section| section.value.members())) {
        let value = &member.value;
        if is_one_of(&LEGEND_KEYS, member) {
            rules.legend.extend(value.members().iter().map(|status| status.key.clone()));
            rules.legend.extend(value.items().iter().filter_map(Json::scalar));
        } else if let Some(limit) = value.as_number().filter(|_| is_one_of(&WIP_KEYS, member)) {
            rules.wip_limit = Some(limit as usize);
        } else if let Some(flag) = value.as_bool()
            && is_one_of(if flag { &PARALLEL_KEYS } else { &SINGLE_KEYS }, member)
        {
            rules.wip_limit.get_or_insert(usize::MAX);
        }
    }
    rules
}

struct Search<'a> {
    reader: Reader<'a>,
    features: Vec<Arc<Feature>>,
    /// There is a place for features, even if it is empty.
    saw_list: bool,
}

impl Search<'_> {
    /// Looks for features in `container`. `is_list` says that its key, or its being the root, promises them.
    fn descend(&mut self, container: &Json, is_list: bool) {
        let lists: Vec<_> =
            container.members().iter().filter(|member| self.holds_features(member, usize::MAX)).collect();
        // Beside a real list, other collections are labels: phases, epics, legends.
        let rank =
            |member: &Member| LIST_KEYS.phrases().iter().position(|key| key.eq_ignore_ascii_case(&squash(&member.key)));
        if let Some(list) = lists.iter().rev().min_by_key(|list| (is_empty(&list.value), rank(list))) {
            self.descend(&list.value, true);
            if !is_empty(&list.value) {
                return;
            }
        }
        self.saw_list |= is_list && container.is_array() && is_empty(container);
        let keyed = container.members().iter().map(|member| (Some(&member.key), &member.value));
        let children: Vec<_> = container.items().iter().map(|item| (None, item)).chain(keyed).collect();
        // One status, or criteria in a promised list, marks all its siblings as features, so that none can hide.
        let are_features = children.iter().any(|(_, child)| {
            !self.is_group(child)
                && (self.has(child, &[Field::Status])
                    || (is_list && self.has(child, &[Field::Criteria, Field::Command])))
        }) && (container.is_array() || children.iter().all(|(_, child)| child.is_object()));
        for (key, child) in children {
            if are_features && child.is_object() && !self.is_group(child) {
                let key = key.filter(|key| key.parse::<usize>().is_err());
                self.features.push(Arc::new(self.reader.read(child, self.features.len() + 1, key)));
            } else if child.is_object() || child.is_array() {
                self.descend(child, false);
            }
        }
    }

    /// Whether one of the first `keys` list keys names `member`, and it is empty or has objects.
    fn holds_features(&self, member: &Member, keys: usize) -> bool {
        let value = &member.value;
        let is_collection = |json: &Json| json.is_object() || json.is_array();
        let first = value.items().first().or(value.members().first().map(|member| &member.value));
        let is_named =
            || LIST_KEYS.phrases().iter().take(keys).any(|key| key.eq_ignore_ascii_case(&squash(&member.key)));
        is_collection(value) && first.is_none_or(is_collection) && is_named()
    }

    /// A phase or epic may have a status of its own. A feature's own `tasks` or `tests` do not make it one.
    fn is_group(&self, object: &Json) -> bool {
        object.members().iter().any(|member| self.holds_features(member, 4))
    }

    fn has(&mut self, object: &Json, fields: &[Field]) -> bool {
        object.members().iter().any(|member| match self.reader.field(&member.key) {
            // Only the plain names count here: "completed" also labels the totals in a summary.
            Some((Field::Status, rank)) if fields == [Field::Status] => {
                member.value.as_bool().is_some() || (rank <= 3 && member.value.as_str().is_some())
            }
            Some((field, _)) => fields.contains(&field),
            None => false,
        })
    }
}

fn is_empty(collection: &Json) -> bool {
    collection.items().is_empty() && collection.members().is_empty()
}
