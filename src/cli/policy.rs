//! `harness-lint policy`

use std::path::PathBuf;

use indexmap::IndexMap;

use super::{Shared, Status, formats};
use crate::engine::Target;
use crate::error::Result;
use crate::policy::{self, Loader};
use crate::report::{self, Format, output};
use crate::text::Masked;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print each effective value with the line that set it
    Show {
        /// A root. By default, the repository that you are in
        path: Option<PathBuf>,
        /// How to write the policy
        #[arg(long, default_value = "human", value_parser = formats(&[Format::Human, Format::Json]))]
        format: Format,
    },
    /// Print the JSON Schema of a policy file, for completion in editors
    Schema,
    /// Download the pinned git policies into the cache. No other command uses the network
    Fetch {
        /// Roots. By default, the repository that you are in
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Also fetch what the policy pins at REV and at its merge base, for `check --base`
        #[arg(long, value_name = "REV")]
        base: Option<String>,
    },
}

pub fn run(command: &Command, shared: &Shared) -> Result<Status> {
    output::print(&match command {
        Command::Show { path, format: Format::Json } => report::policy::json(&shared.project(path.as_deref())?.policy),
        Command::Show { path, .. } => report::policy::human(&shared.project(path.as_deref())?.policy, shared.look()),
        Command::Schema => report::json(&policy::schema()),
        Command::Fetch { paths, base } => fetch(&Target::from_paths(paths)?, base.as_deref(), shared)?,
    })?;
    Ok(Status::Pass)
}

fn fetch(targets: &[Target], base: Option<&str>, shared: &Shared) -> Result<Masked> {
    let mut sources = IndexMap::new();
    for target in targets {
        for snapshot in target.sides(base)? {
            let mut loader = Loader::new(&snapshot, true);
            loader.load(shared.policy.as_deref())?;
            loader
                .git_sources
                .into_iter()
                .for_each(|(source, was_fetched)| _ = sources.entry(source).or_insert(was_fetched));
        }
    }
    let line = |(source, was_fetched)| format!("{} {source}\n", if was_fetched { "Fetched" } else { "Already have" });
    let lines: String = sources.into_iter().map(line).collect();
    Ok(Masked::block(if lines.is_empty() { "The policy has no git sources.\n" } else { &lines }))
}
