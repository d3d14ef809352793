//! Looks a name up, and says what may have been meant by one that is not found.

use gpl_runtime::value::Value;

use super::scope::{Access, Binding, Meaning};
use super::types::Ty;
use super::{Checker, errors};
use crate::diagnostics::{Diagnostic, did_you_mean};
use crate::ir::Expression;
use crate::modules::{library, resources};
use crate::syntax::ast::{Item, Name, Variable};

impl<'a> Checker<'a> {
    pub(super) fn look_up(
        &mut self,
        variable: &Variable<'a>,
    ) -> Result<Binding<'a>, Box<Diagnostic>> {
        let name = variable.name;
        let binding = match self.scope.find(name)[..] {
            [only] => only.clone(),
            [one, other, ..] => return Err(self.ambiguous(name, one.name, other.name).into()),
            [] => match self.resource(name)? {
                Some(resource) => resource,
                None => {
                    return Err(errors::undeclared(variable)
                        .maybe_help(self.hint(|| self.name_hint(name)))
                        .into());
                }
            },
        };
        self.start_up.note_need(self.frame.block, binding.ready_after);
        Ok(binding)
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
        let in_use = &mut self.program.resources;
        let position =
            in_use.iter().position(|(used, _)| used.path == resource.path).unwrap_or_else(|| {
                in_use.push((resource.clone(), name.span));
                in_use.len() - 1
            });
        let handle = Expression::constant(Value::Int(position as i32 + 1));
        let meaning = Meaning::Value { ty: Ty::INT, ir: handle, access: Access::Constant };
        Ok(Some(Binding { name, meaning, symbol: None, ready_after: 0 }))
    }

    fn name_hint(&self, name: Name) -> Option<String> {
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
        let visible =
            self.scope.locals().map(|local| local.name.text).chain(globals.copied()).chain(files);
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
            .or_else(|| import_hint(&format!(" {text} =")))
            .or_else(|| did_you_mean(text, visible.chain(["true", "false"])))
            .or(as_file)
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
                && line.split('{').next().is_some_and(|head| head.contains(pattern))
        })
    };
    let module = library::names()
        .find(|module| !pattern.starts_with(" _") && library::text(module).is_some_and(declares))?;
    Some(format!("it is in the standard library; add `import {module};`"))
}
