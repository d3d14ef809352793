//! The items at the top of a file: what each declares, and its body.

use gpl_abi::input::Event;
use gpl_abi::keys::Number;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::scope::{Animation, Meaning};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::{Expression, Function as Block, Purpose};
use crate::source::Span;
use crate::syntax::ast::{Header, Item, Kind, Name};

impl<'a> Checker<'a> {
    pub(super) fn register(&mut self, item: &'a Item<'a>) {
        match item {
            Item::Function(function) => self.register_function(function),
            Item::Object { declaration, block, span } => {
                self.register_object(declaration.as_ref(), block, *span)
            }
            Item::Scene { name, .. } => self.register_scene(*name),
            Item::Notification { name, has_target } => {
                self.register_notification(*name, *has_target)
            }
            _ => {}
        }
    }

    pub(super) fn declare(&mut self, item: &'a Item<'a>) {
        match item {
            Item::Declaration(declaration) => self.global_declaration(declaration),
            Item::Forward { name, kind, parameter, span } if self.is_new(*name, *span) => {
                let block = self.declare_animation(*name, *kind);
                self.placeholder(*kind, *parameter, *span);
                parameter.iter().for_each(|parameter| self.note_forward(block, *kind, *parameter));
            }
            Item::Handler { event, span, .. } => {
                self.bodies[self.item] = self.add_handler(*event, *span)
            }
            Item::Animation { header, .. } => {
                // After an error the body is still checked, as that of a block that nothing can run.
                self.bodies[self.item] = self.animation_header(header).unwrap_or_else(|error| {
                    self.report(*error, header.span);
                    self.add_animation(header.name)
                });
            }
            Item::Object { declaration: Some(declaration), .. } => self.declare_object(declaration),
            _ => {}
        }
    }

    pub(super) fn define(&mut self, item: &'a Item<'a>) {
        let block = self.bodies[self.item];
        match item {
            Item::Handler { event, body, .. } => self.define_block(block, |checker| {
                if checker.scope.scene != 0
                    && !matches!(event, Event::Initialization | Event::Termination)
                {
                    checker.return_outside_scene();
                }
                checker.statements(body)
            }),
            Item::Animation { header, body, .. } => self.define_block(block, |checker| {
                let object = Expression::local(checker.block().add_parameter(Type::Int), Type::Int);
                checker.bind(header.parameter, Meaning::object(header.kind, object), None);
                checker.statements(body);
                let fingerprint = checker
                    .fingerprint(header.name.text, body.iter().map(|statement| statement.span));
                let animations = &mut checker.program.manifest.keys.animations;
                if let Ok(position) =
                    animations.binary_search_by_key(&(block.0 as i32), |own| own.value)
                {
                    animations[position].fingerprint = fingerprint;
                }
            }),
            Item::Function(function) => {
                self.define_block(block, |checker| checker.function_body(function))
            }
            Item::Object { block, .. } => self.define_object(block),
            Item::Event { header, body, span, .. } => self.define_event(header, body, *span),
            _ => {}
        }
    }

    /// `what` says what it is, for an error if it tries to wait.
    fn add_entry(
        &mut self,
        name: String,
        purpose: Purpose,
        what: &'static str,
        span: Span,
    ) -> FunctionId {
        let (block, site) =
            (self.program.add_block(Block::new(name, purpose)), self.site(span, ""));
        self.program.manifest.entry_sites.push((block, site));
        self.waiting.bar(block, what);
        block
    }

    fn add_animation(&mut self, name: Name) -> FunctionId {
        self.add_entry(name.text.into(), Purpose::Animation, "an animation block", name.span)
    }

    fn add_handler(&mut self, event: Event, span: Span) -> FunctionId {
        let (prefix, what) = match event {
            Event::Initialization => ("", "an `initialization` block"),
            Event::Termination => ("", "a `termination` block"),
            _ => ("on_", "an `on` block"),
        };
        let block = self.add_entry(format!("{prefix}{event}"), Purpose::Handler, what, span);
        self.program.functions[block.index()].is_cold = event != Event::Tick;
        self.program.manifest.events.entry(event).or_default().push(block);
        block
    }

    fn animation_header(&mut self, header: &Header<'a>) -> Result<FunctionId, Box<Diagnostic>> {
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
        binding.symbol = Some(gpl_abi::manifest::Symbol::Animation);
        if animation.kind != kind {
            return Err(errors::header_differs(header, animation.kind, binding.name).into());
        }
        let (block, first) = (animation.block, binding.name);
        self.mention_again(name, first);
        Ok(block)
    }

    /// It gets its symbol with its body, so a forward that never gets one is dropped.
    fn declare_animation(&mut self, name: Name<'a>, kind: Kind) -> FunctionId {
        let block = self.add_animation(name);
        let key = self.key(name.text);
        self.program.manifest.keys.animations.push(Number {
            key,
            value: block.0 as i32,
            fingerprint: 0,
        });
        self.bind(name, Meaning::Animation(Animation { block, kind, body: None }), None);
        block
    }
}
