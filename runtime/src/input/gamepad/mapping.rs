//! SDL's mappings, which Steam and many players have. Each is a line such as `GUID,name,a:b0,leftx:a0,dpup:h0.1`.

use super::layout::{FIRST_JOYSTICK_BUTTON, HAT_X};
use super::{Binding, Device, Source, Target};

/// SDL's names, each with the game's.
const NAMES: [(&str, &str); 20] = [
    ("a", "a"),
    ("b", "b"),
    ("x", "x"),
    ("y", "y"),
    ("back", "select"),
    ("start", "start"),
    ("leftshoulder", "l1"),
    ("rightshoulder", "r1"),
    ("lefttrigger", "l2"),
    ("righttrigger", "r2"),
    ("leftstick", "l3"),
    ("rightstick", "r3"),
    ("dpup", "up"),
    ("dpdown", "down"),
    ("dpleft", "left"),
    ("dpright", "right"),
    ("leftx", "left_x"),
    ("lefty", "left_y"),
    ("rightx", "right_x"),
    ("righty", "right_y"),
];

const HATS: std::ops::Range<u16> = HAT_X..HAT_X + 8;

/// The last line for this version of the device counts, or else the last for any version.
pub(super) fn find(device: &Device, mappings: &str) -> Option<Vec<Binding>> {
    let lines = mappings.lines().map(str::trim);
    let lines = lines.filter(|line| line.contains("platform:Linux") || !line.contains("platform:"));
    // A GUID has the bus, the vendor, the product and the version, each in four bytes that start with the lowest.
    let part = |line: &str, position: usize| {
        u16::from_str_radix(line.get(8 * position..8 * position + 4)?, 16).ok().map(u16::swap_bytes)
    };
    let identity = [device.bus, device.vendor, device.product].map(Some);
    let own = lines.filter(|line| [0, 1, 2].map(|position| part(line, position)) == identity);
    let line = own.max_by_key(|line| part(line, 3) == Some(device.version))?;
    let binding = |entry: &str| {
        let (to, from) = entry.split_once(':')?;
        source(device, from).zip(target(to))
    };
    Some(line.split(',').skip(2).filter_map(binding).collect())
}

/// A leading sign picks one half of an axis.
fn split_sign(word: &str) -> (Option<f64>, &str) {
    match word.split_at_checked(1) {
        Some(("+", rest)) => (Some(1.0), rest),
        Some(("-", rest)) => (Some(-1.0), rest),
        _ => (None, word),
    }
}

fn target(word: &str) -> Option<Target> {
    let (sign, word) = split_sign(word);
    let (_, name) = NAMES.into_iter().find(|(own, _)| *own == word)?;
    Some(match (Target::stick(name), sign) {
        _ if !name.contains('_') => Target::Button(name),
        (Target::Stick { to, .. }, Some(sign)) => Target::Stick { name, from: 0.0, to: to * sign },
        (whole, _) => whole,
    })
}

/// SDL numbers the buttons, the axes and the hats that a device has, in the order of their codes.
fn source(device: &Device, word: &str) -> Option<Source> {
    let (sign, word) = split_sign(word);
    let axes = device.axes.keys().copied();
    match word.split_at_checked(1)? {
        ("b", number) => {
            let (buttons, first) = (&device.buttons, FIRST_JOYSTICK_BUTTON);
            let mut codes = buttons.range(first..).chain(buttons.range(..first));
            codes.nth(number.parse().ok()?).copied().map(Source::Button)
        }
        ("a", number) => {
            let code = axes
                .filter(|code| !HATS.contains(code))
                .nth(number.trim_end_matches('~').parse().ok()?)?;
            let (from, to) = sign.map_or((-1.0, 1.0), |sign| (0.0, sign));
            let (from, to) = if number.ends_with('~') { (to, from) } else { (from, to) };
            Some(Source::Axis { code, from, to })
        }
        ("h", place) => {
            let (number, direction) = place.split_once('.')?;
            let hat = axes
                .filter(|code| HATS.contains(code) && code % 2 == 0)
                .nth(number.parse().ok()?)?;
            let halves = [("1", 1, -1.0), ("2", 0, 1.0), ("4", 1, 1.0), ("8", 0, -1.0)];
            let (_, axis, to) = halves.into_iter().find(|(own, ..)| *own == direction)?;
            Some(Source::half(hat + axis, to))
        }
        _ => None,
    }
}
