//! What a save file holds. `docs/saves.md` describes it for other readers.
//!
//! These types *are* version 2 of the format, field by field. Saves have to keep opening, so a change
//! to any of them needs a new version, and a way from the old one such as `version_1` has.

use gpl_abi::attribute::Shape;
use gpl_abi::data::Datum;
use gpl_abi::frame_plan::Wait;
use serde::{Deserialize, Serialize};

use super::keys::{self, Key};
use super::version_1;

const MAGIC: &[u8; 8] = b"GPLCSAVE";
const VERSION: u32 = 2;
/// It is far beyond any game, and far below an overflow.
pub const MAX_TICKS: u64 = 1 << 40;

/// An object's number within the save. 0 is none.
pub type Number = u32;

/// Neighbours that are equal, each once with how many they are.
pub type Runs<T> = Vec<(u32, T)>;

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub game: String,
    pub note: String,
}

/// What follows the header.
#[derive(Default, Serialize, Deserialize)]
pub struct Cover {
    /// How many ticks the run had played, with those in which it was paused.
    pub clock: u64,
    /// A small PNG file of the game's picture, or nothing.
    pub picture: Vec<u8>,
}

/// The game as it was before some of the scripts that are running began.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    /// The numbers of checkpoints rise from 1.
    pub number: u32,
    /// How many clicks and keys have started a script since.
    pub age: u32,
    /// The state to go back to, or `None` for a new game.
    pub state: Option<State>,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    /// The seed that the game was started with.
    pub seed: u32,
    /// The last terms of the sequence, the oldest first.
    pub random: [u32; 32],
    pub ticks: u64,
    pub variables: Vec<Variable>,
    pub objects: Objects,
    pub scene: Scene,
    pub scripts: Scripts,
    pub stage: Stage,
    /// Those of the stage's figures, in order. Any beyond these are plain.
    pub figure_poses: Vec<Pose>,
    pub sound: Sound,
    pub tiles: Vec<Tile>,
    /// The handle of a map and the id of a marker, for each that is shown or hidden against its file.
    pub markers: Vec<(i32, u32)>,
    pub camera: (i32, i32),
    pub lens: Lens,
    /// The images that the game has made, by rising handle.
    pub images: Vec<Image>,
    /// The handles of the fonts to try for a character that a text's own lacks.
    pub fallback_fonts: Vec<i32>,
    /// What the ints that stand for scenes, notifications and resources are in this state.
    pub numbers: Vec<keys::Number>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Values {
    Int(Runs<i32>),
    /// Doubles are stored as their bits.
    Double(Runs<u64>),
    String(Runs<String>),
    Object(Runs<Number>),
    /// Whole values of any other type. A global has one, even if it is an array or a list.
    Data(Runs<Datum>),
}

/// A global, an array or a list.
#[derive(Serialize, Deserialize)]
pub struct Variable {
    pub key: Key,
    /// All but the first.
    pub inner_dimensions: Vec<u32>,
    pub values: Values,
    /// Whether it still has its constant initial value, so that an update's takes the place of that.
    pub is_untouched: bool,
}

/// `shapes`, `fates` and each column have an element for every number, from 0.
#[derive(Serialize, Deserialize)]
pub struct Objects {
    pub shapes: Runs<Shape>,
    pub fates: Runs<Fate>,
    pub groups: Vec<Group>,
    /// The places that spawning reuses, the next one last.
    pub free: Vec<Number>,
    /// The objects in play, in the order that they are drawn, as ranges that each count down.
    pub order: Vec<(Number, Number)>,
    pub columns: Vec<Column>,
    /// What the values of `animation_block` stand for.
    pub animations: Vec<keys::Number>,
}

/// An attribute or a member.
#[derive(Serialize, Deserialize)]
pub struct Column {
    pub key: Key,
    pub values: Values,
    /// Whether each element still has its constant initial value. The list may stop short, and then
    /// the rest are false.
    pub are_untouched: Runs<bool>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    Declared,
    Destroyed,
    Spawned,
    /// Spawned in the current scene, and so to be destroyed with it.
    Visiting,
    /// The place of a spawned object that was destroyed.
    Free,
}

