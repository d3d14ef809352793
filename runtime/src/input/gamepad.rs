//! From the codes of the Linux kernel's gamepad specification to the game's inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::{AXES, Input, Key};

/// A stick at rest is never quite centred.
const DEAD_ZONE: f64 = 0.2;

/// The face buttons are named as on an Xbox pad, whose driver also reports them so.
const BUTTONS: [(u16, &str); 16] = [
    (0x130, "a"),
    (0x131, "b"),
    (0x133, "x"),
    (0x134, "y"),
    (0x136, "l1"),
    (0x137, "r1"),
    (0x138, "l2"),
    (0x139, "r2"),
    (0x13a, "select"),
    (0x13b, "start"),
    (0x13d, "l3"),
    (0x13e, "r3"),
    (0x220, "up"),
    (0x221, "down"),
    (0x222, "left"),
    (0x223, "right"),
];
/// The system's codes for the axes, in the order of [`AXES`].
const AXIS_CODES: [u16; AXES.len()] = [0x00, 0x01, 0x03, 0x04, 0x02, 0x05];
/// Many pads report their cross as two axes. Each has the buttons for -1 and for 1.
const HATS: [(u16, [&str; 2]); 2] = [(0x10, ["left", "right"]), (0x11, ["up", "down"])];

pub struct Gamepad {
    ranges: BTreeMap<u16, RangeInclusive<i32>>,
    held: BTreeSet<Key>,
}

impl Gamepad {
    /// Takes the range of each axis.
    pub fn new(ranges: impl IntoIterator<Item = (u16, RangeInclusive<i32>)>) -> Gamepad {
        Gamepad { ranges: ranges.into_iter().collect(), held: BTreeSet::new() }
    }

    pub fn button(&mut self, code: u16, is_down: bool) -> Vec<Input> {
        BUTTONS
            .into_iter()
            .filter(|(own, _)| *own == code)
            .filter_map(|(_, name)| self.set(name, is_down))
            .collect()
    }

    pub fn axis(&mut self, code: u16, value: i32) -> Vec<Input> {
        if let Some((_, [low, high])) = HATS.into_iter().find(|(own, _)| *own == code) {
            return self.set(low, value < 0).into_iter().chain(self.set(high, value > 0)).collect();
        }
        let axis = AXIS_CODES.iter().position(|own| *own == code);
        let Some((axis, range)) =
            axis.zip(self.ranges.get(&code).filter(|range| range.start() < range.end()))
        else {
            return Vec::new();
        };
        let low = f64::from(*range.start());
        let high = f64::from(*range.end());
        let share = ((f64::from(value) - low) / (high - low)).clamp(0.0, 1.0);
        let (position, trigger) = match AXES[axis] {
            stick if stick.ends_with("_x") => (2.0 * share - 1.0, None),
            stick if stick.ends_with("_y") => (1.0 - 2.0 * share, None),
            trigger => (share, self.set(trigger, share > 0.5)),
        };
        let beyond_rest = (position.abs() - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE);
        // Adding 0 turns -0 into 0.
        trigger
            .into_iter()
            .chain([Input::Axis(axis, beyond_rest.copysign(position) + 0.0)])
            .collect()
    }

    /// Lets go of everything.
    pub fn unplug(self) -> Vec<Input> {
        self.held
            .into_iter()
            .map(Input::Up)
            .chain((0..AXES.len()).map(|axis| Input::Axis(axis, 0.0)))
            .collect()
    }

    fn set(&mut self, name: &str, is_down: bool) -> Option<Input> {
        let key = Key::called(&format!("pad_{name}")).expect("every button is a key");
        if is_down {
            self.held.insert(key).then_some(Input::Down(key))
        } else {
            self.held.remove(&key).then_some(Input::Up(key))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str) -> Key {
        Key::called(name).unwrap()
    }

    #[test]
    fn a_cross_is_buttons_however_it_is_reported() {
        let mut pad = Gamepad::new([]);
        assert_eq!(pad.axis(0x10, -1), [Input::Down(key("pad_left"))]);
        assert_eq!(pad.axis(0x10, 1), [Input::Up(key("pad_left")), Input::Down(key("pad_right"))]);
        assert_eq!(pad.button(0x220, true), [Input::Down(key("pad_up"))]);
        assert_eq!(pad.unplug()[..2], [Input::Up(key("pad_right")), Input::Up(key("pad_up"))]);
    }

    #[test]
    fn sticks_rest_at_zero_and_point_up() {
        let mut pad = Gamepad::new([(0x01, 0..=255), (0x05, 0..=1023)]);
        assert_eq!(
            [0, 140, 255].map(|value| pad.axis(0x01, value)),
            [1.0, 0.0, -1.0].map(|position| vec![Input::Axis(1, position)])
        );
        assert_eq!(pad.axis(0x05, 1023), [Input::Down(key("pad_r2")), Input::Axis(5, 1.0)]);
        assert!(
            BUTTONS.iter().all(|(code, _)| pad.button(*code, false).len() <= 1)
                && pad.axis(0x03, 7).is_empty()
        );
    }
}
