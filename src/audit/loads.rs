//! What each agent in use has read when a session starts, and what it misses.

use std::sync::Arc;

use crate::model::Harness;
use crate::model::instructions::{Agent, Cut, Instruction};

pub struct AgentLoad {
    pub agent: Agent,
    /// In order, each with how many of its bytes the agent gets.
    pub files: Vec<(Arc<Instruction>, usize)>,
    /// Where its size limits end a file, at the root or in another start folder.
    pub cuts: Vec<Cut>,
    /// Root files and their imports that it never reads, and that are no copy of what it does read.
    pub missed: Vec<Arc<Instruction>>,
}

pub fn loads(harness: &Harness) -> Vec<AgentLoad> {
    let mut all_cuts = harness.cuts();
    let general = harness.with_imports(harness.root_instructions(), usize::from(u8::MAX));
    let load = |&agent: &Agent| {
        let cuts: Vec<_> = all_cuts.extract_if(.., |cut| cut.agent == agent).collect();
        let loaded = harness.load(agent);
        let is_missed = |file: &&Arc<Instruction>| {
            let text = &file.source().text;
            !is_only_imports(text) && loaded.iter().all(|known| known.source().text != *text)
        };
        let missed = general.iter().filter(is_missed).cloned().collect();
        let kept = |file: Arc<Instruction>| {
            let cut = cuts.iter().find(|cut| cut.start_folder.is_empty() && Arc::ptr_eq(&cut.file, &file));
            let length = cut.map_or(file.source().text.len(), |cut| cut.offset);
            (file, length)
        };
        let files = loaded.into_iter().map(kept).collect();
        AgentLoad { agent, files, cuts, missed }
    };
    harness.agents.iter().map(load).collect()
}

fn is_only_imports(text: &str) -> bool {
    text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with(['@', '#']))
}
