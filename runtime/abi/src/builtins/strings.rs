//! The functions of strings.

use crate::number;
use crate::text::Text;

#[inline]
pub fn compare_text(left: &Text, right: &Text) -> i32 {
    left.compare(right) as i32
}

#[inline]
pub fn text_length(text: &Text) -> i32 {
    text.character_count() as i32
}

#[inline]
pub fn slice(text: &Text, start: i32, end: i32) -> Text {
    text.slice(start, end)
}

#[inline]
pub fn find(text: &Text, part: &Text, start: i32) -> i32 {
    text.find_from(part, start).map_or(-1, |position| position as i32)
}

#[inline]
pub fn code_at(text: &Text, position: i32) -> i32 {
    text.character_at(position).map_or(-1, |character| character as i32)
}

#[inline]
pub fn from_code(code: i32) -> Text {
    String::from_iter(char::from_u32(code as u32)).into()
}

#[inline]
pub fn change_case(text: &Text, to_upper: bool) -> Text {
    text.with_case(to_upper)
}

#[inline]
pub fn parse_number(text: &Text) -> f64 {
    number::parse(text)
}

#[inline]
pub fn in_full(value: f64) -> Text {
    let mut text = String::new();
    number::write_in_full(value, &mut text);
    text.into()
}

#[inline]
pub fn format_number(value: f64, places: i32) -> Text {
    number::with_places(value, places).into()
}

#[inline]
pub fn hash_text(text: &Text) -> i32 {
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    text.bytes().fold(0x811C_9DC5, mix).cast_signed()
}
