//! Random code on structs, lists, dictionaries, enums and function values.
//!
//! The back ends share one lowering, so that they agree says nothing about copies and aliases. For those,
//! the same statements are run with their variables in different [`Home`]s, and have to print the same.

use fastrand::Rng;

use Sort::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Int,
    Double,
    Text,
    Mode,
    Vector,
    Cell,
    Room,
    Rule,
    Ints,
    Rows,
    Rooms,
    Stock,
    Atlas,
}

/// Each with its type, and the name of its variables.
const SORTS: [(Sort, &str, &str); 13] = [
    (Int, "int", "count"),
    (Double, "double", "share"),
    (Text, "string", "word"),
    (Mode, "Mode", "mode"),
    (Vector, "vec2", "vector"),
    (Cell, "Cell", "cell"),
    (Room, "Room", "room"),
    (Rule, "int(int)", "rule"),
    (Ints, "int[]", "numbers"),
    (Rows, "int[][]", "rows"),
    (Rooms, "Room[]", "rooms"),
    (Stock, "int[string]", "stock"),
    (Atlas, "Room[Cell]", "atlas"),
];

/// A whole, how to step into it, and the part that this gives. `#` stands for an index or a key.
const STEPS: [(Sort, &str, Sort); 14] = [
    (Vector, ".y", Double),
    (Cell, ".x", Int),
    (Cell, ".mode", Mode),
    (Room, ".name", Text),
    (Room, ".at", Cell),
    (Room, ".doors", Ints),
    (Room, ".speed", Vector),
    (Room, ".rule", Rule),
    (Room, ".loot", Stock),
    (Ints, "[#]", Int),
    (Rows, "[#]", Ints),
    (Rooms, "[#]", Room),
    (Stock, "[#]", Int),
    (Atlas, "[#]", Room),
];

/// Each `pause()` is a wait, or nothing.
const DECLARATIONS: &str = r#"import lists; import math;
enum Mode { CALM, CROSS, ASLEEP }
struct Cell { int x = 1; Mode mode; }
struct Room { string name = "new"; Cell at; int[] doors = {3}; vec2 speed; int(int) rule; int[string] loot; }
int twice(int number) { return 2 * number; }
T same<T>(T value) { pause(); return value; }
void exchange<T>(ref T one, ref T other) { T kept = one; pause(); one = other; other = kept; }
T replaced<T>(ref T place, T value) { T old = place; place = value; pause(); return old; }
int bump(ref int one, ref int other) { one++; pause(); other *= 2; return one; }
int rebuild(ref Room room, int[] doors) { if (length(doors) < 6) push(doors, room.at.x); pause(); room.at.x += length(room.doors); return length(doors); }
int thin(Room[] rooms, ref Room room) { if (length(rooms) > 1) remove(rooms, 0); pause(); room.name = "thin"; return room.at.x; }
Room widened(Room room, int[] doors) { pause(); if (length(doors) < 6) push(doors, 8); if (length(room.doors) < 6) push(room.doors, 9); return room; }
"#;

/// Where the variables lie.
#[derive(Clone, Copy, Debug)]
pub enum Home {
    Globals,
    Locals,
    Members,
    /// They are `ref` parameters, for the caller's locals or for the fields of an element.
    LentLocals,
    LentFields,
}

pub const HOMES: [Home; 5] =
    [Home::Globals, Home::Locals, Home::Members, Home::LentLocals, Home::LentFields];

/// The type and the name of each variable.
fn variables() -> impl Iterator<Item = (&'static str, String)> {
    SORTS.into_iter().flat_map(|(_, ty, name)| [0, 1].map(|number| (ty, format!("{name}{number}"))))
}

fn for_each_variable(separator: &str, text: impl Fn(&str, &str) -> String) -> String {
    variables().map(|(ty, name)| text(ty, &name)).collect::<Vec<_>>().join(separator)
}

/// What [`Data::statement`] needs, with the variables as globals.
pub fn globals() -> String {
    format!(
        "{DECLARATIONS}void pause() {{ }}\n{}\n",
        for_each_variable(" ", |ty, name| format!("{ty} {name};"))
    )
}

