//! Reads gamepads from the kernel's event devices, which takes no library. All of them act as one.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use evdev::{Device, EventSummary, KeyCode};
use gpl_runtime::input::Input;
use gpl_runtime::input::gamepad::Gamepad;
use winit::event_loop::EventLoopProxy;

use crate::window::Request;

/// How soon a pad is noticed that is plugged in while the game runs.
const SEARCH_INTERVAL: Duration = Duration::from_secs(1);

pub fn watch_gamepads(game: EventLoopProxy<Request>) {
    std::thread::spawn(move || {
        let mut tried = HashSet::new();
        loop {
            let devices = std::fs::read_dir("/dev/input").into_iter().flatten().flatten();
            let present: HashSet<PathBuf> = devices.map(|entry| entry.path()).collect();
            tried.retain(|path| present.contains(path));
            for path in present {
                // A device that cannot be opened may be about to get its permissions.
                if !tried.contains(&path)
                    && let Ok(device) = Device::open(&path)
                {
                    tried.insert(path);
                    if device.supported_keys().is_some_and(|keys| keys.contains(KeyCode::BTN_SOUTH))
                    {
                        let game = game.clone();
                        std::thread::spawn(move || read(device, &game));
                    }
                }
            }
            std::thread::sleep(SEARCH_INTERVAL);
        }
    });
}

/// Passes on a pad's events until it is unplugged.
fn read(mut device: Device, game: &EventLoopProxy<Request>) {
    let ranges = device.get_absinfo().into_iter().flatten();
    let mut pad =
        Gamepad::new(ranges.map(|(axis, info)| (axis.0, info.minimum()..=info.maximum())));
    // Sending fails only when the game is over.
    let send = |inputs: Vec<Input>| {
        inputs.into_iter().for_each(|input| _ = game.send_event(Request::Pass(input)))
    };
    while let Ok(events) = device.fetch_events() {
        for event in events {
            match event.destructure() {
                EventSummary::Key(_, button, value) => send(pad.button(button.0, value != 0)),
                EventSummary::AbsoluteAxis(_, axis, value) => send(pad.axis(axis.0, value)),
                _ => {}
            }
        }
    }
    send(pad.unplug());
}
