//! The errors that a game reports and plays on after, in their two wordings.

use crate::limits::{MAX_ARRAY_LENGTH, MAX_ELEMENTS, MAX_OBJECTS, MAX_STRING_BYTES};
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
    MissingImage(String),
    UnusableImage {
        name: String,
        reason: String,
    },
}

/// `array` is the name of the array at the place of the fault.
impl Fault {
    /// What is wrong, in words that suit the compiler as well as a game.
    pub fn cause(&self, array: &str) -> String {
        match self {
            Fault::BadIndex { index, length } => {
                format!("index {index} is outside `{array}`, whose last index is {}", length - 1)
            }
            Fault::BadRandomRange(range) => {
                format!("`random` needs a range of at least 1, not {range}")
            }
            Fault::DivisionByZero => "division by zero".into(),
            Fault::RemainderByZero => "remainder of a division by zero".into(),
            Fault::BadArraySize(size) => {
                format!("`{array}` must have from 1 to {MAX_ARRAY_LENGTH} elements, not {size}")
            }
            Fault::NoRoom(size) => format!(
                "there is no room for the {size} elements of `{array}`: a game holds at most \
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
            Fault::BadIndex { .. } => "element 0 is used",
            Fault::BadRandomRange(_) => "2 is used",
            Fault::DivisionByZero | Fault::RemainderByZero => "the result is 0",
            Fault::BadArraySize(_) | Fault::NoRoom(_) => "it gets one element",
            Fault::StringTooLong => "the rest is left out",
            Fault::MissingImage(_) | Fault::UnusableImage { .. } => "a stand-in is shown",
        }
    }

    /// The words that the classic format uses both at build time and at run time.
    pub fn classic_cause(&self, array: &str) -> String {
        match self {
            Fault::BadIndex { index, .. } => {
                format!("Index value '{index}' is out of bounds for array '{array}'.")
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
                "The array '{array}' was declared with illegal size '{size}'. \
                 Arrays sizes must be integers of 1 or larger."
            ),
            Fault::NoRoom(_) | Fault::StringTooLong => self.cause(array),
            Fault::MissingImage(name) => format!("Texture filename <{name}> not found."),
            Fault::UnusableImage { name, .. } => {
                format!("Texture filename <{name}> is not a usable bitmap.")
            }
        }
    }

    /// The whole line that a running game prints in the classic format.
    pub fn classic(&self, array: &str) -> String {
        let cause = self.classic_cause(array);
        let remedy = match self {
            Fault::MissingImage(_) | Fault::UnusableImage { .. } => return cause,
            Fault::BadIndex { .. } => &format!("  Element '{array}[0]' will be used instead."),
            Fault::BadRandomRange(_) => "  Using 2 as the range.",
            Fault::DivisionByZero | Fault::RemainderByZero => ". Using zero as the result.",
            Fault::BadArraySize(_) | Fault::NoRoom(_) | Fault::StringTooLong => "",
        };
        format!("Runtime error: {cause}{remedy}")
    }
}

/// Checks the size of a new array, and counts it against the game's limits.
#[derive(Default)]
pub struct Budget {
    objects: usize,
    elements: usize,
}

impl Budget {
    pub fn spend(&mut self, size: i32, on_objects: bool) -> Result<(), Fault> {
        let (spent, limit) = if on_objects {
            (&mut self.objects, MAX_OBJECTS)
        } else {
            (&mut self.elements, MAX_ELEMENTS)
        };
        if !(1..=MAX_ARRAY_LENGTH).contains(&size) {
            return Err(Fault::BadArraySize(size));
        }
        if *spent + size as usize > limit {
            return Err(Fault::NoRoom(size));
        }
        *spent += size as usize;
        Ok(())
    }
}
