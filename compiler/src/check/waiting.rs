//! Works out which routines can wait, and reports waiting where nothing can.

use std::collections::VecDeque;

use gpl_abi::input::Event;
use rustc_hash::FxHashMap;

use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{Routine, RoutineId, RoutineKind};
use crate::source::Span;

/// A chain of calls is followed only so far for the words of an error.
const MAX_FOLLOWED: usize = 1000;

#[derive(Default)]
pub struct Waiting {
    delays: Vec<(RoutineId, Span)>,
    /// For each callee, its callers with the places of their calls.
    calls: FxHashMap<RoutineId, Vec<(RoutineId, Span)>>,
    /// For each routine that waits, the nearest reason.
    reasons: FxHashMap<RoutineId, Reason>,
}

#[derive(Clone, Copy)]
enum Reason {
    Delay(Span),
    Call(RoutineId),
}

impl Waiting {
    pub fn note_delay(&mut self, routine: RoutineId, span: Span) {
        self.delays.push((routine, span));
    }

    pub fn note_call(&mut self, caller: RoutineId, callee: RoutineId, span: Span) {
        self.calls.entry(callee).or_default().push((caller, span));
    }
}

impl<'a> Checker<'a> {
    /// Returns for each routine whether a call of it waits.
    pub(super) fn infer_waiting(&mut self) -> Vec<bool> {
        let delays = std::mem::take(&mut self.waiting.delays).into_iter();
        let mut pending: VecDeque<_> =
            delays.map(|(routine, span)| (routine, span, Reason::Delay(span))).collect();
        let mut refusals = Vec::new();
        while let Some((routine, span, reason)) = pending.pop_front() {
            let kind = self.routine(routine).kind;
            if let Some(what) = barred(kind) {
                refusals.push((span, what, reason));
            } else if !matches!(kind, RoutineKind::Event { .. }) {
                self.waiting.reasons.entry(routine).or_insert(reason);
                let callers = self.waiting.calls.remove(&routine).into_iter().flatten();
                pending.extend(callers.map(|(caller, span)| (caller, span, Reason::Call(routine))));
            }
        }
        refusals.sort_by_key(|(span, ..)| span.start);
        let mut errors: Vec<_> = refusals
            .into_iter()
            .map(|(span, what, reason)| self.cannot_wait(span, what, reason))
            .collect();
        errors.dedup_by_key(|error| error.span.start);
        errors.into_iter().for_each(|error| self.report.error(error));
        (0..self.routines.headings.len() as u32)
            .map(|routine| self.waiting.reasons.contains_key(&RoutineId(routine)))
            .collect()
    }

    /// The reasons from one call down to the `delay` that is behind it.
    fn reasons_from(&self, first: Reason) -> impl Iterator<Item = Reason> {
        std::iter::successors(Some(first), |reason| match reason {
            Reason::Call(callee) => Some(self.waiting.reasons[callee]),
            Reason::Delay(_) => None,
        })
    }

    /// The function or method that is called. A dispatcher does not count, as the next reason names its body.
    fn callee_of(&self, reason: Reason) -> Option<&'a Routine<'a>> {
        let Reason::Call(callee) = reason else { return None };
        Some(self.routine(callee)).filter(|routine| routine.signature().is_some())
    }

    fn cannot_wait(&self, span: Span, what: &str, reason: Reason) -> Diagnostic {
        let is_own = |routine: &&Routine| !self.names.is_in_library(routine.home);
        // The library calls some of a program's methods, such as `cue`, from blocks that cannot wait.
        if self.names.project.is_from_library(span)
            && let Some(own) =
                self.reasons_from(reason).filter_map(|reason| self.callee_of(reason)).find(is_own)
        {
            let message = format!(
                "`{}` cannot wait, since the library calls it in the middle of a tick",
                own.name.text
            );
            return Diagnostic::error(own.name.span, message)
                .help("move the waiting into a function, and run that as a script with `start`");
        }
        let mut reasons: Vec<_> = self.reasons_from(reason).take(MAX_FOLLOWED).collect();
        if let Some(first_of_library) = reasons
            .iter()
            .position(|reason| self.callee_of(*reason).is_some_and(|callee| !is_own(&callee)))
        {
            reasons.truncate(first_of_library + 1);
        }
        let callees: Vec<_> = reasons.iter().filter_map(|reason| self.callee_of(*reason)).collect();
        let has_method = callees
            .iter()
            .copied()
            .filter(is_own)
            .any(|callee| matches!(callee.kind, RoutineKind::Method { .. }));
        let is_of_value = |reason: &Reason| matches!(reason, Reason::Call(callee) if matches!(self.routine(*callee).kind, RoutineKind::Caller));
        let rule = match () {
            _ if reasons.iter().any(is_of_value) => {
                "a function value can wait if any function value of its type can; "
            }
            _ if has_method => "a method can wait if any method of its name can; ",
            _ => "",
        };
        let advice = advice(self.sources().slice(span), !callees.is_empty());
        let error =
            Diagnostic::error(span, format!("{what} cannot wait")).help(format!("{rule}{advice}"));
        let names: Vec<_> = callees
            .iter()
            .map(|callee| {
                format!("`{}`", callee.symbol.replace("default::", "").replace("::", "."))
            })
            .collect();
        let label = format!("this waits in {}", errors::chain(&names));
        match reasons.last() {
            Some(Reason::Delay(delay)) if names.is_empty() && reasons.len() > 1 => {
                error.related(*delay, "the wait")
            }
            _ if names.is_empty() => error,
            Some(Reason::Delay(delay)) => error.label(label).related(*delay, "the wait"),
            _ => error.label(label),
        }
    }
}

/// What an error calls a routine that cannot wait. Any other gives `None`.
fn barred(kind: RoutineKind) -> Option<&'static str> {
    Some(match kind {
        RoutineKind::Declarations => "a declaration",
        RoutineKind::ObjectBlock { .. } => "an object's block",
        RoutineKind::Animation { .. } => "an animation block",
        RoutineKind::Handler(Event::Initialization) => "an `initialization` block",
        RoutineKind::Handler(Event::Termination) => "a `termination` block",
        RoutineKind::Handler(_) => "an `on` block",
        _ => return None,
    })
}

fn advice(written: &str, is_call: bool) -> String {
    match written.split_once('(').filter(|_| is_call && !written.starts_with(['"', '`'])) {
        Some((callee, _)) => {
            format!("to run it as a script of its own, write `start {callee}(...);`")
        }
        None => "move it into a function, and run that as a script with `start`".into(),
    }
}
