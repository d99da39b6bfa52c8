//! `harness-lint can`

use std::sync::Arc;

use super::{Shared, Status, formats};
use crate::error::{Error, Result};
use crate::model::discovery::Kind;
use crate::model::settings::{LOCAL_SETTINGS, Scope, Settings, names};
use crate::report::{Format, can, output};
use crate::text::Masked;

const EXAMPLES: &str = "\
Examples:
  harness-lint can Bash 'git push origin main'
  harness-lint can Read .env
  harness-lint can WebFetch https://example.com/docs";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A tool, such as Bash, Read, Edit, WebFetch or mcp__SERVER__TOOL
    tool: String,
    /// The command, the path from the root, or the URL
    input: Vec<String>,
    /// How to write the answer
    #[arg(long, default_value = "human", value_parser = formats(&[Format::Human, Format::Json]))]
    format: Format,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let (tool, input) = (&arguments.tool, arguments.input.join(" "));
    if let Some(meant) = names::misspelt_tool(tool) {
        return Err(Error::new(format!("unknown tool `{tool}`")).with_help(format!("Did you mean `{meant}`?")));
    }
    let harness = shared.project(None)?.whole_harness()?;
    if let Some(file) = harness.unreadable.iter().find(|file| matches!(file.kind, Kind::Settings(_))) {
        return Err(Error::new(format!("`{}` {}", file.path, file.reason)));
    }
    // The agent reads personal settings although git ignores them, so they count here and nowhere else.
    let local =
        harness.snapshot.read(LOCAL_SETTINGS).ok().map(|source| Arc::new(Settings::parse(source, Scope::Local)));
    let files = || harness.shared_settings().into_iter().chain(&local);
    for settings in files() {
        if let Some(problem) = &settings.problem {
            output::note(&Masked::line(&format!("The agent drops {}: {}.", settings.at(problem.span), problem.reason)));
        }
    }
    let ruling = harness.permissions_of(files()).decide(tool, &input);
    output::print(&if arguments.format == Format::Json {
        can::json(&ruling)
    } else {
        can::human(&ruling, tool, &input, shared.look())
    })?;
    Ok(Status::Pass)
}
