//! `harness-lint rules` and `harness-lint explain`

use super::{Shared, Status, formats};
use crate::error::Result;
use crate::report::{Format, catalogue, output};

#[derive(clap::Args)]
pub struct RulesArguments {
    /// How to write the list. Markdown is the whole reference
    #[arg(long, default_value = "human", value_parser = formats(&[Format::Human, Format::Json, Format::Markdown]))]
    format: Format,
}

#[derive(clap::Args)]
pub struct ExplainArguments {
    /// A rule id, such as features/pass-without-evidence
    rule: String,
    /// How to write the explanation
    #[arg(long, default_value = "human", value_parser = formats(&[Format::Human, Format::Json]))]
    format: Format,
}

pub fn rules(arguments: &RulesArguments, shared: &Shared) -> Result<Status> {
    let policy = shared.project(None)?.policy;
    output::print(&match arguments.format {
        Format::Json => catalogue::json(&policy),
        Format::Markdown => catalogue::reference(policy.rules.values()),
        _ => catalogue::human(&policy, shared.look()),
    })?;
    Ok(Status::Pass)
}

pub fn explain(arguments: &ExplainArguments, shared: &Shared) -> Result<Status> {
    let policy = shared.project(None)?.policy;
    let rule = policy.rule(&arguments.rule)?;
    output::print(&if arguments.format == Format::Json {
        catalogue::explain_json(rule)
    } else {
        catalogue::explain(rule, shared.look())
    })?;
    Ok(Status::Pass)
}
