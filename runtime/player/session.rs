//! The game's side of a window: it takes the player's input, ticks by the clock, and shows its picture.
//!
//! It has a thread of its own, so that the window still answers when a script never stops.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use gpl_runtime::game::{Failure, Game};
use gpl_runtime::input::Input;
use gpl_runtime::native::NativeCode;
use gpl_runtime::options::GameOptions;
use gpl_runtime::system::pacing::{Pacer, interval_on};
use winit::dpi::PhysicalSize;
use winit::event_loop::EventLoopProxy;
use winit::window::{Fullscreen, Window};

use crate::closing::while_showing;
use crate::present::{self, Presenter};
use crate::window::{Request, no_window};

/// A game whose ticks are too slow for its pace still draws and takes input this often.
const MAX_CATCH_UP: Duration = Duration::from_millis(30);

/// What the window tells the game.
pub enum News {
    Opened(Arc<Window>),
    Resized(PhysicalSize<u32>),
    Redraw,
    Input(Input),
    ToggleFullscreen,
    #[cfg(unix)]
    Patch(gpl_abi::native::Patch, std::sync::mpsc::Sender<()>),
    Close,
}

pub struct Link {
    pub requests: EventLoopProxy<Request>,
    pub news: Receiver<News>,
}

/// However the game stops, the window has to hear of it.
impl Drop for Link {
    fn drop(&mut self) {
        let _ = self.requests.send_event(Request::Close);
    }
}

pub fn play(link: Link, game: Game<NativeCode>, options: &GameOptions) -> Result<u8, Failure> {
    #[cfg(unix)]
    let stack_bytes = game.stack_bytes();
    let pacer = Pacer::new(game.settings.tick_interval, Instant::now());
    let mut session = Session {
        game,
        link: &link,
        options,
        pacer,
        screen: None,

        requested: None,
        #[cfg(unix)]
        edited: crate::patches::Edited::new(stack_bytes),
    };
    let outcome = session.run();
    // The surface has to go before the connection to the display does.
    while_showing(&raw mut session.game, || drop(session.screen));
    // The rest of the session, which may hold the game's code, stays until the game has finished.
    let _ = link.requests.send_event(Request::Close);
    let status = session.game.finish()?;
    outcome.map(|()| status)
}

struct Screen {
    presenter: Box<dyn Presenter>,
    window: Arc<Window>,
    /// Kept here because asking the window takes a round trip to the display server.
    size: PhysicalSize<u32>,
    /// What the game last asked for. The player may have chosen otherwise since.
    is_fullscreen: bool,
    hides_pointer: bool,
}

impl Screen {
    fn set_fullscreen(&self, is_wanted: bool) {
        self.window.set_fullscreen(is_wanted.then_some(Fullscreen::Borderless(None)));
    }
}

struct Session<'a, 'link> {
    link: &'link Link,
    game: Game<'a, NativeCode>,
    options: &'a GameOptions,
    pacer: Pacer,
    screen: Option<Screen>,

    /// The fingerprint of the picture that was last asked for or shown.
    requested: Option<u64>,
    #[cfg(unix)]
    edited: crate::patches::Edited,
}

impl Session<'_, '_> {
    fn run(&mut self) -> Result<(), Failure> {
        let link = self.link;
        if !self.game.is_over() {
            let _ = link.requests.send_event(Request::Open(self.game.settings.clone()));
            self.hear(link.news.recv().unwrap_or(News::Close))?;
        }
        while !self.game.is_over() {
            let wake_at = if self.options.unpaced { self.race()? } else { self.keep_pace() };
            self.follow_wishes();
            if self.game.is_over() {
                break;
            }
            match link.news.recv_timeout(wake_at.saturating_duration_since(Instant::now())) {
                Ok(first) => self.hear(first)?,
                Err(RecvTimeoutError::Disconnected) => self.game.quit(),
                Err(RecvTimeoutError::Timeout) => {}
            }
            link.news.try_iter().try_for_each(|news| self.hear(news))?;
        }
        Ok(())
    }

