//! `harness-lint model`

use std::path::PathBuf;

use super::{Shared, Status, formats};
use crate::error::Result;
use crate::report::{self, Format, output};
use crate::script;
use crate::text::Masked;

#[derive(clap::Args)]
pub struct Arguments {
    /// A root. By default, the repository that you are in
    path: Option<PathBuf>,
    /// JSON is the model of this repository. Markdown is the reference of every property and function
    #[arg(long, default_value = "json", value_parser = formats(&[Format::Json, Format::Markdown]))]
    format: Format,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    if arguments.format == Format::Markdown {
        return output::print(&Masked::block(&script::reference())).map(|()| Status::Pass);
    }
    let harness = shared.project(arguments.path.as_deref())?.whole_harness()?;
    output::print(&report::json(&script::model_as_json(&harness)))?;
    Ok(Status::Pass)
}
