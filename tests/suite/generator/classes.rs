//! Random objects, methods, events, scenes and waits.

use gpl_abi::value::Type;

use super::{Context, Generator, TYPES};

const CLASSES: [&str; 6] = ["Base", "Middle", "Top", "Pair[0]", "Pair[1]", "Attic.Local"];

pub const DECLARATIONS: &str = "object chosen_object = Top; int handle; int script_fuel = 60; int values_for_scripts[] = {4};\n";

impl Generator {
    pub fn classes(&mut self) -> String {
        let mut text = format!(
            "object default {{ member int own_int; member double own_double; member string own_string; {} }}\n",
            self.methods(true)
        );
        for (head, class) in
            [("Base", "none"), ("Middle", "Base"), ("Top", "Middle"), ("Pair[2]", "Base")]
        {
            text += &format!("object {head} {{ class = {class}; {} }}\n", self.object_block());
        }
        text +=
            &format!("scene Attic {{ object Local {{ class = Middle; {} }}\n", self.object_block());
        text += &format!(
            "event Base -> Middle {}\nevent enter {} }}\nscene Cellar {{ }}\n",
            self.script(None),
            self.script(None)
        );
        for header in ["Top -> Base", "default -> Pair", "default -> default"] {
            text += &format!("event {header} {}\n", self.script(None));
        }
        for ty in TYPES {
            let body = self.script(Some(ty));
            text += &format!(
                "{ty} waiting_{ty}(int int0, string string0, int values[]) {{ {body} return {}; }}\n",
                self.value(ty, 1)
            );
        }
        text + "initialization { playerObject = Middle; start waiting_int(1, \"a\", ints); enter(Attic); trigger(Top, Top); }\n"
    }

    fn object_block(&mut self) -> String {
        self.context = Context::default();
        let ty = self.pick(&TYPES);
        format!("own_{ty} = {}; {}", self.literal(ty), self.methods(false))
    }

    fn methods(&mut self, has_all: bool) -> String {
        let mut text = String::new();
        for ty in TYPES.into_iter().filter(|_| has_all || self.random.bool()).collect::<Vec<_>>() {
            self.context = Context { result: Some(ty), is_small: true, ..Context::default() };
            let ending = if !has_all && self.random.bool() {
                format!("super.work_{ty}(int0 + 1)")
            } else {
                format!("own_{ty}")
            };
            text +=
                &format!("{ty} work_{ty}(int int0) {{ {} return {ending}; }}\n", self.statement(0));
        }
        if has_all || self.random.bool() {
            text += &format!("void pause(int int0) {}\n", self.script(None));
        }
        text
    }

    /// The body of something that can wait. Fuel bounds how many of these run.
    fn script(&mut self, result: Option<Type>) -> String {
        let stop = result.map_or(String::new(), |ty| self.literal(ty));
        let body = self.outer_block(Context { result, can_wait: true, ..Context::default() }, 2);
        format!("{{ if (script_fuel < 0) return {stop}; script_fuel--; int i; int j; {body} }}")
    }

    pub fn instance(&mut self) -> &'static str {
        match self.random.u32(..4) {
            0 => "this",
            1 => "chosen_object",
            _ => self.pick(&CLASSES),
        }
    }

    pub fn class_call(&mut self, ty: Type, depth: u32) -> String {
        match self.context.can_wait && self.random.bool() {
            true => format!(
                "waiting_{ty}({}, {}, {})",
                self.int(depth),
                self.literal(Type::String),
                self.pick(&["ints", "int_list"])
            ),
            false => format!("{}.work_{ty}({})", self.instance(), self.int(depth)),
        }
    }

    pub fn class_statement(&mut self) -> String {
        let object = self.instance();
        let other = self.instance();
        let ty = self.pick(&TYPES);
        match self.random.u32(..if self.context.can_wait { 20 } else { 11 }) {
            0 => format!("{object}.class = {};", if self.one_in(6) { "none" } else { other }),
            1 => format!("if (spawned < 40) {{ spawned++; chosen_object = spawn({object}); }}"),
            2 if self.one_in(4) => format!("if (random(9) == 0) destroy({object});"),
            2 => format!("chosen_object = {object};"),
            3 => format!("print(trigger({object}, {other}) + \" \" + isa({object}, {other}));"),
            4 => format!(
                "handle = start waiting_{ty}({}, {}, values_for_scripts);",
                self.int(1),
                self.text(1)
            ),
            5 => format!("start {object}.pause({});", self.int(1)),
            6 if self.one_in(3) => "stop_script(handle);".into(),
            6 => "print(is_running(handle));".into(),
            7 => format!("if (random(4) == 0) enter({});", self.pick(&["Attic", "Cellar"])),
            8 => format!("{{ {object}: }}"),
            9 => format!("for (heir in {object}) heir.own_int++;"),
            10 => format!("print({object}.own_{ty});"),
            11..15 => "delay;".into(),
            15 | 16 => format!("delay {} % 3;", self.int(1)),
            17 => format!("delay until {} || random(2);", self.int(1)),
            _ => format!("{object}.pause({});", self.int(1)),
        }
    }
}
