//! How a reference to an object is packed into 64 bits.
//!
//! The low half is the object's index. The high half is the *generation* that its place had while the
//! object lived. A place's generation rises when its object is destroyed and again when the place is
//! reused, so a reference is valid exactly as long as the two are equal.

/// The generation is this many bits above the index.
pub const GENERATION_SHIFT: u32 = 32;

/// This bit of a place's generation is set while the place holds no living object.
pub const DESTROYED_BIT: i32 = 1;

/// Makes a reference from an object and the current generation of its place. For a destroyed object,
/// the result is the reference that it had while it lived.
#[inline]
pub fn pack(object: usize, generation: i32) -> u64 {
    u64::from((generation & !DESTROYED_BIT).cast_unsigned()) << GENERATION_SHIFT | object as u64
}

/// Returns the index in a reference, whether or not the object still exists.
#[inline]
pub fn object(reference: u64) -> usize {
    reference as u32 as usize
}

/// Returns the generation that the place must have for the reference to be valid.
#[inline]
pub fn generation(reference: u64) -> i32 {
    (reference >> GENERATION_SHIFT) as i32
}
