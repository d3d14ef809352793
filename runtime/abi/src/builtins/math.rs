//! Trigonometry and the other functions of numbers.

use crate::number::{degrees, radians};
use crate::trigonometry::sine_and_cosine;

#[inline]
pub fn sin(angle: f64) -> f64 {
    sine_and_cosine(angle).0
}

#[inline]
pub fn cos(angle: f64) -> f64 {
    sine_and_cosine(angle).1
}

#[inline]
pub fn tan(angle: f64) -> f64 {
    libm::tan(radians(angle))
}

#[inline]
pub fn asin(sine: f64) -> f64 {
    degrees(libm::asin(sine))
}

#[inline]
pub fn acos(cosine: f64) -> f64 {
    degrees(libm::acos(cosine))
}

#[inline]
pub fn atan(tangent: f64) -> f64 {
    degrees(libm::atan(tangent))
}

#[inline]
pub fn atan2(y: f64, x: f64) -> f64 {
    degrees(libm::atan2(y, x))
}

#[inline]
pub fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}

#[inline]
pub fn remainder(value: f64, divisor: f64) -> f64 {
    libm::fmod(value, divisor)
}

#[inline]
pub fn log(value: f64) -> f64 {
    libm::log(value)
}

#[inline]
pub fn exp(exponent: f64) -> f64 {
    libm::exp(exponent)
}
