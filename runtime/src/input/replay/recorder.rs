//! Writes the file for `--record`.
//!
//! It is a whole input file at every moment, with a last line that quits at the tick that the game has
//! reached. So it is all there after a crash or a kill.

use std::fmt::Write as _;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use base64::prelude::*;

use super::PlayerData;
use crate::host::{Files, OutputFile};
use crate::input::{AXES, Input, Key};

/// Recordings have to keep replaying, so a line can never change its meaning without a new one.
pub const VERSION: u32 = 1;

pub struct Recorder {
    /// After an error nothing more is written.
    file: io::Result<Box<dyn OutputFile>>,
    /// Where the last line starts.
    end: u64,
}

impl Recorder {
    pub fn create(
        files: &dyn Files,
        path: &Path,
        seed: u32,
        date: Option<i32>,
        data: &PlayerData,
    ) -> io::Result<Recorder> {
        let mut head = format!("recording {VERSION}\nseed {seed}\n");
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        if let Some(date) = date {
            let _ = writeln!(
                head,
                "date {:04}-{:02}-{:02}",
                date / 10_000,
                date / 100 % 100,
                date % 100
            );
        }
        if !data.language.is_empty() {
            let _ = writeln!(head, "language {}", quoted(&data.language));
        }
        for (name, value) in &data.stored {
            let _ = writeln!(head, "stored {} {}", quoted(name), quoted(value));
        }
        for (file, bytes) in &data.saves {
            let _ = writeln!(head, "save {} \"{}\"", quoted(file), BASE64_STANDARD.encode(bytes));
        }
        let mut recorder = Recorder { file: Ok(files.create(path)?), end: 0 };
        recorder.write(&head, 1);
        recorder.file.map(|file| Recorder { file: Ok(file), end: head.len() as u64 })
    }

    /// `tick` is the next one.
    pub fn note(&mut self, tick: u64, input: &Input) {
        if *input != Input::Quit {
            self.write(&format!("{tick} {}\n", action(input)), tick);
        }
    }

    /// Comes before a tick, so that the replay of a tick that never ended gets that far too.
    pub fn begin(&mut self, tick: u64) {
        self.write("", tick + 1);
    }

    fn write(&mut self, lines: &str, next_tick: u64) {
        let Ok(file) = &mut self.file else { return };
        let text = format!("{lines}{next_tick} quit\n");
        match file.seek(SeekFrom::Start(self.end)).and_then(|_| file.write_all(text.as_bytes())) {
            Ok(()) => self.end += lines.len() as u64,
            Err(error) => self.file = Err(error),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.file.map(drop)
    }
}

fn action(input: &Input) -> String {
    // Without `only`, a letter would bring its usual position with it.
    let key =
        |key: &Key| format!("{}{}", key.short_name(), key.usual_position().map_or("", |_| " only"));
    match input {
        Input::Down(pressed) => format!("down {}", key(pressed)),
        Input::Up(released) => format!("up {}", key(released)),
        Input::Move(x, y) => format!("move {x} {y}"),
        Input::Wheel(notches) => format!("wheel {notches}"),
        Input::Text(text) => format!("text \"{text}\""),
        Input::Axis(axis, position) => format!("axis {} {position}", AXES[*axis]),
        Input::OnPad(pad, input) => format!("pad {} {}", pad + 1, action(input)),
        Input::Plug(pad, true) => format!("pad {} plug", pad + 1),
        Input::Plug(pad, false) => format!("pad {} unplug", pad + 1),
        Input::Blur => "blur".into(),
        Input::Quit => "quit".into(),
    }
}
