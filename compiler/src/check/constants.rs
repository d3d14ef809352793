//! Tells a program's constant initial values from those that chance, input or storage have a part in.
//!
//! The runtime finds the constants by starting the game with all else left out, as
//! `gpl_runtime::save::constants` explains. A block's other statements are skipped then. The declarations
//! all have to run, so for those it is told which of their results to ignore.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::manifest::FunctionId;
use gpl_abi::memory::TableId;
use rustc_hash::FxHashSet;

use super::Checker;
use crate::ir::{self, CallGraph, Comparison, Expression, Operation, Place, Statement};
use crate::syntax::ast::{self, AssignOperator, StatementKind};

/// The kinds of block that set things up.
#[derive(Clone, Copy, PartialEq)]
pub enum SetUp {
    /// It runs again for each heir and each entry, so only what it gives its own object is initial.
    Object,
    /// Only the room that it describes to the library is initial. The rest is part of the story.
    Entry,
}

impl<'a> Checker<'a> {
    pub(super) fn set_up_statements(
        &mut self,
        statements: &'a [ast::Statement<'a>],
        set_up: SetUp,
    ) {
        if self.is_in_library() {
            return self.statements(statements);
        }
        let mut varying = Vec::new();
        let mut has_own_object = true;
        for statement in statements {
            let first_local = self.block().locals.len();
            let (code, ()) =
                self.collect(|checker| checker.statements(std::slice::from_ref(statement)));
            has_own_object &= !matches!(statement.kind, StatementKind::Activate(_));
            if has_own_object
                && may_be_initial(statement, set_up)
                && self.is_constant(&code, first_local)
            {
                self.emit_unless_finding_constants(std::mem::take(&mut varying));
                self.frame.code.extend(code);
            } else {
                varying.extend(code);
            }
        }
        self.emit_unless_finding_constants(varying);
    }

    fn emit_unless_finding_constants(&mut self, code: Vec<Statement>) {
        if !code.is_empty() {
            let is_finding = Expression::call(Builtin::IsFindingConstants, []);
            self.emit(Statement::when(
                is_finding.compare(Comparison::Equal, Expression::int(0)),
                code,
            ));
        }
    }

    /// The locals from `first_local` on are the statement's own temporaries.
    fn is_constant(&self, code: &[Statement], first_local: usize) -> bool {
        let block = &self.program.functions[self.frame.block.index()];
        let active = self.actives.get(&self.frame.block).map(|(local, _)| *local);
        let mut varies = |part: &Expression| match part.operation {
            Operation::Load(Place::Local(local)) => {
                let is_set_here = local.index() >= first_local
                    || code.iter().any(|statement| statement.sets(local));
                !is_set_here && Some(local) != active && !block.parameters.contains(&local)
            }
            Operation::Load(place) => {
                place.table().is_none()
                    || place.table() != self.program.manifest.classes.method_table
            }
            _ => is_from_outside(part),
        };
        let mut is_unfit = |statement: &Statement| match statement {
            Statement::Call { function, result, .. } => {
                result.is_some()
                    || !self.is_library_call(*function)
                    || statement.expressions().any(|argument| reads(argument, &mut varies))
            }
            Statement::Assign(target, _) if matches!(target.place, Place::Global(_)) => true,
            _ => statement.expressions().any(|expression| reads(expression, &mut varies)),
        };
        !code.iter().any(|statement| statement.any(&mut is_unfit))
    }

    fn is_library_call(&self, function: FunctionId) -> bool {
        self.functions
            .get(&function)
            .map_or_else(|| self.is_library_method(function), |own| own.is_library)
    }

    /// Lists what the declarations may set to something other than a constant.
    pub(super) fn find_varying_declarations(&mut self, graph: &CallGraph) {
        let mut varying = Varying::default();
        let mut is_called = vec![false; self.program.functions.len()];
        for statement in &self.program.functions[FunctionId::DECLARATIONS.index()].body {
            let is_branch = statement.bodies().next().is_some();
            ir::visit_statements(std::slice::from_ref(statement), &mut |inner| {
                varying.follow(inner, is_branch);
                // These lead only to objects' blocks, which leave out what varies themselves.
                if let Statement::Call { function, .. } = inner {
                    is_called[function.index()] |= !["_prepare", "_set_class"]
                        .contains(&&*self.program.functions[function.index()].name);
                }
            });
        }
        graph.spread_to_callees(&mut is_called);
        for (block, _) in
            self.program.functions.iter().zip(is_called).filter(|(_, is_called)| *is_called)
        {
            ir::visit_statements(&block.body, &mut |statement| {
                varying.note_write_by_call(statement)
            });
        }
        let shared = self.program.shared_tables.iter().filter(|_| varying.has_changed_shared);
        let tables =
            varying.cells.iter().filter_map(|(place, object)| Some((place.table()?, *object)));
        let mut all: Vec<(TableId, _)> = tables.chain(shared.map(|table| (*table, None))).collect();
        all.sort_unstable();
        self.program.manifest.keys.varying = all;
    }
}

