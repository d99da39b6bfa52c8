//! `harness-lint policy`

use std::path::PathBuf;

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
    },
}

pub fn run(command: &Command, shared: &Shared) -> Result<Status> {
    output::print(&match command {
        Command::Show { path, format: Format::Json } => report::policy::json(&shared.project(path.as_deref())?.policy),
        Command::Show { path, .. } => report::policy::human(&shared.project(path.as_deref())?.policy, shared.look()),
        Command::Schema => report::json(&policy::schema()),
        Command::Fetch { paths } => fetch(&Target::from_paths(paths)?, shared)?,
    })?;
    Ok(Status::Pass)
}

fn fetch(targets: &[Target], shared: &Shared) -> Result<Masked> {
    let mut lines = String::new();
    for target in targets {
        let mut loader = Loader::new(&target.snapshot()?, true);
        loader.load(shared.policy.as_deref())?;
        for (source, was_fetched) in loader.git_sources {
            lines += &format!("{} {source}\n", if was_fetched { "Fetched" } else { "Already have" });
        }
    }
    Ok(Masked::block(if lines.is_empty() { "The policy has no git sources.\n" } else { &lines }))
}
