//! The Claude Code hook.

mod install;

pub use self::install::install;
