//! Applies one layer's `rules`, `overrides`, `waivers` and `locked` to the layers under it.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::{Adjustment, Attempt, Lock, Origin, Policy, Waiver};
use crate::error::Result;
use crate::rules::{self, selects};
use crate::text::{Globs, did_you_mean};

/// It reports every attempt on a lock, so it is locked along with the first rule.
const LOCK_RULE: &str = "policy/locked";

impl Policy {
    /// The ids that `pattern` selects. One that selects none is a mistake.
    fn select(&self, pattern: &str, origin: &Origin) -> Result<Vec<Arc<str>>> {
        let ids: Vec<_> = match self.rules.get_key_value(pattern) {
            Some((id, _)) => vec![id.clone()],
            None => self.rules.keys().filter(|id| selects(pattern, id)).cloned().collect(),
        };
        if !ids.is_empty() {
            return Ok(ids);
        }
        let groups: Vec<_> = self.rules.keys().map(|id| format!("{}/*", rules::group_of(id))).collect();
        let error = self.unknown_rule(pattern).at(origin.place());
        Err(
            match did_you_mean(pattern, groups.iter().map(String::as_str))
                .filter(|_| pattern.ends_with('*') || !pattern.contains('/'))
            {
                Some(help) => error.with_help(help),
                None => error,
            },
        )
    }

    /// Applies a `rules` section, everywhere or to `paths`. An id wins over a pattern, whichever is written first.
    pub(super) fn adjust(
        &mut self,
        section: &IndexMap<String, Value>,
        origin: &Origin,
        paths: Option<Arc<Globs>>,
    ) -> Result<()> {
        let mut entries: Vec<_> = section.iter().collect();
        entries.sort_by_key(|(pattern, _)| if pattern.ends_with('*') { pattern.len() } else { usize::MAX });
        let mut merged = IndexMap::<Arc<str>, Adjustment>::new();
        for (pattern, written) in entries {
            let origin = origin.then(pattern);
            for id in self.select(pattern, &origin)? {
                let adjustment = Adjustment::parse(written, &*self.rules[&id].rule, &origin)?;
                let held = merged.entry(id).or_default();
                held.level = adjustment.level.or(held.level.take());
                held.options.extend(adjustment.options);
            }
        }
        for (id, mut adjustment) in merged {
            let configured = &mut self.rules[&id];
            if let Some(lock) = configured.lock.clone() {
                // An override comes after the earlier ones, so it must be as tight as each that it could displace.
                let overridden = configured.overrides.iter().filter(|_| paths.is_some()).map(|(_, earlier)| {
                    let mut setting = configured.setting.clone();
                    setting.apply(earlier.clone());
                    setting
                });
                for setting in std::iter::once(configured.setting.clone()).chain(overridden) {
                    let dropped = configured.strip_loosening(&mut adjustment, &setting).into_iter();
                    self.attempts.extend(dropped.map(|(origin, what)| Attempt {
                        rule: id.clone(),
                        origin,
                        what,
                        lock: lock.clone(),
                    }));
                }
            }
            match &paths {
                Some(paths) => configured.overrides.push((paths.clone(), adjustment)),
                None => configured.setting.apply(adjustment),
            }
        }
        Ok(())
    }

    pub(super) fn waive(&mut self, waiver: Waiver) -> Result<()> {
        for id in self.select(&waiver.rule, &waiver.origin.then("rule"))? {
            let attempt =
                |lock| Attempt { rule: id.clone(), origin: waiver.origin.then("rule"), what: "waives it".into(), lock };
            self.attempts.extend(self.rules[&id].lock.clone().map(attempt));
        }
        self.waivers.push(waiver);
        Ok(())
    }

    pub(super) fn lock(&mut self, pattern: &str, origin: Origin) -> Result<()> {
        let ids = self.select(pattern, &origin)?;
        let lock = Arc::new(Lock {
            origin,
            reading: self.reading.clone(),
            fail_on: self.fail_on.value,
            waivers: self.waivers.len(),
        });
        for id in ids.iter().map(|id| &**id).chain([LOCK_RULE]) {
            // The first lock stands: a later one would bless what the layers between them did.
            if let Some(configured) = self.rules.get_mut(id).filter(|it| it.is_on()) {
                configured.lock.get_or_insert_with(|| lock.clone());
            }
        }
        Ok(())
    }
}
