//! Atomic writes below the root.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::error::{Error, Result};
use crate::snapshot::{ReadError, Snapshot};
use crate::text::{Source, paths};

pub struct NewFile {
    pub path: String,
    pub text: String,
    pub is_executable: bool,
}

/// Writes a file, and the folders above it, unless something is already there.
pub fn create(snapshot: &Snapshot, file: &NewFile) -> Result<()> {
    let target = on_disk(snapshot, &file.path)?;
    let staged = stage(&target, file.text.as_bytes(), if file.is_executable { 0o777 } else { 0o666 });
    staged
        .and_then(|staged| Ok(staged.persist_noclobber(&target).map(drop)?))
        .map_err(|error| failed(&file.path, &error))
}

/// Writes or overwrites the file that `path` leads to, keeping its mode. A reader sees the old bytes or the new.
pub fn replace(snapshot: &Snapshot, path: &str, bytes: &[u8]) -> Result<()> {
    let target = on_disk(snapshot, path)?;
    let write = || Ok(stage_successor(&target, bytes)?.persist(&target).map(drop)?);
    write().map_err(|error| failed(path, &error))
}

/// Like [`replace`], in the encoding of `source`. Returns `false`, and writes nothing, if the file has changed since
/// `source` was read.
pub fn update(snapshot: &Snapshot, source: &Source, text: &str) -> Result<bool> {
    if source.lossy {
        let error = Error::new(format!("cannot write `{}`: some of its bytes are not valid text", source.path));
        return Err(error.with_help("Save it as UTF-8 first, so that nothing in it is lost."));
    }
    let target = on_disk(snapshot, &source.path)?;
    let write = || {
        let staged = stage_successor(&target, &source.encode(text))?;
        let _turn = wait_for_turn(&target);
        // The comparison comes after the slow part, to leave other writers the smallest gap.
        let is_unchanged = fs::read(&target)? == *source.encode(&source.text);
        if is_unchanged {
            staged.persist(&target)?;
        }
        Ok(is_unchanged)
    };
    write().map_err(|error| failed(&source.path, &error))
}

/// Lets whoever can read the file run it.
pub fn make_executable(snapshot: &Snapshot, path: &str) -> Result<()> {
    let target = on_disk(snapshot, path)?;
    let change = || {
        let permissions = fs::metadata(&target)?.permissions();
        #[cfg(unix)]
        let permissions = {
            use std::os::unix::fs::PermissionsExt;
            fs::Permissions::from_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2)
        };
        fs::set_permissions(&target, permissions)
    };
    change().map_err(|error| failed(path, &error))
}

/// Makes our own processes write one after another, where the system can lock a folder.
fn wait_for_turn(target: &Path) -> Option<fs::File> {
    fs::File::open(target.parent()?).ok().filter(|folder| folder.lock().is_ok())
}

fn stage_successor(target: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let Ok(metadata) = fs::metadata(target) else { return stage(target, bytes, 0o666) };
    let staged = stage(target, bytes, 0o600)?;
    // A run as root must not take the file from its owner. Other users may not be able to give it back.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    staged.as_file().set_permissions(metadata.permissions())?;
    Ok(staged)
}

/// Where `path` is or would be, with every link on the way followed and none leading out of the root.
fn on_disk(snapshot: &Snapshot, path: &str) -> Result<PathBuf> {
    let refused = |reason: ReadError| Error::new(format!("cannot write `{path}`: it {reason}"));
    let root = snapshot.surroundings.root.as_ref().ok_or_else(|| refused(ReadError::NotRegular))?;
    let path = paths::join("", path).ok_or_else(|| refused(ReadError::EscapingLink(path.to_owned())))?;
    for existing in paths::ancestors(&path) {
        match snapshot.resolve(existing) {
            Ok(real) => {
                return Ok(path[existing.len()..]
                    .split('/')
                    .filter(|part| !part.is_empty())
                    .fold(root.join(real), |path, part| path.join(part)));
            }
            Err(ReadError::Missing) => {}
            Err(reason) => return Err(refused(reason)),
        }
    }
    Err(refused(ReadError::Missing))
}

fn stage(target: &Path, bytes: &[u8], mode: u32) -> io::Result<tempfile::NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    let _ = mode;
    let mut staged = builder.prefix(".harness-lint-").tempfile_in(folder)?;
    staged.write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

fn failed(path: &str, error: &io::Error) -> Error {
    Error::new(format!("cannot write `{path}`: {}", error.kind()))
}
