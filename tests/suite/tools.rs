//! `gplc new` and `gplc test`, and the flags that help an author.

use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("tools":
        a_new_game_is_clean_and_passes_its_test, a_test_fails_for_the_right_reasons, a_recording_becomes_a_test,
        the_course_layout_is_understood, a_recording_of_version_1_replays, a_clip_has_the_games_pace,
        the_profile_names_blocks_and_drawing, help_is_generated, a_game_has_its_notices_and_no_path_of_this_machine,
        a_small_game_has_every_builtin,
    )
}

const MOVER: &str = "int window_width = 40; int window_height = 20; int animation_speed = 88;
forward animation slide(rectangle);
rectangle block(animation_block = slide);
on space { print(block.x); }
animation slide(rectangle self) { self.x++; }";

#[track_caller]
fn assert_fails(folder: &Folder, arguments: &str, words: &str) {
    let output = folder.gplc(arguments);
    assert!(output.status == 1 && output.stdout.contains(words), "{output:?}");
}

fn a_new_game_is_clean_and_passes_its_test() {
    let folder = Folder::new();
    for template in ["arcade", "platformer", "adventure"] {
        folder.gplc(&format!("new {template} --template {template}")).succeeded();
        folder.gplc(&format!("run {template}/main.gpl --headless --frames 50")).succeeded();
        folder.gplc(&format!("fmt --check {template}")).succeeded();
        assert!(
            folder
                .gplc(&format!("test {template}"))
                .succeeded()
                .stdout
                .ends_with("1 passed, 0 failed\n")
        );
    }
    folder.write("arcade/main.gpl", "// Mine.");
    folder.gplc("new arcade").failed_with(2, "exists already");
    assert_eq!(folder.read("arcade/main.gpl"), b"// Mine.");
}

fn a_test_fails_for_the_right_reasons() {
    let folder = Folder::new();
    folder.write("main.gpl", MOVER);
    for (test, words) in [
        ("termination { assert(block.x == 2, `it is at {block.x}`); }", "it is at 1"),
        ("on f1 { assert(block.x == 1); }", "never"),
        ("initialization { print(1); } // prints: 2", "-2"),
        ("// pixel: 5 5 00ff00", "ff0000, not 00ff00"),
        ("// pixle: 5 5 00ff00", "did you mean `// pixel:`"),
        ("// Prose.\n// print: one thing", "did you mean `// prints:`"),
        ("// tick: 5", "did you mean `// ticks:`"),
        ("// Prose.\n// input: key space", "expected"),
        ("initialization { blok.x = 1; }", "did you mean `block`"),
        ("// input: 1 key spcae", "did you mean `space`"),
        ("", "it checks nothing"),
    ] {
        folder.write("tests/one.gpl", format!("import \"../main.gpl\";\n{test}"));
        assert_fails(&folder, "test", words);
    }
    folder.write(
        "tests/one.gpl",
        "import \"../main.gpl\";\n// ticks: 5\ntermination { assert(block.x == 5); }",
    );
    folder.gplc("test").succeeded();
    folder.gplc("test absent").failed_with(2, "there is no test");
}

fn a_recording_becomes_a_test() {
    let folder = Folder::new();
    folder.write("main.gpl", MOVER);
    folder.write("tests/slide.input", "\u{feff}# By hand.\r\n\r\n4 KEY Space\r\n6 quit\r\n");
    assert_fails(&folder, "test", "--update");
    folder.gplc("test --update").succeeded();
    assert_eq!(folder.read("tests/slide.out"), b"3\n");
    folder.write("main.gpl", format!("\n{}", MOVER.replace("x++", "x += 2")));
    assert_fails(&folder, "test", "100 pixels differ");
    let marked = image::open(folder.path("tests/slide.diff.png")).unwrap().into_rgb8();
    assert_eq!(marked.pixels().filter(|pixel| pixel.0 == [255, 0, 0]).count(), 100);
    folder.gplc("test --update").succeeded();
    assert_eq!(
        (folder.read("tests/slide.out"), folder.path("tests/slide.diff.png").exists()),
        (b"6\n".into(), false)
    );
}

