//! The player for browsers: the functions that `engine.js` calls.
//!
//! A page has one thread and one game. Texts and files come from it in memory that it has asked for with `reserve`.

#![cfg_attr(target_family = "wasm", no_main)]

mod host;
mod session;

use std::cell::RefCell;

use gpl_abi::manifest::Manifest;
use gpl_runtime::game::{Failure, Game};
use gpl_runtime::host::Host;
use gpl_runtime::native::{Entry, NativeCode};
use gpl_runtime::options::GameOptions;
use host::{Page, take_given};
use session::Session;

/// Elsewhere it is only ever checked.
#[cfg(not(target_family = "wasm"))]
fn main() {}

thread_local! {
    static MANIFEST: RefCell<Option<&'static Manifest<'static>>> = const { RefCell::new(None) };
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

/// What `start` and `frame` return while the game goes on. Anything else is its exit status.
const PLAYING: i32 = -1;

/// Takes the manifest, and returns the top of a stack for the game's code.
#[unsafe(no_mangle)]
extern "C" fn load() -> *const u128 {
    std::panic::set_hook(Box::new(|panic| Page.write_errors(&format!("error: {panic}\n"))));
    let manifest = Manifest::from_bytes(take_given().leak()).expect("gplc has made it");
    let stack = Box::<[u128]>::new_uninit_slice(manifest.stack_bytes.div_ceil(16) as usize);
    MANIFEST.set(Some(Box::leak(Box::new(manifest))));
    Box::leak(stack).as_ptr_range().end.cast()
}

/// Takes the game's flags as JSON. A headless game is played to its end at once.
///
/// # Safety
/// `entry` must have been compiled with the manifest that was loaded.
#[unsafe(no_mangle)]
unsafe extern "C" fn start(entry: Entry) -> i32 {
    let options: &GameOptions =
        Box::leak(Box::new(serde_json::from_slice(&take_given()).expect("they are valid")));
    let manifest = MANIFEST.take().expect("it has been loaded");
    // SAFETY: the caller has promised it.
    match Game::start(manifest, unsafe { NativeCode::new(entry) }, options, &Page) {
        Ok(game) if options.headless => status(game.run_headless()),
        Ok(game) => {
            SESSION.set(Some(Session::new(game)));
            PLAYING
        }
        Err(failure) => status(Err(failure)),
    }
}

fn status(outcome: Result<u8, Failure>) -> i32 {
    outcome.unwrap_or_else(|failure| failure.report_to(&Page)).into()
}

/// Does nothing once the game has ended.
fn with_session(action: impl FnOnce(&mut Session)) {
    SESSION.with_borrow_mut(|session| session.as_mut().map(action));
}

/// Plays the ticks that are due after so many milliseconds, and shows the picture in a page of this size.
#[unsafe(no_mangle)]
extern "C" fn frame(milliseconds: f64, width: u32, height: u32) -> i32 {
    with_session(|session| session.frame(milliseconds, (width, height)));
    let ended =
        SESSION.with_borrow_mut(|session| session.take_if(|session| session.game.is_over()));
    ended.map_or(PLAYING, |session| status(session.game.finish()))
}

/// The page is out of sight, and may be closed without another word.
#[unsafe(no_mangle)]
extern "C" fn hide() {
    with_session(|session| session.game.write_stored_values());
}

#[unsafe(no_mangle)]
extern "C" fn quit() -> i32 {
    with_session(|session| session.game.quit());
    frame(0.0, 0, 0)
}

/// Takes something that the player has done, as JSON.
#[unsafe(no_mangle)]
extern "C" fn hear() {
    let news = serde_json::from_slice(&take_given()).expect("the page has made it");
    with_session(|session| session.hear(news));
}

#[unsafe(no_mangle)]
extern "C" fn print_notices() {
    let notices = gpl_runtime::notices();
    host::imports::print(false, notices.as_ptr(), notices.len());
}
