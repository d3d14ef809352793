//! Seeded random programs, which must do the same interpreted, built with `-O0` and optimised.
//!
//! They aim at what the optimiser rewrites: constants, calls, globals in loops, collision scans, and
//! blocks and orders that change in the middle of a tick. Overflow, bad indexes and references to
//! destroyed objects are common on purpose. Two in five are [`crowds`]. Half of the others are tight loops. Of the
//! rest, one in three is plain gpl, and one in three has classes and scripts. Each that is not plain has
//! structs, lists and dictionaries too, and [`data`] also makes programs of nothing else.

mod classes;
mod crowds;
mod data;
mod edits;
mod expressions;
mod loops;
mod statements;

use fastrand::Rng;
use gpl_abi::attribute::Shape;
use gpl_abi::value::Type;
use libtest_mimic::Trial;

use crate::saves::assert_resumes;
use crate::support::*;

const DEFAULT_COUNT: u64 = 500;
const PROGRAMS_PER_TRIAL: u64 = 20;
const TYPES: [Type; 3] = [Type::Int, Type::Double, Type::String];
const SHAPES: [Shape; 5] =
    [Shape::Rectangle, Shape::Circle, Shape::Triangle, Shape::Textbox, Shape::Pixmap];
/// One for each depth of loop. Only a loop's own code writes its counter, so that every loop ends.
const COUNTERS: [&str; 2] = ["i", "j"];
const EVENTS: [&str; 5] =
    ["initialization", "on space", "on mouse_move", "on leftmouse_down", "termination"];
const INPUT: &str = "1 key space\n2 click 30 40\n3 move 7 90\n4 key space\n";

pub fn trials() -> Vec<Trial> {
    let count =
        std::env::var("RANDOM_PROGRAMS").map_or(DEFAULT_COUNT, |count| count.parse().unwrap());
    let batch = |first: u64| {
        trial(format!("random/{first}"), move || {
            (first..first + PROGRAMS_PER_TRIAL).for_each(check);
            (first..first + PROGRAMS_PER_TRIAL).step_by(4).for_each(check_homes)
        })
    };
    (0..count).step_by(PROGRAMS_PER_TRIAL as usize).map(batch).chain(edits::trials()).collect()
}

fn check(seed: u64) {
    let mut generator = Generator::new(seed / 2);
    let program = match seed % 2 {
        _ if seed % 5 < 2 => crowds::program(seed),
        0 => generator.program(),
        _ => generator.loop_program(),
    };
    let folder = Folder::with_script(&program);
    folder.write("input.txt", INPUT);
    // The classic format reports every error each time, and has its own answer to a bad index.
    let format = if seed % 4 < 2 { "classic" } else { "human" };
    let flags = format!(
        "--frames=8 --seed={seed} --error-format={format} --input={}",
        folder.path("input.txt").display()
    );
    let flags: Vec<_> = flags.splitn(4, ' ').map(String::from).collect();
    let play = || {
        play_both_ways(&folder.path("game.gpl"), &flags, b"");
        if seed % 8 < 2 {
            assert_eq!(folder.gplc("game.gpl").status, 0);
            assert_resumes(
                &folder,
                &format!("--seed={seed} --input=input.txt"),
                seed as usize / 8 % 7,
                8,
            );
        }
    };
    if std::panic::catch_unwind(play).is_err() {
        let kept = format!("{}/random-{seed}.gpl", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&kept, program).unwrap();
        panic!("the program is in {kept}");
    }
}

/// The same statements have to print the same wherever their variables lie, and whether or not they wait.
fn check_homes(seed: u64) {
    let statements = data::Data::new(seed).statements();
    let turn = seed as usize / 4;
    let [home, waits] = [turn % data::HOMES.len(), turn % 2];
    let program = data::program(&statements, data::HOMES[home], waits == 1);
    let folder = Folder::with_script(&program);
    folder.write("plain.gpl", data::program(&statements, data::Home::Globals, false));
    let play = || {
        let expected = folder.gplc("interpret plain.gpl --headless --frames=100000");
        let found =
            play_both_ways(&folder.path("game.gpl"), &["--frames=100000".into()], b"").output;
        assert_eq!((expected.status, found.status), (0, 0), "{}", expected.stderr);
        assert_same_lines(
            "what it prints",
            &found.printed().join("\n"),
            &expected.printed().join("\n"),
        );
        if waits == 1 {
            assert_eq!(folder.gplc("game.gpl").status, 0);
            assert_resumes(&folder, "--seed=1", turn % 7, 40);
        }
    };
    if std::panic::catch_unwind(play).is_err() {
        let kept = format!("{}/homes-{seed}.gpl", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&kept, program).unwrap();
        panic!("the program is in {kept}");
    }
}

struct Generator {
    random: Rng,
    data: data::Data,
    /// Whether to go beyond plain gpl, and whether that includes `spawn`, which makes columns movable.
    is_extended: bool,
    spawns: bool,
    has_classes: bool,
    context: Context,
}

/// What the code being made is inside of.
#[derive(Default)]
struct Context {
    /// The shape of `self`, which is the parameter of an animation block or a function.
    parameter: Option<Shape>,
    /// The result of the function.
    result: Option<Type>,
    /// A function that calls none is small enough to be inlined.
    is_small: bool,
    can_wait: bool,
    loops: usize,
}