fn the_course_layout_is_understood() {
    let folder = Folder::new();
    folder.write("t001.gpl", "on space {\n print(\"hi\");\n exit(0);\n}");
    folder.write("t001.keypresses", " ");
    folder.write(
        "t001.out",
        "gpl.cpp::main()\n  input file(t001.gpl)\n\nprint[2]: hi\r\ngpl[3]: exit(0)\n",
    );
    folder.write("t002.gpl", "int a;\nint a;");
    let error = folder.gplc("check t002.gpl --error-format classic").stderr;
    folder.write("t002.err", error + "1 error found.\ngpl giving up.\n");
    assert!(folder.gplc("test .").succeeded().stdout.ends_with("2 passed, 0 failed\n"));
    folder.write("t001.keypresses", "a");
    assert_fails(&folder, "test . --update", "-print[2]: hi");
}

/// Never make this fixture again: it stands for the recordings that players have.
fn a_recording_of_version_1_replays() {
    let fixture = repository().join("tests/fixtures/recording-1");
    let flags = [format!("--input={}", fixture.join("played.input").display())];
    let output = play_both_ways(&fixture.join("game.gpl"), &flags, b"").output.succeeded();
    assert_eq!(
        output.printed(),
        ["visits 4", "z at 2", "typed é", "click 30 40", "wheel -2", "stick 0.5", "ended at 8"]
    );
}

fn a_clip_has_the_games_pace() {
    let folder =
        Folder::with_script(MOVER.replace("int animation_speed = 88", "int tick_rate = 20"));
    folder
        .gplc("run game.gpl --headless --frames 10 --gif clip.gif --screenshot last.png")
        .succeeded();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> = options
        .read_info(&*folder.read("clip.gif"))
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    assert_eq!((frames.len(), frames[0].delay, frames[9].top), (10, 5, 10));
    assert!(
        image::open(folder.path("last.png")).unwrap().into_rgba8().ends_with(&frames[9].buffer)
    );
}

fn the_profile_names_blocks_and_drawing() {
    let table =
        Folder::with_script(MOVER).gplc("run game.gpl --headless --frames 10 --profile").stderr;
    assert!(
        ["in 10 ticks", "slide (game.gpl:", "drawing"].iter().all(|words| table.contains(words)),
        "{table}"
    );
}

fn help_is_generated() {
    for (command, words) in [
        ("--help", "gplc new pong"),
        ("manual", ".SH GPLC RUN"),
        ("completions bash", "--watch"),
        ("completions fish", "screenshot"),
    ] {
        assert!(Folder::new().gplc(command).succeeded().stdout.contains(words), "{command}");
    }
}

/// The player is optimised as a whole, which could merge two builtins that are alike and drop one's name.
fn a_small_game_has_every_builtin() {
    let folder = Folder::with_script("");
    let game = std::fs::read(folder.build()).unwrap();
    assert!(game.len() < 10_000_000, "it takes {} bytes", game.len());
    let names: std::collections::BTreeSet<_> = game.split(|byte| *byte == 0).collect();
    for symbol in gpl_abi::builtins::Builtin::ALL.iter().map(|builtin| builtin.signature().symbol) {
        assert!(names.contains(symbol.as_bytes()), "it lacks {symbol}");
    }
}

fn a_game_has_its_notices_and_no_path_of_this_machine() {
    let folder =
        Folder::with_script("pixmap p(filename = \"dot.png\"); int a[2]; on space { a[p.x] = 1; }");
    image::RgbImage::new(1, 1).save(folder.path("dot.png")).unwrap();
    execute(folder.command(GPLC).arg(folder.path("game.gpl")), b"").succeeded();
    let notices = folder.run(folder.path("game"), "--licenses").succeeded().stdout;
    assert!(
        ["DejaVu", "gpl-runtime v", "winit v", "Permission is hereby granted"]
            .iter()
            .all(|words| notices.contains(words))
    );
    assert!(!notices.contains("cranelift"));
    let bytes = String::from_utf8_lossy(&folder.read("game")).into_owned();
    for path in [
        folder.path("").display().to_string(),
        repository().display().to_string(),
        "/.cargo/".into(),
    ] {
        assert!(!bytes.contains(&path), "the game holds {path}");
    }
}
