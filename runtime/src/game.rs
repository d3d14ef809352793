//! The life of a game: start-up, events, ticks and the ending.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

use crate::draw::{Canvas, Painter};
use crate::input::{Button, Event, Input, Key};
use crate::manifest::{BlockId, Manifest};
use crate::options::{GameOptions, Moment};
use crate::replay::Replay;
use crate::settings::{MOUSE_VARIABLES, Settings};
use crate::symbols::SymbolTable;
use crate::value::{Type, Value};
use crate::world::{Ending, World};

/// A program's blocks, interpreted or native. Both methods return early when the game is ending.
pub trait Code {
    /// Runs a block that has no parameter.
    fn run(&mut self, world: &mut World, block: BlockId);

    /// Runs each object's animation block, in the order as it is now.
    fn animate(&mut self, world: &mut World);
}

/// What stops a game from starting or from writing its results.
pub enum Failure {
    /// A mistake in the command line, or in a file that it names.
    Usage(String),
    System(String),
}

impl Failure {
    /// Prints the message, and returns the status to exit with.
    pub fn report(self) -> u8 {
        let (message, status) = match self {
            Failure::Usage(message) => (message, 2),
            Failure::System(message) => (message, 1),
        };
        // If errors cannot be written, there is nowhere to say so.
        let _ = writeln!(io::stderr(), "error: {message}");
        status
    }
}

pub struct Game<'a, C> {
    pub settings: Settings,
    world: World<'a>,
    code: C,
    options: &'a GameOptions,
    replay: Replay,
    painter: Painter,
    ticks: u64,
    pointer: (i32, i32),
    is_held: [bool; Button::ALL.len()],
}

impl<'a, C: Code> Game<'a, C> {
    /// Runs everything that comes before the first tick. `home` is the game's own folder.
    pub fn start(
        manifest: &'a Manifest,
        mut code: C,
        options: &'a GameOptions,
        home: PathBuf,
    ) -> Result<Game<'a, C>, Failure> {
        let replay = options.input.as_deref().map(Replay::read).transpose();
        let replay = replay.map_err(Failure::Usage)?.unwrap_or_default();
        let seed = options.seed.or(replay.seed).unwrap_or_else(seed_from_clock);
        let mut world = World::new(manifest, seed, options.error_format, home);
        code.run(&mut world, BlockId::DECLARATIONS);
        let settings = Settings::read(manifest, &world.memory);
        let painter = Painter::new(&settings);
        let (ticks, pointer, is_held) = Default::default();
        let mut game =
            Game { settings, world, code, options, replay, painter, ticks, pointer, is_held };
        game.dump_symbols(Moment::Start);
        game.fire(Event::Initialization);
        if options.stdin {
            game.deliver_standard_input();
        }
        Ok(game)
    }

    pub fn is_over(&self) -> bool {
        self.world.ending.is_some()
            || self.options.frames.is_some_and(|frames| self.ticks >= frames)
    }

    pub fn quit(&mut self) {
        self.world.ending.get_or_insert(Ending::Quit);
    }

    pub fn deliver(&mut self, input: Input) {
        if self.world.ending.is_some() {
            return;
        }
        let event = match input {
            Input::Key(Key::QUIT) => return self.quit(),
            Input::Key(key) => return self.fire(Event::Key(key)),
            Input::Press(button) => {
                self.is_held[button as usize] = true;
                Event::ButtonDown(button)
            }
            Input::Release(button) => {
                self.is_held[button as usize] = false;
                Event::ButtonUp(button)
            }
            Input::Move(x, y) => {
                self.pointer = (x, y);
                if self.is_held.contains(&true) { Event::MouseDrag } else { Event::MouseMove }
            }
        };
        self.publish_pointer();
        self.fire(event);
    }

    pub fn tick(&mut self) {
        self.ticks += 1;
        while let Some(input) = self.replay.next_due(self.ticks) {
            self.deliver(input);
        }
        if self.world.ending.is_none() {
            self.code.animate(&mut self.world);
        }
        self.settle();
    }

    pub fn draw(&mut self) -> &Canvas {
        self.painter.paint(&mut self.world)
    }

    /// Ticks until the game is over, or until nobody is left to read what it prints.
    pub fn run_headless(mut self) -> Result<u8, Failure> {
        while !self.is_over() && self.world.console.failure().is_none() {
            self.tick();
        }
        self.finish()
    }

    /// Runs everything that comes after the last tick, and returns the exit status.
    pub fn finish(mut self) -> Result<u8, Failure> {
        let first_ending = self.world.ending.take();
        self.run_blocks(Event::Termination);
        let mut exit_status = 0;
        if let Some(Ending::Exit { status, line }) = self.world.ending.or(first_ending) {
            self.world.console.write(|output| writeln!(output, "gpl[{line}]: exit({status})"));
            exit_status = status as u8;
        }
        self.dump_symbols(Moment::End);
        let saved = self.save_pictures();
        self.world.console.flush();
        self.world.console.report_counts();
        match self.world.console.failure() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::System(format!("cannot write to standard output: {error}")))
            }
            _ => saved.map(|()| exit_status),
        }
    }

    fn fire(&mut self, event: Event) {
        self.run_blocks(event);
        self.settle();
    }

    fn run_blocks(&mut self, event: Event) {
        for block in self.world.manifest.events.get(&event).into_iter().flatten() {
            if self.world.ending.is_none() {
                self.code.run(&mut self.world, *block);
            }
        }
    }

    /// Completes an event or a tick, unless the ending has abandoned it.
    fn settle(&mut self) {
        if self.world.ending.is_none() {
            self.world.measure();
        }
        self.world.console.flush();
    }

    fn deliver_standard_input(&mut self) {
        let mut bytes = io::stdin().lock().bytes();
        while self.world.ending.is_none()
            && let Some(Ok(byte)) = bytes.next()
        {
            if let Some(key) = Key::from_byte(byte) {
                self.deliver(Input::Key(key));
            }
        }
    }

    fn publish_pointer(&mut self) {
        let World { manifest, memory, .. } = &mut self.world;
        for (name, coordinate) in MOUSE_VARIABLES.into_iter().zip([self.pointer.0, self.pointer.1])
        {
            if let Some(table) =
                manifest.variable(name).filter(|table| memory.ty(*table) == Type::Int)
            {
                memory.set(table, 0, Value::Int(coordinate));
            }
        }
    }

    fn dump_symbols(&mut self, moment: Moment) {
        if self.options.dump_symbols.contains(&moment) {
            let World { manifest, memory, groups, console, .. } = &mut self.world;
            console.write(|output| SymbolTable::new(manifest, memory, groups).write(output));
        }
    }

    fn save_pictures(&mut self) -> Result<(), Failure> {
        let GameOptions { screenshot, dump_pixels, .. } = self.options;
        if screenshot.is_none() && dump_pixels.is_none() {
            return Ok(());
        }
        self.world.measure();
        let canvas = self.draw();
        let rgb = canvas.to_rgb();
        if let Some(path) = screenshot {
            let mut png = Vec::new();
            PngEncoder::new(&mut png)
                .write_image(&rgb, canvas.width, canvas.height, ExtendedColorType::Rgb8)
                .expect("any window fits in a PNG");
            save(path, &png)?;
        }
        dump_pixels.as_ref().map_or(Ok(()), |path| save(path, &rgb))
    }
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    std::fs::write(path, bytes)
        .map_err(|error| Failure::System(format!("cannot write {}: {error}", path.display())))
}

fn seed_from_clock() -> u32 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(1, |time| time.as_micros() as u32)
}
