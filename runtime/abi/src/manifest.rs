//! All that the runtime is told about a program, apart from its code.
//!
//! The compiler serialises this into the executable, so the format never outlives one build.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::attribute::{Attribute, Shape};
use crate::data::{Closure, Datum, Schema};
use crate::frame_plan::FramePlan;
use crate::input::Event;
use crate::keys::Keys;
use crate::memory::{TableId, TablePlan};
use crate::sprites::SpriteSheet;
use crate::tile_map::TileMap;

/// Numbers a function of the program. As the value of `animation_block`, 0 means none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FunctionId(pub u32);

impl FunctionId {
    /// The function that runs the declarations, which can never be an animation block.
    pub const DECLARATIONS: FunctionId = FunctionId(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Numbers a [`Site`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SiteId(pub u32);

impl SiteId {
    /// Nothing is reported here. A check that is made for each column of a list reports only for the first.
    pub const SILENT: SiteId = SiteId(i32::MAX as u32);
}

/// A place in the source where something can go wrong while the game runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    /// A position in [`Manifest::files`].
    pub file: u32,
    pub line: u32,
    pub column: u32,
    /// The name of the array, reference or function there, if any.
    pub name: String,
}

/// What a global name stands for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Symbol {
    Variable(TableId),
    Array(TableId),
    /// It is one of the [`Manifest::holders`].
    Data(TableId),
    /// `group` counts the declarations of objects that run before this one.
    Objects {
        shape: Shape,
        group: u32,
        is_array: bool,
    },
    Animation,
}

/// The blocks that each event runs, in source order.
pub type EventTable = BTreeMap<Event, Vec<FunctionId>>;

/// An `object` in the source. The elements of an array share one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declaration {
    pub name: String,
    /// The methods in its block: the number of the name, and which of that name's bodies it is.
    pub methods: Vec<(u32, i32)>,
    /// Whether it is declared with `class`, and so is never in play.
    pub is_pattern: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ClassPlan {
    /// The declarations are numbered from 1.
    pub declarations: Vec<Declaration>,
    /// For each method name, the body that every object has, or 0.
    pub default_methods: Vec<i32>,
    /// Holds the rows that objects' `methods` point to.
    pub method_table: Option<TableId>,
}

/// What an `event` is for. Objects are given by their declarations, and 0 is `default`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Occasion {
    /// 0 is the global scope.
    pub scene: u32,
    pub cause: Cause,
    pub target: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cause {
    Verb(u32),
    Notification(i32),
}

/// A native function that animates objects which are not neighbours, or do not share a block.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MixedAnimations {
    /// It takes a range of positions in `queue`, and returns the first that it has not dealt with.
    pub function: FunctionId,
    pub queue: TableId,
    /// It stops at an object with any other block.
    pub blocks: Vec<FunctionId>,
}

/// One language's translations, each after its original.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Catalogue {
    pub language: String,
    pub entries: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EmbeddedImage<'a> {
    pub name: String,
    /// The file as it was saved. It is decoded when the game first shows it.
    #[serde(borrow)]
    pub bytes: Cow<'a, [u8]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SoundFile<'a> {
    #[serde(borrow)]
    pub bytes: Cow<'a, [u8]>,
    pub seconds: f64,
    /// The frames that are repeated when it loops. They may go on beyond its end.
    pub section: std::ops::Range<u64>,
}

/// The compiler has made sure that each can be decoded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Resource<'a> {
    Image(#[serde(borrow)] Cow<'a, [u8]>),
    Sound(#[serde(borrow)] SoundFile<'a>),
    Font(#[serde(borrow)] Cow<'a, [u8]>),
    Map(TileMap),
    Sprite(SpriteSheet),
    /// The bytes of a [`Mask`](crate::mask::Mask).
    Mask(#[serde(borrow)] Cow<'a, [u8]>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manifest<'a> {
    /// The sources, without their folders, which are the author's own business.
    pub files: Vec<String>,
    /// Names the files of the game's stored values and saves.
    pub game_name: String,
    /// The empty table comes first, then the attributes' columns, and then the members'.
    pub tables: Vec<TablePlan>,
    pub member_column_count: usize,
    /// The type of each global or member that the runtime takes as a whole value, by its first table. Each
    /// further leaf has the next table. A global's list is that table itself, and a member's is owned by it.
    pub holders: BTreeMap<TableId, Schema>,
    /// The holders that start with a value.
    pub constants: Vec<(TableId, Datum)>,
    /// As a value, a function is its position here plus 1.
    pub closures: Vec<Closure>,
    /// Whether the program imports nothing. It is then drawn as the gpl course's are.
    pub is_plain: bool,
    /// Whether the program asks for today's date.
    pub reads_date: bool,
    /// How many objects the compiler has numbered, from 1 up. Any others come after them.
    pub placed_objects: u32,
    /// How many places there can ever be, if objects are spawned and all the others are numbered.
    pub max_objects: Option<u32>,
    /// The columns that the program's code may write.
    pub written_columns: Vec<TableId>,
    /// Indexed by `FunctionId`.
    pub function_names: Vec<String>,
    /// Where the `on` and animation blocks are.
    pub entry_sites: Vec<(FunctionId, SiteId)>,
    /// In a test, the `assert`s that it has to reach.
    pub assertions: Vec<SiteId>,
    /// The globals that the runtime reads or writes. Where two have one name, the first counts.
    pub reserved: Vec<(String, TableId)>,
    pub reads_gamepads: bool,
    /// Whether the program calls `save`.
    pub saves: bool,
    /// The events whose blocks may start a script.
    pub starting_events: Vec<Event>,
    /// The most that native code can put on the stack.
    pub stack_bytes: u64,
    /// A table of strings that starts with these values, for native code to point at.
    pub literals: Option<(TableId, Vec<String>)>,
    pub symbols: BTreeMap<String, Symbol>,
    pub events: EventTable,
    pub mixed_animations: Option<MixedAnimations>,
    /// In a program that searches lists, the global that its code sets when it may have changed one.
    pub list_change_flag: Option<TableId>,
    pub classes: ClassPlan,
    /// Each `event`, with a position in `frames`.
    pub handlers: Vec<(Occasion, u32)>,
    pub frames: Vec<FramePlan>,
    /// The value that each has in a script. Here they are numbered from 1.
    pub scenes: Vec<i32>,
    pub keys: Keys,
    pub catalogues: Vec<Catalogue>,
    /// The handle of each clip of speech, under its language, a `/` and the id of its line.
    pub voices: BTreeMap<String, i32>,
    pub sites: Vec<Site>,
    #[serde(borrow)]
    pub images: Vec<EmbeddedImage<'a>>,
    /// The key is the resource's handle.
    #[serde(borrow)]
    pub resources: BTreeMap<i32, Resource<'a>>,
}

impl<'a> Manifest<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_vec(self).expect("a manifest has only types that postcard supports")
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Option<Manifest<'a>> {
        postcard::from_bytes(bytes).ok()
    }

    /// The tables that have an element for each object, if they are used at all.
    pub fn columns(&self) -> impl Iterator<Item = TableId> + use<> {
        Attribute::ALL[0].column().and_next(Attribute::ALL.len() + self.member_column_count)
    }

    /// The tables of the reserved variables with this name.
    pub fn variables(&self, name: &str) -> impl Iterator<Item = TableId> {
        self.reserved.iter().filter(move |(own, _)| own == name).map(|(_, table)| *table)
    }

    #[inline]
    pub fn resource(&self, handle: i32) -> Option<&Resource<'a>> {
        self.resources.get(&handle)
    }
}
