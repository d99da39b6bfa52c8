//! `harness-lint test`

use std::path::PathBuf;

use super::{Shared, Status};
use crate::engine::Target;
use crate::error::{Error, Result};
use crate::policy::{Address, Store};
use crate::report::{output, rule_tests};
use crate::script::{self, TEST_ENDING};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scripts, their test files, or folders of them. By default, the scripts of the policy
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let scripts = if arguments.paths.is_empty() {
        shared.project(None)?.policy.scripts.clone()
    } else {
        named_scripts(&arguments.paths)?
    };
    let tested = scripts.iter().map(script::test).collect::<Result<Vec<_>>>()?;
    output::print(&rule_tests::human(&tested, shared.look()))?;
    if tested.iter().all(|rule| rule.cases == 0) {
        let help = format!("Put NAME{TEST_ENDING} beside NAME.rhai, or start with `harness-lint new-rule GROUP/NAME`.");
        shared.complain(&Error::new("there are no test cases").with_help(help));
        return Ok(Status::Fail);
    }
    Ok(Status::failing_if(tested.iter().any(|rule| !rule.failures.is_empty())))
}

fn named_scripts(paths: &[PathBuf]) -> Result<Vec<Address>> {
    let repository = Store::repository(Target::here()?.snapshot()?);
    let mut scripts = Vec::new();
    for path in paths {
        let script = path
            .to_str()
            .and_then(|path| path.strip_suffix(TEST_ENDING))
            .map(|stem| PathBuf::from(format!("{stem}.rhai")));
        scripts.extend(Address::from_user(script.as_ref().unwrap_or(path), &repository)?.files(".rhai"));
    }
    Ok(scripts)
}
