//! The thread that makes every call to the display for the game.
//!
//! It shows one frame while the game makes the next. And since the game's thread never calls the
//! display, it can always end in good order when that is lost.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use gpl_runtime::draw::Canvas;
use gpl_runtime::game::Failure;
use gpl_runtime::options::GameOptions;
use gpl_runtime::world::Settings;
use winit::dpi::PhysicalSize;
use winit::event_loop::EventLoopProxy;
use winit::window::{Fullscreen, Window};

use crate::closing;
use crate::present::{self, Presenter};
use crate::session::News;
use crate::window::{Request, no_window};

/// What the game asks of the display.
pub enum Job {
    /// Opens the window, or changes it to suit the settings.
    Open(Settings),
    /// Gets ready to show pictures in the window that has been opened.
    Attach(Arc<Window>, Settings),
    RequestRedraw,
    /// Shows a picture in a window of this size, and then gives it back.
    Show(Canvas, PhysicalSize<u32>),
    /// With `None` it changes to the other state.
    SetFullscreen(Option<bool>),
    HidePointer(bool),
}

/// The game's end of the thread. The window closes when this is dropped.
pub struct Screen {
    jobs: Sender<Job>,
    /// The canvas that is not being drawn on arrives here, once it has been shown.
    pub spare: Receiver<Canvas>,
}

impl Screen {
    pub fn start(
        window: EventLoopProxy<Request>,
        game: Sender<News>,
        options: GameOptions,
    ) -> Screen {
        let ((jobs, to_do), (shown, spare)) = (mpsc::channel(), mpsc::channel());
        let _ = shown.send(Canvas::default());
        let requests = window.clone();
        let work = std::thread::spawn(move || {
            closing::while_serving(|| {
                let mut worker = Worker { requests, game, shown, options, attached: None };
                // After a failure the surface is left alone, since its display may be gone.
                to_do
                    .iter()
                    .try_for_each(|job| worker.carry_out(job))
                    .map_err(|failure| closing::give_up(failure))
            })
        });
        // The surface has to go before the connection to the display does, and so has all that a graphics
        // driver keeps for a thread, which goes only as that ends.
        std::thread::spawn(move || {
            let _ = work.join();
            let _ = window.send_event(Request::Close);
        });
        Screen { jobs, spare }
    }

    /// Sending cannot fail, since the thread outlives this.
    pub fn ask(&self, job: Job) {
        let _ = self.jobs.send(job);
    }
}

/// What it sends is lost only when the game is over.
struct Worker {
    requests: EventLoopProxy<Request>,
    game: Sender<News>,
    shown: Sender<Canvas>,
    options: GameOptions,
    attached: Option<(Box<dyn Presenter>, Arc<Window>)>,
}

impl Worker {
    fn carry_out(&mut self, job: Job) -> Result<(), Failure> {
        match (job, &mut self.attached) {
            (Job::Open(settings), _) => _ = self.requests.send_event(Request::Open(settings)),
            (Job::Attach(window, settings), _) => self.attach(window, &settings)?,
            (Job::Show(canvas, size), Some((presenter, window))) => {
                if !self.options.unpaced {
                    window.pre_present_notify();
                }
                presenter.present(&canvas, size).map_err(|error| {
                    Failure::System(format!("cannot draw in the window: {error}"))
                })?;
                let _ = self.shown.send(canvas);
                let _ = self.requests.send_event(Request::Flush);
            }
            (Job::RequestRedraw, Some((_, window))) => window.request_redraw(),
            (Job::SetFullscreen(is_wanted), Some((_, window))) => {
                let is_wanted = is_wanted.unwrap_or_else(|| window.fullscreen().is_none());
                window.set_fullscreen(is_wanted.then_some(Fullscreen::Borderless(None)))
            }
            (Job::HidePointer(is_hidden), Some((_, window))) => {
                window.set_cursor_visible(!is_hidden)
            }
            (_, None) => {}
        }
        Ok(())
    }

    fn attach(&mut self, window: Arc<Window>, settings: &Settings) -> Result<(), Failure> {
        // One window cannot have two presenters at once.
        self.attached = None;
        let presenter = present::open(&window, settings, &self.options)
            .map_err(|error| no_window(&error.to_string()))?;
        let rate = window.current_monitor().and_then(|display| display.refresh_rate_millihertz());
        let _ = self.game.send(News::Attached(rate));
        self.attached = Some((presenter, window));
        Ok(())
    }
}
