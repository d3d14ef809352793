//! Declarations of variables and arrays whose values are not plain.

use gpl_abi::builtins::Builtin;
use gpl_abi::keys::Keeping;
use gpl_abi::manifest::Symbol;
use gpl_abi::value::Type;

use super::{Path, local_in};
use crate::check::tree::{self, Declaration, DeclarationKind, ExpressionKind};
use crate::ir::{Expression, Statement};
use crate::lower::Lowerer;
use crate::lower::arrays::product;
use crate::lower::saving::extents;
use crate::resolve::definitions::{DefinitionId, Growth, Meaning};
use crate::resolve::element::Element;
use crate::source::Span;
use crate::syntax::ast::UnaryOperator;

/// The type of all that a declaration makes. An array counts as one list, whatever its dimensions.
fn whole_type(ty: tree::Type) -> Element {
    if let tree::Type::Array(form) = ty {
        form.element.listed()
    } else {
        ty.element().expect("it is a value")
    }
}

impl Lowerer<'_> {
    pub(in crate::lower) fn declare_data(&mut self, declaration: &Declaration) {
        let &Declaration { id, ty, ref kind, span, .. } = declaration;
        let element = whole_type(ty);
        let (value, dimensions, rows) = match (kind, ty) {
            (DeclarationKind::Array { sizes, rows, .. }, tree::Type::Array(form))
                if form.growth == Growth::Fixed =>
            {
                (None, self.dimensions(id, sizes, false), &rows[..])
            }
            (DeclarationKind::Array { value, .. } | DeclarationKind::Variable { value, .. }, _) => {
                (value.as_ref(), Vec::new(), &[][..])
            }
            _ => unreachable!("an object is plain"),
        };
        let value = value.map(|value| self.parts(value, element));
        let is_chance = |part: &tree::Expression| {
            part.is_call()
                || matches!(
                    part.kind,
                    ExpressionKind::Unary(UnaryOperator::Random, _) | ExpressionKind::Variable(_)
                )
        };
        let has_chance = declaration.expressions().into_iter().any(|value| value.any(&is_chance));
        let variable = self.new_holder(id, element, &dimensions, has_chance);
        let parts = variable.variable().expect("it takes no step").clone();
        match value {
            Some(value) => self.copy_parts(&parts, value, element),
            None if matches!(element, Element::List(_)) => self.fill_array(&variable, rows, span),
            None => {
                let default = self.default_parts(element);
                self.copy_parts(&parts, default, element)
            }
        }
        self.bind_path(id, variable);
    }

    /// A constant that may come from chance has to be saved, as a plain one is.
    fn new_holder(
        &mut self,
        id: DefinitionId,
        element: Element,
        dimensions: &[Expression],
        has_chance: bool,
    ) -> Path {
        let definition = self.names.definition(id);
        let name = definition.name.text;
        let count = (!dimensions.is_empty()).then(|| product(dimensions));
        let length = count.as_ref().and_then(Expression::as_int).map(|length| length as u32);
        let parts = if self.is_global() {
            let (holder, parts) = self.global_holder(name, element, length);
            self.publish_holder(holder, element);
            let is_const = match definition.meaning {
                Meaning::Variable { is_const, .. } => is_const,
                meaning => matches!(meaning, Meaning::Array(form) if form.is_const),
            };
            self.name_global(
                id,
                Symbol::Data(holder),
                extents(dimensions),
                !is_const || has_chance,
            );
            parts
        } else {
            self.local_holder(element, dimensions)
        };
        if let Some(count) = count.filter(|_| length.is_none() || !self.is_global()) {
            let allocate = |table: &Expression| {
                Statement::call(
                    Builtin::Allocate,
                    [table.clone(), count.clone(), Expression::int(1)],
                )
            };
            self.builder.code.extend(parts.iter().map(allocate));
        }
        Path::of(parts, element, name).with_dimensions(dimensions.to_vec())
    }

    fn fill_array(&mut self, array: &Path, rows: &[Vec<tree::Expression>], span: Span) {
        let Some(row_length) = array.dimensions().last() else { return };
        let element = array.element.parts()[0];
        let flat = array.clone().flattened();
        if !self.schema(element).starts_as_zero() {
            let position = self.new_local(Type::Int);
            let default = self.default_parts(element);
            let (fill, ()) = self.collect(|lowerer| {
                lowerer.write(&flat.clone().index(vec![position.clone()]), default, span)
            });
            self.count_to(&position, flat.dimensions()[0].clone(), fill);
        }
        for (number, row) in (0..).zip(rows) {
            for (position, value) in (number * row_length.as_int().unwrap_or(0)..).zip(row) {
                let parts = self.parts(value, element);
                self.write(&flat.clone().index(vec![Expression::int(position)]), parts, value.span);
            }
        }
    }

    pub(in crate::lower) fn bind_path(&mut self, id: DefinitionId, path: Path) {
        self.forget(id);
        if let Some(parts) = path.variable() {
            let name = self.names.definition(id).name.text;
            let names = self.leaf_names(name.into(), path.element);
            // A save knows the whole by the name of its first leaf, which must not depend on the first field.
            // Two parameters may share their locals, which then go by the first one's name.
            let is_named =
                self.function().names.iter().any(|(local, _)| Some(*local) == local_in(&parts[0]));
            for (position, (part, leaf)) in
                parts.iter().zip(names).enumerate().filter(|_| !is_named)
            {
                self.name_local(part, if position == 0 { name.into() } else { leaf });
            }
            self.builder.volatile.extend(
                parts.iter().filter_map(local_in).filter(|_| self.tree.usage.lent.contains(&id)),
            );
        }
        self.paths.insert(id, path);
    }

    /// For a global that has just been declared as `stored` or `unsaved`.
    pub(in crate::lower) fn leave_out_of_saves(&mut self, declaration: &Declaration) {
        let variable =
            self.program.manifest.keys.variables.last_mut().expect("it has just been named");
        variable.keeping = declaration.keeping;
        variable.can_change = false;
        let holder = variable.table;
        self.publish_holder(holder, whole_type(declaration.ty));
        if declaration.keeping == Keeping::Stored {
            let site = self.site(declaration.span, "");
            self.emit(Statement::call(Builtin::LoadStored, [holder.into(), site.into()]));
        }
    }
}
