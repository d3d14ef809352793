//! The things that a program declares.

use gpl_abi::attribute::Shape;
use gpl_abi::input::Event;
use gpl_abi::manifest::Occasion;

use super::element::Element;
use super::methods::SelectorId;
use super::types::Types;
use crate::library::SITE_PARAMETER;
use crate::source::Span;
use crate::syntax::ast::{self, Form, Kind, Name, Parameter};

/// Where something is written.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Home {
    pub module: usize,
    /// It is 0 outside any scene.
    pub scene: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DefinitionId(pub u32);

/// A name that stands for a value or an array. Functions, members and methods have names of their own.
pub struct Definition<'a> {
    pub name: Name<'a>,
    pub meaning: Meaning,
    pub home: Home,
    pub is_local: bool,
    /// The number of its [`Class`] if it is declared as an `object`, or else 0.
    pub class: u32,
    /// Whether the name was taken already. That has been reported, and nothing can refer to this one.
    pub is_duplicate: bool,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Variable {
        element: Element,
        is_const: bool,
    },
    Array(ArrayForm),
    /// A declared object.
    Object(Shape),
    /// The object that a forward makes for the name of its parameter.
    Placeholder(Shape),
    /// A parameter that is an object itself and not a reference, as an animation block's is.
    Subject(Kind),
    /// The variable of a `for (item in ...)`. Unless it names a type, it has that of the elements.
    Item(Option<Element>),
    /// A parameter or a loop's variable that says `ref`, and so is another name for what it is given.
    Alias(Option<Element>),
    /// The parameter of an unnamed function.
    Argument(Option<Element>),
    /// A library function's parameter for the place of its call.
    Site,
    Animation {
        routine: RoutineId,
        kind: Kind,
    },
    Scene(u32),
    Notification {
        value: i32,
        has_target: bool,
    },
    /// Its declaration has an error that leaves nothing known of it.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArrayForm {
    pub element: Element,
    pub dimensions: usize,
    pub growth: Growth,
    pub is_const: bool,
    /// Whether it consists of declared objects, and not of references.
    pub holds_objects: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Growth {
    Fixed,
    List,
    /// It is a parameter, which may be given either.
    Unknown,
}

impl ArrayForm {
    pub fn list(element: Element) -> ArrayForm {
        ArrayForm {
            element,
            dimensions: 1,
            growth: Growth::List,
            is_const: false,
            holds_objects: false,
        }
    }

    /// Whether a declaration makes a list. A constant one with plain values in braces is as good as an array.
    pub fn is_list(declaration: &ast::Declaration) -> bool {
        let has_braces = declaration
            .value()
            .is_some_and(|value| matches!(value.kind, ast::ExpressionKind::List(_)));
        matches!(&declaration.form, Form::Array { sizes, .. } if matches!(sizes[..], [None]))
            && !(declaration.is_const && has_braces)
    }
}

impl Definition<'_> {
    /// Whether it can be named before it appears, and in another letter case.
    pub fn is_program_wide(&self) -> bool {
        self.class != 0 || matches!(self.meaning, Meaning::Scene(_) | Meaning::Notification { .. })
    }
}

impl Meaning {
    /// Whether it stands for objects that a declaration has made, as opposed to references.
    pub fn is_declared_objects(self) -> bool {
        matches!(
            self,
            Meaning::Object(_)
                | Meaning::Placeholder(_)
                | Meaning::Array(ArrayForm { holds_objects: true, .. })
        )
    }
    /// The type that its declaration names. For an array that is the type of the elements.
    pub fn element(self) -> Option<Element> {
        match self {
            Meaning::Variable { element, .. } | Meaning::Array(ArrayForm { element, .. }) => {
                Some(element)
            }
            Meaning::Object(shape) | Meaning::Placeholder(shape) => {
                Some(Element::Object(Kind::Shape(shape)))
            }
            Meaning::Subject(kind) => Some(Element::Object(kind)),
            Meaning::Item(element) | Meaning::Alias(element) | Meaning::Argument(element) => {
                element
            }
            _ => None,
        }
    }
}

/// The IR function for a routine has the same number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RoutineId(pub u32);

