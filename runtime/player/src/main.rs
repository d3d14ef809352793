//! The executable that every game is: gplc links a program's code and manifest into a copy of it.

mod gamepads;
mod keyboard;
mod linked;
mod present;
mod session;
mod speaker;
mod window;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use etcetera::BaseStrategy;
use gpl_runtime::game::{Failure, Game};
use gpl_runtime::manifest::Manifest;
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

fn run(options: &GameOptions) -> Result<u8, Failure> {
    let (manifest, code) = linked::game()?;
    let (manifest, home) = (&manifest, own_folder());
    if options.headless {
        let play = || {
            Game::start(manifest, code, options, Host { home, ..Host::default() })?.run_headless()
        };
        return on_game_thread(manifest, play, || Ok(()));
    }
    // Without a display, the game fails before it has run or printed anything.
    let display = window::connect()?;
    if manifest.reads_gamepads {
        gamepads::watch(display.create_proxy());
    }
    let (sender, news) = std::sync::mpsc::channel();
    let link = session::Link { requests: display.create_proxy(), news };
    let data_folder =
        etcetera::choose_base_strategy().ok().map(|folders| folders.data_dir().join("gplc"));
    let play = || {
        let host = Host { home, data_folder, speaker: Some(speaker::start) };
        session::play(link, Game::start(manifest, code, options, host)?, options)
    };
    on_game_thread(manifest, play, || window::serve(display, sender))
}

/// Plays on a thread whose stack has room for the deepest recursion that is allowed.
fn on_game_thread(
    manifest: &Manifest,
    play: impl FnOnce() -> Result<u8, Failure> + Send,
    meanwhile: impl FnOnce() -> Result<(), Failure>,
) -> Result<u8, Failure> {
    const RUNTIME_STACK_BYTES: usize = 8 << 20;
    let thread =
        std::thread::Builder::new().stack_size(RUNTIME_STACK_BYTES + manifest.stack_bytes as usize);
    std::thread::scope(|scope| {
        let game = thread.spawn_scoped(scope, play).map_err(|error| {
            Failure::System(format!("there is not enough memory to start: {error}"))
        })?;
        let served = meanwhile();
        let status = game.join().expect("a panic ends the process")?;
        served.map(|()| status)
    })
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
