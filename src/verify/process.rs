//! Runs one command line, and leaves nothing of it behind.

use std::io::{self, ErrorKind, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::capture::Capture;
use crate::error::{Error, Result};
use crate::text::Masked;

/// How long a command has to tidy up after it is asked to end.
const GRACE: Duration = Duration::from_millis(500);
const SHORTEST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exit(i32),
    /// By a signal from elsewhere.
    Killed,
    TimedOut,
}

pub struct Run {
    pub ending: Ending,
    pub started: jiff::Timestamp,
    pub duration: Duration,
    /// The last lines of standard output and standard error together.
    pub tail: Masked,
    pub ran_no_tests: bool,
}

/// Runs `line` in `folder` with no input. Ctrl-C ends it, and is an error.
pub fn run(line: &str, folder: &Path, limit: Duration) -> Result<Run> {
    static HANDLER: Once = Once::new();
    // The command has a session of its own, so the terminal's signals reach only us.
    HANDLER.call_once(|| drop(ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))));
    let run = supervise(line, folder, limit).map_err(|error| {
        Error::new(format!("cannot run a shell: {error}")).with_help("Commands need `bash` or `sh` on PATH.")
    })?;
    if is_interrupted() { Err(Error::new("interrupted; nothing was recorded")) } else { Ok(run) }
}

fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

fn supervise(line: &str, folder: &Path, limit: Duration) -> io::Result<Run> {
    let (reader, writer) = io::pipe()?;
    let capture = Capture::start(reader)?;
    let (started, clock) = (jiff::Timestamp::now(), Instant::now());
    let mut group = Group(spawn(line, folder, writer)?);
    let status = group.wait_until(|| clock.elapsed() >= limit || is_interrupted())?;
    let duration = clock.elapsed();
    if status.is_none() {
        group.ask_to_end()?;
    }
    drop(group);
    let ending = status.map_or(Ending::TimedOut, |status| status.code().map_or(Ending::Killed, Ending::Exit));
    let (tail, ran_no_tests) = capture.finish();
    Ok(Run { ending, started, duration, tail, ran_no_tests })
}

/// Agents write their commands for Bash, which on Windows comes with git.
fn shells() -> impl Iterator<Item = PathBuf> {
    let with_git = || Some(Path::new(&std::env::var_os("ProgramFiles")?).join(r"Git\bin\bash.exe"));
    let bash = if cfg!(windows) { with_git() } else { Some("bash".into()) };
    bash.into_iter().chain(["sh".into()])
}

fn spawn(line: &str, folder: &Path, output: PipeWriter) -> io::Result<Box<dyn ChildWrapper>> {
    for shell in shells() {
        let streams = (output.try_clone()?, output.try_clone()?);
        let mut command = CommandWrap::with_new(shell, |command| {
            command.args(["-c", line]).current_dir(folder).stdin(Stdio::null()).stdout(streams.0).stderr(streams.1);
        });
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        match command.spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            result => return result,
        }
    }
    Err(ErrorKind::NotFound.into())
}

/// A shell and all that it started. Dropping it ends them.
struct Group(Box<dyn ChildWrapper>);

impl Group {
    /// The shell's status, unless `is_over` says to give up first.
    fn wait_until(&mut self, is_over: impl Fn() -> bool) -> io::Result<Option<ExitStatus>> {
        let clock = Instant::now();
        loop {
            let status = self.0.try_wait()?;
            if status.is_some() || is_over() {
                return Ok(status);
            }
            thread::sleep((clock.elapsed() / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
    }

    fn ask_to_end(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        const SIGTERM: i32 = 15;
        #[cfg(unix)]
        let was_asked = self.0.signal(SIGTERM).is_ok();
        #[cfg(not(unix))]
        let was_asked = false;
        let clock = Instant::now();
        self.wait_until(|| !was_asked || clock.elapsed() >= GRACE).map(drop)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // It fails only when there is nothing left to end.
        let _ = self.0.kill();
    }
}