/// An assignment, or a call of something with a name like `setPosition`.
fn may_be_initial(statement: &ast::Statement, set_up: SetUp) -> bool {
    match &statement.kind {
        StatementKind::Member(_) => set_up == SetUp::Object,
        StatementKind::Assign(assignment) if assignment.operator == AssignOperator::Set => {
            let is_own =
                assignment.target.members.is_empty() || assignment.target.name.text == "this";
            set_up == SetUp::Object && is_own
        }
        StatementKind::Call(call) if call.receiver.is_none() => {
            let name = call.name.text;
            match set_up {
                SetUp::Entry => {
                    ["setBackground", "setFloor", "addHole", "setDepthScale"].contains(&name)
                }
                SetUp::Object => name.starts_with("set") || name == "posn",
            }
        }
        _ => false,
    }
}

/// An attribute is read for the sake of another, as `w` follows from `radius`, and counts as its object does.
fn reads(expression: &Expression, varies: &mut impl FnMut(&Expression) -> bool) -> bool {
    let is_attribute = matches!(expression.operation, Operation::Load(Place::Element(column)) if Attribute::of_column(column).is_some());
    !is_attribute && varies(expression)
        || expression.operands.iter().any(|operand| reads(operand, varies))
}

/// Whether it asks the running game for something, such as a random number or a new object.
fn is_from_outside(part: &Expression) -> bool {
    matches!(part.operation, Operation::Call(builtin)
        if builtin.signature().effect != Effect::Pure && builtin.signature().result.is_some())
}

#[derive(Default)]
struct Varying {
    /// Each is a whole place, or one object's element of a column.
    cells: FxHashSet<(Place, Option<u32>)>,
    places: FxHashSet<Place>,
    has_changed_shared: bool,
}

impl Varying {
    fn add(&mut self, place: Place, object: Option<u32>) {
        self.cells.insert((place, object));
        self.places.insert(place);
    }

    fn follow(&mut self, statement: &Statement, is_in_branch: bool) {
        match statement {
            Statement::Assign(target, value)
                if is_in_branch || value.any(&mut |part| self.varies(part)) =>
            {
                self.add(target.place, object_of(target.place, &target.operands))
            }
            // A temporary is used again by later declarations.
            Statement::Assign(target, _) if matches!(target.place, Place::Local(_)) => {
                _ = self.cells.remove(&(target.place, None))
            }
            Statement::Call { result: Some(result), .. } => self.add(Place::Local(*result), None),
            _ => {}
        }
    }

    fn varies(&self, part: &Expression) -> bool {
        let Operation::Load(place) = part.operation else { return is_from_outside(part) };
        match object_of(place, &part.operands) {
            None if !part.operands.is_empty() => self.places.contains(&place),
            object => self.cells.contains(&(place, object)) || self.cells.contains(&(place, None)),
        }
    }

    fn note_write_by_call(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(target, _)
                if matches!(target.place, Place::Indirect | Place::Length) =>
            {
                self.has_changed_shared = true
            }
            Statement::Assign(target, _) => self.add(target.place, None),
            _ => {
                self.has_changed_shared |=
                    matches!(statement.builtin(), Some(Builtin::Remove | Builtin::Clear))
            }
        }
        if let Statement::Assign(target, _) = statement
            && target.place == Place::Length
            && let Some(list) = target.operands[0].as_int()
        {
            self.add(Place::Element(TableId(list as u32)), None);
        }
    }
}

/// An array counts as a whole, so only an attribute has an object.
fn object_of(place: Place, operands: &[Expression]) -> Option<u32> {
    let is_attribute = place.table().and_then(Attribute::of_column).is_some();
    Some(operands.first().filter(|_| is_attribute)?.as_int()? as u32)
}
