use super::Shared;
use crate::engine::Target;
use crate::error::{Error, Result};

/// Mends what is mechanical in `targets` or, for a dry run, prints the diff. Says whether there was anything to mend.
pub fn run(_targets: &[Target], _is_dry_run: bool, _: &Shared) -> Result<bool> {
    Err(Error::new("`--fix` is not built yet"))
}