    fn hear(&mut self, news: News) -> Result<(), Failure> {
        match news {
            News::Opened(window) => while_showing(&raw mut self.game, || self.open(window))?,
            News::Resized(size) => {
                self.screen.iter_mut().for_each(|screen| screen.size = size);
                self.requested = None;
                self.pacer.note_input();
            }
            News::Redraw => {
                // The game may have gone on since this was asked for.
                self.requested = Some(self.game.fingerprint());
                self.show()?
            }
            News::Input(input) => {
                self.game.hear(input);
                self.pacer.note_input();
            }
            #[cfg(unix)]
            News::Patch(patch, _receipt) => self.reload(&patch),
            News::ToggleFullscreen => {
                if let Some(screen) = &self.screen {
                    while_showing(&raw mut self.game, || {
                        screen.set_fullscreen(screen.window.fullscreen().is_none())
                    });
                }
            }
            News::Close => self.game.quit(),
        }
        Ok(())
    }

    fn open(&mut self, window: Arc<Window>) -> Result<(), Failure> {
        // One window cannot have two presenters at once.
        let old = self.screen.take().map(|old| (old.is_fullscreen, old.hides_pointer));
        let (is_fullscreen, hides_pointer) = old.unwrap_or_default();
        let presenter = present::open(&window, &self.game.settings, self.options)
            .map_err(|error| no_window(&error.to_string()))?;
        let display_rate =
            window.current_monitor().and_then(|display| display.refresh_rate_millihertz());
        self.screen = Some(Screen {
            presenter,
            size: window.inner_size(),
            window,
            is_fullscreen,
            hides_pointer,
        });
        self.pacer =
            Pacer::new(interval_on(display_rate, self.game.settings.tick_interval), Instant::now());
        self.requested = None;
        Ok(())
    }

    #[cfg(unix)]
    fn reload(&mut self, patch: &gpl_abi::native::Patch) {
        let old = self.game.settings.clone();
        if let Err(reason) = self.edited.apply(patch, &mut self.game) {
            Failure::System(format!("the old code goes on, since {reason}")).report();
        }
        self.pacer.note_input();
        if self.game.settings != old {
            // Nothing is shown until there is a presenter for the new size.
            self.screen.iter_mut().for_each(|screen| screen.size = PhysicalSize::default());
            let _ = self.link.requests.send_event(Request::Open(self.game.settings.clone()));
        }
    }

    fn race(&mut self) -> Result<Instant, Failure> {
        self.game.tick();
        self.show().map(|()| Instant::now())
    }

    /// Runs the ticks that are due, and says until when to sleep.
    fn keep_pace(&mut self) -> Instant {
        let woken = Instant::now();
        while !self.game.is_over() && woken.elapsed() < MAX_CATCH_UP && self.pacer.take_tick(woken)
        {
            self.game.tick();
        }
        if self.pacer.take_frame(woken)
            && let Some(screen) = &self.screen
        {
            let fingerprint = Some(self.game.fingerprint());
            if std::mem::replace(&mut self.requested, fingerprint) != fingerprint {
                while_showing(&raw mut self.game, || screen.window.request_redraw());
            }
        }
        self.pacer.next_waking(woken)
    }

    fn follow_wishes(&mut self) {
        let Some(screen) = &mut self.screen else { return };
        let is_fullscreen = self.game.wants_fullscreen();
        let hides_pointer = self.game.hides_pointer();
        if std::mem::replace(&mut screen.is_fullscreen, is_fullscreen) != is_fullscreen {
            while_showing(&raw mut self.game, || screen.set_fullscreen(is_fullscreen));
        }
        if std::mem::replace(&mut screen.hides_pointer, hides_pointer) != hides_pointer {
            while_showing(&raw mut self.game, || screen.window.set_cursor_visible(!hides_pointer));
        }
    }

    fn show(&mut self) -> Result<(), Failure> {
        let Some(screen) =
            self.screen.as_mut().filter(|screen| screen.size.width.min(screen.size.height) > 0)
        else {
            return Ok(());
        };
        let game = &raw mut self.game;
        let canvas = self.game.draw();
        let presented = while_showing(game, || {
            if !self.options.unpaced {
                screen.window.pre_present_notify();
            }
            screen.presenter.present(canvas, screen.size)
        });
        let _ = self.link.requests.send_event(Request::Flush);
        presented.map_err(|error| Failure::System(format!("cannot draw in the window: {error}")))
    }
}
