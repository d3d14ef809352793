//! The shapes, and the one table of their attributes.
//!
//! Each attribute is stored as a column: one array with an element for every object in the game.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::memory::TableId;
use crate::value::{Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shape {
    Rectangle,
    Circle,
    Triangle,
    Textbox,
    Pixmap,
    Line,
    /// It has a class, members and methods, and shows nothing but its sprite.
    Object,
}

impl Shape {
    pub const ALL: [Shape; 7] = [
        Shape::Rectangle,
        Shape::Circle,
        Shape::Triangle,
        Shape::Textbox,
        Shape::Pixmap,
        Shape::Line,
        Shape::Object,
    ];

    /// The attributes that a script can name.
    pub fn attributes(self) -> impl Iterator<Item = Attribute> {
        let is_public = move |attribute: &Attribute| {
            attribute.belongs_to(self)
                && !matches!(attribute.info().role, Role::Hidden | Role::Internal)
        };
        Attribute::ALL.iter().copied().filter(is_public)
    }

    pub fn attribute(self, name: &str) -> Option<Attribute> {
        let name = if name == "space" { "spacing" } else { name };
        self.attributes().find(|attribute| attribute.info().name == name)
    }

    /// Whether `w` and `h` come from the measuring step that follows each event and tick.
    #[inline]
    pub fn is_measured(self) -> bool {
        matches!(self, Shape::Triangle | Shape::Textbox | Shape::Pixmap)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(
            ["rectangle", "circle", "triangle", "textbox", "pixmap", "line", "object"]
                [*self as usize],
        )
    }
}

/// A triangle's height as a multiple of its size, when its skew is 1.
pub const TRIANGLE_HEIGHT: f64 = 1.118;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The runtime reads it, so its column exists whenever a shape that has it does.
    Engine,
    /// Only scripts read it, so its column exists only if one names it.
    User,
    /// Like `Engine`, but scripts cannot name it. The library can, if its name starts with `_`.
    Hidden,
    /// It comes with `import graphics`. The runtime reads it if a script names it, and so has its column.
    Graphics,
    /// The same for `import sprites`.
    Sprite,
    /// Scripts cannot name it, and its column exists only if the compiler sees the need.
    Internal,
}

pub struct Info {
    pub name: &'static str,
    pub ty: Type,
    pub role: Role,
    /// For each shape, or [`NO`] where it lacks the attribute. A string always starts empty.
    defaults: [f64; Shape::ALL.len()],
    pub help: &'static str,
}

const NO: f64 = f64::NAN;

