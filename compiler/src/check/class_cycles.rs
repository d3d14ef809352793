//! Finds the objects whose blocks would make them inherit from themselves.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::tree::{Body, ExpressionKind, StatementKind};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{RoutineId, RoutineKind};
use crate::source::Span;

/// An object's block always sets its class to another object.
struct Link<'a> {
    name: &'a str,
    class: u32,
    span: Span,
}

impl<'a> Checker<'a> {
    pub(super) fn check_class_cycles(&mut self, bodies: &[(RoutineId, Body)]) {
        let links: BTreeMap<_, _> =
            bodies.iter().filter_map(|(routine, body)| self.link_in(*routine, body)).collect();
        // For each object, the first object from which it was reached.
        let mut reached_from = FxHashMap::default();
        for &start in links.keys() {
            let mut object = start;
            while let Some(link) =
                links.get(&object).filter(|_| !reached_from.contains_key(&object))
            {
                reached_from.insert(object, start);
                object = link.class;
            }
            if reached_from.get(&object) == Some(&start) {
                self.report.error(cycle_error(object, &links));
            }
        }
    }

    /// The number of an object whose block this is, with the last class that the block gives it.
    fn link_in(&self, routine: RoutineId, body: &Body) -> Option<(u32, Link<'a>)> {
        let RoutineKind::ObjectBlock { class } = self.routine(routine).kind else {
            return None;
        };
        let object = Some(&self.names.classes[class])
            .filter(|class| !class.is_array && class.number != 0)?;
        let own = body
            .iter()
            .take_while(|statement| !matches!(statement.kind, StatementKind::Activate(_)));
        let settings = own.filter_map(|statement| match &statement.kind {
            StatementKind::Assign(assignment) if assignment.sets_own_class() => {
                Some((&assignment.value.kind, statement.span))
            }
            _ => None,
        });
        let (ExpressionKind::Variable(named), span) = settings.last()? else { return None };
        Some((
            object.number,
            Link { name: object.name.text, class: self.names.definition(*named).class, span },
        ))
    }
}

fn cycle_error(first: u32, links: &BTreeMap<u32, Link>) -> Diagnostic {
    let cycle = std::iter::successors(Some(first), |object| {
        Some(links[object].class).filter(|class| *class != first)
    });
    let names: Vec<_> =
        cycle.chain([first]).map(|object| format!("`{}`", links[&object].name)).collect();
    Diagnostic::error(
        links[&first].span,
        format!("the classes form a cycle: {}", errors::chain(&names)),
    )
    .help("an object cannot inherit from itself; take one of these `class = ...;` out")
}
