//! The one writer, for fixes, recorded evidence, the baseline and new files. It never writes outside the root.

pub mod json;
mod mend;
mod overlay;
mod splice;
mod write;

use std::sync::Arc;

pub use self::mend::Mending;
pub use self::overlay::Overlay;
pub use self::splice::{Splice, spliced};
pub use self::write::{NewFile, create, replace, update};

use crate::text::{Place, Source};

/// A mechanical mend that a finding carries.
#[derive(Clone, Debug)]
pub struct Fix {
    /// What it does, as a menu would say it.
    pub title: String,
    pub edit: Edit,
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// Puts `text` in the place of a span. Its line ends are `\n`, and become those of the file.
    Replace {
        place: Place,
        text: String,
    },
    UseUnixLineEnds(Arc<Source>),
    MakeExecutable(String),
}

impl Fix {
    pub fn replace(title: impl Into<String>, place: Place, text: impl Into<String>) -> Self {
        Self { title: title.into(), edit: Edit::Replace { place, text: text.into() } }
    }

    /// Replaces the JSON string at `place`, quotes included, with `value`.
    pub fn replace_string(place: Place, value: &str) -> Self {
        Self::replace(format!("Change it to `{value}`"), place, serde_json::Value::from(value).to_string())
    }
}
