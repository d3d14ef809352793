//! Each pad has the codes that its driver in the kernel gives it.

use super::*;

type Axes<'a> = &'a [(&'a [u16], RangeInclusive<i32>)];

const HAT: (&[u16], RangeInclusive<i32>) = (&[0x10, 0x11], -1..=1);

fn device(vendor: u16, buttons: impl IntoIterator<Item = u16>, axes: Axes) -> Device {
    let axes =
        axes.iter().flat_map(|(codes, range)| codes.iter().map(|code| (*code, range.clone())));
    let device = Device {
        bus: 3,
        vendor,
        buttons: buttons.into_iter().collect(),
        axes: axes.collect(),
        ..Device::default()
    };
    assert!(device.is_gamepad());
    device
}

/// `b130` presses the button with that code, and `a2=7` moves an axis. Returns what the game hears.
fn play(device: Device, mappings: &str, events: &str) -> String {
    let mut pad = Gamepad::new(2, device, mappings);
    let code = |word: &str| u16::from_str_radix(&word[1..], 16).unwrap();
    let inputs = events.split(' ').flat_map(|event| match event.split_once('=') {
        Some((axis, value)) => pad.axis(code(axis), value.parse().unwrap()),
        None => pad.button(code(event), true),
    });
    let words = inputs.map(|input| match input.split() {
        (2, Input::Down(key)) => key.short_name()[4..].into(),
        (2, Input::Up(key)) => format!("-{}", &key.short_name()[4..]),
        (2, Input::Axis(axis, position)) => format!("{}={position:.1}", AXES[*axis]),
        _ => panic!("{input:?}"),
    });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn xbox_360_under_xpad() {
    let axes: Axes = &[(&[0, 1, 3, 4], -32768..=32767), (&[2, 5], 0..=255), HAT];
    let events = "b130 b131 b133 b134 b13a a0=900 a1=-32768 a4=32767 a2=255 a10=-1 a10=1 b2c2";
    let buttons = [0x130, 0x131, 0x133, 0x134, 0x136, 0x137]
        .into_iter()
        .chain(0x13a..=0x13e)
        .chain(0x2c0..=0x2c3);
    assert_eq!(
        play(device(XBOX_VENDOR, buttons, axes), "", events),
        "a b x y select left_y=1.0 right_y=-1.0 l2 l2=1.0 left -left right up"
    );
}

#[test]
fn xbox_over_bluetooth_under_hid_microsoft() {
    let axes: Axes = &[(&[0, 1, 2, 5], 0..=65535), (&[9, 10], 0..=1023), HAT];
    let events = "a2=32768 a5=32768 a2=65535 a5=0 aa=1023 a9=1023 b133 b9e";
    assert_eq!(
        play(device(XBOX_VENDOR, (0x130..=0x13e).chain([0x9e]), axes), "", events),
        "right_x=1.0 right_y=1.0 l2 l2=1.0 r2 r2=1.0 x select"
    );
}

#[test]
fn pads_whose_buttons_hid_input_has_only_numbered() {
    let axes: Axes = &[(&[0, 1, 3, 4], 0..=65535), (&[2, 5], 0..=1023), HAT];
    let xbox_as_for_windows = device(XBOX_VENDOR, 0x130..=0x139, axes);
    assert_eq!(play(xbox_as_for_windows, "", "b130 b132 b133 b135 b137 b139"), "a x y r1 start r3");
    let thrustmaster = device(0x044f, 0x130..=0x13c, &[(&[0, 1, 2, 5], 0..=255), HAT]);
    assert_eq!(play(thrustmaster, "", "b131 b132 b130 b133 b139"), "a b x y start");
}

#[test]
fn dualsense_under_hid_playstation() {
    let axes: Axes = &[(&[0, 1, 2, 3, 4, 5], 0..=255), HAT];
    let events = "b130 b131 b134 b133 a3=128 b138 a2=102 a2=255 a3=0 a11=-1";
    assert_eq!(
        play(device(0x054c, 0x130..=0x13e, axes), "", events),
        "a b x y l2=0.2 l2 l2=1.0 right_x=-1.0 up"
    );
}

#[test]
fn switch_pro_under_hid_nintendo() {
    let axes: Axes = &[(&[0, 1, 3, 4], -32767..=32767), HAT];
    assert_eq!(
        play(device(0x057e, 0x130..=0x13e, axes), "", "b130 b131 b134 b133 b139 a0=32767 a11=1"),
        "a b x y r2 r2=1.0 left_x=1.0 down"
    );
}

fn dual_action() -> Device {
    Device { product: 0xc216, ..device(0x046d, 0x120..=0x12b, &[(&[0, 1, 2, 5], 0..=255), HAT]) }
}

#[test]
fn logitech_dual_action_as_a_joystick() {
    assert_eq!(
        play(dual_action(), "", "b121 b122 b120 b123 b126 b129 a2=127 a5=255 a10=1"),
        "a b x y l2 l2=1.0 start right_y=-1.0 right"
    );
    assert!(!Device { buttons: [0x120].into(), ..Device::default() }.is_gamepad());
}

#[test]
fn a_mapping_decides_for_its_own_device() {
    let mappings = "# Ours\r\n\
        030000006d04000016c2000000000000,Pad,a:b3,dpup:h0.1,dpleft:-a0,righty:a2~,+lefty:b0,righttrigger:+a3,é:é,\r\n\
        030000006d04000016c2000011010000,Another version,b:b3,platform:Linux,\r\n\
        030000006d04000016c2000000000000,Another system,x:b3,platform:Windows,\r\n\
        030000006d04000017c2000000000000,Another product,y:b3,";
    assert_eq!(
        play(dual_action(), mappings, "b123 b121 a11=-1 a0=0 a2=255 b120 a5=127 a5=255"),
        "a up left right_y=1.0 left_y=-1.0 r2 r2=1.0"
    );
}
