//! Values that last between runs, and the file that holds them.

use std::fs;

use libtest_mimic::Trial;

use crate::support::*;

const COUNTER: &str = "import storage; string game_name = \"Tally\";
    int runs = stored(\"runs\", 0) + 1; initialization { store(\"runs\", runs); print(runs); }";
const FLAGS: &str = "--headless --frames 1 --data-dir data";

pub fn trials() -> Vec<Trial> {
    trials!("storage":
        values_last_between_runs, a_headless_run_leaves_real_data_alone, version_1_opens,
        a_newer_file_is_left_alone, a_damaged_file_is_kept_aside, a_name_cannot_leave_the_folder,
        a_failed_write_is_reported, an_unnamed_game_is_warned, copies_keep_one_anothers_values,
        a_killed_games_file_is_swept, only_our_own_leftovers_are_swept, unnamed_games_keep_apart,
        the_suggested_name_keeps_the_data, former_data_is_found_and_left_alone,
        a_damaged_former_file_stays, other_games_do_not_depend_on_their_path,
        an_unnamed_game_can_be_tested,
    )
}

fn values_last_between_runs() {
    let folder = Folder::with_script(COUNTER);
    let runs = ["run", "interpret", "run"]
        .map(|command| folder.gplc(&format!("{command} game.gpl {FLAGS}")).succeeded());
    assert_eq!(runs.each_ref().map(|run| run.printed()[0]), ["1", "2", "3"]);
    assert_eq!(fs::read_dir(folder.path("data")).unwrap().count(), 1);
}

fn a_headless_run_leaves_real_data_alone() {
    let folder = Folder::with_script(COUNTER);
    let real = r#"{"version": 1, "values": {"runs": "50"}}"#;
    folder.write("share/gplc/Tally.json", real);
    for command in ["run", "interpret"] {
        let mut gplc = folder.command(GPLC);
        gplc.args([command, "game.gpl", "--headless", "--frames=1"])
            .env("XDG_DATA_HOME", folder.path("share"));
        assert_eq!(execute(&mut gplc, b"").succeeded().printed(), ["1"]);
    }
    assert_eq!(folder.read("share/gplc/Tally.json"), real.as_bytes());
}

/// Every later version must go on passing this.
fn version_1_opens() {
    let folder = Folder::with_script(
        COUNTER.to_owned() + "termination { print(stored(\"é\", 0.0) + stored(\"name\", \"\")); }",
    );
    folder.write("data/Tally.json", "\u{feff}{\"version\": 1, \"values\": {\"runs\": \"41\", \"é\": \"0.25\", \"name\": \" \\\"A\\\"\"}}\r\n");
    for count in ["42", "43"] {
        assert_eq!(
            folder.gplc(&format!("run game.gpl {FLAGS}")).succeeded().printed(),
            [count, "0.25 \"A\""]
        );
    }
}

fn a_newer_file_is_left_alone() {
    let folder = Folder::with_script(COUNTER);
    let newer = r#"{"version": 2, "tables": []}"#;
    folder.write("data/Tally.json", newer);
    assert_eq!(
        folder.gplc(&format!("run game.gpl {FLAGS}")).failed_with(0, "newer version").printed(),
        ["1"]
    );
    assert_eq!(folder.read("data/Tally.json"), newer.as_bytes());
}

fn a_damaged_file_is_kept_aside() {
    let folder = Folder::with_script(COUNTER);
    for (number, damaged) in [(1, r#"{"version": 1, "val"#), (2, "")] {
        folder.write("data/Tally.json", damaged);
        folder
            .gplc(&format!("run game.gpl {FLAGS}"))
            .failed_with(0, "game.gpl:2:16: error: the stored values in");
        assert_eq!(folder.read(&format!("data/Tally.damaged-{number}")), damaged.as_bytes());
        assert_eq!(folder.gplc(&format!("run game.gpl {FLAGS}")).succeeded().printed(), ["2"]);
    }
}

fn a_name_cannot_leave_the_folder() {
    let folder =
        Folder::with_script(COUNTER.replace("Tally", "../é/x").replace("\"runs\"", "\"../../y\""));
    folder.gplc(&format!("run game.gpl {FLAGS}")).succeeded();
    assert_eq!(files_under(&folder.path(""), "json"), [folder.path("data/%2E%2E%2Fé%2Fx.json")]);
}

fn a_failed_write_is_reported() {
    let folder = Folder::with_script(COUNTER);
    std::os::unix::fs::symlink("nowhere/at/all", folder.path("data")).unwrap();
    assert_eq!(
        folder.gplc(&format!("run game.gpl {FLAGS}")).failed_with(0, "cannot be written").printed(),
        ["1"]
    );
}

fn an_unnamed_game_is_warned() {
    Folder::with_script("import storage;").gplc("check game.gpl").failed_with(0, "game_name");
    Folder::with_script("import storage; string window_title = \"Pong\";")
        .gplc("check game.gpl")
        .succeeded();
}

fn copies_keep_one_anothers_values() {
    let folder = Folder::with_script(
        "import storage; string game_name = \"Tally\";
        initialization { store(\"key\" + random(1000000000), 1); }",
    );
    let game = folder.build();
    std::thread::scope(|scope| {
        for seed in 1..=24 {
            let (folder, game) = (&folder, &game);
            scope.spawn(move || folder.run(game, &format!("{FLAGS} --seed {seed}")).succeeded());
        }
    });
    let file: serde_json::Value = serde_json::from_slice(&folder.read("data/Tally.json")).unwrap();
    assert_eq!(file["values"].as_object().unwrap().len(), 24);
    assert_eq!(names_in(&folder, "data"), ["Tally.json"]);
}

fn names_in(folder: &Folder, inner: &str) -> Vec<String> {
    gplc::tools::disk::entries(&folder.path(inner))
}

fn a_killed_games_file_is_swept() {
    let folder = Folder::with_script(COUNTER);
    let game = folder.build();
    for (flag, inner) in [("--data-dir=data", "data"), ("--save=mine/end", "mine")] {
        // A limit on file size kills the game in mid-write.
        let line = format!("ulimit -f 0; ./game --headless --frames=1 {flag}; true");
        execute(folder.command("sh").args(["-c", &line]), b"");
        assert!(names_in(&folder, inner)[0].starts_with(".gplc-tmp-"));
        folder.run(&game, &format!("--headless --frames=1 {flag}")).succeeded();
        assert_eq!(names_in(&folder, inner).len(), 1);
    }
}

fn only_our_own_leftovers_are_swept() {
    let folder = Folder::with_script("import saves; string game_name = \"Tally\";");
    for inner in ["data", "data/Tally.saves", "mine"] {
        folder.write(&format!("{inner}/.tmpAb12Cd"), "");
        folder.write(&format!("{inner}/.gplc-tmp-Ab12Cd"), "");
    }
    folder.gplc(&format!("run game.gpl {FLAGS} --save mine/end")).succeeded();
    assert_eq!(names_in(&folder, "data"), ["Tally.saves"]);
    assert!(names_in(&folder, "data/Tally.saves").is_empty());
    assert_eq!(names_in(&folder, "mine"), [".tmpAb12Cd", "end"]);

    folder.write("mine/.tmpValues", "{\n  \"version\": 1,\n  \"values\": {\n");
    folder.gplc("run game.gpl --headless --frames 1 --data-dir mine").succeeded();
    assert_eq!(names_in(&folder, "mine"), [".tmpAb12Cd", "end"]);
}

const UNNAMED: &str = r#"import saves; import storage;
    initialization { int runs = stored("runs", 0) + 1; store("runs", runs); save("one", runs);
        print(`{runs} {stored("kept", "-")} {save_note("one")} {save_note("two")}`); }"#;

fn run_unnamed(folder: &Folder, file: &str, flags: &str) -> String {
    let line = format!("run {file} {FLAGS} --error-format=classic {flags}");
    folder.gplc(&line).succeeded().printed().concat().trim().into()
}

fn unnamed_games_keep_apart() {
    let folder = Folder::new();
    folder.write("a/main.gpl", UNNAMED);
    folder.write("b/main.gpl", UNNAMED);
    let files = ["a/main.gpl", "b/main.gpl", "b/../a/main.gpl"];
    assert_eq!(files.map(|file| run_unnamed(&folder, file, "")), ["1 -", "1 -", "2 - 1"]);
    run_unnamed(&folder, "a/main.gpl", "--save=end");
    run_unnamed(&folder, "b/main.gpl", "--restore=end");
}

fn the_suggested_name_keeps_the_data() {
    for file in ["pong.gpl", "a\"{b}.gpl"] {
        let folder = Folder::new();
        folder.write(file, UNNAMED);
        run_unnamed(&folder, file, "");
        let warning = folder.gplc(&format!("check {file}")).failed_with(0, "source lies").stderr;
        let line =
            &warning[warning.find("string game_name").unwrap()..=warning.rfind(';').unwrap()];
        folder.write("moved/other.gpl", format!("{UNNAMED} {line}"));
        assert_eq!(run_unnamed(&folder, "moved/other.gpl", ""), "2 - 1");
    }
}

fn former_data_is_found_and_left_alone() {
    for stem in ["main", "jam-20240131"] {
        let folder = Folder::with_script(format!(
            r#"import saves; import storage; string game_name = "{stem}";
            initialization {{ store("runs", 4); store("kept", "k"); save("one", "x"); save("two", "y"); }}"#
        ));
        run_unnamed(&folder, "game.gpl", "");
        let former = [".json", ".saves/one.save"].map(|ending| format!("data/{stem}{ending}"));
        let before = former.each_ref().map(|name| folder.read(name));
        let file = format!("{stem}.gpl");
        folder.write(&file, UNNAMED);
        assert_eq!(run_unnamed(&folder, &file, ""), "5 k x y");
        assert_eq!(run_unnamed(&folder, &file, "--record=played"), "6 k 5 y");
        assert_eq!(run_unnamed(&folder, &file, "--input=played"), "6 k 5 y");
        assert_eq!(former.each_ref().map(|name| folder.read(name)), before);
    }
}

fn a_damaged_former_file_stays() {
    let folder = Folder::with_script(UNNAMED);
    folder.write("data/game.json", "{");
    folder.gplc(&format!("run game.gpl {FLAGS}")).failed_with(0, "are left alone");
    assert_eq!(run_unnamed(&folder, "game.gpl", ""), "2 - 1");
    assert_eq!(folder.read("data/game.json"), b"{");
}

fn other_games_do_not_depend_on_their_path() {
    for script in [COUNTER, "initialization { print(1); }"] {
        let [first, second] = [script; 2].map(Folder::with_script);
        assert!(fs::read(first.build()).unwrap() == fs::read(second.build()).unwrap());
    }
}

fn an_unnamed_game_can_be_tested() {
    let folder = Folder::new();
    folder.write("main.gpl", UNNAMED);
    folder.write(
        "tests/fresh.gpl",
        "import \"../main.gpl\"; import saves; import storage;
        termination { assert(stored(\"runs\", 0) == 1 && has_save(\"one\")); }",
    );
    for _ in 0..2 {
        assert!(folder.gplc("test").succeeded().stdout.ends_with("1 passed, 0 failed\n"));
    }
}
