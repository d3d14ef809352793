//! The active object, `this`.
//!
//! A method, an event and an object's block each have one of their own. Any other function that
//! needs one takes its caller's as a hidden argument.

use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::scope::Meaning;
use super::types::{Ty, Typed};
use super::{Checker, errors};
use crate::ir::{self, CallGraph, Comparison, Expression, LocalId, Operation, Purpose, Statement};
use crate::library;
use crate::source::Span;
use crate::syntax::ast;

/// For each block that has an active object, the local that holds it.
pub type Actives = FxHashMap<FunctionId, (LocalId, Source)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The block's own object.
    Own,
    /// Its caller's, if it has a caller. `none` stands for `playerObject`.
    Caller,
    /// It starts as `none`, which stands for `playerObject`.
    Nobody,
}

impl<'a> Checker<'a> {
    pub(super) fn has_objects(&self) -> bool {
        self.project.imports_library(library::OBJECTS)
    }

    /// Gives the block an active object of its own, and returns the local that holds it.
    pub(super) fn begin_with_active(&mut self, object: Expression) -> LocalId {
        let active = self.block().add_local(Type::Reference);
        self.block().names.push((active, "this".into()));
        self.actives.insert(self.frame.block, (active, Source::Own));
        self.emit(Statement::set_local(active, object));
        self.frame.sees_members = true;
        active
    }

    /// For an event that has no target.
    pub(super) fn begin_with_player(&mut self) {
        let active = self.begin_with_active(Expression::constant(Type::Reference.zero()));
        self.actives.insert(self.frame.block, (active, Source::Nobody));
    }

    fn active_in(&mut self, block: FunctionId) -> (Expression, Source) {
        let add = || {
            let block = &mut self.program.functions[block.index()];
            let local = block.add_local(Type::Reference);
            block.names.push((local, "this".into()));
            (local, Source::Caller)
        };
        let (local, source) = *self.actives.entry(block).or_insert_with(add);
        (Expression::local(local, Type::Reference), source)
    }

    pub(super) fn this(&mut self, span: Span) -> Typed {
        let (active, source) = self.active_in(self.frame.block);
        let objects =
            self.project.library(library::OBJECTS).map(|module| &self.scope.modules[module]);
        let ir = match objects
            .and_then(|module| module.globals.get("playerObject"))
            .map(|player| &player.meaning)
        {
            Some(Meaning::Value { ir: player, .. }) if source != Source::Own => {
                let is_set = active
                    .clone()
                    .compare(Comparison::NotEqual, Expression::constant(Type::Reference.zero()));
                Expression::new(
                    Type::Reference,
                    Operation::Select,
                    [is_set, active, player.clone()],
                )
            }
            _ => active,
        };
        Typed { ty: Ty::OBJECT, ir, span }
    }

    /// The int that `this` is, where it has not been written out.
    pub(super) fn this_itself(&mut self, span: Span) -> Expression {
        let this = self.this(span);
        self.dereference(this.ir, span, "this")
    }

    /// `Name:`
    pub(super) fn activate(&mut self, object: &'a ast::Expression<'a>) {
        let object = self.expression(object);
        self.frame.sees_members = true;
        if object.ty != Ty::OBJECT {
            return self.complain(errors::wrong_type(
                "only an `object` can be made active".into(),
                Ty::OBJECT,
                &object,
            ));
        }
        let ((active, _), reference) =
            (self.active_in(self.frame.block), self.reference_to(object));
        self.emit(Statement::store(active, reference));
    }

    /// Adds the hidden parameter to each function that needs it, and the argument to each call.
    pub(super) fn pass_active_objects(&mut self) {
        let graph = CallGraph::new(&self.program.functions);
        let mut pending: Vec<_> = self.actives.keys().copied().collect();
        pending.sort_unstable_by_key(|block| block.0);
        let mut inherits = vec![false; self.program.functions.len()];
        while let Some(id) = pending.pop() {
            let ((local, source), block) =
                (self.actives[&id], &mut self.program.functions[id.index()]);
            // An animation block becomes a loop, in which each object has to start with none.
            if block.purpose == Purpose::Animation {
                block.body.insert(
                    0,
                    Statement::set_local(local, Expression::constant(Type::Reference.zero())),
                );
            }
            if source != Source::Caller || block.purpose.is_entry() {
                continue;
            }
            inherits[id.index()] = true;
            block.parameters.push(local);
            for caller in graph.callers(id.index()).iter().map(|caller| FunctionId(*caller as u32))
            {
                pending.extend((!self.actives.contains_key(&caller)).then_some(caller));
                self.active_in(caller);
            }
        }
        for (id, (local, _)) in &self.actives {
            ir::replace_statements(
                &mut self.program.functions[id.index()].body,
                &mut |mut statement, output| {
                    if let Statement::Call { function, arguments, .. } = &mut statement {
                        arguments.extend(
                            inherits[function.index()]
                                .then(|| Expression::local(*local, Type::Reference)),
                        );
                    }
                    output.push(statement);
                },
            );
        }
    }
}
