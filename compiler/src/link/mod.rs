//! Links a game's object file into a copy of the player, with no help from a toolchain.
//!
//! The player is a complete executable that is embedded in gplc. The game needs only one more
//! segment of it, read-only and executable, since all of its variables are allocated at start-up.
//! This module lays that segment out and resolves its calls, and `elf` writes the result.

mod elf;

use gpl_runtime::native::{EXPORT_OFFSETS_SYMBOL, EXPORTS};
use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, RelocationKind, RelocationTarget};
use object::{SectionIndex, SectionKind};

use elf::Player;

static PLAYER: &[u8] = include_bytes!(env!("GPL_PLAYER"));

type ObjectFile<'a> = ElfFile64<'a, LittleEndian>;

/// The game's part of the executable.
struct Segment<'a> {
    address: u64,
    bytes: Vec<u8>,
    sections: Vec<Section>,
    symbols: Vec<Symbol<'a>>,
}

struct Section {
    /// In the object file.
    index: SectionIndex,
    is_code: bool,
    address: u64,
    size: u64,
}

struct Symbol<'a> {
    name: &'a str,
    /// In `Segment::sections`.
    section: usize,
    address: u64,
    size: u64,
}

/// The executable's bytes. Both inputs are gplc's own work, so a fault in either is a bug.
pub fn link(object: &[u8]) -> Vec<u8> {
    let player = Player::new(PLAYER);
    let object = ObjectFile::parse(object).expect("Cranelift wrote an ELF object");
    let mut segment = Segment::lay_out(&object, player.free_address());
    segment.relocate(&object, &player);

    let mut executable = player.extended_with(&segment);
    let offsets = player.address_of(EXPORT_OFFSETS_SYMBOL);
    let distances = EXPORTS.map(|export| (segment.address_of(export) - offsets).to_le_bytes());
    overwrite(&mut executable, player.file_offset(offsets), distances.as_flattened());
    executable
}

impl<'a> Segment<'a> {
    fn lay_out(object: &ObjectFile<'a>, address: u64) -> Segment<'a> {
        let (mut bytes, mut sections) = (Vec::new(), Vec::new());
        for section in object.sections() {
            if let kind @ (SectionKind::Text | SectionKind::ReadOnlyData) = section.kind() {
                bytes.resize(bytes.len().next_multiple_of(section.align() as usize), 0);
                let (address, size) = (address + bytes.len() as u64, section.size());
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
        let symbols = object.symbols().filter(|symbol| symbol.size() > 0).filter_map(|symbol| {
            let section = sections
                .iter()
                .position(|section| Some(section.index) == symbol.section_index())?;
            let address = sections[section].address + symbol.address();
            Some(Symbol { name: symbol.name().ok()?, section, address, size: symbol.size() })
        });
        Segment { address, bytes, symbols: symbols.collect(), sections }
    }

    /// The code refers to no data by address, so every relocation is the 32-bit distance of a call.
    fn relocate(&mut self, object: &ObjectFile, player: &Player) {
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
                    None => player.address_of(callee.name().expect("symbols are UTF-8")),
                };
                let place = section.address + offset;
                let distance = i32::try_from(target as i64 + relocation.addend() - place as i64);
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

fn overwrite(bytes: &mut [u8], offset: u64, new: &[u8]) {
    bytes[offset as usize..][..new.len()].copy_from_slice(new);
}
