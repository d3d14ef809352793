//! The IR as text, for `--emit ir` and for the tests.
//!
//! A column is `.x`, a builtin is `@print`, and a local is `%0`, or `%0.score` if the source names
//! it. Invalid IR can be printed too, since the verifier shows what it rejects.

use std::fmt::{self, Display, Formatter};

use gpl_abi::collision::Reach;
use gpl_abi::manifest::{FunctionId, Occasion};
use gpl_abi::value::Value;
use rustc_hash::FxHashMap;

use super::{
    Comparison, Expression, Function, LocalId, Operation, Place, Program, Purpose, Statement,
};
use crate::source::{Sources, Span};

/// Deeper statements are indented no further, so that the text grows only with the program.
const MAX_INDENT: usize = 32;

/// This text says nothing of source lines, so it stays the same when the source is laid out anew.
impl Display for Program {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        Printer::new(self, None, formatter).program()
    }
}

impl Program {
    /// The whole program, with each statement's file and line in a comment after it.
    pub fn display_with_lines(&self, sources: &Sources) -> impl Display {
        fmt::from_fn(move |out| Printer::new(self, Some(sources), out).program())
    }

    /// One function, without its number.
    pub fn display_function(&self, id: FunctionId) -> impl Display {
        fmt::from_fn(move |out| Printer::new(self, None, out).function(&self.functions[id.index()]))
    }
}

struct Printer<'a, 'f> {
    program: &'a Program,
    /// The program's sources, if lines are to be shown.
    sources: Option<&'a Sources>,
    /// The names of the current function's locals.
    names: FxHashMap<LocalId, &'a str>,
    /// The span of the statement that the current line of text starts with.
    line_span: Span,
    out: &'a mut Formatter<'f>,
}

impl<'a, 'f> Printer<'a, 'f> {
    fn new(program: &'a Program, sources: Option<&'a Sources>, out: &'a mut Formatter<'f>) -> Self {
        Printer { program, sources, names: FxHashMap::default(), line_span: Span::default(), out }
    }
    fn program(&mut self) -> fmt::Result {
        let Program { manifest, functions, table_names, .. } = self.program;
        for (name, plan) in table_names.iter().zip(&manifest.tables) {
            match plan.length {
                Some(0) => {}
                Some(length) => writeln!(self.out, "table {name}: {}[{length}]", plan.ty)?,
                None => writeln!(self.out, "table {name}: {}[?]", plan.ty)?,
            }
        }
        for (event, handlers) in &manifest.events {
            let handlers: Vec<_> =
                handlers.iter().map(|function| format!("block {}", function.0)).collect();
            writeln!(self.out, "event {event} -> {}", handlers.join(", "))?;
        }
        for (Occasion { scene, cause, target }, plan) in &manifest.handlers {
            let number = manifest.frames[*plan as usize].function.0;
            writeln!(self.out, "event {cause:?} on {target} in scene {scene} -> block {number}")?;
        }
        for (number, function) in functions.iter().enumerate() {
            if function.purpose != Purpose::Unused {
                write!(self.out, "\nblock {number} ")?;
                self.function(function)?;
            }
        }
        Ok(())
    }

    fn function(&mut self, function: &'a Function) -> fmt::Result {
        self.names = function.names.iter().map(|(local, name)| (*local, name.as_str())).collect();
        let parameters: Vec<_> =
            function.parameters.iter().map(|local| self.local(*local)).collect();
        write!(self.out, "{}({}) ", function.name, parameters.join(", "))?;
        self.body(&function.body, 0)?;
        self.end_line()
    }

    fn local(&self, local: LocalId) -> String {
        match self.names.get(&local) {
            Some(name) => format!("%{}.{name}", local.0),
            None => format!("%{}", local.0),
        }
    }

    fn end_line(&mut self) -> fmt::Result {
        let span = std::mem::take(&mut self.line_span);
        if let Some(sources) = self.sources.filter(|_| !span.range().is_empty()) {
            write!(
                self.out,
                "  // {}:{}",
                sources.file(span.start).name,
                sources.line(span.start)
            )?;
        }
        writeln!(self.out)
    }

