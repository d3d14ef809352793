//! Lets a game end in good order when its display is lost.
//!
//! Xlib then calls a handler that must not return, and the window libraries may panic, which in the
//! player cannot be caught. Either leaves a thread in a call that it will never come back from, so
//! it waits there until the game has ended.

use std::cell::Cell;
use std::sync::mpsc::Sender;
use std::sync::{Mutex, OnceLock};

use gpl_runtime::game::Failure;
use gpl_runtime::shutdown;

use crate::session::News;

thread_local! {
    /// Whether this is a thread that calls the display, and so not the game's.
    static IS_SERVING: Cell<bool> = const { Cell::new(false) };
}

/// It wakes a game that is waiting for its next tick.
static GAME: OnceLock<Sender<News>> = OnceLock::new();
static OUTCOME: OnceLock<Result<u8, Failure>> = OnceLock::new();

/// Tells the game to end, whether or not it has a window.
pub fn request() {
    shutdown::request();
    if let Some(game) = GAME.get() {
        let _ = game.send(News::Close);
    }
}

pub fn wake_through(game: Sender<News>) {
    let _ = GAME.set(game);
}

/// The game's thread says how it has ended, in case the window's can no longer join it.
pub fn announce(outcome: &Result<u8, Failure>) {
    let _ = OUTCOME.set(outcome.clone());
}

pub fn while_serving(serve: impl FnOnce() -> Result<(), Failure>) {
    IS_SERVING.set(true);
    serve().unwrap_or_else(|failure| give_up(failure));
    IS_SERVING.set(false);
}

/// For a thread that cannot go on. The game ends first, unless the fault may lie in the game itself.
pub fn give_up(failure: Failure) -> ! {
    /// Several threads may find the same fault, and only one reports it.
    static LAST_WORD: Mutex<()> = Mutex::new(());
    let earlier = IS_SERVING.take().then(|| {
        request();
        OUTCOME.wait().clone().err()
    });
    let _only_speaker = LAST_WORD.lock();
    let status = crate::report(earlier.flatten().unwrap_or(failure)).into();
    // A graphics driver's exit handlers would pull it down under a thread that is still inside it.
    #[cfg(unix)]
    // SAFETY: it takes no pointer.
    unsafe {
        libc::_exit(status)
    }
    #[cfg(windows)]
    std::process::exit(status)
}

/// The same for a thread that has found the display gone. A graphics driver's own thread waits
/// for the game as the window's does.
#[cfg(unix)]
pub fn lose_display() -> ! {
    let failure = Failure::System("the window was lost: its display has gone".into());
    if std::thread::current().name() != Some("main") {
        IS_SERVING.set(true);
    }
    give_up(failure)
}
