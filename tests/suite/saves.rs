//! Saved games: at any tick, across updates, and when files or disks go wrong.

use std::fs;

use libtest_mimic::Trial;

use crate::support::*;

const WALKTHROUGH: &str = "--input=walkthrough.txt --transcript";
const MOONPOST_TICKS: usize = 3200;
/// At this tick a conversation is offering a line that can be said only once.
const WHILE_CHOOSING: usize = 656;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials!("saves":
            skipping_a_cutscene_changes_nothing,
            a_skipped_cutscene_is_silent_but_leaves_its_music,
            a_save_loads_in_an_edited_adventure,
            a_cutscene_that_cannot_go_on_begins_again,
    version_1_still_opens,
    version_1_of_the_adventure_can_be_won,
    version_2_still_opens,
            state_follows_its_names,
            a_removed_scene_gives_way_to_the_first,

            bad_files_are_refused,
            mutated_saves_never_crash,
            a_failed_save_keeps_the_old_one,
            a_slot_stays_in_its_folder,
            the_menu_saves_and_loads,
        );
    let stride = if std::env::var_os("SAVE_EVERY_TICK").is_some() { 1 } else { 97 };
    for (name, ticks, stride) in [
        ("moonpost", MOONPOST_TICKS, stride),
        ("courtyard", 400, 47),
        ("platformer", 900, 131),
        ("snake", 200, 53),
        ("delve", 140, 13),
        ("tock", 1200, 113),
        ("pearls", 300, 170),
    ] {
        for first in [0, stride] {
            trials.push(trial(format!("saves/{name}_resumes_from_{first}"), move || {
                let folder = example(name, &[]);
                for tick in (first..ticks).step_by(2 * stride) {
                    [tick, tick + 40, 2 * ticks]
                        .into_iter()
                        .for_each(|end| assert_resumes(&folder, WALKTHROUGH, tick, end));
                }
            }));
        }
    }
    for first in [0, stride] {
        trials.push(trial(
            format!("saves/moonpost_is_won_after_rewording_from_{first}"),
            move || {
                is_won_after_rewording(
                    (first..MOONPOST_TICKS).step_by(2 * stride).chain([WHILE_CHOOSING]),
                )
            },
        ));
    }
    trials
}

/// A folder with an example built in it, after some replacements in its source.
fn example(name: &str, edits: &[(&str, &str)]) -> Folder {
    let source = repository().join("examples").join(name);
    let mut text = fs::read_to_string(source.join("main.gpl")).unwrap();
    for (old, new) in edits {
        assert!(text.contains(old), "{old}");
        text = text.replace(old, new);
    }
    built_beside(&source, &text, true)
}

fn built_beside(source: &std::path::Path, text: &str, has_voices: bool) -> Folder {
    let folder = Folder::with_script(text);
    ["png", "ogg", "wav", "tmx", "tsx", "txt", "po", "csv", "otf", "aseprite"]
        .into_iter()
        .for_each(|kind| folder.copy_from(source, kind));
    for clip in
        source.join("voices").read_dir().into_iter().flatten().flatten().filter(|_| has_voices)
    {
        folder.write(
            &format!("voices/{}", clip.file_name().display()),
            fs::read(clip.path()).unwrap(),
        );
    }
    folder.build();
    folder
}

fn play(folder: &Folder, flags: &str) -> Output {
    folder.run(folder.path("game"), &format!("--headless {flags}"))
}

/// The output, with the final state, and the last picture.
fn ending(folder: &Folder, flags: &str) -> (String, Vec<u8>) {
    let output = play(folder, &format!("{flags} --dump-symbols=end --dump-pixels=frame"));
    // A random program may call a function value that is `none`.
    assert!(!output.stderr.replace("cannot be called", "").contains("cannot"), "{}", output.stderr);
    (output.stdout, folder.read("frame"))
}

