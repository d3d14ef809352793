//! Scenes, notifications, and the table of `event`s.

use gpl_abi::builtins::Builtin;
use gpl_abi::keys;
use gpl_abi::manifest::{Cause, Occasion};
use gpl_abi::value::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::constants::SetUp;
use super::names::import_hint;
use super::scope::{Access, Binding, Meaning};
use super::types::Ty;
use crate::diagnostics::Diagnostic;
use crate::ir::{Comparison, Expression, Place, Purpose, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, EventHeader, Name, Party};

#[derive(Default)]
pub struct Events {
    pub scene_names: Vec<String>,
    /// Those of the scenes and the notifications.
    values: FxHashSet<i32>,
    /// Where each has its handler.
    occasions: FxHashMap<Occasion, Span>,
}

impl Events {
    /// It follows from the name, since a save may hold it in any int.
    fn value_for(&mut self, name: Name) -> i32 {
        let value = keys::number_for(name.text, |value| self.values.contains(&value));
        self.values.insert(value);
        value
    }
}

type Outcome<T> = Result<T, Box<Diagnostic>>;

impl<'a> Checker<'a> {
    pub(super) fn register_scene(&mut self, name: Name<'a>) {
        self.events.scene_names.push(name.text.into());
        let value = self.events.value_for(name);
        self.program.manifest.scenes.push(value);
        self.name_number(name, value);
        if self.is_new(name, name.span) {
            self.declare_name(Binding::new(
                name,
                Meaning::Scene(self.events.scene_names.len() as u32),
            ));
        }
    }

    /// What a scene is as an int. For 0, which is no scene, that is 0.
    pub(super) fn scene_value(&self, scene: u32) -> Expression {
        Expression::int(
            scene.checked_sub(1).map_or(0, |index| self.program.manifest.scenes[index as usize]),
        )
    }

    pub(super) fn register_notification(&mut self, name: Name<'a>, has_target: bool) {
        let number = self.events.value_for(name);
        self.name_number(name, number);
        if self.is_new(name, name.span) {
            self.declare_name(Binding::new(name, Meaning::Notification { number, has_target }));
        }
    }

    pub(super) fn define_event(
        &mut self,
        header: &EventHeader<'a>,
        body: &'a [ast::Statement<'a>],
        span: Span,
    ) {
        let words =
            self.sources.slice(span).split(|character: char| !character.is_ascii_alphanumeric());
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        let block = self.add_function(name.clone(), Purpose::Script, Name { text: "event", span });
        self.name_definition(
            block,
            &name,
            body.last().map_or(span, |last| span.to(last.span)),
            body,
        );
        match self
            .occasion(header)
            .map(|occasion| (occasion, self.events.occasions.insert(occasion, span)))
        {
            Ok((occasion, None)) => self.program.handlers.push((occasion, block)),
            Ok((_, Some(first))) => {
                self.complain(
                    Diagnostic::error(span, "this event has a handler already")
                        .related(first, "the first is here"),
                );
            }
            Err(error) => self.complain(*error),
        }
        self.define_block(block, |checker| {
            checker.block().is_cold = true;
            let [_, target] = ["verb", "target"].map(|text| {
                let local = checker.block().add_parameter(Type::Reference);
                checker.bind(
                    Name { text, span },
                    Meaning::variable(Ty::OBJECT, Place::Local(local), Access::Constant),
                    None,
                );
                Expression::local(local, Type::Reference)
            });
            match header {
                EventHeader::Notification(_, None) => checker.begin_with_player(),
                _ => _ = checker.begin_with_active(target),
            }
            checker.scope.open();
            match header {
                EventHeader::Notification(name, None)
                    if name.text.eq_ignore_ascii_case("enter") =>
                {
                    checker.set_up_statements(body, SetUp::Entry)
                }
                _ => checker.statements(body),
            }
            checker.scope.close();
        });
    }

    fn occasion(&mut self, header: &EventHeader<'a>) -> Outcome<Occasion> {
        let (cause, target) = match *header {
            EventHeader::Use(verb, target) => (Cause::Verb(self.party(verb)?), self.party(target)?),
            EventHeader::Notification(_, Some(Party::Default(span))) => {
                let error = Diagnostic::error(span, "a notification has no default");
                return Err(error.help("give it to a class that the objects share").into());
            }
            EventHeader::Notification(name, target) => {
                let number = self.notification(name, target.is_some())?;
                (Cause::Notification(number), target.map_or(Ok(0), |target| self.party(target))?)
            }
        };
        Ok(Occasion { scene: self.scope.scene, cause, target })
    }

    fn notification(&self, name: Name, is_given_target: bool) -> Outcome<i32> {
        let text = name.text;
        let binding = self.global(name)?.inspect(|binding| self.mention(name, binding.name));
        let (message, help) = match binding {
            Some(Binding { meaning: Meaning::Notification { number, has_target }, .. }) => {
                match has_target {
                    _ if has_target == is_given_target => return Ok(number),
                    true => (
                        format!("`{text}` is sent to an object"),
                        format!("name one, as in `event {text} Door`"),
                    ),
                    false => (
                        format!("`{text}` is not sent to an object"),
                        format!("write just `event {text}`"),
                    ),
                }
            }
            Some(Binding { declaration: 1.., .. }) => (
                format!("`{text}` is an object, not a notification"),
                format!("for its use on another, write `event {text} -> ...`"),
            ),
            _ => {
                let in_library =
                    || [";", "("].iter().find_map(|end| import_hint(&format!("event {text}{end}")));
                let own = format!(
                    "to declare it, write `event {text}{};`",
                    if is_given_target { "(object)" } else { "" }
                );
                let hint = self.hint(|| in_library().or_else(|| self.name_hint(name)));
                (format!("there is no notification called `{text}`"), hint.unwrap_or(own))
            }
        };
        Err(Diagnostic::error(name.span, message).help(help).into())
    }

    /// The number of a declaration, or 0 for `default`.
    fn party(&mut self, party: Party<'a>) -> Outcome<u32> {
        let Party::Named { scene, name } = party else { return Ok(0) };
        let binding = match scene {
            Some(scene) => Some(self.look_up_in(scene, self.require_scene(scene)?, name)?),
            None => self.global(name)?.inspect(|binding| self.mention(name, binding.name)),
        };
        let error = match binding {
            Some(Binding { declaration: number @ 1.., .. }) => return Ok(number),
            Some(other) => Diagnostic::error(
                name.span,
                format!("`{}` is not declared as an object", name.text),
            )
            .related(other.name.span, "declared here")
            .help("an event is for an `object Name { }`, and for the objects of that class"),
            None => {
                Diagnostic::error(name.span, format!("there is no object called `{}`", name.text))
                    .maybe_help(self.hint(|| self.name_hint(name)))
            }
        };
        Err(error.into())
    }

    pub(super) fn require_scene(&self, name: Name) -> Outcome<u32> {
        self.scene_called(name).ok_or_else(|| {
            let error = Diagnostic::error(name.span, format!("`{}` is not a scene", name.text));
            error.maybe_help(self.hint(|| self.name_hint(name))).into()
        })
    }

    /// An `on` block in a scene runs only while that is the current one.
    pub(super) fn return_outside_scene(&mut self) {
        let current = Expression::call(Builtin::CurrentScene, []);
        let is_elsewhere =
            current.compare(Comparison::NotEqual, self.scene_value(self.scope.scene));
        self.emit(Statement::when(is_elsewhere, [Statement::Return(None)]));
    }
}
