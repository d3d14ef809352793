//! Finds the game that gplc has linked into this executable.

use std::sync::atomic::{AtomicI64, Ordering};

use gpl_abi::manifest::Manifest;
use gpl_runtime::game::Failure;
use gpl_runtime::native::{Entry, NativeCode};

/// Not zero, so that the offsets have bytes in the file for the linker to change.
const UNLINKED: i64 = -1;

/// The distances from here to the manifest and to the entry function.
#[unsafe(export_name = "gpl.export_offsets")]
static EXPORT_OFFSETS: [AtomicI64; 2] = [const { AtomicI64::new(UNLINKED) }; 2];

/// An empty note. It guarantees a program header that the linker can reuse for the game's segment.
#[cfg(unix)]
#[used]
#[unsafe(link_section = ".note.gpl")]
static SPARE_NOTE: [u32; 4] = [4, 0, 0, u32::from_le_bytes(*b"gpl\0")];

pub fn game() -> Result<(Manifest<'static>, NativeCode), Failure> {
    let no_game = || Failure::System("this executable holds no game; build one with gplc".into());
    if !is_cpu_supported() {
        return Err(Failure::System("this game needs a processor with SSE4.2 and POPCNT".into()));
    }
    let exports = export_addresses().ok_or_else(no_game)?;
    // SAFETY: the linker has pointed the offsets at the exports, which stay mapped for the life of the process.
    unsafe { read_exports(exports) }.ok_or_else(no_game)
}

/// # Safety
/// They must be a manifest with its length before it, and the entry function that was compiled with it.
/// Both must stay mapped for as long as the results are used.
pub unsafe fn read_exports(
    [manifest, entry]: [*const u8; 2],
) -> Option<(Manifest<'static>, NativeCode)> {
    // SAFETY: the caller has promised it.
    unsafe {
        let length = manifest.cast::<u64>().read_unaligned() as usize;
        let bytes = std::slice::from_raw_parts(manifest.add(size_of::<u64>()), length);
        let entry = std::mem::transmute::<*const u8, Entry>(entry);
        Some((Manifest::from_bytes(bytes)?, NativeCode::new(entry)))
    }
}

/// The address that the linker measures from.
pub fn anchor() -> usize {
    EXPORT_OFFSETS.as_ptr().addr()
}

fn export_addresses() -> Option<[*const u8; 2]> {
    let offsets = std::hint::black_box(&EXPORT_OFFSETS);
    let distances = offsets.each_ref().map(|offset| offset.load(Ordering::Relaxed));
    let address = |distance: i64| anchor().wrapping_add_signed(distance as isize);
    (distances[0] != UNLINKED)
        .then(|| distances.map(address).map(std::ptr::with_exposed_provenance))
}

/// Games are compiled for x86-64-v2, and these are the last features that that level added.
fn is_cpu_supported() -> bool {
    is_x86_feature_detected!("sse4.2") && is_x86_feature_detected!("popcnt")
}
