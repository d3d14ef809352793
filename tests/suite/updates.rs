//! What becomes of a save when the game is edited: its scripts, its initial values and its names.

use libtest_mimic::Trial;

use crate::saves::with_checksum;
use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("updates":
            a_script_goes_on_through_edits,
            a_script_sees_its_arrays_as_they_are_now,
            a_script_that_cannot_go_on_goes_back_to_before_its_click,
            going_back_outlasts_another_save,
            a_script_that_a_tick_began_runs_again_from_its_start,
            a_background_script_starts_again_and_nothing_goes_back,
            a_script_that_has_had_no_turn_is_saved,
            untouched_constants_take_the_update,
            what_play_or_chance_has_set_is_kept,
            a_room_and_its_objects_take_the_update,
            names_are_followed_through_case_type_and_renaming,
            namesakes_in_two_folders_stay_apart,
    structs_enums_and_functions_are_saved_by_name,
            a_static_local_is_saved_by_its_block_and_name,
            a_line_that_was_said_once_stays_said_when_it_is_reworded,
            forged_frames_are_refused_or_harmless,
            an_overlong_string_is_refused,
        )
}

/// A game that has been saved after some ticks.
struct Saved {
    folder: Folder,
    script: String,
    ticks: u32,
}

impl Saved {
    fn new(script: &str, input: &str, ticks: u32) -> Saved {
        let script = format!("import saves; string game_name = \"game\"; {script}");
        let saved = Saved { folder: Folder::with_script(&script), script, ticks };
        saved.folder.write("input.txt", input);
        saved.save("");
        saved
    }

    fn save(&self, flags: &str) {
        let flags = format!(
            "--headless --seed=1 --input=input.txt --frames={} --save=middle {flags}",
            self.ticks
        );
        self.folder.run(self.folder.build(), &flags).succeeded();
    }

    /// What it prints in another 400 ticks, after some replacements in its source.
    #[track_caller]
    fn after(&self, edits: &[(&str, &str)]) -> Vec<String> {
        let mut script = self.script.clone();
        for (old, new) in edits {
            assert!(script.contains(old), "{old}");
            script = script.replace(old, new);
        }
        self.folder.write("game.gpl", script);
        let flags = [
            format!("--restore={}", self.folder.path("middle").display()),
            format!("--frames={}", self.ticks + 400),
        ];
        let output = play_both_ways(&self.folder.path("game.gpl"), &flags, b"").output.succeeded();
        output.printed().into_iter().map(String::from).collect()
    }
}

const TELL: &str = "on restored { print(`lost {lost_scripts()} back {went_back()}`); }";

fn a_script_goes_on_through_edits() {
    let saved = Saved::new(
        &format!(
            r#"import adventure; object Hero; object Cat; void helper() {{ }}
            void tale(object pet, int unused) {{
                int steps = 3; Hero: "One." helper(); steps++; "Two is the line." print(pet.name + steps); "Three."
            }}
            initialization {{ start tale(Cat, 9); }} {TELL}"#
        ),
        "",
        70,
    );
    for edit in [
        ("Two is the line.", "Quite another."),
        ("\"One.\"", "\"Nought.\" delay 3; \"One.\""),
        ("\"One.\"", ""),
        ("\"Three.\"", "int later = 2; \"Three.\" delay later;"),
        ("int steps = 3;", "int first = 7; print(first); int steps = 100;"),
        ("helper() { }", "helper() { delay; }"),
        ("steps", "Steps"),
        ("object Hero;", "object Dog; int more[4]; object Hero;"),
    ] {
        assert_eq!(saved.after(&[edit]), ["lost 0 back 0", "Cat4"], "{edit:?}");
    }
    assert_eq!(saved.after(&[("+ steps", "+ unused")]), ["lost 0 back 0", "Cat9"]);
}

