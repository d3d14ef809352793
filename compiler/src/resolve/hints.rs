//! Says what may have been meant by a name that is not found.

use gpl_abi::attribute::{Attribute, Shape};

use super::element::Element;
use super::fields::{Field, attribute_of};
use super::{Resolver, Viewpoint};
use crate::diagnostics::{did_you_mean, either};
use crate::library::index::{self, Sort};
use crate::modules::resources;
use crate::syntax::ast::{Item, Kind, Name};
use crate::syntax::foreign;

/// Suggests an import, if some module of the standard library declares the name.
pub fn import_hint(name: &str, sort: Sort) -> Option<String> {
    let module = index::module_declaring(name, sort)?;
    Some(format!("it is in the standard library; add `import {module};`"))
}

impl Resolver<'_> {
    pub(super) fn name_hint(&self, name: Name) -> Option<String> {
        let text = name.text;
        self.declared_in_this_file(name)
            .or_else(|| self.declared_in_another_file(text))
            .or_else(|| self.attribute_of_a_local(text))
            .or_else(|| self.object_hint(text))
            .or_else(|| self.view().lack_hint(Kind::OBJECT, text).filter(|_| self.sees_members))
            .or_else(|| import_hint(text, Sort::Global))
            .or_else(|| foreign::value_hint(text))
            .or_else(|| {
                self.type_called(name)
                    .ok()?
                    .map(|_| format!("it is a struct; make a value of it with `{text}(...)`"))
            })
            .or_else(|| self.similar_name(text))
            .or_else(|| {
                let (stem, kind) = resources::split_name(text)?;
                let extension = kind.usual_extension();
                let stem = stem.strip_prefix('_').unwrap_or(stem);
                Some(format!(
                    "there is no file called `{stem}.{kind}.{extension}`, or the like, beside \
                     this one or in a folder below it"
                ))
            })
    }

    fn declared_in_this_file(&self, Name { text, span }: Name) -> Option<String> {
        self.files[self.home.module].items.iter().find_map(|item| match item {
            Item::Animation { header, .. } if header.name.text == text => Some(format!(
                "its body comes later; declare it first, with `forward animation {text}({});`",
                header.kind
            )),
            Item::Function(function) if function.name.text == text => {
                Some(format!("it is a function; call it with `{text}(...)`"))
            }
            Item::Declaration(declaration) if declaration.name.text == text => {
                Some(match declaration.span.start {
                    start if start < span.start => "a declaration cannot use its own name".into(),
                    start => format!(
                        "it is declared later, on line {}",
                        self.names.project.sources.line(start)
                    ),
                })
            }
            _ => None,
        })
    }

    fn declared_in_another_file(&self, name: &str) -> Option<String> {
        let project = self.names.project;
        let mut own_files =
            (0..project.modules.len()).filter(|module| project.modules[*module].path.is_some());
        let module = own_files.find(|module| self.names.global_in(*module, name).is_some())?;
        Some(format!(
            "it is declared in {}, which this file does not import",
            project.sources.files[module].name
        ))
    }

    fn attribute_of_a_local(&self, name: &str) -> Option<String> {
        self.locals.all().map(|id| self.names.definition(id)).find_map(|local| {
            let Some(Element::Object(kind)) = local.meaning.element() else { return None };
            self.view()
                .attribute(kind, name)
                .map(|_| format!("did you mean `{}.{name}`?", local.name.text))
        })
    }

    fn object_hint(&self, name: &str) -> Option<String> {
        let has_it = |number: u32| {
            number != self.home.scene
                && self.names.namespaces.of_scene(number).globals.contains_key(name)
        };
        if let Some((_, scene)) = (1..).zip(&self.names.scenes).find(|(number, _)| has_it(*number))
        {
            return Some(format!("it is in a scene; from outside, write `{}.{name}`", scene.name));
        }
        let is_member =
            self.names.has_objects() && self.view().field_names().any(|field| field == name);
        is_member.then(|| {
            format!(
                "it is a member; outside an object or an event, write `this.{name}` or name its \
                 object"
            )
        })
    }

    fn similar_name(&self, name: &str) -> Option<String> {
        let locals = self.locals.all().map(|id| self.names.definition(id).name.text);
        let namespaces = self.names.namespaces.circles(self.home, name).flatten();
        let globals = namespaces.flat_map(|own| {
            own.globals.keys().chain(own.placeholders.keys()).chain(own.enum_values.keys()).copied()
        });
        let files = self.names.project.modules[self.home.module]
            .resources
            .iter()
            .map(|file| file.name.as_str());
        let fields = self.view().field_names().filter(|_| self.sees_members);
        did_you_mean(
            name,
            locals.chain(globals).chain(files).chain(fields).chain(["true", "false"]),
        )
    }
}

