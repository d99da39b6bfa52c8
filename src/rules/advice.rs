//! Wording that several rules share.

use crate::model::Harness;
use crate::model::references::near_miss;
use crate::model::runners::Absence;
use crate::text::{clip, did_you_mean, listed};

/// "Did you mean `path`? " for a missing path that a file in `folder` names, or nothing.
pub fn suggestion(path: &str, folder: &str, harness: &Harness) -> String {
    near_miss(path, folder, &harness.snapshot).map(|meant| format!("Did you mean `{meant}`? ")).unwrap_or_default()
}

/// Why a command cannot run, and what to do.
pub fn describe_absence(absence: &Absence, folder: &str, harness: &Harness) -> (String, String) {
    match absence {
        Absence::Script(path) => (
            format!("`{}` does not exist", clip(path, 100)),
            suggestion(path, folder, harness) + "Correct the command, or restore the file.",
        ),
        Absence::Target { name, manifest } => {
            let targets = || manifest.targets.iter().map(String::as_str).take(500);
            let meant = did_you_mean(name, targets()).map(|question| question + " ").unwrap_or_default();
            let known = if manifest.targets.is_empty() { "nothing".to_owned() } else { listed(&manifest.targets, 12) };
            (
                format!("{} has no `{}`", manifest.path, clip(name, 60)),
                format!("{meant}Correct the command, or add it there. That file has: {known}."),
            )
        }
        Absence::Manifest(runner) => (
            format!("there is no {}", runner.file_names()[0]),
            "Give the command that this project really uses.".to_owned(),
        ),
    }
}
