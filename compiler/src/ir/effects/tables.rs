//! Which table a number may stand for, and sets of those.

use fixedbitset::FixedBitSet;
use gpl_abi::builtins::Builtin;
use gpl_abi::memory::TableId;

use crate::ir::{self, Expression, Function, LocalId, Operation, Place, Program, Statement};

/// What is known at build time of the table that some code reaches.
#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Known(TableId),
    /// One that this local has made, and whether its elements are lists.
    Own(LocalId, bool),
    /// The one that the caller has passed at this position.
    Given(usize),
    /// A list that lies in another table.
    Nested,
    /// The runtime's list of a class's heirs.
    Roster,
    Unknown,
}

/// Known tables share this many bits, so a set takes the same room in any program.
const KNOWN_BITS: usize = 512;
const WORD_BITS: usize = u64::BITS as usize;

/// A set of tables. It may hold more than was put into it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tables {
    known: [u64; KNOWN_BITS / WORD_BITS],
    /// A bit for each local, and for each position among the parameters.
    own: u64,
    given: u64,
    has_columns: bool,
    /// Whether one of the known tables can be reached by its number.
    has_shared: bool,
    has_nested: bool,
    has_rosters: bool,
    has_unknown: bool,
}

impl Tables {
    pub(super) const EVERYTHING: Tables = Tables {
        known: [u64::MAX; _],
        own: u64::MAX,
        given: 0,
        has_columns: true,
        has_shared: true,
        has_nested: true,
        has_rosters: true,
        has_unknown: true,
    };

    pub(super) fn add(&mut self, table: Table, catalogue: &Catalogue) {
        match table {
            Table::Known(table) => {
                self.known[table.index() % KNOWN_BITS / WORD_BITS] |= bit(table.index());
                self.has_shared |= catalogue.shared.contains(table.index());
            }
            Table::Own(local, _) => self.own |= bit(local.index()),
            Table::Given(position @ ..WORD_BITS) => self.given |= bit(position),
            Table::Nested => self.has_nested = true,
            Table::Roster => self.has_rosters = true,
            Table::Given(_) | Table::Unknown => self.has_unknown = true,
        }
    }

    pub(super) fn add_columns(&mut self) {
        self.has_columns = true;
    }

    pub(super) fn add_all(&mut self, other: &Tables) {
        self.known.iter_mut().zip(other.known).for_each(|(own, other)| *own |= other);
        self.own |= other.own;
        self.given |= other.given;
        self.has_columns |= other.has_columns;
        self.has_shared |= other.has_shared;
        self.has_nested |= other.has_nested;
        self.has_rosters |= other.has_rosters;
        self.has_unknown |= other.has_unknown;
    }

    /// A function's own tables are gone when it returns, so its callers need not know of them.
    pub(super) fn hide_own(&mut self) {
        self.own = 0;
    }

    /// Removes the tables that were passed as parameters, and returns their positions.
    pub(super) fn take_given(&mut self) -> impl Iterator<Item = usize> + use<> {
        let given = std::mem::take(&mut self.given);
        (0..WORD_BITS - given.leading_zeros() as usize)
            .filter(move |position| given & bit(*position) != 0)
    }

    pub(super) fn may_include(&self, table: Table, catalogue: &Catalogue) -> bool {
        let has_foreign = self.given != 0 || self.has_unknown;
        match table {
            Table::Known(table) => {
                self.known[table.index() % KNOWN_BITS / WORD_BITS] & bit(table.index()) != 0
                    || self.has_columns && table.index() < catalogue.end_of_columns
                    || has_foreign && catalogue.shared.contains(table.index())
            }
            Table::Own(local, _) => self.own & bit(local.index()) != 0 || self.has_unknown,
            Table::Given(_) => has_foreign || self.has_shared || self.has_nested,
            Table::Nested => has_foreign || self.has_nested,
            Table::Roster => self.has_rosters,
            Table::Unknown => {
                has_foreign
                    || self.has_shared
                    || self.has_nested
                    || self.has_rosters
                    || self.own != 0
            }
        }
    }
}

