//! What each agent loads.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ImportTarget, Instruction, Role};
use crate::model::{Harness, json};
use crate::text::paths;

/// The default of Codex's `project_doc_max_bytes`, for the whole chain from the root to the start folder.
const CODEX_BUDGET: usize = 32 * 1024;
const CODEX_SETTINGS: &str = ".codex/config.toml";
/// Claude Code skips a larger file at launch.
const CLAUDE_LAUNCH_BYTES: usize = 4 << 20;
/// Claude Code cuts a file that it loads on demand, with a 200K context.
const CLAUDE_ON_DEMAND_CHARACTERS: usize = 40_000;
const CLAUDE_FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Cursor,
}

impl Agent {
    pub const ALL: [Self; 5] = [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::Cursor];

    /// As a policy names it.
    pub fn name(self) -> &'static str {
        ["claude", "codex", "gemini", "copilot", "cursor"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Claude Code", "Codex", "Gemini CLI", "Copilot", "Cursor"][self as usize]
    }

    /// Files and folders at the root that show it to be in use.
    pub fn signs(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &["CLAUDE.md", "CLAUDE.local.md", ".claude", ".claude_settings.json"],
            Self::Codex => &[".codex", "AGENTS.override.md"],
            Self::Gemini => &["GEMINI.md", ".gemini/settings.json"],
            Self::Copilot => &[".github/copilot-instructions.md", ".github/instructions"],
            Self::Cursor => &[".cursor", ".cursorrules"],
        }
    }

    fn import_hops(self) -> usize {
        match self {
            Self::Claude => 4,
            Self::Gemini | Self::Copilot => 5,
            Self::Codex | Self::Cursor => 0,
        }
    }
}

/// Where an agent's size limit ends a file.
pub struct Cut {
    pub agent: Agent,
    pub file: Arc<Instruction>,
    /// The first byte that is lost.
    pub offset: usize,
    pub limit: String,
    /// The folder that a session must start in to meet the limit.
    pub start_folder: String,
}

