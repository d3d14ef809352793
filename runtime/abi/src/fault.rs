//! The errors that a game reports and plays on after, in their two wordings.

use crate::limits::*;
use crate::value::Value;

#[derive(Clone, Debug)]
pub enum Fault {
    BadIndex {
        index: i32,
        length: i32,
    },
    BadRandomRange(Value),
    DivisionByZero,
    RemainderByZero,
    BadArraySize(i32),
    /// The array is legal alone, but not with the others.
    NoRoom(i32),
    StringTooLong,
    /// A list operation was given an index that the list does not have.
    BadPosition {
        index: i32,
        length: i32,
    },
    FixedSize,
    ListFull,
    /// A library function, which the site names, needs an element.
    EmptyList,
    NoFunction,
    TooNested,
    NoObject,
    TooManySpawned,
    TooDeep,
    /// A library function, which the site names, was given `none`.
    NoArgument,
    /// The object with this name has no method that the site names.
    NoMethod(String),
    /// The object with the first name cannot have the one with the second as its class.
    ClassCycle(String, String),
    NoScene(i32),
    /// It holds the program's own words. The site names the condition.
    Assertion(String),
    UnreachedAssertion,
    TooManyScripts,
    Restless,
    TooManyWaitingCalls,
    /// An int was used as a resource of this kind, and is not one.
    BadHandle {
        handle: i32,
        kind: &'static str,
    },
    /// A library function, which the site names, was given a polygon of so many numbers.
    OddCoordinates(i32),
    UnboundAction(String),
    NoTag(String),
    /// It has the layer and the colour that were asked for, and the names that the mask has.
    NoArea {
        layer: String,
        colour: i32,
        names: Vec<String>,
    },
    TooMuchDrawn,
    TooManyPens,
    NoPen,
    NotMadeImage,
    FreedImage,
    BadImageSize {
        width: i64,
        height: i64,
    },
    NoRoomForImage,
    Storage(String),
    MissingImage(String),
    UnusableImage {
        name: String,
        reason: String,
    },
}

