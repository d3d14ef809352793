//! Works out how a save of version 1 knows a function that waits, so that its scripts still go on.
//!
//! Such a save has a value for each local with a wait between its first mention and its last, or in a
//! loop that uses it and that began after it was set. Its fingerprint covers the numbers of those
//! locals. So none of this can change, and neither can the order in which the compiler makes locals.

use gpl_abi::frame_plan::{Extent, Standing};

use super::Context;
use crate::ir::{Function, LocalId, Operation, Place, Statement};

/// `source` is the fingerprint of the function's tokens.
pub fn fingerprint(source: u32, callees: &[String], function: &Function, kept: &[LocalId]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(source);
    hasher.update(callees.join(" ").as_bytes());
    for local in kept {
        let number =
            local.index() - function.added_since_version_1.partition_point(|added| added < local);
        let standing = function.standings.iter().rfind(|(own, _)| own == local);
        let length = standing.and_then(|(_, standing)| constant_length(standing)).unwrap_or(0);
        hasher.update(format!(" {number} {} {length}", function.locals[local.index()]).as_bytes());
    }
    hasher.finalize()
}

fn constant_length(standing: &Standing) -> Option<i32> {
    let Standing::OwnArray { dimensions, first_object: None, .. } = standing else { return None };
    dimensions.first()?;
    dimensions
        .iter()
        .map(|extent| if let Extent::Constant(size) = extent { Some(size) } else { None })
        .product()
}

pub fn kept_locals(function: &Function, context: &Context) -> Vec<LocalId> {
    let mut walk = Walk {
        context,
        uses: vec![None; function.locals.len()],
        waits: 0,
        loops: Vec::new(),
        loop_count: 0,
    };
    // Parameters are set before the function first runs, which is as good as a wait.
    function.parameters.iter().chain(&function.arrays).for_each(|local| walk.mention(*local));
    walk.waits += 1;
    walk.body(&function.body);
    let locals = (0..).map(LocalId).zip(walk.uses);
    locals
        .filter(|(_, usage)| usage.is_some_and(|usage| usage.is_kept))
        .map(|(local, _)| local)
        .collect()
}

#[derive(Clone, Copy)]
struct Usage {
    /// How many waits and loops had begun at its first mention.
    waits: u32,
    loop_count: u32,
    is_kept: bool,
}

struct OpenLoop {
    number: u32,
    /// The locals that it uses and that were set before it.
    carried: Vec<LocalId>,
}

struct Walk<'a> {
    context: &'a Context<'a>,
    uses: Vec<Option<Usage>>,
    waits: u32,
    /// The outermost first.
    loops: Vec<OpenLoop>,
    loop_count: u32,
}

impl Walk<'_> {
    fn body(&mut self, body: &[Statement]) {
        for statement in body {
            match statement {
                Statement::Loop { .. } => self.repeat(statement),
                _ => self.statement(statement),
            }
        }
    }

    fn repeat(&mut self, statement: &Statement) {
        let waits_before = self.waits;
        self.loop_count += 1;
        self.loops.push(OpenLoop { number: self.loop_count, carried: Vec::new() });
        self.statement(statement);
        let carried = self.loops.pop().into_iter().flat_map(|open| open.carried);
        for local in carried.filter(|_| self.waits > waits_before) {
            self.uses[local.index()].iter_mut().for_each(|usage| usage.is_kept = true);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        for expression in statement.expressions() {
            expression.visit(&mut |part| {
                if let Operation::Load(Place::Local(local)) = part.operation {
                    self.mention(local);
                }
            });
        }
        self.waits += u32::from(self.context.is_wait(statement));
        match statement {
            Statement::Assign(target, _) if let Place::Local(local) = target.place => {
                self.mention(local)
            }
            Statement::Call { result: Some(result), .. } => self.mention(*result),
            _ => statement.bodies().for_each(|body| self.body(body)),
        }
    }

    fn mention(&mut self, local: LocalId) {
        let first = Usage { waits: self.waits, loop_count: self.loop_count, is_kept: false };
        let usage = self.uses[local.index()].get_or_insert(first);
        usage.is_kept |= usage.waits < self.waits;
        if let Some(open) = self.loops.iter_mut().find(|open| open.number > usage.loop_count) {
            open.carried.push(local);
        }
    }
}