impl Harness {
    /// The files that `agent` has read when a session starts at the root, in order.
    pub fn load(&self, agent: Agent) -> Vec<Arc<Instruction>> {
        let named = |names: &[&str]| names.iter().filter_map(|name| self.instruction(name)).collect::<Vec<_>>();
        let rules = |folder: &'static str, applies: fn(&str) -> bool| {
            self.instructions.iter().filter(move |file| {
                let front_matter = file.document.front_matter.map_or("", |span| file.source().slice(span));
                file.names.iter().any(|name| name.starts_with(folder)) && applies(front_matter)
            })
        };
        let starts: Vec<_> = match agent {
            Agent::Claude => {
                let own = Some(named(&CLAUDE_FILES)).filter(|own| !own.is_empty());
                let own = own.unwrap_or_else(|| named(&["AGENTS.md", ".claude/AGENTS.md"]));
                own.into_iter().chain(rules(".claude/rules/", |front| !front.contains("\npaths:"))).collect()
            }
            Agent::Codex => self.codex_file("").into_iter().collect(),
            Agent::Gemini => self.gemini_names().iter().filter_map(|name| self.instruction(name)).collect(),
            Agent::Copilot => {
                named(&[".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md"])
            }
            Agent::Cursor => {
                let always = rules(".cursor/rules/", |front| front.contains("alwaysApply: true"));
                named(&["AGENTS.md", "CLAUDE.md", ".cursorrules"]).into_iter().chain(always).collect()
            }
        };
        let mut files = self.with_imports(starts, agent.import_hops());
        if agent == Agent::Copilot {
            let mut texts = FxHashSet::default();
            files = files.iter().filter(|file| texts.insert(&file.source().text)).cloned().collect();
        }
        files
    }

    /// `starts`, each followed by what it imports within `hops`, and each file once.
    pub fn with_imports<'a>(
        &'a self,
        starts: impl IntoIterator<Item = &'a Arc<Instruction>>,
        hops: usize,
    ) -> Vec<Arc<Instruction>> {
        let (mut files, mut seen) = (Vec::new(), FxHashSet::default());
        for start in starts {
            // Breadth first, so that a file counts at its least distance.
            let mut level = vec![start];
            for _ in 0..=hops {
                level.retain(|file| seen.insert(file.path()));
                files.extend(level.iter().copied().cloned());
                let imports = level.iter().flat_map(|file| &file.imports);
                let imported = |import: &super::Import| match &import.target {
                    ImportTarget::File(path) => self.instruction(path),
                    _ => None,
                };
                level = imports.filter_map(imported).collect();
            }
        }
        files
    }

    /// Every place where a limit of an agent in use ends a file, one for each agent and file.
    pub fn cuts(&self) -> Vec<Cut> {
        let (mut cuts, budget) = (Vec::new(), self.codex_budget());
        for file in &self.instructions {
            let text = &file.source().text;
            let mut cut = |agent, offset, limit: &str, start_folder: &str| {
                let offset = text.floor_char_boundary(offset);
                if self.agents.contains(&agent) && !text[offset..].trim().is_empty() {
                    cuts.push(Cut {
                        agent,
                        file: file.clone(),
                        offset,
                        limit: limit.into(),
                        start_folder: start_folder.into(),
                    });
                }
            };
            // Nobody starts a session in a tool's hidden folder.
            let is_own = |folder: &&str| {
                !folder.starts_with('.') && self.codex_file(folder).is_some_and(|own| Arc::ptr_eq(own, file))
            };
            if let Some(folder) = file.names.iter().map(|name| paths::parent(name)).find(is_own) {
                let above = paths::ancestors(folder).skip(1).filter_map(|folder| self.codex_file(folder));
                let spent: usize = above.map(|file| file.source().text.len()).sum();
                // When the files above spend it all, the fault is theirs and is reported there.
                if spent <= budget {
                    cut(
                        Agent::Codex,
                        budget - spent,
                        &format!("{budget} bytes for all the files from the root to the start folder"),
                        folder,
                    );
                }
            }
            let is_claudes = file.names.iter().any(|name| paths::file_name(name) == "CLAUDE.md");
            if file.role == Role::Nested && is_claudes && text.len() > CLAUDE_ON_DEMAND_CHARACTERS {
                let offset =
                    text.char_indices().nth(CLAUDE_ON_DEMAND_CHARACTERS).map_or(text.len(), |(offset, _)| offset);
                cut(Agent::Claude, offset, "40,000 characters for a file that it loads on demand", "");
            } else if text.len() > CLAUDE_LAUNCH_BYTES && file.role == Role::Root {
                cut(Agent::Claude, 0, "4 MiB for a file, above which it skips the file", "");
            }
        }
        cuts
    }

    fn codex_budget(&self) -> usize {
        let is_present = self.snapshot.entry(CODEX_SETTINGS).is_some();
        let settings = is_present.then(|| self.snapshot.read_listed(CODEX_SETTINGS).ok()).flatten();
        let value = |line: &str| {
            line.strip_prefix("project_doc_max_bytes")?.split(['=', '#']).nth(1)?.trim().replace('_', "").parse().ok()
        };
        settings.and_then(|source| source.lines().find_map(value)).unwrap_or(CODEX_BUDGET)
    }

    fn codex_file(&self, folder: &str) -> Option<&Arc<Instruction>> {
        ["AGENTS.override.md", "AGENTS.md"].iter().find_map(|name| self.instruction(&paths::join(folder, name)?))
    }

    fn gemini_names(&self) -> Vec<String> {
        let settings =
            self.snapshot.read_listed(".gemini/settings.json").ok().and_then(|it| json::parse(&it.text).root);
        let names = settings
            .as_ref()
            .and_then(|root| root.get("context").and_then(|it| it.get("fileName")).or(root.get("contextFileName")));
        let Some(names) = names else { return vec!["GEMINI.md".to_owned()] };
        std::iter::once(names).chain(names.items()).filter_map(|name| name.as_str()).map(str::to_owned).collect()
    }
}
