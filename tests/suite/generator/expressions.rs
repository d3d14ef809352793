//! Random expressions.

use gpl_abi::attribute::{Attribute, Role, Shape};
use gpl_abi::value::Type;

use super::data::Sort;
use super::{COUNTERS, Generator, SHAPES, TYPES};

impl Generator {
    pub fn shape(&mut self) -> Shape {
        let any = self.pick(&SHAPES);
        self.context.parameter.filter(|_| self.random.bool()).unwrap_or(any)
    }

    pub fn object(&mut self, shape: Shape, depth: u32) -> String {
        match self.random.u32(..8) {
            0..4 if self.context.parameter == Some(shape) => "self".into(),
            1 | 4 if self.is_extended => format!("chosen_{shape}"),
            6 if self.is_extended => format!("{shape}_list[{}]", self.index(depth)),
            0 | 4 => format!("one_{shape}"),
            5 => format!("spare_{shape}"),
            _ => format!("{shape}s[{}]", self.index(depth)),
        }
    }

    pub fn index(&mut self, depth: u32) -> String {
        match self.random.u32(..8) {
            0 if depth > 0 => self.int(depth - 1),
            1 => format!("{} {} 1", self.pick(&COUNTERS), self.pick(&["+", "-"])),
            2..6 if self.context.loops > 0 => self.pick(&COUNTERS[..self.context.loops]).into(),
            _ => self.random.u32(..3).to_string(),
        }
    }

    pub fn variable(&mut self, ty: Type, depth: u32) -> String {
        let is_usable = |attribute: &Attribute| {
            let is_spare = attribute.info().name.ends_with(['3', '4', '5'])
                || attribute.info().role == Role::Graphics;
            attribute.info().ty == ty
                && !is_spare
                && !matches!(attribute, Attribute::AnimationBlock | Attribute::Filename)
        };
        match self.random.u32(..5) {
            0 if self.extends(4) => self.data.place(match ty {
                Type::Int => Sort::Int,
                Type::Double => Sort::Double,
                _ => Sort::Text,
            }),
            0 if self.has_classes && self.one_in(3) => format!("{}.own_{ty}", self.instance()),
            0 | 1 => format!("{ty}{}", self.random.u8(..4)),
            2 if self.extends(3) => format!("{ty}_list[{}]", self.index(depth)),
            2 if self.extends(4) => {
                format!("{ty}_grid[{}][{}]", self.index(depth), self.index(depth))
            }
            2 if ty == Type::Int && self.extends(2) => format!("values[{}]", self.index(depth)),
            2 => format!("{ty}s[{}]", self.index(depth)),
            _ => {
                let shape = self.shape();
                let attribute =
                    self.pick(&shape.attributes().filter(is_usable).collect::<Vec<_>>());
                format!("{}.{}", self.object(shape, depth), attribute.info().name)
            }
        }
    }

    pub fn literal(&mut self, ty: Type) -> String {
        match ty {
            Type::Int if self.one_in(8) => {
                self.pick(&["2147483647", "(-2147483648)", "65536", "(-1)"]).into()
            }
            Type::Int => self.random.u32(..12).to_string(),
            Type::Double => {
                self.pick(&["0.0", "0.5", "1.", ".1", "(-2.75)", "90.0", "12345678901.5"]).into()
            }
            _ => self.pick(&["\"\"", "\"a\"", "\"7\"", "\"né \""]).into(),
        }
    }

    /// Of this type, or of one that widens to it.
    pub fn value(&mut self, ty: Type, depth: u32) -> String {
        match ty {
            Type::String => self.text(depth),
            Type::Double if !self.one_in(3) => self.double(depth),
            _ => self.int(depth),
        }
    }

    pub fn call(&mut self, ty: Type, depth: u32) -> String {
        // A call gives a string that may be any one variable, so it is given none to add to that.
        let int = self.int(depth);
        let double = self.double(depth);
        let text = if ty == Type::String { self.literal(ty) } else { self.text(depth) };
        let size = self.pick(&["small", "large"]);
        let array = self.pick(&["ints", "int_list", "values"]);
        format!(
            "{size}_{ty}({int}, {double}, {text}, {array}, {})",
            self.object(Shape::Circle, depth)
        )
    }