impl Generator {
    fn new(seed: u64) -> Generator {
        Generator {
            random: Rng::with_seed(seed),
            data: data::Data::new(seed),
            is_extended: !seed.is_multiple_of(3),
            spawns: seed % 3 == 2,
            has_classes: matches!(seed % 6, 1 | 2),
            context: Context::default(),
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.random.u32(..chances) == 0
    }

    /// Whether to use something beyond plain gpl this time.
    fn extends(&mut self, chances: u32) -> bool {
        self.is_extended && self.one_in(chances)
    }

    fn program(&mut self) -> String {
        let mut text = if self.is_extended { data::globals() } else { String::new() }
            + &self.declarations()
            + if self.has_classes { classes::DECLARATIONS } else { "" }
            + &self.scatter();
        if self.is_extended {
            text += &format!("initialization {{ {} }}\n", self.data.statements());
        }
        for event in EVENTS {
            text += &format!("{event} {}\n", self.outer_block(Context::default(), 3));
        }
        for (shape, number) in SHAPES.into_iter().flat_map(|shape| [(shape, 0), (shape, 1)]) {
            let body =
                self.outer_block(Context { parameter: Some(shape), ..Context::default() }, 2);
            text += &format!("animation {shape}_block{number}({shape} self) {body}\n");
        }
        if self.is_extended {
            TYPES
                .into_iter()
                .for_each(|ty| text += &(self.function(ty, true) + &self.function(ty, false)));
        }
        if self.has_classes {
            text += &self.classes();
        }
        text
    }

    fn declarations(&mut self) -> String {
        let mut text =
            "int window_width = 120; int window_height = 120; int mouse_x; int i; int j;\n"
                .to_owned();
        text += &format!(
            "int fixed = {}; int limit = 9; int drawn = random(9);\n",
            self.random.i32(0..30)
        );
        for ty in TYPES {
            (0..4)
                .for_each(|number| text += &format!("{ty} {ty}{number} = {};\n", self.literal(ty)));
            text += &format!("{ty} {ty}s[{}];\n", self.size());
            if self.is_extended {
                text += &format!(
                    "{ty} {ty}_list[] = {{{}}}; {ty} {ty}_grid[3][{}];\n",
                    self.literal(ty),
                    self.size()
                );
            }
        }
        for shape in SHAPES {
            text += &format!("forward animation {shape}_block0({shape} spare_{shape});\n");
            text += &format!(
                "forward animation {shape}_block1({shape});\n{shape} {shape}s[{}];\n",
                self.size()
            );
            text += &format!(
                "{shape} one_{shape}(x = fixed + drawn, animation_block = {shape}_block0);\n"
            );
            if self.is_extended {
                text += &format!(
                    "{shape} chosen_{shape} = one_{shape}; {shape} {shape}_list[] = {{one_{shape}}};\n"
                );
            }
        }
        text + if self.is_extended {
            "int fuel = 200; int spawned; int values[] = {1};\n"
        } else {
            ""
        }
    }

    fn size(&mut self) -> String {
        let size = self.pick(&[1, 3, 9, 17, 20, 40]);
        if self.one_in(12) { format!("{size} + random(3)") } else { size.to_string() }
    }

    /// Spreads the objects out, so that some collide and some do not, and sets them going.
    fn scatter(&mut self) -> String {
        let mut text = "initialization {\n".to_owned();
        for shape in SHAPES {
            let element = format!("{shape}s[i]");
            let count = self.pick(&[3, 9, 20, 40]);
            text += &format!(
                "for (i = 0; i < {count}; i++) {{ {element}.x = random(110); {element}.y = random(110);\n"
            );
            text += &format!(
                "if (random(5)) {element}.animation_block = {shape}_block{}; }}\n",
                self.random.u8(..2)
            );
        }
        text + "}\n"
    }

    /// Locals hide some of the globals, so that the same code is made for both.
    fn outer_block(&mut self, context: Context, depth: u32) -> String {
        self.context = context;
        let mut locals = String::new();
        for ty in TYPES {
            if self.extends(3) {
                locals += &format!("{ty} {ty}3 = {}; ", self.value(ty, 1));
            }
            if self.extends(8) {
                locals += &format!(
                    "{ty} {ty}_list[] = {{{}}}; {ty} {ty}s[{}]; ",
                    self.value(ty, 1),
                    self.size()
                );
            }
        }
        if self.extends(3) {
            locals += "int i; int j; ";
        }
        format!("{{ {locals}{} }}", self.block(depth))
    }

    /// The parameters hide globals too. Fuel bounds the large functions, which may call any.
    fn function(&mut self, result: Type, is_small: bool) -> String {
        let context = Context {
            parameter: Some(Shape::Circle),
            result: Some(result),
            is_small,
            ..Context::default()
        };
        let (size, body) = if is_small {
            self.context = context;
            ("small", self.statement(0))
        } else {
            let stop = format!("fuel--; if (fuel < 0) return {};", self.literal(result));
            ("large", format!("{stop} int i; int j; {}", self.outer_block(context, 2)))
        };
        let parameters = "int int0, double double0, string string0, int values[], circle self";
        format!(
            "{result} {size}_{result}({parameters}) {{ {body} return {}; }}\n",
            self.value(result, 1)
        )
    }
}
