//! How the layers of an Aseprite file come together.

use std::io::Read;
use std::path::Path;

use gplc::assets::sprites::load;
use gplc::tools::decoders::RuntimeDecoders;
use libtest_mimic::Trial;

use crate::support::Folder;

pub fn trials() -> Vec<Trial> {
    trials!("aseprite": layers_keep_their_order, a_group_fades_as_one, each_blend_mode_has_its_formula,
        an_index_is_clear_except_in_the_background, tiles_are_laid_and_turned, a_tag_is_repeated_as_often_as_it_says,
        another_colour_profile_is_named)
}

pub fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|value| (*value as u16).to_le_bytes()).collect()
}

pub fn chunk(kind: usize, body: Vec<u8>) -> Vec<u8> {
    [words(&[body.len() + 6, 0, kind]), body].concat()
}

/// Each frame has its milliseconds and its chunks.
pub fn file(
    size: [usize; 2],
    bits: usize,
    flags: usize,
    frames: &[(usize, Vec<Vec<u8>>)],
) -> Vec<u8> {
    let mut file = words(&[0, 0, 0xa5e0, frames.len(), size[0], size[1], bits, flags]);
    file.resize(128, 0);
    for (milliseconds, chunks) in frames {
        let body = chunks.concat();
        file.extend(
            [words(&[body.len() + 16, 0, 0xf1fa, chunks.len(), *milliseconds, 0, 0, 0]), body]
                .concat(),
        );
    }
    file
}

/// The kinds are 0 for pixels, 1 for a group and 2 for tiles.
pub fn layer(flags: usize, kind: usize, depth: usize, mode: usize, opacity: usize) -> Vec<u8> {
    chunk(0x2004, words(&[flags, kind, depth, 0, 0, mode, opacity, 0, 0, 0, 0]))
}

pub fn cel(layer: usize, opacity: u8, kind: usize, z_index: i16, content: Vec<u8>) -> Vec<u8> {
    chunk(
        0x2005,
        [
            words(&[layer, 0, 0]),
            vec![opacity],
            words(&[kind, z_index as usize]),
            vec![0; 5],
            content,
        ]
        .concat(),
    )
}

fn dot(layer: usize, z_index: i16, pixel: &[u8]) -> Vec<u8> {
    cel(layer, 255, 0, z_index, [&words(&[1, 1]), pixel].concat())
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::ZlibEncoder::new(bytes, Default::default()).read_to_end(&mut packed).unwrap();
    packed
}

/// The pixels of all its frames, as `RRGGBBAA`.
fn pixels(file: &[u8]) -> Vec<u32> {
    let sheet = load(Path::new("a.sprite"), file, &RuntimeDecoders, &mut Vec::new()).unwrap();
    let pictures =
        sheet.pictures.iter().map(|png| image::load_from_memory(png).unwrap().into_rgba8());
    pictures
        .flat_map(|picture| {
            picture.pixels().map(|pixel| u32::from_be_bytes(pixel.0)).collect::<Vec<_>>()
        })
        .collect()
}

fn only_pixel(flags: usize, chunks: Vec<Vec<u8>>) -> u32 {
    pixels(&file([1, 1], 32, flags, &[(100, chunks)]))[0]
}

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn layers_keep_their_order() {
    let top = |upper_flags, z_indices: [i16; 2]| {
        let layers = [layer(1, 0, 0, 0, 255), layer(upper_flags, 0, 0, 0, 255)];
        only_pixel(1, [layers, [dot(0, z_indices[0], &RED), dot(1, z_indices[1], &GREEN)]].concat())
            .to_be_bytes()
    };
    assert_eq!(
        [top(1, [0, 0]), top(1, [1, 0]), top(1, [0, -1]), top(1, [1, 1])],
        [GREEN, RED, RED, GREEN]
    );
    assert_eq!(top(1 | 64, [0, 0]), RED, "a reference layer is left out");
}

fn a_group_fades_as_one() {
    let chunks = vec![
        layer(1, 1, 0, 0, 128),
        layer(1, 0, 1, 0, 255),
        layer(1, 0, 1, 0, 255),
        dot(1, 0, &RED),
        dot(2, 0, &GREEN),
    ];
    // Only a file that says so has an opacity for its groups.
    assert_eq!([3, 1].map(|flags| only_pixel(flags, chunks.clone())), [0x00ff0080, 0x00ff00ff]);
}

