//! Aseprite's blend modes, by their numbers in its files. The formulas are those of the W3C's
//! "Compositing and Blending", in the whole numbers that Aseprite rounds to.

/// Red, green, blue and alpha.
pub type Colour = [u8; 4];

pub const LAST_MODE: u16 = 18;

/// Multiplies a value by a share of 255.
pub fn scaled(value: i32, share: i32) -> i32 {
    let product = value * share + 128;
    (product + (product >> 8)) >> 8
}

pub fn blend(under: Colour, over: Colour, opacity: u8, mode: u16) -> Colour {
    let (under, over) = (under.map(i32::from), over.map(i32::from));
    let alpha = scaled(over[3], opacity.into());
    let plain = covered(under, [over[0], over[1], over[2]], alpha);
    if mode == 0 || alpha == 0 || under[3] == 0 {
        return plain.map(|channel| channel as u8);
    }
    let mixed = match mode {
        12..=15 => mix_whole(under, over, mode),
        _ => [0, 1, 2].map(|channel| mix_channel(under[channel], over[channel], mode)),
    };
    // A mode counts only as far as there is something underneath, which Aseprite weighs in two steps.
    let mixed = covered(under, mixed, alpha);
    let nearer = |from: [i32; 4], share| {
        [0, 1, 2, 3].map(|channel| from[channel] + scaled(mixed[channel] - from[channel], share))
    };
    [under[3], scaled(under[3], alpha)].into_iter().fold(plain, nearer).map(|channel| channel as u8)
}

fn covered(under: [i32; 4], over: [i32; 3], alpha: i32) -> [i32; 4] {
    let total = alpha + under[3] - scaled(under[3], alpha);
    let mix =
        |channel: usize| under[channel] + (over[channel] - under[channel]) * alpha / total.max(1);
    [mix(0), mix(1), mix(2), total]
}

fn mix_channel(under: i32, over: i32, mode: u16) -> i32 {
    let screen = |one, other| one + other - scaled(one, other);
    let hard_light = |under, over| match over {
        ..128 => scaled(under, 2 * over),
        _ => screen(under, 2 * over - 255),
    };
    let divided = |part: i32, whole: i32| match part {
        0 => 0,
        _ if part >= whole => 255,
        _ => (part * 255 + whole / 2) / whole,
    };
    match mode {
        1 => scaled(under, over),
        2 => screen(under, over),
        3 => hard_light(over, under),
        4 => under.min(over),
        5 => under.max(over),
        6 => divided(under, 255 - over),
        7 => 255 - divided(255 - under, over),
        8 => hard_light(under, over),
        9 => (soft_light(f64::from(under) / 255.0, f64::from(over) / 255.0) * 255.0 + 0.5) as i32,
        10 => (under - over).abs(),
        11 => under + over - 2 * scaled(under, over),
        16 => (under + over).min(255),
        17 => (under - over).max(0),
        _ => divided(under, over),
    }
}

fn soft_light(under: f64, over: f64) -> f64 {
    let change = match () {
        _ if over <= 0.5 => under * (1.0 - under),
        _ if under <= 0.25 => ((16.0 * under - 12.0) * under + 3.0) * under,
        _ => under.sqrt() - under,
    };
    under + (2.0 * over - 1.0) * change
}

type Shares = [f64; 3];

/// Hue, Saturation, Color and Luminosity, which each take that much from the upper colour.
fn mix_whole(under: [i32; 4], over: [i32; 4], mode: u16) -> [i32; 3] {
    let [under, over] = [under, over].map(|own| [0, 1, 2].map(|part| f64::from(own[part]) / 255.0));
    let (colour, lit_like) = match mode {
        12 => (saturated_like(over, under), under),
        13 => (saturated_like(under, over), under),
        14 => (over, under),
        _ => (under, over),
    };
    let shift = luminosity(lit_like) - luminosity(colour);
    within_gamut(colour.map(|share| share + shift)).map(|share| (share * 255.0) as i32)
}

fn luminosity([red, green, blue]: Shares) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Shares) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn saturated_like(colour: Shares, model: Shares) -> Shares {
    let ((low, high), (model_low, model_high)) = (extremes(colour), extremes(model));
    let factor = if high > low { (model_high - model_low) / (high - low) } else { 0.0 };
    colour.map(|share| (share - low) * factor)
}

/// Draws a colour towards the grey that is as light, until it can be shown.
fn within_gamut(colour: Shares) -> Shares {
    let (grey, (low, high)) = (luminosity(colour), extremes(colour));
    let factor = match () {
        _ if low < 0.0 => grey / (grey - low),
        _ if high > 1.0 => (1.0 - grey) / (high - grey),
        _ => return colour,
    };
    colour.map(|share| grey + (share - grey) * factor)
}
