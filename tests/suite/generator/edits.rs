//! Saves a random program at a random tick, edits it at random, and restores the save into that.
//!
//! The interpreter checks every access, so a restore that misleads the code shows as a panic there, or as
//! a difference from native code.

use fastrand::Rng;
use libtest_mimic::Trial;

use super::{Generator, INPUT, PROGRAMS_PER_TRIAL};
use crate::support::*;

const DEFAULT_COUNT: u64 = 200;

/// Scripts that hold each kind of local that the code trusts, and use it after a wait.
const HOLDERS: &str = "
int wide_grid[6][5]; const string const_grid[4][3] = {{\"a\", \"b\"}, {\"c\"}}; circle circle_grid[3][4];
void visit(int cells[][], const string words[][], circle shapes[][]) { for (int round = 0; round < 6; round++) { delay;
for (int row = 0; row < length(cells); row++) cells[row][length(cells[0]) - 1] += row + round;
print(cells[length(cells) - 1][0] + words[length(words) - 1][length(words[0]) - 1] + shapes[length(shapes) - 1][1].x);
} }
void hold(int size) { int own_grid[size][3]; string own_array[4]; own_array[3] = \"kept\";
for (each in circle_grid) { each.x += 1; if (each.x % 3 == 0) delay; }
visit(own_grid, const_grid, circle_grid);
print(own_array[length(own_array) - 1]);
}
void hold_globals() {
visit(wide_grid, const_grid, circle_grid);
}
void hold_each() { for (each in rectangles) { delay; each.x++; print(each.x); } }
void hold_data(ref Room lent, Room[Cell] atlas) { Room own = rooms0[0]; Room fixed_rooms[2][2];
for (cell, ref room in atlas) { delay; exchange(room, own); push(lent.doors, own.rule(cell.x)); }
for (ref room in fixed_rooms) { delay; room = lent; } print(`{own} {fixed_rooms[1][1]}`); }
initialization { start hold(2 + random(3)); start hold_globals(); start hold_each(); start hold_data(rooms1[1], atlas0); }
on space { start hold(4); start hold_globals(); }
";

pub fn trials() -> Vec<Trial> {
    let count = std::env::var("RANDOM_EDITS").map_or(DEFAULT_COUNT, |count| count.parse().unwrap());
    let batch = |first: u64| {
        trial(format!("edited/{first}"), move || {
            (first..first + PROGRAMS_PER_TRIAL).for_each(check)
        })
    };
    (0..count).step_by(PROGRAMS_PER_TRIAL as usize).map(batch).collect()
}

fn check(seed: u64) {
    let mut random = Rng::with_seed(seed);
    // These are the seeds whose programs have classes and scripts.
    let program = Generator::new(6 * seed + 1 + seed % 2).program() + HOLDERS;
    let folder = Folder::with_script(&program);
    folder.write("input.txt", INPUT);
    let flags = format!("--seed={seed} --input={}", folder.path("input.txt").display());
    folder.gplc(&format!("interpret game.gpl {flags} --frames={} --save=middle", random.u32(..7)));
    let edited = loop {
        let edited =
            (0..random.u32(1..4)).fold(program.clone(), |text, _| edit(&text, &mut random));
        folder.write("game.gpl", &edited);
        if folder.gplc("check game.gpl").status == 0 {
            break edited;
        }
    };
    let flags = format!("{flags} --frames=12 --restore={}", folder.path("middle").display());
    let flags: Vec<_> = flags.split(' ').map(String::from).collect();
    let play = || {
        let errors = play_both_ways(&folder.path("game.gpl"), &flags, b"").output.stderr;
        assert!(!errors.contains("cannot restore") && !errors.contains("panicked"), "{errors}");
    };
    if std::panic::catch_unwind(play).is_err() {
        let kept = format!("{}/edited-{seed}", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(format!("{kept}-before.gpl"), program).unwrap();
        std::fs::write(format!("{kept}-after.gpl"), edited).unwrap();
        panic!("the programs are in {kept}-*.gpl");
    }
}

/// The result need not compile.
fn edit(text: &str, random: &mut Rng) -> String {
    let size = random.u32(1..12);
    let mut replace_one = |old: &str, new: &str| {
        let places: Vec<_> = text.match_indices(old).collect();
        let Some((start, _)) = random.choice(places) else { return text.to_owned() };
        format!("{}{new}{}", &text[..start], &text[start + old.len()..])
    };
    let single_edits = [
        replace_one("[6][5]", &format!("[{size}][{}]", 12 - size)),
        replace_one("const_grid[4][3]", &format!("const_grid[{}][{}]", size + 1, size / 2 + 2)),
        replace_one(
            "circle_grid[3][4]",
            &format!("circle_grid[{}][{}]", size % 5 + 1, size / 2 + 1),
        ),
        replace_one("[size][3]", &format!("[size][{size}]")),
        replace_one("own_array[4]", &format!("own_array[{size}]")),
        replace_one("rectangle rectangles[", &format!("rectangle rectangles[{size} + 0 * ")),
        replace_one("int ints[", &format!("int ints[{size} + 0 * ")),
        replace_one("int_list[] = {", "int_list[] = {7, "),
        replace_one("delay;", "delay; delay 2;"),
        replace_one("delay;", "{ }"),
        replace_one("delay;", "{ int added = 5; delay; print(added); }"),
        replace_one("script_fuel--;", "script_fuel--; delay;"),
        replace_one("\"kept\"", "\"reworded\""),
        replace_one("visit(wide_grid,", "int other[2][2]; visit(other,"),
        replace_one("object Base", "object Extra[3]; circle more[9]; object Base"),
        replace_one("double double1 =", "string double1 ="),
        replace_one("int x = 1; Mode mode;", "Mode mode; string[] added; int x = 1;"),
        replace_one("CALM, CROSS, ASLEEP", "ASLEEP, NEW, CROSS, CALM"),
        replace_one(
            "vec2 speed; int(int) rule;",
            "int(int) rule; Cell[] path = {Cell()}; vec2 speed;",
        ),
        replace_one("int twice(", "int(int) spare = (number) => 0; int twice("),
        replace_one("Room own = rooms0[0];", "Room[] more = rooms0; Room own = rooms0[0];"),
    ];
    let renamings = [
        ("Middle", "Centre"),
        ("Attic", "ATTIC"),
        ("wide_grid", "broad_grid"),
        ("circle_block1", "spin"),
        ("int0", "first"),
        ("own_grid", "mine"),
        ("doors", "exits"),
        ("ASLEEP", "AWAKE"),
        ("Pair[2]", "Pair[3]"),
    ];
    let mut edits = Vec::from(single_edits);
    edits.extend(renamings.map(|(old, new)| text.replace(old, new)));
    random.choice(edits).unwrap()
}
