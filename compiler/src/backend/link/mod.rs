//! Links a game's object file into a copy of the player, with no help from a toolchain.
//!
//! The player is a complete executable that is embedded in gplc. The game needs only one more
//! segment of it, read-only and executable, since all of its variables are allocated at start-up.
//! This module lays that segment out and resolves its calls. `elf` writes the result for Linux, and `pe`
//! for Windows.

mod elf;
mod pe;

use gpl_abi::native::{EXPORT_OFFSETS_SYMBOL, EXPORTS, Patch};
use image::RgbaImage;
use object::{
    File as ObjectFile, Object, ObjectSection, ObjectSymbol, RelocationKind, RelocationTarget,
};
use object::{SectionIndex, SectionKind};

static LINUX_PLAYER: &[u8] = include_bytes!(env!("GPL_LINUX_PLAYER"));

#[cfg(feature = "windows")]
pub static WINDOWS_PLAYER: Option<&[u8]> = Some(include_bytes!(env!("GPL_WINDOWS_PLAYER")));
#[cfg(not(feature = "windows"))]
pub static WINDOWS_PLAYER: Option<&[u8]> = None;

/// An executable that a segment can be added to. Addresses count from where it is loaded.
trait Player {
    fn address_of(&self, symbol: &str) -> u64;
    /// The first page above the player.
    fn free_address(&self) -> u64;
    fn file_offset(&self, address: u64) -> u64;
    fn extended_with(&self, segment: &Segment) -> Vec<u8>;
}

/// The game's part of the executable.
struct Segment<'a> {
    address: u64,
    bytes: Vec<u8>,
    sections: Vec<Section>,
    symbols: Vec<Symbol<'a>>,
    /// The offsets in `bytes` of its calls into the player.
    calls: Vec<usize>,
}

struct Section {
    /// The section's index in the object file.
    index: SectionIndex,
    is_code: bool,
    address: u64,
    size: u64,
}

struct Symbol<'a> {
    name: &'a str,
    /// The position of the symbol's section in `Segment::sections`.
    section: usize,
    address: u64,
    size: u64,
}

/// The bytes of an executable for Linux.
pub fn link(object: &[u8]) -> Vec<u8> {
    link_into(&elf::Elf::new(LINUX_PLAYER), object)
}

pub fn link_for_windows(player: &[u8], object: &[u8], icon: Option<RgbaImage>) -> Vec<u8> {
    pe::with_icon(link_into(&pe::Pe::new(player), object), icon)
}

/// Both inputs are gplc's own work, so a fault in either is a bug.
fn link_into(player: &dyn Player, object: &[u8]) -> Vec<u8> {
    let segment = Segment::new(object, player);
    let mut executable = player.extended_with(&segment);
    let offsets = player.address_of(EXPORT_OFFSETS_SYMBOL);
    let distances = EXPORTS.map(|export| (segment.address_of(export) - offsets).to_le_bytes());
    overwrite(&mut executable, player.file_offset(offsets), distances.as_flattened());
    executable
}

/// Links the game's segment without the player, to send to a game that is already running.
pub fn patch(object: &[u8]) -> Patch {
    let player = elf::Elf::new(LINUX_PLAYER);
    let segment = Segment::new(object, &player);
    Patch {
        exports: EXPORTS.map(|export| (segment.address_of(export) - segment.address) as usize),
        distance: (segment.address - player.address_of(EXPORT_OFFSETS_SYMBOL)) as isize,
        bytes: segment.bytes,
        calls: segment.calls,
    }
}

impl<'a> Segment<'a> {
    fn new(object: &'a [u8], player: &dyn Player) -> Segment<'a> {
        let object = ObjectFile::parse(object).expect("Cranelift wrote an object file");
        let mut segment = Segment::lay_out(&object, player.free_address());
        segment.relocate(&object, player);
        segment
    }

    fn lay_out(object: &ObjectFile<'a>, address: u64) -> Segment<'a> {
        let mut bytes = Vec::new();
        let mut sections = Vec::new();
        for section in object.sections() {
            if let kind @ (SectionKind::Text | SectionKind::ReadOnlyData) = section.kind() {
                bytes.resize(bytes.len().next_multiple_of(section.align() as usize), 0);
                let address = address + bytes.len() as u64;
                let size = section.size();
                sections.push(Section {
                    index: section.index(),
                    is_code: kind == SectionKind::Text,
                    address,
                    size,
                });
                bytes
                    .extend_from_slice(section.data().expect("the section lies within the object"));
            }
        }
        let symbols = object
            .symbols()
            .filter(|symbol| symbol.is_definition() && symbol.kind() != object::SymbolKind::Section)
            .filter_map(|symbol| {
                let section = sections
                    .iter()
                    .position(|section| Some(section.index) == symbol.section_index())?;
                let address = sections[section].address + symbol.address();
                Some(Symbol { name: symbol.name().ok()?, section, address, size: symbol.size() })
            });
        Segment { address, bytes, symbols: symbols.collect(), sections, calls: Vec::new() }
    }

    /// The code refers to no data by address, so every relocation is the 32-bit distance of a call.
    fn relocate(&mut self, object: &ObjectFile, player: &dyn Player) {
        for section in &self.sections {
            let relocations =
                object.section_by_index(section.index).expect("it was laid out").relocations();
            for (offset, relocation) in relocations {
                let (
                    RelocationKind::Relative | RelocationKind::PltRelative,
                    32,
                    RelocationTarget::Symbol(callee),
                ) = (relocation.kind(), relocation.size(), relocation.target())
                else {
                    panic!("the linker does not know {relocation:?}");
                };
                let callee = object.symbol_by_index(callee).expect("the symbol is in the object");
                let target = match self
                    .sections
                    .iter()
                    .find(|home| Some(home.index) == callee.section_index())
                {
                    Some(home) => home.address + callee.address(),
                    None => {
                        self.calls.push((section.address + offset - self.address) as usize);
                        player.address_of(callee.name().expect("symbols are UTF-8"))
                    }
                };
                let place = section.address + offset;
                // COFF keeps a part of the addend in the code itself, where ELF has zeros.
                let in_code = self.bytes[(place - self.address) as usize..]
                    .first_chunk()
                    .map_or(0, |bytes| i32::from_le_bytes(*bytes));
                let distance = i32::try_from(
                    target as i64 + relocation.addend() + i64::from(in_code) - place as i64,
                );
                let distance =
                    distance.expect("the limits on sources and images keep a game under 2 GB");
                overwrite(&mut self.bytes, place - self.address, &distance.to_le_bytes());
            }
        }
    }

    fn address_of(&self, name: &str) -> u64 {
        self.symbols
            .iter()
            .find(|symbol| symbol.name == name)
            .expect("the object exports it")
            .address
    }
}

/// Pads the output to the alignment and adds the bytes. Returns the offset at which they start.
fn append(output: &mut Vec<u8>, bytes: &[u8], alignment: u64) -> u64 {
    let offset = (output.len() as u64).next_multiple_of(alignment);
    output.resize(offset as usize, 0);
    output.extend_from_slice(bytes);
    offset
}

fn overwrite(bytes: &mut [u8], offset: u64, new: &[u8]) {
    bytes[offset as usize..][..new.len()].copy_from_slice(new);
}
