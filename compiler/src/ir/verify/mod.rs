//! Checks that a program obeys the rules of the IR, on which the passes and the back ends rely.
//!
//! A program that fails is a bug in the compiler, never in the script. This module checks functions
//! and statements, and `expressions` checks the types of operations and places.

mod expressions;
#[cfg(test)]
mod tests;

use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;
use rustc_hash::FxHashSet;

use super::sweep::{Cell, Node, Sweep};
use super::{
    Destination, Expression, Function, Label, LocalId, Place, Program, Purpose, Statement,
};

/// The first broken rule that was found.
#[derive(Debug)]
pub struct Violation {
    pub function: FunctionId,
    pub problem: String,
}

/// The error says which rule is broken.
type Verdict<T = ()> = Result<T, String>;

macro_rules! require {
    ($condition:expr, $($problem:tt)+) => {
        if !$condition {
            return Err(format!($($problem)+));
        }
    };
}
use require;

/// Checks every function that is in use.
pub fn check(program: &Program) -> Result<(), Violation> {
    for (id, function) in (0..).map(FunctionId).zip(&program.functions) {
        let mut verifier = Verifier { program, function, open_labels: Vec::new() };
        verifier.function().map_err(|problem| Violation { function: id, problem })?;
    }
    Ok(())
}

/// Panics if the program is invalid. The message names `stage`, which is the phase or the pass that
/// has just run, and prints the function that is at fault.
pub fn assert_valid(program: &Program, stage: &str) {
    if let Err(Violation { function, problem }) = check(program) {
        panic!(
            "the IR is invalid after `{stage}`: {problem}\n{}",
            program.display_function(function)
        );
    }
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
    /// The labels of the bodies around the current statement.
    open_labels: Vec<Label>,
}

