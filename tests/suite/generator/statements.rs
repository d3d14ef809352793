//! Random statements.

use gpl_abi::value::Type;

use super::{COUNTERS, Generator, TYPES};

impl Generator {
    pub fn block(&mut self, depth: u32) -> String {
        format!("{{\n{}\n}}", self.statements(depth))
    }

    fn statements(&mut self, depth: u32) -> String {
        (0..self.random.u32(1..5)).map(|_| self.statement(depth)).collect::<Vec<_>>().join("\n")
    }

    pub fn statement(&mut self, depth: u32) -> String {
        if self.has_classes && self.one_in(if self.context.can_wait { 3 } else { 8 }) {
            return self.class_statement();
        }
        if !self.context.is_small && self.extends(12) {
            return self.data.statement(depth.min(1));
        }
        if self.extends(4) {
            return self.added_statement(depth);
        }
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
            _ if self.context.loops == COUNTERS.len() => self.assignment(),
            choice => self.for_loop(depth - 1, choice % 2 == 0),
        }
    }

    fn added_statement(&mut self, depth: u32) -> String {
        let ty = self.pick(&TYPES);
        if self.one_in(16) {
            let name = format!("kept{}", self.random.u64(..));
            return format!(
                "{{ static {ty} {name}; print({name}); {name} = {}; }}",
                self.value(ty, 1)
            );
        }
        let shape = self.shape();
        let list =
            if ty == Type::Int && self.one_in(3) { "values".into() } else { format!("{ty}_list") };
        let objects = format!("{shape}_list");
        match self.random.u32(..if depth == 0 { 11 } else { 15 }) {
            0 | 1 => format!("if (length({list}) < 20) push({list}, {});", self.value(ty, 1)),
            2 => format!(
                "if (length({list}) < 20) insert({list}, {}, {});",
                self.index(1),
                self.value(ty, 1)
            ),
            3 if self.one_in(4) => format!("clear({list});"),
            3 => format!("remove({list}, {});", self.index(1)),
            4 => format!("chosen_{shape} = {};", self.object(shape, 1)),
            5 => format!("if (length({objects}) < 20) push({objects}, {});", self.object(shape, 1)),
            6 if self.spawns => {
                let new =
                    format!("spawn {shape}(x = {}, animation_block = {shape}_block1)", self.int(1));
                format!(
                    "if (spawned < 40) {{ spawned++; chosen_{shape} = {new}; push({objects}, chosen_{shape}); }}"
                )
            }
            6 => format!("remove({objects}, {});", self.object(shape, 1)),
            7 => format!("if (random(6) == 0) destroy({});", self.object(shape, 1)),
            8 if self.context.loops > 0 => {
                format!("if ({}) {};", self.int(1), self.pick(&["break", "continue"]))
            }
            8 => format!(
                "if ({}) return {};",
                self.int(1),
                self.context.result.map_or(String::new(), |ty| self.value(ty, 1))
            ),
            9 if !self.context.is_small => format!("{};", self.call(ty, 1)),
            9 | 10 => format!(
                "{} {} {};",
                self.variable(Type::Int, 1),
                self.pick(&["*=", "/=", "%=", "&=", "|=", "<<="]),
                self.int(2)
            ),
            11 => {
                let [first, second, last] = [(); 3].map(|()| self.statements(depth - 1));
                format!(
                    "switch ({} % 4) {{ case 0, -1: {first}\ncase 2: {second}\ndefault: {last} }}",
                    self.int(1)
                )
            }
            _ if self.context.loops == COUNTERS.len() => self.assignment(),
            choice => self.added_loop(choice, depth - 1),
        }
    }

    fn added_loop(&mut self, choice: u32, depth: u32) -> String {
        let ty = self.pick(&TYPES);
        let shape = self.shape();
        self.context.loops += 1;
        let test = self.int(1);
        let body = self.block(depth);
        let other = self.object(shape, 1);
        self.context.loops -= 1;
        match choice {
            12 => {
                format!("{{ int rounds = 0; while (rounds < 4 && {test}) {{ rounds++; {body} }} }}")
            }
            13 => format!(
                "for (item in {ty}{}) {{ {ty}1 = item; {body} }}",
                self.pick(&["s", "_list"])
            ),
            _ => format!(
                "for (item in {shape}{}) if (item touches {other}) {{ item.x++; {body} }}",
                self.pick(&["s", "_list"])
            ),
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
            _ => format!("{target} {} {};", self.pick(&["=", "+=", "-="]), self.value(ty, 3)),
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
        let counter = COUNTERS[self.context.loops];
        let low = self.pick(&["0", "0", "2", "-1"]);
        let high = self.pick(&["8", "17", "21", "limit", "fixed", "drawn"]);
        let (header, onwards) = match self.random.u32(..6) {
            0 => (format!("{counter} = {high}; {counter} >= {low}; {counter}--"), "-="),
            1 => (format!("{counter} = {high}; {low} < {counter}; {counter} -= 1"), "-="),
            2 => {
                (format!("{counter} = {low}; {counter} <= {high}; {counter} = {counter} + 1"), "+=")
            }
            3 => (format!("{counter} = {low}; {counter} < {high}; {counter} += 2"), "+="),
            _ => (format!("{counter} = {low}; {counter} < {high}; {counter}++"), "+="),
        };
        self.context.loops += 1;
        let skip = if self.one_in(5) { format!("{counter} {onwards} 3;") } else { String::new() };
        let test = if is_scan { self.collision_test(counter) } else { String::new() };
        let body = self.statements(depth);
        self.context.loops -= 1;
        format!("for ({header}) {test} {{\n{body} {skip}\n}}")
    }

    fn collision_test(&mut self, counter: &str) -> String {
        let element = format!("{}s[{counter}]", self.shape());
        let shape = self.shape();
        let subject = self.object(shape, 1);
        let operator = self.pick(&["touches", "near"]);
        match self.random.u32(..6) {
            0 => format!("if ({element} {operator} {subject})"),
            1 => format!("if ({element}.visible && {subject} {operator} {element})"),
            2 => format!("if ({}) if ({subject} {operator} {element})", self.int(1)),
            3 => format!("if ({subject} {operator} {element} && {})", self.int(1)),
            _ => format!("if ({subject} {operator} {element})"),
        }
    }
}
