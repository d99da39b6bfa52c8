//! `file:` URIs, to and from paths.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::text::paths;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

/// `None` for anything but a file of this machine.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.0.strip_prefix("file:")?;
    let path = rest.strip_prefix("//").map_or(rest, |rest| rest.strip_prefix("localhost").unwrap_or(rest));
    let path = percent_decode_str(path).decode_utf8().ok()?;
    // On Windows the slash stands before the drive letter.
    let path = PathBuf::from(if cfg!(windows) { path.strip_prefix('/')? } else { &path });
    path.is_absolute().then_some(path)
}

pub fn from_path(path: &Path) -> Uri {
    format!("file:///{}", utf8_percent_encode(paths::from_native(path).trim_start_matches('/'), ESCAPED)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_awkward_path_survives_the_round_trip() {
        let path = std::env::temp_dir().join("a b#%é").join("AGENTS.md");
        assert!(from_path(&path).0.ends_with("/a%20b%23%25%C3%A9/AGENTS.md"));
        assert_eq!(to_path(&from_path(&path)), Some(path));
        assert_eq!(to_path(&"untitled:1".into()), None);
    }
}
