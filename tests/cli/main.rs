//! The real binary, end to end.

mod audit;
mod catalogue;
mod change;
mod check;
mod ci_formats;
mod fix;
mod hook;
mod init;
mod lsp;
mod policy;
mod properties;
mod robustness;
mod rules;
mod scripts;
mod support;
mod verify;