/// Saving at a tick and going on in a new process is as good as playing straight through.
pub fn assert_resumes(folder: &Folder, flags: &str, tick: usize, end: usize) {
    let before = play(folder, &format!("{flags} --frames={tick} --save=middle"));
    if before.status != 0 || before.stdout.contains("]: exit(") {
        return;
    }
    let (whole, picture) = ending(folder, &format!("{flags} --frames={end}"));
    let (rest, resumed_picture) =
        ending(folder, &format!("{flags} --frames={end} --restore=middle"));
    let from_the_end =
        |text: &str| text.lines().rev().take(rest.lines().count()).collect::<Vec<_>>().join("\n");
    assert_same_lines(
        &format!("the output from tick {tick}, backwards"),
        &from_the_end(&whole),
        &from_the_end(&rest),
    );
    assert!(
        !rest.is_empty() && picture == resumed_picture,
        "from tick {tick}, the picture at {end} differs"
    );
}

fn skipping_a_cutscene_changes_nothing() {
    let folder = example("moonpost", &[]);
    let walkthrough = String::from_utf8(folder.read("walkthrough.txt")).unwrap();
    // The tick of Escape, a line that it skips, and a tick after the cutscene.
    for (tick, line, end) in [
        (1, "Heron Island", 365),
        (200, "Heron Island", 365),
        (2230, "let you out", 2515),
        (2770, "delivery", 9000),
    ] {
        folder.write("skip.txt", format!("{walkthrough}{tick} key escape"));
        let flags =
            |input: &str, frames: usize| format!("--transcript --input={input} --frames={frames}");
        assert!(
            play(&folder, &flags("skip.txt", tick)).stdout.contains(line),
            "nothing was skipped at {tick}"
        );
        for end in [end, 9000] {
            assert!(
                ending(&folder, &flags("walkthrough.txt", end))
                    == ending(&folder, &flags("skip.txt", end)),
                "{tick}"
            );
        }
    }
}

fn a_skipped_cutscene_is_silent_but_leaves_its_music() {
    let loudest = |last_statement: &str| {
        let folder = Folder::with_script(format!(
            "import adventure; import sound;
             void show() {{ beginCutscene(); delay 50; beep(440, 30); {last_statement} delay 5; }}
             initialization {{ start show(); }}"
        ));
        folder.copy_from(&repository().join("examples/moonpost"), "ogg");
        folder.write("input.txt", "2 key escape");
        folder.build();
        play(&folder, "--input=input.txt --frames=80 --dump-sound=out.wav").succeeded();
        let samples: Vec<i16> =
            hound::WavReader::open(folder.path("out.wav")).unwrap().samples().flatten().collect();
        assert!(samples.len() < 2 * 44_100, "the skipped ticks were heard");
        samples.into_iter().max().unwrap()
    };
    assert_eq!(loudest(""), 0);
    assert!(loudest("play_music(waltz_sound);") > 1000);
}

/// They add, remove and reorder variables, objects, scenes and resources.
const EDITS: &[(&str, &str)] = &[
    (
        "object Wren {",
        "int early = 7; scene Attic { object Cat { setStopAnim(stump_sprite); } } object Extra[3];\n\nobject Wren {",
    ),
    (
        "    int knowsOfLamp;\n    int hasSeenFireflies;",
        "    string added = \"new\";\n    int hasSeenFireflies;\n    int knowsOfLamp;",
    ),
    ("class Thing { member", "class Thing { member int weight = 2; member"),
    ("object Moon {\n        class = Thing;", "object Satellite {\n        class = Thing;"),
    ("void chat() {", "void chat() { // A comment changes nothing.\n"),
    (
        "termination { print(",
        "termination { print(early + Shore.added + Shore.Satellite.weight + Shore.Osk.weight); print(",
    ),
];

