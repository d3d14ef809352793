//! Works out which functions can wait, and reports waiting where nothing can.

use std::collections::VecDeque;

use gpl_abi::manifest::FunctionId;
use rustc_hash::FxHashMap;

use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::Purpose;
use crate::source::Span;

#[derive(Default)]
pub struct Waiting {
    /// The blocks that cannot wait, with what each is.
    barred: FxHashMap<FunctionId, &'static str>,
    delays: Vec<(FunctionId, Span)>,
    /// By callee, each caller and the call.
    calls: FxHashMap<FunctionId, Vec<(FunctionId, Span)>>,
    /// For each function that waits, the nearest reason.
    reasons: FxHashMap<FunctionId, Reason>,
}

#[derive(Clone, Copy)]
enum Reason {
    Delay(Span),
    Call(FunctionId),
}

impl Waiting {
    pub fn bar(&mut self, block: FunctionId, what: &'static str) {
        self.barred.insert(block, what);
    }

    pub fn note_delay(&mut self, block: FunctionId, span: Span) {
        self.delays.push((block, span));
    }

    pub fn note_call(&mut self, caller: FunctionId, callee: FunctionId, span: Span) {
        self.calls.entry(callee).or_default().push((caller, span));
    }
}

impl Checker<'_> {
    /// By block, whether a call of it waits.
    pub(super) fn infer_waiting(&mut self) -> Vec<bool> {
        self.waiting.bar(FunctionId::DECLARATIONS, "a declaration");
        let delays = std::mem::take(&mut self.waiting.delays).into_iter();
        let mut pending: VecDeque<_> =
            delays.map(|(block, span)| (block, span, Reason::Delay(span))).collect();
        let mut errors = Vec::new();
        while let Some((block, span, reason)) = pending.pop_front() {
            if let Some(what) = self.waiting.barred.get(&block) {
                errors.push((span, what, reason));
            } else if self.program.functions[block.index()].purpose != Purpose::Script {
                self.waiting.reasons.entry(block).or_insert(reason);
                let callers = self.waiting.calls.remove(&block).into_iter().flatten();
                pending.extend(callers.map(|(caller, span)| (caller, span, Reason::Call(block))));
            }
        }
        errors.sort_by_key(|(span, ..)| span.start);
        let mut errors: Vec<_> = errors
            .into_iter()
            .map(|(span, what, reason)| self.cannot_wait(span, what, reason))
            .collect();
        errors.dedup_by_key(|error| error.span.start);
        errors.into_iter().for_each(|error| self.complain(error));
        (0..self.program.functions.len() as u32)
            .map(|block| self.waiting.reasons.contains_key(&FunctionId(block)))
            .collect()
    }

    /// The library calls some of a program's methods, such as `cue`, from blocks that cannot wait.
    fn called_by_library(&self, mut reason: Reason) -> Option<Diagnostic> {
        while let Reason::Call(callee) = reason {
            if let Some(name) = self
                .functions
                .get(&callee)
                .filter(|function| !function.is_library)
                .map(|function| function.source.name)
            {
                let error = Diagnostic::error(
                    name.span,
                    format!(
                        "`{}` cannot wait, since the library calls it in the middle of a tick",
                        name.text
                    ),
                );
                return Some(error.help(
                    "move the waiting into a function, and run that as a script with `start`",
                ));
            }
            reason = self.waiting.reasons[&callee];
        }
        None
    }

    fn cannot_wait(&self, span: Span, what: &str, mut reason: Reason) -> Diagnostic {
        if self.is_from_library(span)
            && let Some(error) = self.called_by_library(reason)
        {
            return error;
        }
        const MAX_FOLLOWED: usize = 1000;
        let (mut names, mut has_method) = (Vec::new(), false);
        while let Reason::Call(callee) = reason
            && names.len() < MAX_FOLLOWED
        {
            // A dispatcher is not among the functions. The body that it leads to is named instead.
            let function = self.functions.get(&callee);
            has_method |=
                function.is_some_and(|function| function.is_method && !function.is_library);
            names.extend(function.map(|_| {
                format!(
                    "`{}`",
                    self.program.functions[callee.index()]
                        .name
                        .replace("default::", "")
                        .replace("::", ".")
                )
            }));
            if function.is_some_and(|function| function.is_library) {
                break;
            }
            reason = self.waiting.reasons[&callee];
        }
        let written = self.sources.slice(span);
        let advice = match written
            .split_once('(')
            .filter(|_| !names.is_empty() && !written.starts_with(['"', '`']))
        {
            Some((callee, _)) => {
                format!("to run it as a script of its own, write `start {callee}(...);`")
            }
            None => "move it into a function, and run that as a script with `start`".into(),
        };
        let rule =
            if has_method { "a method can wait if any method of its name can; " } else { "" };
        let error =
            Diagnostic::error(span, format!("{what} cannot wait")).help(format!("{rule}{advice}"));
        match reason {
            _ if names.is_empty() => error,
            Reason::Delay(delay) => error
                .label(format!("this waits in {}", errors::chain(&names)))
                .related(delay, "the wait"),
            Reason::Call(_) => error.label(format!("this waits in {}", errors::chain(&names))),
        }
    }
}
