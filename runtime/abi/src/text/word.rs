//! A string of up to seven bytes, packed into one word.
//!
//! ```text
//! bit 0: clear    bits 1 to 3: bytes    bits 4 to 6: characters    bit 7: not ASCII    bytes 1 to 7: the text
//! ```
//!
//! The bytes past the text are zero, and no string that fits is ever kept in another way. So two short
//! strings are equal just when their words are.

/// This bit is set in the word of a longer string, which is the address of its buffer plus 1.
pub const LONG_BIT: u64 = 1;
pub const NOT_ASCII_BIT: u64 = 0x80;
pub const BYTES_SHIFT: u32 = 1;
pub const CHARACTERS_SHIFT: u32 = 4;
pub const TEXT_SHIFT: u32 = 8;
/// The most bytes in a short string, which is also the mask of either count.
pub const MAX_BYTES: usize = 7;
/// The counts of a string of one ASCII character.
pub const ONE_CHARACTER: u64 = 1 << BYTES_SHIFT | 1 << CHARACTERS_SHIFT;

/// No ASCII byte has one of these set.
pub const HIGH_BITS: u64 = u64::from_ne_bytes([0x80; 8]);

const _: () = assert!(cfg!(target_endian = "little"), "the text is read where it lies in its word");

#[inline(always)]
pub fn byte_count(word: u64) -> usize {
    (word >> BYTES_SHIFT) as usize & MAX_BYTES
}

#[inline(always)]
pub fn character_count(word: u64) -> usize {
    (word >> CHARACTERS_SHIFT) as usize & MAX_BYTES
}

/// Takes at most [`MAX_BYTES`] of UTF-8. Two loads that overlap cover any length without a loop.
#[inline(always)]
pub fn pack(bytes: &[u8]) -> u64 {
    let length = bytes.len();
    let text = match (bytes, bytes.first_chunk().zip(bytes.last_chunk())) {
        (_, Some((first, last))) => {
            u64::from(u32::from_le_bytes(*first))
                | u64::from(u32::from_le_bytes(*last)) << (8 * (length - 4))
        }
        ([], _) => 0,
        _ => [0, length / 2, length - 1]
            .iter()
            .fold(0, |text, at| text | u64::from(bytes[*at]) << (8 * at)),
    };
    let word = (text << TEXT_SHIFT) + length as u64 * ONE_CHARACTER;
    if text & HIGH_BITS == 0 {
        return word;
    }
    // A byte that begins with the bits 10 continues a character.
    let continuations = u64::from((text & HIGH_BITS & !(text << 1)).count_ones());
    (word - (continuations << CHARACTERS_SHIFT)) | NOT_ASCII_BIT
}

/// The word of the first few bytes, if they are ASCII. One load serves any length, where there are bytes for it.
#[inline(always)]
pub fn ascii_prefix(bytes: &[u8], length: usize) -> Option<u64> {
    let Some(chunk) = bytes.first_chunk() else {
        return Some(pack(&bytes[..length])).filter(|word| word & NOT_ASCII_BIT == 0);
    };
    let text = u64::from_le_bytes(*chunk) & ((1 << (8 * length)) - 1);
    (text & HIGH_BITS == 0).then(|| (text << TEXT_SHIFT) + length as u64 * ONE_CHARACTER)
}

/// The word of a number's digits, if it is not negative and they fit. They are all worked out at once, each
/// in its own byte, because to write them one by one and then load them stalls the processor.
#[inline(always)]
pub fn digits(number: i32) -> Option<u64> {
    let number =
        u64::try_from(number).ok().filter(|number| *number < 10_u64.pow(MAX_BYTES as u32))?;
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = (fours * 10_486) >> 20 & 0x7F_0000_007F;
    let pairs = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (pairs * 103) >> 10 & 0x000F_000F_000F_000F;
    let all = tens | (pairs - 10 * tens) << 8;
    // What follows in the string waits for the count, so that does not wait for the digits.
    let zeros = 7 - (number as u32 | 1).ilog10();
    let text = (all | u64::from_ne_bytes([b'0'; 8])) >> (8 * zeros);
    Some((text << TEXT_SHIFT) + u64::from(8 - zeros) * ONE_CHARACTER)
}

/// One word after another, if both are short and so is the result.
#[inline(always)]
pub fn joined(left: u64, right: u64) -> Option<u64> {
    let fits = (left | right) & LONG_BIT == 0 && byte_count(left) + byte_count(right) <= MAX_BYTES;
    let text = (right >> TEXT_SHIFT << TEXT_SHIFT) << (8 * byte_count(left));
    fits.then(|| (left + (right & (NOT_ASCII_BIT - 1))) | right & NOT_ASCII_BIT | text)
}

/// The byte of a string that is one ASCII character.
#[inline(always)]
pub fn only_byte(word: u64) -> Option<u8> {
    (word as u8 == ONE_CHARACTER as u8).then_some((word >> TEXT_SHIFT) as u8)
}

/// Where a byte first is among eight, or else 8. It takes no branch, since that would be hard to predict.
#[inline(always)]
pub fn position(bytes: u64, byte: u8) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let differences = bytes ^ (ONES * u64::from(byte));
    (differences.wrapping_sub(ONES) & !differences & HIGH_BITS).trailing_zeros() as usize / 8
}

/// The same among 8 to 16 bytes, which two loads cover. It gives their count if the byte is not there.
#[inline(always)]
pub fn position_among_few(bytes: &[u8], byte: u8) -> usize {
    let [first, last] = [bytes.first_chunk(), bytes.last_chunk()]
        .map(|chunk| position(u64::from_le_bytes(*chunk.expect("there are eight")), byte));
    std::hint::select_unpredictable(first < 8, first, bytes.len() - 8 + last)
}

/// A part of an ASCII string, which has to have it.
#[inline(always)]
pub fn part(word: u64, start: usize, length: usize) -> u64 {
    let text = (word >> TEXT_SHIFT >> (8 * start)) & ((1 << (8 * length)) - 1);
    (text << TEXT_SHIFT) + length as u64 * ONE_CHARACTER
}

#[cfg(test)]
mod tests {
    #[test]
    fn digits_are_those_that_rust_writes() {
        for number in (0..2000).chain((0..10_000_000).step_by(997)).chain([9_999_999]) {
            assert_eq!(super::digits(number), Some(super::pack(number.to_string().as_bytes())));
        }
        assert_eq!([-1, 10_000_000].map(super::digits), [None; 2]);
    }
}
