//! Reads a list where it lies, in place of a copy that is only read.
//!
//! ```text
//! @copy_table(%1, a)                  %2 = a; %3 = length(a)
//! while %0 < length(%1) {             while %0 < %3 {
//!     ... element(%1, %0) ...    =>       ... element(%2, %0) ...
//!     call f()                            if %2 != %1 { @copy_table(%1, %2); %2 = %1 }
//! }                                       call f()
//!                                     }
//! ```
//!
//! The copy is put off until a statement may change the list, and only if it is read after that. So a
//! `for (x in a)` that changes nothing, only pushes, or leaves after its change, costs nothing to begin.

use gpl_abi::builtins::Builtin;
use gpl_abi::memory::TableId;
use gpl_abi::value::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::effects::{Analysis, Scope, Table};
use crate::ir::{
    self, Comparison, Expression, Function, Label, LocalId, Operation, Place, Program, Purpose,
    Statement,
};

pub fn run(program: &mut Program) {
    let analysis = Analysis::new(program);
    for function in program.functions.iter_mut().filter(|function| !function.arrays.is_empty()) {
        let scope = analysis.scope(function);
        let reads = uses(function);
        let mut body = std::mem::take(&mut function.body);
        let mut borrower = Borrower {
            function,
            scope: &scope,
            reads,
            shared: &mut program.shared_tables,
            needs_table: FxHashMap::default(),
        };
        borrower.body(&mut body);
        borrower.free_only_if_made(&mut body);
        function.body = body;
    }
}

/// How often each local is read, other than to renew or free its table, or to keep that in a frame.
fn uses(function: &Function) -> Vec<u32> {
    let mut reads = ir::count_reads(&function.body, function.locals.len());
    ir::visit_statements(&function.body, &mut |statement| {
        let kept = match statement {
            _ if matches!(statement.builtin(), Some(Builtin::RenewTable | Builtin::FreeTable)) => {
                statement.expressions().last().and_then(|call| call.operands[0].as_local())
            }
            Statement::Assign(target, value)
                if function.purpose == Purpose::Resumable
                    && target.place.table().is_some()
                    && target.operands.first().and_then(Expression::as_local)
                        == Some(function.parameters[0]) =>
            {
                value.as_local()
            }
            _ => None,
        };
        kept.into_iter().for_each(|local| reads[local.index()] -= 1);
    });
    reads
}

struct Borrower<'a> {
    function: &'a mut Function,
    scope: &'a Scope<'a>,
    reads: Vec<u32>,
    shared: &'a mut FxHashSet<TableId>,
    /// For each copy that has been put off, whether it may still be made.
    needs_table: FxHashMap<LocalId, bool>,
}

impl Borrower<'_> {
    fn body(&mut self, body: &mut Vec<Statement>) {
        body.iter_mut().flat_map(Statement::bodies_mut).for_each(|inner| self.body(inner));
        for position in (0..body.len()).rev() {
            if let Some((copy, source)) = copying(&body[position]) {
                self.borrow(body, position, copy, source);
            }
        }
    }

    fn borrow(
        &mut self,
        body: &mut Vec<Statement>,
        position: usize,
        copy: LocalId,
        source: Expression,
    ) -> Option<()> {
        let renewal = body[..position].iter().rposition(|statement| {
            statement.sets(copy) && statement.builtin() == Some(Builtin::RenewTable)
        })?;
        let end = position
            + 1
            + length_of_use(&body[position + 1..], copy, self.reads[copy.index()].checked_sub(1)?)?;
        // Anything can happen during a wait, which sets the resume point.
        let point =
            (self.function.purpose == Purpose::Resumable).then(|| self.function.parameters[1]);
        if body[renewal..end].iter().any(|statement| {
            statement.any(&mut |inner| point.is_some_and(|point| inner.sets(point)))
        }) {
            return None;
        }
        let owns = body[renewal].expressions().last()?.operands[2].as_int() != Some(0);
        let table = self.scope.table(&source);
        let written = self.scope.effects(&body[position + 1..end]);
        // The lists within a list are reached by their numbers, which a late copy would not change.
        if owns
            && [table, Table::Nested].into_iter().any(|table| {
                [&written.writes, &written.resizes]
                    .into_iter()
                    .any(|tables| self.scope.includes(tables, table))
            })
        {
            return None;
        }

        let span = body[position].span();
        let [view, length] =
            [(); 2].map(|()| Expression::local(self.function.add_local(Type::Int), Type::Int));
        let own = self.function.load(copy);
        let make = [
            body[renewal].clone(),
            Statement::call(Builtin::CopyTable, [own.clone(), view.clone()]),
            Statement::store(view.clone(), own.clone()),
        ];
        let late_copy =
            Statement::when(view.clone().compare(Comparison::NotEqual, own.clone()), make)
                .with_span(span);
        let mut region: Vec<_> = body.drain(position + 1..end).collect();
        ir::replace_expression(&mut region, &Expression::length(own), &length);
        ir::substitute(&mut region, Place::Local(copy), &view);
        let mut guard = Guard {
            scope: self.scope,
            table,
            view: &view,
            late_copy,
            labels: FxHashMap::default(),
            is_needed: false,
        };
        guard.body(&mut region, false);
        self.needs_table.insert(copy, guard.is_needed);
        self.shared
            .extend(source.as_int().filter(|_| guard.is_needed).map(|table| TableId(table as u32)));

        body[renewal] = Statement::store(view.clone(), Expression::int(0)).with_span(span);
        let begin = [
            Statement::store(view.clone(), source),
            Statement::store(length, Expression::length(view)),
        ];
        body.splice(
            position..=position,
            begin.map(|statement| statement.with_span(span)).into_iter().chain(region),
        );
        Some(())
    }

    fn free_only_if_made(&self, body: &mut Vec<Statement>) {
        ir::replace_statements(body, &mut |statement, output| {
            let freed =
                statement.local_set().filter(|_| statement.builtin() == Some(Builtin::FreeTable));
            match freed.and_then(|copy| Some((copy, *self.needs_table.get(&copy)?))) {
                None => output.push(statement),
                // A frame from a save may hold the table all the same.
                Some((copy, is_made)) if is_made || self.function.purpose == Purpose::Resumable => {
                    output.push(
                        Statement::when(self.function.load(copy), [statement.clone()])
                            .with_span(statement.span()),
                    )
                }
                Some(_) => {}
            }
        });
    }
}

