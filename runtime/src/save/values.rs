//! What can be asked of the saved elements of a table.

use gpl_abi::limits::MAX_STRING_BYTES;
use gpl_abi::value::Type;

use super::format::{self, Values};

impl Values {
    pub(crate) fn count(&self) -> usize {
        match self {
            Values::Int(runs) => format::count(runs),
            Values::Double(runs) => format::count(runs),
            Values::String(runs) => format::count(runs),
            Values::Object(runs) => format::count(runs),
        }
    }

    pub(crate) fn ty(&self) -> Type {
        match self {
            Values::Int(_) => Type::Int,
            Values::Double(_) => Type::Double,
            Values::String(_) => Type::String,
            Values::Object(_) => Type::Reference,
        }
    }

    /// An update may make an int a double, or a double an int. After any other change of type the old
    /// value means nothing.
    pub(crate) fn fit(&self, ty: Type) -> bool {
        self.ty() == ty || self.ty().max(ty) == Type::Double
    }

    /// The int, if that is all that they are.
    pub(crate) fn only_int(&self) -> Option<i32> {
        match self {
            Values::Int(runs) if let [(1, value)] = runs[..] => Some(value),
            _ => None,
        }
    }

    /// None, of the same type.
    pub(crate) fn emptied(self) -> Values {
        match self {
            Values::Int(_) => Values::Int(Vec::new()),
            Values::Double(_) => Values::Double(Vec::new()),
            Values::String(_) => Values::String(Vec::new()),
            Values::Object(_) => Values::Object(Vec::new()),
        }
    }

    pub(crate) fn have_overlong_string(&self) -> bool {
        matches!(self, Values::String(runs) if runs.iter().any(|(_, text)| text.len() > MAX_STRING_BYTES))
    }
}
