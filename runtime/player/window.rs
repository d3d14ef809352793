//! The window: it opens when the game asks, and passes on what the player does.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Instant;

use gpl_runtime::game::Failure;
use gpl_runtime::input::viewport::Viewport;
use gpl_runtime::input::{Input, Key};
use gpl_runtime::shutdown::{self, PATIENCE};
use gpl_runtime::world::Settings;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalPosition, PhysicalPosition, PhysicalSize, Position};
use winit::error::OsError;
use winit::event::{DeviceEvent, DeviceId, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{ModifiersState, NamedKey};
use winit::monitor::MonitorHandle;
use winit::window::{Window, WindowId};

use crate::keyboard::Keys;
use crate::session::News;

const PIXELS_PER_NOTCH: f64 = 40.0;

/// What other threads ask of the window.
pub enum Request {
    /// Opens the window. If it is open already, it changes to suit the settings.
    Open(Settings),
    /// From a gamepad, which the system reports to every program alike.
    Pass(Input),
    /// X11 holds a frame back until the window's thread next looks for events.
    Flush,
    Close,
}

pub fn connect() -> Result<EventLoop<Request>, Failure> {
    // winit's own message begins with a place in its source, which would tell a player nothing.
    EventLoop::with_user_event().build().map_err(|error| {
        let error = error.to_string();
        no_window(error.split_once(": ").map_or(&*error, |(_, cause)| cause))
    })
}

pub fn no_window(cause: &str) -> Failure {
    let cause = cause.trim_end_matches('.');
    Failure::System(format!(
        "cannot open a window: {cause}\nTo run without a display, add --headless."
    ))
}

/// Returns when the game is over or the window is lost.
pub fn serve(display: EventLoop<Request>, game: Sender<News>) -> Result<(), Failure> {
    let mut server = Server {
        game,
        open: None,
        failure: None,
        deadline: None,
        has_focus: true,
        keys: Keys::default(),
        modifiers: ModifiersState::empty(),
        scrolled: 0.0,
        is_wheel_release: false,
    };
    display
        .run_app(&mut server)
        .map_err(|error| Failure::System(format!("the window was lost: {error}")))?;
    server.failure.map_or(Ok(()), Err)
}

struct Open {
    window: Arc<Window>,
    settings: Settings,
    size: PhysicalSize<u32>,
}

impl Open {
    fn change(&mut self, settings: Settings) {
        self.window.set_title(&title(&settings));
        if (settings.width, settings.height) != (self.settings.width, self.settings.height) {
            let at_once = self
                .window
                .request_inner_size(size_on(self.window.current_monitor().as_ref(), &settings).0);
            self.size = at_once.unwrap_or(self.size);
        }
        self.settings = settings;
    }
}

struct Server {
    game: Sender<News>,
    open: Option<Open>,
    failure: Option<Failure>,
    /// By when the game must have stopped, once it has been told to.
    deadline: Option<Instant>,
    has_focus: bool,
    keys: Keys,
    modifiers: ModifiersState,
    /// The part of a notch that a touchpad has scrolled so far.
    scrolled: f64,
    is_wheel_release: bool,
}

impl ApplicationHandler<Request> for Server {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, request: Request) {
        match request {
            Request::Open(settings) if let Some(open) = &mut self.open => {
                open.change(settings);
                let news = News::Opened(open.window.clone(), open.size);
                self.tell(news);
            }
            Request::Open(settings) => match open(event_loop, settings) {
                Ok(open) => {
                    self.tell(News::Opened(open.window.clone(), open.size));
                    self.open = Some(open);
                }
                Err(error) => {
                    self.failure = Some(no_window(&error.to_string()));
                    self.tell(News::Close);
                }
            },
            Request::Pass(input)
                if matches!(input, Input::Plug(..)) || self.has_focus && self.open.is_some() =>
            {
                self.tell(News::Input(input))
            }
            Request::Pass(_) | Request::Flush => {}
            Request::Close => {
                self.open = None;
                self.deadline = None;
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => {
                self.deadline.get_or_insert(Instant::now() + PATIENCE);
                self.tell(News::Close);
            }
            WindowEvent::Resized(size) => {
                open.size = size;
                self.tell(News::Resized(size));
            }
            WindowEvent::RedrawRequested => self.tell(News::Redraw),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if self.modifiers.alt_key()
                    && event.logical_key == NamedKey::Enter
                    && event.state.is_pressed() =>
            {
                if !event.repeat {
                    self.tell(News::ToggleFullscreen)
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let Settings { width, height, is_y_down, is_pixel_art, .. } = open.settings;
                let (x, y) = Viewport::new(open.size.into(), (width, height), is_pixel_art)
                    .to_game(position.into(), is_y_down);
                self.tell(News::Input(Input::Move(x, y)));
            }
            event => {
                self.translate(event).into_iter().for_each(|input| self.tell(News::Input(input)))
            }
        }
    }

    /// Under VNC, X11 has the wheel as buttons 4 to 7, and winit reports each release as a notch too.
    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.is_wheel_release =
            matches!(event, DeviceEvent::Button { button: 4..=7, state } if !state.is_pressed());
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(deadline) = self.deadline else { return };
        if Instant::now() >= deadline {
            shutdown::exit_as_stuck();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(deadline));
    }
}

impl Server {
    /// Sending fails only when the game is over.
    fn tell(&self, news: News) {
        let _ = self.game.send(news);
    }

    fn translate(&mut self, event: WindowEvent) -> Vec<Input> {
        let input = match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                return self.keys.translate(event, is_synthetic);
            }
            WindowEvent::Focused(has_focus) => {
                self.has_focus = has_focus;
                if !has_focus {
                    self.keys = Keys::default();
                }
                (!has_focus).then_some(Input::Blur)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                button_called(button).map(if state.is_pressed() { Input::Down } else { Input::Up })
            }
            WindowEvent::MouseWheel { delta, .. } if !self.is_wheel_release => {
                self.scrolled += match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                };
                let notches = self.scrolled as i32;
                self.scrolled = self.scrolled.fract();
                (notches != 0).then_some(Input::Wheel(notches))
            }
            _ => None,
        };
        input.into_iter().collect()
    }
}

