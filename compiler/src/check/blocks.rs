//! The items at the top of a file: what each declares, and its body.

use gpl_runtime::input::Event;
use gpl_runtime::manifest::BlockId;
use gpl_runtime::value::Type;

use super::frame::Frame;
use super::scope::{Animation, Meaning};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::{Block, Expression, Purpose};
use crate::syntax::ast::{Header, Item, Kind, Name};

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, item: &'a Item<'a>) {
        match item {
            Item::Declaration(declaration) => self.global_declaration(declaration),
            Item::Forward { name, kind, parameter, span } => {
                if self.is_new(*name, *span) {
                    self.declare_animation(*name, *kind);
                    self.placeholder(*kind, *parameter, *span);
                }
            }
            Item::Handler { event, .. } => self.bodies[self.item] = self.add_handler(*event),
            Item::Animation { header, .. } => {
                // After an error the body is still checked, as that of a block that nothing can run.
                self.bodies[self.item] = self.animation_header(header).unwrap_or_else(|error| {
                    self.report(*error, header.span);
                    self.add_block(header.name.text.into(), Purpose::Animation)
                });
            }
            Item::Function(_) => {}
        }
    }

    pub(super) fn define(&mut self, item: &'a Item<'a>) {
        if let Item::Declaration(_) | Item::Forward { .. } = item {
            return;
        }
        self.frame = Frame::new(self.bodies[self.item]);
        self.scope.open();
        match item {
            Item::Handler { body, .. } => self.statements(body),
            Item::Animation { header, body } => {
                let object = Expression::local(self.block().add_parameter(Type::Int), Type::Int);
                self.bind(header.parameter, Meaning::object(header.kind, object), None);
                self.statements(body);
            }
            Item::Function(function) => self.function_body(function),
            Item::Declaration(_) | Item::Forward { .. } => {}
        }
        self.scope.close();
        self.finish_block();
    }

    pub(super) fn add_block(&mut self, name: String, purpose: Purpose) -> BlockId {
        self.program.blocks.push(Block::new(name, purpose));
        BlockId(self.program.blocks.len() as u32 - 1)
    }

    fn add_handler(&mut self, event: Event) -> BlockId {
        let is_input = !matches!(event, Event::Initialization | Event::Termination);
        let block = self
            .add_block(format!("{}{event}", if is_input { "on_" } else { "" }), Purpose::Handler);
        self.program.manifest.events.entry(event).or_default().push(block);
        block
    }

    fn animation_header(&mut self, header: &Header<'a>) -> Result<BlockId, Box<Diagnostic>> {
        let Header { name, kind, .. } = *header;
        if self.scope.clash(name.text).is_none() {
            self.declare_animation(name, kind);
        }
        let binding = self.scope.own().globals.get_mut(name.text).expect("it is declared by now");
        let Meaning::Animation(animation) = &mut binding.meaning else {
            return Err(errors::not_an_animation(name, binding.name).into());
        };
        if let Some(first_body) = animation.body {
            return Err(errors::second_body(name, first_body).into());
        }
        animation.body = Some(name.span);
        binding.symbol = Some(gpl_runtime::manifest::Symbol::Animation);
        if animation.kind != kind {
            return Err(errors::header_differs(header, animation.kind, binding.name).into());
        }
        Ok(animation.block)
    }

    /// It gets its symbol with its body, so a forward that never gets one is dropped.
    fn declare_animation(&mut self, name: Name<'a>, kind: Kind) {
        let block = self.add_block(name.text.into(), Purpose::Animation);
        self.bind(name, Meaning::Animation(Animation { block, kind, body: None }), None);
    }
}
