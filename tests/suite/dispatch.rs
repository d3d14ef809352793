//! Random classes, handlers, scenes and changes of class, checked against a model of the search.

use fastrand::Rng;
use libtest_mimic::Trial;

use crate::support::*;

const OBJECTS: usize = 7;
const SCENES: usize = 2;

pub fn trials() -> Vec<Trial> {
    (0..4)
        .map(|part| {
            trial(format!("dispatch/{part}"), move || (10 * part..10 * part + 10).for_each(check))
        })
        .collect()
}

/// A scene or `None` for the global scope, then a verb and a target or `None` for `default`.
type Handler = (Option<usize>, Option<usize>, Option<usize>);

#[derive(Default)]
struct Model {
    classes: [Option<usize>; OBJECTS],
    handlers: Vec<Handler>,
    /// The objects that have the one method.
    speakers: Vec<usize>,
    scene: Option<usize>,
}

impl Model {
    fn chain(&self, object: Option<usize>) -> Vec<Option<usize>> {
        std::iter::successors(object, |link| self.classes[*link]).map(Some).collect()
    }

    /// The handler that comes first by step, then by how far up the chains, and by scope.
    fn search(&self, verb: Option<usize>, target: usize) -> Option<usize> {
        let (verbs, targets) = (self.chain(verb), self.chain(Some(target)));
        let rank = |&(scene, own_verb, own_target): &Handler| {
            let up = |chain: &[Option<usize>], own| chain.iter().position(|link| *link == own);
            let scope = [self.scene, None].iter().position(|scope| *scope == scene)?;
            Some(match (own_verb, own_target) {
                (Some(_), Some(_)) => [1, up(&targets, own_target)?, scope, up(&verbs, own_verb)?],
                (None, Some(_)) => [2, up(&targets, own_target)?, scope, 0],
                (Some(_), None) => [3, up(&verbs, own_verb)?, scope, 0],
                (None, None) => [4, 0, scope, 0],
            })
        };
        (0..self.handlers.len())
            .filter_map(|number| Some((rank(&self.handlers[number])?, number)))
            .min()
            .map(|(_, number)| number)
    }

    fn declarations(&self) -> String {
        let mut text = "object default { string speak() { return \".\"; } }\n".to_owned();
        for object in 0..OBJECTS {
            let method = format!("string speak() {{ return {object} + super.speak(); }}");
            text += &format!(
                "object O{object} {{ {} }}\n",
                if self.speakers.contains(&object) { &method } else { "" }
            );
        }
        let events = |scene: Option<usize>| -> String {
            let own = self.handlers.iter().enumerate().filter(|(_, handler)| handler.0 == scene);
            own.map(|(number, (_, verb, target))| {
                format!(
                    "event {} -> {} {{ print(\"{number} \" + name); }}\n",
                    name(*verb, "default"),
                    name(*target, "default")
                )
            })
            .collect()
        };
        (0..SCENES)
            .for_each(|scene| text += &format!("scene S{scene} {{\n{}}}\n", events(Some(scene))));
        text + &events(None)
    }

    /// A statement, and what it should print.
    fn step(&mut self, random: &mut Rng) -> (String, Option<String>) {
        let (object, other) = (random.usize(..OBJECTS), maybe(random, OBJECTS, 8));
        match random.u32(..10) {
            0 => (format!("enter(S{});", self.scene.insert(random.usize(..SCENES))), None),
            1..4 if !self.chain(other).contains(&Some(object)) => {
                self.classes[object] = other;
                (format!("O{object}.class = {};", name(other, "none")), None)
            }
            4 | 5 => {
                let speakers = self
                    .chain(Some(object))
                    .into_iter()
                    .flatten()
                    .filter(|link| self.speakers.contains(link));
                (
                    format!("print(spawn(O{object}).speak());"),
                    Some(speakers.map(|link| link.to_string()).collect::<String>() + "."),
                )
            }
            _ => (
                format!(
                    "if (!trigger({}, O{object})) print(\"nothing\"); delay;",
                    name(other, "none")
                ),
                Some(
                    self.search(other, object)
                        .map_or("nothing".into(), |number| format!("{number} O{object}")),
                ),
            ),
        }
    }
}

fn maybe(random: &mut Rng, count: usize, chances: u32) -> Option<usize> {
    (random.u32(..chances) > 0).then(|| random.usize(..count))
}

fn name(object: Option<usize>, otherwise: &str) -> String {
    object.map_or(otherwise.into(), |object| format!("O{object}"))
}

fn check(seed: u64) {
    let random = &mut Rng::with_seed(seed);
    let mut model =
        Model { speakers: (0..OBJECTS).filter(|_| random.bool()).collect(), ..Model::default() };
    model.handlers = (0..random.usize(5..70))
        .map(|_| (maybe(random, SCENES, 2), maybe(random, OBJECTS, 5), maybe(random, OBJECTS, 5)))
        .collect();
    model.handlers.sort();
    model.handlers.dedup();
    let (statements, printed): (Vec<_>, Vec<_>) = (0..150).map(|_| model.step(random)).unzip();
    let script = format!(
        "{}void main() {{\n{}\n}}\ninitialization {{ start main(); }}",
        model.declarations(),
        statements.join("\n")
    );
    let folder = Folder::with_script(&script);
    let output =
        play_both_ways(&folder.path("game.gpl"), &["--frames=150".into()], b"").output.succeeded();
    assert_eq!(output.printed(), printed.into_iter().flatten().collect::<Vec<_>>(), "{script}");
}
