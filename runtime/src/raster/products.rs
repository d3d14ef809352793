//! Three multiplications that AVX2 has an instruction for. Other processors get the same bits in several steps.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m256i, _mm256_maddubs_epi16, _mm256_mulhrs_epi16};

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, u16x16};

/// The top half of each product.
#[inline(always)]
pub fn high_products<S: Simd>(numbers: u16x16<S>, factor: u16) -> u16x16<S> {
    let (simd, factors) = (numbers.simd, u16x16::splat(numbers.simd, factor));
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return high_products_by_avx2(avx2, numbers.into(), factors.into()).simd_into(simd);
    }
    let (early, late) = numbers.widening_mul(factors);
    early.bitcast::<u16x16<S>>().unzip_high(late.bitcast::<u16x16<S>>())
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// The compiler takes the intrinsic for this apart, and within a loop makes up to seven instructions of it.
    #[inline(always)]
    fn high_products_by_avx2(avx2: Avx2, numbers: __m256i, factors: __m256i) -> __m256i {
        let products;
        // SAFETY: the token shows that the processor has this instruction, which only uses these registers.
        unsafe {
            std::arch::asm!(
                "vpmulhuw {}, {}, {}",
                lateout(ymm_reg) products,
                in(ymm_reg) numbers,
                in(ymm_reg) factors,
                options(pure, nomem, nostack, preserves_flags),
            )
        };
        products
    }
);

/// Multiplies each unsigned byte by a signed one, and adds the two products in each lane. No sum may overflow.
#[inline(always)]
pub fn byte_products<S: Simd>(bytes: u16x16<S>, factors: i16x16<S>) -> i16x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = bytes.simd.level().as_avx2() {
        return byte_products_by_avx2(avx2, bytes.into(), factors.into()).simd_into(bytes.simd);
    }
    (bytes & 0xff).bitcast::<i16x16<S>>() * (factors << 8 >> 8)
        + (bytes >> 8).bitcast::<i16x16<S>>() * (factors >> 8)
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn byte_products_by_avx2(avx2: Avx2, bytes: __m256i, factors: __m256i) -> __m256i {
        _mm256_maddubs_epi16(bytes, factors)
    }
);

/// Multiplies by so many 32,768ths, and rounds.
#[inline(always)]
pub fn scaled<S: Simd>(numbers: i16x16<S>, factors: i16x16<S>) -> i16x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = numbers.simd.level().as_avx2() {
        return scaled_by_avx2(avx2, numbers.into(), factors.into()).simd_into(numbers.simd);
    }
    let (early, late) = numbers.widening_mul(factors);
    ((early + 0x4000) >> 15).saturating_narrow((late + 0x4000) >> 15)
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn scaled_by_avx2(avx2: Avx2, numbers: __m256i, factors: __m256i) -> __m256i {
        _mm256_mulhrs_epi16(numbers, factors)
    }
);
