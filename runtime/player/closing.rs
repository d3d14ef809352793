//! Lets a game end in good order when its display is lost.
//!
//! Xlib then calls a handler that must not return, and the window libraries may panic, which in the
//! player cannot be caught. Either leaves a thread in a call that it will never come back from, so
//! the game is brought to its end from inside that call.

use std::cell::Cell;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use gpl_runtime::game::{Failure, Game};
use gpl_runtime::native::NativeCode;
use gpl_runtime::shutdown;

use crate::session::News;

#[derive(Clone, Copy)]
enum Activity {
    Other,
    /// A thread that does not have the game, such as the window's, while the game is running.
    Serving,
    /// The game's thread, between ticks and in a call to the display.
    Showing(*mut Game<'static, NativeCode>),
}

thread_local! {
    static ACTIVITY: Cell<Activity> = const { Cell::new(Activity::Other) };
}

/// It wakes a game that is waiting for its next tick.
static GAME: OnceLock<Sender<News>> = OnceLock::new();
static OUTCOME: OnceLock<Result<u8, Failure>> = OnceLock::new();
/// Whichever thread takes the pointer out owns the game.
static LENT: AtomicPtr<Game<'static, NativeCode>> = AtomicPtr::new(ptr::null_mut());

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
    during(Activity::Serving, || serve().unwrap_or_else(|failure| give_up(failure)))
}

/// For each use of the display by the game's thread. `call` must not change the game.
pub fn while_showing<T>(game: *mut Game<NativeCode>, call: impl FnOnce() -> T) -> T {
    during(Activity::Showing(game.cast()), call)
}

/// For a part of [`while_showing`] that may go on for ever once the display is lost. Another thread
/// can end the game meanwhile, so from here on the caller must not read the game's picture.
#[cfg(unix)]
pub fn while_lending<T>(call: impl FnOnce() -> T) -> T {
    let Activity::Showing(game) = ACTIVITY.get() else { return call() };
    LENT.store(game, Ordering::Release);
    let result = during(Activity::Serving, call);
    while take_lent().is_none() {
        thread::park();
    }
    result
}

fn take_lent() -> Option<*mut Game<'static, NativeCode>> {
    Some(LENT.swap(ptr::null_mut(), Ordering::Acquire)).filter(|game| !game.is_null())
}

fn during<T>(activity: Activity, call: impl FnOnce() -> T) -> T {
    let outer = ACTIVITY.replace(activity);
    let result = call();
    ACTIVITY.set(outer);
    result
}

/// For a thread that cannot go on. The game ends first, unless the fault may lie in the game itself.
pub fn give_up(failure: Failure) -> ! {
    let outcome = match ACTIVITY.replace(Activity::Other) {
        Activity::Other => Ok(0),
        Activity::Serving => {
            request();
            await_ending()
        }
        Activity::Showing(game) => {
            request();
            // SAFETY: the game is whole, since no code of its own is running. Its owner is further up
            // this thread's stack, and never runs again, so it neither uses nor drops the game.
            unsafe { game.read() }.finish()
        }
    };
    let status = crate::report(outcome.err().unwrap_or(failure)).into();
    // A graphics driver's exit handlers would pull it down under a thread that is still inside it.
    #[cfg(unix)]
    // SAFETY: it takes no pointer.
    unsafe {
        libc::_exit(status)
    }
    #[cfg(windows)]
    std::process::exit(status)
}

fn await_ending() -> Result<u8, Failure> {
    loop {
        if let Some(outcome) = OUTCOME.get() {
            return outcome.clone();
        }
        if let Some(game) = take_lent() {
            return finish_lent(game);
        }
        thread::sleep(Duration::from_millis(10));
    }
}

/// This thread's stack may be too small for the game's code.
fn finish_lent(game: *mut Game<'static, NativeCode>) -> Result<u8, Failure> {
    // SAFETY: the thread that lent the game keeps it in place, and never uses it again.
    let stack_bytes = unsafe { &*game }.stack_bytes() as usize;
    let game = AtomicPtr::new(game);
    // SAFETY: as above, so the game is neither shared nor dropped twice.
    crate::on_game_thread(stack_bytes, || unsafe { game.into_inner().read() }.finish(), || ())
}

/// The same for a thread that has found the display gone. A graphics driver's own thread waits
/// for the game as the window's does.
#[cfg(unix)]
pub fn lose_display() -> ! {
    let failure = Failure::System("the window was lost: its display has gone".into());
    if matches!(ACTIVITY.get(), Activity::Other) && thread::current().name() != Some("main") {
        ACTIVITY.set(Activity::Serving);
    }
    give_up(failure)
}
