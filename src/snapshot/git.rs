//! The one way to call git. A repository's own configuration gets no chance to run a program or reach the network.
//!
//! Filters still run on `status`, `ls-files -m` and a work-tree `diff`, so those must never be called.

use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::error::{Error, Result};

/// Set by git for its hooks. They would point our calls at another repository or at a temporary index.
const LOCATION_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];

const SAFE_SETTINGS: [&str; 4] =
    ["core.quotePath=false", "core.fsmonitor=false", "core.hooksPath=/dev/null", "log.showSignature=false"];

#[derive(Clone)]
pub struct Git {
    folder: PathBuf,
    /// The top of the work tree, stated so that `core.worktree` cannot point git elsewhere.
    work_tree: Option<PathBuf>,
    is_online: bool,
}

impl Git {
    pub fn in_work_tree(folder: &Path, top: &Path) -> Self {
        Self { folder: folder.to_owned(), work_tree: Some(top.to_owned()), is_online: false }
    }

    /// Git with the network, for a folder that we made ourselves.
    pub fn online(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), work_tree: None, is_online: true }
    }

    /// Starts a call, so that other work can go on while git answers.
    pub fn start(&self, arguments: &[&str]) -> Result<Call> {
        self.spawn(arguments, Stdio::null())
    }

    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        self.start(arguments)?.finish()
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let mut call = self.spawn(arguments, Stdio::piped())?;
        let pipe = call.child.as_mut().and_then(|child| child.stdin.take());
        std::thread::scope(|scope| {
            // If git stops reading, its exit status says why.
            scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(input)));
            call.finish()
        })
    }

    fn spawn(&self, arguments: &[&str], input: Stdio) -> Result<Call> {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).args(["--no-optional-locks", "--no-pager", "--literal-pathspecs"]);
        command.args(SAFE_SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        for variable in LOCATION_VARIABLES {
            command.env_remove(variable);
        }
        command.envs(self.work_tree.iter().map(|top| ("GIT_WORK_TREE", top)));
        command.envs([("LC_ALL", "C"), ("GIT_FLUSH", "1"), ("GIT_NO_REPLACE_OBJECTS", "1")]);
        // Naming the protocols shuts out `ext::`, whose URL is a command.
        let protocols = if self.is_online { "https:http:ssh:git:file" } else { "" };
        command.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", protocols)]);
        let child = command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(|error| {
            Error::new(format!("cannot run git: {error}")).with_help(
                "Install git and put it on PATH. Only a folder outside any git repository is linted without it.",
            )
        })?;
        Ok(Call { name: arguments.first().copied().unwrap_or_default().to_owned(), child: Some(child) })
    }
}

/// A running git. Dropping it ends the process.
pub struct Call {
    name: String,
    child: Option<Child>,
}

impl Call {
    /// The output as it arrives, for a reader that may need only its start.
    pub fn output(&mut self) -> Option<BufReader<ChildStdout>> {
        self.child.as_mut()?.stdout.take().map(BufReader::new)
    }

    /// Waits for the whole output. A failure carries git's own words.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        let failed = |reason: &str| Error::new(format!("`git {}` failed: {}", self.name, reason.trim()));
        match self.child.take().map(Child::wait_with_output) {
            Some(Ok(output)) if output.status.success() => Ok(output.stdout),
            Some(Ok(output)) => Err(failed(&String::from_utf8_lossy(&output.stderr))),
            Some(Err(error)) => Err(failed(&error.to_string())),
            None => Ok(Vec::new()),
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            // Its answer is no longer wanted, so neither is news of its failure.
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