fn a_save_loads_in_an_edited_adventure() {
    let (old, new) = (example("moonpost", &[]), example("moonpost", EDITS));
    let whole = play(&new, WALKTHROUGH).succeeded();
    // In a cutscene, a walk, a choice, a line, a fade, and another room.
    for tick in [150, 500, 900, 1000, 1590, 2250] {
        play(&old, &format!("{WALKTHROUGH} --frames={tick} --save=middle")).succeeded();
        new.write("middle", old.read("middle"));
        let rest = play(&new, &format!("{WALKTHROUGH} --restore=middle --frames=4000")).succeeded();
        assert_eq!(rest.printed(), ["7new22", "score 6"], "from tick {tick}");
        assert!(whole.stdout.ends_with(&rest.stdout));
    }
}

/// Each line is turned round, so that it lasts as long as it did and the walkthrough still fits.
fn is_won_after_rewording(ticks: impl Iterator<Item = usize>) {
    let source = repository().join("examples/moonpost");
    let text = fs::read_to_string(source.join("main.gpl")).unwrap();
    let reword = |(position, part): (usize, &str)| match position % 2 == 1
        && part.ends_with(['.', '?', '!'])
    {
        true => part.chars().rev().collect(),
        false => part.to_owned(),
    };
    let reworded = text.split('"').enumerate().map(reword).collect::<Vec<String>>().join("\"");
    let old = built_beside(&source, &text, false);
    let new = built_beside(
        &source,
        &(reworded + "import saves; on restored { print(lost_scripts()); }"),
        false,
    );
    for tick in ticks {
        play(&old, &format!("{WALKTHROUGH} --frames={tick} --save=middle")).succeeded();
        new.write("middle", old.read("middle"));
        let rest = play(&new, &format!("{WALKTHROUGH} --restore=middle --frames=4000")).succeeded();
        assert_eq!(rest.printed(), ["0", "score 6"], "from tick {tick}");
        assert!(tick > 2000 || rest.stdout.contains(": ."), "nothing has been reworded");
    }
}

fn a_cutscene_that_cannot_go_on_begins_again() {
    let old = example("moonpost", &[]);
    let new = example(
        "moonpost",
        &[
            ("    fadeOut(0);", "    int added = 1; fadeOut(0);"),
            ("ferry is running.\"", "ferry is running.\" print(added);"),
            (
                "int score;",
                "int score; import saves; on restored { print(lost_scripts() + `{went_back()}`); }",
            ),
        ],
    );
    play(&old, "--frames=200 --save=middle").succeeded();
    new.write("middle", old.read("middle"));
    let output =
        play(&new, "--restore=middle --transcript --frames=900 --dump-pixels=frame").succeeded();
    let whole = play(&new, "--transcript --frames=700").succeeded();
    assert_eq!(output.printed()[..2], ["11", "1"]);
    assert!(output.stdout.ends_with(&whole.stdout));
    assert_ne!(new.read("frame")[..3], [0, 0, 0], "the room is still faded out");
}

/// Each was made at the tick in its name, in the middle of some script.
fn version_1_of_the_adventure_can_be_won() {
    let folder = example(
        "moonpost",
        &[("int score;", "int score; import saves; on restored { print(lost_scripts()); }")],
    );
    let saves = files_under(&repository().join("tests/fixtures/moonpost-1"), "save");
    assert!(!saves.is_empty());
    for save in saves {
        folder.write("middle", fs::read(&save).unwrap());
        let rest =
            play(&folder, &format!("{WALKTHROUGH} --restore=middle --frames=4000")).succeeded();
        assert_eq!(rest.printed(), ["0", "score 6"], "{}", save.display());
    }
}

fn version_1_still_opens() {
    assert_still_opens("save-1/game.save");
}

fn version_2_still_opens() {
    assert_still_opens("save-2/game.save");
}

/// The script that made the saves must stay as it is, as a released game's would.
fn assert_still_opens(save: &str) {
    let kept = repository().join("tests/fixtures/save-1");
    let flags = [
        "--restore".into(),
        kept.with_file_name(save).display().to_string(),
        "--frames=200".into(),
        "--transcript".into(),
    ];
    let output = play_both_ways(&kept.join("game.gpl"), &flags, b"").output.succeeded();
    assert_eq!(
        output.printed(),
        ["lost 0", "7 0.25 café 3 9", "Dog 41 1", "arrived 300 200 with 5 6", "random 75"]
    );
}

