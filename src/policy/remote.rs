//! Policies in git repositories, pinned to a commit and kept in the user's cache.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::file::GitSource;
use super::{Address, Origin, POLICY_FILES, Store};
use crate::error::{Error, Result};
use crate::snapshot::git::Git;
use crate::text::paths;

impl GitSource {
    /// The policy file in the cache, and whether this call fetched it. Only `may_fetch` uses the network.
    pub(super) fn locate(&self, origin: &Origin, may_fetch: bool) -> Result<(Address, bool)> {
        if !matches!(self.rev.len(), 40 | 64) || !self.rev.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            let help = "A branch or tag can move. Give the full hash, which `git rev-parse HEAD` prints.";
            return Err(origin.then("rev").error("`rev` must be a full commit hash").with_help(help));
        }
        let path = paths::join("", self.path.as_deref().unwrap_or(POLICY_FILES[0]));
        let path = path.ok_or_else(|| origin.then("path").error("`path` leaves its repository"))?;
        // A commit's hash vouches for its content, so the URL is no part of the key.
        let folder = cache_folder()?.join(self.rev.to_ascii_lowercase());
        let is_missing = !folder.is_dir();
        if is_missing && !may_fetch {
            let error = origin.then("git").error(format!("the policy from {} is not in the cache", self.git));
            return Err(error.with_help(
                "Run `harness-lint policy fetch`, with the same `--policy` and `--base` if you give them.",
            ));
        }
        if is_missing {
            self.fetch(&folder).map_err(|error| error.at(origin.then("git").place()))?;
        }
        let name = paths::file_name(self.git.trim_end_matches('/')).trim_end_matches(".git");
        Ok((Store::fetched(&folder, format!("{name}@{}/", &self.rev[..7])).at(&path), is_missing))
    }

    fn fetch(&self, folder: &Path) -> Result<()> {
        let unwritable = |error: std::io::Error| {
            Error::new(format!("cannot write to {}: {error}", folder.display()))
                .with_help("Set HARNESS_LINT_CACHE to a folder that you can write to.")
        };
        let cache = folder.parent().unwrap_or(folder);
        let staging = std::fs::create_dir_all(cache).and_then(|()| tempfile::tempdir_in(cache)).map_err(unwritable)?;
        let git = Git::online(staging.path());
        let url = dunce::canonicalize(&self.git).map_or_else(|_| self.git.clone(), |local| local.display().to_string());
        git.run(&[
            "init",
            "-q",
            "--template=",
            if self.rev.len() == 64 { "--object-format=sha256" } else { "--object-format=sha1" },
        ])?;
        // Some servers hand out only what a branch or tag names.
        git.run(&["fetch", "-q", "--depth=1", "--", &url, &self.rev])
            .or_else(|_| git.run(&["fetch", "-q", "--tags", "--", &url, "+refs/heads/*:refs/remotes/origin/*"]))?;
        let unknown = |_| {
            Error::new(format!("{} has no commit {}", self.git, self.rev))
                .with_help("Push the commit, or correct `rev`.")
        };
        git.run(&["checkout", "-q", "--detach", &format!("{}^{{commit}}", self.rev)]).map_err(unknown)?;
        std::fs::remove_dir_all(staging.path().join(".git")).map_err(unwritable)?;
        // Another run may have won the race, with the same content.
        std::fs::rename(staging.path(), folder)
            .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(unwritable(error)) })
    }
}

fn cache_folder() -> Result<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("harness-lint"));
    let folder = std::env::var_os("HARNESS_LINT_CACHE").map(PathBuf::from).or_else(usual);
    let folder =
        folder.ok_or_else(|| Error::new("there is no cache folder").with_help("Set HARNESS_LINT_CACHE to one."))?;
    Ok(std::path::absolute(&folder).unwrap_or(folder).join("policies"))
}
