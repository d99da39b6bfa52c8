//! id: progress/too-long
//! level: advice
//! summary: The progress log is too long to read at the start of a session.
//! options: {max-lines: 1000}
//! tighter: {max-lines: lower}
//!
//! A fresh session reads the log first. Past a point it reads only a part, and may miss the current state.
fn check(harness, options) {
    let limit = options["max-lines"];
    for log in harness.progress {
        let lines = log.lines.len();
        if lines > limit && !log.path.ends_with("history.md") {
            let help = "Keep the current state and the last few entries, and move the rest to an archive folder.";
            report(log, `the log has ${lines} lines, over the limit of ${limit}`, help, lines);
        }
    }
}
