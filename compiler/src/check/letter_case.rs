//! Warns of names that differ from others only in letter case.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::diagnostics::Diagnostic;
use crate::resolve::element::Element;
use crate::resolve::index::{Definition, Mention, Referent, Role};

impl Checker<'_> {
    pub(super) fn warn_of_letter_case(&mut self) {
        let mut warnings = self.twin_objects();
        let index = &self.index;
        warnings.extend(index.mentions.iter().filter_map(|mention| self.other_spelling(mention)));
        warnings.sort_by_key(|warning| warning.span.start);
        warnings.dedup_by_key(|warning| warning.span.start);
        warnings.into_iter().for_each(|warning| self.report.warn(warning));
    }

    fn other_spelling(&self, Mention { span, target, .. }: &Mention) -> Option<Diagnostic> {
        let declared = match target {
            Referent::Defined(start) => {
                self.sources().slice(self.index.definitions.get(start)?.name)
            }
            Referent::Attribute(attribute) => attribute.info().name,
            // A resource has had its warning already, which names the file.
            Referent::Resource(_) => return None,
        };
        let written = self.sources().slice(*span);
        (written != declared && written.eq_ignore_ascii_case(declared)).then(|| {
            let message = format!("`{written}` matches `{declared}` only in another letter case");
            Diagnostic::warning(*span, message).help(format!("write `{declared}`"))
        })
    }

    /// Objects of two different scenes are never in sight together, so they cannot be confused.
    fn twin_objects(&self) -> Vec<Diagnostic> {
        let mut namesakes = FxHashMap::<String, Vec<Definition>>::default();
        let mut warnings = Vec::new();
        for object in self.own_objects() {
            let name = self.sources().slice(object.name);
            let earlier = namesakes.entry(name.to_ascii_lowercase()).or_default();
            let twin = earlier.iter().find(|other| {
                (other.scene == object.scene || other.scene == 0 || object.scene == 0)
                    && self.sources().slice(other.name) != name
            });
            warnings.extend(twin.map(|twin| {
                let other = self.sources().slice(twin.name);
                let message =
                    format!("the objects `{name}` and `{other}` differ only by letter case");
                Diagnostic::warning(object.name, message)
                    .related(twin.name, "the other")
                    .help("if they are meant to be one, merge them; or else rename one")
            }));
            earlier.push(object);
        }
        warnings
    }

    /// The program's `object`s, in the order of the source.
    fn own_objects(&self) -> Vec<Definition> {
        let is_own_object = |definition: &Definition| {
            definition.role == Role::Object
                && definition.element == Some(Element::OBJECT)
                && !definition.is_local
                && !self.names.project.is_from_library(definition.name)
        };
        let index = &self.index;
        let mut objects: Vec<_> =
            index.definitions.values().copied().filter(is_own_object).collect();
        objects.sort_by_key(|object| object.name.start);
        objects
    }
}