fn open(event_loop: &ActiveEventLoop, settings: Settings) -> Result<Open, OsError> {
    let display = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let (size, is_enlarged) = size_on(display.as_ref(), &settings);
    // X11 has 16 bits for a position.
    let [x, y] =
        [settings.position.0, settings.position.1].map(|coordinate| coordinate.clamp(-8192, 8192));
    let position = match &display {
        Some(display) if is_enlarged && !settings.is_placed => centred(size, display).into(),
        _ => Position::from(LogicalPosition::new(x, y)),
    };
    // Wayland tells the exact density only once the window is open, and then keeps its logical size.
    let size = size.to_logical::<f64>(display.map_or(1.0, |display| display.scale_factor()));
    let attributes = crate::system::window_attributes()
        .with_title(title(&settings))
        .with_position(position)
        .with_inner_size(size);
    let window = Arc::new(event_loop.create_window(attributes)?);
    Ok(Open { size: window.inner_size(), window, settings })
}

fn centred(size: PhysicalSize<u32>, display: &MonitorHandle) -> PhysicalPosition<i32> {
    let (corner, room) = (display.position(), display.size());
    let margin = |room: u32, side: u32| (room.saturating_sub(side) / 2) as i32;
    PhysicalPosition::new(
        corner.x + margin(room.width, size.width),
        corner.y + margin(room.height, size.height),
    )
}

/// Also returns whether the game has been enlarged.
fn size_on(display: Option<&MonitorHandle>, settings: &Settings) -> (PhysicalSize<u32>, bool) {
    let density = display.map_or(1.0, MonitorHandle::scale_factor);
    let (size, is_enlarged) =
        settings.opening_size(density, display.map(|display| display.size().into()));
    (size.into(), is_enlarged)
}

/// X11 cannot carry a NUL.
fn title(settings: &Settings) -> String {
    settings.title.chars().filter(|character| !character.is_control()).take(500).collect()
}

fn button_called(button: MouseButton) -> Option<Key> {
    Key::called(match button {
        MouseButton::Left => "leftmouse",
        MouseButton::Middle => "middlemouse",
        MouseButton::Right => "rightmouse",
        _ => return None,
    })
}
