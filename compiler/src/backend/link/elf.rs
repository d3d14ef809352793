//! Reads the player, and writes it again with a game's segment added.
//!
//! ```text
//! | the player's loaded bytes | the game's segment | symbols | names | section headers |
//! ```
//!
//! Everything that the loader maps stays where it was. Sections and symbols mean nothing to the
//! loader: they are written so that gdb and perf show the script's block names, and `strip` works.

use object::elf::{self, FileHeader64, ProgramHeader64, SectionHeader64, Sym64};
use object::read::elf::{ElfFile64, ProgramHeader, SectionHeader, Sym};
use object::{LittleEndian as LE, Object, ObjectSection, U16, U32, U64, pod};
use rustc_hash::FxHashMap;

use super::{Player, Section, Segment, append, overwrite};

const PAGE: u64 = 4096;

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
            let mentions = |word: &[u8]| name.windows(word.len()).take(20).any(|part| part == word);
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
        let mut output = Vec::with_capacity(self.file.data().len() + segment.bytes.len());
        output.extend_from_slice(&self.file.data()[..loaded_end as usize]);
        let offset = append(&mut output, &segment.bytes, PAGE);
        self.write_program_header(&mut output, segment, offset);
        self.write_sections(&mut output, segment, offset);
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
        let (address, size) =
            (U64::new(LE, segment.address), U64::new(LE, segment.bytes.len() as u64));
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

    fn write_sections(&self, output: &mut Vec<u8>, segment: &Segment, offset: u64) {
        // One string table holds the names of sections and symbols alike.
        let mut names = Names(vec![0]);
        let is_loaded =
            |header: &SectionHeader64<LE>| header.sh_flags(LE) & u64::from(elf::SHF_ALLOC) != 0;
        let mut headers = vec![section_header(0, elf::SHT_NULL, 0, 0)];
        for section in
            self.file.sections().take_while(|section| is_loaded(section.elf_section_header()))
        {
            let sh_name = U32::new(LE, names.add(section.name_bytes().unwrap_or_default()));
            headers.push(SectionHeader64 { sh_name, ..*section.elf_section_header() });
        }
        let symbols = self.all_symbols(segment, headers.len(), &mut names);
        for section in &segment.sections {
            headers.push(game_section_header(
                section,
                offset + section.address - segment.address,
                &mut names,
            ));
        }

        let (symbols_name, names_name) = (names.add(b".symtab"), names.add(b".strtab"));
        let (symbol_bytes, names_index) = (pod::bytes_of_slice(&symbols), headers.len() + 1);
        headers.push(SectionHeader64 {
            sh_link: U32::new(LE, names_index as u32),
            // Every symbol is local, and this counts the local ones.
            sh_info: U32::new(LE, symbols.len() as u32),
            sh_entsize: U64::new(LE, size_of::<Sym64<LE>>() as u64),
            ..section_header(
                symbols_name,
                elf::SHT_SYMTAB,
                append(output, symbol_bytes, 8),
                symbol_bytes.len() as u64,
            )
        });
        headers.push(section_header(
            names_name,
            elf::SHT_STRTAB,
            append(output, &names.0, 1),
            names.0.len() as u64,
        ));

        let file_header = FileHeader64 {
            e_shoff: U64::new(LE, append(output, pod::bytes_of_slice(&headers), 8)),
            e_shnum: U16::new(LE, headers.len() as u16),
            e_shstrndx: U16::new(LE, names_index as u16),
            ..*self.file.elf_header()
        };
        overwrite(output, 0, pod::bytes_of(&file_header));
    }

    /// The player's and the game's, whose sections start at `first_section`.
    fn all_symbols(
        &self,
        segment: &Segment,
        first_section: usize,
        names: &mut Names,
    ) -> Vec<Sym64<LE>> {
        let local = |name, kind, section: u16, address, size| Sym64 {
            st_name: U32::new(LE, name),
            st_info: elf::STB_LOCAL << 4 | kind,
            st_other: elf::STV_DEFAULT,
            st_shndx: U16::new(LE, section),
            st_value: U64::new(LE, address),
            st_size: U64::new(LE, size),
        };
        let mut symbols = vec![Sym64::default()];
        for (name, own) in &self.symbols {
            symbols.push(local(
                names.add(name),
                own.st_type(),
                own.st_shndx(LE),
                own.st_value(LE),
                own.st_size(LE),
            ));
        }
        for symbol in &segment.symbols {
            let kind = if segment.sections[symbol.section].is_code {
                elf::STT_FUNC
            } else {
                elf::STT_OBJECT
            };
            let section = (first_section + symbol.section) as u16;
            symbols.push(local(
                names.add(symbol.name.as_bytes()),
                kind,
                section,
                symbol.address,
                symbol.size,
            ));
        }
        symbols
    }
}

struct Names(Vec<u8>);

impl Names {
    fn add(&mut self, name: &[u8]) -> u32 {
        let offset = append(&mut self.0, name, 1);
        self.0.push(0);
        offset as u32
    }
}

fn game_section_header(section: &Section, offset: u64, names: &mut Names) -> SectionHeader64<LE> {
    let (name, flags) = match section.is_code {
        true => (".gpl.text", elf::SHF_ALLOC | elf::SHF_EXECINSTR),
        false => (".gpl.rodata", elf::SHF_ALLOC),
    };
    SectionHeader64 {
        sh_flags: U64::new(LE, flags.into()),
        sh_addr: U64::new(LE, section.address),
        ..section_header(names.add(name.as_bytes()), elf::SHT_PROGBITS, offset, section.size)
    }
}

fn section_header(name: u32, kind: u32, offset: u64, size: u64) -> SectionHeader64<LE> {
    SectionHeader64 {
        sh_name: U32::new(LE, name),
        sh_type: U32::new(LE, kind),
        sh_flags: U64::default(),
        sh_addr: U64::default(),
        sh_offset: U64::new(LE, offset),
        sh_size: U64::new(LE, size),
        sh_link: U32::default(),
        sh_info: U32::default(),
        sh_addralign: U64::default(),
        sh_entsize: U64::default(),
    }
}
