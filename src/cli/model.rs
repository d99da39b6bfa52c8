//! `harness-lint model`

use std::path::PathBuf;

use super::{Shared, Status, formats};
use crate::error::Result;
use crate::report::{self, Format, output};
use crate::script;

#[derive(clap::Args)]
pub struct Arguments {
    /// A root. By default, the repository that you are in
    path: Option<PathBuf>,
    /// How to write the model
    #[arg(long, default_value = "json", value_parser = formats(&[Format::Json]))]
    format: Format,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let harness = shared.project(arguments.path.as_deref())?.whole_harness()?;
    output::print(&report::json(&script::model_as_json(&harness)))?;
    Ok(Status::Pass)
}
