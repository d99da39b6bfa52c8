//! The findings that a repository has accepted for now.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::snapshot::{ReadError, Snapshot};
use crate::text::Masked;

pub const BASELINE_FILE: &str = ".harness-lint-baseline.json";
const VERSION: u32 = 1;

#[derive(Clone, Default)]
pub struct Baseline {
    /// By fingerprint, with the size that a finding may not grow past.
    pub accepted: FxHashMap<u64, Option<usize>>,
}

#[derive(Deserialize)]
struct Stored {
    version: u32,
    #[serde(default)]
    findings: Vec<StoredEntry>,
}

#[derive(Deserialize)]
struct StoredEntry {
    fingerprint: String,
    size: Option<usize>,
}

/// Only the fingerprint and size are read back. The rest is for whoever reviews the diff.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Entry {
    path: Masked,
    rule: Masked,
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<Masked>,
    fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<usize>,
}

impl Baseline {
    pub fn read(snapshot: &Snapshot) -> Result<Self> {
        let source = match snapshot.read(BASELINE_FILE) {
            Ok(source) => source,
            Err(ReadError::Missing) => return Ok(Self::default()),
            Err(reason) => return Err(Error::new(format!("`{BASELINE_FILE}` {reason}"))),
        };
        let broken = |reason: String, line: usize| {
            let error =
                Error::new(format!("the baseline cannot be read: {reason}")).at(source.place_of(source.line(line)));
            error.with_help("Restore it from git, or write it anew with `harness-lint check --write-baseline`.")
        };
        let stored: Stored =
            serde_json::from_str(&source.text).map_err(|error| broken(error.to_string(), error.line()))?;
        if stored.version != VERSION {
            let error = Error::new(format!(
                "the baseline has version {}, and this release reads version {VERSION}",
                stored.version
            ));
            return Err(error.at(source.top()).with_help("Upgrade harness-lint."));
        }
        let parse = |entry: StoredEntry| match u64::from_str_radix(&entry.fingerprint, 16) {
            Ok(fingerprint) => Ok((fingerprint, entry.size)),
            Err(_) => Err(broken(format!("`{}` is not a fingerprint", entry.fingerprint), 1)),
        };
        Ok(Self { accepted: stored.findings.into_iter().map(parse).collect::<Result<_>>()? })
    }

    pub fn accepts(&self, finding: &Finding) -> bool {
        self.accepted.get(&finding.fingerprint).is_some_and(|ceiling| finding.size <= *ceiling)
    }

    /// The file for `findings`: sorted, with one on each line, so that a diff shows what was accepted.
    pub fn render<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Masked {
        let entry = |finding: &Finding| Entry {
            path: Masked::line(finding.path()),
            rule: Masked::line(&finding.rule),
            subject: finding.subject.as_deref().map(Masked::line),
            fingerprint: format!("{:016x}", finding.fingerprint),
            size: finding.size,
        };
        let mut entries: Vec<_> = findings.into_iter().map(entry).collect();
        entries.sort_unstable();
        let lines: Vec<_> = entries.iter().map(|entry| format!("\n    {}", serde_json::json!(entry))).collect();
        Masked::document(format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n", lines.join(",")))
    }
}