/// `array` is the name that the site of the fault has.
impl Fault {
    /// What is wrong, in words that suit the compiler as well as a game. `subject` is the
    /// name at the site, such as that of an array or a function.
    pub fn cause(&self, subject: &str) -> String {
        match self {
            Fault::BadIndex { length: 0, .. } | Fault::BadPosition { length: 0, .. } => {
                format!("`{subject}` is empty")
            }
            Fault::FixedSize => {
                format!("`{subject}` is an array here, whose size is fixed, and not a list")
            }
            Fault::ListFull => format!(
                "`{subject}` cannot grow: a list holds at most {MAX_ARRAY_LENGTH} elements, and \
                 all together {MAX_ELEMENTS}"
            ),
            Fault::NoObject if subject == "this" => "`this` refers to no object: it was \
                                                     destroyed, or none was named with `Name:` or \
                                                     `playerObject`"
                .into(),
            Fault::Restless => format!(
                "more than {MAX_STARTS_IN_A_TICK} scripts have begun in one tick, each started by \
                 another"
            ),
            Fault::NoObject => {
                format!(
                    "`{subject}` refers to no object: it is `none`, or the object was destroyed"
                )
            }
            Fault::TooManySpawned => {
                format!("no more than {MAX_SPAWNED} spawned objects can exist at once")
            }
            Fault::EmptyList => format!("`{subject}` was given an empty list"),
            Fault::NoFunction => format!("`{subject}` is `none`, so it cannot be called"),
            Fault::TooNested => {
                format!("this function holds functions and lists more than {MAX_NESTING} deep")
            }
            Fault::TooDeep => format!("`{subject}` recurses more than {MAX_RECURSION} calls deep"),
            Fault::NoArgument => {
                format!("`{subject}` was given `none`, or an object that was destroyed")
            }
            Fault::NoMethod(object) => {
                format!("neither `{object}` nor its classes have a method `{subject}`")
            }
            Fault::ClassCycle(heir, class) => {
                format!("making `{class}` the class of `{heir}` would make a cycle")
            }
            Fault::Assertion(words) if words.is_empty() => format!("`{subject}` does not hold"),
            Fault::Assertion(words) => format!("`{subject}` does not hold: {words}"),
            Fault::UnreachedAssertion => "this `assert` was never reached".into(),
            Fault::NoScene(number) => format!("{number} is not a scene"),
            Fault::TooManyScripts => format!("no more than {MAX_SCRIPTS} scripts can run at once"),
            Fault::TooManyWaitingCalls => {
                format!("no more than {MAX_WAITING_CALLS} calls can wait at once")
            }
            Fault::BadHandle { handle, kind } => format!("{handle} is not {kind} resource"),
            Fault::OddCoordinates(count) => format!(
                "`{subject}` needs an x and a y for each corner, but the count of numbers is \
                 {count}"
            ),
            Fault::NoArea { layer, colour: colour @ 0.., .. } if layer.is_empty() => {
                format!("nothing in the mask has the colour 0x{colour:06X}")
            }
            Fault::NoArea { layer, colour: colour @ 0.., .. } => {
                format!("nothing called `{layer}` in the mask has the colour 0x{colour:06X}")
            }
            Fault::NoArea { layer, .. } if layer.is_empty() => {
                "nothing is painted in the mask".into()
            }
            Fault::NoArea { layer, names, .. } => {
                format!(
                    "nothing that is painted in the mask is called `{layer}` (it has: {})",
                    names.join(", ")
                )
            }
            Fault::NoTag(tag) => format!("the sprite has no loop with the tag `{tag}`"),
            Fault::UnboundAction(name) => {
                format!("no key has ever been bound to the action `{name}`")
            }
            Fault::Storage(problem) => problem.clone(),
            Fault::TooMuchDrawn => format!(
                "what is drawn in one frame cannot take more than {} MB",
                MAX_DRAWN_BYTES >> 20
            ),
            Fault::TooManyPens => {
                format!("no more than {MAX_PUSHED_PENS} pens can be pushed at once")
            }
            Fault::NoPen => "there is no `push_pen` for this `pop_pen`".into(),
            Fault::NotMadeImage => {
                format!("`{subject}` can change only an image from `new_image` or `copy_image`")
            }
            Fault::FreedImage => format!("`{subject}` was given an image that has been freed"),
            Fault::BadImageSize { width, height } => format!(
                "each side of an image must be from 1 to {MAX_SIDE} pixels, not {width} by {height}"
            ),
            Fault::NoRoomForImage => format!(
                "a game can make no more than {MAX_MADE_IMAGES} images, with {MAX_MADE_PIXELS} \
                 pixels in all, unless it frees some"
            ),
            Fault::BadIndex { index, length } | Fault::BadPosition { index, length } => {
                format!("index {index} is outside `{subject}`, whose last index is {}", length - 1)
            }
            Fault::BadRandomRange(range) => {
                format!("`random` needs a range of at least 1, not {range}")
            }
            Fault::DivisionByZero => "division by zero".into(),
            Fault::RemainderByZero => "remainder of a division by zero".into(),
            Fault::BadArraySize(size) => {
                format!("`{subject}` must have from 1 to {MAX_ARRAY_LENGTH} elements, not {size}")
            }
            Fault::NoRoom(size) => format!(
                "there is no room for the {size} elements of `{subject}`: a game holds at most \
                 {MAX_OBJECTS} objects, and {MAX_ELEMENTS} numbers and strings in arrays"
            ),
            Fault::StringTooLong => {
                format!("a string cannot be longer than {MAX_STRING_BYTES} bytes")
            }
            Fault::MissingImage(name) => format!("the image `{name}` was not found"),
            Fault::UnusableImage { name, reason } => {
                format!("`{name}` is not a usable image: {reason}")
            }
        }
    }

