//! Doubles as text, as C's `%g` writes them, and angles as gpl gives them.

use std::f64::consts::PI;

const DIGITS: usize = 6;

/// Multiplies first, unlike `f64::to_radians`, because the language defines the rounding so.
#[inline]
pub fn radians(degrees: f64) -> f64 {
    degrees * PI / 180.0
}

#[inline]
pub fn degrees(radians: f64) -> f64 {
    radians * 180.0 / PI
}

/// Writes six significant digits without trailing zeros.
pub fn write_double(value: f64, buffer: &mut String) {
    if value.is_nan() {
        return buffer.push_str("nan");
    }
    if value.is_sign_negative() {
        buffer.push('-');
    }
    match value.abs() {
        0.0 => buffer.push('0'),
        f64::INFINITY => buffer.push_str("inf"),
        size => {
            let (digits, exponent) = round_quickly(size).unwrap_or_else(|| round_exactly(size));
            write_digits(itoa::Buffer::new().format(digits), exponent, buffer);
        }
    }
}

/// Writes a double for a template, with every whole digit where `write_double` would turn to an
/// exponent.
pub fn write_in_full(value: f64, buffer: &mut String) {
    const FIRST_WITH_EXPONENT: f64 = 999_999.5;
    match value.abs() {
        FIRST_WITH_EXPONENT..f64::INFINITY => buffer.push_str(&format!("{value:.0}")),
        _ => write_double(value, buffer),
    }
}

/// NaN unless the text, less any spaces around it, is a number.
pub fn parse(text: &str) -> f64 {
    // Of the words, only `inf`, `infinity` and `nan` are numbers.
    if text
        .starts_with(|first: char| first.is_ascii_alphabetic() && !first.eq_ignore_ascii_case(&'i'))
    {
        return f64::NAN;
    }
    // Whole numbers are the usual case, and far quicker to read. Zero is left out for its sign.
    match text.parse::<i32>() {
        Ok(whole) if whole != 0 => whole.into(),
        _ => text.trim().parse().unwrap_or(f64::NAN),
    }
}

/// Formats a double with this many digits after the point, or if that is negative with the fewest
/// that read back the same.
pub fn with_places(value: f64, places: i32) -> String {
    const MAX_PLACES: usize = 30;
    match usize::try_from(places) {
        _ if value.is_nan() => "nan".into(),
        Ok(places) => {
            let text = format!("{value:.*}", places.min(MAX_PLACES));
            // A small negative number would show as -0.0.
            text.strip_prefix('-')
                .filter(|digits| digits.parse() == Ok(0.0))
                .map_or_else(|| text.clone(), String::from)
        }
        Err(_) => value.to_string(),
    }
}

/// The leading digits of an everyday number, and the power of ten of the first.
fn round_quickly(size: f64) -> Option<(u32, i32)> {
    const SCALES: [f64; 10] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
    let shift = SCALES.iter().position(|scale| size * scale >= 1e5)?;
    let scaled = size * SCALES[shift];
    let digits = (scaled + 0.5) as u32;
    // Scaling is off by at most 1e-10, which matters only next to a tie.
    let is_near_tie = (scaled - f64::from(digits)).abs() > 0.499_999;
    (digits < 1_000_000 && !is_near_tie).then_some((digits, DIGITS as i32 - 1 - shift as i32))
}

fn round_exactly(size: f64) -> (u32, i32) {
    let text = format!("{size:.*e}", DIGITS - 1).replace('.', "");
    let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
    (digits.parse().expect("six digits"), exponent.parse().expect("a small integer"))
}

fn write_digits(digits: &str, exponent: i32, buffer: &mut String) {
    match exponent {
        0..6 => write_with_point(digits, exponent as usize + 1, buffer),
        -4..0 => {
            buffer.push_str(&"0.000"[..(1 - exponent) as usize]);
            buffer.push_str(digits.trim_end_matches('0'));
        }
        _ => {
            write_with_point(digits, 1, buffer);
            buffer.push_str(&format!("e{exponent:+03}"));
        }
    }
}

fn write_with_point(digits: &str, whole_digits: usize, buffer: &mut String) {
    let (whole, fraction) = digits.split_at(whole_digits);
    let fraction = fraction.trim_end_matches('0');
    buffer.push_str(whole);
    if !fraction.is_empty() {
        buffer.push('.');
        buffer.push_str(fraction);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    unsafe extern "C" {
        fn snprintf(buffer: *mut u8, size: usize, format: *const std::ffi::c_char, ...) -> i32;
    }

    fn as_c_writes(value: f64) -> String {
        let mut buffer = [0; 32];
        // SAFETY: the size is the buffer's, and the format takes one double.
        let length = unsafe { snprintf(buffer.as_mut_ptr(), buffer.len(), c"%g".as_ptr(), value) };
        String::from_utf8_lossy(&buffer[..length as usize]).into()
    }

    fn assert_matches_c(value: f64) {
        let mut text = String::new();
        write_double(value, &mut text);
        let expected = if value.is_nan() { "nan".into() } else { as_c_writes(value) };
        assert_eq!(text, expected, "for {value:e}");
    }

    #[test]
    fn edges_match_c() {
        let edges =
            [0.0, 1e-4, 9.999995e-5, 1e-5, 99999.95, 999999.4, 999999.5, 1e6, 100000.5, 5e-324];
        for value in edges.into_iter().chain([f64::MAX, f64::INFINITY, f64::NAN]) {
            for near in [value, value.next_up(), value.next_down()] {
                assert_matches_c(near);
                assert_matches_c(-near);
            }
        }
    }

    #[test]
    fn random_doubles_and_ties_match_c() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            assert_matches_c(f64::from_bits(random.u64(..)));
            assert_matches_c(f64::from(random.u32(..10_000_000)) / 10f64.powi(random.i32(0..12)));
        }
    }
}
