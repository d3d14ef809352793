//! What code may do to the tables, with all that it calls.
//!
//! The passes and the back ends ask this before they keep a value, a length or an address across
//! some code. A "no" is certain, and a "yes" only means that it may.

mod tables;

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::manifest::FunctionId;
use gpl_abi::memory::TableId;
use rustc_hash::FxHashSet;

use super::{CallGraph, Expression, Function, LocalId, Operation, Place, Program, Statement};
use tables::Catalogue;
pub use tables::{Table, Tables};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Effects {
    /// The globals that it names, whether to read or to write them.
    pub globals: Tables,
    /// Those of them that it assigns to.
    pub assigned: Tables,
    /// The tables in which it changes or removes an element. A `push` does neither.
    pub writes: Tables,
    /// The tables that it makes longer or shorter, which may move them.
    pub resizes: Tables,
    pub destroys: bool,
}

impl Effects {
    pub fn add(&mut self, other: &Effects) {
        self.assigned.add_all(&other.assigned);
        self.globals.add_all(&other.globals);
        self.writes.add_all(&other.writes);
        self.resizes.add_all(&other.resizes);
        self.destroys |= other.destroys;
    }
}

/// The effects of each function of a program.
pub struct Analysis {
    summaries: Vec<Effects>,
    catalogue: Catalogue,
}

impl Analysis {
    pub fn new(program: &Program) -> Analysis {
        let summaries = vec![Effects::default(); program.functions.len()];
        let mut analysis = Analysis { summaries, catalogue: Catalogue::new(program) };
        let graph = CallGraph::new(&program.functions);
        for group in graph.groups() {
            let is_recursion = graph.is_recursion(&group);
            while analysis.summarise(&group, program) && is_recursion {}
        }
        analysis
    }

    /// Functions that call each other share one summary. Returns whether that has grown.
    fn summarise(&mut self, group: &[usize], program: &Program) -> bool {
        let before = self.summaries[group[0]];
        let mut all = before;
        for function in group.iter().map(|index| &program.functions[*index]) {
            all.add(&self.scope(function).effects(&function.body));
        }
        all.writes.hide_own();
        all.resizes.hide_own();
        group.iter().for_each(|index| self.summaries[*index] = all);
        all != before
    }

    pub fn of_function(&self, function: FunctionId) -> &Effects {
        &self.summaries[function.index()]
    }

    pub fn scope(&self, function: &Function) -> Scope<'_> {
        Scope { analysis: self, locals: self.catalogue.tables_in_locals(function) }
    }
}

/// The analysis, as it applies within one function.
pub struct Scope<'a> {
    pub analysis: &'a Analysis,
    /// For each local, the table that it stands for if it is used as the number of one.
    locals: Vec<Option<Table>>,
}