/// The local whose table a statement fills with a copy, and the number of the source.
fn copying(statement: &Statement) -> Option<(LocalId, Expression)> {
    let Statement::Evaluate(Expression { operation: Operation::Call(builtin), operands, .. }) =
        statement
    else {
        return None;
    };
    // A list that a function has returned can as well stay where it is.
    let is_copy = *builtin == Builtin::CopyTable
        || *builtin == Builtin::AssignList
            && (operands[2].as_int() == Some(0) || operands[1].as_int().is_some());
    is_copy.then(|| Some((operands[0].as_local()?, operands[1].clone())))?
}

/// How many of the statements it takes to hold all the uses of a copy, if each of those only reads it.
fn length_of_use(body: &[Statement], copy: LocalId, mut uses: u32) -> Option<usize> {
    let mut length = 0;
    while uses > 0 {
        let mut found = 0;
        ir::visit_expressions(body.get(length..=length)?, &mut |part| {
            let table = match part.operation {
                Operation::Load(Place::Indirect | Place::Length) => part.operands.first(),
                Operation::CheckIndex(_) | Operation::OrSpare => part.operands.last(),
                _ => None,
            };
            found += u32::from(table.and_then(Expression::as_local) == Some(copy));
        });
        uses = uses.checked_sub(found)?;
        length += 1;
    }
    Some(length)
}

/// Puts the late copy before each statement that needs it.
struct Guard<'a> {
    scope: &'a Scope<'a>,
    table: Table,
    view: &'a Expression,
    late_copy: Statement,
    /// For each label, whether the list is read after it.
    labels: FxHashMap<Label, bool>,
    is_needed: bool,
}

impl Guard<'_> {
    /// Takes whether the list may be read after a body, and returns whether it may be from its start.
    fn body(&mut self, body: &mut Vec<Statement>, mut is_read: bool) -> bool {
        for position in (0..body.len()).rev() {
            let statement = &mut body[position];
            let is_read_after = is_read;
            is_read = self.statement(statement, is_read_after);
            if is_read_after && statement.bodies().next().is_none() && self.may_change(statement) {
                body.insert(position, self.late_copy.clone());
                self.is_needed = true;
            }
        }
        is_read
    }

    fn statement(&mut self, statement: &mut Statement, is_read_after: bool) -> bool {
        let view = self.view;
        let mut reads = |statement: &Statement| {
            statement.expressions().any(|expression| expression.any(&mut |part| part == view))
        };
        let is_read_at_end = match &*statement {
            Statement::Break(label) => return self.labels.get(label) == Some(&true),
            Statement::Return(_) | Statement::Abandon => false,
            Statement::Loop { .. } => is_read_after || statement.any(&mut reads),
            Statement::Labelled(label, _) => {
                self.labels.insert(*label, is_read_after);
                is_read_after
            }
            _ => is_read_after,
        };
        if statement.is_push() {
            return is_read_at_end || statement.any(&mut reads);
        }
        let is_read = reads(statement) || is_read_at_end;
        statement
            .bodies_mut()
            .fold(is_read, |is_read, inner| self.body(inner, is_read_at_end) | is_read)
    }

    fn may_change(&self, statement: &Statement) -> bool {
        self.scope.includes(&self.scope.effects(std::slice::from_ref(statement)).writes, self.table)
    }
}
