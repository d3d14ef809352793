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
        a_failed_write_is_reported, an_unnamed_game_is_warned,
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
    let (folder, newer) = (Folder::with_script(COUNTER), r#"{"version": 2, "tables": []}"#);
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
