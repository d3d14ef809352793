//! Seeded random programs, which must do the same natively and interpreted.
//!
//! They aim at what the optimiser rewrites: constants, globals in loops, collision scans, and blocks
//! and orders that change in the middle of a tick. Overflow and bad indexes are common on purpose.

use fastrand::Rng;
use gpl_runtime::attribute::{Attribute, Shape};
use gpl_runtime::value::Type;
use libtest_mimic::Trial;

use crate::support::*;

const DEFAULT_COUNT: u64 = 300;
const PROGRAMS_PER_TRIAL: u64 = 20;
const TYPES: [Type; 3] = [Type::Int, Type::Double, Type::String];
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
            (first..first + PROGRAMS_PER_TRIAL).for_each(check)
        })
    };
    (0..count).step_by(PROGRAMS_PER_TRIAL as usize).map(batch).collect()
}

fn check(seed: u64) {
    let program = Generator::new(seed).program();
    let folder = Folder::with_script(&program);
    folder.write("input.txt", INPUT);
    let flags = format!(
        "--frames=5 --seed={seed} --error-format=classic --input={}",
        folder.path("input.txt").display()
    );
    let flags: Vec<_> = flags.splitn(4, ' ').map(String::from).collect();
    if std::panic::catch_unwind(|| play_both_ways(&folder.path("game.gpl"), &flags, b"")).is_err() {
        let kept = format!("{}/random-{seed}.gpl", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&kept, program).unwrap();
        panic!("the program is in {kept}");
    }
}

struct Generator {
    random: Rng,
    /// The shape of the animation block's parameter, `self`.
    parameter: Option<Shape>,
    /// How many loops are open.
    loops: usize,
}

impl Generator {
    fn new(seed: u64) -> Generator {
        Generator { random: Rng::with_seed(seed), parameter: None, loops: 0 }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.random.u32(..chances) == 0
    }

    fn program(&mut self) -> String {
        let mut text = self.declarations() + &self.scatter();
        for event in EVENTS {
            text += &format!("{event} {}\n", self.block(3));
        }
        for (shape, number) in Shape::ALL.into_iter().flat_map(|shape| [(shape, 0), (shape, 1)]) {
            self.parameter = Some(shape);
            text += &format!("animation {shape}_block{number}({shape} self) {}\n", self.block(2));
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
            for number in 0..4 {
                text += &format!("{ty} {ty}{number} = {};\n", self.literal(ty));
            }
            text += &format!("{ty} {ty}s[{}];\n", self.size());
        }
        for shape in Shape::ALL {
            text += &format!("forward animation {shape}_block0({shape} spare_{shape});\n");
            text += &format!("forward animation {shape}_block1({shape});\n");
            text += &format!("{shape} {shape}s[{}];\n", self.size());
            text += &format!(
                "{shape} one_{shape}(x = fixed + drawn, animation_block = {shape}_block0);\n"
            );
        }
        text
    }

    fn size(&mut self) -> String {
        let size = self.pick(&[1, 3, 9, 17, 20, 40]);
        if self.one_in(12) { format!("{size} + random(3)") } else { size.to_string() }
    }

    /// Spreads the objects out, so that some collide and some do not, and sets them going.
    fn scatter(&mut self) -> String {
        let mut text = "initialization {\n".to_owned();
        for shape in Shape::ALL {
            let (element, count) = (format!("{shape}s[i]"), self.pick(&[3, 9, 20, 40]));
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

    fn block(&mut self, depth: u32) -> String {
        let statements: Vec<_> =
            (0..self.random.u32(1..5)).map(|_| self.statement(depth)).collect();
        format!("{{\n{}\n}}", statements.join("\n"))
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 12 } else { 19 }) {
            0 => format!("print({});", self.text(2)),
            1 if self.one_in(4) => {
                format!("if ({} && random(40) == 0) exit({});", self.int(1), self.int(1))
            }
            1 => format!("limit = {};", self.random.i32(-2..25)),
            2 => self.change_of_block(),
            3..12 => self.assignment(),
            12..14 => format!("if ({}) {}", self.int(2), self.block(depth - 1)),
            14 => format!(
                "if ({}) {} else {}",
                self.int(2),
                self.block(depth - 1),
                self.block(depth - 1)
            ),
            _ if self.loops == COUNTERS.len() => self.assignment(),
            choice => self.for_loop(depth - 1, choice % 2 == 0),
        }
    }

