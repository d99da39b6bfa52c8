//! Standard output and standard error. Nothing else in the program prints.

use std::io::{ErrorKind, Write};

use crate::error::{Error, Result};
use crate::text::Masked;

/// Writes a report. A reader that has gone, such as `head`, is no failure.
pub fn print(report: &Masked) -> Result<()> {
    let mut stream = anstream::AutoStream::always(std::io::stdout().lock());
    match stream.write_all(report.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the report: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line that is not part of the report.
pub fn note(text: &Masked) {
    // There is nowhere left to say that this failed.
    let _ = writeln!(anstream::AutoStream::always(std::io::stderr().lock()), "{}", text.trim_end());
}
