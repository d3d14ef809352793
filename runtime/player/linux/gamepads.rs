//! Reads gamepads from the kernel's event devices, which takes no library.

use std::collections::HashSet;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::Duration;

use evdev::EventSummary;
use gpl_runtime::host::text;
use gpl_runtime::input::gamepad::{Device, Gamepad};
use gpl_runtime::input::{Input, MAX_PADS};
use winit::event_loop::EventLoopProxy;

use crate::window::Request;

/// How soon a pad is noticed that is plugged in while the game runs.
const SEARCH_INTERVAL: Duration = Duration::from_secs(1);

pub fn watch_gamepads(game: EventLoopProxy<Request>) {
    std::thread::spawn(move || {
        let mut tried = HashSet::new();
        let mut readers: [Option<JoinHandle<()>>; MAX_PADS] = Default::default();
        loop {
            let present = event_devices();
            tried.retain(|path| present.contains(path));
            for path in present {
                let is_free = |reader: &Option<JoinHandle<()>>| {
                    reader.as_ref().is_none_or(JoinHandle::is_finished)
                };
                // A device that cannot be opened may be about to get its permissions.
                if !tried.contains(&path)
                    && let Some(pad) = readers.iter().position(is_free)
                    && let Ok(device) = evdev::Device::open(&path)
                {
                    tried.insert(path);
                    let game = game.clone();
                    let described = describe(&device);
                    readers[pad] = described
                        .is_gamepad()
                        .then(|| std::thread::spawn(move || read(pad, device, described, &game)));
                }
            }
            std::thread::sleep(SEARCH_INTERVAL);
        }
    });
}

/// They are in the order of their numbers, so that the same pads go to the same players each time.
fn event_devices() -> Vec<PathBuf> {
    let entries = std::fs::read_dir("/dev/input").into_iter().flatten().flatten();
    let events = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"event"));
    let mut paths: Vec<_> = events.map(|entry| entry.path()).collect();
    paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
    paths
}

fn describe(device: &evdev::Device) -> Device {
    let (id, axes) = (device.input_id(), device.get_absinfo().into_iter().flatten());
    Device {
        bus: id.bus_type().0,
        vendor: id.vendor(),
        product: id.product(),
        version: id.version(),
        buttons: device.supported_keys().into_iter().flatten().map(|key| key.0).collect(),
        axes: axes.map(|(axis, info)| (axis.0, info.minimum()..=info.maximum())).collect(),
    }
}

/// The later ones count for more.
fn mappings() -> String {
    let beside = crate::own_folder().join("gamecontrollerdb.txt");
    let files = [beside]
        .into_iter()
        .chain(std::env::var_os("SDL_GAMECONTROLLERCONFIG_FILE").map(PathBuf::from));
    let texts = files.filter_map(|path| Some(text::decode(&std::fs::read(path).ok()?)));
    texts.chain(std::env::var("SDL_GAMECONTROLLERCONFIG")).collect::<Vec<_>>().join("\n")
}

/// Passes on a pad's events until it is unplugged.
fn read(
    position: usize,
    mut device: evdev::Device,
    described: Device,
    game: &EventLoopProxy<Request>,
) {
    let mut pad = Gamepad::new(position, described, &mappings());
    // Sending fails only when the game is over.
    let send = |inputs: Vec<Input>| {
        inputs.into_iter().for_each(|input| _ = game.send_event(Request::Pass(input)))
    };
    send(vec![Input::Plug(position, true)]);
    while let Ok(events) = device.fetch_events() {
        for event in events {
            match event.destructure() {
                EventSummary::Key(_, button, value) => send(pad.button(button.0, value != 0)),
                EventSummary::AbsoluteAxis(_, axis, value) => send(pad.axis(axis.0, value)),
                _ => {}
            }
        }
    }
    send(vec![Input::Plug(position, false)]);
}
