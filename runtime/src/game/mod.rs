//! The life of a game: start-up, events, ticks and the ending.

mod clip;
mod player_data;
mod rehearsals;
mod reloading;
mod results;
mod saving;
mod symbols;

use std::io::{self, BufReader, Read, Write};

use gpl_abi::fault::Fault;
use gpl_abi::manifest::{FunctionId, Manifest};
use gpl_abi::settings::MOUSE_VARIABLES;
use gpl_abi::value::{Type, Value};

use crate::draw::{self, Canvas, Painter};
use crate::host::Host;
use crate::input::replay::{self, Recorder, Replay};
use crate::input::{Event, Input, Key};
use crate::media::sound::Sound;
use crate::options::{GameOptions, Moment};
use crate::save::format::State;
use crate::world::profile::Profile;
use crate::world::{Ending, Session, Settings, World};
use clip::Clip;
use player_data::{start_recording, take_player_data};
use results::cannot_write;

pub use crate::host::Failure;
pub use crate::world::Code;

/// A cutscene that never ends is skipped no further than this, which is about two hours.
const MAX_SKIPPED_TICKS: u32 = 200_000;

fn handles_ticks(manifest: &Manifest) -> bool {
    [Event::Tick, Event::Draw].iter().any(|event| manifest.events.contains_key(event))
}

pub struct Game<'a, C> {
    pub settings: Settings,
    world: World<'a>,
    code: C,
    options: &'a GameOptions,
    replay: Replay,
    recorder: Option<Recorder>,
    clip: Option<Clip>,
    painter: Painter,
    /// Until the declarations have all run, no block can, since the globals that it uses may not exist.
    is_declared: bool,
    /// Whether the program has an `on tick` or an `on draw`.
    handles_ticks: bool,
    /// The ticks that have been played. Unlike the world's own count, a restore does not turn it back.
    clock: u64,
    restore_count: u64,
    host: &'a dyn Host,
    /// The constants for the scene that was saved in last.
    constants: Option<State>,
}

