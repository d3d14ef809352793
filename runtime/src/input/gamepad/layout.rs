//! What a device's codes mean when no mapping says. They are those of the kernel's `input-event-codes.h`.

use super::{AXES, Binding, Device, Source, Target};

pub const XBOX_VENDOR: u16 = 0x045e;
const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;
const LOGITECH: u16 = 0x046d;

pub(super) const FIRST_JOYSTICK_BUTTON: u16 = 0x120;
const SOUTH: u16 = 0x130;
const C: u16 = 0x132;
const START: u16 = 0x13b;
const RIGHT_THUMB: u16 = 0x13e;

/// The buttons of the kernel's gamepad specification, but for the two that drivers disagree on.
const BUTTONS: [(u16, &str); 15] = [
    (SOUTH, "a"),
    (0x131, "b"),
    (0x136, "l1"),
    (0x137, "r1"),
    (0x138, "l2"),
    (0x139, "r2"),
    (0x13a, "select"),
    (START, "start"),
    (0x13d, "l3"),
    (RIGHT_THUMB, "r3"),
    (0x220, "up"),
    (0x221, "down"),
    (0x222, "left"),
    (0x223, "right"),
    // An Xbox pad over Bluetooth has the key Back.
    (0x9e, "select"),
];

const X: u16 = 0;
const Y: u16 = 1;
const Z: u16 = 2;
const RX: u16 = 3;
const RY: u16 = 4;
const RZ: u16 = 5;
const GAS: u16 = 9;
const BRAKE: u16 = 10;
pub(super) const HAT_X: u16 = 0x10;
const HAT_Y: u16 = 0x11;
const THIRD_HAT_X: u16 = 0x14;
const THIRD_HAT_Y: u16 = 0x15;

impl Device {
    /// Some keyboards and mice claim a joystick's buttons, but then have nothing to steer with.
    pub fn is_gamepad(&self) -> bool {
        self.buttons.contains(&SOUTH)
            || self.buttons.contains(&FIRST_JOYSTICK_BUTTON) && self.axes.contains_key(&X)
    }
}

pub(super) fn usual(device: &Device) -> Vec<Binding> {
    let has_both = |pair: &[u16; 2]| pair.iter().all(|code| device.axes.contains_key(code));
    let right_stick = [[RX, RY], [Z, RZ]].into_iter().find(has_both);
    let triggers = [[BRAKE, GAS], [THIRD_HAT_Y, THIRD_HAT_X], [Z, RZ]];
    let triggers = triggers.into_iter().filter(|pair| Some(*pair) != right_stick).find(has_both);
    let sticks = sticks([X, Y].into_iter().chain(right_stick.into_iter().flatten()));
    let cross = [(HAT_X, -1.0), (HAT_X, 1.0), (HAT_Y, -1.0), (HAT_Y, 1.0)]
        .map(|(hat, to)| Source::half(hat, to));
    let pushed = cross.into_iter().chain(triggers.into_iter().flatten().map(Source::whole));
    let pushed = pushed.zip(["left", "right", "up", "down", "l2", "r2"]);
    // A trigger that is an axis too would jump to its end at the first touch.
    let buttons =
        buttons(device).into_iter().filter(|(_, name)| triggers.is_none() || !name.ends_with('2'));
    let pushed = pushed.chain(buttons.map(|(code, name)| (Source::Button(code), name)));
    sticks.chain(pushed.map(|(source, name)| (source, Target::Button(name)))).collect()
}

/// The codes are those of the left stick's two axes, and then of the right's.
fn sticks(codes: impl Iterator<Item = u16>) -> impl Iterator<Item = Binding> {
    codes.map(Source::whole).zip(AXES.map(Target::stick))
}

/// The face buttons go by their places: `a` at the bottom, `b` on the right, `x` on the left and `y` at the top.
fn buttons(device: &Device) -> Vec<(u16, &'static str)> {
    if !device.buttons.contains(&SOUTH) {
        // A joystick's buttons are only numbered, but pads of that class mostly number them alike.
        let face =
            if device.vendor == LOGITECH { ["x", "a", "b", "y"] } else { ["y", "b", "a", "x"] };
        let rest = ["l1", "r1", "l2", "r2", "select", "start", "l3", "r3"];
        return (FIRST_JOYSTICK_BUTTON..).zip(face.into_iter().chain(rest)).collect();
    }
    if device.buttons.contains(&C) && !device.buttons.contains(&RIGHT_THUMB) {
        // The kernel has only numbered these too, from its first gamepad button on.
        let names: &[_] = match device.buttons.contains(&START) {
            true => &["x", "a", "b", "y", "l1", "r1", "l2", "r2", "select", "start", "l3", "r3"],
            false => &["a", "b", "x", "y", "l1", "r1", "select", "start", "l3", "r3"],
        };
        return (SOUTH..).zip(names.iter().copied()).collect();
    }
    // The specification has north and then west here. Most drivers have an Xbox pad's X and then its Y.
    let disputed = if matches!(device.vendor, SONY | NINTENDO) { ["y", "x"] } else { ["x", "y"] };
    // An Xbox pad on a wireless receiver has these for its cross. On a pad with a C they are spare buttons.
    let cross =
        (0x2c0..).zip(["left", "right", "up", "down"]).filter(|_| !device.buttons.contains(&C));
    BUTTONS.into_iter().chain((0x133..).zip(disputed)).chain(cross).collect()
}

/// A trigger is the axis with its button's number.
pub(super) fn standard() -> Vec<Binding> {
    let buttons = [
        "a", "b", "x", "y", "l1", "r1", "l2", "r2", "select", "start", "l3", "r3", "up", "down",
        "left", "right",
    ];
    let source = |code, name: &str| {
        if name.ends_with('2') { Source::whole(code) } else { Source::Button(code) }
    };
    let buttons = (0..).zip(buttons).map(|(code, name)| (source(code, name), Target::Button(name)));
    buttons.chain(sticks(0..4)).collect()
}