    /// The forms beyond plain gpl that give any type.
    fn added(&mut self, ty: Type, depth: u32) -> String {
        match self.random.u32(..4) {
            0 if self.has_classes && !self.context.is_small => self.class_call(ty, depth),
            0 | 1 if !self.context.is_small => self.call(ty, depth),
            2 if self.one_in(3) => format!("pop({ty}_list)"),
            _ => format!(
                "({} ? {} : {})",
                self.int(depth),
                self.value(ty, depth),
                self.variable(ty, depth)
            ),
        }
    }

    fn added_int(&mut self, depth: u32) -> String {
        let ty = self.pick(&TYPES);
        let shape = self.shape();
        match self.random.u32(..8) {
            0 | 1 => format!(
                "({} {} {})",
                self.int(depth),
                self.pick(&["&", "|", "^", "<<", ">>"]),
                self.int(depth)
            ),
            2 => format!("length({})", self.pick(&["values", "string_list", "ints", "string2"])),
            3 => format!("index_of({ty}_list, {})", self.value(ty, depth)),
            4 => format!(
                "(chosen_{shape} == {})",
                if self.one_in(3) { "none".into() } else { self.object(shape, depth) }
            ),
            _ => self.added(Type::Int, depth),
        }
    }

    pub fn int(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 5 } else { 14 }) {
            _ if depth > 0 && self.extends(5) => self.added_int(inner),
            0 | 1 => self.literal(Type::Int),
            2 => self.pick(&["i", "j", "fixed", "drawn", "mouse_x"]).into(),
            3 | 4 => self.variable(Type::Int, inner),
            5..9 => format!(
                "({} {} {})",
                self.int(inner),
                self.pick(&["+", "-", "*", "/", "%", "--"]),
                self.int(inner)
            ),
            9 | 10 => {
                let operator = self.pick(&["<", "<=", ">", ">=", "==", "!=", "&&", "||"]);
                let [left, right] = [(); 2].map(|()| self.pick(&TYPES[..2]));
                format!("({} {operator} {})", self.value(left, inner), self.value(right, inner))
            }
            11 if self.random.bool() => {
                format!("{}({})", self.pick(&["-", "abs"]), self.int(inner))
            }
            11 => format!(
                "{}({})",
                self.pick(&["!", "floor", "random"]),
                self.value(Type::Double, inner)
            ),
            12 => format!(
                "({} {} {})",
                self.text(inner),
                self.pick(&["<", "==", ">="]),
                self.text(inner)
            ),
            _ => {
                let [one, other] = [(); 2].map(|()| self.shape());
                format!(
                    "({} {} {})",
                    self.object(one, inner),
                    self.pick(&["touches", "near"]),
                    self.object(other, inner)
                )
            }
        }
    }

    fn double(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 3 } else { 8 }) {
            _ if depth > 0 && self.extends(8) => self.added(Type::Double, inner),
            0 => self.literal(Type::Double),
            1 | 2 => self.variable(Type::Double, inner),
            3 => {
                let function =
                    self.pick(&["-", "abs", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan"]);
                format!("{function}({})", self.double(inner))
            }
            _ => format!(
                "({} {} {})",
                self.double(inner),
                self.pick(&["+", "-", "*", "/"]),
                self.value(Type::Double, inner)
            ),
        }
    }

    /// Holds one string variable at most, so that no string doubles in a loop.
    pub fn text(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 3 } else { 7 }) {
            _ if depth > 0 && self.extends(6) => self.added(Type::String, depth - 1),
            0 => self.literal(Type::String),
            1 | 2 => self.variable(Type::String, 0),
            3 => self.value(Type::Double, depth - 1),
            4 if self.is_extended => {
                format!("`<{{{}}}\\t{{{}}}`", self.text(depth - 1), self.int(depth - 1))
            }
            4 => format!("({} + {})", self.literal(Type::String), self.text(depth - 1)),
            _ => format!("({} + {})", self.text(depth - 1), self.value(Type::Double, depth - 1)),
        }
    }
}
