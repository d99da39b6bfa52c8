//! What `check --fix` did, or would do.

use std::fmt::Write;
use std::time::Duration;

use similar::TextDiff;

use crate::edit::Mending;
use crate::report::{Look, Tone};
use crate::text::{Masked, Source, count};

const FIXES_SHOWN: usize = 20;
/// After this, a diff is still right but may not be the shortest.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// A line for each fix, and the total.
pub fn summary(mendings: &[Mending], is_dry_run: bool, look: Look) -> Masked {
    let mut page = String::new();
    let mended = || mendings.iter().flat_map(|mending| mending.mended.iter().map(move |finding| (mending, finding)));
    for (mending, finding) in mended().take(FIXES_SHOWN) {
        let place = finding.location.place().map_or_else(|| finding.path().to_owned(), ToString::to_string);
        let title = finding.fix.as_ref().map_or("", |fix| &fix.title);
        let line = Masked::line(&format!("{}: {title} [{}]", shown(mending, &place), finding.rule));
        let _ = writeln!(page, "{} {line}", look.paint(Tone::Good, if is_dry_run { "would fix:" } else { "fixed:" }));
    }
    for mending in mendings {
        for (path, reason) in &mending.skipped {
            let _ = writeln!(page, "{} {}: {reason}", look.paint(Tone::Caution, "not fixed:"), shown(mending, path));
        }
    }
    let _ = match mended().count() {
        0 => writeln!(page, "There is nothing that `--fix` can mend."),
        number if is_dry_run => writeln!(page, "Would fix {}. Nothing was written.", count(number, "finding")),
        number => writeln!(page, "Fixed {}.", count(number, "finding")),
    };
    Masked::document(page)
}

/// The fixes as a unified diff.
pub fn diff(mendings: &[Mending], look: Look) -> Masked {
    let mut page = String::new();
    for mending in mendings {
        let heading = |path: &str| look.paint(Tone::Strong, format_args!("diff --git a/{path} b/{path}"));
        for path in &mending.executables {
            let _ = writeln!(page, "{}\nold mode 100644\nnew mode 100755", heading(&shown(mending, path)));
        }
        for (before, after) in &mending.rewrites {
            let path = shown(mending, &before.path);
            let _ = writeln!(page, "{}\n--- a/{path}\n+++ b/{path}", heading(&path));
            write_hunks(&mut page, before, after, look);
        }
    }
    Masked::document(page)
}

fn write_hunks(page: &mut String, before: &Source, after: &Source, look: Look) {
    // Masked text has no carriage returns, so they are spelt out where they are what changes.
    let drops_returns = before.text.contains("\r\n") && !after.text.contains("\r\n");
    let old = if drops_returns { before.text.replace("\r\n", " ^M\n") } else { before.text.clone() };
    let (old, new) = (Masked::block(&old), Masked::block(&after.text));
    let hunks = TextDiff::configure().timeout(DIFF_TIME).diff_lines(&*old, &*new).unified_diff().to_string();
    for line in hunks.lines() {
        let _ = match line.as_bytes().first() {
            Some(b'+') => writeln!(page, "{}", look.paint(Tone::Good, line)),
            Some(b'-') => writeln!(page, "{}", look.paint(Tone::Bad, line)),
            Some(b'@') => writeln!(page, "{}", look.paint(Tone::Hint, line)),
            _ => writeln!(page, "{line}"),
        };
    }
}

/// `path` as it leads from the current folder.
fn shown(mending: &Mending, path: &str) -> Masked {
    Masked::line(format!("{}/{path}", mending.root).trim_start_matches("./"))
}
