//! Lints the files that steer coding agents: instructions, feature lists, permissions and progress logs.
//!
//! ```
//! use harness_lint::{Level, Linter};
//!
//! let report = Linter::new().check_files([
//!     ("AGENTS.md", "Take the next feature from `feature_list.json`."),
//!     ("feature_list.json", r#"[{"id": "F1", "passes": true}]"#),
//! ])?;
//! let error = report.findings().find(|finding| finding.level == Level::Error).unwrap();
//! assert_eq!(error.rule, "features/pass-without-evidence");
//! assert!(!report.passes());
//! # Ok::<(), harness_lint::Error>(())
//! ```
#![warn(missing_docs)]

mod api;
mod audit;
mod change;
mod cli;
mod edit;
mod engine;
mod error;
mod finding;
mod hook;
mod init;
mod language;
mod lsp;
mod model;
mod policy;
mod report;
mod rules;
mod script;
mod snapshot;
mod text;
mod verify;
mod yaml;

pub use api::{Finding, Linter, Report};
pub use cli::run as run_command_line;
pub use error::{Error, Result};
pub use finding::Level;
pub use script::CountingAllocator;
