//! From the codes that a gamepad has in the Linux kernel to the game's inputs.

mod layout;
mod mapping;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::{AXES, Input, Key};
pub use layout::XBOX_VENDOR;

/// A stick at rest is never quite centred.
const DEAD_ZONE: f64 = 0.2;

/// What a device says of itself.
#[derive(Default)]
pub struct Device {
    pub bus: u16,
    pub vendor: u16,
    pub product: u16,
    pub version: u16,
    pub buttons: BTreeSet<u16>,
    pub axes: BTreeMap<u16, RangeInclusive<i32>>,
}

/// Something on a device that is pushed from 0 to 1.
#[derive(Clone, Copy)]
enum Source {
    Button(u16),
    /// An axis as it goes from one place to another, where its ends are -1 and 1.
    Axis {
        code: u16,
        from: f64,
        to: f64,
    },
}

/// What that does in the game. Each name is a button's without its `pad_`, or else an axis's.
#[derive(Clone, Copy)]
enum Target {
    /// A trigger is an axis as well.
    Button(&'static str),
    /// Right and up are positive.
    Stick { name: &'static str, from: f64, to: f64 },
}

type Binding = (Source, Target);

pub struct Gamepad {
    /// The position of its player.
    pad: usize,
    device: Device,
    bindings: Vec<Binding>,
    pressed: BTreeSet<u16>,
    /// From -1 to 1, for the axes that have moved.
    places: BTreeMap<u16, f64>,
    /// What the game has been told.
    held: BTreeSet<Key>,
    positions: [f64; AXES.len()],
}

impl Gamepad {
    /// `mappings` are lines in SDL's format. One that is for this device decides what its codes mean.
    pub fn new(pad: usize, device: Device, mappings: &str) -> Gamepad {
        let bindings = mapping::find(&device, mappings).unwrap_or_else(|| layout::usual(&device));
        let (pressed, places, held, positions) = Default::default();
        Gamepad { pad, device, bindings, pressed, places, held, positions }
    }

    /// One whose buttons and axes are numbered as in the W3C's standard gamepad, with axes from -32767 to 32767.
    pub fn standard(pad: usize) -> Gamepad {
        let device = Device {
            axes: (0..4)
                .map(|code| (code, -32767..=32767))
                .chain([6, 7].map(|code| (code, 0..=32767)))
                .collect(),
            ..Device::default()
        };
        Gamepad { bindings: layout::standard(), ..Gamepad::new(pad, device, "") }
    }

    pub fn button(&mut self, code: u16, is_down: bool) -> Vec<Input> {
        if is_down {
            self.pressed.insert(code);
        } else {
            self.pressed.remove(&code);
        }
        self.changes()
    }

    pub fn axis(&mut self, code: u16, value: i32) -> Vec<Input> {
        if let Some(range) = self.device.axes.get(&code).filter(|range| range.start() < range.end())
        {
            let (low, high) = (f64::from(*range.start()), f64::from(*range.end()));
            self.places.insert(code, 2.0 * (f64::from(value) - low) / (high - low) - 1.0);
        }
        self.changes()
    }

    /// It is `None` for an axis that has not yet said where it is.
    fn share(&self, source: Source) -> Option<f64> {
        Some(match source {
            Source::Button(code) => f64::from(u8::from(self.pressed.contains(&code))),
            Source::Axis { code, from, to } => {
                ((self.places.get(&code)? - from) / (to - from)).clamp(0.0, 1.0)
            }
        })
    }

    fn changes(&mut self) -> Vec<Input> {
        let (mut held, mut positions) = (BTreeSet::new(), [0.0; AXES.len()]);
        for &(source, target) in &self.bindings {
            let Some(share) = self.share(source) else { continue };
            let (name, position) = match target {
                Target::Stick { name, from, to } => (name, from + (to - from) * share),
                Target::Button(name) => {
                    held.extend(
                        (share > 0.5).then(|| Key::called(&format!("pad_{name}"))).flatten(),
                    );
                    (name, share)
                }
            };
            AXES.iter()
                .position(|axis| *axis == name)
                .into_iter()
                .for_each(|axis| positions[axis] += position);
        }
        let positions = positions.map(beyond_rest);
        let moved = (0..AXES.len()).filter(|axis| positions[*axis] != self.positions[*axis]);
        let changes = (self.held.difference(&held).copied().map(Input::Up))
            .chain(held.difference(&self.held).copied().map(Input::Down))
            .chain(moved.map(|axis| Input::Axis(axis, positions[axis])));
        let changes = changes.map(|input| Input::OnPad(self.pad, Box::new(input))).collect();
        (self.held, self.positions) = (held, positions);
        changes
    }
}

fn beyond_rest(position: f64) -> f64 {
    let share = (position.abs().min(1.0) - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE);
    // Adding 0 turns -0 into 0.
    share.copysign(position) + 0.0
}

impl Source {
    fn whole(code: u16) -> Source {
        Source::Axis { code, from: -1.0, to: 1.0 }
    }

    /// The half of an axis from its middle to one end.
    fn half(code: u16, to: f64) -> Source {
        Source::Axis { code, from: 0.0, to }
    }
}

impl Target {
    /// A stick's axis as devices count it, from the left or from the top.
    fn stick(name: &'static str) -> Target {
        let to = if name.ends_with("_y") { -1.0 } else { 1.0 };
        Target::Stick { name, from: -to, to }
    }
}
