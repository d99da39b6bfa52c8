//! Decides a tool call as Claude Code does: deny, then ask, then allow.
//!
//! See <https://code.claude.com/docs/en/permissions>. The session is taken to start at the root, in Manual mode.

mod bash;
mod files;
mod rule;
mod wildcard;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use self::rule::{Flaw, PermissionRule};
use super::settings::{Settings, names};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Deny,
    Ask,
    Allow,
    /// No rule decides: the call prompts, or runs because it only reads.
    Default,
}

impl Decision {
    /// The rule lists, in the order in which they are tried.
    pub const LISTS: [Self; 3] = [Self::Deny, Self::Ask, Self::Allow];

    pub fn name(self) -> &'static str {
        ["deny", "ask", "allow", "default"][self as usize]
    }

    /// Whether a person gets a say, at the least.
    pub fn is_guard(self) -> bool {
        matches!(self, Self::Deny | Self::Ask)
    }
}

#[derive(Clone, Debug)]
pub struct Ruling {
    pub decision: Decision,
    pub rule: Option<Arc<PermissionRule>>,
}

/// The working rules of some settings files, merged.
pub struct Permissions {
    rules: Vec<Arc<PermissionRule>>,
    /// Each rule under one word that all its matches hold, or under "", so that a call meets few of them.
    by_word: FxHashMap<String, Vec<usize>>,
    /// The absolute path of the root, with `/`.
    root: String,
}

impl Permissions {
    pub fn new<'a>(files: impl IntoIterator<Item = &'a Arc<Settings>>, root: &str) -> Self {
        let loaded = files.into_iter().filter(|settings| settings.problem.is_none());
        let rules: Vec<_> =
            loaded.flat_map(|settings| &settings.rules).filter(|rule| rule.can_match()).cloned().collect();
        let mut by_word = FxHashMap::<String, Vec<usize>>::default();
        for (index, rule) in rules.iter().enumerate() {
            let rarest = rule.literal_words().min_by_key(|word| by_word.get(*word).map_or(0, Vec::len));
            by_word.entry(rarest.unwrap_or_default().to_owned()).or_default().push(index);
        }
        Self { rules, by_word, root: root.to_owned() }
    }

    pub fn decide(&self, tool: &str, input: &str) -> Ruling {
        let tool = names::canonical_tool(tool);
        let ruled = |decision| Some(Ruling { decision, rule: Some(self.matching(decision, tool, input)?.clone()) });
        Decision::LISTS.into_iter().find_map(ruled).unwrap_or(Ruling { decision: Decision::Default, rule: None })
    }

    /// A rule of one of `lists` that matches every call that `rule` matches.
    pub fn covering(&self, rule: &PermissionRule, lists: &[Decision]) -> Option<&Arc<PermissionRule>> {
        let samples = rule.samples();
        let (first, others) = samples.split_first()?;
        lists.iter().find_map(|&list| {
            let matching = |sample: &str| match rule.tool.as_str() {
                "Bash" => self.whole_tool(list, "Bash").or_else(|| self.command_rule(list, sample, false)),
                tool => self.matching(list, tool, sample),
            };
            matching(first).filter(|_| others.iter().all(|sample| matching(sample).is_some()))
        })
    }

    /// Whether a deny or ask rule stops `command`, or some longer form of it.
    pub fn guards_some_of(&self, command: &str) -> bool {
        let longer = format!("{command} ");
        let mut guards = self.rules.iter().filter(|rule| rule.decision.is_guard() && rule.tool == "Bash");
        guards.any(|rule| {
            let pattern = rule.specifier.as_deref().unwrap_or_default();
            pattern.starts_with(&longer) || rule.matches_command(command) || rule.matches_command(&format!("{longer}x"))
        })
    }

    fn matching(&self, list: Decision, tool: &str, input: &str) -> Option<&Arc<PermissionRule>> {
        let specific = |matches: &dyn Fn(&str) -> bool| {
            self.candidates(list, tool, "").find(|rule| rule.specifier.as_deref().is_some_and(matches))
        };
        match tool {
            "Bash" | "Monitor" => {
                self.whole_tool(list, tool).or_else(|| self.whole_tool(list, "Bash")).or_else(|| self.bash(list, input))
            }
            "PowerShell" => self.whole_tool(list, tool).or_else(|| self.powershell(list, input)),
            "Read" | "Grep" | "Glob" | "LSP" | "Edit" | "Write" | "NotebookEdit" => self.file(list, tool, input),
            "WebFetch" => {
                self.whole_tool(list, tool).or_else(|| specific(&|domain| wildcard::domain_matches(domain, input)))
            }
            "Agent" | "Skill" => {
                self.whole_tool(list, tool).or_else(|| specific(&|name| wildcard::command_matches(name, input)))
            }
            _ => self.whole_tool(list, tool),
        }
    }

    fn whole_tool(&self, list: Decision, tool: &str) -> Option<&Arc<PermissionRule>> {
        let rules =
            self.by_word.get("").into_iter().chain(self.by_word.get(tool)).flatten().map(|&index| &self.rules[index]);
        rules.filter(|rule| rule.decision == list && rule.specifier.is_none()).find(|rule| rule.names_tool(tool))
    }

    /// The rules for `tool` that have a specifier and could match `input`, in order.
    fn candidates<'a>(
        &'a self,
        list: Decision,
        tool: &str,
        input: &str,
    ) -> impl Iterator<Item = &'a Arc<PermissionRule>> + use<'a> {
        let buckets = input
            .split([' ', '/'])
            .filter(|word| !word.is_empty())
            .chain([""])
            .filter_map(|word| self.by_word.get(word));
        let fits = |index: &usize| {
            let rule = &self.rules[*index];
            rule.decision == list && rule.tool == tool && rule.specifier.is_some()
        };
        let mut indices: Vec<usize> = buckets.flatten().copied().filter(fits).collect();
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| &self.rules[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::settings::Scope;
    use crate::text::Source;

    fn decide(lists: &str, tool: &str, input: &str) -> &'static str {
        let source = Source::new("settings.json", format!("{{\"permissions\": {{{lists}}}}}"));
        Permissions::new([&Arc::new(Settings::parse(source.into(), Scope::Shared))], "/repo")
            .decide(tool, input)
            .decision
            .name()
    }

    #[test]
    fn a_compound_command_needs_every_part_allowed_and_one_denied() {
        let lists =
            r#""allow": ["Bash(cargo *)"], "ask": ["Bash(cargo publish:*)"], "deny": ["Bash(curl *)", "Read(*.pem)"]"#;
        for (input, wanted) in [
            ("nice cargo test | head", "allow"),
            ("cargo test && ./deploy", "default"),
            ("cargo publish", "ask"),
            ("cargo add $(A=1 curl x)", "deny"),
            ("head certs/a.pem", "deny"),
            ("cargoes", "default"),
        ] {
            assert_eq!(decide(lists, "Bash", input), wanted, "{input}");
        }
    }

    #[test]
    fn paths_follow_their_anchors_and_exceptions() {
        let lists = r#""allow": ["Edit(lib/**)"], "deny": ["Edit(gen/**)", "Edit(*.lock)", "Edit(!dev.lock)", "Edit(//repo/ops/*)"]"#;
        for (input, wanted) in [
            ("lib/a.rs", "allow"),
            ("x/lib/a.rs", "default"),
            ("lib/gen/a.rs", "deny"),
            ("/repo/a.lock", "deny"),
            ("dev.lock", "default"),
            ("lib/../ops/a", "deny"),
        ] {
            assert_eq!(decide(lists, "Write", input), wanted, "{input}");
        }
    }
}
