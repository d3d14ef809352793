//! The IR as text, for `--emit ir`. A column is `.x`, a local is `%0`, and a builtin is `@print`.

use std::fmt::{self, Formatter};

use gpl_abi::collision::Reach;
use gpl_abi::manifest::Occasion;
use gpl_abi::value::Value;

use super::{Comparison, Expression, Function, Operation, Place, Program, Purpose, Statement};

/// Deeper statements are indented no further, so that the text grows only with the program.
const MAX_INDENT: usize = 32;

impl fmt::Display for Program {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        Printer { program: self, out: formatter }.program()
    }
}

struct Printer<'a, 'f> {
    program: &'a Program,
    out: &'a mut Formatter<'f>,
}

impl Printer<'_, '_> {
    fn program(&mut self) -> fmt::Result {
        let Program { manifest, functions: blocks, table_names, .. } = self.program;
        for (name, plan) in table_names.iter().zip(&manifest.tables) {
            match plan.length {
                Some(0) => {}
                Some(length) => writeln!(self.out, "table {name}: {}[{length}]", plan.ty)?,
                None => writeln!(self.out, "table {name}: {}[?]", plan.ty)?,
            }
        }
        for (event, handlers) in &manifest.events {
            let handlers: Vec<_> =
                handlers.iter().map(|block| format!("block {}", block.0)).collect();
            writeln!(self.out, "event {event} -> {}", handlers.join(", "))?;
        }
        for (Occasion { scene, cause, target }, plan) in &manifest.handlers {
            let block = manifest.frames[*plan as usize].block.0;
            writeln!(self.out, "event {cause:?} on {target} in scene {scene} -> block {block}")?;
        }
        let mut in_use =
            blocks.iter().enumerate().filter(|(_, block)| block.purpose != Purpose::Unused);
        in_use.try_for_each(|(number, block)| self.block(number, block))
    }

    fn block(&mut self, number: usize, block: &Function) -> fmt::Result {
        let parameters: Vec<_> =
            block.parameters.iter().map(|local| format!("%{}", local.0)).collect();
        write!(self.out, "\nblock {number} {}({}) ", block.name, parameters.join(", "))?;
        self.body(&block.body, 0)?;
        writeln!(self.out)
    }

    fn body(&mut self, body: &[Statement], depth: usize) -> fmt::Result {
        let indent = |depth: usize| "    ".repeat(depth.min(MAX_INDENT));
        writeln!(self.out, "{{")?;
        for statement in body {
            write!(self.out, "{}", indent(depth + 1))?;
            self.statement(statement, depth + 1)?;
            writeln!(self.out)?;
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
                let result = result.map_or(String::new(), |local| format!("%{} = ", local.0));
                let name = &self.program.functions[function.index()].name;
                self.list(&format!("{result}call {} {name}", function.0), "(", arguments, ")")
            }
            Statement::If { condition, then, otherwise } => {
                self.compound(["if", "else"], condition, [then, otherwise], depth)
            }
            Statement::Loop { condition, body, step } => {
                self.compound(["while", "step"], condition, [body, step], depth)
            }
            Statement::Switch { value, cases, otherwise } => {
                self.list("switch", " ", std::slice::from_ref(value), "")?;
                for (labels, body) in cases {
                    write!(self.out, " case {labels:?} ")?;
                    self.body(body, depth)?;
                }
                write!(self.out, " else ")?;
                self.body(otherwise, depth)
            }
            Statement::Labelled(label, body) => {
                write!(self.out, "label{} ", label.0)?;
                self.body(body, depth)
            }
            Statement::Break(label) => write!(self.out, "break label{}", label.0),
            Statement::Return(value) => self.list("return", " ", value.as_slice(), ""),
            Statement::Sweep(sweep) => self.list(
                &format!("sweep {} at a time", sweep.lanes),
                " for ",
                std::slice::from_ref(&sweep.rounds),
                " rounds",
            ),
            Statement::Abandon => write!(self.out, "abandon"),
        }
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
            Place::Local(local) => write!(self.out, "%{}", local.0),
            Place::Global(table) | Place::Element(table) => {
                self.list(&self.program.table_names[table.index()], "[", operands, "]")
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
            operation if let Some(sign) = infix(operation) => {
                self.operand(&operands[0])?;
                write!(self.out, " {sign} ")?;
                self.operand(&operands[1])
            }
            Operation::CheckIndex(_) => self.list("check", "(", &operands[..2], ")"),
            Operation::OrSpare => self.list("or_spare", "(", &operands[..1], ")"),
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
        Operation::Dereference(_) => "dereference",
        _ => unreachable!("{operation:?} has a notation of its own"),
    }
}