impl Verifier<'_> {
    fn function(&mut self) -> Verdict {
        let Function { purpose, parameters, names, body, .. } = self.function;
        require!(*purpose != Purpose::Script, "a script has not been lowered");
        require!(*purpose != Purpose::Unused || body.is_empty(), "an unused function has a body");
        for local in names.iter().map(|(local, _)| local) {
            self.local(*local)?;
        }
        for (position, parameter) in parameters.iter().enumerate() {
            let ty = self.local(*parameter)?;
            let fits_entry = ty == Type::Int && position < 2;
            require!(!purpose.is_entry() || fits_entry, "the runtime passes at most two ints");
        }
        self.body(body)
    }

    fn local(&self, local: LocalId) -> Verdict<Type> {
        let ty = self.function.locals.get(local.index());
        ty.copied().ok_or_else(|| format!("there is no local %{}", local.0))
    }

    fn body(&mut self, body: &[Statement]) -> Verdict {
        body.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Verdict {
        match statement {
            Statement::Assign(target, value) => self.assign(target, value),
            Statement::Evaluate(expression) => self.whole_value(expression),
            Statement::Call { function, arguments, result, .. } => {
                self.call(*function, arguments, *result)
            }
            Statement::If { condition, .. } | Statement::Loop { condition, .. } => {
                self.branch(condition, statement)
            }
            Statement::Switch { value, cases, .. } => {
                distinct_cases(cases).and_then(|()| self.branch(value, statement))
            }
            Statement::Labelled(label, body) => self.labelled(*label, body),
            Statement::Break(label) => self.break_to(*label),
            Statement::Return(value) => self.return_value(value.as_ref()),
            Statement::Abandon | Statement::Seldom => Ok(()),
            Statement::Sweep(sweep) => self.sweep(sweep),
        }
    }

    fn assign(&self, target: &Destination, value: &Expression) -> Verdict {
        require!(target.place != Place::Capacity, "only the runtime sets a capacity");
        self.place(target.place, &self.operands(&target.operands)?, value.ty)?;
        expressions::gives_value(value)?;
        self.whole_value(value)
    }

    fn call(&self, id: FunctionId, arguments: &[Expression], result: Option<LocalId>) -> Verdict {
        let Some(callee @ Function { name, purpose: Purpose::Function { result: returned }, .. }) =
            self.program.functions.get(id.index())
        else {
            return Err(format!("function {} cannot be called", id.0));
        };
        let given = self.operands(arguments)?;
        let wanted: Vec<_> = callee
            .parameters
            .iter()
            .filter_map(|local| callee.locals.get(local.index()).copied())
            .collect();
        require!(given == wanted, "`{name}` takes {wanted:?}, but is given {given:?}");
        let kept = result.map(|local| self.local(local)).transpose()?;
        // The caller owns a string that it is given, so that has to be kept in a local, which frees it.
        let is_dropped = kept.is_none() && *returned != Some(Type::String);
        require!(
            is_dropped || kept == *returned,
            "`{name}` returns {returned:?}, but its result is kept as {kept:?}"
        );
        Ok(())
    }

    /// Checks a statement that chooses among its bodies by an int.
    fn branch(&mut self, condition: &Expression, statement: &Statement) -> Verdict {
        self.int(condition)?;
        statement.bodies().try_for_each(|body| self.body(body))
    }

    fn labelled(&mut self, label: Label, body: &[Statement]) -> Verdict {
        require!(label.0 < self.function.label_count, "there is no label{}", label.0);
        require!(!self.open_labels.contains(&label), "label{} is inside itself", label.0);
        self.open_labels.push(label);
        self.body(body)?;
        self.open_labels.pop();
        Ok(())
    }

    fn break_to(&self, label: Label) -> Verdict {
        require!(self.open_labels.contains(&label), "a break is outside label{}", label.0);
        Ok(())
    }

    fn return_value(&self, value: Option<&Expression>) -> Verdict {
        let wanted = match self.function.purpose {
            Purpose::Function { result } => result,
            // A loop over a batch, and a function that waits, tell the runtime how far they got.
            _ => (self.function.parameters.len() == 2).then_some(Type::Int),
        };
        // A function that waits may finish with a bare return, which gives the runtime 0.
        if self.function.purpose == Purpose::Resumable && value.is_none() {
            return Ok(());
        }
        let given = value.map(|value| self.operand(value)).transpose()?;
        require!(given == wanted, "the function returns {wanted:?}, but a return gives {given:?}");
        Ok(())
    }

    fn sweep(&self, sweep: &Sweep) -> Verdict {
        require!(
            matches!((sweep.stride, sweep.lanes), (1 | -1, 4 | 8)),
            "a sweep has a bad stride or width"
        );
        self.place(sweep.counter, &[], Type::Int)?;
        self.int(&sweep.rounds)?;
        for (position, node) in sweep.nodes.iter().enumerate() {
            self.node(node, &sweep.nodes[..position])?;
        }
        let stop = sweep.stop.map(|node| node_type(&sweep.nodes, node)).transpose()?;
        require!(stop.is_none_or(|ty| ty == Type::Int), "a sweep's condition is not an int");
        for (cell, node) in &sweep.stores {
            self.cell(cell)?;
            require!(node_type(&sweep.nodes, *node)? == cell.ty, "a sweep stores the wrong type");
        }
        let mut totals = sweep.sums.iter().chain(&sweep.finals);
        totals.try_for_each(|(target, node)| {
            self.place(
                target.place,
                &self.operands(&target.operands)?,
                node_type(&sweep.nodes, *node)?,
            )
        })
    }

    fn node(&self, node: &Node, earlier: &[Node]) -> Verdict {
        match node {
            Node::Steady(value) => self.operand(value).map(drop),
            Node::Counter => Ok(()),
            Node::Load(cell) | Node::Half(cell, _) => self.cell(cell),
            Node::Apply(ty, operation, operands) => {
                let types = operands.iter().map(|operand| node_type(earlier, *operand));
                self.operation(operation, &types.collect::<Verdict<Vec<_>>>()?, *ty)
            }
        }
    }

    fn cell(&self, cell: &Cell) -> Verdict {
        self.operand(&Expression::element(cell.ty, cell.table.clone(), cell.base.clone())).map(drop)
    }
}

fn node_type(nodes: &[Node], position: usize) -> Verdict<Type> {
    nodes
        .get(position)
        .map(Node::ty)
        .ok_or_else(|| format!("node {position} is used before it is made"))
}

fn distinct_cases(cases: &[(Vec<i32>, Vec<Statement>)]) -> Verdict {
    let mut seen = FxHashSet::default();
    for value in cases.iter().flat_map(|(values, _)| values) {
        require!(seen.insert(value), "{value} is in two cases of a switch");
    }
    Ok(())
}
