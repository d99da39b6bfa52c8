//! The command line: a thin file for each command.

mod audit;
mod can;
mod catalogue;
mod check;
mod completions;
mod fix;
mod hook;
mod init;
mod lsp;
mod model;
mod new_rule;
mod policy;
mod rule_tests;
mod status;
mod verify;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::engine::{Project, Target};
use crate::error::Result;
use crate::report::{self, Format, Look, output};
use crate::text::{Masked, did_you_mean};

const EXAMPLES: &str = "\
Examples:
  harness-lint                             Lint this repository
  harness-lint check --base origin/main    Review a change before it merges
  harness-lint audit                       Score the harness as a fresh agent meets it
  harness-lint can Bash 'git push'         Ask the permission rules
  harness-lint init                        Write the harness files that are missing

Exit status: 0, the gate passes; 1, it fails; 2, harness-lint could not do its job.";

/// Lints the files that steer coding agents: instructions, feature lists, permissions and progress logs.
#[derive(Parser)]
#[command(name = "harness-lint", version, after_help = EXAMPLES, override_usage = "harness-lint [COMMAND] [OPTIONS] [PATH]...", max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
struct Shared {
    /// The organisation's layer: a preset or a file. The repository's own policy goes on top of it
    #[arg(long, global = true, value_name = "NAME|FILE")]
    policy: Option<String>,
    /// When to use colour. NO_COLOR is honoured
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Lint a harness. This is the default command
    Check(check::Arguments),
    /// Answer a fresh agent's five questions, and score the harness
    Audit(audit::Arguments),
    /// Show features by state, blockers, the next feature and the last log entry
    Status(status::Arguments),
    /// Run verification commands, and report the verification gap
    Verify(verify::Arguments),
    /// Say whether the settings would allow a tool call, and which rule decides
    Can(can::Arguments),
    /// Write the harness files that are missing, from the repository's real stack
    Init(init::Arguments),
    /// List the rules with their levels
    Rules(catalogue::RulesArguments),
    /// Show one rule in full
    Explain(catalogue::ExplainArguments),
    /// Print the parsed model as scripts see it
    Model(model::Arguments),
    /// Show the effective policy, print its schema, or fetch its git sources
    #[command(subcommand)]
    Policy(policy::Command),
    /// Run the tests of Rhai rules
    Test(rule_tests::Arguments),
    /// Write a Rhai rule with its test, and add it to the policy
    NewRule(new_rule::Arguments),
    /// Answer a Claude Code hook event on standard input
    Hook,
    /// Serve diagnostics to an editor over standard input and output
    Lsp(lsp::Arguments),
    /// Print completions for a shell
    Completions(completions::Arguments),
}

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Pass = 0,
    Fail = 1,
    Trouble = 2,
}

impl Status {
    fn failing_if(fails: bool) -> Self {
        if fails { Self::Fail } else { Self::Pass }
    }
}

impl Shared {
    /// The root at `path` or, without one, around the current folder.
    fn project(&self, path: Option<&Path>) -> Result<Project> {
        path.map_or_else(Target::here, Target::from_path)?.open(self.policy.as_deref())
    }

    fn look(&self) -> Look {
        self.look_for(std::io::stdout())
    }

    fn look_for(&self, stream: impl anstream::stream::RawStream) -> Look {
        let has_color = match self.color {
            ColorChoice::Auto => anstream::AutoStream::choice(&stream) != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        };
        let size = stream.is_terminal().then(terminal_size::terminal_size).flatten();
        Look { has_color, width: size.map(|(width, _)| usize::from(width.0)) }
    }

    fn complain(&self, error: &crate::Error) {
        output::note(&report::error(error, self.look_for(std::io::stderr())));
    }
}

/// The parser of a `--format` that takes only `allowed`.
fn formats(allowed: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    PossibleValuesParser::new(allowed.iter().filter_map(Format::to_possible_value))
        .try_map(|name| Format::from_str(&name, false))
}

/// Runs the command line of this process.
#[must_use]
pub fn run() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let command = command_word(&arguments);
    // Claude Code takes status 2 from a hook as an order to block the agent.
    let trouble = if command == Some("hook") { Status::Fail } else { Status::Trouble };
    let slip = arguments.get(1).filter(|_| command.is_none()).and_then(mistyped_command);
    if command.is_none() {
        arguments.insert(1.min(arguments.len()), "check".into());
    }
    crate::script::set_abort_status(trouble as i32);
    let status = match Cli::try_parse_from(arguments) {
        Ok(Cli { command, shared }) => dispatch(command, &shared).unwrap_or_else(|error| {
            shared.complain(&slip.into_iter().fold(error, crate::Error::with_help));
            trouble
        }),
        Err(usage) if usage.use_stderr() => {
            output::note(&Masked::block(&usage.to_string()));
            trouble
        }
        Err(help) => {
            // A closed pipe is no reason to fail.
            let _ = help.print();
            Status::Pass
        }
    };
    ExitCode::from(status as u8)
}

/// The first argument after any shared options, if it is a command or asks for help.
fn command_word(arguments: &[OsString]) -> Option<&str> {
    let mut words = arguments.iter().skip(1).map(|word| word.to_str().unwrap_or_default());
    loop {
        match words.next()? {
            "--policy" | "--color" => drop(words.next()),
            word if word.starts_with("--policy=") || word.starts_with("--color=") => {}
            word => {
                return (Command::has_subcommand(word)
                    || matches!(word, "help" | "-h" | "--help" | "-V" | "--version"))
                .then_some(word);
            }
        }
    }
}

/// A suggestion for a word that is no path, and resembles a command.
fn mistyped_command(word: &OsString) -> Option<String> {
    let word = word.to_str().filter(|word| !word.starts_with('-') && !Path::new(word).exists())?;
    did_you_mean(word, Cli::command().get_subcommands().map(clap::Command::get_name))
}

fn dispatch(command: Command, shared: &Shared) -> Result<Status> {
    match command {
        Command::Check(arguments) => check::run(&arguments, shared),
        Command::Audit(arguments) => audit::run(&arguments, shared),
        Command::Status(arguments) => status::run(&arguments, shared),
        Command::Verify(arguments) => verify::run(&arguments, shared),
        Command::Can(arguments) => can::run(&arguments, shared),
        Command::Init(arguments) => init::run(&arguments, shared),
        Command::Rules(arguments) => catalogue::rules(&arguments, shared),
        Command::Explain(arguments) => catalogue::explain(&arguments, shared),
        Command::Model(arguments) => model::run(&arguments, shared),
        Command::Policy(command) => policy::run(&command, shared),
        Command::Test(arguments) => rule_tests::run(&arguments, shared),
        Command::NewRule(arguments) => new_rule::run(&arguments, shared),
        Command::Hook => hook::run(shared),
        Command::Lsp(arguments) => lsp::run(&arguments, shared),
        Command::Completions(arguments) => completions::run(&arguments),
    }
}
