//! Passes on to the game the signals that would end gplc, so that gplc is still there to wait for it.

use std::io;
use std::process::{Child, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gpl_runtime::game::Failure;
use gpl_runtime::shutdown::signals;

struct Relay {
    is_listening: bool,
    /// The process of the game, while there is one.
    game: Option<u32>,
    has_passed_on: bool,
}

static RELAY: Mutex<Relay> =
    Mutex::new(Relay { is_listening: false, game: None, has_passed_on: false });

fn relay() -> MutexGuard<'static, Relay> {
    RELAY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A signal that comes while the game is being started waits for it.
pub fn start(spawn: impl FnOnce() -> Result<Child, Failure>) -> Result<Child, Failure> {
    let mut relay = relay();
    if !std::mem::replace(&mut relay.is_listening, true) {
        signals::listen(pass_on)?;
    }
    spawn().inspect(|game| relay.game = Some(game.id()))
}

pub fn wait(mut game: Child) -> io::Result<ExitStatus> {
    let status = game.wait();
    relay().game = None;
    status
}

/// Whether a game has been told to end.
pub fn has_passed_on() -> bool {
    relay().has_passed_on
}

fn pass_on(signal: i32) {
    let mut relay = relay();
    match relay.game {
        Some(game) => {
            relay.has_passed_on = true;
            // SAFETY: it takes no pointer.
            unsafe { libc::kill(game as libc::pid_t, signal) };
        }
        // The game has ended, and gplc is about to, with its status.
        None if relay.has_passed_on => {}
        None => std::process::exit(128 + signal),
    }
}
