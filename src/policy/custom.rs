//! Rules with no code, from a policy's `custom` section.

use std::sync::Arc;

use regex::Regex;

use super::Origin;
use super::file::{CustomRule, ToolCall};
use crate::error::Result;
use crate::finding::{Level, Location};
use crate::model::Harness;
use crate::model::permissions::Decision;
use crate::model::settings::{SHARED_SETTINGS, names};
use crate::rules::{Context, Rule};
use crate::text::{Globs, Source, compile_regex, did_you_mean};

/// The kinds of harness file that `in` can name, each with the file that stands for it when there is none.
const KINDS: [(&str, &str); 4] = [
    ("instructions", "AGENTS.md"),
    ("features", "feature_list.json"),
    ("progress", "progress.md"),
    ("settings", SHARED_SETTINGS),
];

pub(super) struct Custom {
    id: String,
    level: Level,
    message: String,
    help: String,
    explanation: String,
    kinds: Vec<String>,
    paths: Globs,
    demand: Demand,
}

enum Demand {
    Forbid(Regex),
    Require(Regex),
    File(Globs),
    Deny(ToolCall),
}

impl Custom {
    pub fn new(entry: CustomRule, origin: &Origin) -> Result<Self> {
        let regex = |key: &str, pattern: &str| compile_regex(pattern).map_err(|reason| origin.then(key).error(reason));
        let (demand, help) = match (entry.forbid, entry.require, entry.require_file, entry.require_deny) {
            (Some(it), None, None, None) => {
                (Demand::Forbid(regex("forbid", &it)?), format!("Remove the text that matches `{it}`."))
            }
            (None, Some(it), None, None) => {
                (Demand::Require(regex("require", &it)?), format!("Add text that matches `{it}`."))
            }
            (None, None, Some(it), None) => (
                Demand::File(Globs::new([&it]).map_err(|reason| origin.then("require-file").error(reason))?),
                format!("Add `{it}`."),
            ),
            (None, None, None, Some(call)) => {
                if let Some(meant) = names::misspelt_tool(&call.tool) {
                    let error = origin.then("require-deny").then("tool").error(format!("unknown tool `{}`", call.tool));
                    return Err(error.with_help(format!("Did you mean `{meant}`?")));
                }
                let help = format!("Add a deny rule that covers `{}({})`.", call.tool, call.input);
                (Demand::Deny(call), help)
            }
            _ => {
                return Err(origin.error(
                    "a custom rule takes exactly one of `forbid`, `require`, `require-file` and `require-deny`",
                ));
            }
        };
        let places = entry.within.map_or_else(|| vec![KINDS[0].0.to_owned()], |places| places.0);
        let (paths, kinds): (Vec<_>, Vec<_>) = places.into_iter().partition(|place| place.contains(['/', '.', '*']));
        if let Some(unknown) = kinds.iter().find(|kind| !KINDS.iter().any(|(known, _)| known == kind)) {
            let help = did_you_mean(unknown, KINDS.map(|(kind, _)| kind));
            let help = help.unwrap_or_else(|| {
                format!("Use instructions, features, progress or settings, or write a path as `./{unknown}`.")
            });
            return Err(origin.then("in").error(format!("`{unknown}` is no kind of harness file")).with_help(help));
        }
        Ok(Self {
            id: entry.id,
            level: entry.level.unwrap_or(Level::Error),
            message: entry.message,
            explanation: format!("A rule with no code, defined in `{}`. {help}", origin.path()),
            help: entry.help.unwrap_or(help),
            kinds,
            paths: Globs::new(paths).map_err(|reason| origin.then("in").error(reason))?,
            demand,
        })
    }

    fn sources(&self, harness: &Harness) -> Vec<Arc<Source>> {
        let mut sources = Vec::new();
        for kind in &self.kinds {
            match kind.as_str() {
                "instructions" => sources.extend(harness.instructions.iter().map(|file| file.source().clone())),
                "features" => sources.extend(harness.lists.iter().map(|list| list.source.clone())),
                "progress" => sources.extend(harness.logs.iter().map(|log| log.source.clone())),
                _ => sources.extend(harness.settings.iter().map(|settings| settings.source.clone())),
            }
        }
        if !self.paths.is_empty() {
            let paths = harness.snapshot.files().filter(|path| self.paths.covers(path));
            sources.extend(paths.filter_map(|path| harness.snapshot.read_listed(path).ok()));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        sources.retain(|source| seen.insert(source.path.clone()));
        sources
    }
}

impl Rule for Custom {
    fn id(&self) -> &str {
        &self.id
    }

    fn level(&self) -> Level {
        self.level
    }

    fn summary(&self) -> &str {
        &self.message
    }

    fn explanation(&self) -> &str {
        &self.explanation
    }

    fn check(&self, context: &mut Context<'_>) -> Result<()> {
        let harness = context.harness;
        let unmet: Option<Location> = match &self.demand {
            Demand::Forbid(regex) => {
                for source in self.sources(harness) {
                    let mut found: Vec<_> = regex.find_iter(&source.text).filter(|found| !found.is_empty()).collect();
                    found.dedup_by_key(|found| source.line_number(found.start()));
                    for found in found {
                        let line = source.line_at(found.start());
                        let key = &line[..line.floor_char_boundary(400)];
                        context.report(source.place(found.range().into()), &self.message, &self.help).keyed(key);
                    }
                }
                None
            }
            Demand::Require(regex) => {
                let sources = self.sources(harness);
                let usual =
                    KINDS.iter().find(|(kind, _)| self.kinds.iter().any(|own| own == kind)).map(|(_, path)| *path);
                let expected = usual.or(self.paths.patterns().first().map(String::as_str)).unwrap_or_default();
                let is_met = sources.iter().any(|source| regex.is_match(&source.text));
                (!is_met).then(|| sources.first().map_or(expected.into(), |source| source.top().into()))
            }
            Demand::File(glob) => {
                let is_met = harness.snapshot.files().any(|path| glob.covers(path) && harness.snapshot.exists(path));
                (!is_met).then(|| glob.patterns()[0].as_str().into())
            }
            Demand::Deny(call) => {
                let is_met = harness.permissions().decide(&call.tool, &call.input).decision == Decision::Deny;
                let settings = harness.shared_settings();
                (!is_met).then(|| settings.map_or(SHARED_SETTINGS.into(), |it| it.place_of_list(Decision::Deny).into()))
            }
        };
        if let Some(location) = unmet {
            context.report(location, &self.message, &self.help);
        }
        Ok(())
    }
}