fn each_blend_mode_has_its_formula() {
    let mixed = |mode| {
        let layers = [layer(1, 0, 0, 0, 255), layer(1, 0, 0, mode, 255)];
        only_pixel(
            1,
            [layers, [dot(0, 0, &[200, 100, 50, 255]), dot(1, 0, &[40, 180, 120, 255])]].concat(),
        ) >> 8
    };
    let expected = [
        0x28b478, 0x1f4718, 0xd1d192, 0xa28d2f, 0x286432, 0xc8b478, 0xedff5e, 0x002300, 0x3fa42f,
        0xaa7d30, 0xa05046, 0xb28a7a, 0x1ab070, 0xc26536, 0x21ad71, 0xce6a38, 0xf0ffaa, 0xa00000,
        0xff8e6a,
    ];
    assert_eq!(std::array::from_fn(mixed), expected);
}

fn an_index_is_clear_except_in_the_background() {
    let palette = |colour: [u8; 4]| {
        chunk(0x2019, [words(&[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]), colour.into()].concat())
    };
    let first = |flags| vec![palette(RED), layer(flags, 0, 0, 0, 255), dot(0, 0, &[0])];
    let linked = vec![palette(GREEN), cel(0, 255, 1, 0, words(&[0]))];
    let both = |flags| pixels(&file([1, 1], 8, 1, &[(100, first(flags)), (100, linked.clone())]));
    assert_eq!([both(1 | 8), both(1)], [[0xff0000ff, 0x00ff00ff], [0, 0]]);
}

fn tiles_are_laid_and_turned() {
    let tiles = compressed(&[0, 0, 0, 0, 0, 0, 0, 0, 1, 255, 2, 255, 3, 255, 4, 255]);
    let set = [words(&[0, 0, 6, 0, 2, 0, 2, 2, 1]), vec![0; 16], words(&[tiles.len(), 0]), tiles]
        .concat();
    let cells = compressed(&words(&[1, 0, 0, 0, 1, 0x8000, 1, 0x4000, 1, 0x2000]));
    let masks = words(&[0xffff, 0x1fff, 0, 0x8000, 0, 0x4000, 0, 0x2000]);
    let map = cel(0, 255, 3, 0, [words(&[5, 1, 32]), masks, vec![0; 10], cells].concat());
    let file =
        file([10, 2], 16, 1, &[(100, vec![chunk(0x2023, set), layer(1, 2, 0, 0, 255), map])]);
    let greys: Vec<_> = pixels(&file).iter().map(|pixel| pixel >> 24).collect();
    assert_eq!(greys, [[1, 2, 0, 0, 2, 1, 3, 4, 1, 3], [3, 4, 0, 0, 4, 3, 1, 2, 2, 4]].concat());
    crate::sprites::mutate(&file, 3_000);
}

fn a_tag_is_repeated_as_often_as_it_says() {
    let tag = |direction: u8, repeats| {
        [words(&[0, 2]), vec![direction], words(&[repeats, 0, 0, 0, 0, 0, 0])].concat()
    };
    let tags = [words(&[4, 0, 0, 0, 0]), tag(0, 0), tag(1, 2), tag(2, 1), tag(2, 3)].concat();
    let first = vec![layer(1, 0, 0, 0, 255), chunk(0x2018, tags)];
    let bytes = file([1, 1], 32, 1, &[(10, first), (10, vec![]), (10, vec![])]);
    let sheet = load(Path::new("a.sprite"), &bytes, &RuntimeDecoders, &mut Vec::new()).unwrap();
    let loops = sheet
        .loops
        .iter()
        .map(|own| own.cels.iter().map(|cel| cel.picture.to_string()).collect::<String>());
    assert_eq!(loops.collect::<Vec<_>>(), ["012", "210210", "012", "0121012"]);

    let folder = Folder::with_script("import adventure; import graphics; import view;
        object Endless { setStopAnim(own_sprite); } object Twice { setStopAnim(own_sprite); loop = 1; }
        object Once { class = Prop; view = own_sprite; loop = 2; init(); setCycle(Forward); }
        on tick { if (ticks() == 20) print(`{Endless.cel} {Twice.cel} {Once.cel}`); }");
    folder.write("own.sprite", bytes);
    let output = folder.gplc("interpret game.gpl --frames 20").succeeded();
    assert!(output.stdout.contains("2 5 2"), "{}", output.stdout);
}

fn another_colour_profile_is_named() {
    let warnings = |kind, flags, profile: &[u8]| {
        let (chunks, mut warnings) =
            (vec![chunk(0x2007, [&words(&[kind, flags]), profile].concat())], Vec::new());
        load(
            Path::new("a.sprite"),
            &file([1, 1], 32, 1, &[(10, chunks)]),
            &RuntimeDecoders,
            &mut warnings,
        )
        .unwrap();
        warnings.iter().filter(|words| words.contains("colour profile")).count()
    };
    assert_eq!(
        [
            warnings(1, 0, b""),
            warnings(2, 0, b"sRGB IEC"),
            warnings(2, 0, b"Display P3"),
            warnings(1, 1, b"")
        ],
        [0, 0, 1, 1]
    );
}