macro_rules! attributes {
    ($($variant:ident $name:literal $ty:ident $role:ident $defaults:tt $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Attribute { $($variant),* }

        impl Attribute {
            pub const ALL: &[Attribute] = &[$(Attribute::$variant),*];
        }

        const INFO: &[Info] = &[$(
            Info { name: $name, ty: Type::$ty, role: Role::$role, defaults: $defaults, help: $help }
        ),*];
    };
}

// The defaults are for a rectangle, a circle, a triangle, a textbox, a pixmap, a line and an object.
attributes! {
    X              "x"               Int       Engine   [0.0; 7]                                   "Left edge";
    Y              "y"               Int       Engine   [0.0; 7]                                   "Bottom edge; a textbox's baseline";
    Width          "w"               Int       Engine   [10.0, 20.0, 10.0, 10.0, 10.0, 10.0, 10.0] "Width";
    Height         "h"               Int       Engine   [10.0, 20.0, 10.0, 11.0, 10.0, 10.0, 10.0] "Height";
    Red            "red"             Double    Engine   [1.0, 0.0, 0.0, 0.0, 0.5, 0.0, 1.0]        "Colour, from 0 to 1";
    Green          "green"           Double    Engine   [0.0, 0.0, 1.0, 0.0, 0.5, 0.0, 1.0]        "Colour, from 0 to 1";
    Blue           "blue"            Double    Engine   [0.0, 1.0, 0.0, 0.0, 0.5, 0.0, 1.0]        "Colour, from 0 to 1";
    Visible        "visible"         Int       Engine   [1.0; 7]                                   "Drawn and measured unless 0";
    Proximity      "proximity"       Int       Engine   [4.0; 7]                                   "The margin that `near` adds";
    DrawingOrder   "drawing_order"   Int       Engine   [0.0; 7]                                   "Higher is animated later and drawn on top";
    AnimationBlock "animation_block" Int       Engine   [0.0; 7]                                   "Runs for the object every tick";
    Rotation       "rotation"        Double    Engine   [0.0, NO, 0.0, NO, NO, NO, NO]             "Degrees counter-clockwise";
    Radius         "radius"          Int       Engine   [NO, 10.0, NO, NO, NO, NO, NO]             "Half of `w` and `h`";
    TriangleSize   "size"            Int       Engine   [NO, NO, 10.0, NO, NO, NO, NO]             "Length of the base";
    Skew           "skew"            Double    Engine   [NO, NO, 1.0, NO, NO, NO, NO]              "Stretches the height";
    Text           "text"            String    Engine   [NO, NO, NO, 0.0, NO, NO, NO]              "A line feed starts a new line";
    TextSize       "size"            Double    Engine   [NO, NO, NO, 0.1, NO, NO, NO]              "At 1, capitals are 100 pixels high";
    Spacing        "spacing"         Int       Engine   [NO, NO, NO, 10.0, NO, NO, NO]             "[Gap between letters](text.md#spacing) at size 1; also spelled `space`";
    Filename       "filename"        String    Engine   [NO, NO, NO, NO, 0.0, NO, NO]              "A BMP, PNG or JPEG file";
    Thickness      "thickness"       Double    Engine   [NO, NO, NO, NO, NO, 1.0, NO]              "In pixels";
    Class          "class"           Reference Engine   [NO, NO, NO, NO, NO, NO, 0.0]              "The object that it inherits from";
    Name           "name"            String    Engine   [NO, NO, NO, NO, NO, NO, 0.0]              "As declared, or its class's if it was spawned";
    Alpha          "alpha"           Double    Graphics [1.0; 7]                                   "Opacity, from 0 to 1";
    Parallax       "parallax"        Double    Graphics [1.0; 7]                                   "How far it moves with the camera; 0 fixes it to the window";
    Image          "image"           Int       Graphics [NO, NO, NO, NO, 0.0, NO, NO]              "An image or a map, in place of `filename`";
    Scale          "scale"           Double    Graphics [NO, NO, NO, NO, 1.0, NO, 1.0]             "Magnifies the image or sprite, and `w` and `h` with it";
    ImageRotation  "rotation"        Double    Graphics [NO, NO, NO, NO, 0.0, NO, 0.0]             "Degrees counter-clockwise, about the centre";
    FlipX          "flip_x"          Int       Graphics [NO, NO, NO, NO, 0.0, NO, 0.0]             "Mirrored left to right unless 0";
    FlipY          "flip_y"          Int       Graphics [NO, NO, NO, NO, 0.0, NO, 0.0]             "Upside down unless 0";
    ImageFilter    "filter"          Int       Graphics [NO, NO, NO, NO, 16777215.0, NO, NO]       "A `0xRRGGBB` tint that multiplies the colours";
    FrameWidth     "frame_width"     Int       Graphics [NO, NO, NO, NO, 0.0, NO, NO]              "Cuts the image into a sheet of frames, unless 0";
    FrameHeight    "frame_height"    Int       Graphics [NO, NO, NO, NO, 0.0, NO, NO]              "The same for the height";
    Frame          "frame"           Int       Graphics [NO, NO, NO, NO, 0.0, NO, NO]              "Counts row by row from the top left, and wraps round";
    Layer          "layer"           Int       Graphics [NO, NO, NO, NO, -1.0, NO, NO]             "The one layer of a map to show, or -1 for all that are visible";
    Align          "align"           Int       Graphics [NO, NO, NO, 0.0, NO, NO, NO]              "What is at `x`: `ALIGN_LEFT`, `ALIGN_CENTER` or `ALIGN_RIGHT`";
    Font           "font"            Int       Graphics [NO, NO, NO, 0.0, NO, NO, NO]              "A font resource, `PIXEL_FONT`, or 0 for the usual font";
    Outline        "outline"         Int       Graphics [NO, NO, NO, 0.0, NO, NO, NO]              "Pixels of black around each letter, up to 4";
    WrapWidth      "wrap_width"      Int       Graphics [NO, NO, NO, 0.0, NO, NO, NO]              "Breaks lines that would be wider than this, unless 0";
    Sprite         "sprite"          Int       Sprite   [NO, NO, NO, NO, NO, NO, 0.0]              "A sprite resource, or 0 for none";
    Loop           "loop"            Int       Sprite   [NO, NO, NO, NO, NO, NO, 0.0]              "Which of its loops is shown; wraps round";
    Cel            "cel"             Int       Sprite   [NO, NO, NO, NO, NO, NO, 0.0]              "Which cel of that loop; wraps round";
    Filter         "filter"          Int       Sprite   [NO, NO, NO, NO, NO, NO, 16777215.0]       "A `0xRRGGBB` tint that multiplies the colours";
    Declaration    "_declaration"    Int       Hidden   [NO, NO, NO, NO, NO, NO, 0.0]              "The number of its declaration, or 0 if it was spawned";
    Methods        "methods"         Int       Hidden   [NO, NO, NO, NO, NO, NO, 0.0]              "Where its row starts in the table of methods";
    Picture        "picture"         Int       Hidden   [NO, NO, NO, NO, 0.0, NO, NO]              "The number of the image being shown, or the negative of a map's";
    ResourceSite   "resource site"   Int       Internal [0.0; 7]                                   "Where the script last chose the image or font";
    BoxOffsetX     "_box_x"          Int       Internal [0.0; 7]                                   "From `x` to the left edge of the box";
    BoxOffsetY     "_box_y"          Int       Internal [0.0; 7]                                   "From `y` to the lower edge of the box, or the upper if y counts down";
    ExactX         "_exact_x"        Double    Internal [0.0; 7]                                   "The `x` of `position`";
    ExactY         "_exact_y"        Double    Internal [0.0; 7]                                   "The `y` of `position`";
    Generation     "generation"      Int       Internal [0.0; 7]                                   "Counts spawnings and destructions; odd while destroyed";
        Lineup         "lineup"          Int       Internal [0.0; 7]                                   "Where a copy of its box lies for searching a list, or 0";
    UserInt        "user_int"         Int       User     [0.0; 7]                                   "For the script's own use";
    UserInt2       "user_int2"       Int       User     [0.0; 7]                                   "For the script's own use";
    UserInt3       "user_int3"       Int       User     [0.0; 7]                                   "For the script's own use";
    UserInt4       "user_int4"       Int       User     [0.0; 7]                                   "For the script's own use";
    UserInt5       "user_int5"       Int       User     [0.0; 7]                                   "For the script's own use";
    UserDouble     "user_double"     Double    User     [0.0; 7]                                   "For the script's own use";
    UserDouble2    "user_double2"    Double    User     [0.0; 7]                                   "For the script's own use";
    UserDouble3    "user_double3"    Double    User     [0.0; 7]                                   "For the script's own use";
    UserDouble4    "user_double4"    Double    User     [0.0; 7]                                   "For the script's own use";
    UserDouble5    "user_double5"    Double    User     [0.0; 7]                                   "For the script's own use";
    UserString     "user_string"     String    User     [0.0; 7]                                   "For the script's own use";
    UserString2    "user_string2"    String    User     [0.0; 7]                                   "For the script's own use";
    UserString3    "user_string3"    String    User     [0.0; 7]                                   "For the script's own use";
    UserString4    "user_string4"    String    User     [0.0; 7]                                   "For the script's own use";
    UserString5    "user_string5"    String    User     [0.0; 7]                                   "For the script's own use";
}

impl Attribute {
    /// On an `object`, these give way to a program's own member or global of the same name.
    pub const YIELDING: [Attribute; 3] =
        [Attribute::ImageRotation, Attribute::FlipX, Attribute::FlipY];

    /// The attributes that a collision reads.
    pub const BOX: [Attribute; 5] =
        [Attribute::X, Attribute::Y, Attribute::Width, Attribute::Height, Attribute::Proximity];

    /// For each axis, the whole coordinate and the one that `position` has. The first is the floor of the second.
    pub const POSITION: [[Attribute; 2]; 2] =
        [[Attribute::X, Attribute::ExactX], [Attribute::Y, Attribute::ExactY]];

    /// For each axis, a box's position, its size, and its offset from that position.
    pub const AXES: [[Attribute; 3]; 2] = [
        [Attribute::X, Attribute::Width, Attribute::BoxOffsetX],
        [Attribute::Y, Attribute::Height, Attribute::BoxOffsetY],
    ];

    #[inline]
    pub fn info(self) -> &'static Info {
        &INFO[self as usize]
    }

    /// The columns are the first tables of every game's memory, after the empty one.
    #[inline]
    pub const fn column(self) -> TableId {
        TableId(self as u32 + 1)
    }

    #[inline]
    pub fn of_column(table: TableId) -> Option<Attribute> {
        Attribute::ALL.get(table.index().checked_sub(1)?).copied()
    }

    #[inline]
    pub fn belongs_to(self, shape: Shape) -> bool {
        !self.info().defaults[shape as usize].is_nan()
    }

    #[inline]
    pub fn default_number(self, shape: Shape) -> f64 {
        self.info().defaults[shape as usize]
    }

    /// The value in a new object of a shape that has this attribute.
    #[inline]
    pub fn default(self, shape: Shape) -> Value {
        let number = self.default_number(shape);
        match self.info().ty {
            Type::Int => Value::Int(number as i32),
            Type::Double => Value::Double(number),
            ty => ty.zero(),
        }
    }
}

impl From<Attribute> for TableId {
    #[inline]
    fn from(attribute: Attribute) -> TableId {
        attribute.column()
    }
}