fn structs_enums_and_functions_are_saved_by_name() {
    let saved = Saved::new(
        r#"enum Mood { CALM, CROSS } struct Pet { int age; Mood mood; string[] tricks; int() rank; }
        Pet[string] pets; object Ada { member Pet[] own; }
        int first() { return 1; } int second() { return 2; }
        string about(Pet pet) { return `{pet.age} {pet.mood} {pet.tricks} {pet.rank()}`; }
        void groom(ref Pet pet) { Pet before = pet; delay 5; pet.age++; print(about(before)); }
        initialization {
            int bonus = random(1) + 7;
            pets["Rex"] = Pet(age = 3, mood = CROSS, tricks = {"sit"}, rank = second);
            push(Ada.own, Pet(age = 9, rank = () => bonus));
            start groom(pets["Rex"]);
        }
        termination { print(about(pets["Rex"]) + ", " + about(Ada.own[0])); }"#,
        "",
        2,
    );
    let expected = [r#"3 CROSS {"sit"} 2"#, r#"4 CROSS {"sit"} 2, 9 CALM {} 7"#];
    for edit in [
        ("int age; Mood mood;", "Mood mood; double weight = 2; int age;"),
        ("int age;", "double age;"),
        ("CALM, CROSS", "CALM, ASLEEP, CROSS"),
        ("int bonus =", "int() spare = first; spare = () => 0; int bonus ="),
        ("() => bonus", "() => bonus + 0"),
        ("Pet", "Animal"),
    ] {
        let edits = [edit, ("pet.age++", "pet.age += 1")];
        assert_eq!(saved.after(&edits), expected, "{edit:?}");
    }
    let added = [("int() rank;", "int() rank; int legs = 4;"), ("{pet.rank()}", "{pet.legs}")];
    assert_eq!(saved.after(&added), [r#"3 CROSS {"sit"} 4"#, r#"4 CROSS {"sit"} 4, 9 CALM {} 4"#]);
}

fn a_script_sees_its_arrays_as_they_are_now() {
    let saved = Saved::new(
        "const int ROWS = 30; const int SIZE = 3; int unheld[90]; int grid[ROWS][2]; circle balls[4];
        void show(int cells[][], circle shapes[]) { delay 5; print(`{length(cells)}x{length(cells[0])} {cells[1][1]} {length(shapes)}`); }
        void run() { int own[2][SIZE]; own[1][1] = 8; show(grid, balls); show(own, balls); }
        initialization { grid[1][1] = random(1) + 7; unheld[0]++; start run(); }",
        "",
        2,
    );
    assert_eq!(saved.after(&[("[90]", "[9]")]), ["30x2 7 4", "2x3 8 4"]);
    assert_eq!(
        saved.after(&[("= 30", "= 2"), ("SIZE = 3", "SIZE = 2"), ("[4]", "[1]")]),
        ["2x2 7 1", "2x2 8 1"]
    );
    assert_eq!(
        saved.after(&[("[ROWS][2]", "[ROWS][9]"), ("SIZE = 3", "SIZE = 50"), ("[4]", "[6]")]),
        ["30x9 7 6", "2x50 8 6"]
    );
}

const TRADE: &str = r#"import adventure; import inventory; import graphics;
    object Use; object Bait; object Lamp; int presses;
    object Pond { setPosition(100, 100); setClickArea(-20, -20, 20, 20); }
    event Use -> Pond { removeItem(Bait); "Supper." addItem(Lamp); }
    initialization { selectedObject = Use; addItem(Bait); }
    on space { presses++; }
    termination { print(`bait {hasItem(Bait)} lamp {hasItem(Lamp)} presses {presses} busy {isBusy()}`); }"#;
const TRADE_INPUT: &str = "4 key space\n5 click 100 100\n7 key space";

fn a_script_that_cannot_go_on_goes_back_to_before_its_click() {
    let saved = Saved::new(&format!("{TRADE}{TELL}"), TRADE_INPUT, 10);
    assert_eq!(saved.after(&[]), ["lost 0 back 0", "bait 0 lamp 1 presses 2 busy 0"]);
    for edit in [
        ("\"Supper.\" addItem(Lamp);", "object prize = Lamp; \"Supper.\" addItem(prize);"),
        ("\"Supper.\"", "delay 9;"),
        ("Use -> Pond", "default -> Pond"),
    ] {
        assert_eq!(
            saved.after(&[edit]),
            ["lost 1 back 1", "bait 1 lamp 0 presses 1 busy 0"],
            "{edit:?}"
        );
    }
}

fn going_back_outlasts_another_save() {
    let mut saved = Saved::new(TRADE, TRADE_INPUT, 10);
    saved.ticks = 20;
    saved.folder.write("game.gpl", saved.script.replace("Supper.", "Dinner."));
    saved.save("--restore=middle");
    assert_eq!(saved.after(&[("\"Supper.\"", "delay 9;")]), ["bait 1 lamp 0 presses 1 busy 0"]);
}

fn a_script_that_a_tick_began_runs_again_from_its_start() {
    let saved = Saved::new(
        "import graphics; int coins = 9; int cakes; void buy() { coins -= 5; delay 20; cakes++; }
        on tick { if (ticks() == 6) start buy(); } termination { print(`{coins} {cakes}`); }",
        "",
        10,
    );
    assert_eq!(
        saved.after(&[("delay 20; cakes++;", "int count = 2; delay 20; cakes += count;")]),
        ["4 2"]
    );
}

fn a_background_script_starts_again_and_nothing_goes_back() {
    let script = |condition: &str| {
        format!(
            "int presses; int rounds; void nod() {{ delay; }} on space {{ presses++; start nod(); }}
            void idle() {{ while ({condition}) {{ delay 100; rounds++; }} }}
            initialization {{ start idle(); }} termination {{ print(`{{presses}} {{rounds}}`); }} {TELL}"
        )
    };
    let edit = ("delay 100; rounds++;", "int step = 10; delay 100; rounds += step;");
    assert_eq!(
        Saved::new(&script("true"), "2 key space", 90).after(&[edit]),
        ["lost 1 back 0", "1 40"]
    );
    // This one could end, but the player has long since turned to other things.
    let presses: String = (1..=40).map(|tick| format!("{} key space\n", 2 * tick)).collect();
    assert_eq!(
        Saved::new(&script("rounds < 99"), &presses, 90).after(&[edit]),
        ["lost 1 back 0", "40 40"]
    );
}

fn a_script_that_has_had_no_turn_is_saved() {
    let saved = Saved::new(
        "int grid[2][3]; int has_begun; object Bell { void ring(int times) { delay; print(times); } }
        void at_once(string word, int cells[][]) { print(word + length(cells[0])); }
        void later(int count) { delay 3; print(count); }
        on tick { if (!has_begun) { has_begun = true; start at_once(\"now\", grid); start later(5); start Bell.ring(2); exit(0); } }",
        "",
        3,
    );
    assert_eq!(saved.after(&[("[2][3]", "[2][4]")]), ["now4", "2", "5"]);
}

fn untouched_constants_take_the_update() {
    let saved = Saved::new(
        r#"int speed = 1; int lives; int prices[2] = {1, 1}; string words[] = {"a"}; circle ball(x = random(99), radius = 1);
        object Orc { member int health = 1; member int luck = random(1); } object pet = none; object hurt = none;
        initialization { lives = 1; pet = spawn(Orc); hurt = spawn(Orc); hurt.health = 0; }
        on f1 { speed++; lives++; }
        termination { print(`{speed} {lives} {prices[1]} {length(words)} {ball.w} {Orc.health} {pet.health} {hurt.health} {ball.x}`); }"#,
        "",
        2,
    );
    let edits = [
        ("= 1;", "= 2;"),
        ("1}", "2}"),
        ("\"a\"", "\"a\", \"b\""),
        ("= 1)", "= 2)"),
        ("(99)", "(7)"),
    ];
    assert_eq!(saved.after(&[]), ["1 1 1 1 2 1 1 0 28"]);
    assert_eq!(saved.after(&edits), ["2 1 2 2 4 2 2 0 28"]);
}

fn what_play_or_chance_has_set_is_kept() {
    let saved = Saved::new(
        "import storage; int volume = 5; int coin = random(1); int best = stored(\"best\", 0); int cave[2]; int side;
        int dig() { side = random(1); cave[1] = random(1); return 0; } int dug = dig();
        rectangle hero(x = 1, y = 1); object Imp { member int mood = random(1); }
        on f1 { volume++; hero.x++; } on f2 { volume--; }
        termination { print(`{volume} {coin} {best} {cave[1]} {side} {Imp.mood} {hero.x},{hero.y}`); }",
        "1 key f1\n2 key f2",
        3,
    );
    let edits =
        [("= 5", "= 9"), ("random(1)", "random(1) + 4"), ("\", 0)", "\", 4)"), ("y = 1", "y = 4")];
    assert_eq!(saved.after(&edits), ["5 0 0 0 0 0 2,1"]);
}

fn a_room_and_its_objects_take_the_update() {
    let script = r#"import adventure; import rooms; import routes;
        const int FLOOR[] = {0, 0, 50, 0, 50, 50, 0, 50}; const int PIT[] = {1, 1, 9, 1, 9, 9, 1, 9}; int visits;
        scene Hall { object Key { caption = "teh key"; setPosition(10, 10); } event enter { visits++; setFloor(FLOOR); } }
        scene Yard { object Gate { caption = "gate"; } }
        initialization { enter(Hall); } on f1 { addHole(PIT); }
        termination { print(`{Hall.Key.caption} {Hall.Key.x} {isWalkable(70, 20)} {isWalkable(5, 5)} {visits}`); }"#;
    let edits =
        [("teh", "the"), ("(10, 10)", "(20, 10)"), ("50, 0, 50, 50,", "90, 0, 95, 25, 90, 50,")];
    assert_eq!(Saved::new(script, "", 3).after(&edits), ["the key 20 1 1 1"]);
    assert_eq!(Saved::new(script, "2 key f1", 3).after(&edits), ["the key 20 0 0 1"]);
}

fn names_are_followed_through_case_type_and_renaming() {
    let saved = Saved::new(
        "int score; double fuel; int place; scene Hall { int visits; } object pet = none; circle ball = none;
        object Orc { member int health = 3; int roar() { return health; } } animation spin(circle self) { self.y++; }
        on f1 { score += 7; fuel += 2; enter(Hall); Hall.visits++; place = Hall; }
        initialization { pet = spawn(Orc); pet.health++; ball = spawn circle(animation_block = spin); }
        termination { print(`{score} {fuel} {Hall.visits} {place == Hall && current_scene() == Hall} {ball.y}`);
            print(pet == none ? \"gone\" : pet.name + pet.roar()); }",
        "1 key f1",
        2,
    );
    let edits = [
        ("score", "SCORE"),
        ("double fuel", "int fuel"),
        ("Hall", "HALL"),
        ("health", "Health"),
        ("spin", "turn"),
    ];
    assert_eq!(saved.after(&edits), ["7 2 1 1 402", "Orc4"]);
    assert_eq!(saved.after(&[("Orc", "Goblin")])[1], "Goblin4");
    assert_eq!(saved.after(&[("Orc", "Troll"), ("= 3", "= 30")])[1], "gone");
}

fn namesakes_in_two_folders_stay_apart() {
    let main = |imports: &str| {
        format!(
            "import graphics; {imports} pixmap shown; initialization {{ shown.image = hall_picture(); }} termination {{ print(shown.w); }}"
        )
    };
    let folder = Folder::with_script(main("import \"hall/room.gpl\"; import \"yard/room.gpl\";"));
    for (name, size) in [("hall", 3), ("yard", 5)] {
        let room = format!(
            "int visits; int {name}_picture() {{ return bg_image; }} on f1 {{ visits += {size}; }}"
        );
        folder.write(
            &format!("{name}/room.gpl"),
            room + &format!("termination {{ print(\"{name}\" + visits); }}"),
        );
        image::RgbImage::new(size, size).save(folder.path(format!("{name}/bg.image.png"))).unwrap();
    }
    folder.write("input.txt", "1 key f1");
    folder.run(folder.build(), "--headless --frames=2 --input=input.txt --save=middle").succeeded();
    folder.write("game.gpl", main("import \"yard/room.gpl\"; import \"hall/room.gpl\";"));
    let output = folder.run(folder.build(), "--headless --frames=3 --restore=middle").succeeded();
    assert_eq!(output.printed(), ["yard5", "hall3", "3"]);
}

fn a_line_that_was_said_once_stays_said_when_it_is_reworded() {
    let saved = Saved::new(
        r#"import adventure; import conversations; object Guard;
        void greet() { offerOnce(1, "Who are yuo?"); offer(2, "Bye."); choose(Guard); }
        void haggle() { offerOnce(1, "How much?"); offer(2, "Bye."); choose(Guard); }
        void both() { greet(); haggle(); }
        initialization { start greet(); } on restored { start both(); }
        on tick { if (length(choices)) { print(choices[0]); pickChoice(0); } }"#,
        "",
        9,
    );
    assert_eq!(saved.after(&[]), ["Bye.", "How much?"]);
    assert_eq!(saved.after(&[("yuo", "you")])[0], "Bye.");
}

/// Every byte is changed in turn, in a save whose script holds each kind of local that the code trusts.
fn forged_frames_are_refused_or_harmless() {
    let saved = Saved::new(
        "int grid[3][2]; circle balls[3]; animation one(circle self) { } animation two(circle self) { }
        int slow(int cells[][]) { delay 2; return cells[length(cells) - 1][length(cells[0]) - 1]; }
        void run(int rows) { int own[rows][2];
            for (ball in balls) { spawn circle(animation_block = ball.x ? one : two, x = slow(own)); ball.x = slow(grid); } }
        on tick { if (!grid[0][0]) { grid[0][0] = 1; start run(2); start slow(grid); } }"
            ,
        "",
        2,
    );
    let good = saved.folder.read("middle");
    let start = good.windows(3).position(|bytes| bytes == b"run").unwrap();
    for position in start..good.len().min(start + 260) {
        for change in [1, 0x7e] {
            let mut bytes = good.clone();
            bytes[position] = bytes[position].wrapping_add(change);
            saved.folder.write("forged", with_checksum(bytes));
            let native = saved
                .folder
                .run(saved.folder.path("game"), "--headless --frames=12 --restore=forged");
            let interpreted = saved.folder.gplc("interpret game.gpl --frames=12 --restore=forged");
            assert!(
                !interpreted.stderr.contains("panicked"),
                "byte {position}: {}",
                interpreted.stderr
            );
            assert_eq!(native.status, interpreted.status, "byte {position}: {}", native.stderr);
        }
    }
}

fn an_overlong_string_is_refused() {
    let saved =
        Saved::new("string word; initialization { word = \"needle\"; word += \"!\"; }", "", 1);
    let good = saved.folder.read("middle");
    let start = good.windows(8).position(|bytes| bytes == b"\x07needle!").unwrap();
    // The length is 2^25, seven bits at a time.
    let forged =
        [&good[..start], &[0x80, 0x80, 0x80, 0x10], &vec![b'x'; 1 << 25], &good[start + 8..]]
            .concat();
    saved.folder.write("forged", with_checksum(forged));
    saved
        .folder
        .run(saved.folder.path("game"), "--headless --frames=2 --restore=forged")
        .failed_with(1, "it is damaged");
}

fn a_static_local_is_saved_by_its_block_and_name() {
    let script =
        "int ids() { static int count = 100; static int step = 1; count += step; return count; }
        on tick { static int count; static int seen[]; count++; if (count < 5) push(seen, ids());
            if (count == 6) print(`{length(seen)} {seen[0]} {seen[3]}`); }";
    let saved = Saved::new(script, "", 2);
    assert_eq!(saved.after(&[]), ["4 101 104"]);
    assert_eq!(
        saved.after(&[
            ("step = 1", "step = 10"),
            ("static int count;", "static int _new = 7; static int count;")
        ]),
        ["4 101 122"]
    );
}
