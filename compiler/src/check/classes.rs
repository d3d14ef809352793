//! What is known of classes at build time: typed references, and the objects that should be patterns.
//!
//! An object can change its class, and any object can hold any member. So a reference's class is never
//! relied on. It only lets the checker refuse what is plainly a mix-up.

use rustc_hash::FxHashSet;

use super::Checker;
use super::tree::{Callee, Expression, ExpressionKind};
use crate::diagnostics::Diagnostic;
use crate::library::Hook;
use crate::resolve::Use;
use crate::resolve::definitions::{Class, DefinitionId};
use crate::resolve::element::Element;
use crate::resolve::fields::Field;
use crate::syntax::ast::{Name, StatementKind};

#[derive(Default)]
pub struct ClassUses {
    spawned: FxHashSet<DefinitionId>,
    visited: FxHashSet<DefinitionId>,
}

impl<'a> Checker<'a> {
    fn class(&self, id: DefinitionId) -> Option<&'a Class<'a>> {
        let number = Some(self.names.definition(id).class).filter(|number| *number != 0)?;
        // The arrays are numbered last, so the others are in order.
        let rest = self.names.classes.get(number as usize - 1..).unwrap_or_default();
        rest.iter().chain(&self.names.classes).find(|class| class.number == number)
    }

    /// The object that an expression just names.
    pub(super) fn named_object(&self, value: &Expression) -> Option<DefinitionId> {
        let ExpressionKind::Variable(id) = value.kind else { return None };
        (self.names.definition(id).class != 0).then_some(id)
    }

    pub(super) fn is_pattern(&self, value: &Expression) -> bool {
        self.named_object(value)
            .and_then(|id| self.class(id))
            .is_some_and(|class| class.source.is_pattern)
    }

    /// The value that a block always gives one of its object's attributes last, if it does.
    fn setting(
        &self,
        id: DefinitionId,
        attribute: &str,
    ) -> Option<&'a crate::syntax::ast::Expression<'a>> {
        self.class(id)?.source.body.iter().rev().find_map(|statement| match &statement.kind {
            StatementKind::Assign(assignment)
                if assignment.target.plain_name()?.text == attribute =>
            {
                assignment.value.as_ref()
            }
            _ => None,
        })
    }

    /// An object and the classes that the blocks give it. The flag says whether that is surely all of them.
    fn chain(&self, id: DefinitionId) -> (Vec<DefinitionId>, bool) {
        let mut chain = vec![id];
        loop {
            let last = chain[chain.len() - 1];
            let Some(value) = self.setting(last, "class") else {
                let block = self.class(last).and_then(|class| {
                    Some(class.source.body.first()?.span.to(class.source.body.last()?.span))
                });
                return (
                    chain,
                    block.is_none_or(|block| !self.sources().slice(block).contains("class")),
                );
            };
            match value.plain_name().and_then(|name| self.names.use_of(name)) {
                Some(Use::Definition(next))
                    if self.class(next).is_some() && !chain.contains(&next) =>
                {
                    chain.push(next)
                }
                _ => return (chain, false),
            }
        }
    }

    /// The name in the declaration of the variable, member, field or function that an expression comes from.
    pub(super) fn declared_name(&self, value: &Expression) -> Option<Name<'a>> {
        match &value.kind {
            ExpressionKind::Variable(id) | ExpressionKind::Array(id, _) => {
                Some(self.names.definition(*id).name)
            }
            ExpressionKind::Field(_, Field::Member(position)) => {
                Some(self.names.members.all[*position].name)
            }
            ExpressionKind::Index(operands) => self.declared_name(&operands[0]),
            ExpressionKind::Part(whole, position)
                if let Some(Element::Struct(named)) = whole.ty.element() =>
            {
                Some(self.names.types.structs[named.position].fields[*position].0.name)
            }
            ExpressionKind::Call(call) if let Callee::Function(id) = call.callee => {
                Some(self.routine(id).name)
            }
            _ => None,
        }
    }

    fn class_of(&self, value: &Expression) -> Option<DefinitionId> {
        match &value.kind {
            ExpressionKind::SpawnHeir(class, _) => self.named_object(class),
            _ => self
                .named_object(value)
                .or_else(|| self.class_of_variable(self.declared_name(value)?)),
        }
    }

    fn class_of_variable(&self, name: Name) -> Option<DefinitionId> {
        Some(self.names.declared_by(self.names.class_of_variable(name)?))
    }

    /// Refuses a value whose class has nothing to do with the one that a variable is declared with.
    pub(super) fn require_class(&mut self, variable: Option<Name>, value: &Expression) {
        let Some(wanted) = variable.and_then(|variable| self.class_of_variable(variable)) else {
            return;
        };
        let Some(found) = self.class_of(value) else { return };
        if let [(above_wanted, true), (above_found, true)] =
            [wanted, found].map(|id| self.chain(id))
            && !above_found.contains(&wanted)
            && !above_wanted.contains(&found)
        {
            let [wanted, found] = [wanted, found].map(|id| self.names.definition(id).name.text);
            let name = variable.map_or("", |variable| variable.text);
            let error = Diagnostic::error(
                value.span,
                format!("`{name}` is for the class `{wanted}`, not `{found}`"),
            );
            self.report.error(error.help("declare it as `object` if it can be of any class"));
        }
    }

    pub(super) fn note_spawned(&mut self, class: &Expression) {
        self.class_uses.spawned.extend(self.named_object(class));
    }

    /// The same for `spawn(Class)`.
    pub(super) fn note_call_of_spawn(&mut self, callee: &Callee, arguments: &[Expression]) {
        if let (Callee::Function(function), [class]) = (callee, arguments)
            && Some(*function) == self.names.hook(Hook::Spawn)
        {
            self.note_spawned(class);
        }
    }

    pub(super) fn note_visited(&mut self, class: &Expression) {
        self.class_uses.visited.extend(self.named_object(class));
    }

    /// A plain `object` that others are spawned from takes part in the game beside them.
    pub(super) fn warn_of_live_patterns(&mut self) {
        let mut spawned: Vec<_> = self.class_uses.spawned.iter().copied().collect();
        spawned.sort_by_key(|id| id.0);
        for id in spawned {
            let (chain, _) = self.chain(id);
            let what = match () {
                _ if self.class(id).is_none_or(|class| class.source.is_pattern) => continue,
                _ if chain.iter().any(|link| self.setting(*link, "animation_block").is_some()) => {
                    "is animated"
                }
                _ if chain[1..].iter().any(|link| self.class_uses.visited.contains(link)) => {
                    "is visited by a loop over its class"
                }
                _ => continue,
            };
            let name = self.names.definition(id).name;
            let warning = Diagnostic::warning(
                name.span,
                format!("`{}` is given to `spawn`, but itself {what} too", name.text),
            );
            self.report.warn(
                warning.help(format!(
                    "if it is only a pattern for others, write `class {}`",
                    name.text
                )),
            );
        }
    }
}
