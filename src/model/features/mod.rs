//! Feature lists, in whatever dialect they are written.

mod dialect;
mod feature;
mod list;

pub use dialect::{Dialect, Field, State};
pub use feature::{Feature, Meaning};
pub use list::{FeatureList, OwnRules};
