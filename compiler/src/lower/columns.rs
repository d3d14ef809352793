//! Decides which attributes and members take up memory.
//!
//! A column exists if the code names it, or makes a shape that the runtime needs it for.

use gpl_abi::attribute::{Attribute, Role, Shape};
use gpl_abi::builtins::Builtin;
use gpl_abi::limits::MAX_SPAWNED;
use gpl_abi::memory::TableId;
use rustc_hash::FxHashSet;

use crate::ir::{self, Expression, Operation, Program, Statement};

pub fn plan(program: &mut Program, has_objects: bool, has_unplaced_objects: bool) {
    let mut usage = Usage::default();
    program.functions.iter().for_each(|function| usage.add_body(&function.body));
    usage.shapes.extend(has_objects.then_some(Shape::Object));
    usage.add_implied(has_objects);
    let manifest = &mut program.manifest;
    // The runtime takes a member that is not plain as a whole, so all its leaves have to be there.
    for leaf in manifest.holders.iter().flat_map(|(holder, schema)| holder.and_next(schema.width()))
    {
        usage.tables.insert(leaf);
        usage.written.insert(leaf);
    }
    let is_written =
        |column: &TableId| usage.written.contains(column) || manifest.tables[column.index()].owns;
    manifest.written_columns = manifest.columns().filter(is_written).collect();
    manifest.max_objects = (!usage.spawned.is_empty() && !has_unplaced_objects)
        .then_some(1 + manifest.placed_objects + MAX_SPAWNED as u32);
    manifest.keys.spawned =
        Shape::ALL.into_iter().filter(|shape| usage.spawned.contains(shape)).collect();
    // Object 0 is not a real one. It takes the reads and writes that go through `none`.
    let length =
        (usage.spawned.is_empty() && !has_unplaced_objects).then_some(1 + manifest.placed_objects);
    for column in manifest.columns().filter(|column| usage.needs(*column)) {
        manifest.tables[column.index()].length = length;
    }
}

/// The tables that the code names, the shapes that it makes, and which of those it spawns.
#[derive(Default)]
struct Usage {
    tables: FxHashSet<TableId>,
    written: FxHashSet<TableId>,
    shapes: FxHashSet<Shape>,
    spawned: FxHashSet<Shape>,
}

impl Usage {
    fn add_body(&mut self, body: &[Statement]) {
        ir::visit_statements(body, &mut |statement| {
            if let Statement::Assign(target, _) = statement {
                self.tables.extend(target.place.table());
                self.written.extend(target.place.table());
            }
        });
        ir::visit_expressions(body, &mut |expression| self.add_expression(expression));
    }

    fn add_expression(&mut self, expression: &Expression) {
        use Operation::*;
        match expression.operation {
            Load(place) => self.tables.extend(place.table()),
            Collides(_) => self.tables.extend(Attribute::BOX.map(Attribute::column)),
            Refer | Resolve | Dereference(_) | CheckAlive(..) | Call(Builtin::ListObjects) => {
                _ = self.tables.insert(Attribute::Generation.column())
            }
            Call(Builtin::SpawnHeir) => _ = self.spawned.insert(Shape::Object),
            Call(
                maker @ (Builtin::CreateObjects | Builtin::CreatePlaceholder | Builtin::Spawn),
            ) => {
                let shape = expression.operands[0].as_int().map(|shape| Shape::ALL[shape as usize]);
                self.shapes.extend(shape);
                self.spawned.extend(shape.filter(|_| maker == Builtin::Spawn));
            }
            _ => {}
        }
    }

    /// Some columns are kept by the runtime for the sake of others.
    fn add_implied(&mut self, has_objects: bool) {
        let names = |attribute: Attribute| self.tables.contains(&attribute.column());
        let has_offsets = names(Attribute::Sprite)
            || self.shapes.contains(&Shape::Line) && names(Attribute::Proximity);
        let implied = [
            (names(Attribute::ExactX), Attribute::X),
            (names(Attribute::ExactY), Attribute::Y),
            (has_offsets || names(Attribute::Align), Attribute::BoxOffsetX),
            (has_offsets, Attribute::BoxOffsetY),
            (has_objects || !self.spawned.is_empty(), Attribute::Generation),
        ];
        self.tables.extend(
            implied
                .into_iter()
                .filter(|(is_needed, _)| *is_needed)
                .map(|(_, attribute)| attribute.column()),
        );
    }

    fn needs(&self, column: TableId) -> bool {
        let is_essential = |attribute: Attribute| {
            matches!(attribute.info().role, Role::Engine | Role::Hidden)
                && self.shapes.iter().any(|shape| attribute.belongs_to(*shape))
        };
        self.tables.contains(&column) || Attribute::of_column(column).is_some_and(is_essential)
    }
}