    fn assignment(&mut self) -> String {
        let ty = self.pick(&[Type::Int, Type::Int, Type::Int, Type::Double, Type::String]);
        let target = self.variable(ty, 2);
        match ty {
            // Strings grow by no more than a little at a time.
            Type::String if self.one_in(3) => format!("{target} += {};", self.int(1)),
            Type::String => format!("{target} = {};", self.text(2)),
            Type::Int if self.one_in(6) => format!("{target}{};", self.pick(&["++", "--"])),
            _ => format!("{target} {} {};", self.pick(&["=", "+=", "-="]), self.number(ty, 3)),
        }
    }

    fn change_of_block(&mut self) -> String {
        let shape = self.shape();
        let target = self.object(shape, 1);
        match self.random.u32(..4) {
            0 => format!("{target}.drawing_order = {};", self.random.i32(-1..2)),
            1 => format!("{target}.animation_block = {}.animation_block;", self.object(shape, 1)),
            number => format!("{target}.animation_block = {shape}_block{};", number % 2),
        }
    }

    fn for_loop(&mut self, depth: u32, is_scan: bool) -> String {
        let counter = COUNTERS[self.loops];
        let (low, high) = (
            self.pick(&["0", "0", "2", "-1"]),
            self.pick(&["8", "17", "21", "limit", "fixed", "drawn"]),
        );
        let (header, onwards) = match self.random.u32(..6) {
            0 => (format!("{counter} = {high}; {counter} >= {low}; {counter}--"), "-="),
            1 => (format!("{counter} = {high}; {low} < {counter}; {counter} -= 1"), "-="),
            2 => {
                (format!("{counter} = {low}; {counter} <= {high}; {counter} = {counter} + 1"), "+=")
            }
            3 => (format!("{counter} = {low}; {counter} < {high}; {counter} += 2"), "+="),
            _ => (format!("{counter} = {low}; {counter} < {high}; {counter}++"), "+="),
        };
        self.loops += 1;
        let mut body = self.block(depth);
        if self.one_in(5) {
            body = format!(
                "{{ {body_inside} {counter} {onwards} 3; }}",
                body_inside = &body[1..body.len() - 1]
            );
        }
        if is_scan {
            body = format!("{} {body}", self.collision_test(counter));
        }
        self.loops -= 1;
        format!("for ({header}) {body}")
    }

    fn collision_test(&mut self, counter: &str) -> String {
        let (element, shape) = (format!("{}s[{counter}]", self.shape()), self.shape());
        let (subject, operator) = (self.object(shape, 1), self.pick(&["touches", "near"]));
        match self.random.u32(..6) {
            0 => format!("if ({element} {operator} {subject})"),
            1 => format!("if ({element}.visible && {subject} {operator} {element})"),
            2 => format!("if ({}) if ({subject} {operator} {element})", self.int(1)),
            3 => format!("if ({subject} {operator} {element} && {})", self.int(1)),
            _ => format!("if ({subject} {operator} {element})"),
        }
    }

    fn shape(&mut self) -> Shape {
        let any = self.pick(&Shape::ALL);
        self.parameter.filter(|_| self.random.bool()).unwrap_or(any)
    }

    fn object(&mut self, shape: Shape, depth: u32) -> String {
        match self.random.u32(..8) {
            0..4 if self.parameter == Some(shape) => "self".into(),
            0 | 4 => format!("one_{shape}"),
            5 => format!("spare_{shape}"),
            _ => format!("{shape}s[{}]", self.index(depth)),
        }
    }

