//! Looks up the name that a variable starts with.

use super::definitions::{DefinitionId, Meaning};
use super::element::Element;
use super::errors::{self, Outcome, two_spellings};
use super::fields::Field;
use super::index::{Referent, Usage};
use super::namespaces::CIRCLES_AT_HOME;
use super::{Resolver, Use};
use crate::diagnostics::{Diagnostic, did_you_mean};
use crate::modules::resources;
use crate::syntax::ast::{Name, Variable};

impl<'a> Resolver<'a> {
    /// A local wins, and then whatever is spelled exactly so.
    pub(super) fn look_up(&mut self, variable: &Variable<'a>) -> Outcome<Use> {
        let name = variable.name;
        if let Some(local) = self.locals.find(name.text) {
            return Ok(Use::Definition(self.mentioned(name, local)));
        }
        let fields = if self.sees_members { self.view().fields(name.text) } else { Vec::new() };
        let exact_field =
            fields.iter().copied().find(|field| self.names.name_of(*field) == name.text);
        let exact_global = self.exact_global(name)?;
        let is_own = |id: &DefinitionId| !self.names.is_in_library(self.names.definition(*id).home);
        if !exact_global.iter().any(is_own)
            && exact_field.is_none_or(|field| self.names.is_librarys_field(field))
            && let Some(found) = self.enum_called(name)?
        {
            return Ok(found);
        }
        let global = match (exact_global, exact_field) {
            (Some(global), Some(field)) if field.yields() => global,
            (Some(global), Some(field)) if self.hides(global, field, name)? => global,
            (_, Some(_)) => return self.bare_field(name),
            (Some(global), None) => global,
            (None, None) => match (self.global_in_any_case(name)?, fields.first()) {
                (Some(global), Some(field)) => {
                    return Err(two_spellings(
                        name,
                        self.names.definition(global).name.text,
                        self.names.name_of(*field),
                    ));
                }
                (None, Some(_)) => return self.bare_field(name),
                (Some(global), None) => global,
                (None, None) => return self.implied(variable),
            },
        };
        Ok(Use::Definition(self.mentioned(name, global)))
    }

    /// For the name of an enum, or of one of the values of some.
    fn enum_called(&mut self, name: Name) -> Outcome<Option<Use>> {
        if self.names.types.enums.is_empty() {
            return Ok(None);
        }
        if let Some((declared, element @ Element::Enum(_))) = self.type_called(name)? {
            self.index.mention(&self.names.project.sources, name, declared);
            return Ok(Some(Use::Enum(element)));
        }
        let values = Some(self.enum_values_called(name.text)).filter(|values| !values.is_empty());
        Ok(values.map(|values| {
            self.names.enum_values.insert(name.span.start, values);
            Use::EnumValue
        }))
    }

    /// Notes a use in the index, and gives the definition back.
    pub(super) fn mentioned(&mut self, name: Name, id: DefinitionId) -> DefinitionId {
        self.index.mention(&self.names.project.sources, name, self.names.definition(id).name);
        id
    }

    fn bare_field(&mut self, name: Name) -> Outcome<Use> {
        let field = self.view().field(name, &self.report)?;
        self.names.mention_field(&mut self.index, name, field);
        Ok(Use::Field(field))
    }

