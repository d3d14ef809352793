//! Makes a declared object that has been destroyed as gone as a spawned one.
//!
//! A declared object is named by its number and not by a reference, so each use is checked on its own.
//! The checks are dropped again for the shapes that nothing in the program destroys.

use gpl_abi::attribute::Shape;
use gpl_abi::value::Type;
use rustc_hash::FxHashSet;

use super::Checker;
use super::types::{Ty, Typed};
use crate::ir::{self, Expression, Operation, Place, Statement};
use crate::syntax::ast::Kind;

#[derive(Default)]
pub struct Lifetimes {
    destroyed: FxHashSet<Shape>,
}

impl Lifetimes {
    pub fn note_destroyed(&mut self, ty: Ty) {
        match ty {
            Ty::Object(Kind::Shape(shape)) => _ = self.destroyed.insert(shape),
            _ => self.destroyed.extend(Shape::ALL),
        }
    }
}

impl Checker<'_> {
    /// A parameter needs no check. It is an animation's own object, or its caller has checked it.
    pub(super) fn check_alive(&mut self, object: Typed) -> Expression {
        let is_parameter = matches!(object.ir.operation,
            Operation::Load(Place::Local(local)) if self.block().parameters.contains(&local));
        let can_be_gone = self.project.destroys && !self.scope.is_global() && !self.is_in_library();
        match object.ty {
            Ty::Object(kind) if can_be_gone && !is_parameter => {
                let site = self.site(object.span, self.written_name(object.span));
                let shape = if let Kind::Shape(shape) = kind { Some(shape) } else { None };
                Expression::new(Type::Int, Operation::CheckAlive(site, shape), [object.ir])
            }
            _ => object.ir,
        }
    }

    /// Makes the check once for a write that names its object several times.
    pub(super) fn keep_living(&mut self, object: &mut Expression) {
        let local = self.block().add_local(Type::Int);
        self.block().added_since_version_1.push(local);
        let check = std::mem::replace(object, Expression::local(local, Type::Int));
        self.emit(Statement::set_local(local, check));
    }

    pub(super) fn drop_needless_checks(&mut self) {
        let destroyed = &self.lifetimes.destroyed;
        let drop_check = |part: &mut Expression| {
            if let Operation::CheckAlive(_, Some(shape)) = part.operation
                && !destroyed.contains(&shape)
            {
                *part = part.operands.remove(0);
            }
        };
        for block in self.program.functions.iter_mut().filter(|_| self.project.destroys) {
            let kept = &block.added_since_version_1;
            let mut objects = Vec::new();
            ir::replace_statements(&mut block.body, &mut |mut statement, output| {
                for expression in statement.expressions_mut() {
                    expression.visit_mut(&mut |part| {
                        drop_check(part);
                        if let Some((_, object)) =
                            objects.last().filter(|(place, _)| part.is_load_of(*place))
                        {
                            *part = Expression::clone(object);
                        }
                    });
                }
                match statement {
                    // A local that held a check is not needed without it.
                    Statement::Assign(target, object)
                        if object.operands.is_empty()
                            && matches!(target.place, Place::Local(local) if kept.binary_search(&local).is_ok()) =>
                    {
                        objects.push((target.place, object))
                    }
                    other => output.push(other),
                }
            });
        }
    }
}
