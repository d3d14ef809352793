//! Looks a name up, and says what may have been meant by one that is not found.

use super::index::{Referent, Usage};
use super::members::Field;
use super::scope::{Access, Binding, Meaning};
use super::types::{Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::{Diagnostic, did_you_mean};
use crate::ir::Expression;
use crate::library;
use crate::modules::resources;
use crate::source::Span;
use crate::syntax::ast::{Item, Kind, Name, Variable};

impl<'a> Checker<'a> {
    /// `None` if it is a member of the active object.
    pub(super) fn look_up(
        &mut self,
        variable: &Variable<'a>,
    ) -> Result<Option<Binding<'a>>, Box<Diagnostic>> {
        let name = variable.name;
        if let Some(local) = self.scope.local(name.text) {
            self.mention(name, local.name);
            return Ok(Some(local.clone()));
        }
        let fields = if self.frame.sees_members { self.fields(name.text) } else { Vec::new() };
        let exact_field = fields.iter().find(|field| field.name == name.text);
        let binding = match (self.exact_global(name)?, exact_field) {
            (Some(global), Some(field)) if self.hides(&global, field, name)? => global,
            (_, Some(_)) => return Ok(None),
            (Some(global), None) => global,
            (None, None) => match (self.global_in_any_case(name)?, fields.first()) {
                (Some(global), Some(field)) => {
                    return Err(two_spellings(name, global.name.text, field.name));
                }
                (None, Some(_)) => return Ok(None),
                (Some(global), None) => global,
                (None, None) => self.implied(variable)?,
            },
        };
        self.mention(name, binding.name);
        self.start_up.note_need(self.frame.block, binding.ready_after);
        Ok(Some(binding))
    }

    /// A global that has to be a scene, an object or a notification.
    pub(super) fn global(&self, name: Name) -> Result<Option<Binding<'a>>, Box<Diagnostic>> {
        self.exact_global(name)?
            .map_or_else(|| self.global_in_any_case(name), |exact| Ok(Some(exact)))
    }

    fn exact_global(&self, name: Name) -> Result<Option<Binding<'a>>, Box<Diagnostic>> {
        match self.scope.find(name)[..] {
            // Two of the library's modules declare one name only to give it the same value.
            [one, other, ..] if !self.is_from_library(one.name.span) => {
                Err(self.ambiguous(name, one.name, other.name).into())
            }
            ref found => Ok(found.first().copied().cloned()),
        }
    }

    fn global_in_any_case(&self, name: Name) -> Result<Option<Binding<'a>>, Box<Diagnostic>> {
        only_spelling(name, self.scope.find_in_any_case(name.text))
    }

    /// Whether a bare name means the global and not the member. Mostly it is an error to be both.
    fn hides(&self, global: &Binding, field: &Field, name: Name) -> Result<bool, Box<Diagnostic>> {
        match (self.is_from_library(global.name.span), field.is_from_library) {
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

    /// `Scene.name`
    pub(super) fn look_up_in(
        &mut self,
        scene: Name,
        number: u32,
        name: Name,
    ) -> Result<Binding<'a>, Box<Diagnostic>> {
        let module = self.scope.of_scene(number);
        let binding = only_spelling(name, module.in_any_case(name.text))?.ok_or_else(|| {
            Diagnostic::error(
                name.span,
                format!("the scene `{}` has nothing called `{}`", scene.text, name.text),
            )
            .maybe_help(self.hint(|| did_you_mean(name.text, module.globals.keys().copied())))
        })?;
        self.mention(name, binding.name);
        self.start_up.note_need(self.frame.block, binding.ready_after);
        Ok(binding)
    }

    /// The number of the scene, if that is what the name means here.
    pub(super) fn scene_called(&self, name: Name) -> Option<u32> {
        let is_member = || {
            self.frame.sees_members
                && self.fields(name.text).iter().any(|field| field.name == name.text)
        };
        let is_possible =
            !self.program.manifest.scenes.is_empty() && self.scope.local(name.text).is_none();
        match is_possible.then(|| self.global(name))? {
            Ok(Some(Binding { meaning: Meaning::Scene(number), name: own, .. }))
                if own.text == name.text || !is_member() =>
            {
                self.mention(name, own);
                Some(number)
            }
            _ => None,
        }
    }

    /// A name that nothing declares: `this`, `TRUE`, `FALSE` or a resource.
    fn implied(&mut self, variable: &Variable<'a>) -> Result<Binding<'a>, Box<Diagnostic>> {
        let name = variable.name;
        if name.text == "this" && self.has_objects() {
            let Typed { ty, ir, .. } = self.this(name.span);
            return Ok(Binding::new(name, Meaning::Value { ty, ir, access: Access::Itself }));
        }
        let is_declared_later =
            self.scope.modules[self.scope.module].globals.contains_key(name.text);
        if matches!(name.text, "TRUE" | "FALSE") && !is_declared_later {
            let ir = Expression::int((name.text == "TRUE").into());
            let meaning = Meaning::Value { ty: Ty::INT, ir, access: Access::Constant };
            return Ok(Binding::new(name, meaning));
        }
        self.resource(name)?.ok_or_else(|| {
            errors::undeclared(variable).maybe_help(self.hint(|| self.name_hint(name))).into()
        })
    }

    pub(super) fn is_from_library(&self, span: Span) -> bool {
        self.project.modules[self.sources.file_index(span.start)].path.is_none()
    }

    pub(super) fn ambiguous(&self, name: Name, one: Name, other: Name) -> Diagnostic {
        let files = [one, other].map(|declared| &self.sources.file(declared.span.start).name);
        Diagnostic::error(
            name.span,
            format!("`{}` is in both {} and {}", name.text, files[0], files[1]),
        )
        .help("rename one of them")
    }

    /// The constant that stands for a file beside this module. Letter case need not match.
    fn resource(&mut self, name: Name<'a>) -> Result<Option<Binding<'a>>, Box<Diagnostic>> {
        let files = &self.project.modules[self.scope.module].resources;
        let mut matches: Vec<_> =
            files.iter().filter(|file| file.name.eq_ignore_ascii_case(name.text)).collect();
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
            self.complain(
                Diagnostic::warning(name.span, message).help(format!("write `{}`", resource.name)),
            );
        }
        self.note(name, Referent::Resource(resource.path.clone()), Usage::Use);
        let handle = Expression::int(self.program.handle_of(resource, name.span));
        let meaning = Meaning::Value { ty: Ty::INT, ir: handle, access: Access::Constant };
        Ok(Some(Binding::new(name, meaning)))
    }

    pub(super) fn name_hint(&self, name: Name) -> Option<String> {
        let text = name.text;
        let globals = self
            .scope
            .circles(text)
            .flatten()
            .flat_map(|module| module.globals.keys().chain(module.placeholders.keys()));
        let files = self.project.modules[self.scope.module]
            .resources
            .iter()
            .map(|resource| resource.name.as_str());
        let visible = self
            .scope
            .locals()
            .map(|local| local.name.text)
            .chain(globals.copied())
            .chain(files)
            .chain(self.field_names().filter(|_| self.frame.sees_members));
        let as_attribute = self.scope.locals().find_map(|local| match local.meaning.ty() {
            Ty::Object(kind) => self
                .attribute(kind, text)
                .map(|_| format!("did you mean `{}.{text}`?", local.name.text)),
            _ => None,
        });
        let as_file = resources::split_name(text).map(|(stem, kind)| {
            format!(
                "there is no file called `{stem}.{kind}.{}`, or the like, beside this one",
                kind.usual_extension()
            )
        });
        self.declared_elsewhere(name)
            .or(as_attribute)
            .or_else(|| self.object_hint(text))
            .or_else(|| self.lack_hint(Kind::OBJECT, text).filter(|_| self.frame.sees_members))
            .or_else(|| {
                import_hint(&format!(" {text} ="))
                    .or_else(|| import_hint(&format!("object {text} {{")))
            })
            .or_else(|| did_you_mean(text, visible.chain(["true", "false"])))
            .or(as_file)
    }

    fn object_hint(&self, name: &str) -> Option<String> {
        let mut scenes = (1..).zip(&self.events.scene_names);
        if let Some((_, scene)) = scenes.find(|(number, _)| {
            *number != self.scope.scene && self.scope.of_scene(*number).globals.contains_key(name)
        }) {
            return Some(format!("it is in a scene; from outside, write `{scene}.{name}`"));
        }
        let is_member = self.has_objects() && self.field_names().any(|field| field == name);
        is_member.then(|| format!("it is a member; outside an object or an event, write `this.{name}` or name its object"))
    }

    fn declared_elsewhere(&self, Name { text, span }: Name) -> Option<String> {
        let at_home = self.files[self.scope.module].items.iter().find_map(|item| match item {
            Item::Animation { header, .. } if header.name.text == text => Some(format!(
                "its body comes later; declare it first, with `forward animation {text}({});`",
                header.kind
            )),
            Item::Function(function) if function.name.text == text => {
                Some(format!("it is a function; call it with `{text}(...)`"))
            }
            Item::Declaration(declaration) if declaration.name.text == text => {
                Some(match declaration.span.start < span.start {
                    true => "a declaration cannot use its own name".into(),
                    false => format!(
                        "it is declared later, on line {}",
                        self.sources.line(declaration.span.start)
                    ),
                })
            }
            _ => None,
        });
        let mut own_files = self
            .scope
            .modules
            .iter()
            .zip(&self.project.modules)
            .filter(|(_, module)| module.path.is_some());
        let stranger = own_files.find_map(|(module, _)| module.globals.get(text));
        at_home.or(stranger.map(|binding| {
            format!(
                "it is declared in {}, which this file does not import",
                self.sources.file(binding.name.span.start).name
            )
        }))
    }
}

/// For a name that the standard library declares. `pattern` is how that declaration spells it.
pub fn import_hint(pattern: &str) -> Option<String> {
    let declares = |text: String| {
        text.lines().any(|line| {
            !line.starts_with([' ', '/'])
                && line.split_inclusive('{').next().is_some_and(|head| head.contains(pattern))
        })
    };
    library_hint(|text| !pattern.starts_with(" _") && declares(text))
}

/// The same for the module whose text passes a test.
pub fn library_hint(declares: impl Fn(String) -> bool) -> Option<String> {
    let module = library::names().find(|module| library::text(module).is_some_and(&declares))?;
    Some(format!("it is in the standard library; add `import {module};`"))
}

fn only_spelling<'a>(
    name: Name,
    found: Vec<&Binding<'a>>,
) -> Result<Option<Binding<'a>>, Box<Diagnostic>> {
    match found[..] {
        [one, other, ..] => Err(two_spellings(name, one.name.text, other.name.text)),
        _ => Ok(found.first().copied().cloned()),
    }
}

pub fn two_spellings(name: Name, one: &str, other: &str) -> Box<Diagnostic> {
    let error =
        Diagnostic::error(name.span, format!("`{}` could be `{one}` or `{other}`", name.text));
    error.help("write it in the letter case of the one that you mean").into()
}
