//! Reads the player, and writes it again with a game's segment added.
//!
//! ```text
//! | the player's loaded bytes | the game's segment | symbols | names | section headers |
//! ```
//!
//! Everything that the loader maps stays where it was. Sections and symbols mean nothing to the
//! loader: they are written so that gdb and perf show the names of the script's functions, and `strip` works.

use object::elf::{self, ProgramHeader64, SectionHeader64, Sym64};
use object::read::elf::{ElfFile64, FileHeader, ProgramHeader, SectionHeader, Sym};
use object::write::StringId;
use object::write::elf::{self as output, Writer};
use object::{Endianness, LittleEndian as LE, Object, ObjectSection, U32, U64, pod};
use rustc_hash::FxHashMap;

use super::{Player, Section, Segment, overwrite};

const PAGE: u64 = 4096;

/// A section or a symbol with its name, whose place in the file is known only once all have been added.
type Named<T> = (StringId, T);

pub struct Elf<'a> {
    file: ElfFile64<'a, LE>,
    /// Those of gplc's own crates and SIMD kernels. The rest would add megabytes to every game.
    symbols: FxHashMap<&'a [u8], Sym64<LE>>,
}

impl<'a> Elf<'a> {
    pub fn new(bytes: &'a [u8]) -> Elf<'a> {
        let file = ElfFile64::parse(bytes).expect("the player is an ELF executable");
        let table = file.elf_symbol_table();
        let is_own = |name: &[u8]| {
            // A symbol names its own crate first, and then those of its type arguments.
            let mentions = |word: &[u8]| name.windows(word.len()).take(48).any(|part| part == word);
            mentions(b"gpl") || mentions(b"simd")
        };
        let named =
            table.iter().filter_map(|symbol| Some((table.symbol_name(LE, symbol).ok()?, *symbol)));
        let symbols =
            named.filter(|(name, symbol)| symbol.st_size(LE) > 0 && is_own(name)).collect();
        Elf { file, symbols }
    }
}

impl Player for Elf<'_> {
    fn address_of(&self, name: &str) -> u64 {
        self.symbols
            .get(name.as_bytes())
            .unwrap_or_else(|| panic!("the player lacks {name}"))
            .st_value(LE)
    }

    fn free_address(&self) -> u64 {
        let end = self.loads().map(|load| load.p_vaddr(LE) + load.p_memsz(LE)).max();
        end.expect("the player has segments").next_multiple_of(PAGE)
    }

    fn file_offset(&self, address: u64) -> u64 {
        let holds = |load: &&ProgramHeader64<LE>| {
            (0..load.p_filesz(LE)).contains(&address.wrapping_sub(load.p_vaddr(LE)))
        };
        let load = self.loads().find(holds).expect("the address has bytes in the file");
        load.p_offset(LE) + address - load.p_vaddr(LE)
    }

    fn extended_with(&self, segment: &Segment) -> Vec<u8> {
        let loaded_end =
            self.loads().map(|load| load.p_offset(LE) + load.p_filesz(LE)).max().unwrap_or(0);
        let loaded = &self.file.data()[..loaded_end as usize];
        let offset = loaded_end.next_multiple_of(PAGE);
        let mut output = Vec::new();
        let mut writer = Writer::new(Endianness::Little, true, &mut output);
        let mut sections = self.player_sections(&mut writer);
        let symbols = self.all_symbols(segment, sections.len() + 1, &mut writer);
        for section in &segment.sections {
            sections.push(game_section(
                section,
                offset + section.address - segment.address,
                &mut writer,
            ));
        }
        self.reserve(
            &mut writer,
            offset + segment.bytes.len() as u64,
            sections.len(),
            symbols.len(),
        );

        writer.write_file_header(&self.file_header()).expect("the output fits in memory");
        writer.write(&loaded[writer.offset() as usize..]);
        writer.pad_until(offset);
        writer.write(&segment.bytes);
        write_tables(&mut writer, sections, symbols);
        self.write_program_header(&mut output, segment, offset);
        output
    }
}