/// A whole program that runs the statements, and then prints every variable.
pub fn program(statements: &str, home: Home, waits: bool) -> String {
    let declared = for_each_variable(" ", |ty, name| format!("{ty} {name};"));
    let body =
        format!("{statements}\n{}", for_each_variable(" ", |_, name| format!("print({name});")));
    let lend = |owner: &str| {
        let parameters = for_each_variable(", ", |ty, name| format!("ref {ty} {name}"));
        let arguments = for_each_variable(", ", |_, name| format!("{owner}{name}"));
        format!("work({arguments}); }}\nvoid work({parameters}) {{ {body} }}")
    };
    let run = match home {
        Home::Globals => format!("{declared}\nvoid run() {{ {body} }}"),
        Home::Locals => format!("void run() {{ {declared}\n{body} }}"),
        Home::Members => {
            let members = for_each_variable(" ", |ty, name| format!("member {ty} {name};"));
            format!(
                "object Owner {{ {members} void work() {{ {body} }} }}\nvoid run() {{ Owner.work(); }}"
            )
        }
        Home::LentLocals => format!("void run() {{ {declared} {}", lend("")),
        Home::LentFields => {
            format!(
                "struct All {{ {declared} }}\nvoid run() {{ All[] all = {{All(), All()}}; {}",
                lend("all[1].")
            )
        }
    };
    let pause = if waits { "delay;" } else { "" };
    format!(
        "{DECLARATIONS}void pause() {{ {pause} }}\n{run}\ninitialization {{ start {{ run(); exit(0); }} }}\n"
    )
}

pub struct Data {
    random: Rng,
    /// The variables of the loops around the code, and whether each is a `ref`.
    items: Vec<(Sort, String, bool)>,
}

impl Data {
    pub fn new(seed: u64) -> Data {
        Data { random: Rng::with_seed(seed), items: Vec::new() }
    }

    /// Gives each variable a value, so that most indexes are good, and goes on at random.
    pub fn statements(&mut self) -> String {
        let sorts = SORTS.into_iter().flat_map(|(sort, ..)| [sort; 2]);
        let mut lines: Vec<_> = variables()
            .zip(sorts)
            .map(|((_, name), sort)| format!("{name} = {};", self.literal(sort, 1)))
            .collect();
        lines.extend((0..14).map(|_| self.statement(2)));
        lines.join("\n")
    }

    pub fn statement(&mut self, depth: u32) -> String {
        let (sort, ty, _) = SORTS[self.random.usize(..SORTS.len())];
        let (list, element) = self.pick(&[(Ints, Int), (Rows, Ints), (Rooms, Room)]);
        let (dictionary, key) = self.pick(&[(Stock, Text), (Atlas, Cell)]);
        let template = match self.random.u32(..if depth == 0 { 17 } else { 21 }) {
            0..4 => return format!("{} = {};", self.place(sort), self.value(sort, 2)),
            4 => return format!("exchange({}, {});", self.place(sort), self.place(sort)),
            5 => return format!("print({});", self.value(sort, 2)),
            6 => {
                return format!(
                    "{{ {ty} held = {}; {} print(held); }}",
                    self.value(sort, 1),
                    self.statement(0)
                );
            }
            7 => return format!("{} += {};", self.place(Vector), self.value(Vector, 1)),
            8 => return format!("{} += {};", self.place(Int), self.value(Int, 2)),
            9 => {
                let held = self.value(Ints, 1);
                return format!(
                    "{{ int[] held = {held}; {} = (number) => number + sum(held); }}",
                    self.place(Rule)
                );
            }
            10 => return format!("remove({}, {});", self.place(dictionary), self.value(key, 1)),
            11 => {
                return format!(
                    "sort({}, (one, other) => one.at.x - other.at.x);",
                    self.place(Rooms)
                );
            }
            12 => "if (length(@) < 6) insert(@, 0, #);",
            13 | 14 => "if (length(@) < 6) push(@, #);",
            15 => "if (length(@) > 1) print(pop(@));",
            16 => self.pick(&["reverse(@);", "remove_value(@, #);", "print(index_of(@, #));"]),
            17 => {
                return format!("if ({}) {{ {} }}", self.value(Int, 1), self.statement(depth - 1));
            }
            18 => {
                return self.each(
                    dictionary,
                    if dictionary == Stock { Int } else { Room },
                    depth - 1,
                );
            }
            _ => return self.each(list, element, depth - 1),
        };
        template.replace('@', &self.place(list)).replace('#', &self.value(element, 1))
    }

