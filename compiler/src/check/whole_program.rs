//! What can be settled only when every body has been checked.

use std::mem::take;

use gpl_abi::settings::RESERVED;

use super::tree::{Body, Declaration, Program};
use super::{Checker, errors};
use crate::library::Hook;
use crate::resolve::definitions::{Meaning, RoutineId};

impl Checker<'_> {
    pub(super) fn whole_program(
        &mut self,
        declarations: Vec<Declaration>,
        bodies: Vec<(RoutineId, Body)>,
    ) -> Option<Program> {
        self.report.conclude();
        for &module in &self.names.project.order {
            self.check_forwards(module);
            self.check_reserved_variables(module);
        }
        self.check_class_cycles(&bodies);
        self.note_unwritten_calls();
        self.note_calls_of_values();
        let waits = self.infer_waiting();
        self.check_early_calls();
        if self.report.has_errors() {
            return None;
        }
        // A name may look unused only because of an error, so these wait until there is none.
        self.warn_of_unused();
        self.warn_of_letter_case();
        self.warn_of_live_patterns();
        let game_name = self.game_name(&declarations);
        let statics = take(&mut self.statics);
        let declarations = statics.declarations.into_iter().chain(declarations).collect();
        let structs =
            (0..self.structs.len()).map(|position| self.struct_schema(position)).collect();
        Some(Program {
            structs,
            headings: take(&mut self.routines.headings),
            closures: take(&mut self.routines.closures),
            dictionaries: take(&mut self.routines.dictionaries),
            usage: take(&mut self.usage),
            declarations,
            static_names: statics.names,
            bodies,
            waits,
            destroyed: self.destroyed.clone(),
            game_name,
        })
    }

    /// A forward needs a body only if the block is given to an object.
    fn check_forwards(&mut self, module: usize) {
        let mut bodiless = Vec::new();
        for (routine, first_use) in self
            .first_uses
            .iter()
            .filter(|(routine, _)| !self.names.animation_bodies.contains_key(routine))
        {
            let forward = self.names.routine(*routine);
            if let Meaning::Animation { kind, .. } =
                self.names.definition(self.names.declared_by(forward.name)).meaning
                && forward.home.module == module
            {
                bodiless.push((
                    (forward.home.scene, forward.name.text),
                    errors::no_body(forward.name, kind, *first_use),
                ));
            }
        }
        bodiless.sort_by_key(|(order, _)| *order);
        let file = self.sources().files[module].span;
        bodiless.into_iter().for_each(|(_, error)| self.report.error_in(file, error));
    }

    fn check_reserved_variables(&mut self, module: usize) {
        for (name, wanted) in RESERVED {
            let Some(id) =
                self.names.global_in(module, name).filter(|id| self.names.exists_at_run_time(*id))
            else {
                continue;
            };
            if !self.type_of(id).fits(wanted) {
                self.report.as_it_is(errors::reserved_type(
                    self.names.definition(id).name,
                    self.type_of(id),
                    wanted,
                ));
            }
        }
    }

    /// Lowering writes the dispatchers, and the two hooks that lead to the objects' blocks.
    fn note_unwritten_calls(&mut self) {
        for selector in &self.names.methods.selectors {
            for body in &selector.bodies {
                self.start_up.note_lead(selector.dispatcher, body.routine);
                self.waiting.note_call(
                    selector.dispatcher,
                    body.routine,
                    self.names.routine(body.routine).name.span,
                );
            }
        }
        for class in &self.names.classes {
            let hook =
                self.names.hook(if class.number == 0 { Hook::RunDefaults } else { Hook::RunBlock });
            hook.zip(class.block)
                .into_iter()
                .for_each(|(hook, block)| self.start_up.note_lead(hook, block));
        }
    }
}