impl<'a, C: Code> Game<'a, C> {
    /// Runs everything that comes before the first tick.
    pub fn start(
        manifest: &'a Manifest,
        mut code: C,
        options: &'a GameOptions,
        host: &'a dyn Host,
    ) -> Result<Game<'a, C>, Failure> {
        let replay =
            options.input.as_deref().map(|path| Replay::read(host.files(), path)).transpose();
        let mut replay = replay.map_err(Failure::Usage)?.unwrap_or_default();
        let seed = options.seed.or(replay.seed).unwrap_or_else(|| host.fresh_seed());
        let data_folder = options.data_dir.clone().or_else(|| host.files().data_folder());
        let mut world =
            World::new(manifest, seed, Session::new(manifest, options, host, data_folder));
        world.session.sound = Sound::new(Some(host));
        world.session.date = replay.date.unwrap_or(world.session.date);
        take_player_data(&mut world, replay.data.take(), options)?;
        let recorder = options
            .record
            .as_deref()
            .map(|path| start_recording(path, &mut world, options))
            .transpose()?;
        if let Some(path) = &options.dump_sound {
            world
                .session
                .sound
                .output
                .record_to(host.files(), path)
                .map_err(|error| cannot_write(path, error))?;
        }
        world.session.profile = options.profile.then(Profile::default);
        // With a save to start from, this first world only tells what the window is like.
        world.session.console.is_muted = options.restore.is_some();
        code.run(&mut world, FunctionId::DECLARATIONS);
        world.session.console.is_muted = false;
        let settings = world.fix_settings();
        let is_declared = world.ending().is_none();
        let painter = Painter::new(&settings);
        let start_clip = |path| {
            Clip::create(host, path, settings.width, settings.height)
                .map_err(|error| cannot_write(path, error))
        };
        let clip = options.gif.as_deref().map(start_clip).transpose()?;
        let handles_ticks = handles_ticks(manifest);
        let mut game = Game {
            settings,
            world,
            code,
            options,
            replay,
            recorder,
            clip,
            painter,
            is_declared,
            handles_ticks,
            clock: 0,
            restore_count: 0,
            host,
            constants: None,
        };
        game.dump_symbols(Moment::Start);
        match &options.restore {
            Some(path) => game.start_from(path)?,
            None => game.begin(),
        }
        game.run_fresh_scripts();
        if options.stdin {
            game.deliver_keys(host.input());
            game.run_fresh_scripts();
        }
        Ok(game)
    }

    fn begin(&mut self) {
        self.world.story.checkpoints.are_kept = self.can_save();
        self.world.story.checkpoints.begin_new_game();
        self.run_blocks(Event::Initialization);
        if self.can_save() {
            self.world.watch_for_changes(&Default::default());
        }
        self.settle();
    }

    pub fn is_over(&self) -> bool {
        self.world.ending().is_some()
            || self.options.frames.is_some_and(|frames| self.clock >= frames)
            || self.host.is_quit_requested()
    }

    pub fn stack_bytes(&self) -> u64 {
        self.world.manifest.stack_bytes
    }

    pub fn wants_fullscreen(&self) -> bool {
        self.world.session.is_fullscreen
    }

    pub fn hides_pointer(&self) -> bool {
        self.world.story.is_pointer_hidden
    }

    /// For a game that may never be told that it has ended.
    pub fn write_stored_values(&mut self) {
        self.write_storage(true);
        self.world.session.console.flush();
    }

    pub fn quit(&mut self) {
        self.world.set_ending(self.world.ending().or(Some(Ending::Quit)));
    }

    /// What the player does counts for nothing while a recording is being replayed.
    pub fn hear(&mut self, input: Input) {
        if !self.replay.has_ending() {
            self.deliver(input);
        }
    }

    fn deliver(&mut self, input: Input) {
        if let Some(recorder) = self.recorder.as_mut().filter(|_| self.world.ending().is_none()) {
            recorder.note(self.clock + 1, &input);
        }
        if input == Input::Quit || input == Input::Down(Key::Q) && self.settings.quits_on_q {
            self.quit();
        }
        if self.world.ending().is_some() {
            return;
        }
        let events = self.world.session.controls.apply(&input);
        let started_before = self.world.story.scripts.started_count();
        if self.world.story.checkpoints.are_kept
            && !self.world.story.scripts.has_fresh()
            && events.iter().any(|event| self.world.manifest.starting_events.contains(event))
        {
            self.world.take_checkpoint();
        }
        if matches!(input, Input::Move(..) | Input::Wheel(_))
            || matches!(input, Input::Down(key) | Input::Up(key) if key.is_mouse_button())
        {
            publish_pointer(&mut self.world);
        }
        for event in events {
            if self.world.hears(event) {
                self.fire(event);
            }
        }
        self.world.session.controls.end_event();
        if matches!(input.split().1, Input::Down(_))
            && self.world.story.scripts.started_count() > started_before
        {
            self.world.story.checkpoints.grow_older();
        }
    }

    pub fn tick(&mut self) {
        while let Some(input) = self.replay.next_due(self.clock + 1) {
            self.deliver(input);
        }
        match self.world.ending() {
            Some(_) => return,
            None if self.world.story.is_skipping => self.skip(),
            None => self.step(),
        }
        if let Some(clip) = &mut self.clip {
            clip.add(self.settings.tick_interval, || self.painter.paint(&mut self.world));
        }
    }

    #[cold]
    fn skip(&mut self) {
        for _ in 0..MAX_SKIPPED_TICKS {
            if !self.world.story.is_skipping
                || self.world.story.is_paused
                || self.world.ending().is_some()
            {
                break;
            }
            self.step();
        }
        self.world.story.is_skipping = false;
        self.world.session.sound.unmute(self.world.manifest);
    }

    fn step(&mut self) {
        self.clock += 1;
        if let Some(recorder) = &mut self.recorder {
            recorder.begin(self.clock);
        }
        if self.world.story.is_paused {
            self.world.story.sketch.repeat_scenery();
            self.run_blocks(Event::PausedTick);
            self.world.run_fresh_scripts(&mut self.code);
        } else {
            self.advance_story();
        }
        if self.handles_ticks {
            self.world.run_draw_blocks(&mut self.code);
        }
        if self.world.ending().is_none() {
            self.world.story.sketch.end_tick();
        }
        self.world.story.checkpoints.end_tick();
        self.world.session.controls.end_tick();
        self.world.session.sound.advance(self.settings.tick_interval);
        self.settle();
    }

    #[inline]
    fn advance_story(&mut self) {
        self.world.story.ticks += 1;
        if self.world.story.scripts.count() > 0 {
            self.world.run_due_scripts(&mut self.code);
        }
        if self.world.ending().is_none() {
            self.world.story.heap.begin_animation(self.world.story.ticks);
            self.code.animate(&mut self.world);
            self.world.story.heap.end_animation();
        }
        if self.handles_ticks {
            self.run_blocks(Event::Tick);
        }
        if self.world.story.scripts.count() > 0 {
            self.world.run_fresh_scripts(&mut self.code);
        }
        self.world.story.sketch.end_scenery();
    }

    /// Returns a number that stays the same for as long as the picture does.
    pub fn fingerprint(&mut self) -> u64 {
        draw::fingerprint(&mut self.world) ^ self.restore_count
    }

    pub fn draw(&mut self) -> &Canvas {
        self.world.timed(None, |world| self.painter.paint(world))
    }

    /// Gives up the picture that was drawn last. The next is drawn on `spare`, whatever size that has.
    pub fn exchange_picture(&mut self, spare: Canvas) -> Canvas {
        self.painter.exchange(spare)
    }

    /// Ticks until the game is over, or until nobody is left to read what it prints.
    pub fn run_headless(mut self) -> Result<u8, Failure> {
        while !self.is_over() && self.world.session.console.failure().is_none() {
            self.tick();
            if self.options.profile {
                self.draw();
            }
        }
        self.finish()
    }

    /// Runs everything that comes after the last tick, and returns the exit status.
    pub fn finish(mut self) -> Result<u8, Failure> {
        let first_ending = self.world.set_ending(None);
        let mut kept = Ok(());
        if self.is_declared {
            self.save_last_requests();
            kept = self.save_for_flag();
            self.run_blocks(Event::Termination);
            self.save_last_requests();
        }
        self.report_unreached_assertions(first_ending);
        let exit_status = match self.world.ending().or(first_ending) {
            Some(Ending::Exit { status, line }) => {
                self.world
                    .session
                    .console
                    .write(|output| writeln!(output, "gpl[{line}]: exit({status})"));
                status as u8
            }
            Some(Ending::Fault) => 1,
            Some(Ending::Quit) | None => 0,
        };
        self.write_storage(true);
        self.dump_symbols(Moment::End);
        let saved = self.save_pictures().and(self.finish_recordings()).and(kept);
        self.world.session.console.flush();
        self.world.session.console.report_counts();
        self.print_profile();
        match self.world.session.console.failure() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::System(format!("cannot write to standard output: {error}")))
            }
            _ => saved.map(|()| exit_status),
        }
    }

    /// Reports each `assert` that a test never reached, unless a fault has ended the game already.
    fn report_unreached_assertions(&mut self, first_ending: Option<Ending>) {
        if !matches!(self.world.ending().or(first_ending), Some(Ending::Fault)) {
            for site in std::mem::take(&mut self.world.session.unreached_assertions) {
                self.world.fail(site, Fault::UnreachedAssertion);
            }
        }
    }

    fn fire(&mut self, event: Event) {
        self.run_blocks(event);
        self.settle();
    }

    fn run_fresh_scripts(&mut self) {
        self.world.run_fresh_scripts(&mut self.code);
        self.world.story.checkpoints.end_tick();
        self.settle();
    }

    fn run_blocks(&mut self, event: Event) {
        for block in self.world.manifest.events.get(&event).into_iter().flatten() {
            if self.world.ending().is_none() {
                self.code.run(&mut self.world, *block);
            }
        }
    }

    /// Completes an event or a tick, unless the ending has abandoned it.
    fn settle(&mut self) {
        self.world.story.sketch.renew_pen();
        if self.world.ending().is_none() {
            self.world.measure();
            self.world.note_changes();
            if !self.world.story.saves.requests.is_empty() {
                self.serve_requests();
            }
        }
        self.write_storage(false);
        self.world.session.console.flush();
    }

    fn write_storage(&mut self, is_last_chance: bool) {
        self.world.store_globals(is_last_chance);
        if let Err((site, fault)) = self.world.session.storage.write_if_due(is_last_chance) {
            self.world.report(site, fault);
        }
    }

    fn deliver_keys(&mut self, keys: Box<dyn Read>) {
        let mut bytes = BufReader::new(keys).bytes();
        while self.world.ending().is_none()
            && let Some(Ok(byte)) = bytes.next()
        {
            replay::tap(Key::from_byte(byte).as_slice())
                .into_iter()
                .for_each(|input| self.deliver(input));
        }
    }
}

fn publish_pointer(world: &mut World) {
    let memory = &mut world.story.heap.memory;
    let (x, y) = world.session.controls.pointer;
    for (name, coordinate) in MOUSE_VARIABLES.into_iter().zip([x, y]) {
        for table in world.manifest.variables(name) {
            if memory.ty(table) == Type::Int {
                memory.set(table, 0, Value::Int(coordinate));
            }
        }
    }
}