impl Elf<'_> {
    fn loads(&self) -> impl Iterator<Item = &ProgramHeader64<LE>> {
        self.file.elf_program_headers().iter().filter(|header| header.p_type(LE) == elf::PT_LOAD)
    }

    /// Takes over the header of a note. Moving the table to make room would break GNU `strip`.
    fn write_program_header(&self, output: &mut [u8], segment: &Segment, offset: u64) {
        let headers = self.file.elf_program_headers();
        let last = |kind| headers.iter().rposition(|header| header.p_type(LE) == kind);
        assert!(last(elf::PT_NOTE) > last(elf::PT_LOAD), "segments must stay in order of address");
        let address = U64::new(LE, segment.address);
        let size = U64::new(LE, segment.bytes.len() as u64);
        let header = ProgramHeader64 {
            p_type: U32::new(LE, elf::PT_LOAD),
            p_flags: U32::new(LE, elf::PF_R | elf::PF_X),
            p_offset: U64::new(LE, offset),
            p_vaddr: address,
            p_paddr: address,
            p_filesz: size,
            p_memsz: size,
            p_align: U64::new(LE, PAGE),
        };
        let position = last(elf::PT_NOTE).unwrap_or_default() * size_of_val(&header);
        overwrite(
            output,
            self.file.elf_header().e_phoff.get(LE) + position as u64,
            pod::bytes_of(&header),
        );
    }

    fn file_header(&self) -> output::FileHeader {
        let header = self.file.elf_header();
        assert_eq!(header.e_phoff(LE), size_of_val(header) as u64, "the program headers come next");
        output::FileHeader {
            os_abi: header.e_ident.os_abi,
            abi_version: header.e_ident.abi_version,
            e_type: header.e_type(LE),
            e_machine: header.e_machine(LE),
            e_entry: header.e_entry(LE),
            e_flags: header.e_flags(LE),
        }
    }

    /// Tells the writer all that the file will hold, which it has to know before it writes any.
    fn reserve(
        &self,
        writer: &mut Writer,
        segment_end: u64,
        section_count: usize,
        symbol_count: usize,
    ) {
        (0..section_count).for_each(|_| _ = writer.reserve_section_index());
        (0..symbol_count).for_each(|_| _ = writer.reserve_symbol_index(None));
        writer.reserve_symtab_section_index();
        writer.reserve_strtab_section_index();
        writer.reserve_shstrtab_section_index();
        writer.reserve_file_header();
        writer.reserve_program_headers(self.file.elf_program_headers().len() as u32);
        writer.reserve_until(segment_end);
        writer.reserve_symtab();
        writer
            .reserve_strtab()
            .and(writer.reserve_shstrtab())
            .expect("the names fit in their tables");
        writer.reserve_section_headers();
    }

    /// The headers of the player's loaded sections, which come first and so keep their numbers.
    fn player_sections<'w>(&'w self, writer: &mut Writer<'w>) -> Vec<Named<output::SectionHeader>> {
        let is_loaded = |header: &SectionHeader64<LE>| header.sh_flags(LE).contains(elf::SHF_ALLOC);
        let loaded =
            self.file.sections().take_while(|section| is_loaded(section.elf_section_header()));
        let headers = loaded.map(|section| {
            let name = writer.add_section_name(section.name_bytes().unwrap_or_default());
            (name, output::SectionHeader::from_raw(LE, section.elf_section_header()))
        });
        headers.collect()
    }

    /// The player's symbols and then the game's, whose sections are numbered from `first_section`.
    fn all_symbols<'w>(
        &'w self,
        segment: &Segment<'w>,
        first_section: usize,
        writer: &mut Writer<'w>,
    ) -> Vec<Named<output::Sym>> {
        let mut symbols = Vec::new();
        for (name, own) in &self.symbols {
            let name = writer.add_string(name);
            symbols.push(local(
                name,
                own.st_type(),
                own.st_shndx(LE),
                own.st_value(LE),
                own.st_size(LE),
            ));
        }
        for symbol in &segment.symbols {
            let name = writer.add_string(symbol.name.as_bytes());
            let is_code = segment.sections[symbol.section].is_code;
            let kind = if is_code { elf::STT_FUNC } else { elf::STT_OBJECT };
            let section = elf::SymbolSection((first_section + symbol.section) as u16);
            symbols.push(local(name, kind, section, symbol.address, symbol.size));
        }
        symbols
    }
}

fn local(
    name: StringId,
    kind: elf::SymbolType,
    st_shndx: elf::SymbolSection,
    st_value: u64,
    st_size: u64,
) -> Named<output::Sym> {
    let st_info = elf::SymbolInfo::new(elf::STB_LOCAL, kind);
    let st_other = elf::STV_DEFAULT.into();
    (
        name,
        output::Sym { section: None, st_name: 0, st_info, st_other, st_shndx, st_value, st_size },
    )
}

fn game_section(
    section: &Section,
    offset: u64,
    writer: &mut Writer,
) -> Named<output::SectionHeader> {
    let (name, flags) = match section.is_code {
        true => (".gpl.text", elf::SHF_ALLOC | elf::SHF_EXECINSTR),
        false => (".gpl.rodata", elf::SHF_ALLOC),
    };
    let header = output::SectionHeader {
        sh_name: 0,
        sh_type: elf::SHT_PROGBITS,
        sh_flags: flags,
        sh_addr: section.address,
        sh_offset: offset,
        sh_size: section.size,
        sh_link: 0,
        sh_info: 0,
        sh_addralign: 0,
        sh_entsize: 0,
    };
    (writer.add_section_name(name.as_bytes()), header)
}

/// Writes what follows the game's segment: the symbols, the names and the section headers.
fn write_tables(
    writer: &mut Writer,
    sections: Vec<Named<output::SectionHeader>>,
    symbols: Vec<Named<output::Sym>>,
) {
    writer.write_null_symbol();
    for (name, symbol) in symbols {
        writer.write_symbol(&output::Sym { st_name: writer.string_offset(Some(name)), ..symbol });
    }
    writer.write_strtab();
    writer.write_shstrtab();
    writer.write_null_section_header();
    for (name, section) in sections {
        let sh_name = writer.section_name_offset(Some(name));
        writer.write_section_header(&output::SectionHeader { sh_name, ..section });
    }
    // The argument counts the local symbols, which here are all of them.
    writer.write_symtab_section_header(writer.symbol_count());
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
}
