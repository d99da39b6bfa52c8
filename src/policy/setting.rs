//! A rule's level and options, and one layer's change to them.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Origin, Sourced};
use crate::error::Result;
use crate::finding::Level;
use crate::rules::Rule;
use crate::text::{did_you_mean, listed};

pub type Options = BTreeMap<String, Sourced<Value>>;

#[derive(Clone, Debug)]
pub struct Setting {
    pub level: Sourced<Level>,
    /// Only those that a policy has set.
    pub options: Options,
}

#[derive(Clone, Debug, Default)]
pub struct Adjustment {
    pub level: Option<Sourced<Level>>,
    pub options: Options,
}

impl Setting {
    pub fn apply(&mut self, adjustment: Adjustment) {
        if let Some(level) = adjustment.level {
            self.level = level;
        }
        self.options.extend(adjustment.options);
    }

    pub fn has_options_of(&self, other: &Self) -> bool {
        let values = |setting| Self::values(setting);
        values(self).eq(values(other))
    }

    fn values(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.options.iter().map(|(name, option)| (name, &option.value))
    }
}

impl Adjustment {
    /// Reads `LEVEL` or `{level: LEVEL, OPTION: VALUE}`.
    pub fn parse(written: &Value, rule: &dyn Rule, origin: &Origin) -> Result<Self> {
        let Value::Object(entries) = written else {
            return Ok(Self { level: Some(parse_level(written, origin)?), options: Options::new() });
        };
        let (mut adjustment, known) = (Self::default(), rule.options());
        for (name, value) in entries {
            let origin = origin.then(name);
            if name == "level" {
                adjustment.level = Some(parse_level(value, &origin)?);
                continue;
            }
            let Some(option) = known.iter().find(|option| option.name == *name) else {
                let names = || known.iter().map(|option| option.name.as_str()).chain(["level"]);
                let help = did_you_mean(name, names()).unwrap_or_else(|| format!("It takes: {}.", listed(names(), 10)));
                return Err(origin.error(format!("`{}` has no option `{name}`", rule.id())).with_help(help));
            };
            let is_count = |value: &Value| value.is_u64();
            let is_alike = std::mem::discriminant(value) == std::mem::discriminant(&option.default)
                && (is_count(value) || !is_count(&option.default));
            if !is_alike && !option.default.is_null() {
                let help = format!("Give a value like its default, {}.", option.default);
                return Err(origin.error(format!("`{name}` cannot be {value}")).with_help(help));
            }
            adjustment.options.insert(name.clone(), origin.holding(value.clone()));
        }
        Ok(adjustment)
    }
}

fn parse_level(written: &Value, origin: &Origin) -> Result<Sourced<Level>> {
    let word = written.as_str().unwrap_or_default();
    let level = Level::ALL.into_iter().find(|level| level.name() == word).ok_or_else(|| {
        let meant = Level::ALL
            .map(Level::name)
            .into_iter()
            .find(|name| word.len() > 2 && name.starts_with(&word.to_lowercase()));
        let help = did_you_mean(meant.unwrap_or(word), Level::ALL.map(Level::name));
        origin
            .error(format!("{written} is not a level"))
            .with_help(help.unwrap_or_else(|| "Use error, warning, advice or off.".into()))
    });
    Ok(origin.holding(level?))
}
