//! `harness-lint check --fix`

use super::Shared;
use crate::edit::Mending;
use crate::engine::Target;
use crate::error::Result;
use crate::report::fix as report;
use crate::report::output;

/// Mends what is mechanical in `targets` or, for a dry run, prints the diff. Says whether there was anything to mend.
pub fn run(targets: &[Target], is_dry_run: bool, shared: &Shared) -> Result<bool> {
    let plan = |target: &Target| Mending::plan(&target.open(shared.policy.as_deref())?);
    let mendings = targets.iter().map(plan).collect::<Result<Vec<_>>>()?;
    if is_dry_run {
        output::print(&report::diff(&mendings, shared.look()))?;
    } else {
        mendings.iter().try_for_each(Mending::write)?;
    }
    output::note(&report::summary(&mendings, is_dry_run, shared.look_for(std::io::stderr())));
    Ok(!mendings.iter().all(Mending::is_empty))
}