    fn body(&mut self, body: &[Statement], depth: usize) -> fmt::Result {
        let indent = |depth: usize| "    ".repeat(depth.min(MAX_INDENT));
        write!(self.out, "{{")?;
        self.end_line()?;
        for statement in body {
            write!(self.out, "{}", indent(depth + 1))?;
            self.line_span = statement.span();
            self.statement(statement, depth + 1)?;
            self.end_line()?;
        }
        write!(self.out, "{}}}", indent(depth))
    }

    fn statement(&mut self, statement: &Statement, depth: usize) -> fmt::Result {
        match statement {
            Statement::Assign(target, value) => {
                self.place(target.place, &target.operands)?;
                self.list("", " = ", std::slice::from_ref(value), "")
            }
            Statement::Evaluate(expression) => self.expression(expression),
            Statement::Call { function, arguments, result, .. } => {
                self.call(*function, arguments, *result)
            }
            Statement::If { condition, then, otherwise } => {
                self.compound(["if", "else"], condition, [then, otherwise], depth)
            }
            Statement::Loop { condition, body, step } => {
                self.compound(["while", "step"], condition, [body, step], depth)
            }
            Statement::Switch { value, cases, otherwise } => {
                self.switch(value, cases, otherwise, depth)
            }
            Statement::Labelled(label, body) => {
                write!(self.out, "label{} ", label.0)?;
                self.body(body, depth)
            }
            Statement::Break(label) => write!(self.out, "break label{}", label.0),
            Statement::Return(value) => self.list("return", " ", value.as_slice(), ""),
            Statement::Sweep(sweep) => {
                let head = format!("sweep {} at a time", sweep.lanes);
                self.list(&head, " for ", std::slice::from_ref(&sweep.rounds), " rounds")
            }
            Statement::Abandon => write!(self.out, "abandon"),
            Statement::Seldom => write!(self.out, "seldom"),
        }
    }

    fn call(
        &mut self,
        id: FunctionId,
        arguments: &[Expression],
        result: Option<LocalId>,
    ) -> fmt::Result {
        let result = result.map_or(String::new(), |local| format!("{} = ", self.local(local)));
        let name = self.program.functions.get(id.index()).map_or("?", |callee| &callee.name);
        self.list(&format!("{result}call {} {name}", id.0), "(", arguments, ")")
    }

    fn switch(
        &mut self,
        value: &Expression,
        cases: &[(Vec<i32>, Vec<Statement>)],
        otherwise: &[Statement],
        depth: usize,
    ) -> fmt::Result {
        self.list("switch", " ", std::slice::from_ref(value), "")?;
        for (labels, body) in cases {
            write!(self.out, " case {labels:?} ")?;
            self.body(body, depth)?;
        }
        write!(self.out, " else ")?;
        self.body(otherwise, depth)
    }

    fn compound(
        &mut self,
        words: [&str; 2],
        condition: &Expression,
        bodies: [&[Statement]; 2],
        depth: usize,
    ) -> fmt::Result {
        self.list(words[0], " ", std::slice::from_ref(condition), " ")?;
        self.body(bodies[0], depth)?;
        if !bodies[1].is_empty() {
            write!(self.out, " {} ", words[1])?;
            self.body(bodies[1], depth)?;
        }
        Ok(())
    }

    fn place(&mut self, place: Place, operands: &[Expression]) -> fmt::Result {
        match place {
            Place::Local(local) => write!(self.out, "{}", self.local(local)),
            Place::Global(table) | Place::Element(table) => {
                let name = self.program.table_names.get(table.index()).map_or("?", String::as_str);
                self.list(name, "[", operands, "]")
            }
            Place::Indirect => self.list("element", "(", operands, ")"),
            Place::Length => self.list("length", "(", operands, ")"),
            Place::Capacity => self.list("capacity", "(", operands, ")"),
        }
    }