fn after_update(old: &str, new: &str) -> Vec<String> {
    let folder = Folder::with_script(old);
    folder.build();
    play(&folder, "--seed=1 --frames=2 --save=middle").succeeded();
    folder.write("game.gpl", format!("string game_name = \"game\"; import saves; {new}"));
    let flags =
        ["--restore".into(), folder.path("middle").display().to_string(), "--frames=20".into()];
    let output = play_both_ways(&folder.path("game.gpl"), &flags, b"").output.succeeded();
    output.printed().into_iter().map(String::from).collect()
}

fn state_follows_its_names() {
    let old = "int a; int b; int widened; int retyped; int fixed = 1; int secret = random(1000); int grid[2][2]; int longer[2];
        string list[]; circle gone; circle balls[3]; object Bird { member int wings; } object pet = none; int place; scene Two { }
        animation spin(circle self) { self.y++; }
        initialization { a = 1; b = 2; widened = 3; retyped = 4; grid[1][1] = 5; longer[1] = 6; push(list, \"x\"); place = Two;
            balls[1].x = 7; balls[1].animation_block = spin; pet = spawn(Bird); pet.wings = 8; spawn textbox(); }";
    let new = "scene One { } scene Two { } int other = random(5); int secret = random(1000); int b; int a; double widened; string retyped = \"own\";
        int fixed = 10; int grid[3][4]; int longer[5]; string list[]; rectangle gone; circle balls[2]; int place;
        object Fish; object Bird { member int legs = 2; member int wings; } object pet = none;
        animation other_block(circle self) { } animation spin(circle self) { self.y += 10; }
        on space { a++; b++; widened += 1; retyped += 1; place = 0; pet = spawn(Fish); }
        termination { print(`{a} {b} {widened} {retyped} {fixed} {secret} {grid[1][1]} {longer[1]} {list[0]} {place == Two}`);
            print(`{balls[1].x} {balls[1].y} {pet.class.name} {pet.wings} {pet.legs}`); }";
    assert_eq!(after_update(old, new), ["1 2 3 own 10 383 5 6 x 1", "7 182 Bird 8 2"]);
}

fn a_removed_scene_gives_way_to_the_first() {
    let old = "int coins; scene Hall { } scene Cellar { object Rat; event enter { coins = 5; delay 9; print(0); } } initialization { enter(Cellar); }";
    let new = "int coins; scene Hall { object Door { x = 3; } event enter { coins++; print(coins + Door.x); } } initialization { enter(Hall); }";
    assert_eq!(after_update(old, new), ["9"]);
}

const COUNTER: &str = r#"import saves; string game_name = "Counter"; int count; int ballast[5000];
    on tick { count++; for (int i = 0; i < 5000; i++) ballast[i] = i; }
    on skey { save("one", "note"); } on rkey { restore("one"); }
    on save_failed { print(save_error()); } termination { print(count); }"#;
const SLOT: &str = "data/Counter.saves/one.save";

fn counter() -> Folder {
    let folder = Folder::with_script(COUNTER);
    folder.build();
    folder.write("save.txt", "4 key s");
    folder.write("restore.txt", "10 key r");
    play(&folder, "--data-dir=data --frames=5 --input=save.txt").succeeded();
    folder
}

pub fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn bad_files_are_refused() {
    let folder = counter();
    let good = folder.read(SLOT);
    let restore = || play(&folder, "--data-dir=data --frames=10 --input=restore.txt");
    assert_eq!(restore().succeeded().printed(), ["4"]);
    let changed = |position: usize| {
        let mut bytes = good.clone();
        bytes[position] += 1;
        bytes
    };
    let cases = [
        (Vec::new(), "it is not a saved game"),
        (COUNTER.into(), "it is not a saved game"),
        (good[..10].into(), "it is damaged"),
        (good[..good.len() - 1].into(), "it is damaged"),
        (changed(500), "it is damaged"),
        (changed(8), "it was made by a newer version of the game"),
        (with_checksum(changed(13)), "it belongs to another game"),
    ];
    for (bytes, reason) in cases {
        folder.write(SLOT, &bytes);
        let message = format!("cannot restore `one`: {reason}");
        assert_eq!(restore().failed_with(0, &message).printed(), [&*message, "10"]);
        assert_eq!(folder.read(SLOT), bytes);
    }
    play(&folder, "--restore=missing").failed_with(1, "cannot restore missing");
}

/// The checksum is made right again, or it would refuse them all.
fn mutated_saves_never_crash() {
    let folder = example("moonpost", &[]);
    let mut random = fastrand::Rng::with_seed(7);
    let count = std::env::var("MUTATED_SAVES").map_or(100, |count| count.parse().unwrap());
    for tick in [500, 1000, 2250] {
        play(&folder, &format!("{WALKTHROUGH} --frames={tick} --save=good")).succeeded();
        for _ in 0..count {
            let mut bytes = folder.read("good");
            for _ in 0..random.usize(1..4) {
                let position = random.usize(12..bytes.len());
                bytes[position] =
                    if random.bool() { random.u8(..) } else { bytes[position].wrapping_add(1) };
            }
            bytes.truncate(
                bytes.len()
                    - if random.u8(..10) == 0 { random.usize(..bytes.len() - 16) } else { 0 },
            );
            folder.write("bad", with_checksum(bytes));
            let output = play(
                &folder,
                &format!("--restore=bad --frames={} --screenshot=frame.png", tick + 30),
            );
            assert!(!output.stderr.contains("panicked"), "{}", output.stderr);
        }
    }
}

fn a_failed_save_keeps_the_old_one() {
    let folder = counter();
    let good = folder.read(SLOT);
    folder.write("later.txt", "8 key s");
    // A limit on file size is a full disk if its signal is ignored, and otherwise a kill in mid-write.
    let limited = |trap: &str| {
        let line = format!(
            "{trap} ulimit -f 2; ./game --headless --data-dir=data --frames=9 --input=later.txt; true"
        );
        execute(folder.command("sh").args(["-c", &line]), b"")
    };
    limited("trap '' XFSZ;").failed_with(0, "cannot save `one`");
    assert_eq!(fs::read_dir(folder.path("data/Counter.saves")).unwrap().count(), 1);
    assert_eq!(limited("").stdout, "");
    assert_eq!(folder.read(SLOT), good);
}

fn a_slot_stays_in_its_folder() {
    let folder = Folder::with_script(
        r#"import saves; import text; string game_name = "../up";
        string slots[] = {"../../out", "/tmp/out", "", ".", "..", `a\u{0}b`, "é", repeat("x", 300) + 1, repeat("x", 300) + 2};
        initialization { for (slot in slots) save(slot, slot); }
        on tick { for (slot in slots) if (!has_save(slot) || save_note(slot) != slot) print(slot); }"#,
    );
    folder.build();
    assert_eq!(play(&folder, "--data-dir=data --frames=1").succeeded().stdout, "");
    assert_eq!(fs::read_dir(folder.path("data/%2E%2E%2Fup.saves")).unwrap().count(), 9);
}

fn the_menu_saves_and_loads() {
    let folder = example("moonpost", &[]);
    let picture = |input: &str, frames: usize| {
        folder.write("input.txt", input);
        ending(&folder, &format!("--seed=1 --data-dir=data --input=input.txt --frames={frames}")).1
    };
    // Each ends with the pointer in one place, and long enough after the message has gone.
    let saved = picture(
        "370 click 500 330\n380 key f5\n381 click 320 225\n382 click 150 205\n383 click 240 270\n384 move 9 9",
        600,
    );
    let loaded = picture("5 key f5\n6 click 320 258\n7 click 320 240\n8 move 9 9", 600 - 383 + 7);
    assert!(folder.path("data/Moonpost.saves/1.save").exists() && saved == loaded);
}
