//! Loads the edited programs that `gplc run --watch` sends through standard input.

use std::ptr;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use gpl_abi::manifest::Manifest;
use gpl_abi::native::Patch;
use gpl_runtime::game::Game;
use gpl_runtime::native::NativeCode;
use rustix::mm::{self, MapFlags, MprotectFlags, ProtFlags};

use crate::linked;
use crate::session::News;

/// A game that does not answer in this time is stuck.
const PATIENCE: Duration = Duration::from_secs(3);

/// An edit may make the deepest recursion need this much more.
const SPARE_STACK_BYTES: usize = 1 << 30;

/// The places that are tried lie this far apart, below the player and within reach of a 32-bit distance.
const SPACING: usize = 64 << 20;
const PLACES: usize = 30;

/// Returns how much more stack the game should have.
pub fn listen(game: Sender<News>) -> usize {
    std::thread::spawn(move || {
        let mut pipe = std::io::stdin().lock();
        while let Some(patch) = Patch::read(&mut pipe) {
            // The game drops its end when it has taken the patch.
            let (receipt, answer) = mpsc::channel();
            let _ = game.send(News::Patch(patch, receipt));
            if answer.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                std::process::exit(Patch::STUCK.into());
            }
        }
        // Without gplc, nobody would be left to end it.
        let _ = game.send(News::Close);
        std::thread::sleep(PATIENCE);
        std::process::exit(1)
    });
    SPARE_STACK_BYTES
}

/// Holds the latest program. It must outlive the game that runs that.
pub struct Edited {
    latest: Option<Loaded>,
    stack_bytes: u64,
}

struct Loaded {
    /// It borrows from the mapping.
    manifest: Option<Box<Manifest<'static>>>,
    start: *mut u8,
    length: usize,
}

impl Edited {
    /// Takes the stack that the first program asked for.
    pub fn new(stack_bytes: u64) -> Edited {
        Edited { latest: None, stack_bytes: stack_bytes + SPARE_STACK_BYTES as u64 }
    }

    /// Has the game go on with the patch, and frees the one that it ran before.
    pub fn apply(&mut self, patch: &Patch, game: &mut Game<NativeCode>) -> Result<(), String> {
        let mut loaded = map(patch).ok_or("there is no room for the new code")?;
        // SAFETY: gplc has linked the patch for this player, and `loaded` keeps it mapped.
        let exports = unsafe {
            linked::read_exports(patch.exports.map(|offset| loaded.start.add(offset).cast_const()))
        };
        let (manifest, code) = exports.ok_or("the new code is damaged")?;
        if manifest.stack_bytes > self.stack_bytes {
            return Err("it needs a larger stack".into());
        }
        let manifest = ptr::from_ref(&**loaded.manifest.insert(Box::new(manifest)));
        // SAFETY: the game keeps no reference after an error, and otherwise `loaded` is kept for it.
        game.reload(unsafe { &*manifest }, code).map(|()| self.latest = Some(loaded))
    }
}

fn map(patch: &Patch) -> Option<Loaded> {
    let length = patch.bytes.len();
    let flags = MapFlags::PRIVATE | MapFlags::FIXED_NOREPLACE;
    let mut places =
        (1..=PLACES).filter_map(|number| (linked::anchor() / SPACING).checked_sub(number));
    // SAFETY: no mapping is replaced.
    let reserve = |place| unsafe {
        mm::mmap_anonymous(
            ptr::without_provenance_mut(place * SPACING),
            length,
            ProtFlags::READ | ProtFlags::WRITE,
            flags,
        )
        .ok()
    };
    let loaded = Loaded { manifest: None, start: places.find_map(reserve)?.cast(), length };
    // SAFETY: it is a new mapping of that length.
    let bytes = unsafe { std::slice::from_raw_parts_mut(loaded.start, length) };
    bytes.copy_from_slice(&patch.bytes);
    let shift = linked::anchor() as isize + patch.distance - loaded.start.addr() as isize;
    for call in &patch.calls {
        let distance = bytes.get_mut(*call..)?.first_chunk_mut()?;
        *distance =
            i32::try_from(i32::from_le_bytes(*distance) as isize + shift).ok()?.to_le_bytes();
    }
    // SAFETY: `bytes` is not used again.
    unsafe { mm::mprotect(loaded.start.cast(), length, MprotectFlags::READ | MprotectFlags::EXEC) }
        .ok()?;
    Some(loaded)
}

impl Drop for Loaded {
    fn drop(&mut self) {
        self.manifest = None;
        // SAFETY: nothing refers to the mapping any more.
        let _ = unsafe { mm::munmap(self.start.cast(), self.length) };
    }
}
