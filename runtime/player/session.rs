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
use gpl_runtime::shutdown;
use gpl_runtime::system::pacing::{Pacer, interval_on};
use winit::dpi::PhysicalSize;
use winit::window::Window;

use crate::screen::{Job, Screen};

/// A game whose ticks are too slow for its pace still draws and takes input this often.
const MAX_CATCH_UP: Duration = Duration::from_millis(30);

/// What the window tells the game.
pub enum News {
    Opened(Arc<Window>, PhysicalSize<u32>),
    /// Pictures can be shown, on a display with this rate in thousandths of a hertz.
    Attached(Option<u32>),
    Resized(PhysicalSize<u32>),
    Redraw,
    Input(Input),
    ToggleFullscreen,
    #[cfg(unix)]
    Patch(gpl_abi::native::Patch, std::sync::mpsc::Sender<()>),
    Close,
}

pub struct Link {
    pub screen: Screen,
    pub news: Receiver<News>,
}

pub fn play(link: Link, game: Game<NativeCode>, options: &GameOptions) -> Result<u8, Failure> {
    let mut session = Session {
        #[cfg(unix)]
        edited: crate::patches::Edited::new(game.stack_bytes()),
        pacer: Pacer::new(game.settings.tick_interval, Instant::now()),
        game,
        link,
        options,
        size: None,
        is_fullscreen: false,
        hides_pointer: false,
        requested: None,
    };
    session.run();
    // The rest of the session, which may hold the game's code, stays until the game has finished.
    drop(session.link);
    session.game.finish()
}

struct Session<'a> {
    link: Link,
    game: Game<'a, NativeCode>,
    options: &'a GameOptions,
    pacer: Pacer,
    /// The window's, while pictures can be shown in it.
    size: Option<PhysicalSize<u32>>,
    /// What the game last asked for. The player may have chosen otherwise since.
    is_fullscreen: bool,
    hides_pointer: bool,
    /// The fingerprint of the picture that was last asked for or shown.
    requested: Option<u64>,
    #[cfg(unix)]
    edited: crate::patches::Edited,
}

impl Session<'_> {
    fn run(&mut self) {
        if !self.game.is_over() {
            self.link.screen.ask(Job::Open(self.game.settings.clone()));
        }
        // The game's time starts when it can be seen.
        let mut is_attached = false;
        while !self.game.is_over() && !is_attached {
            let news = self.link.news.recv().unwrap_or(News::Close);
            is_attached = matches!(news, News::Attached(_));
            self.hear(news);
        }
        while !self.game.is_over() {
            let wake_at = if self.options.unpaced { self.race() } else { self.keep_pace() };
            self.follow_wishes();
            if self.game.is_over() {
                break;
            }
            match self.link.news.recv_timeout(wake_at.saturating_duration_since(Instant::now())) {
                Ok(first) => self.hear(first),
                Err(RecvTimeoutError::Disconnected) => self.game.quit(),
                Err(RecvTimeoutError::Timeout) => {}
            }
            while let Ok(news) = self.link.news.try_recv() {
                self.hear(news);
            }
        }
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Opened(window, size) => {
                (self.size, self.requested) = (Some(size), None);
                self.link.screen.ask(Job::Attach(window, self.game.settings.clone()))
            }
            News::Attached(display_rate) => {
                let interval = interval_on(display_rate, self.game.settings.tick_interval);
                self.pacer = Pacer::new(interval, Instant::now());
            }
            News::Resized(size) => {
                (self.size, self.requested) = (self.size.and(Some(size)), None);
                self.pacer.note_input();
            }
            News::Redraw => {
                // The game may have gone on since this was asked for.
                self.requested = Some(self.game.fingerprint());
                self.show()
            }
            News::Input(input) => {
                self.game.hear(input);
                self.pacer.note_input();
            }
            #[cfg(unix)]
            News::Patch(patch, _receipt) => self.reload(&patch),
            News::ToggleFullscreen => self.link.screen.ask(Job::SetFullscreen(None)),
            News::Close => self.game.quit(),
        }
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
            self.size = None;
            self.link.screen.ask(Job::Open(self.game.settings.clone()));
        }
    }

    fn race(&mut self) -> Instant {
        self.game.tick();
        self.show();
        Instant::now()
    }

    /// Runs the ticks that are due, and says until when to sleep.
    fn keep_pace(&mut self) -> Instant {
        let woken = Instant::now();
        while !self.game.is_over() && woken.elapsed() < MAX_CATCH_UP && self.pacer.take_tick(woken)
        {
            self.game.tick();
        }
        if self.pacer.take_frame(woken) {
            let fingerprint = Some(self.game.fingerprint());
            if std::mem::replace(&mut self.requested, fingerprint) != fingerprint {
                self.link.screen.ask(Job::RequestRedraw);
            }
        }
        self.pacer.next_waking(woken)
    }

    fn follow_wishes(&mut self) {
        let is_fullscreen = self.game.wants_fullscreen();
        let hides_pointer = self.game.hides_pointer();
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen {
            self.link.screen.ask(Job::SetFullscreen(Some(is_fullscreen)));
        }
        if std::mem::replace(&mut self.hides_pointer, hides_pointer) != hides_pointer {
            self.link.screen.ask(Job::HidePointer(hides_pointer));
        }
    }

    fn show(&mut self) {
        let Some(size) = self.size.filter(|size| size.width.min(size.height) > 0) else { return };
        self.game.draw();
        // A display that is lost never gives the last picture back.
        while !shutdown::is_requested() {
            if let Ok(spare) = self.link.screen.spare.recv_timeout(MAX_CATCH_UP) {
                return self.link.screen.ask(Job::Show(self.game.exchange_picture(spare), size));
            }
        }
    }
}
