//! What code can do to lists, which says where a value needs no copy because nobody could notice.

use rustc_hash::FxHashSet;

use crate::check::tree::{
    self, Callee, Expression, ExpressionKind, Passing, Statement, StatementKind,
};
use crate::ir::CallGraph;
use crate::lower::Lowerer;
use crate::resolve::Intrinsic;
use crate::resolve::definitions::{DefinitionId, Meaning, RoutineId, RoutineKind};
use crate::resolve::fields::Field;

pub struct Effects {
    /// For each routine, whether a call of it may change a list that is not the routine's own, or wait.
    changes_lists: Vec<bool>,
    /// The variables that are another name for something else.
    aliases: FxHashSet<DefinitionId>,
}

#[derive(Clone, Copy)]
enum Effect {
    /// The root is a variable, or `None` for any member.
    Write {
        root: Option<DefinitionId>,
        may_resize: bool,
    },
    /// It is given to a routine that may write it.
    Lend(Option<DefinitionId>, RoutineId),
    Call(RoutineId),
    Anything,
}

/// What the body of a loop may do to the collection that it goes through.
#[derive(Default)]
pub struct Threat {
    pub may_change: bool,
    pub may_resize: bool,
    /// Whether it may wait, or run code that could do anything.
    pub is_open: bool,
}

