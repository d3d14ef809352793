//! The executable that every game is: gplc links a program's code and manifest into a copy of it.

// No console window opens beside the game's.
#![windows_subsystem = "windows"]
// The player is the host, so it may touch the machine.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::disallowed_macros)]

mod closing;
mod keyboard;
mod linked;
#[cfg(unix)]
mod patches;
mod present;
mod screen;
mod session;
#[cfg_attr(unix, path = "linux/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
mod window;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use gpl_runtime::allocator::Polite;
use gpl_runtime::game::{Failure, Game};
use gpl_runtime::options::GameOptions;
use gpl_runtime::shutdown;
use gpl_runtime::system::{System, arguments};

#[global_allocator]
static ALLOCATOR: Polite = Polite;

/// A game made with gplc.
#[derive(Parser)]
struct CommandLine {
    #[command(flatten)]
    options: GameOptions,
    /// Print the notices that must travel with the game
    #[arg(long, exclusive = true)]
    licenses: bool,
    /// For `gplc run --watch`
    #[cfg(unix)]
    #[arg(long, hide = true, conflicts_with = "headless")]
    take_patches: bool,
}

fn main() -> ExitCode {
    #[cfg(windows)]
    system::join_console();
    std::panic::set_hook(Box::new(exit_instead_of_aborting));
    let command_line = CommandLine::parse_from(arguments());
    if command_line.licenses {
        return u8::from(std::io::stdout().write_all(&gpl_runtime::notices()).is_err()).into();
    }
    let status = run(&command_line);
    #[cfg(unix)]
    let status =
        status.map(|status| if command_line.take_patches { status.min(1) } else { status });
    status.unwrap_or_else(report).into()
}

/// Returns the status to exit with.
fn report(failure: Failure) -> u8 {
    #[cfg(windows)]
    {
        let (Failure::System(message) | Failure::Usage(message)) = &failure;
        system::show_if_unseen(message);
    }
    failure.report()
}

fn run(command_line: &CommandLine) -> Result<u8, Failure> {
    let options = &command_line.options;
    let (manifest, code) = linked::game()?;
    let manifest = &manifest;
    let home = own_folder();
    #[cfg(unix)]
    shutdown::signals::listen(|_| closing::request())?;
    if options.headless {
        let play = || {
            let host = System { home, ..shutdown::host() };
            Game::start(manifest, code, options, &host)?.run_headless()
        };
        return on_game_thread(manifest.stack_bytes as usize, play, || ());
    }
    // Without a display, the game fails before it has run or printed anything.
    let display = window::connect()?;
    #[cfg(unix)]
    system::watch_display();
    if manifest.reads_gamepads {
        system::watch_gamepads(display.create_proxy());
    }
    let (sender, news) = std::sync::mpsc::channel();
    closing::wake_through(sender.clone());
    let stack_bytes = manifest.stack_bytes as usize;
    #[cfg(unix)]
    let stack_bytes =
        stack_bytes + if command_line.take_patches { patches::listen(sender.clone()) } else { 0 };
    let screen = screen::Screen::start(display.create_proxy(), sender.clone(), options.clone());
    let link = session::Link { screen, news };
    let data_folder = system::data_folder().map(|folder| folder.join("gplc"));
    let play = || {
        let speaker = Some(system::start_speaker as _);
        let host = System { home, data_folder, speaker, ..shutdown::host() };
        let game = Game::start(manifest, code, options, &host);
        let outcome = game.and_then(move |game| session::play(link, game, options));
        closing::announce(&outcome);
        outcome
    };
    on_game_thread(stack_bytes, play, || closing::while_serving(|| window::serve(display, sender)))
}

/// Plays on a thread whose stack has room for the deepest recursion that is allowed.
fn on_game_thread(
    stack_bytes: usize,
    play: impl FnOnce() -> Result<u8, Failure> + Send,
    meanwhile: impl FnOnce(),
) -> Result<u8, Failure> {
    const RUNTIME_STACK_BYTES: usize = 8 << 20;
    let thread = std::thread::Builder::new().stack_size(RUNTIME_STACK_BYTES + stack_bytes);
    std::thread::scope(|scope| {
        let game = thread.spawn_scoped(scope, play).map_err(|error| {
            Failure::System(format!("there is not enough memory to start: {error}"))
        })?;
        meanwhile();
        game.join().expect("a panic ends the process")
    })
}

fn own_folder() -> PathBuf {
    let mut path = std::env::current_exe().unwrap_or_default();
    path.pop();
    path
}

/// The window libraries panic when the system lacks one of theirs or the display is lost, which is no
/// reason to dump core.
fn exit_instead_of_aborting(panic: &std::panic::PanicHookInfo) {
    closing::give_up(Failure::System(format!("the game cannot go on: {panic}")))
}
