//! Structs, lists and dictionaries between runs, and at their limits. `tests/scripts/data` has the rest.

use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("data":
        a_stored_global_lasts_and_follows_its_fields,
        a_stored_global_takes_over_from_store,
        a_restore_leaves_a_stored_global_alone,
        a_recording_holds_the_date,
        a_large_data_file_is_refused,
        a_struct_that_doubles_is_refused,
        functions_that_wrap_one_another_are_stopped,
    )
}

const NAMED: &str = "import saves; import storage; string game_name = \"Tally\";";

/// What a script prints, with the folder's stored values.
fn run(folder: &Folder, script: &str) -> Vec<String> {
    folder.write("game.gpl", format!("{NAMED}{script}"));
    let output = folder.run(folder.build(), "--headless --frames 3 --data-dir data").succeeded();
    output.printed().into_iter().map(String::from).collect()
}

fn a_stored_global_lasts_and_follows_its_fields() {
    let folder = Folder::new();
    let first = r#"enum Fate { SLAIN, FLED } struct Score { int points; Fate fate; int dropped; }
        stored Score[][string] best; initialization { push(best["é"], Score(length(best["é"]), FLED)); }"#;
    run(&folder, first);
    run(&folder, first);
    let second = r#"enum Fate { FLED, LOST } struct Score { Fate fate = LOST; string by = "?"; double points; }
        stored Score[][string] best; initialization { print(best); }"#;
    assert_eq!(
        run(&folder, second),
        [
            r#"{"é": {Score(fate = FLED, by = "?", points = 0), Score(fate = FLED, by = "?", points = 1)}}"#
        ]
    );
}

fn a_stored_global_takes_over_from_store() {
    let folder = Folder::new();
    run(&folder, r#"initialization { store("best", 12); store("name", "007"); }"#);
    let globals = "stored int best; stored string name; stored double volume = 0.5;";
    let script = format!(
        "{globals} initialization {{ best++; print(`{{best}} {{name}} {{volume}}`); exit(0); }}"
    );
    assert_eq!(run(&folder, &script), ["13 007 0.5"]);
    assert_eq!(run(&folder, r#"initialization { print(stored("best", 0)); }"#), ["13"]);
}

fn a_restore_leaves_a_stored_global_alone() {
    let folder = Folder::new();
    let globals = "stored int best; unsaved int volume = 3; int score;";
    let report = "on restored { print(`{best} {volume} {score}`); }";
    let play = "initialization { best = 1; volume = 1; score = 1; save(1); }
        on saved { best = 2; volume = 2; score = 2; restore(1); }";
    assert_eq!(run(&folder, &format!("{globals}{play}{report}")), ["2 2 1"]);
    assert_eq!(
        run(&folder, &format!("{globals} initialization {{ score = 5; restore(1); }} {report}")),
        ["2 3 1"]
    );
}

fn a_recording_holds_the_date() {
    let folder = Folder::with_script("import math; initialization { print(today()); }");
    let play = |flags: &str| {
        folder.gplc(&format!("run game.gpl --headless --frames 1 {flags}")).succeeded()
    };
    let now = play("--record played.input").printed()[0].to_owned();
    let recording = String::from_utf8(folder.read("played.input")).unwrap();
    let line = format!("date {}-{}-{}", &now[..4], &now[4..6], &now[6..]);
    assert!(recording.contains(&line), "{recording}");
    folder.write("played.input", recording.replace(&line, "date 2024-02-29"));
    assert_eq!(play("--input played.input").printed(), ["20240229"]);
}

fn a_large_data_file_is_refused() {
    let folder =
        Folder::with_script("const int[][] CELLS = cells_data; initialization { print(CELLS); }");
    folder.write("cells.data.csv", "1".to_owned() + &" ".repeat((16 << 20) - 1));
    assert_eq!(folder.play().output.printed(), ["{{1}}"]);
    folder.write("cells.data.csv", " ".repeat((16 << 20) + 1));
    folder.gplc("check game.gpl").failed_with(1, "16 MB");
    folder.write("game.gpl", "const int[][] CELLS = deep_data;");
    folder.write("deep.data.json", "[".repeat(1 << 20));
    folder.gplc("check game.gpl").failed_with(1, "not valid JSON");
}

fn a_struct_that_doubles_is_refused() {
    let level = |number: u32| format!("struct S{} {{ S{number} a; S{number} b; }}\n", number + 1);
    let script = |levels| {
        format!(
            "struct S0 {{ int a; }}\n{}S{levels} all; initialization {{ print(all == all); }}",
            (0..levels).map(level).collect::<String>()
        )
    };
    assert_eq!(Folder::with_script(script(9)).play().output.printed(), ["1"]);
    Folder::with_script(script(200)).gplc("check game.gpl").failed_with(1, "too large");
}

fn functions_that_wrap_one_another_are_stopped() {
    let script = |count| {
        format!(
            "initialization {{ int() count = () => 0;
            for (int i = 0; i < {count}; i++) {{ int() inner = count; count = () => inner() + 1; }} print(count()); }}"
        )
    };
    assert_eq!(Folder::with_script(script(50)).play().output.printed(), ["50"]);
    Folder::with_script(script(100_000)).play().output.failed_with(1, "64");
}
