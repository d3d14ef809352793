//! Finds the calls in declarations that would use a global before it exists.
//!
//! A function may be written after a declaration that calls it, and so use globals that come later.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::diagnostics::Diagnostic;
use crate::ir::CallGraph;
use crate::resolve::definitions::{DefinitionId, RoutineId};
use crate::source::Span;

#[derive(Default)]
pub struct StartUp {
    /// The globals in the order in which they come to exist.
    globals: Vec<DefinitionId>,
    /// For each of those, how many exist once it does.
    counts: FxHashMap<DefinitionId, usize>,
    /// For each routine, how many globals have to exist for its own statements to run.
    needs: FxHashMap<RoutineId, usize>,
    /// Each routine with another that it may call or start.
    leads: Vec<(usize, usize)>,
    /// The calls in declarations, each with how many globals exist by then.
    calls: Vec<(RoutineId, Span, usize)>,
}

impl StartUp {
    pub fn add(&mut self, global: DefinitionId) {
        self.globals.push(global);
        self.counts.insert(global, self.globals.len());
    }

    pub fn note_use(&mut self, user: RoutineId, used: DefinitionId) {
        if let Some(count) = self.counts.get(&used) {
            let need = self.needs.entry(user).or_default();
            *need = *count.max(need);
        }
    }

    pub fn note_lead(&mut self, from: RoutineId, to: RoutineId) {
        self.leads.push((from.index(), to.index()));
    }

    pub fn note_call(&mut self, caller: RoutineId, callee: RoutineId, span: Span) {
        self.note_lead(caller, callee);
        if caller == RoutineId::DECLARATIONS {
            self.calls.push((callee, span, self.globals.len()));
        }
    }
}

impl Checker<'_> {
    pub(super) fn check_early_calls(&mut self) {
        let StartUp { globals, needs, leads, calls, .. } = std::mem::take(&mut self.start_up);
        let routines = (0..self.routines.headings.len() as u32).map(RoutineId);
        let mut needs: Vec<_> =
            routines.map(|routine| needs.get(&routine).copied().unwrap_or(0)).collect();
        CallGraph::of_calls(needs.len(), leads).spread_to_callers(&mut needs);
        for (callee, span, _) in
            calls.into_iter().filter(|(callee, _, existing)| needs[callee.index()] > *existing)
        {
            let global = self.names.definition(globals[needs[callee.index()] - 1]).name;
            let message = format!(
                "`{}` uses `{}`, which does not exist yet here",
                self.names.written_name(span),
                global.text
            );
            let error = Diagnostic::error(span, message).related(global.span, "declared here");
            self.report.error(error.help("move this call below that declaration"));
        }
    }
}