impl RoutineId {
    pub const DECLARATIONS: RoutineId = RoutineId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Any piece of code that can be run: a function, a method, or one of the language's blocks.
pub struct Routine<'a> {
    /// What debuggers and profiles call it.
    pub symbol: String,
    /// What an error calls it, and where.
    pub name: Name<'a>,
    pub kind: RoutineKind<'a>,
    pub home: Home,
    /// A dispatcher has none, and neither does a forward that never gets one.
    pub body: Option<&'a [ast::Statement<'a>]>,
    pub parameters: Vec<DefinitionId>,
}

#[derive(Clone, Copy)]
pub enum RoutineKind<'a> {
    Declarations,
    Function(Signature<'a>),
    /// `class` is a position among the classes.
    Method {
        signature: Signature<'a>,
        class: usize,
    },
    /// It chooses among the bodies of a method. The compiler writes it.
    Dispatcher(SelectorId),
    /// It calls whichever function a value holds. The compiler writes one of these for each type.
    Caller,
    /// The checker makes a routine of one of these wherever it meets it.
    Unnamed,
    ObjectBlock {
        class: usize,
    },
    Handler(Event),
    Animation {
        placeholder: Option<DefinitionId>,
    },
    /// The occasion is `None` after an error.
    Event {
        occasion: Option<Occasion>,
        has_target: bool,
        is_entry: bool,
    },
}

impl<'a> Routine<'a> {
    pub(super) fn for_declarations() -> Routine<'a> {
        let name = Name { text: "declarations", span: Span::default() };
        let kind = RoutineKind::Declarations;
        Routine {
            symbol: name.text.into(),
            name,
            kind,
            home: Home::default(),
            body: None,
            parameters: Vec::new(),
        }
    }

    /// That of a function or of one body of a method.
    pub fn signature(&self) -> Option<Signature<'a>> {
        match self.kind {
            RoutineKind::Function(signature) | RoutineKind::Method { signature, .. } => {
                Some(signature)
            }
            _ => None,
        }
    }
}

/// How a function or a method is called.
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    pub source: &'a ast::Function<'a>,
    /// The library's functions may differ by their types alone.
    pub is_library: bool,
    pub is_method: bool,
}

impl<'a> Signature<'a> {
    /// The parameters that a call gives arguments for.
    pub fn parameters(self) -> &'a [Parameter<'a>] {
        match &self.source.parameters[..] {
            [given @ .., last] if self.is_library && last.name.text == SITE_PARAMETER => given,
            all => all,
        }
    }

    pub fn is_generic(self) -> bool {
        !self.source.type_parameters.is_empty()
    }

    pub fn result(self, types: &Types) -> Option<Element> {
        self.source.result.as_ref().map(|result| types.of(result))
    }

    /// Whether it has one more parameter, which the compiler fills in with the place of the call.
    pub fn takes_site(self) -> bool {
        self.parameters().len() < self.source.parameters.len()
    }

    /// A library function takes a shape itself, which its caller has checked, and not a reference. That puts
    /// an error at the program's line. But an `object` may well be `none`.
    pub fn meaning_of(self, parameter: &Parameter, types: &Types) -> Meaning {
        let &Parameter { dimensions, is_const, is_ref, name, .. } = parameter;
        let (element, dimensions) = match types.of(&parameter.ty) {
            Element::List(element) if dimensions == 0 => (*element, 1),
            element => (element, dimensions),
        };
        match (element, dimensions) {
            (_, 0) if is_ref && !is_const => Meaning::Alias(Some(element)),
            (Element::Object(kind), 0)
                if self.is_library && !self.is_method && kind != Kind::OBJECT =>
            {
                Meaning::Subject(kind)
            }
            _ if self.is_library && name.text == SITE_PARAMETER => Meaning::Site,
            (_, 0) => Meaning::Variable { element, is_const },
            _ => {
                let growth = if dimensions > 1 { Growth::Fixed } else { Growth::Unknown };
                Meaning::Array(ArrayForm {
                    element,
                    dimensions,
                    growth,
                    is_const,
                    holds_objects: false,
                })
            }
        }
    }
}

/// One `object` item. Any object can be the class of others.
pub struct Class<'a> {
    pub name: Name<'a>,
    pub source: &'a ast::ObjectBlock<'a>,
    /// They count from 1, the arrays last. `object default` has 0. An object that is not an array also has
    /// the place with this number.
    pub number: u32,
    pub is_array: bool,
    /// It is `None` if the block has no statement.
    pub block: Option<RoutineId>,
    pub methods: Vec<RoutineId>,
}

pub struct Scene<'a> {
    pub name: &'a str,
    /// What it is as an int.
    pub value: i32,
}
