//! Finds the globals and attributes that the declarations may set to something other than a constant.
//!
//! The declarations all have to run while the runtime looks for the constants, so it is told which of their
//! results to ignore.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::manifest::{FunctionId, Manifest};
use gpl_abi::memory::TableId;
use rustc_hash::FxHashSet;

use super::constants::is_from_outside;
use crate::ir::{self, CallGraph, Expression, Operation, Place, Statement};
use crate::library::Hook;
use crate::lower::{Lowerer, function_of};

impl Lowerer<'_> {
    /// Lists what the declarations may set to something other than a constant.
    pub(in crate::lower) fn find_varying_declarations(&mut self, graph: &CallGraph) {
        let hooks =
            [Hook::Prepare, Hook::SetClass].map(|hook| self.names.hook(hook).map(function_of));
        let mut varying = Varying::default();
        let mut is_called = vec![false; self.program.functions.len()];
        for statement in &self.program.functions[FunctionId::DECLARATIONS.index()].body {
            let is_branch = statement.bodies().next().is_some();
            ir::visit_statements(std::slice::from_ref(statement), &mut |inner| {
                varying.follow(inner, is_branch);
                if let Some([target, source]) = copied_lists(inner)
                    && source.is_none_or(|source| {
                        source != TableId::EMPTY && !self.program.constant_tables.contains(&source)
                    })
                {
                    target.into_iter().for_each(|table| varying.add(Place::Element(table), None));
                }
                // These lead only to objects' blocks, which leave out what varies themselves.
                if let Statement::Call { function, .. } = inner {
                    is_called[function.index()] |= !hooks.contains(&Some(*function));
                }
            });
        }
        graph.spread_to_callees(&mut is_called);
        for (function, _) in
            self.program.functions.iter().zip(is_called).filter(|(_, is_called)| *is_called)
        {
            ir::visit_statements(&function.body, &mut |statement| {
                varying.note_write_by_call(statement)
            });
        }
        varying.spread_to_holders(&self.program.manifest);
        let shared = self.program.shared_tables.iter().filter(|_| varying.has_changed_shared);
        let tables =
            varying.cells.iter().filter_map(|(place, object)| Some((place.table()?, *object)));
        let mut all: Vec<(TableId, _)> = tables.chain(shared.map(|table| (*table, None))).collect();
        all.sort_unstable();
        self.program.manifest.keys.varying = all;
    }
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

    /// A save looks only at the first table of a whole value.
    fn spread_to_holders(&mut self, manifest: &Manifest) {
        for (holder, schema) in &manifest.holders {
            let varies = |table: TableId| {
                [Place::Global(table), Place::Element(table)]
                    .iter()
                    .any(|place| self.places.contains(place))
                    || self.has_changed_shared && manifest.tables[table.index()].owns
            };
            if holder.and_next(schema.width()).any(varies) {
                self.add(Place::Element(*holder), None);
            }
        }
    }

    fn note_write_by_call(&mut self, statement: &Statement) {
        if let Some([Some(target), _]) = copied_lists(statement) {
            self.add(Place::Element(target), None);
        }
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

/// The target and the source, where they are known, if a statement copies a list.
pub fn copied_lists(statement: &Statement) -> Option<[Option<TableId>; 2]> {
    let operands = &statement.expressions().last()?.operands;
    let source = match statement.builtin()? {
        Builtin::AssignList => 1,
        Builtin::PutList => 2,
        _ => return None,
    };
    Some([0, source].map(|position| operands[position].as_int().map(|table| TableId(table as u32))))
}

/// An array counts as a whole, so only an attribute has an object.
fn object_of(place: Place, operands: &[Expression]) -> Option<u32> {
    let is_attribute = place.table().and_then(Attribute::of_column).is_some();
    Some(operands.first().filter(|_| is_attribute)?.as_int()? as u32)
}
