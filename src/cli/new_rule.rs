//! `harness-lint new-rule`

use super::{Shared, Status};
use crate::error::Result;
use crate::report::output;
use crate::text::Masked;
use crate::{edit, script};

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule's id, such as acme/feature-owner
    id: String,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let project = shared.project(None)?;
    let scaffold = script::scaffold(&project, &arguments.id)?;
    let mut done = String::new();
    for file in &scaffold.files {
        edit::create(&project.snapshot, file)?;
        done += &format!("Wrote {}\n", file.path);
    }
    if let Some((source, text)) = &scaffold.policy {
        edit::replace(&project.snapshot, &source.path, &source.encode(text))?;
        done += &format!("Added it to `scripts` in {}\n", source.path);
    }
    output::print(&Masked::block(&format!("{done}\nEdit the rule and its cases, then run `harness-lint test`.\n")))?;
    Ok(Status::Pass)
}
