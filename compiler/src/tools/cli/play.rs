//! `gplc run` and `gplc interpret`.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use gpl_runtime::game::{Failure, Game};
use gpl_runtime::options::{ErrorFormat, GameOptions};
use gpl_runtime::shutdown::{self, signals};
use gpl_runtime::system::System;

use super::{REJECTED, files, load, relay};
use crate::backend::link;
use crate::interp::Interpreter;
use crate::ir::Program;
use crate::modules::folder_of;
use crate::pipeline;

pub fn interpret(file: &Path, options: &GameOptions) -> Result<u8, Failure> {
    let Some(program) = load_to_play(file, options)? else { return Ok(REJECTED) };
    signals::listen(|_| shutdown::request())?;
    let host = System { home: folder_of(file).into(), ..shutdown::host() };
    Game::start(&program.manifest, Interpreter::new(&program), options, &host)?.run_headless()
}

pub fn run(file: &Path, options: &GameOptions, flags: Vec<OsString>) -> Result<u8, Failure> {
    let Some(program) = load_to_play(file, options)? else { return Ok(REJECTED) };
    status_of(relay::wait(start(
        file,
        &pipeline::object_file(program, crate::tools::build_options()),
        flags,
        Stdio::inherit(),
    )?))
}

/// The classic format has no warnings in a run.
fn load_to_play(file: &Path, options: &GameOptions) -> Result<Option<Program>, Failure> {
    let analysis = load(file, options.error_format, options.error_format != ErrorFormat::Classic)?;
    refuse_to_overwrite(options, &analysis.inputs)?;
    Ok(analysis.program)
}

pub fn refuse_to_overwrite(options: &GameOptions, inputs: &[PathBuf]) -> Result<(), Failure> {
    options.outputs().try_for_each(|output| {
        inputs.iter().try_for_each(|input| files::refuse_input(output, input))
    })
}

pub fn start(
    file: &Path,
    object: &[u8],
    flags: Vec<OsString>,
    stdin: Stdio,
) -> Result<Child, Failure> {
    relay::start(|| {
        // A running game no longer needs its file, so even Ctrl-C leaves nothing behind.
        let folder = tempfile::tempdir().map_err(cannot_start)?;
        let executable = folder.path().join(file.file_stem().unwrap_or("game".as_ref()));
        files::write_executable(&executable, &link::link(object)).map_err(cannot_start)?;
        Command::new(executable)
            .arg("--authoring")
            .args(flags)
            .stdin(stdin)
            .spawn()
            .map_err(cannot_start)
    })
}

pub fn status_of(ended: io::Result<ExitStatus>) -> Result<u8, Failure> {
    let status = ended.map_err(cannot_start)?;
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}

fn cannot_start(error: io::Error) -> Failure {
    Failure::System(format!("cannot start the game from the temporary folder: {error}"))
}
