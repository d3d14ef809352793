//! Ends a game in good order when the system wants its process gone.
//!
//! This is for the programs around the runtime, and nothing else in the runtime refers to it. A game
//! learns of a request only through its [`System`].

#[cfg(unix)]
pub mod signals;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::host::Failure;
use crate::system::{System, files};

/// How long a game has to end, once it has been told to.
pub const PATIENCE: Duration = Duration::from_secs(2);

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// A host whose game obeys [`request`].
pub fn host() -> System {
    System {
        quit_request: Some(&IS_REQUESTED),
        #[cfg(unix)]
        standard_input: Some(signals::standard_input),
        ..System::default()
    }
}

/// Tells the game to end, and ends the process if it does not. Asking again changes nothing, since
/// Ctrl-C reaches a game both from the terminal and through gplc.
pub fn request() {
    if !IS_REQUESTED.swap(true, Ordering::Relaxed) {
        thread::spawn(lose_patience);
    }
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::Relaxed)
}

/// A slow disk is not the game's fault, so the time spent on the player's data does not count.
fn lose_patience() {
    const STEP: Duration = Duration::from_millis(20);
    let mut waited = Duration::ZERO;
    while waited < PATIENCE {
        let start = Instant::now();
        thread::sleep(STEP);
        if !files::is_in_use() {
            waited += start.elapsed();
        }
    }
    exit_as_stuck()
}

pub fn exit_as_stuck() -> ! {
    let message = "the game was closed while stuck: some code loops without ever waiting";
    std::process::exit(Failure::System(message.into()).report().into())
}
