//! Reads all of a command's output, and keeps a bounded amount of it.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use anstream::adapter::strip_str;

use super::tally::Tally;
use crate::snapshot::locked;
use crate::text::Masked;

/// More is kept than is shown, so that a secret is masked whole before it is cut.
const LINES_KEPT: usize = 200;
const BYTES_KEPT_OF_A_LINE: u64 = 8192;
const LINES_SHOWN: usize = 20;
const CHARACTERS_SHOWN_OF_A_LINE: usize = 240;
/// A daemon that left the process group may hold the pipe open for ever.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Capture {
    seen: Arc<Mutex<Seen>>,
    /// Hangs up at the end of the output.
    end: mpsc::Receiver<()>,
}

#[derive(Default)]
struct Seen {
    lines: VecDeque<String>,
    tally: Tally,
}

impl Capture {
    pub fn start(pipe: PipeReader) -> io::Result<Self> {
        let (seen, (reading, end)) = (Arc::<Mutex<Seen>>::default(), mpsc::channel());
        let shared = seen.clone();
        thread::Builder::new().spawn(move || {
            read(pipe, &shared);
            drop(reading);
        })?;
        Ok(Self { seen, end })
    }

    /// The last lines, and whether the output reports that no test ran.
    pub fn finish(self) -> (Masked, bool) {
        let _ = self.end.recv_timeout(PATIENCE);
        let mut seen = locked(&self.seen);
        let kept = Masked::block(&seen.lines.make_contiguous().join("\n"));
        let last: Vec<_> = kept.trim_end().lines().rev().take(LINES_SHOWN).map(shorten).collect();
        (Masked::block(&last.into_iter().rev().collect::<Vec<_>>().join("\n")), seen.tally.is_zero())
    }
}

fn shorten(line: &str) -> String {
    line.char_indices()
        .nth(CHARACTERS_SHOWN_OF_A_LINE)
        .map_or_else(|| line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}

fn read(pipe: PipeReader, seen: &Mutex<Seen>) {
    let (mut pipe, mut piece, mut starts_line) = (BufReader::new(pipe), Vec::new(), true);
    while pipe.by_ref().take(BYTES_KEPT_OF_A_LINE).read_until(b'\n', &mut piece).is_ok_and(|length| length > 0) {
        let plain = strip_str(&String::from_utf8_lossy(&piece)).to_string();
        // A terminal shows only what follows the last carriage return.
        let line = plain.trim_end().rsplit('\r').next().unwrap_or_default();
        let mut seen = locked(seen);
        seen.tally.read(line);
        if starts_line {
            if seen.lines.len() == LINES_KEPT {
                seen.lines.pop_front();
            }
            seen.lines.push_back(line.to_owned());
        }
        starts_line = piece.ends_with(b"\n");
        piece.clear();
    }
}
