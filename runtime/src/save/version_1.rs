//! Reads a save of version 1. Only the types that have changed since are here.

use gpl_abi::attribute::Shape;
use serde::Deserialize;

use super::format::{
    self, Fate, Identity, Number, Runs, Scene, Stage, Tile, Values, Voice, VoiceKind,
};
use super::keys::{self, Key};

#[derive(Deserialize)]
struct State {
    seed: u32,
    random: [u32; 32],
    ticks: u64,
    variables: Vec<Variable>,
    objects: Objects,
    scene: Scene,
    scripts: Scripts,
    stage: Stage,
    sound: Sound,
    tiles: Vec<Tile>,
    camera: (i32, i32),
}

#[derive(Deserialize)]
struct Sound {
    volume: f64,
    last_voice: i32,
    /// Each has its voice, handle, volume and pan.
    loops: Vec<(i32, i32, f64, f64)>,
}

#[derive(Deserialize)]
struct Variable {
    key: Key,
    /// The second dimension, or 0.
    row_length: u32,
    /// An empty list has one value all the same.
    is_empty: bool,
    values: Values,
}

#[derive(Deserialize)]
struct Objects {
    shapes: Runs<Shape>,
    fates: Runs<Fate>,
    groups: Vec<Group>,
    free: Vec<Number>,
    order: Vec<(Number, Number)>,
    columns: Vec<(Key, Values)>,
    animations: Vec<(Key, i32)>,
}

#[derive(Deserialize)]
struct Group {
    key: Key,
    first: Number,
    count: u32,
    row_length: u32,
}

#[derive(Deserialize)]
struct Scripts {
    started_count: u64,
    functions: Vec<Function>,
    waiting: Vec<Script>,
}

#[derive(Deserialize)]
struct Function {
    key: Key,
    fingerprint: u32,
    parameters: Vec<Option<u32>>,
}

#[derive(Deserialize)]
struct Script {
    serial: u64,
    has_handle: bool,
    scene: i32,
    sleep: i32,
    calls: Vec<Call>,
}

#[derive(Deserialize)]
struct Call {
    function: u32,
    point: i32,
    locals: Vec<Local>,
}

#[derive(Deserialize)]
enum Local {
    Value(Values),
    Array { is_fixed: bool, is_empty: bool, values: Values },
    Borrowed { call: u32, local: u32 },
    Global(Key),
    Nothing,
}

/// Nothing in it counts as untouched, and it has no checkpoint to go back to.
pub fn decode(bytes: &[u8]) -> Option<format::State> {
    let old: State = postcard::from_bytes(bytes).ok()?;
    let sound = sound(old.sound, &old.variables);
    Some(format::State {
        seed: old.seed,
        random: old.random,
        ticks: old.ticks,
        variables: old.variables.into_iter().map(variable).collect(),
        objects: objects(old.objects),
        scene: old.scene,
        scripts: format::Scripts {
            started_count: old.scripts.started_count,
            functions: old.scripts.functions.into_iter().map(function).collect(),
            waiting: old.scripts.waiting.into_iter().map(script).collect(),
        },
        stage: old.stage,
        figure_poses: Vec::new(),
        sound,
        markers: Vec::new(),
        tiles: old.tiles,
        camera: old.camera,
        lens: format::Lens::default(),
        images: Vec::new(),
        fallback_fonts: Vec::new(),
        numbers: Vec::new(),
    })
}

/// Only the library knew which loop was the music.
fn sound(Sound { volume, last_voice, loops }: Sound, variables: &[Variable]) -> format::Sound {
    let music = variables.iter().find(|variable| variable.key.name == "@_music_voice");
    let voice = |(number, handle, volume, pan)| {
        let is_music = music.is_some_and(|music| music.values == Values::Int(vec![(1, number)]));
        let kind = if is_music { VoiceKind::Music } else { VoiceKind::Effects };
        Voice { number, handle, kind, volume, pan, ..Voice::PLAIN }
    };
    format::Sound { volume, last_voice, voices: loops.into_iter().map(voice).collect() }
}

fn variable(Variable { key, row_length, is_empty, values }: Variable) -> format::Variable {
    let values = if is_empty { values.emptied() } else { values };
    format::Variable {
        key,
        inner_dimensions: inner_dimensions(row_length),
        values,
        is_untouched: false,
    }
}

fn inner_dimensions(row_length: u32) -> Vec<u32> {
    if row_length == 0 { Vec::new() } else { vec![row_length] }
}

fn objects(old: Objects) -> format::Objects {
    let group = |Group { key, first, count, row_length }| format::Group {
        key,
        first,
        count,
        inner_dimensions: inner_dimensions(row_length),
        fingerprint: 0,
    };
    let column = |(key, values)| format::Column { key, values, are_untouched: Vec::new() };
    let animation = |(key, value)| keys::Number { key, value, fingerprint: 0 };
    format::Objects {
        shapes: old.shapes,
        fates: old.fates,
        groups: old.groups.into_iter().map(group).collect(),
        free: old.free,
        order: old.order,
        columns: old.columns.into_iter().map(column).collect(),
        animations: old.animations.into_iter().map(animation).collect(),
    }
}

fn function(Function { key, fingerprint, parameters }: Function) -> format::Function {
    format::Function { key, parameters, identity: Identity::Fingerprint(fingerprint) }
}

fn script(Script { serial, has_handle, scene, sleep, calls }: Script) -> format::Script {
    let call = |Call { function, point, locals }| format::Call {
        function,
        point,
        locals: locals.into_iter().map(local).collect(),
    };
    format::Script {
        serial,
        has_handle,
        scene,
        sleep,
        checkpoint: 0,
        calls: calls.into_iter().map(call).collect(),
    }
}

fn local(old: Local) -> format::Local {
    match old {
        Local::Value(values) => format::Local::Value(values),
        Local::Array { is_fixed, is_empty, values } => {
            let values = if is_empty { values.emptied() } else { values };
            format::Local::Array { is_fixed, inner_dimensions: Vec::new(), values }
        }
        Local::Borrowed { call, local } => format::Local::Borrowed { call, local },
        Local::Global(key) => format::Local::Global(key),
        Local::Nothing => format::Local::Nothing,
    }
}
