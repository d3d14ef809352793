//! What can be asked of the saved elements of a table.

use gpl_abi::data::{Datum, Schema};
use gpl_abi::limits::{MAX_ARRAY_LENGTH, MAX_STRING_BYTES};
use gpl_abi::value::Type;

use super::format::{self, Runs, Values};

impl Values {
    pub(crate) fn count(&self) -> usize {
        match self {
            Values::Int(runs) => format::count(runs),
            Values::Double(runs) => format::count(runs),
            Values::String(runs) => format::count(runs),
            Values::Object(runs) => format::count(runs),
            Values::Data(runs) => format::count(runs),
        }
    }

    /// The type of a table that could hold them, if one could.
    pub(crate) fn ty(&self) -> Option<Type> {
        match self {
            Values::Int(_) => Some(Type::Int),
            Values::Double(_) => Some(Type::Double),
            Values::String(_) => Some(Type::String),
            Values::Object(_) => Some(Type::Reference),
            Values::Data(_) => None,
        }
    }

    /// The same runs, of whole values.
    pub(crate) fn data(&self) -> Runs<Datum> {
        fn convert<T>(runs: &Runs<T>, datum: impl Fn(&T) -> Datum) -> Runs<Datum> {
            runs.iter().map(|(count, element)| (*count, datum(element))).collect()
        }
        match self {
            Values::Int(runs) => convert(runs, |int| Datum::Int(*int)),
            Values::Double(runs) => convert(runs, |bits| Datum::Double(*bits)),
            Values::String(runs) => convert(runs, |text| Datum::Text(text.clone())),
            Values::Object(runs) => convert(runs, |number| Datum::Object(*number)),
            Values::Data(runs) => runs.clone(),
        }
    }

    /// The one value that a variable of this type had. Before an update it may have been a plain array.
    pub(crate) fn whole(&self, schema: &Schema) -> Option<Datum> {
        let mut runs = self.data();
        match (self, schema) {
            (Values::Data(_), _) if self.count() == 1 => runs.pop().map(|(_, datum)| datum),
            (Values::Data(_), _) => None,
            (_, Schema::List(_)) if self.count() <= MAX_ARRAY_LENGTH as usize => {
                Some(Datum::List(format::elements(&runs).cloned().collect()))
            }
            _ => runs.pop().filter(|_| self.count() == 1).map(|(_, datum)| datum),
        }
    }

    /// An update may make an int a double, or a double an int. After any other change of type the old
    /// value means nothing.
    pub(crate) fn fit(&self, ty: Type) -> bool {
        self.ty().is_some_and(|own| own == ty || own.max(ty) == Type::Double)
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
            Values::Data(_) => Values::Data(Vec::new()),
        }
    }

    pub(crate) fn have_overlong_string(&self) -> bool {
        matches!(self, Values::String(runs) if runs.iter().any(|(_, text)| text.len() > MAX_STRING_BYTES))
    }
}
