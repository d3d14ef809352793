//! The locals and the tables that hold the leaves of a value.

use gpl_abi::builtins::Builtin;
use gpl_abi::data::{Datum, Leaf, Schema};
use gpl_abi::frame_plan::Standing;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::Parts;
use crate::check::tree;
use crate::ir::{Expression, LocalId, Operation, Place, Statement};
use crate::lower::Lowerer;
use crate::lower::saving::extents;
use crate::resolve::element::Element;

#[derive(Default)]
pub struct Holders {
    schemas: FxHashMap<Element, Schema>,
    constants: FxHashMap<(Element, Datum), Parts>,
    /// For each type, where one or two values are put for the runtime to look at.
    scratch: FxHashMap<(Element, usize), (TableId, Parts)>,
}

pub fn local_in(part: &Expression) -> Option<LocalId> {
    if let Operation::Load(Place::Local(local)) = part.operation { Some(local) } else { None }
}

impl Lowerer<'_> {
    pub(in crate::lower) fn schema(&mut self, element: Element) -> Schema {
        let make = || {
            tree::schema_of(element, self.names, &mut |position| {
                self.tree.structs[position].clone()
            })
        };
        self.holders.schemas.entry(element).or_insert_with(make).clone()
    }

    pub(in crate::lower) fn leaves(&mut self, element: Element) -> Vec<Leaf> {
        self.schema(element).leaves()
    }

    /// New locals, whose lists are empty and last until this code is reached again or its function returns.
    pub(in crate::lower) fn local_holder(
        &mut self,
        element: Element,
        dimensions: &[Expression],
    ) -> Parts {
        let leaves = self.leaves(element);
        let parts: Parts = leaves.iter().map(|leaf| self.new_local(leaf.storage())).collect();
        for (part, leaf) in parts.iter().zip(leaves).filter(|(_, leaf)| leaf.is_list()) {
            self.function().arrays.extend(local_in(part));
            self.builder.private.extend(local_in(part));
            self.emit(Statement::store(part.clone(), renewed(part.clone(), leaf)));
        }
        self.mark_as_whole(&parts, element, dimensions);
        parts
    }

    /// The same for a value that is used just once, so that its lists can be moved and need not be copied.
    pub(in crate::lower) fn temporary_holder(&mut self, element: Element) -> Parts {
        let parts = self.local_holder(element, &[]);
        self.builder.movable.extend(parts.iter().filter_map(local_in));
        parts
    }

    /// Says that some neighbouring locals are one value, which a save holds by the names of its fields.
    pub(in crate::lower) fn mark_as_whole(
        &mut self,
        parts: &[Expression],
        element: Element,
        dimensions: &[Expression],
    ) {
        if self.is_resumable() {
            let schema = self.schema(element);
            self.mark(&parts[0], Standing::Data { schema, dimensions: extents(dimensions) });
            parts[1..].iter().for_each(|part| self.mark(part, Standing::Leaf));
        }
    }

    /// New tables, and the first of them. Each list has this length, if it is known.
    pub(in crate::lower) fn global_holder(
        &mut self,
        name: &str,
        element: Element,
        length: Option<u32>,
    ) -> (TableId, Parts) {
        let first = TableId(self.program.table_names.len() as u32);
        let leaves = self.leaves(element);
        let names = self.leaf_names(name.into(), element);
        let add = |(leaf, name): (Leaf, String)| match leaf.is_list() {
            true => self.program.add_table_for(name, leaf.element(), length).into(),
            false => Expression::load(
                Place::Global(self.program.add_table(name, leaf.ty, Some(1))),
                leaf.ty,
            ),
        };
        (first, leaves.into_iter().zip(names).map(add).collect())
    }

    /// What the listing of the IR calls each leaf.
    pub(in crate::lower) fn leaf_names(&self, name: String, element: Element) -> Vec<String> {
        match element {
            Element::List(element) => self.leaf_names(name, *element),
            Element::Function(_) => vec![name.clone(), name + "._copies"],
            Element::Struct(_) | Element::Dictionary(_) => {
                let fields = self.names.types.fields(element).into_iter();
                fields
                    .flat_map(|(field, element)| {
                        self.leaf_names(format!("{name}.{field}"), element)
                    })
                    .collect()
            }
            _ => vec![name],
        }
    }

    /// Lets the runtime take the value in these tables as a whole.
    pub(in crate::lower) fn publish_holder(&mut self, holder: TableId, element: Element) {
        let schema = self.schema(element);
        self.program.manifest.holders.insert(holder, schema);
    }

    /// Puts a value where the runtime can look at it. `which` tells two of one type apart.
    pub(in crate::lower) fn show_to_runtime(
        &mut self,
        value: Parts,
        element: Element,
        which: usize,
    ) -> Expression {
        let (holder, parts) =
            self.holders.scratch.get(&(element, which)).cloned().unwrap_or_else(|| {
                let (holder, mut parts) =
                    self.global_holder(&format!("shown.{element}"), element, None);
                self.publish_holder(holder, element);
                // The optimiser keeps a global in a register across a builtin, but never an element.
                for part in &mut parts {
                    if let Operation::Load(Place::Global(table)) = part.operation {
                        *part = Expression::element(part.ty, table.into(), Expression::int(0));
                    }
                }
                self.holders.scratch.insert((element, which), (holder, parts.clone()));
                (holder, parts)
            });
        self.copy_parts(&parts, value, element);
        holder.into()
    }

    /// The scalars of a constant are written into the code, and its lists are filled before any code runs.
    pub(in crate::lower) fn constant_parts(&mut self, datum: &Datum, element: Element) -> Parts {
        let scalars = self.schema(element).scalars(datum);
        let tables =
            if scalars.contains(&None) { self.constant_holder(datum, element) } else { Vec::new() };
        let part = |(position, scalar): (usize, Option<_>)| {
            scalar.map_or_else(|| tables[position].clone(), Expression::constant)
        };
        scalars.into_iter().enumerate().map(part).collect()
    }

    pub(in crate::lower) fn constant_holder(&mut self, datum: &Datum, element: Element) -> Parts {
        let key = (element, datum.clone());
        self.holders.constants.get(&key).cloned().unwrap_or_else(|| {
            let (holder, parts) = self.global_holder(&format!("constant.{element}"), element, None);
            self.publish_holder(holder, element);
            self.program.manifest.constants.push((holder, datum.clone()));
            self.program.constant_tables.extend(holder.and_next(parts.len()));
            self.holders.constants.insert(key, parts.clone());
            parts
        })
    }

    pub(in crate::lower) fn default_parts(&mut self, element: Element) -> Parts {
        let default = self.schema(element).default_value();
        self.constant_parts(&default, element)
    }

    /// Whether nobody will look at a list again once it has been stored.
    pub(in crate::lower) fn may_move(&self, list: &Expression) -> Expression {
        Expression::int(
            local_in(list).is_some_and(|local| self.builder.movable.contains(&local)).into(),
        )
    }

    /// Copies a value into a holder that is no part of it.
    pub(in crate::lower) fn copy_parts(
        &mut self,
        holder: &[Expression],
        value: Parts,
        element: Element,
    ) {
        for ((target, source), leaf) in holder.iter().zip(value).zip(self.leaves(element)) {
            self.emit(match leaf.is_list() {
                true => Statement::call(
                    Builtin::AssignList,
                    [target.clone(), source.clone(), self.may_move(&source), SiteId::SILENT.into()],
                ),
                false => Statement::store(target.clone(), source),
            });
        }
    }

    /// A copy that nothing else can change, and that outlasts a wait.
    pub(in crate::lower) fn copy_of(&mut self, value: Parts, element: Element) -> Parts {
        let is_temporary =
            |part| local_in(part).is_some_and(|local| self.builder.movable.contains(&local));
        // A save has to know a value as a whole, and this one may be a part of another.
        if value.iter().all(is_temporary) && !self.is_resumable() {
            return value;
        }
        let holder = self.temporary_holder(element);
        self.copy_parts(&holder, value, element);
        holder
    }

    /// Works out each part now, so that a write to a variable cannot change it. A list is still the same list.
    pub(in crate::lower) fn settled(&mut self, value: Parts) -> Parts {
        value.into_iter().map(|part| self.frozen(part)).collect()
    }

    /// Unlike [`Lowerer::keep`], this copies a local too.
    pub(in crate::lower) fn frozen(&mut self, value: Expression) -> Expression {
        if value.as_constant().is_some()
            || local_in(&value).is_some_and(|local| self.builder.movable.contains(&local))
        {
            return value;
        }
        let local = self.new_local(value.ty);
        self.emit(Statement::store(local.clone(), value));
        local
    }

    /// Notes that the lists of a value may be reached through their numbers.
    pub(in crate::lower) fn share(&mut self, value: &[Expression], element: Element) {
        for (part, _) in value.iter().zip(self.leaves(element)).filter(|(_, leaf)| leaf.is_list()) {
            self.program.shared_tables.extend(part.as_int().map(|table| TableId(table as u32)));
        }
    }
}

/// Frees a local's table, if it has one, and gives a new one for a leaf that is a list.
pub fn renewed(table: Expression, list: Leaf) -> Expression {
    let element = list.element();
    let kind = [element.storage() as i32, element.is_list().into()].map(Expression::int);
    Expression::call(Builtin::RenewTable, [&[table][..], &kind].concat())
}

/// Whether a leaf needs nothing done when it is overwritten.
pub fn is_number(leaf: &Leaf) -> bool {
    leaf.storage() != Type::String && !leaf.is_list()
}
