//! Tells the constant initial values in a block from those that chance, input or storage have a part in.
//!
//! The runtime finds the constants by starting the game with all else left out. So a block's other
//! statements are put under a condition that skips them then.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::manifest::FunctionId;

use crate::check::tree::{self, Callee, ExpressionKind, Receiver, StatementKind};
use crate::ir::{Comparison, Expression, Operation, Place, Statement};
use crate::library;
use crate::lower::Lowerer;
use crate::resolve::definitions::RoutineKind;

/// The kinds of block that set things up.
#[derive(Clone, Copy, PartialEq)]
pub enum SetUp {
    /// It runs again for each heir and each entry, so only what it gives its own object is initial.
    Object,
    /// Only the room that it describes to the library is initial. The rest is part of the story.
    Entry,
}

impl Lowerer<'_> {
    pub(in crate::lower) fn set_up_statements(
        &mut self,
        statements: &[tree::Statement],
        set_up: SetUp,
    ) {
        if self.is_in_library() {
            return self.statements(statements);
        }
        let mut varying = Vec::new();
        let mut has_own_object = true;
        for statement in statements {
            let first_local = self.function().locals.len();
            let code = self.body(std::slice::from_ref(statement));
            has_own_object &= !matches!(statement.kind, StatementKind::Activate(_));
            if has_own_object
                && may_be_initial(statement, set_up)
                && self.is_constant(&code, first_local)
            {
                self.emit_unless_finding_constants(std::mem::take(&mut varying));
                self.builder.code.extend(code);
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
        let function = &self.program.functions[self.builder.function.index()];
        let active = self.actives.get(&self.builder.function).map(|(local, _)| *local);
        let mut varies = |part: &Expression| match part.operation {
            Operation::Load(Place::Local(local)) => {
                let is_set_here = local.index() >= first_local
                    || code.iter().any(|statement| statement.sets(local));
                !is_set_here && Some(local) != active && !function.parameters.contains(&local)
            }
            Operation::Load(place) => {
                place.table().is_none()
                    || place.table() != self.program.manifest.classes.method_table
            }
            _ => is_from_outside(part),
        };
        let mut is_unfit = |statement: &Statement| match statement {
            Statement::Call { function: callee, result, .. } => {
                result.is_some()
                    || !self.is_library_call(*callee)
                    || statement.expressions().any(|argument| reads(argument, &mut varies))
            }
            Statement::Assign(target, _) if matches!(target.place, Place::Global(_)) => true,
            // Only a constant's lists are the same in every game.
            _ if let Some([_, source]) = super::varying::copied_lists(statement) => source
                .is_none_or(|source| {
                    source.0 != 0 && !self.program.constant_tables.contains(&source)
                }),
            _ => statement.expressions().any(|expression| reads(expression, &mut varies)),
        };
        !code.iter().any(|statement| statement.any(&mut is_unfit))
    }

    /// A method counts only if the program has no body for it.
    fn is_library_call(&self, callee: FunctionId) -> bool {
        self.names.routines.get(callee.index()).is_some_and(|routine| match routine.kind {
            RoutineKind::Dispatcher(selector) => {
                !self.names.methods.selector(selector).owners.program
            }
            _ => self.names.is_in_library(routine.home),
        })
    }
}

/// An assignment, or a call of something with a name like `setPosition`.
fn may_be_initial(statement: &tree::Statement, set_up: SetUp) -> bool {
    match &statement.kind {
        StatementKind::Initialise(..) => set_up == SetUp::Object,
        StatementKind::Assign(assignment) if assignment.operator.is_none() => {
            let is_own = assignment.target.own_field().is_some()
                || !matches!(assignment.target.kind, ExpressionKind::Field(..));
            set_up == SetUp::Object && is_own
        }
        StatementKind::Evaluate(tree::Expression { kind: ExpressionKind::Call(call), .. }) => {
            match set_up {
                _ if !matches!(
                    call.callee,
                    Callee::Function(_) | Callee::Method(_, Receiver::Active)
                ) =>
                {
                    false
                }
                SetUp::Entry => library::ROOM.contains(&&*call.name),
                SetUp::Object => call.name.starts_with("set") || call.name == "posn",
            }
        }
        _ => false,
    }
}

/// An attribute is read for the sake of another, as `w` follows from `radius`, and counts as its object does.
fn reads(expression: &Expression, varies: &mut impl FnMut(&Expression) -> bool) -> bool {
    let is_attribute = match expression.operation {
        Operation::Load(Place::Element(column)) => Attribute::of_column(column).is_some(),
        _ => false,
    };
    !is_attribute && varies(expression)
        || expression.operands.iter().any(|operand| reads(operand, varies))
}

/// Whether it asks the running game for something, such as a random number or a new object.
pub fn is_from_outside(part: &Expression) -> bool {
    matches!(part.operation, Operation::Call(builtin)
        if builtin.signature().effect != Effect::Pure && builtin.signature().result.is_some())
}
