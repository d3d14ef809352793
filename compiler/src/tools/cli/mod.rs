//! The `gplc` command: reads files, runs the phases in order, and writes the results.

mod arguments;
mod build;
mod files;
mod new;
mod play;
mod relay;
mod serve;
mod tools;
mod watch;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use gpl_runtime::game::Failure;
use gpl_runtime::options::ErrorFormat;

use crate::backend::cranelift::Target;
use crate::diagnostics::{self, Severity};
use crate::modules::Project;
use crate::pipeline::{self, Analysis};
use crate::tools::disk::Disk;
use crate::tools::lsp;
use crate::tools::testing;
use arguments::{Action, CommandLine, RunTarget};

pub(crate) use files::write_executable;

const REJECTED: u8 = 1;

pub fn main() -> ExitCode {
    let no_memory =
        |error| Failure::System(format!("there is not enough memory to start: {error}"));
    pipeline::with_deep_stack(dispatch)
        .map_err(no_memory)
        .flatten()
        .unwrap_or_else(Failure::report)
        .into()
}

/// Runs the command that the arguments name, and returns the status to exit with.
fn dispatch() -> Result<u8, Failure> {
    let matches = CommandLine::command().get_matches_from(gpl_runtime::system::arguments());
    let command_line = CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Some(action) = command_line.action else { return build::build(&command_line.build) };
    match action {
        Action::Run { file, target: Some(RunTarget::Web), .. } => {
            serve::run(&file, &arguments::game_flags(&matches))
        }
        Action::Run { file, watch: true, options, .. } => {
            watch::run(&file, &options, arguments::game_flags(&matches))
        }
        Action::Run { file, options, .. } => {
            play::run(&file, &options, arguments::game_flags(&matches))
        }
        Action::Interpret { file, options } => play::interpret(&file, &options),
        Action::Check { file, error_format } => {
            Ok(load(&file, error_format, true)?.program.map_or(REJECTED, |_| 0))
        }
        Action::New { name, template } => new::create(&name, template),
        Action::Test { paths, update } => testing::run_all(&paths, update),
        Action::Fmt { files, check } => tools::format_all(&files, check),
        Action::Strings { file, script: false, .. } => tools::list_strings(&file),
        Action::Strings { file, language, .. } => tools::print_script(&file, language.as_deref()),
        Action::Lsp { .. } => lsp::serve(),
        Action::Completions { shell } => tools::print_completions(shell),
        Action::Manual => tools::print_manual(),
    }
}

/// The front end. It prints what is wrong with the program.
fn load(file: &Path, format: ErrorFormat, with_warnings: bool) -> Result<Analysis, Failure> {
    load_for(Target::Linux, file, format, with_warnings)
}

fn load_for(
    target: Target,
    file: &Path,
    format: ErrorFormat,
    with_warnings: bool,
) -> Result<Analysis, Failure> {
    let mut analysis = analyse(file, target)?;
    // The course's tests compare all of standard error.
    if !with_warnings || analysis.program.is_none() && format == ErrorFormat::Classic {
        analysis.diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
    }
    say(&report(&analysis, format));
    Ok(analysis)
}

fn analyse(file: &Path, target: Target) -> Result<Analysis, Failure> {
    let mut project = Project::load(file, &Disk).map_err(|error| {
        let failure = if error.kind() == io::ErrorKind::FileTooLarge {
            Failure::System
        } else {
            Failure::Usage
        };
        failure(format!("cannot read {}: {error}", file.display()))
    })?;
    project.is_for_web = target == Target::Web;
    Ok(super::analyse(project))
}

fn report(Analysis { diagnostics, project, .. }: &Analysis, format: ErrorFormat) -> String {
    let in_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    diagnostics::render(diagnostics, &project.sources, format, in_colour)
}

fn say(text: &str) {
    // If errors cannot be written, there is nowhere to say so.
    let _ = io::stderr().write_all(text.as_bytes());
}