    fn index(&mut self, depth: u32) -> String {
        match self.random.u32(..8) {
            0 if depth > 0 => self.int(depth - 1),
            1 => format!("{} {} 1", self.pick(&COUNTERS), self.pick(&["+", "-"])),
            2..6 if self.loops > 0 => self.pick(&COUNTERS[..self.loops]).into(),
            _ => self.random.u32(..3).to_string(),
        }
    }

    fn variable(&mut self, ty: Type, depth: u32) -> String {
        let shape = self.shape();
        let is_usable = |attribute: &Attribute| {
            let is_spare = attribute.info().name.ends_with(['3', '4', '5']);
            attribute.info().ty == ty
                && !is_spare
                && !matches!(attribute, Attribute::AnimationBlock | Attribute::Filename)
        };
        match self.random.u32(..5) {
            0 | 1 => format!("{ty}{}", self.random.u8(..4)),
            2 => format!("{ty}s[{}]", self.index(depth)),
            _ => {
                let attribute =
                    self.pick(&shape.attributes().filter(is_usable).collect::<Vec<_>>());
                format!("{}.{}", self.object(shape, depth), attribute.info().name)
            }
        }
    }

    fn literal(&mut self, ty: Type) -> String {
        match ty {
            Type::Int if self.one_in(8) => {
                self.pick(&["2147483647", "2147483648", "65536", "(-1)"]).into()
            }
            Type::Int => self.random.u32(..12).to_string(),
            Type::Double => {
                self.pick(&["0.0", "0.5", "1.", ".1", "(-2.75)", "90.0", "12345678901.5"]).into()
            }
            Type::String => self.pick(&["\"\"", "\"a\"", "\"7\"", "\"né \""]).into(),
        }
    }

    fn number(&mut self, ty: Type, depth: u32) -> String {
        if ty == Type::Int || self.one_in(3) { self.int(depth) } else { self.double(depth) }
    }

    fn int(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 5 } else { 14 }) {
            0 | 1 => self.literal(Type::Int),
            2 => self.pick(&["i", "j", "fixed", "drawn", "mouse_x"]).into(),
            3 | 4 => self.variable(Type::Int, inner),
            5..9 => format!(
                "({} {} {})",
                self.int(inner),
                self.pick(&["+", "-", "*", "/", "%", "--"]),
                self.int(inner)
            ),
            9 | 10 => {
                let operator = self.pick(&["<", "<=", ">", ">=", "==", "!=", "&&", "||"]);
                let [left, right] = [(); 2].map(|()| self.pick(&TYPES[..2]));
                format!("({} {operator} {})", self.number(left, inner), self.number(right, inner))
            }
            11 if self.random.bool() => {
                format!("{}({})", self.pick(&["-", "abs"]), self.int(inner))
            }
            11 => format!(
                "{}({})",
                self.pick(&["!", "floor", "random"]),
                self.number(Type::Double, inner)
            ),
            12 => format!(
                "({} {} {})",
                self.text(inner),
                self.pick(&["<", "==", ">="]),
                self.text(inner)
            ),
            _ => {
                let [one, other] = [(); 2].map(|()| self.shape());
                format!(
                    "({} {} {})",
                    self.object(one, inner),
                    self.pick(&["touches", "near"]),
                    self.object(other, inner)
                )
            }
        }
    }

    fn double(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 3 } else { 8 }) {
            0 => self.literal(Type::Double),
            1 | 2 => self.variable(Type::Double, inner),
            3 => {
                let function =
                    self.pick(&["-", "abs", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan"]);
                format!("{function}({})", self.double(inner))
            }
            _ => format!(
                "({} {} {})",
                self.double(inner),
                self.pick(&["+", "-", "*", "/"]),
                self.number(Type::Double, inner)
            ),
        }
    }

    /// Holds one string variable at most, so that no string doubles in a loop.
    fn text(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 3 } else { 7 }) {
            0 => self.literal(Type::String),
            1 | 2 => self.variable(Type::String, 0),
            3 => self.number(Type::Double, depth - 1),
            4 => format!("({} + {})", self.literal(Type::String), self.text(depth - 1)),
            _ => format!("({} + {})", self.text(depth - 1), self.number(Type::Double, depth - 1)),
        }
    }
}
