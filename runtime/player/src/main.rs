//! The executable that every game is: gplc links a program's code and manifest into a copy of it.

mod gamepads;
mod keyboard;
mod linked;
mod present;
mod speaker;
mod window;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use etcetera::BaseStrategy;
use gpl_runtime::game::{Failure, Game};
use gpl_runtime::manifest::Manifest;
use gpl_runtime::native::NativeCode;
use gpl_runtime::options::{self, GameOptions};
use gpl_runtime::world::Host;

/// A game made with gplc.
#[derive(Parser)]
struct CommandLine {
    #[command(flatten)]
    options: GameOptions,
}

fn main() -> ExitCode {
    std::panic::set_hook(Box::new(exit_instead_of_aborting));
    let CommandLine { options } = CommandLine::parse_from(options::arguments());
    ExitCode::from(run(&options).unwrap_or_else(Failure::report))
}

/// Plays on a thread of its own, whose stack has room for the deepest recursion that is allowed.
fn run(options: &GameOptions) -> Result<u8, Failure> {
    const RUNTIME_STACK_BYTES: usize = 8 << 20;
    let (manifest, code) = linked::game()?;
    let thread =
        std::thread::Builder::new().stack_size(RUNTIME_STACK_BYTES + manifest.stack_bytes as usize);
    std::thread::scope(|scope| {
        match thread.spawn_scoped(scope, || play(&manifest, code, options)) {
            Ok(thread) => thread.join().expect("a panic ends the process"),
            Err(error) => {
                Err(Failure::System(format!("there is not enough memory to start: {error}")))
            }
        }
    })
}

fn play(manifest: &Manifest, code: NativeCode, options: &GameOptions) -> Result<u8, Failure> {
    if options.headless {
        return Game::start(
            manifest,
            code,
            options,
            Host { home: own_folder(), ..Host::default() },
        )?
        .run_headless();
    }
    // Without a display, the game fails before it has run or printed anything.
    let display = window::connect()?;
    if manifest.reads_gamepads {
        gamepads::watch(display.create_proxy());
    }
    let data_folder =
        etcetera::choose_base_strategy().ok().map(|folders| folders.data_dir().join("gplc"));
    let host = Host { home: own_folder(), data_folder, speaker: Some(speaker::start) };
    window::play(display, Game::start(manifest, code, options, host)?, options)
}

fn own_folder() -> PathBuf {
    let mut path = std::env::current_exe().unwrap_or_default();
    path.pop();
    path
}

/// The window libraries panic when the system lacks one of theirs, which is no reason to dump core.
fn exit_instead_of_aborting(panic: &std::panic::PanicHookInfo) {
    let _ = writeln!(std::io::stderr(), "error: the game cannot go on: {panic}");
    std::process::exit(1);
}