fn bit(number: usize) -> u64 {
    1 << (number % WORD_BITS)
}

/// What the analysis needs to know of a program's tables.
pub struct Catalogue {
    shared: FixedBitSet,
    owning: FixedBitSet,
    end_of_columns: usize,
    pub methods: Option<TableId>,
}

impl Catalogue {
    pub fn new(program: &Program) -> Catalogue {
        let plans = program.manifest.tables.iter().enumerate();
        Catalogue {
            shared: program.shared_tables.iter().map(|table| table.index()).collect(),
            owning: plans.filter(|(_, plan)| plan.owns).map(|(index, _)| index).collect(),
            end_of_columns: 1 + program.manifest.columns().count(),
            methods: program.manifest.classes.method_table,
        }
    }

    pub fn may_own(&self, table: Table) -> bool {
        match table {
            Table::Known(table) => self.owning.contains(table.index()),
            Table::Own(_, owns) => owns,
            Table::Roster => false,
            _ => true,
        }
    }

    /// A local stands for a table if all the values that it is given do. They are read in the order of
    /// the code, so a loop is walked again if a local turns out to be less certain than it seemed.
    pub fn tables_in_locals(&self, function: &Function) -> Vec<Option<Table>> {
        let mut locals = vec![None; function.locals.len()];
        for (position, parameter) in function.parameters.iter().enumerate() {
            locals[parameter.index()] = Some(Table::Given(position));
        }
        let mut copies = Vec::new();
        ir::visit_statements(&function.body, &mut |statement| match (
            statement,
            statement.local_set(),
        ) {
            (Statement::Assign(_, value), Some(local))
                if value.as_local().is_some() || value.operation == Operation::Select =>
            {
                copies.push((local, value))
            }
            (Statement::Assign(_, value), Some(local)) => _ = self.learn(local, value, &mut locals),
            (_, Some(local)) => locals[local.index()] = Some(Table::Unknown),
            _ => {}
        });
        while copies.iter().fold(false, |has_changed, (local, value)| {
            self.learn(*local, value, &mut locals) | has_changed
        }) {}
        locals
    }

    /// Returns whether that tells anything new of the local.
    fn learn(&self, local: LocalId, value: &Expression, locals: &mut [Option<Table>]) -> bool {
        let table = match value.operation {
            Operation::Call(Builtin::RenewTable) => {
                Some(Table::Own(local, value.operands[2].as_int() != Some(0)))
            }
            Operation::Call(Builtin::FreeTable) => None,
            _ if value.as_int() == Some(0) => None,
            _ => self.table(value, locals),
        };
        let known = locals[local.index()];
        locals[local.index()] = either(known, table);
        locals[local.index()] != known
    }

    /// `None` if nothing is known to be in the local yet.
    pub fn table(&self, number: &Expression, locals: &[Option<Table>]) -> Option<Table> {
        Some(match number.operation {
            _ if let Some(table) = number.as_int() => Table::Known(TableId(table as u32)),
            Operation::Load(Place::Local(local)) => {
                return locals.get(local.index()).copied().flatten();
            }
            Operation::Load(Place::Element(table)) if self.owning.contains(table.index()) => {
                Table::Nested
            }
            Operation::Load(Place::Indirect) | Operation::Call(Builtin::OwnList) => Table::Nested,
            Operation::Call(Builtin::Roster) => Table::Roster,
            Operation::Select => {
                let choices =
                    number.operands[1..].iter().filter(|choice| choice.as_int() != Some(0));
                return choices.map(|choice| self.table(choice, locals)).fold(None, either);
            }
            _ => Table::Unknown,
        })
    }
}

fn either(one: Option<Table>, other: Option<Table>) -> Option<Table> {
    match (one, other) {
        (Some(one), Some(other)) if one != other => Some(Table::Unknown),
        _ => one.or(other),
    }
}
