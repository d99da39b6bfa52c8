//! `harness-lint status`

use std::path::PathBuf;

use super::{Shared, Status, formats};
use crate::error::Result;
use crate::model::discovery::Kind;
use crate::report::{Format, output, status};

#[derive(clap::Args)]
pub struct Arguments {
    /// A root, or a feature list. By default, the repository that you are in
    path: Option<PathBuf>,
    /// How to write the report
    #[arg(long, default_value = "human", value_parser = formats(&[Format::Human, Format::Json]))]
    format: Format,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let harness = shared.project(arguments.path.as_deref())?.whole_harness()?;
    output::print(&if arguments.format == Format::Json {
        status::json(&harness)
    } else {
        status::human(&harness, shared.look())
    })?;
    let is_broken = harness.lists.iter().any(|list| list.problem.is_some())
        || harness.has_unreadable(|kind| kind == Kind::Features);
    Ok(Status::failing_if(is_broken))
}