impl Lowerer<'_> {
    /// A program that has only plain values never asks.
    fn effects(&self) -> &Effects {
        self.effects.get_or_init(|| {
            let parameters = self.tree.headings.iter().flat_map(|heading| &heading.parameters);
            let parameters = parameters
                .filter(|own| matches!(own.passing, Passing::Alias { .. }))
                .filter_map(|own| own.id);
            let items = self
                .names
                .definitions()
                .filter(|(_, own)| matches!(own.meaning, Meaning::Alias(_)));
            let aliases = parameters.chain(items.map(|(id, _)| id)).collect();
            Effects { changes_lists: self.find_changers(&aliases), aliases }
        })
    }

    fn find_changers(&self, aliases: &FxHashSet<DefinitionId>) -> Vec<bool> {
        let mut changes = vec![false; self.tree.headings.len()];
        let mut calls = Vec::new();
        for (routine, body) in &self.tree.bodies {
            self.visit_effects(body, &mut |effect| match effect {
                Effect::Write { root, .. } => {
                    changes[routine.index()] |= !self.is_private(root, aliases)
                }
                Effect::Call(callee) => calls.push((routine.index(), callee.index())),
                Effect::Lend(..) => {}
                Effect::Anything => changes[routine.index()] = true,
            });
        }
        for selector in &self.names.methods.selectors {
            calls.extend(
                selector
                    .bodies
                    .iter()
                    .map(|body| (selector.dispatcher.index(), body.routine.index())),
            );
        }
        for (caller, heading) in self.tree.headings.iter().enumerate() {
            if let (RoutineKind::Caller, Some(value)) =
                (self.names.routine(heading.origin).kind, heading.parameters.first())
            {
                let of_type =
                    self.tree.closures.iter().filter(|(_, ty)| Some(*ty) == value.ty.element());
                calls.extend(of_type.map(|(routine, _)| (caller, routine.index())));
            }
        }
        CallGraph::of_calls(changes.len(), calls).spread_to_callers(&mut changes);
        changes
    }

    /// Whether only the routine that declares it can reach it.
    fn is_private(&self, root: Option<DefinitionId>, aliases: &FxHashSet<DefinitionId>) -> bool {
        root.is_some_and(|id| {
            self.names.definition(id).is_local
                && !self.tree.static_names.contains_key(&id)
                && !aliases.contains(&id)
        })
    }

    pub(in crate::lower) fn changes_lists(&self, routine: RoutineId) -> bool {
        self.effects().changes_lists[routine.index()]
    }

    pub(in crate::lower) fn may_change_lists(&self, value: &Expression) -> bool {
        let mut may_change = false;
        self.visit_calls(value, &mut |effect| {
            may_change |= match effect {
                Effect::Call(routine) | Effect::Lend(_, routine) => self.changes_lists(routine),
                Effect::Write { .. } | Effect::Anything => true,
            }
        });
        may_change
    }

    pub(super) fn threat_to(&self, collection: &Expression, body: &[Statement]) -> Threat {
        let aliases = &self.effects().aliases;
        let own = collection.root_variable();
        let is_lasting =
            own.is_some() || matches!(collection.root().kind, ExpressionKind::Field(..));
        let is_constant =
            own.is_some_and(|id| !aliases.contains(&id) && !self.tree.usage.changed.contains(&id));
        let is_exposed = is_lasting && !is_constant && !self.is_private(own, aliases);
        let is_alias = |root: Option<DefinitionId>| root.is_some_and(|id| aliases.contains(&id));
        let may_be_own = |root| {
            is_lasting && root == own
                || is_exposed
                    && !self.is_private(root, aliases)
                    && (is_alias(root) || is_alias(own))
        };
        let mut threat = Threat::default();
        self.visit_effects(body, &mut |effect| {
            let (may_change, may_resize) = match effect {
                Effect::Write { root, may_resize } => (may_be_own(root), may_resize),
                Effect::Lend(root, routine) => {
                    (may_be_own(root) && self.changes_lists(routine), true)
                }
                Effect::Call(routine) if !self.changes_lists(routine) => return,
                Effect::Call(_) | Effect::Anything => {
                    threat.is_open = true;
                    (is_exposed, true)
                }
            };
            threat.may_change |= may_change;
            threat.may_resize |= may_change && may_resize;
        });
        threat
    }

    fn visit_effects(&self, body: &[Statement], visitor: &mut impl FnMut(Effect)) {
        let mut visit = |statement: &Statement| {
            match &statement.kind {
                StatementKind::Assign(assignment) => {
                    self.effect_of_write(&assignment.target).into_iter().for_each(&mut *visitor)
                }
                StatementKind::Initialise(..) => {
                    visitor(Effect::Write { root: None, may_resize: true })
                }
                StatementKind::Delay(_) | StatementKind::Await { .. } => visitor(Effect::Anything),
                StatementKind::Each(each)
                    if self.is_ref(each.item)
                        || each.value.is_some_and(|value| self.is_ref(value)) =>
                {
                    visitor(Effect::Write {
                        root: each.collection.root_variable(),
                        may_resize: true,
                    })
                }
                _ => {}
            }
            statement.expressions().into_iter().for_each(|value| self.visit_calls(value, visitor));
        };
        body.iter().for_each(|statement| statement.visit(&mut visit));
    }

    pub(in crate::lower) fn is_ref(&self, id: DefinitionId) -> bool {
        matches!(self.names.definition(id).meaning, Meaning::Alias(_))
    }

    fn effect_of_write(&self, target: &Expression) -> Option<Effect> {
        if let ExpressionKind::Field(_, Field::Attribute(gpl_abi::attribute::Attribute::Class)) =
            target.kind
        {
            return Some(Effect::Anything);
        }
        let root = target.root_variable();
        let mut may_resize =
            target.ty.element().is_some_and(|element| self.names.types.has_lists(element));
        let mut is_in_list = root.is_some_and(|id| self.is_ref(id));
        let mut part = target;
        loop {
            part = match &part.kind {
                ExpressionKind::Part(whole, _) => whole,
                ExpressionKind::Index(operands) => {
                    is_in_list = true;
                    // Writing a key may add it.
                    may_resize |= !matches!(operands[0].ty, tree::Type::Array(_));
                    &operands[0]
                }
                other => break is_in_list |= matches!(other, ExpressionKind::Array(..)),
            };
        }
        (may_resize || is_in_list).then_some(Effect::Write { root, may_resize })
    }

    fn visit_calls(&self, value: &Expression, visitor: &mut impl FnMut(Effect)) {
        value.operands().into_iter().for_each(|operand| self.visit_calls(operand, visitor));
        let call = match &value.kind {
            ExpressionKind::Call(call) => call,
            ExpressionKind::Spawn(..) | ExpressionKind::SpawnHeir(..) => {
                return visitor(Effect::Anything);
            }
            _ => return,
        };
        let routine = match call.callee {
            Callee::Function(routine) => routine,
            Callee::Method(selector, _) => self.names.methods.selector(selector).dispatcher,
            Callee::Builtin(builtin)
                if builtin.signature().effect == gpl_abi::builtins::Effect::Memory =>
            {
                return visitor(Effect::Anything);
            }
            Callee::Intrinsic(
                Intrinsic::Push
                | Intrinsic::Insert
                | Intrinsic::Pop
                | Intrinsic::Remove
                | Intrinsic::Clear,
            ) => {
                return visitor(Effect::Write {
                    root: call.arguments[0].root_variable(),
                    may_resize: true,
                });
            }
            Callee::Builtin(_) | Callee::Intrinsic(_) => return,
        };
        visitor(Effect::Call(routine));
        for (parameter, argument) in self.heading(routine).parameters.iter().zip(&call.arguments) {
            if parameter.passing == (Passing::Alias { is_const: false }) {
                visitor(Effect::Lend(argument.root_variable(), routine));
            }
        }
    }
}
