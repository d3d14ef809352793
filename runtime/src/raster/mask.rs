//! One bit for each pixel of a picture, read and written 32 at a time from any pixel on.

use std::ops::DerefMut;

pub const PIECE: usize = u32::BITS as usize;

#[derive(Default)]
pub struct Mask<Bytes>(Bytes);

impl Mask<Vec<u8>> {
    /// Sizes the mask for so many pixels, and clears every bit.
    pub fn reset(&mut self, pixel_count: usize) {
        self.0.clear();
        self.0.resize(pixel_count.div_ceil(8) + size_of::<u64>(), 0);
    }
}

impl<Bytes: DerefMut<Target = [u8]>> Mask<Bytes> {
    #[inline(always)]
    pub fn lend(&mut self) -> Mask<&mut [u8]> {
        Mask(&mut self.0)
    }

    #[inline(always)]
    fn word(&self, first: usize) -> u64 {
        u64::from_le_bytes(
            self.0[first / 8..first / 8 + size_of::<u64>()].try_into().expect("it is a word"),
        )
    }

    #[inline(always)]
    pub fn get(&self, first: usize) -> u32 {
        (self.word(first) >> (first % 8)) as u32
    }

    #[inline(always)]
    pub fn add(&mut self, first: usize, bits: u32) {
        let word = self.word(first) | u64::from(bits) << (first % 8);
        self.0[first / 8..first / 8 + size_of::<u64>()].copy_from_slice(&word.to_le_bytes());
    }
}

/// The bits for so many pixels, which is at least 1, or for a whole piece.
#[inline(always)]
pub fn first_bits(count: usize) -> u32 {
    u32::MAX >> (PIECE - count.min(PIECE))
}