impl Scope<'_> {
    /// The table with this number.
    pub fn table(&self, number: &Expression) -> Table {
        self.analysis.catalogue.table(number, &self.locals).unwrap_or(Table::Unknown)
    }

    pub fn includes(&self, tables: &Tables, table: Table) -> bool {
        tables.may_include(table, &self.analysis.catalogue)
    }

    pub fn effects(&self, body: &[Statement]) -> Effects {
        let mut effects = Effects::default();
        body.iter().for_each(|statement| self.add_statement(statement, &mut effects));
        effects
    }

    pub fn writes(&self, body: &[Statement]) -> Writes<'_> {
        let mut locals = FxHashSet::default();
        super::visit_statements(body, &mut |statement| match statement {
            Statement::Sweep(sweep) => {
                locals.extend(sweep.targets().filter_map(|target| target.place.local()))
            }
            _ => locals.extend(statement.local_set()),
        });
        Writes { scope: self, locals, effects: self.effects(body) }
    }

    fn add_statement(&self, statement: &Statement, effects: &mut Effects) {
        match statement {
            Statement::Assign(target, _) => self.add_write(target.place, &target.operands, effects),
            Statement::Call { function, arguments, .. } => {
                self.add_call(*function, arguments, effects)
            }
            Statement::Sweep(sweep) => {
                sweep
                    .targets()
                    .for_each(|target| self.add_write(target.place, &target.operands, effects));
                sweep
                    .stores
                    .iter()
                    .for_each(|(cell, _)| self.add(self.table(&cell.table), &mut effects.writes));
            }
            _ => {}
        }
        for expression in statement.expressions() {
            expression.visit(&mut |part| match part.operation {
                Operation::Load(Place::Global(table)) => {
                    self.add(Table::Known(table), &mut effects.globals)
                }
                Operation::Call(builtin) => self.add_builtin(builtin, &part.operands, effects),
                _ => {}
            });
        }
        let written = statement.is_push().then_some(effects.writes);
        statement.bodies().flatten().for_each(|inner| self.add_statement(inner, effects));
        if let Some(written) = written {
            effects.writes = written;
        }
    }

    fn add(&self, table: Table, tables: &mut Tables) {
        tables.add(table, &self.analysis.catalogue);
    }

    fn add_write(&self, place: Place, operands: &[Expression], effects: &mut Effects) {
        match place {
            Place::Local(_) => {}
            Place::Global(table) => {
                for tables in [&mut effects.globals, &mut effects.assigned, &mut effects.writes] {
                    self.add(Table::Known(table), tables);
                }
            }
            Place::Element(table) => self.add(Table::Known(table), &mut effects.writes),
            Place::Indirect => self.add(self.table(&operands[0]), &mut effects.writes),
            Place::Length | Place::Capacity => self.add_change(self.table(&operands[0]), effects),
        }
    }

    /// Anything may happen to the table, and so to the lists that it owns.
    fn add_change(&self, table: Table, effects: &mut Effects) {
        let nested = self.analysis.catalogue.may_own(table).then_some(Table::Nested);
        for table in nested.into_iter().chain([table]) {
            self.add(table, &mut effects.writes);
            self.add(table, &mut effects.resizes);
        }
    }

    fn add_call(&self, function: FunctionId, arguments: &[Expression], effects: &mut Effects) {
        let mut called = *self.analysis.of_function(function);
        for tables in [&mut called.writes, &mut called.resizes] {
            let given = tables.take_given().filter_map(|position| arguments.get(position));
            given.for_each(|argument| self.add(self.table(argument), tables));
        }
        effects.add(&called);
    }

    fn add_builtin(&self, builtin: Builtin, arguments: &[Expression], effects: &mut Effects) {
        use Builtin::*;
        let table = |position: usize| self.table(&arguments[position]);
        let is_moved = |position: usize| arguments[position].as_int() != Some(0);
        match builtin {
            Grow => self.add(table(0), &mut effects.resizes),
            Zero => self.add(table(0), &mut effects.writes),
            Roster => self.add_change(Table::Roster, effects),
            Reschedule => {
                self.add(Table::Known(Attribute::AnimationBlock.column()), &mut effects.writes)
            }
            _ if builtin.signature().effect != gpl_abi::builtins::Effect::Memory => {}
            AreListsEqual | AreEqual | Describe | IsTooNested => {}
            Allocate | EmptyTable | FreeTable | RenewTable | CopyTable | ListObjects | Insert
            | Remove | Clear | ListResidents | ListInPlay | ListSaves => {
                self.add_change(table(0), effects)
            }
            OwnList => self.add(table(0), &mut effects.writes),
            AssignList | PutList => {
                let source = if builtin == AssignList { 1 } else { 2 };
                self.add_change(table(0), effects);
                if is_moved(source + 1) {
                    self.add_change(table(source), effects);
                }
            }
            Destroy | Link | Spawn | SpawnHeir | Measure => {
                effects.destroys |= builtin == Destroy;
                self.add_change_of_objects(builtin, effects);
            }
            _ => {
                effects.destroys |= builtin == Enter;
                effects.writes = Tables::EVERYTHING;
                effects.resizes = Tables::EVERYTHING;
            }
        }
    }

    fn add_change_of_objects(&self, builtin: Builtin, effects: &mut Effects) {
        use Attribute::*;
        self.analysis
            .catalogue
            .methods
            .into_iter()
            .for_each(|methods| self.add_change(Table::Known(methods), effects));
        let columns: &[Attribute] = match builtin {
            Builtin::Destroy | Builtin::Link => {
                &[Generation, AnimationBlock, Class, Methods, Lineup]
            }
            _ => {
                effects.writes.add_columns();
                effects.resizes.add_columns();
                self.add_change(Table::Nested, effects);
                &[]
            }
        };
        columns
            .iter()
            .for_each(|column| self.add(Table::Known(column.column()), &mut effects.writes));
    }
}

/// What some statements of one function may change.
pub struct Writes<'a> {
    scope: &'a Scope<'a>,
    locals: FxHashSet<LocalId>,
    pub effects: Effects,
}

impl Writes<'_> {
    /// Takes a local, a global, or the elements of a known table.
    pub fn include(&self, place: Place) -> bool {
        match place {
            Place::Local(local) => self.locals.contains(&local),
            _ => place.table().is_none_or(|table| self.include_table(table)),
        }
    }

    fn include_table(&self, table: TableId) -> bool {
        self.scope.includes(&self.effects.writes, Table::Known(table))
    }

    /// Whether the table with this number may get longer or shorter, or move.
    pub fn may_resize(&self, number: &Expression) -> bool {
        self.scope.includes(&self.effects.resizes, self.scope.table(number))
    }

    /// Whether an expression that has no effect may give another value afterwards.
    pub fn may_change(&self, expression: &Expression) -> bool {
        expression.any(&mut |part| match part.operation {
            Operation::Load(Place::Indirect) => {
                self.scope.includes(&self.effects.writes, self.scope.table(&part.operands[0]))
            }
            Operation::Load(Place::Length | Place::Capacity) => self.may_resize(&part.operands[0]),
            Operation::Load(place) => self.include(place),
            Operation::Refer | Operation::Resolve => {
                self.include_table(Attribute::Generation.column())
            }
            Operation::Collides(_) | Operation::OrSpare => true,
            _ => part.has_own_effect(),
        })
    }
}
