//! The `gplc` command: reads files, runs the phases in order, and writes the results.

mod arguments;
mod files;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::{CommandFactory, FromArgMatches};
use gpl_runtime::game::{Failure, Game};
use gpl_runtime::options::{self, ErrorFormat, GameOptions};
use gpl_runtime::world::Host;

use crate::codegen::{self, Listing};
use crate::diagnostics::{self, Diagnostic, Severity};
use crate::interp::Interpreter;
use crate::ir::Program;
use crate::modules::{Project, folder_of};
use crate::source::Sources;
use crate::{assets, check, link, opt, syntax};
use arguments::{Action, Build, CommandLine, Emit};

/// Enough for the phases to recurse to `syntax::MAX_DEPTH`. Only the part in use takes memory.
const STACK_BYTES: usize = 512 << 20;
const REJECTED: u8 = 1;

pub fn main() -> ExitCode {
    let work = || dispatch().unwrap_or_else(Failure::report);
    match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
        Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => {
            Failure::System(format!("there is not enough memory to start: {error}")).report()
        }
    }
    .into()
}

/// Returns the status to exit with.
fn dispatch() -> Result<u8, Failure> {
    let matches = CommandLine::command().get_matches_from(options::arguments());
    let command_line = CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match command_line.action {
        None => build(&command_line.build),
        Some(Action::Check { file, error_format }) => {
            Ok(load(&file, error_format, true)?.map_or(REJECTED, |_| 0))
        }
        Some(Action::Strings { file }) => list_strings(&file),
        Some(Action::Interpret { file, options }) => interpret(&file, &options),
        Some(Action::Run { file, options }) => {
            run(&file, &options, arguments::game_flags(&matches))
        }
    }
}

fn build(build: &Build) -> Result<u8, Failure> {
    let file = build.file.as_deref().expect("clap requires a file when there is no subcommand");
    let output = build.output.clone().or_else(|| build.default_output(file));
    if let Some(output) = &output {
        files::refuse_source(output, file)?;
    }
    let Some(loaded) = load(file, build.error_format, true)? else { return Ok(REJECTED) };
    let Some(output) = output else {
        return files::print(&translate(loaded.program, build.emit)).map(|()| 0);
    };
    loaded.inputs(folder_of(file)).try_for_each(|input| files::refuse_input(&output, &input))?;
    files::replace(&output, &translate(loaded.program, build.emit), build.emit.is_none())
        .map(|()| 0)
}

/// The back end, as far as `emit` asks, or else to an executable.
fn translate(program: Program, emit: Option<Emit>) -> Vec<u8> {
    let optimised = opt::optimise(program);
    let compile = |listing| codegen::compile(&optimised, listing);
    match emit {
        Some(Emit::Ir) => optimised.program().to_string().into_bytes(),
        Some(Emit::Clif) => compile(Listing::Clif).listing.into_bytes(),
        Some(Emit::Asm) => compile(Listing::Assembly).listing.into_bytes(),
        Some(Emit::Obj) => compile(Listing::None).object,
        None => link::link(&compile(Listing::None).object),
    }
}

fn list_strings(file: &Path) -> Result<u8, Failure> {
    let Some(Loaded { program, project }) = load(file, ErrorFormat::Human, true)? else {
        return Ok(REJECTED);
    };
    files::print(assets::translations::template(&program, &project.sources).as_bytes()).map(|()| 0)
}

fn interpret(file: &Path, options: &GameOptions) -> Result<u8, Failure> {
    let Some(program) = load_to_play(file, options)? else { return Ok(REJECTED) };
    Game::start(
        &program.manifest,
        Interpreter::new(&program),
        options,
        Host { home: folder_of(file).into(), ..Host::default() },
    )?
    .run_headless()
}

fn run(file: &Path, options: &GameOptions, flags: Vec<OsString>) -> Result<u8, Failure> {
    let Some(program) = load_to_play(file, options)? else { return Ok(REJECTED) };
    let cannot_start = |error| {
        Failure::System(format!("cannot start the game from the temporary folder: {error}"))
    };
    let folder = tempfile::tempdir().map_err(cannot_start)?;
    let executable = folder.path().join(file.file_stem().unwrap_or("game".as_ref()));
    files::replace(&executable, &translate(program, None), true)?;
    let mut game = Command::new(executable).args(flags).spawn().map_err(cannot_start)?;
    // A running game no longer needs its file, so even Ctrl-C leaves nothing behind.
    drop(folder);
    let status = game.wait().map_err(cannot_start)?;
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}

/// The course's tests compare all of a run's standard error, so the classic format has no warnings.
fn load_to_play(file: &Path, options: &GameOptions) -> Result<Option<Program>, Failure> {
    Ok(load(file, options.error_format, options.error_format != ErrorFormat::Classic)?
        .map(|loaded| loaded.program))
}

/// The front end. It prints what is wrong with a program, and gives `None` if that is rejected.
fn load(file: &Path, format: ErrorFormat, with_warnings: bool) -> Result<Option<Loaded>, Failure> {
    let project = Project::load(file).map_err(|error| {
        let failure = if error.kind() == io::ErrorKind::FileTooLarge {
            Failure::System
        } else {
            Failure::Usage
        };
        failure(format!("cannot read {}: {error}", file.display()))
    })?;
    let (mut program, mut diagnostics) = check::check(&project, &syntax::parse(&project.sources));
    if let Some(program) = &mut program {
        diagnostics.extend(assets::embed(program, &project.sources, folder_of(file)));
    }
    let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
    let is_rejected = diagnostics.iter().any(is_error);
    diagnostics.retain(|diagnostic| {
        is_error(diagnostic) || with_warnings && !(is_rejected && format == ErrorFormat::Classic)
    });
    show(&diagnostics, &project.sources, format);
    Ok(program.filter(|_| !is_rejected).map(|program| Loaded { program, project }))
}

struct Loaded {
    program: Program,
    project: Project,
}

impl Loaded {
    /// The files that went into the program.
    fn inputs(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let images = self.program.manifest.images.iter().map(|image| folder.join(&image.name));
        let resources = self.program.resources.values().map(|(resource, _)| resource.path.clone());
        images
            .chain(resources)
            .chain(assets::translations::files(&self.program, folder))
            .chain(self.project.modules.iter().filter_map(|module| module.path.clone()))
    }
}

fn show(diagnostics: &[Diagnostic], sources: &Sources, format: ErrorFormat) {
    let in_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    // If errors cannot be written, there is nowhere to say so.
    let _ = io::stderr()
        .write_all(diagnostics::render(diagnostics, sources, format, in_colour).as_bytes());
}
