//! ci_formats