    /// How the game goes on.
    pub fn remedy(&self) -> &'static str {
        match self {
            Fault::BadIndex { .. } => "a read gives 0, and a write is lost",
            Fault::BadPosition { .. } | Fault::FixedSize | Fault::ListFull => {
                "it is left as it was"
            }
            Fault::NoObject => "what is asked of it gives 0",
            Fault::TooManySpawned | Fault::NoArgument => "the result is `none`",
            Fault::NoMethod(_)
            | Fault::NoFunction
            | Fault::TooMuchDrawn
            | Fault::TooManyPens
            | Fault::NoPen
            | Fault::NotMadeImage
            | Fault::FreedImage => "the call does nothing",
            Fault::EmptyList => "the result is the type's default",
            Fault::ClassCycle(..) => "the class is left as it was",
            Fault::TooManyScripts => "this one is not started",
            Fault::TooNested
            | Fault::TooDeep
            | Fault::TooManyWaitingCalls
            | Fault::Restless
            | Fault::Assertion(_) => "the game ends",
            Fault::UnreachedAssertion => "the test may need more `// ticks:`",
            Fault::BadHandle { .. }
            | Fault::NoScene(_)
            | Fault::NoArea { .. }
            | Fault::NoTag(_) => "it is ignored",
            Fault::OddCoordinates(_) => "the last is left out",
            Fault::UnboundAction(_) => "0 is used",
            Fault::Storage(_) => "the game goes on",
            Fault::BadRandomRange(_) => "2 is used",
            Fault::DivisionByZero
            | Fault::RemainderByZero
            | Fault::BadImageSize { .. }
            | Fault::NoRoomForImage => "the result is 0",
            Fault::BadArraySize(_) | Fault::NoRoom(_) => "it gets one element",
            Fault::StringTooLong => "the rest is left out",
            Fault::MissingImage(_) | Fault::UnusableImage { .. } => "a stand-in is shown",
        }
    }

    /// The words that the classic format uses both at build time and at run time.
    pub fn classic_cause(&self, subject: &str) -> String {
        match self {
            Fault::BadIndex { index, .. } => {
                format!("Index value '{index}' is out of bounds for array '{subject}'.")
            }
            Fault::BadRandomRange(range) => {
                let range = match range {
                    Value::Double(range) if range.is_finite() => format!("{range:.6}"),
                    _ => range.to_string(),
                };
                format!("Illegal argument to random()<{range}>.  Must be >= 1.")
            }
            Fault::DivisionByZero => "Arithmetic divide by zero".into(),
            Fault::RemainderByZero => "Arithmetic mod by zero".into(),
            Fault::BadArraySize(size) => format!(
                "The array '{subject}' was declared with illegal size '{size}'. Arrays sizes must \
                 be integers of 1 or larger."
            ),

            Fault::MissingImage(name) => format!("Texture filename <{name}> not found."),
            Fault::UnusableImage { name, .. } => {
                format!("Texture filename <{name}> is not a usable bitmap.")
            }
            _ => self.cause(subject),
        }
    }

    /// The whole line that a running game prints in the classic format.
    pub fn classic(&self, subject: &str) -> String {
        let cause = self.classic_cause(subject);
        let remedy = match self {
            Fault::MissingImage(_) | Fault::UnusableImage { .. } => return cause,
            Fault::BadIndex { .. } => &format!("  Element '{subject}[0]' will be used instead."),
            Fault::BadRandomRange(_) => "  Using 2 as the range.",
            Fault::DivisionByZero | Fault::RemainderByZero => ". Using zero as the result.",
            _ => "",
        };
        format!("Runtime error: {cause}{remedy}")
    }
}

/// What a game's arrays have taken of its limits.
#[derive(Default)]
pub struct Budget {
    pub objects: usize,
    pub elements: usize,
}

impl Budget {
    /// Whether an array can have this size, in each of `outer` rows.
    pub fn check(&self, size: i32, outer: i32, holds_objects: bool) -> Result<(), Fault> {
        let (spent, limit) =
            if holds_objects { (self.objects, MAX_OBJECTS) } else { (self.elements, MAX_ELEMENTS) };
        match size.saturating_mul(outer) {
            count @ 1..=MAX_ARRAY_LENGTH if spent + count as usize > limit => {
                Err(Fault::NoRoom(count))
            }
            1..=MAX_ARRAY_LENGTH => Ok(()),
            count => Err(Fault::BadArraySize(count)),
        }
    }

    pub fn spend(&mut self, count: i32, on_objects: bool) {
        *if on_objects { &mut self.objects } else { &mut self.elements } += count as usize;
    }
}
