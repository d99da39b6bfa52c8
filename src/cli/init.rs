use super::{Shared, Status};
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, _: &Shared) -> Result<Status> {
    Err(Error::new("`init` is not built yet"))
}
