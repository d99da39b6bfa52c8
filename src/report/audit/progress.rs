//! The bar that a terminal shows on standard error while many repositories are audited. It holds only numbers.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub struct Progress(ProgressBar);

impl Progress {
    /// It draws nothing unless standard error is a terminal, and wipes itself when dropped.
    pub fn new(is_wanted: bool) -> Self {
        let style = ProgressStyle::with_template("Auditing {wide_bar} {pos}/{len}").expect("the template is valid");
        let bar = if is_wanted { ProgressBar::no_length() } else { ProgressBar::hidden() };
        Self(bar.with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn show(&self, done: usize, total: usize) {
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
    }
}