    /// What a global name means where it is used. There is more than one meaning if imports clash.
    pub(super) fn globals_called(&self, name: Name) -> Vec<DefinitionId> {
        let mut circles = self.names.namespaces.circles(self.home, name.text);
        let is_in_sight = |id: &DefinitionId| {
            let definition = self.names.definition(*id);
            definition.name.span.start < name.span.start || definition.is_program_wide()
        };
        let at_home = circles
            .by_ref()
            .take(CIRCLES_AT_HOME)
            .flatten()
            .flat_map(|own| [&own.globals, &own.placeholders]);
        if let Some(found) =
            at_home.filter_map(|names| names.get(name.text).copied()).find(is_in_sight)
        {
            return vec![found];
        }
        let mut imported = circles.map(|circle| {
            circle.iter().filter_map(|own| own.globals.get(name.text).copied()).collect::<Vec<_>>()
        });
        imported.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// For a global that has to be a scene, an object or a notification.
    pub(super) fn global(&self, name: Name) -> Outcome<Option<DefinitionId>> {
        self.exact_global(name)?
            .map_or_else(|| self.global_in_any_case(name), |exact| Ok(Some(exact)))
    }

    fn exact_global(&self, name: Name) -> Outcome<Option<DefinitionId>> {
        let name_of = |id| self.names.definition(id).name;
        match self.globals_called(name)[..] {
            // Two of the library's modules declare one name only to give it the same value.
            [one, other, ..] if !self.names.project.is_from_library(name_of(one).span) => {
                Err(self.ambiguous(name, name_of(one), name_of(other)).into())
            }
            ref found => Ok(found.first().copied()),
        }
    }

    /// The nearest object, scene or notification that is spelled like this but for letter case.
    fn global_in_any_case(&self, name: Name) -> Outcome<Option<DefinitionId>> {
        let mut circles = self.names.namespaces.circles(self.home, name.text).map(|circle| {
            let found = circle.into_iter().flat_map(|namespace| namespace.in_any_case(name.text));
            found.filter(|id| self.names.definition(*id).is_program_wide()).collect::<Vec<_>>()
        });
        self.only_spelling(name, &circles.find(|found| !found.is_empty()).unwrap_or_default())
    }

    fn only_spelling(&self, name: Name, found: &[DefinitionId]) -> Outcome<Option<DefinitionId>> {
        let spelling = |id: &DefinitionId| self.names.definition(*id).name.text;
        match found {
            [one, other, ..] => Err(two_spellings(name, spelling(one), spelling(other))),
            _ => Ok(found.first().copied()),
        }
    }

    /// Whether a bare name means the global and not the member. Mostly it is an error to be both.
    fn hides(&self, global: DefinitionId, field: Field, name: Name) -> Outcome<bool> {
        let global = self.names.definition(global);
        match (self.names.is_in_library(global.home), self.names.is_librarys_field(field)) {
            (true, false) => Ok(false),
            (false, true) if global.is_program_wide() => Ok(true),
            _ => Err(Diagnostic::error(
                name.span,
                format!("`{}` here could be a global or a member of `this`", name.text),
            )
            .related(global.name.span, "the global")
            .help(format!(
                "write `this.{}` for the member, or give the global another name",
                name.text
            ))
            .into()),
        }
    }

    /// Looks up `Scene.name`, given the scene's number.
    pub(super) fn look_up_in(
        &mut self,
        scene: Name,
        number: u32,
        name: Name,
    ) -> Outcome<DefinitionId> {
        let namespace = self.names.namespaces.of_scene(number);
        let found =
            self.only_spelling(name, &namespace.in_any_case(name.text))?.ok_or_else(|| {
                Diagnostic::error(
                    name.span,
                    format!("the scene `{}` has nothing called `{}`", scene.text, name.text),
                )
                .maybe_help(
                    self.report.hint(|| did_you_mean(name.text, namespace.globals.keys().copied())),
                )
            })?;
        Ok(self.mentioned(name, found))
    }

    /// The number of the scene, if that is what the name means here.
    pub(super) fn scene_called(&mut self, name: Name) -> Option<u32> {
        if self.names.scenes.is_empty() || self.locals.find(name.text).is_some() {
            return None;
        }
        let id = self.global(name).ok()??;
        let definition = self.names.definition(id);
        let Meaning::Scene(number) = definition.meaning else { return None };
        if definition.name.text != name.text
            && self.sees_members
            && self.view().has_exact_field(name.text)
        {
            return None;
        }
        self.mentioned(name, id);
        Some(number)
    }

    pub(super) fn require_scene(&mut self, name: Name) -> Outcome<u32> {
        self.scene_called(name).ok_or_else(|| {
            let error = Diagnostic::error(name.span, format!("`{}` is not a scene", name.text));
            error.maybe_help(self.report.hint(|| self.name_hint(name))).into()
        })
    }

    /// For a name that nothing declares: `this`, `TRUE`, `FALSE`, a resource or a function.
    fn implied(&mut self, variable: &Variable<'a>) -> Outcome<Use> {
        let name = variable.name;
        if name.text == "this" && self.names.has_objects() {
            return Ok(Use::This);
        }
        let is_declared_later = self.names.global_in(self.home.module, name.text).is_some();
        if matches!(name.text, "TRUE" | "FALSE") && !is_declared_later {
            return Ok(Use::Constant((name.text == "TRUE").into()));
        }
        let undeclared = |this: &Self| {
            errors::undeclared(variable).maybe_help(this.report.hint(|| this.name_hint(name)))
        };
        self.resource(name)?
            .or_else(|| self.function_value(name))
            .ok_or_else(|| undeclared(self).into())
    }

    pub(super) fn ambiguous(&self, name: Name, one: Name, other: Name) -> Diagnostic {
        let files =
            [one, other].map(|declared| &self.names.project.sources.file(declared.span.start).name);
        Diagnostic::error(
            name.span,
            format!("`{}` is in both {} and {}", name.text, files[0], files[1]),
        )
        .help("rename one of them")
    }

    /// A file beside this module. Letter case need not match.
    fn resource(&mut self, name: Name<'a>) -> Outcome<Option<Use>> {
        let project = self.names.project;
        let files = project.modules[self.home.module].resources.iter();
        let mut matches: Vec<_> =
            files.filter(|file| file.name.eq_ignore_ascii_case(name.text)).collect();
        if matches.iter().any(|file| file.name == name.text) {
            matches.retain(|file| file.name == name.text);
        }
        let resource = match matches[..] {
            [] => return Ok(None),
            [only] => only,
            [one, other, ..] => {
                let message = format!(
                    "`{}` could be {} or {}",
                    name.text,
                    one.path.display(),
                    other.path.display()
                );
                return Err(Diagnostic::error(name.span, message)
                    .help("rename one of the files")
                    .into());
            }
        };
        if resource.name != name.text {
            let message = format!(
                "`{}` differs in letter case from its file, {}",
                name.text,
                resource.path.display()
            );
            self.report.error(
                Diagnostic::warning(name.span, message).help(format!("write `{}`", resource.name)),
            );
        }
        self.index.note(
            &project.sources,
            name,
            Referent::Resource(resource.path.clone()),
            Usage::Use,
        );
        Ok(Some(match project.data_files.get(&resource.path) {
            None => Use::Constant(self.names.handle_of(resource, name.span)),
            Some(Ok(module)) if resource.kind == resources::Kind::Text => Use::Text(*module),
            Some(Ok(module)) => Use::Data(*module),
            Some(Err(reason)) => {
                let message = format!("{} cannot be used: {reason}", resource.path.display());
                return Err(Diagnostic::error(name.span, message).into());
            }
        }))
    }
}
