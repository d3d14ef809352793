//! Plays a game in a window: passes it the player's input, ticks it, and shows its picture.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gpl_runtime::game::{Failure, Game};
use gpl_runtime::input::{Input, Key};
use gpl_runtime::native::NativeCode;
use gpl_runtime::options::GameOptions;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalPosition, LogicalSize, PhysicalSize};
use winit::event::{DeviceEvent, DeviceId, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::window::{Fullscreen, Window, WindowId};

use crate::keyboard;
use crate::present::{self, Outcome, Presenter};
use gpl_runtime::pacing::Pacer;
use gpl_runtime::viewport::Viewport;

/// A game that ticks faster than this is not drawn after every tick.
const MIN_FRAME_INTERVAL: Duration = Duration::from_millis(6);
/// A game whose ticks are too slow for its pace still draws and takes input this often.
const MAX_CATCH_UP: Duration = Duration::from_millis(30);

const PIXELS_PER_NOTCH: f64 = 40.0;

pub fn connect() -> Result<EventLoop<Input>, Failure> {
    // winit's own message begins with a place in its source, which would tell a player nothing.
    EventLoop::with_user_event().with_any_thread(true).build().map_err(|error| {
        let error = error.to_string();
        no_window(error.split_once(": ").map_or(&*error, |(_, cause)| cause))
    })
}

fn no_window(cause: &str) -> Failure {
    let cause = cause.trim_end_matches('.');
    Failure::System(format!(
        "cannot open a window: {cause}\nTo run without a display, add --headless."
    ))
}

pub fn play(
    display: EventLoop<Input>,
    game: Game<NativeCode>,
    options: &GameOptions,
) -> Result<u8, Failure> {
    let now = Instant::now();
    let pacer = Pacer::new(game.settings.tick_interval, now);
    let mut player = Player {
        game,
        options,
        pacer,
        screen: None,
        failure: None,
        is_stale: true,
        next_frame: now,
        has_focus: true,
        is_fullscreen: false,
        scrolled: 0.0,
        is_wheel_release: false,
    };
    if !player.game.is_over()
        && let Err(error) = display.run_app(&mut player)
    {
        player.failure = Some(Failure::System(format!("the window was lost: {error}")));
    }
    let status = player.game.finish()?;
    player.failure.map_or(Ok(status), Err)
}

struct Screen {
    presenter: Box<dyn Presenter>,
    window: Arc<Window>,
    /// Kept here because asking the window takes a round trip to the display server.
    size: PhysicalSize<u32>,
}

struct Player<'a> {
    game: Game<'a, NativeCode>,
    options: &'a GameOptions,
    pacer: Pacer,
    screen: Option<Screen>,
    failure: Option<Failure>,
    /// Whether anything has run since the last frame.
    is_stale: bool,
    next_frame: Instant,
    has_focus: bool,
    is_fullscreen: bool,
    /// The part of a notch that a touchpad has scrolled so far.
    scrolled: f64,
    is_wheel_release: bool,
}

