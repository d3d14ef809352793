//! The types that a declaration can name. Those that hold others are interned, so all are small and `Copy`.

use std::fmt;

use gpl_abi::value::Type;
use internment::Intern;

use crate::syntax::ast::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Scalar(Type),
    Object(Kind),
    Enum(Named),
    Struct(Named),
    List(Intern<Element>),
    /// The key and the value.
    Dictionary(Intern<[Element; 2]>),
    Function(Intern<FunctionType>),
    /// What stands for a type in a generic function.
    Parameter(Named),
    /// Its name has been reported as an error.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Named {
    pub name: Intern<String>,
    /// Among the enums, the structs, or the function's type parameters.
    pub position: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub parameters: Vec<Element>,
    pub result: Option<Element>,
}

impl Element {
    pub const INT: Element = Element::Scalar(Type::Int);
    pub const OBJECT: Element = Element::Object(Kind::OBJECT);

    pub fn listed(self) -> Element {
        Element::List(Intern::new(self))
    }

    pub fn dictionary(key: Element, value: Element) -> Element {
        Element::Dictionary(Intern::new([key, value]))
    }

    pub fn function(parameters: Vec<Element>, result: Option<Element>) -> Element {
        Element::Function(Intern::new(FunctionType { parameters, result }))
    }

    /// Whether it is a number, a string or a reference, which is all that the runtime's tables hold.
    pub fn is_plain(self) -> bool {
        matches!(self, Element::Scalar(_) | Element::Object(_) | Element::Invalid)
    }

    /// Whether it is one value to the IR.
    pub fn is_single(self) -> bool {
        self.is_plain() || matches!(self, Element::Enum(_))
    }

    /// The types that it is written with. A struct's fields are not among them.
    pub fn parts(self) -> Vec<Element> {
        match self {
            Element::List(element) => vec![*element],
            Element::Dictionary(entry) => entry.to_vec(),
            Element::Function(function) => {
                function.parameters.iter().copied().chain(function.result).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether this type, or any that it is written with, passes the test.
    pub fn any(self, test: &impl Fn(Element) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.any(test))
    }

    /// Puts types in place of a generic function's parameters, as far as they are known.
    pub fn substitute(self, known: &impl Fn(usize) -> Option<Element>) -> Element {
        match self {
            Element::Parameter(parameter) => known(parameter.position).unwrap_or(self),
            Element::List(element) => element.substitute(known).listed(),
            Element::Dictionary(entry) => {
                Element::dictionary(entry[0].substitute(known), entry[1].substitute(known))
            }
            Element::Function(function) => Element::function(
                function.parameters.iter().map(|parameter| parameter.substitute(known)).collect(),
                function.result.map(|result| result.substitute(known)),
            ),
            _ => self,
        }
    }

    /// The type with its article, for a sentence.
    pub fn in_words(self) -> String {
        match self {
            Element::List(element) => format!("a list of {element}"),
            Element::Dictionary(_) => format!("a dictionary `{self}`"),
            Element::Function(_) => format!("a function `{self}`"),
            _ if self.to_string().starts_with(|first| "aeiouAEIOU".contains(first)) => {
                format!("an {self}")
            }
            _ => format!("a {self}"),
        }
    }
}

/// Writes a type as source would.
impl fmt::Display for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Element::Scalar(ty) => ty.fmt(formatter),
            Element::Object(kind) => kind.fmt(formatter),
            Element::Enum(named) | Element::Struct(named) | Element::Parameter(named) => {
                named.name.fmt(formatter)
            }
            Element::List(element) => write!(formatter, "{element}[]"),
            Element::Dictionary(entry) => write!(formatter, "{}[{}]", entry[1], entry[0]),
            Element::Function(function) => {
                let parameters: Vec<_> =
                    function.parameters.iter().map(Element::to_string).collect();
                let result = function.result.map_or("void".into(), |result| result.to_string());
                write!(formatter, "{result}({})", parameters.join(", "))
            }
            Element::Invalid => Type::Int.fmt(formatter),
        }
    }
}