    fn each(&mut self, whole: Sort, element: Sort, depth: u32) -> String {
        let is_ref = self.random.bool();
        let collection = if is_ref { self.place(whole) } else { self.value(whole, 1) };
        let name = format!("item{}", self.items.len());
        let key = if matches!(whole, Stock | Atlas) { "key, " } else { "" };
        self.items.push((element, name.clone(), is_ref));
        let body = self.statement(depth) + &self.statement(0);
        self.items.pop();
        let word = if is_ref { "ref " } else { "" };
        format!("for ({key}{word}{name} in {collection}) {{ {body} print({name}); }}")
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Something that can be assigned.
    pub fn place(&mut self, sort: Sort) -> String {
        self.path(sort, true)
    }

    fn path(&mut self, sort: Sort, is_written: bool) -> String {
        let item =
            self.items.iter().rfind(|(own, _, is_ref)| *own == sort && (*is_ref || !is_written));
        if let Some((_, name, _)) = item.filter(|_| self.random.bool()) {
            return name.clone();
        }
        let steps: Vec<_> = STEPS.into_iter().filter(|(.., part)| *part == sort).collect();
        if steps.is_empty() || self.random.u32(..3) == 0 {
            return format!("{}{}", SORTS[sort as usize].2, self.random.u8(..2));
        }
        let (whole, step, _) = self.pick(&steps);
        let index = match whole {
            Stock => self.literal(Text, 0),
            Atlas => self.pick(&["Cell(0)", "Cell(1)", "cell0"]).into(),
            _ => self.pick(&["0", "0", "1", "1", "count0 & 1", "count1 % 4"]).into(),
        };
        self.path(whole, is_written) + &step.replace('#', &index)
    }

    fn value(&mut self, sort: Sort, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        let ty = SORTS[sort as usize].1;
        match self.random.u32(..if depth == 0 { 4 } else { 10 }) {
            0..3 => self.path(sort, false),
            3 | 4 => self.literal(sort, depth),
            // A list is the caller's own even as a `T`, and a function's name has no type by itself.
            5 if sort != Rule && !ty.ends_with(']') => format!("same({})", self.value(sort, inner)),
            5 | 6 => format!("replaced({}, {})", self.place(sort), self.path(sort, false)),
            7 => format!(
                "({} ? {} : {})",
                self.value(Int, inner),
                self.path(sort, false),
                self.value(sort, inner)
            ),
            _ => self.computed(sort, inner),
        }
    }

    fn computed(&mut self, sort: Sort, depth: u32) -> String {
        let other = self.pick(&SORTS).0;
        match (sort, self.random.u32(..7)) {
            (Int, 0) => format!("bump({}, {})", self.place(Int), self.place(Int)),
            (Int, 1) => format!("rebuild({}, {})", self.place(Room), self.place(Ints)),
            (Int, 2) => format!("thin({}, {})", self.place(Rooms), self.place(Room)),
            (Int, 3) => format!("({} == {})", self.path(other, false), self.value(other, depth)),
            (Int, 4) => format!("{}({})", self.path(Rule, false), self.value(Int, depth)),
            (Int, 5) => format!(
                "(length({}) + contains({}, \"a\"))",
                self.path(Atlas, false),
                self.path(Stock, false)
            ),
            (Int, _) => {
                format!("({} - {})", self.value(Int, depth + 1), self.value(Int, depth + 1))
            }
            (Vector, _) => {
                format!("({} * 0.5 - {})", self.value(Vector, depth), self.value(Vector, depth))
            }
            (Room, _) => format!("widened({}, {})", self.value(Room, depth), self.place(Ints)),
            (Ints | Rows | Rooms, _) => format!("slice({}, 0, 2)", self.path(sort, false)),
            _ => self.literal(sort, depth + 1),
        }
    }

    fn literal(&mut self, sort: Sort, depth: u32) -> String {
        let mut part =
            |sort| if depth == 0 { self.path(sort, false) } else { self.value(sort, depth - 1) };
        match sort {
            Vector => format!("vec2({}, {})", part(Double), part(Int)),
            Cell => format!("Cell({} % 3, {})", part(Int), part(Mode)),
            Room => format!(
                "Room(doors = {}, at = {}, rule = twice, loot = {})",
                part(Ints),
                part(Cell),
                part(Stock)
            ),
            Ints => format!("{{{}, {}}}", part(Int), part(Int)),
            Rows => format!("{{{}, {}}}", part(Ints), part(Ints)),
            Rooms => format!("{{{}, {}}}", part(Room), part(Room)),
            Stock => format!("{{\"a\": {}, word0: {}}}", part(Int), part(Int)),
            Atlas => format!("{{Cell(0): {}}}", part(Room)),
            Int => self.random.u32(..9).to_string(),
            Double => self.pick(&["0.5", "3.0", "(-2.25)"]).into(),
            Text => self.pick(&["\"a\"", "\"b\"", "\"né\""]).into(),
            Mode => self.pick(&["CALM", "CROSS", "Mode.ASLEEP"]).into(),
            Rule => self.pick(&["twice", "((int number) => number - 1)"]).into(),
        }
    }
}
