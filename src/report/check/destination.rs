//! `--output FORMAT=FILE`: a report that goes to a file.

use std::path::PathBuf;
use std::str::FromStr;

use clap::ValueEnum;

use super::FORMATS;
use crate::edit;
use crate::engine::{BASELINE_FILE, Outcome};
use crate::error::{Error, Result};
use crate::report::{Format, Look};
use crate::snapshot::Entry;
use crate::text::paths;

#[derive(Clone, Debug)]
pub struct Destination {
    format: Format,
    file: PathBuf,
}

impl FromStr for Destination {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let (name, file) =
            written.split_once('=').filter(|(_, file)| !file.is_empty()).ok_or("write it as FORMAT=FILE")?;
        let format = Format::from_str(name, false).ok().filter(|format| FORMATS.contains(format)).ok_or_else(|| {
            let names: Vec<_> =
                FORMATS.iter().filter_map(Format::to_possible_value).map(|it| it.get_name().to_owned()).collect();
            format!("`{name}` is not one of the formats: {}", names.join(", "))
        })?;
        Ok(Self { format, file: file.into() })
    }
}

impl Destination {
    pub fn write(&self, outcomes: &[Outcome]) -> Result<()> {
        let report = super::render(outcomes, self.format, Look::default());
        let failed = |reason: &str| Error::new(format!("cannot write `{}`: {reason}", self.file.display()));
        let file = std::path::absolute(&self.file).map_err(|error| failed(&error.kind().to_string()))?;
        for Outcome { harness, policy, .. } in outcomes {
            let inside = harness.snapshot.surroundings.root.as_ref().and_then(|root| file.strip_prefix(root).ok());
            let Some(path) = inside.and_then(|path| paths::join("", &paths::from_native(path))) else { continue };
            // The repository may be a stranger's, so its links must not choose what is overwritten.
            if matches!(harness.snapshot.entry(&path), Some(Entry::Link(_))) {
                return Err(failed("it is a link").with_help("Choose another file."));
            }
            if path == BASELINE_FILE || harness.sources().chain(&policy.layers).any(|source| source.path == path) {
                return Err(failed("it is one of the files that were linted").with_help("Choose another file."));
            }
            if !paths::is_within(&path, ".git") {
                return edit::replace(&harness.snapshot, &path, report.as_bytes());
            }
        }
        // In place, since it may be a device, or a file that a CI runner has made.
        let written = std::fs::create_dir_all(file.parent().unwrap_or(&file))
            .and_then(|()| std::fs::write(&file, report.as_bytes()));
        written.map_err(|error| failed(&error.kind().to_string()))
    }
}