/// The objects of one declaration.
#[derive(Serialize, Deserialize)]
pub struct Group {
    pub key: Key,
    pub first: Number,
    pub count: u32,
    pub inner_dimensions: Vec<u32>,
    pub fingerprint: u32,
}

/// Scenes are given by their values in a script, or 0.
#[derive(Serialize, Deserialize)]
pub struct Scene {
    pub current: i32,
    pub previous: i32,
    pub entries: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Scripts {
    pub started_count: u64,
    pub functions: Vec<Function>,
    /// The scripts, in the order that they were started.
    pub waiting: Vec<Script>,
}

#[derive(Serialize, Deserialize)]
pub struct Function {
    pub key: Key,
    /// For each parameter that is kept, its position among a call's locals.
    pub parameters: Vec<Option<u32>>,
    pub identity: Identity,
}

/// How to tell whether a call can go on in a function that may have been edited.
#[derive(Serialize, Deserialize)]
pub enum Identity {
    /// The names of a call's locals, and all the function's waits.
    Outline { names: Vec<String>, waits: Vec<Wait> },
    /// Version 1 has only this, which any edit changes.
    Fingerprint(u32),
}

#[derive(Serialize, Deserialize)]
pub struct Script {
    pub serial: u64,
    pub has_handle: bool,
    pub scene: i32,
    /// For how many more ticks it sleeps.
    pub sleep: i32,
    /// The number of the one from before it began, or 0.
    pub checkpoint: u32,
    /// The outermost first.
    pub calls: Vec<Call>,
}

#[derive(Serialize, Deserialize)]
pub struct Call {
    /// A position in [`Scripts::functions`].
    pub function: u32,
    pub point: i32,
    pub locals: Vec<Local>,
}

#[derive(Serialize, Deserialize)]
pub enum Local {
    /// One of them.
    Value(Values),
    /// An array of the call's own.
    Array {
        is_fixed: bool,
        inner_dimensions: Vec<u32>,
        values: Values,
    },
    /// That of one of its callers, by their positions in the script and in the call.
    Borrowed {
        call: u32,
        local: u32,
    },
    Global(Key),
    /// It has no value at this wait, or it is a place in the source.
    Nothing,
}

#[derive(Serialize, Deserialize)]
pub struct Stage {
    /// The handles of the backdrop, the priority image and the control image.
    pub picture: [i32; 3],
    /// The figures that are painted, stopped and running.
    pub figures: [Vec<Figure>; 3],
    pub solids: Vec<Solid>,
}

#[derive(Serialize, Deserialize)]
pub struct Figure {
    pub owner: Number,
    pub sprite: i32,
    pub picture: u32,
    pub corner: (i32, i32),
    pub priority: u8,
    pub turn: [i32; 3],
    pub tint: u32,
    pub alpha: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Pose {
    pub scale: f64,
    pub rotation: f64,
    pub flips: [bool; 2],
}

#[derive(Serialize, Deserialize)]
pub struct Solid {
    /// The object that it belongs to, or `None` if it is part of the picture.
    pub owner: Option<Number>,
    /// The left, top, right and bottom.
    pub area: [i32; 4],
    pub bits: i32,
}

#[derive(Serialize, Deserialize)]
pub struct Sound {
    pub volume: f64,
    pub last_voice: i32,
    pub voices: Vec<Voice>,
}

/// A sound that is playing.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Voice {
    pub number: i32,
    /// A tone has 0.
    pub handle: i32,
    pub kind: VoiceKind,
    pub volume: f64,
    pub pan: f64,
    pub pitch: f64,
    /// They are counted at a pitch of 1. A loop has no end.
    pub seconds_left: Option<f64>,
    pub fade: Option<Fade>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum VoiceKind {
    Effects,
    Music,
    Speech,
}

/// The volume that a voice is to reach in so many seconds, and whether it stops then.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Fade {
    pub volume: f64,
    pub seconds: f64,
    pub stops: bool,
}

/// A cell of a map that differs from the map's file.
#[derive(Serialize, Deserialize)]
pub struct Tile {
    pub map: i32,
    pub layer: String,
    /// How many earlier layers have that name.
    pub namesakes: u32,
    pub column: i32,
    pub row: i32,
    pub number: i32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Lens {
    pub zoom: f64,
    /// How far the camera is beyond its whole coordinates, from 0 up to 1.
    pub fraction: (f64, f64),
    /// The last shake's strength in pixels, for how many ticks it lasts, and the tick at which it is over.
    pub shake: f64,
    pub shake_ticks: u32,
    pub shake_end: u64,
}

impl Default for Lens {
    fn default() -> Lens {
        Lens { zoom: 1.0, fraction: (0.0, 0.0), shake: 0.0, shake_ticks: 1, shake_end: 0 }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Image {
    pub handle: i32,
    pub width: u32,
    pub height: u32,
    /// Top row first. Each is `0xTTRRGGBB`, where `TT` is its transparency.
    pub pixels: Runs<u32>,
}

pub fn encode(
    header: &Header,
    cover: &Cover,
    state: &State,
    checkpoints: &[&Checkpoint],
) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    postcard::to_extend(&(header, cover, state, checkpoints), &mut bytes)
        .expect("postcard has these types");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The header and the bytes that follow it, or what is wrong with the file.
pub fn open<'a>(bytes: &'a [u8], game: &str) -> Result<(Header, &'a [u8]), String> {
    let rest = bytes.strip_prefix(MAGIC).ok_or("it is not a saved game")?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    if u32::from_le_bytes(*version) > VERSION {
        return Err("it was made by a newer version of the game".into());
    }
    let (body, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
        return Err(damaged());
    }
    match postcard::take_from_bytes::<Header>(body).map_err(|_| damaged())? {
        (header, _) if !gpl_abi::game_name::is_same_game(&header.game, game) => {
            Err("it belongs to another game".into())
        }
        opened => Ok(opened),
    }
}

pub fn decode(bytes: &[u8], game: &str) -> Result<(Cover, State, Vec<Checkpoint>), String> {
    let (_, body) = open(bytes, game)?;
    let decoded = match bytes[MAGIC.len()] {
        1 => version_1::decode(body)
            .map(|state| (Cover { clock: state.ticks, ..Cover::default() }, state, Vec::new())),
        _ => postcard::from_bytes(body).ok(),
    };
    decoded.filter(|(cover, ..)| cover.clock < MAX_TICKS).ok_or_else(damaged)
}

/// Reads no more than it has to.
pub fn cover(bytes: &[u8], game: &str) -> Option<Cover> {
    let (_, body) = open(bytes, game).ok().filter(|_| bytes[MAGIC.len()] > 1)?;
    Some(postcard::take_from_bytes(body).ok()?.0)
}

pub fn damaged() -> String {
    "it is damaged".into()
}

pub fn runs<T: PartialEq, U>(elements: &[T], convert: impl Fn(&T) -> U) -> Runs<U> {
    elements.chunk_by(T::eq).map(|run| (run.len() as u32, convert(&run[0]))).collect()
}

/// Adds one element at the end.
pub fn push<T: PartialEq>(runs: &mut Runs<T>, element: T) {
    match runs.last_mut() {
        Some((count, last)) if *last == element => *count += 1,
        _ => runs.push((1, element)),
    }
}

pub fn count<T>(runs: &Runs<T>) -> usize {
    runs.iter().map(|(count, _)| *count as usize).sum()
}

pub fn elements<T>(runs: &Runs<T>) -> impl Iterator<Item = &T> {
    runs.iter().flat_map(|(count, element)| std::iter::repeat_n(element, *count as usize))
}
