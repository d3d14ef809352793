//! Reads the Windows player, and writes it again with a section for the game and one for its icon.

use image::imageops::FilterType;
use image::{DynamicImage, RgbaImage};
use object::pe::{self, ImageSectionHeader};
use object::read::pe::PeFile64;
use object::{LittleEndian as LE, Object, ObjectSymbol, U32, pod};
use rustc_hash::FxHashMap;

use super::{Player, Segment, append, overwrite};

const DEFAULT_ICON: &[u8] = include_bytes!("icon.png");
/// The largest that Windows shows.
const ICON_SIDE: u32 = 256;

pub struct Pe<'a> {
    file: PeFile64<'a>,
    addresses: FxHashMap<&'a str, u64>,
}

impl<'a> Pe<'a> {
    pub fn new(bytes: &'a [u8]) -> Pe<'a> {
        let file = PeFile64::parse(bytes).expect("the player is a PE executable");
        let named = file.symbols().filter_map(|symbol| {
            Some((symbol.name().ok()?, symbol.address().checked_sub(file.relative_address_base())?))
        });
        let addresses = named.filter(|(name, _)| name.starts_with("gpl")).collect();
        Pe { file, addresses }
    }
}

impl Player for Pe<'_> {
    fn address_of(&self, name: &str) -> u64 {
        *self.addresses.get(name).unwrap_or_else(|| panic!("the player lacks {name}"))
    }

    fn free_address(&self) -> u64 {
        self.file.nt_headers().optional_header.size_of_image.get(LE).into()
    }

    fn file_offset(&self, address: u64) -> u64 {
        self.file
            .section_table()
            .pe_file_range_at(address as u32)
            .expect("the address has bytes in the file")
            .0
            .into()
    }

    /// The symbols, which come after the last section, are left behind.
    fn extended_with(&self, segment: &Segment) -> Vec<u8> {
        let mut headers = *self.file.nt_headers();
        let sections = self.file.section_table();
        let file = &mut headers.file_header;
        let optional = &mut headers.optional_header;
        let mut output = self.file.data()[..sections.max_section_file_offset() as usize].to_vec();
        let alignment = optional.file_alignment.get(LE).into();
        let start = append(&mut output, &segment.bytes, alignment);
        let end = append(&mut output, &[], alignment);
        let section = ImageSectionHeader {
            name: *b".gpl\0\0\0\0",
            virtual_size: U32::new(LE, segment.bytes.len() as u32),
            virtual_address: U32::new(LE, segment.address as u32),
            size_of_raw_data: U32::new(LE, (end - start) as u32),
            pointer_to_raw_data: U32::new(LE, start as u32),
            characteristics: U32::new(
                LE,
                pe::IMAGE_SCN_CNT_CODE | pe::IMAGE_SCN_MEM_READ | pe::IMAGE_SCN_MEM_EXECUTE,
            ),
            ..ImageSectionHeader::default()
        };
        let headers_offset = self.file.dos_header().nt_headers_offset() as usize;
        let table = headers_offset
            + size_of_val(&headers.signature)
            + size_of_val(file)
            + usize::from(file.size_of_optional_header.get(LE));
        let entry = table + sections.len() * size_of_val(&section);
        assert!(
            entry + size_of_val(&section) <= optional.size_of_headers.get(LE) as usize,
            "the player has room for a section"
        );
        overwrite(&mut output, entry as u64, pod::bytes_of(&section));

        file.number_of_sections.set(LE, sections.len() as u16 + 1);
        file.pointer_to_symbol_table.set(LE, 0);
        file.number_of_symbols.set(LE, 0);
        optional.check_sum.set(LE, 0);
        let size = segment.address as u32 + segment.bytes.len() as u32;
        optional.size_of_image.set(LE, size.next_multiple_of(optional.section_alignment.get(LE)));
        overwrite(&mut output, headers_offset as u64, pod::bytes_of(&headers));
        output
    }
}

pub fn with_icon(executable: Vec<u8>, icon: Option<RgbaImage>) -> Vec<u8> {
    let icon = DynamicImage::from(
        icon.unwrap_or_else(|| image::load_from_memory(DEFAULT_ICON).expect("it is a PNG").into()),
    );
    // A small one is most likely pixel art, which smoothing would blur.
    let filter = if icon.width() < ICON_SIDE { FilterType::Nearest } else { FilterType::Triangle };
    let icon = icon.resize(ICON_SIDE, ICON_SIDE, filter);
    let mut square = DynamicImage::new_rgba8(ICON_SIDE, ICON_SIDE);
    let [left, top] = [icon.width(), icon.height()].map(|side| i64::from(ICON_SIDE - side) / 2);
    image::imageops::replace(&mut square, &icon, left, top);
    let mut image = editpe::Image::parse(executable).expect("the linker wrote a PE executable");
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    resources.set_main_icon(square).expect("any square image can be an icon");
    image.set_resource_directory(resources).expect("the player has room for a section");
    image.data().into()
}
