//! The report of `verify`.

mod human;
mod json;

pub use self::human::{plan as human_plan, progress, run as human};
pub use self::json::{plan as json_plan, run as json};
use crate::model::shell::Weakness;
use crate::verify::{Check, Doubt, Refusal, Run};

const NO_COMMAND: &str = "it has no verification that is plainly a command";

/// Why `check` tells nothing about its feature, if that is so. Completes "`command` …".
fn reason(check: &Check, run: Option<&Run>) -> Option<String> {
    Some(match &check.job {
        Err(Refusal::CannotFail) => "cannot fail, so it proves nothing".to_owned(),
        Err(Refusal::Denied(rule)) => format!("is refused: `{}` denies it ({})", &*rule.text, rule.place()),
        Err(Refusal::NoFolder) => "is refused: its folder is missing, or outside the repository".to_owned(),
        Ok(_) => match check.doubt(run?)? {
            Doubt::NoTests => "reports that no test ran".to_owned(),
            Doubt::CutShort => "failed, but `head` may have cut it short; use `tail`".to_owned(),
            Doubt::Lenient(Weakness::UncheckedRequest) => "succeeds on any HTTP status; add `--fail`".to_owned(),
            Doubt::Lenient(_) => "has an exit status that ignores the outcome".to_owned(),
        },
    })
}
