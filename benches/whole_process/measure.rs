//! Runs commands in turn, so that a busy moment of the machine falls on all of them alike.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const BINARY: &str = env!("CARGO_BIN_EXE_harness-lint");
const LEAST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 101;
const TIME_FOR_ROUNDS: Duration = Duration::from_secs(2);

pub struct Job {
    name: String,
    command: Command,
    input: String,
}

impl Job {
    pub fn new(name: &str, program: &str, folder: &Path, arguments: &[&str]) -> Self {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder).env("DO_NOT_TRACK", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Self { name: name.to_owned(), command, input: String::new() }
    }

    pub fn ours(folder: &Path, arguments: &[&str]) -> Self {
        Self::new(&arguments.join(" "), BINARY, folder, arguments)
    }

    pub fn named(self, name: impl Display) -> Self {
        Self { name: name.to_string(), ..self }
    }

    pub fn with_input(self, input: String) -> Self {
        Self { input, ..self }
    }

    pub fn can_start(&self) -> bool {
        Command::new(self.command.get_program()).arg("--version").output().is_ok()
    }

    /// The time taken, and the peak memory in MiB.
    fn run(&mut self) -> (Duration, f64) {
        let start = Instant::now();
        let mut child = self.command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(self.input.as_bytes()).unwrap();
        let (code, peak) = wait(child);
        assert!(matches!(code, Some(0 | 1)), "{} could not do its job", self.name);
        (start.elapsed(), peak)
    }
}

#[cfg(unix)]
fn wait(child: Child) -> (Option<i32>, f64) {
    // SAFETY: `rusage` is plain data, and the child has not been waited for.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) };
    let per_mib = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
    (libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)), usage.ru_maxrss as f64 / f64::from(per_mib))
}

#[cfg(not(unix))]
fn wait(mut child: Child) -> (Option<i32>, f64) {
    (child.wait().unwrap().code(), f64::NAN)
}

pub fn median_milliseconds(mut times: Vec<Duration>) -> f64 {
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

/// Prints each job's median time and peak memory, and how they stand to those of the first.
pub fn compare(title: &str, jobs: impl IntoIterator<Item = Job>) {
    let mut jobs: Vec<_> = jobs.into_iter().map(|mut job| (job.run().1, job, Vec::new())).collect();
    let start = Instant::now();
    for _ in (0..MOST_ROUNDS).take_while(|round| *round < LEAST_ROUNDS || start.elapsed() < TIME_FOR_ROUNDS) {
        for (peak, job, times) in &mut jobs {
            let (time, memory) = job.run();
            *peak = peak.max(memory);
            times.push(time);
        }
    }
    println!("{title}");
    let mut first = None;
    for (peak, job, times) in jobs {
        let time = median_milliseconds(times);
        let ratios = first.map(|(base_time, base_peak)| {
            format!("   {:5.2}x time {:5.2}x memory", time / base_time, peak / base_peak)
        });
        println!("  {:56} {time:7.1} ms {peak:6.1} MiB{}", job.name, ratios.unwrap_or_default());
        first.get_or_insert((time, peak));
    }
}