impl ApplicationHandler<Input> for Player<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.open(event_loop) {
            Ok(screen) => self.screen = Some(screen),
            Err(error) => self.fail(no_window(&error.to_string())),
        }
        self.pacer = Pacer::new(self.game.settings.tick_interval, Instant::now());
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        match event {
            WindowEvent::CloseRequested => self.game.quit(),
            WindowEvent::Destroyed => {
                self.screen = None;
                self.game.quit();
            }
            WindowEvent::Resized(size) => screen.size = size,
            WindowEvent::RedrawRequested => self.show(),
            event => {
                let size = screen.size;
                self.translate(event, size).into_iter().for_each(|input| self.deliver(input));
            }
        }
    }

    /// Under VNC, X11 has the wheel as buttons 4 to 7, and winit reports each release as a notch too.
    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.is_wheel_release =
            matches!(event, DeviceEvent::Button { button: 4..=7, state } if !state.is_pressed());
    }

    /// From a gamepad, which the system reports to every program alike.
    fn user_event(&mut self, _: &ActiveEventLoop, input: Input) {
        if self.has_focus {
            self.deliver(input);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !self.game.is_over() {
            event_loop.set_control_flow(if self.options.unpaced {
                self.race()
            } else {
                self.keep_pace()
            });
        }
        if self.game.is_over() {
            event_loop.exit();
        }
        if let Some(screen) =
            self.screen.as_ref().filter(|_| self.is_fullscreen != self.game.wants_fullscreen())
        {
            self.is_fullscreen = !self.is_fullscreen;
            screen
                .window
                .set_fullscreen(self.is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go before the connection to the display does.
        self.screen = None;
    }
}

impl Player<'_> {
    fn open(&self, event_loop: &ActiveEventLoop) -> Outcome<Screen> {
        let settings = &self.game.settings;
        // X11 has 16 bits for a position, and cannot carry a NUL in a title.
        let on_desktop = |coordinate: i32| coordinate.clamp(-8192, 8192);
        let attributes = Window::default_attributes()
            .with_title(
                settings.title.chars().filter(|c| !c.is_control()).take(500).collect::<String>(),
            )
            .with_position(LogicalPosition::new(
                on_desktop(settings.position.0),
                on_desktop(settings.position.1),
            ))
            .with_inner_size(LogicalSize::new(settings.width, settings.height));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let presenter = present::open(&window, settings, self.options)?;
        Ok(Screen { presenter, size: window.inner_size(), window })
    }

    fn translate(&mut self, event: WindowEvent, size: PhysicalSize<u32>) -> Vec<Input> {
        let settings = &self.game.settings;
        let input = match event {
            // A synthetic press is a key that was already down when the window got the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                return keyboard::translate(&event);
            }
            WindowEvent::Focused(has_focus) => {
                self.has_focus = has_focus;
                (!has_focus).then_some(Input::Blur)
            }
            WindowEvent::CursorMoved { position, .. } => {
                let (x, y) = Viewport::new(size.into(), (settings.width, settings.height))
                    .to_game(position.into(), settings.is_y_down);
                Some(Input::Move(x, y))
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

    fn deliver(&mut self, input: Input) {
        self.game.deliver(input);
        self.is_stale = true;
    }

    fn race(&mut self) -> ControlFlow {
        self.game.tick();
        self.show();
        ControlFlow::Poll
    }

    /// Runs the ticks that are due, and says how long to sleep.
    fn keep_pace(&mut self) -> ControlFlow {
        let woken = Instant::now();
        while !self.game.is_over() && woken.elapsed() < MAX_CATCH_UP && self.pacer.take_tick(woken)
        {
            self.game.tick();
            self.is_stale = true;
        }
        if self.is_stale && woken < self.next_frame {
            return ControlFlow::WaitUntil(self.next_frame.min(self.pacer.next_tick));
        }
        if let Some(screen) = self.screen.as_ref().filter(|_| self.is_stale) {
            screen.window.request_redraw();
            (self.is_stale, self.next_frame) = (false, woken + MIN_FRAME_INTERVAL);
        }
        ControlFlow::WaitUntil(self.pacer.next_tick)
    }

    fn show(&mut self) {
        let Some(screen) =
            self.screen.as_mut().filter(|screen| screen.size.width.min(screen.size.height) > 0)
        else {
            return;
        };
        if !self.options.unpaced {
            screen.window.pre_present_notify();
        }
        if let Err(error) = screen.presenter.present(self.game.draw(), screen.size) {
            self.fail(Failure::System(format!("cannot draw in the window: {error}")));
        }
    }

    fn fail(&mut self, failure: Failure) {
        self.failure = Some(failure);
        self.game.quit();
    }
}

fn button_called(button: MouseButton) -> Option<Key> {
    Key::called(match button {
        MouseButton::Left => "leftmouse",
        MouseButton::Middle => "middlemouse",
        MouseButton::Right => "rightmouse",
        _ => return None,
    })
}
