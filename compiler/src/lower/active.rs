//! The active object, `this`.
//!
//! A method, an event and an object's block each have one of their own. Any other function that needs one
//! takes its caller's as a hidden argument.

use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::check::tree;
use crate::ir::{self, CallGraph, Comparison, Expression, LocalId, Operation, Purpose, Statement};
use crate::library::Hook;
use crate::source::Span;

/// For each function that has an active object, the local that holds it.
pub type Actives = FxHashMap<FunctionId, (LocalId, Source)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The function's own object.
    Own,
    /// Its caller's, if it has a caller. `none` stands for `playerObject`.
    Caller,
    /// It starts as `none`, which stands for `playerObject`.
    Nobody,
}

impl Lowerer<'_> {
    /// Gives the function an active object of its own, and returns the local that holds it.
    pub(super) fn begin_with_active(&mut self, object: Expression) -> LocalId {
        let active = self.function().add_local(Type::Reference);
        self.function().names.push((active, "this".into()));
        self.actives.insert(self.builder.function, (active, Source::Own));
        self.emit(Statement::set_local(active, object));

        active
    }

    /// An event that has no target starts with `playerObject` active.
    pub(super) fn begin_with_player(&mut self) {
        let active = self.begin_with_active(Expression::constant(Type::Reference.zero()));
        self.actives.insert(self.builder.function, (active, Source::Nobody));
    }

    fn active_in(&mut self, function: FunctionId) -> (Expression, Source) {
        let add = || {
            let function = &mut self.program.functions[function.index()];
            let local = function.add_local(Type::Reference);
            function.names.push((local, "this".into()));
            (local, Source::Caller)
        };
        let (local, source) = *self.actives.entry(function).or_insert_with(add);
        (Expression::local(local, Type::Reference), source)
    }

    pub(super) fn this(&mut self) -> Expression {
        let (active, source) = self.active_in(self.builder.function);
        let player = self
            .names
            .hooked_global(Hook::PlayerObject)
            .and_then(|player| self.values.get(&player));
        let Some(player) = player.filter(|_| source != Source::Own) else { return active };
        let is_set = active.clone().compare(Comparison::NotEqual, no_object());
        Expression::new(Type::Reference, Operation::Select, [is_set, active, player.clone()])
    }

    /// The int that `this` is, after the check that it has not been destroyed.
    pub(super) fn this_itself(&mut self, span: Span) -> Expression {
        let this = self.this();
        self.dereference(this, span, "this")
    }

    /// `Name:`
    pub(super) fn activate(&mut self, object: &tree::Expression) {
        let reference = self.converted(object, tree::Type::OBJECT);
        let (active, _) = self.active_in(self.builder.function);
        self.emit(Statement::store(active, reference));
    }

    /// Adds the hidden parameter to each function that needs it, and the argument to each call.
    pub(super) fn pass_active_objects(&mut self) {
        let inherits = self.add_active_parameters();
        for (id, (local, _)) in &self.actives {
            let function = &mut self.program.functions[id.index()];
            // An animation block becomes a loop, in which each object has to start with none.
            if function.purpose == Purpose::Animation {
                function.body.insert(0, Statement::set_local(*local, no_object()));
            }
            ir::append_argument(
                &mut function.body,
                &inherits,
                &Expression::local(*local, Type::Reference),
            );
        }
    }

    /// Returns for each function whether it takes its caller's active object.
    fn add_active_parameters(&mut self) -> Vec<bool> {
        let graph = CallGraph::new(&self.program.functions);
        let mut pending: Vec<_> = self.actives.keys().copied().collect();
        pending.sort_unstable_by_key(|function| function.0);
        let mut inherits = vec![false; self.program.functions.len()];
        while let Some(id) = pending.pop() {
            let (local, source) = self.actives[&id];
            let function = &mut self.program.functions[id.index()];
            if source != Source::Caller || function.purpose.is_entry() {
                continue;
            }
            inherits[id.index()] = true;
            function.parameters.push(local);
            for caller in graph.callers(id.index()).iter().map(|caller| FunctionId(*caller as u32))
            {
                pending.extend((!self.actives.contains_key(&caller)).then_some(caller));
                self.active_in(caller);
            }
        }
        inherits
    }
}

fn no_object() -> Expression {
    Expression::constant(Type::Reference.zero())
}
