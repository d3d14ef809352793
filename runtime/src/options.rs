//! The flags that every game takes, and that `gplc run` and `gplc interpret` take on its behalf.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Deserialize;

pub use gpl_abi::ErrorFormat;

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Game flags")]
pub struct GameOptions {
    /// Seed for `random` [default: the time]
    #[arg(short, long, value_name = "N", value_parser = parse_seed, allow_negative_numbers = true)]
    pub seed: Option<u32>,
    /// Take keys from standard input before the first tick
    #[arg(long)]
    pub stdin: bool,
    /// Replay the keys and clicks listed in a file
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write all that the player does to a file that --input can replay
    #[arg(long, value_name = "FILE", conflicts_with_all = ["stdin", "restore"])]
    pub record: Option<PathBuf>,
    /// Write the game as an animated GIF
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,
    /// Print the time that each block and drawing have taken
    #[arg(long)]
    pub profile: bool,
    /// Open no window, and never wait
    #[arg(long)]
    pub headless: bool,
    /// Quit after N ticks
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// In a window, draw and present every tick without waiting
    #[arg(long)]
    pub unpaced: bool,
    /// Print each line that is spoken
    #[arg(long)]
    pub transcript: bool,
    /// Write the last frame as a PNG file
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Write the last frame as raw RGB rows, top row first
    #[arg(long, value_name = "FILE")]
    pub dump_pixels: Option<PathBuf>,
    /// Write the sound to a WAV file, and not to the speakers
    #[arg(long, value_name = "FILE")]
    pub dump_sound: Option<PathBuf>,
    /// Keep stored values and saves here [default: the user's data folder, or nowhere if headless]
    #[arg(long, value_name = "FOLDER")]
    pub data_dir: Option<PathBuf>,
    /// Start from a saved game
    #[arg(long, value_name = "FILE")]
    pub restore: Option<PathBuf>,
    /// Save the game as it ends
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Start in one of the game's translations
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// Turn on the keys that help an author, as `gplc run` does
    #[arg(long, hide = true)]
    pub authoring: bool,
    /// Print the symbol table; may be given twice
    #[arg(long, value_name = "WHEN")]
    pub dump_symbols: Vec<Moment>,
    /// How the picture reaches the window
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub presenter: PresenterChoice,
    /// How errors are written
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub error_format: ErrorFormat,
}

impl GameOptions {
    /// The files that the game is to write.
    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.record, &self.gif, &self.screenshot, &self.dump_pixels, &self.dump_sound, &self.save]
            .into_iter()
            .flatten()
    }
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Moment {
    Start,
    End,
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PresenterChoice {
    #[default]
    Auto,
    Pixels,
    Softbuffer,
}

/// Any whole number will do, and its low 32 bits count.
pub(crate) fn parse_seed(word: &str) -> Result<u32, String> {
    let seed =
        word.parse::<i128>().map_err(|_| format!("a seed is a whole number, not `{word}`"))?;
    Ok(seed as u32)
}
