//! Works out who speaks at each place where a program has something said, as far as its source tells.

use gpl_abi::lines::PLAYER;

use crate::check::tree::{
    self, Call, Callee, Expression, ExpressionKind, Receiver, Statement, StatementKind,
};
use crate::ir::Utterance;
use crate::library::{Hook, OFFERING, SPEAKING};
use crate::resolve::Names;
use crate::resolve::definitions::{Meaning, RoutineId, RoutineKind};

/// The name of a declared object, or the empty string if it is not known.
type Speaker<'a> = &'a str;

pub fn find(tree: &tree::Program, names: &Names) -> Vec<Utterance> {
    let mut finder = Finder { tree, names, found: Vec::new() };
    for (id, body) in tree.bodies.iter().filter(|_| names.project.imports_library("adventure")) {
        let routine = names.routine(tree.headings[id.index()].origin);
        let number = match routine.kind {
            _ if names.is_in_library(routine.home) => continue,
            RoutineKind::Method { class, .. } => names.classes[class].number,
            RoutineKind::Event { occasion: Some(occasion), .. } => occasion.target,
            _ => 0,
        };
        let class = names.classes.iter().find(|class| number != 0 && class.number == number);
        finder.follow(body, class.map_or("", |class| class.name.text));
    }
    finder.found
}

struct Finder<'a> {
    tree: &'a tree::Program,
    names: &'a Names<'a>,
    found: Vec<Utterance>,
}

impl<'a> Finder<'a> {
    /// Takes who `this` is before some statements. Returns who it is after them, unless they end by leaving the function.
    fn follow(&mut self, body: &[Statement], mut this: Speaker<'a>) -> Option<Speaker<'a>> {
        for statement in body {
            if let StatementKind::Loop(_) | StatementKind::Each(_) = statement.kind {
                // A later round starts with whoever an earlier one has left.
                this = self.after_any_label(statement, this);
            }
            statement.expressions().into_iter().for_each(|own| self.note_calls(own, this));
            this = match &statement.kind {
                StatementKind::Return(_) => return None,
                StatementKind::Activate(object) => self.speaker(object, this),
                StatementKind::Block(inner) => self.follow(inner, this)?,
                StatementKind::If { then, otherwise, .. } => {
                    let ends = [self.follow(then, this), self.follow(otherwise, this)];
                    ends.into_iter()
                        .flatten()
                        .reduce(|one, other| if one == other { one } else { "" })?
                }
                _ => {
                    statement.bodies().into_iter().for_each(|inner| _ = self.follow(inner, this));
                    self.after_any_label(statement, this)
                }
            };
        }
        Some(this)
    }

    /// Who `this` is after any part of a statement has run.
    fn after_any_label(&self, statement: &Statement, mut this: Speaker<'a>) -> Speaker<'a> {
        statement.visit(&mut |inner| {
            if matches!(&inner.kind, StatementKind::Activate(object) if self.speaker(object, this) != this) {
                this = "";
            }
        });
        this
    }

    fn speaker(&self, object: &Expression, this: Speaker<'a>) -> Speaker<'a> {
        match object.kind {
            ExpressionKind::This => this,
            ExpressionKind::Variable(id)
                if Some(id) == self.names.hooked_global(Hook::PlayerObject) =>
            {
                PLAYER
            }
            ExpressionKind::Variable(id)
                if let Meaning::Object(_) = self.names.definition(id).meaning =>
            {
                self.names.definition(id).name.text
            }
            _ => "",
        }
    }

    fn note_calls(&mut self, expression: &Expression, this: Speaker<'a>) {
        expression.operands().into_iter().for_each(|operand| self.note_calls(operand, this));
        // A call that is started is known to the IR by its name alone.
        let (call, span) = match &expression.kind {
            ExpressionKind::Call(call) => (call, call.span),
            ExpressionKind::Start(call) => (call, call.name_span),
            _ => return,
        };
        let speaker = self.speaker_of(call, this);
        self.found.extend(speaker.map(|speaker| Utterance { speaker: speaker.into(), span }));
    }

    /// Returns `None` unless the call has something said.
    fn speaker_of(&self, call: &Call, this: Speaker<'a>) -> Option<Speaker<'a>> {
        let is_among =
            |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(&call.name));
        let is_librarys = |id: RoutineId| {
            self.names.is_in_library(self.names.routine(self.tree.headings[id.index()].origin).home)
        };
        match &call.callee {
            Callee::Method(_, Receiver::Object(object)) if is_among(&SPEAKING) => {
                Some(self.speaker(object, this))
            }
            Callee::Method(..) if is_among(&SPEAKING) => Some(this),
            Callee::Function(id) if is_among(&OFFERING) && is_librarys(*id) => Some(PLAYER),
            _ => None,
        }
    }
}
