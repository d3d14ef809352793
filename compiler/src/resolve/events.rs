//! Finds the occasion that an `event` is for.

use gpl_abi::manifest::{Cause, Occasion};

use super::Resolver;
use super::definitions::{Meaning, RoutineKind};
use super::element::Element;
use super::errors::Outcome;
use super::hints::import_hint;
use crate::diagnostics::Diagnostic;
use crate::library::Hook;
use crate::library::index::Sort;
use crate::source::Span;
use crate::syntax::ast::{EventHeader, Kind, Name, Party, Statement};

impl<'a> Resolver<'a> {
    pub(super) fn event(
        &mut self,
        header: &EventHeader<'a>,
        body: &'a [Statement<'a>],
        span: Span,
        end: u32,
    ) {
        let words = self
            .names
            .project
            .sources
            .slice(span)
            .split(|character: char| !character.is_ascii_alphanumeric());
        let symbol = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        let kind = RoutineKind::Event {
            occasion: self
                .new_occasion(header, span)
                .map_err(|error| self.report.error(*error))
                .ok(),
            has_target: !matches!(header, EventHeader::Notification(_, None)),
            is_entry: match header {
                EventHeader::Notification(name, None) => {
                    name.text.eq_ignore_ascii_case(Hook::Enter.name())
                }
                _ => false,
            },
        };
        let routine = self.add_routine(symbol, Name { text: "event", span }, kind);
        self.sees_members = true;
        // The body is a scope within that of the parameters, so it may declare their names again.
        self.locals.open(end);
        let meaning = Meaning::Variable { element: Element::Object(Kind::OBJECT), is_const: true };
        let parameters =
            ["verb", "target"].map(|text| self.define(Name { text, span }, meaning, 0, span));
        self.routine_body(routine, body, end, |_| parameters.into());
        self.locals.close();
    }

    fn new_occasion(&mut self, header: &EventHeader<'a>, span: Span) -> Outcome<Occasion> {
        let (cause, target) = match *header {
            EventHeader::Use(verb, target) => (Cause::Verb(self.party(verb)?), self.party(target)?),
            EventHeader::Notification(_, Some(Party::Default(span))) => {
                let error = Diagnostic::error(span, "a notification has no default");
                return Err(error.help("give it to a class that the objects share").into());
            }
            EventHeader::Notification(name, target) => {
                let value = self.notification(name, target.is_some())?;
                (Cause::Notification(value), target.map_or(Ok(0), |target| self.party(target))?)
            }
        };
        let occasion = Occasion { scene: self.home.scene, cause, target };
        match self.occasions.insert(occasion, span) {
            None => Ok(occasion),
            Some(first) => Err(Diagnostic::error(span, "this event has a handler already")
                .related(first, "the first is here")
                .into()),
        }
    }

    fn notification(&mut self, name: Name, is_given_target: bool) -> Outcome<i32> {
        let text = name.text;
        let found = self
            .global(name)?
            .map(|id| self.mentioned(name, id))
            .map(|id| self.names.definition(id));
        let error = |message: String| Diagnostic::error(name.span, message);
        let error = match found.map(|definition| (definition.meaning, definition.class)) {
            Some((Meaning::Notification { value, has_target }, _))
                if has_target == is_given_target =>
            {
                return Ok(value);
            }
            Some((Meaning::Notification { has_target: true, .. }, _)) => {
                error(format!("`{text}` is sent to an object"))
                    .help(format!("name one, as in `event {text} Door`"))
            }
            Some((Meaning::Notification { .. }, _)) => {
                error(format!("`{text}` is not sent to an object"))
                    .help(format!("write just `event {text}`"))
            }
            Some((_, 1..)) => error(format!("`{text}` is an object, not a notification"))
                .help(format!("for its use on another, write `event {text} -> ...`")),
            _ => error(format!("there is no notification called `{text}`"))
                .help(format!(
                    "to declare it, write `event {text}{};`",
                    if is_given_target { "(object)" } else { "" }
                ))
                .maybe_help(self.report.hint(|| {
                    import_hint(text, Sort::Notification).or_else(|| self.name_hint(name))
                })),
        };
        Err(error.into())
    }

    /// The number of a class, or 0 for `default`.
    fn party(&mut self, party: Party<'a>) -> Outcome<u32> {
        let Party::Named { scene, name } = party else { return Ok(0) };
        let found = match scene {
            Some(scene) => {
                let number = self.require_scene(scene)?;
                Some(self.look_up_in(scene, number, name)?)
            }
            None => self.global(name)?.map(|id| self.mentioned(name, id)),
        };
        let error = match found.map(|id| self.names.definition(id)) {
            Some(object) if object.class != 0 => return Ok(object.class),
            Some(other) => Diagnostic::error(
                name.span,
                format!("`{}` is not declared as an object", name.text),
            )
            .related(other.name.span, "declared here")
            .help("an event is for an `object Name { }`, and for the objects of that class"),
            None => {
                Diagnostic::error(name.span, format!("there is no object called `{}`", name.text))
                    .maybe_help(self.report.hint(|| self.name_hint(name)))
            }
        };
        Err(error.into())
    }
}
