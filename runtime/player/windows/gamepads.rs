//! Reads gamepads through XInput, and gives them the codes that they have on Linux.

use std::time::Duration;

use gpl_runtime::input::Input;
use gpl_runtime::input::gamepad::{Device, Gamepad, XBOX_VENDOR};
use windows_sys::Win32::UI::Input::XboxController::*;
use winit::event_loop::EventLoopProxy;

use crate::window::Request;

const POLL_INTERVAL: Duration = Duration::from_millis(4);
/// Asking for a pad that is not there is slow.
const SEARCH_INTERVAL: Duration = Duration::from_secs(1);

const BUTTONS: [(u16, u16); 14] = [
    (XINPUT_GAMEPAD_A, 0x130),
    (XINPUT_GAMEPAD_B, 0x131),
    (XINPUT_GAMEPAD_X, 0x133),
    (XINPUT_GAMEPAD_Y, 0x134),
    (XINPUT_GAMEPAD_LEFT_SHOULDER, 0x136),
    (XINPUT_GAMEPAD_RIGHT_SHOULDER, 0x137),
    (XINPUT_GAMEPAD_BACK, 0x13a),
    (XINPUT_GAMEPAD_START, 0x13b),
    (XINPUT_GAMEPAD_LEFT_THUMB, 0x13d),
    (XINPUT_GAMEPAD_RIGHT_THUMB, 0x13e),
    (XINPUT_GAMEPAD_DPAD_UP, 0x220),
    (XINPUT_GAMEPAD_DPAD_DOWN, 0x221),
    (XINPUT_GAMEPAD_DPAD_LEFT, 0x222),
    (XINPUT_GAMEPAD_DPAD_RIGHT, 0x223),
];

pub fn watch_gamepads(game: EventLoopProxy<Request>) {
    for player in 0..XUSER_MAX_COUNT {
        let game = game.clone();
        // Sending fails only when the game is over.
        let send = move |inputs: Vec<Input>| {
            inputs.into_iter().for_each(|input| _ = game.send_event(Request::Pass(input)))
        };
        std::thread::spawn(move || {
            loop {
                if state_of(player).is_some() {
                    read(player, &send);
                }
                std::thread::sleep(SEARCH_INTERVAL);
            }
        });
    }
}

/// Passes on a pad's events until it is unplugged.
fn read(player: u32, send: &impl Fn(Vec<Input>)) {
    let stick = i16::MIN.into()..=i16::MAX.into();
    let trigger = 0..=u8::MAX.into();
    let axes_and_ranges =
        (0..).zip([&stick, &stick, &trigger, &stick, &stick, &trigger].map(Clone::clone));
    let buttons = BUTTONS.map(|(_, code)| code).into();
    let device = Device {
        vendor: XBOX_VENDOR,
        buttons,
        axes: axes_and_ranges.collect(),
        ..Device::default()
    };
    let mut pad = Gamepad::new(player as usize, device, "");
    send(vec![Input::Plug(player as usize, true)]);
    let mut before = XINPUT_GAMEPAD::default();
    while let Some(now) = state_of(player) {
        for (bit, code) in
            BUTTONS.into_iter().filter(|(bit, _)| (now.wButtons ^ before.wButtons) & bit != 0)
        {
            send(pad.button(code, now.wButtons & bit != 0));
        }
        for (code, (old, new)) in (0..).zip(axes(&before).into_iter().zip(axes(&now))) {
            if old != new {
                send(pad.axis(code, new));
            }
        }
        before = now;
        std::thread::sleep(POLL_INTERVAL);
    }
    send(vec![Input::Plug(player as usize, false)]);
}

/// Returns the axes in the order of their codes. Those count down from the top.
fn axes(pad: &XINPUT_GAMEPAD) -> [i32; 6] {
    [
        pad.sThumbLX,
        !pad.sThumbLY,
        pad.bLeftTrigger.into(),
        pad.sThumbRX,
        !pad.sThumbRY,
        pad.bRightTrigger.into(),
    ]
    .map(i32::from)
}

fn state_of(player: u32) -> Option<XINPUT_GAMEPAD> {
    let mut state = XINPUT_STATE::default();
    // SAFETY: it writes only to `state`.
    (unsafe { XInputGetState(player, &mut state) } == 0).then_some(state.Gamepad)
}
