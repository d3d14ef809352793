//! The view files of SCI0, which have 16 colours. Numbers are little-endian.
//!
//! | Part | Layout |
//! |---|---|
//! | Patch header | `0x80`, and a count of bytes to skip. Offsets count from after those |
//! | View | u16 loop count, mask of mirrored loops, version and palette; a u16 offset for each loop |
//! | Loop | u16 cel count and a spare; a u16 offset for each cel |
//! | Cel | u16 width and height, i8 displacement across and down, u8 clear colour; then runs |
//! | Run | a count in the high half of a byte, and a colour in the low half |

use gpl_abi::sprites::{Cel, EGA_COLOURS};
use image::{RgbaImage, imageops};

use super::Builder;

const PATCH_MARK: u8 = 0x80;

pub fn is_one(file: &[u8]) -> bool {
    file.first() == Some(&PATCH_MARK)
}

pub fn read(file: &[u8], builder: &mut Builder) -> Result<(), String> {
    let view = match file {
        [PATCH_MARK, skipped, rest @ ..] => {
            rest.get(usize::from(*skipped)..).ok_or(cut_short("the header"))?
        }
        [] | [PATCH_MARK] => return Err(cut_short("the header")),
        _ => return Err("it does not start as an SCI0 view does".into()),
    };
    let [loop_count, flags, _, _, version, ..] = bytes::<8>(view, 0, "the header")?;
    match (loop_count, flags, version) {
        (_, 0x80, _) => {
            return Err("it is a VGA view, and only SCI0's 16-colour views can be read".into());
        }
        (_, _, 1) => {
            return Err("it is a VGA view from SCI1.1, and only SCI0's 16-colour views can be \
                        read"
                .into());
        }
        (0, ..) => return Err("it has no loops".into()),
        _ => {}
    }
    let mirrored = word(view, 2, "the header")?;
    for number in 0..usize::from(loop_count) {
        let part = format!("loop {number}");
        let start = word(view, 8 + 2 * number, &part)?;
        let is_mirrored = number < 16 && mirrored >> number & 1 != 0;
        let read = |position| {
            let part = format!("cel {position} of loop {number}");
            read_cel(
                view,
                word(view, start + 4 + 2 * position, &part)?,
                is_mirrored,
                &part,
                builder,
            )
        };
        let cels = (0..word(view, start, &part)?).map(read).collect::<Result<_, _>>()?;
        builder.add_loop("", cels)?;
    }
    Ok(())
}

fn read_cel(
    view: &[u8],
    start: usize,
    is_mirrored: bool,
    part: &str,
    builder: &mut Builder,
) -> Result<Cel, String> {
    let [.., across, down, clear] = bytes::<7>(view, start, part)?;
    let (width, height) = (word(view, start, part)? as u32, word(view, start + 2, part)? as u32);
    builder.reserve(width, height)?;
    let rgba = |colour: u8| {
        if colour == clear {
            [0; 4]
        } else {
            (EGA_COLOURS[usize::from(colour)] << 8 | 255).to_be_bytes()
        }
    };
    // A run may cross rows, and the last may go past the end.
    let runs = view[start + 7..]
        .iter()
        .flat_map(|run| std::iter::repeat_n(rgba(run & 15), usize::from(run >> 4)));
    let pixels = runs.take((width * height) as usize).flatten().collect();
    let mut picture = RgbaImage::from_raw(width, height, pixels).ok_or_else(|| cut_short(part))?;
    if is_mirrored {
        imageops::flip_horizontal_in_place(&mut picture);
    }
    let cel = builder.add_picture(&picture);
    let across = i32::from(across.cast_signed()) * if is_mirrored { -1 } else { 1 };
    Ok(Cel { anchor: (cel.anchor.0 - across, cel.anchor.1 - i32::from(down.cast_signed())), ..cel })
}

fn bytes<const N: usize>(view: &[u8], offset: usize, part: &str) -> Result<[u8; N], String> {
    view.get(offset..).and_then(<[u8]>::first_chunk).copied().ok_or_else(|| cut_short(part))
}

fn word(view: &[u8], offset: usize, part: &str) -> Result<usize, String> {
    bytes(view, offset, part).map(|word| u16::from_le_bytes(word).into())
}

fn cut_short(part: &str) -> String {
    format!("it is truncated or damaged: it ends before {part} does")
}