impl Viewpoint<'_, '_> {
    pub(super) fn member_hint(self, name: &str) -> Option<String> {
        if self.method_names().any(|method| method == name) {
            return Some(format!("it is a method; call it with `{name}(...)`"));
        }
        self.lack_hint(Kind::OBJECT, name)
            .or_else(|| did_you_mean(name, self.field_names()))
            .or_else(|| import_hint(name, Sort::Member))
            .or(Some(format!("declare it in an object's block, as in `member int {name};`")))
    }

    pub(super) fn method_hint(self, name: &str) -> Option<String> {
        if !self.fields(name).is_empty() {
            return Some("it is a member, so leave the parentheses out".into());
        }
        did_you_mean(name, self.method_names()).or_else(|| import_hint(name, Sort::Method))
    }

    /// Says what may have been meant by an unknown name after a shape and a dot.
    pub fn attribute_hint(self, kind: Kind, name: &str) -> Option<String> {
        if let Some(hint) = self.lack_hint(kind, name) {
            return Some(hint);
        }
        if self.names.has_objects() && self.field_names().any(|member| member == name) {
            return Some(format!(
                "only an object has the member `{name}`; declare this as `object`"
            ));
        }
        // These are too far from `w` and `h` to count as slips, yet they are the likeliest guesses.
        if ["width", "height"].contains(&name) {
            return Some(format!("did you mean `{}`?", &name[..1]));
        }
        let own = Attribute::ALL
            .iter()
            .filter(|attribute| self.attribute(kind, attribute.info().name) == Some(**attribute));
        let mut names: Vec<_> = own.map(|attribute| attribute.info().name).collect();
        did_you_mean(name, names.iter().copied()).or_else(|| {
            names.retain(|name| !name.starts_with("user_"));
            Some(format!(
                "a {kind} has {}, and `user_int` and its kin for your own values",
                names.join(", ")
            ))
        })
    }

    /// For an attribute that other kinds of object have, or that comes with a module.
    pub(super) fn lack_hint(self, kind: Kind, name: &str) -> Option<String> {
        if name == Field::POSITION {
            return Some("it comes with `import graphics;`".into());
        }
        let lacking_module = |attribute| self.names.project.lacks_module_for(attribute);
        if let Some(attribute) = attribute_of(kind, name) {
            return Some(format!("it comes with `import {};`", lacking_module(attribute)?));
        }
        let mut owners: Vec<_> = Shape::ALL
            .into_iter()
            .filter_map(|shape| Some((shape, shape.attribute(name)?)))
            .collect();
        if owners.iter().any(|(_, own)| lacking_module(*own).is_none()) {
            owners.retain(|(_, own)| lacking_module(*own).is_none());
        }
        let &(owner, attribute) = owners.first()?;
        let import = lacking_module(attribute)
            .map_or(String::new(), |module| format!(", with `import {module};`"));
        let owners: Vec<_> = owners
            .iter()
            .map(|(shape, _)| Element::Object(Kind::Shape(*shape)).in_words())
            .collect();
        Some(format!(
            "only {} has `{name}`{import}; {}",
            either(&owners),
            instead_of(attribute, kind, owner)
        ))
    }
}

/// What to write for an attribute that `kind` lacks and `owner` has.
fn instead_of(attribute: Attribute, kind: Kind, owner: Shape) -> String {
    let info = attribute.info();
    match kind {
        Kind::Any => format!("declare this as `{owner}` in place of `shape`"),
        Kind::Shape(Shape::Object) => {
            format!(
                "declare a separate `{owner}` to show it, or `member {} {};` for a value of your \
                 own",
                info.ty, info.name
            )
        }
        Kind::Shape(shape) if ["radius", "size", "scale"].contains(&info.name) => {
            let own = match shape {
                Shape::Circle => "`radius`",
                Shape::Triangle | Shape::Textbox => "`size`",
                Shape::Pixmap => "`scale`",
                _ => "`w` and `h`",
            };
            format!("for the size of a {shape}, write {own}")
        }
        Kind::Shape(shape) => format!("declare this as `{owner}` in place of `{shape}`"),
    }
}
