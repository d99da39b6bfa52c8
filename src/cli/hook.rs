use super::{Shared, Status};
use crate::error::{Error, Result};

pub fn run(_: &Shared) -> Result<Status> {
    Err(Error::new("`hook` is not built yet"))
}
