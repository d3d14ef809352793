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
    char::from_u32(code as u32)
        .map_or_else(Text::default, |character| Text::from(&*character.encode_utf8(&mut [0; 4])))
}

#[inline]
pub fn char_at(text: &Text, position: i32) -> Text {
    from_code(code_at(text, position))
}

#[inline]
pub fn is_same_text(left: &Text, right: &Text) -> i32 {
    (left == right).into()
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
    text.hash().cast_signed()
}