    fn expression(&mut self, expression: &Expression) -> fmt::Result {
        let operands = &expression.operands;
        match &expression.operation {
            Operation::Constant(Value::Int(value)) => write!(self.out, "{value}"),
            Operation::Constant(Value::Double(value)) => write!(self.out, "{value:?}"),
            Operation::Constant(Value::String(text)) => write!(self.out, "{:?}", &**text),
            Operation::Load(place) => self.place(*place, operands),
            Operation::Constant(Value::Reference(_)) => write!(self.out, "none"),
            Operation::Call(builtin) => {
                self.list(&builtin.signature().symbol.replace("gpl.", "@"), "(", operands, ")")
            }
            operation if let (Some(sign), 2) = (infix(operation), operands.len()) => {
                self.operand(&operands[0])?;
                write!(self.out, " {sign} ")?;
                self.operand(&operands[1])
            }
            Operation::IndexOrLeave(label) | Operation::ObjectOrLeave(label) => {
                self.list(&format!("or_break_label{}", label.0), "(", operands, ")")
            }
            // The spare, which comes last, is left out.
            operation @ (Operation::CheckIndex(_) | Operation::OrSpare) => {
                let shown = operands.split_last().map_or(&[][..], |(_, rest)| rest);
                self.list(function_name(operation), "(", shown, ")")
            }
            operation => self.list(function_name(operation), "(", operands, ")"),
        }
    }

    fn operand(&mut self, operand: &Expression) -> fmt::Result {
        match infix(&operand.operation) {
            Some(_) => self.list("", "(", std::slice::from_ref(operand), ")"),
            None => self.expression(operand),
        }
    }

    /// The head, and then any expressions between the two marks.
    fn list(
        &mut self,
        head: &str,
        open: &str,
        expressions: &[Expression],
        close: &str,
    ) -> fmt::Result {
        write!(self.out, "{head}")?;
        for (position, expression) in expressions.iter().enumerate() {
            write!(self.out, "{}", if position == 0 { open } else { ", " })?;
            self.expression(expression)?;
        }
        write!(self.out, "{}", if expressions.is_empty() { "" } else { close })
    }
}

fn infix(operation: &Operation) -> Option<&'static str> {
    Some(match operation {
        Operation::Add => "+",
        Operation::Subtract => "-",
        Operation::Multiply => "*",
        Operation::Divide(_) => "/",
        Operation::Remainder(_) => "%",
        Operation::Compare(Comparison::Equal) => "==",
        Operation::Compare(Comparison::NotEqual) => "!=",
        Operation::Compare(Comparison::Less) => "<",
        Operation::Compare(Comparison::LessOrEqual) => "<=",
        Operation::Compare(Comparison::Greater) => ">",
        Operation::Compare(Comparison::GreaterOrEqual) => ">=",
        Operation::BitAnd => "&",
        Operation::BitOr => "|",
        Operation::BitXor => "^",
        Operation::ShiftLeft => "<<",
        Operation::ShiftRight => ">>",
        Operation::And => "&&",
        Operation::Or => "||",
        Operation::Collides(Reach::Touches) => "touches",
        Operation::Collides(Reach::Near) => "near",
        _ => return None,
    })
}

fn function_name(operation: &Operation) -> &'static str {
    match operation {
        Operation::Negate => "negate",
        Operation::Abs => "abs",
        Operation::Sqrt => "sqrt",
        Operation::ToDouble => "double",
        Operation::Floor => "floor",
        Operation::Truncate => "truncate",
        Operation::CheckAlive(..) => "alive",
        Operation::Join(_) => "join",
        Operation::Select => "select",
        Operation::Refer => "refer",
        Operation::Resolve => "resolve",
        Operation::Referent => "referent",
        Operation::Dereference(_) => "dereference",
        Operation::CheckIndex(_) => "check",
        Operation::OrSpare => "or_spare",
        Operation::Within => "within",
        // Only an infix operation with the wrong number of operands comes here.
        _ => infix(operation).unwrap_or("?"),
    }
}
