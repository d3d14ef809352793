//! The executable that every game is: gplc links a program's code and manifest into a copy of it.

mod linked;
mod present;
mod window;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use gpl_runtime::game::{Failure, Game};
use gpl_runtime::options::{self, GameOptions};

/// A game made with gplc. Press Q to quit.
#[derive(Parser)]
struct CommandLine {
    #[command(flatten)]
    options: GameOptions,
}

fn main() -> ExitCode {
    std::panic::set_hook(Box::new(exit_instead_of_aborting));
    let CommandLine { options } = CommandLine::parse_from(options::arguments());
    ExitCode::from(play(&options).unwrap_or_else(Failure::report))
}

fn play(options: &GameOptions) -> Result<u8, Failure> {
    let (manifest, code) = linked::game()?;
    let start = || Game::start(&manifest, code, options, own_folder());
    if options.headless {
        return start()?.run_headless();
    }
    // Without a display, the game fails before it has run or printed anything.
    let display = window::connect()?;
    window::play(display, start()?, options)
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
