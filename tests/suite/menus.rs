//! The ready-made menu and the adventure's bar.

use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials!("menus": choices_last_between_runs, saves_have_a_picture_a_name_and_a_date, a_new_game_spares_the_last_autosave,
        a_title_spares_the_autosaves, quitting_unsaved_is_asked_about, a_volume_starts_where_the_game_has_it, a_stray_control_is_named);
    trials.extend(
        [(320, 200), (640, 480), (1920, 1080)]
            .map(|size| trial(format!("menus/all_fits_{}", size.0), move || all_fits(size))),
    );
    trials
}

/// It checks every box in every frame, and prints the first text of each dialog.
const INSPECTOR: &str = r#"import actions; import adventure; import interface; import inventory; import menu; import lists;
string game_name = "Fit"; string[] seen; object Extra[11] { caption = "Persuade"; } object Items[30];
void check(Box box) { assert(box.x >= 0 && box.y >= 0 && box.w > 9 && box.h > 9 && box.x + box.w <= window_width && box.y + box.h <= window_height, `{box}`); }
initialization { bind("Jump", 0); bind("Duck", 1); for (verb in Extra) push(verbs, verb); for (item in Items) addItem(item); }
on draw {
    Box[] boxes = barBoxes();
    for (control in ui_controls()) push(boxes, control.box);
    for (box in boxes) check(box);
    assert(length(barBoxes()) >= 8);
    if (length(ui_controls()) && !contains(seen, ui_controls()[0].label)) { push(seen, ui_controls()[0].label); print(seen[length(seen) - 1]); }
}"#;

/// Presses keys in turn, one in every second tick. What starts with a quote is typed.
fn play(folder: &Folder, keys: &str) -> Output {
    let line = |(tick, key): (usize, &str)| {
        format!("{} {} {key}\n", 2 * tick + 2, if key.starts_with('"') { "text" } else { "key" })
    };
    folder.write(
        "keys.txt",
        "date 2031-04-05\n".to_owned()
            + &keys.split_whitespace().enumerate().map(line).collect::<String>(),
    );
    let frames = 2 * keys.split_whitespace().count() + 6;
    folder
        .run(
            folder.path("game"),
            &format!("--headless --data-dir=data --input=keys.txt --frames={frames}"),
        )
        .succeeded()
}

fn all_fits((width, height): (u32, u32)) {
    let folder = Folder::with_script(format!(
        "int window_width = {width}; int window_height = {height}; {INSPECTOR}"
    ));
    folder.write("de.po", "");
    folder.build();
    for slot in ["", "right", "down", "down right"] {
        play(&folder, &format!("f5 down enter {slot} enter enter f5 up enter right enter"));
    }
    let tour = "f5 down enter enter right enter pad_a escape escape escape down enter escape
        down enter up up enter enter escape up left enter escape escape escape down enter";
    let pages = [
        "Paused",
        "Save",
        "Overwrite this save?",
        "_",
        "Load",
        "Options",
        "Keys",
        "Jump",
        "Do you want to quit?",
    ];
    let output = play(&folder, tour);
    assert!(pages.iter().all(|page| output.printed().contains(page)), "{:?}", output.printed());
}

fn choices_last_between_runs() {
    let folder = Folder::with_script(
        r#"import actions; import adventure; import graphics; import languages; import menu; import sound; import storage;
        string game_name = "Kept"; initialization { bind("Jump", KEY_SPACE); }
        termination { print(`{stored("menu music volume", 1.0)} {text_speed} {is_fullscreen()} {language()} {key_name(keys_of("Jump")[0])}`); }"#,
    );
    folder.write("de.po", "");
    folder.build();
    let choose = "escape up up enter left left down down down right right down enter down enter down enter enter j";
    for keys in [choose, ""] {
        assert_eq!(play(&folder, keys).printed(), ["0.8 1.5 1 de j"]);
    }
    assert_eq!(
        play(&folder, "escape up up enter up up enter down left enter right enter").printed(),
        ["0.8 1.5 1 de space"]
    );
}

fn saves_have_a_picture_a_name_and_a_date() {
    let folder = Folder::with_script(
        r#"import drawing; import menu; import saves; import text;
        string game_name = "Pictured"; int jumps; double window_red = 0; on space_down { jumps++; }
        termination { int picture = save_picture(1);
            print(`{jumps} {replace(save_note(1), from_code(10), "/")} {image_width(picture)} {get_pixel(picture, 80, 20) == 0xFFFF}`); }"#,
    );
    folder.build();
    let kept = ["2 Cave/2031-04-05  0:00 167 1"];
    assert_eq!(
        play(&folder, r#"space space escape down enter enter "Cave" enter"#).printed(),
        kept
    );
    // Overwriting is refused by default, and the save is then loaded.
    assert_eq!(
        play(&folder, "escape down enter enter enter escape down enter enter").printed(),
        kept
    );
}

fn a_new_game_spares_the_last_autosave() {
    let folder = Folder::with_script(
        r#"import menu; import saves; string game_name = "Auto"; int tick_rate = 1; int jumps;
        scene Hall { } scene Yard { } initialization { enter(Hall); } on space_down { jumps++; enter(Yard); }
        termination { print(`{jumps} {length(list_saves())}`); }"#,
    );
    folder.build();
    assert_eq!(play(&folder, "x x x").printed(), ["0 0"]);
    assert_eq!(play(&folder, "space space space").printed(), ["3 1"]);
    assert_eq!(play(&folder, "space escape up enter right enter").printed(), ["1 2"]);
    assert_eq!(play(&folder, "escape down down enter right enter").printed(), ["3 2"]);
}

fn a_title_spares_the_autosaves() {
    let folder = Folder::with_script(
        r#"import menu; import saves; string game_name = "Auto"; int tick_rate = 1; scene Title { } scene Yard { }
        initialization { enter(Title); } on ykey_down { enter(Yard); } on tkey_down { enter(Title); }
        termination { print(length(list_saves())); }"#,
    );
    folder.build();
    assert_eq!(play(&folder, "escape up enter right enter").printed(), ["0"]);
    assert_eq!(play(&folder, "x y x x t x y x x").printed(), ["2"]);
}

fn quitting_unsaved_is_asked_about() {
    let folder = Folder::with_script(
        r#"import menu; string game_name = "Auto"; scene Hall { } scene Yard { } initialization { enter(Hall); }
        on ykey_down { enter(Yard); } termination { print(dialog_count()); }"#,
    );
    folder.build();
    folder.write("data/Auto.saves", "This file is in the way of the folder.");
    folder.write(
        "input.txt",
        "3 key y\n5 key escape\n7 key up\n9 key enter\n11 key right\n13 key enter",
    );
    let output =
        folder.run(folder.path("game"), "--headless --data-dir=data --input=input.txt --frames=20");
    assert_eq!(output.failed_with(0, "cannot save").printed(), ["1"]);
}

fn a_volume_starts_where_the_game_has_it() {
    let folder = Folder::with_script(
        "import menu; import sound; string game_name = \"Loud\"; initialization { set_music_volume(0.3); } termination { print(music_volume()); }",
    );
    folder.build();
    assert_eq!(play(&folder, "escape up up enter left").printed(), ["0.2"]);
}

fn a_stray_control_is_named() {
    Folder::with_script("import ui;\non tick { ui_button(\"Stray\"); }")
        .gplc("interpret game.gpl --frames 1")
        .failed_with(1, "game.gpl:2:11: error: `ui_button` does not hold: a control belongs in");
}
