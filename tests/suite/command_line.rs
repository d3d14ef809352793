//! The `gplc` command, the flags of a game, and the executable as a file.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use libtest_mimic::Trial;
use object::{Object, ObjectSymbol};

use crate::support::*;

const HELLO: &str = "initialization { print(\"hello\"); exit(3); }";
const HELLO_OUTPUT: &str = "print[1]: hello\ngpl[1]: exit(3)\n";
const BOUNCE: &str = "forward animation bounce(circle); circle ball(animation_block = bounce);
    on space { ball.x = 0; } animation bounce(circle c) { c.x += 1; }";

pub fn trials() -> Vec<Trial> {
    trials!("command_line":
        a_game_builds_with_no_toolchain_and_runs_alone, a_game_is_small_and_needs_only_the_c_library,
        a_game_survives_strip, blocks_are_named_in_the_symbol_table, builds_are_reproducible,
        a_failed_build_keeps_the_old_output, sources_are_never_overwritten, wrong_command_lines_give_status_2,
        an_unwritable_output_is_an_error, an_output_that_is_a_link_stays_one, awkward_paths_work, run_passes_flags_and_status_on,
        every_stage_can_be_emitted, the_optimiser_takes_the_fast_paths, json_errors_are_located,
        encodings_give_the_same_result, undecodable_bytes_matter_only_outside_comments,
        no_display_is_explained, the_courses_flags_work, a_bad_input_line_is_named,
        a_closed_pipe_ends_a_headless_game, the_seed_comes_from_the_clock,
    )
}

fn a_game_builds_with_no_toolchain_and_runs_alone() {
    let source = Folder::with_script(HELLO);
    let empty = Folder::new();
    execute(
        source.command(GPLC).env_clear().arg("game.gpl").arg("-o").arg(empty.path("game")),
        b"",
    )
    .succeeded();
    drop(source);
    let output = execute(empty.command(empty.path("game")).env_clear().arg("--headless"), b"");
    assert_eq!((output.status, output.stdout.as_str()), (3, HELLO_OUTPUT));
}

fn a_game_is_small_and_needs_only_the_c_library() {
    let folder = Folder::with_script(BOUNCE);
    let game = folder.build();
    assert!(fs::metadata(&game).unwrap().len() < 10_000_000);
    // This variable makes the loader list the libraries, as `ldd` does.
    let listing = execute(folder.command(game).env("LD_TRACE_LOADED_OBJECTS", "1"), b"").stdout;
    let mut needed: Vec<_> =
        listing.lines().filter_map(|line| Some(line.trim().split_once(" => ")?.0)).collect();
    needed.sort();
    assert_eq!(needed, ["libc.so.6", "libgcc_s.so.1", "libm.so.6"]);
}

fn a_game_survives_strip() {
    let folder = Folder::with_script(HELLO);
    let game = folder.build();
    folder.run("strip", "game").succeeded();
    assert_eq!(folder.run(game, "--headless").stdout, HELLO_OUTPUT);
}

fn blocks_are_named_in_the_symbol_table() {
    let folder = Folder::with_script(BOUNCE);
    let bytes = fs::read(folder.build()).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    for name in ["bounce", "on_space", "declarations"] {
        let symbol = file.symbol_by_name(name).unwrap();
        assert!(symbol.kind() == object::SymbolKind::Text && symbol.size() > 0);
    }
    // A profile has to name the runtime's functions too.
    let is_the_runtimes = |name: &str| name.contains("gpl_runtime");
    assert!(file.symbols().filter(|symbol| symbol.name().is_ok_and(is_the_runtimes)).count() > 100);
}

fn builds_are_reproducible() {
    let [one, other] = [(); 2].map(|()| {
        let folder = Folder::with_script(BOUNCE);
        execute(folder.command(GPLC).arg(folder.path("game.gpl")), b"").succeeded();
        folder.read("game")
    });
    assert!(one == other);
}

fn a_failed_build_keeps_the_old_output() {
    let folder = Folder::with_script("int x = y;");
    folder.write("game", "the old game");
    folder.gplc("game.gpl").failed_with(1, "game.gpl:1:9");
    assert_eq!(folder.read("game"), b"the old game");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

fn an_output_that_is_a_link_stays_one() {
    let folder = Folder::with_script(HELLO);
    folder.write("listing", "old");
    std::os::unix::fs::symlink("listing", folder.path("link")).unwrap();
    folder.gplc("game.gpl --emit ir -o link").succeeded();
    assert!(folder.path("link").is_symlink() && folder.read("listing").starts_with(b"event"));
}

fn sources_are_never_overwritten() {
    let script = "pixmap p(filename = \"art.bmp\");";
    let folder = Folder::with_script(script);
    ["plain", "other.gpl", "art.bmp"].iter().for_each(|name| folder.write(name, script));
    std::os::unix::fs::symlink("game.gpl", folder.path("link")).unwrap();
    for arguments in [
        "game.gpl -o ./game.gpl",
        "game.gpl -o link",
        "link -o game.gpl",
        "plain",
        "game.gpl -o other.gpl",
        "game.gpl -o art.bmp",
        "game.gpl --emit ir -o game.gpl",
    ] {
        folder.gplc(arguments).failed_with(2, "would overwrite");
    }
    assert!(
        ["game.gpl", "plain", "other.gpl", "art.bmp"]
            .iter()
            .all(|name| folder.read(name) == script.as_bytes())
    );
}

fn wrong_command_lines_give_status_2() {
    let folder = Folder::with_script(HELLO);
    folder.gplc("").failed_with(2, "Usage");
    folder.gplc("absent.gpl").failed_with(2, "cannot read absent.gpl");
    folder.gplc("game.gpl --emit pdf").failed_with(2, "pdf");
    folder.gplc("interpret game.gpl --frames many").failed_with(2, "many");
    folder.run(folder.build(), "--hedless").failed_with(2, "--headless");
}

fn an_unwritable_output_is_an_error() {
    let folder = Folder::with_script(HELLO);
    folder.gplc("game.gpl -o absent/game").failed_with(1, "cannot write absent/game");
    folder.gplc("game.gpl -o .").failed_with(1, "cannot write .");
    folder
        .gplc("interpret game.gpl --screenshot absent/shot.png")
        .failed_with(1, "cannot write absent/shot.png");
}

fn awkward_paths_work() {
    let folder = Folder::new();
    folder.write("mes jeux/été $(x); 1.0.gpl", HELLO);
    execute(folder.command(GPLC).arg("mes jeux/été $(x); 1.0.gpl"), b"").succeeded();
    assert_eq!(
        folder.run(folder.path("mes jeux/été $(x); 1.0"), "--headless").stdout,
        HELLO_OUTPUT
    );
}

fn run_passes_flags_and_status_on() {
    let folder = Folder::with_script("int n = random(1000); termination { exit(n); }");
    let flags = "-s -7 --headless --frames 2 --dump-symbols start --dump-symbols end";
    let ran = folder.gplc(&format!("run {flags} game.gpl"));
    assert_eq!(ran, folder.gplc(&format!("interpret game.gpl {flags}")));
    assert!(ran.status != 0 && ran.stdout.lines().count() == 3 && !folder.path("game").exists());
}

fn every_stage_can_be_emitted() {
    let folder = Folder::with_script(BOUNCE);
    for (stage, words) in [
        ("ir", "event space -> block 2"),
        ("clif", "%gpl.create_objects"),
        ("asm", "gpl.create_objects"),
    ] {
        let text = folder.gplc(&format!("game.gpl --emit {stage}")).succeeded().stdout;
        assert!(text.contains("bounce") && text.contains(words), "{text}");
    }
    folder.gplc("game.gpl --emit obj").succeeded();
    assert!(
        object::File::parse(&*folder.read("game.o")).unwrap().symbol_by_name("gpl.entry").is_some()
    );
    assert!(!folder.path("game").exists());
}

fn the_optimiser_takes_the_fast_paths() {
    let folder = Folder::with_script(
        "int half = 50; int i; int hits; string label; rectangle walls[2 * half];
        animation fly(circle c) {
            for (i = 0; i < 2 * half; i++) if (walls[i].visible && c near walls[i]) hits++;
            label = \"hits \" + hits + \" of \" + half;
        }",
    );
    let ir = folder.gplc("game.gpl --emit ir --error-format classic").succeeded().stdout;
    let (_, round) = ir.split_once("while").unwrap();
    for words in [" < 100 {", "@first_hit(", "label = join(\"hits \", %", ", \" of \", 50)"] {
        assert!(round.contains(words), "no `{words}` in {ir}");
    }
    assert!(
        !round.contains("[i]") && !round.contains("hits + 1") && !ir.contains(".user_int"),
        "{ir}"
    );
}

fn json_errors_are_located() {
    let folder = Folder::with_script("int score;\nstring s = \"é\" + scor + 1 % 0.5;");
    let stderr = folder.gplc("check game.gpl --error-format json").failed_with(1, "").stderr;
    let errors: Vec<serde_json::Value> =
        stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let first = serde_json::json!({
        "severity": "error", "message": "`scor` has not been declared", "help": "did you mean `score`?",
        "file": "game.gpl", "line": 2, "column": 18, "end_line": 2, "end_column": 22, "label": null, "related": null,
    });
    assert_eq!((errors.len(), &errors[0]), (2, &first));
}

fn encodings_give_the_same_result() {
    let script = "// ünï\ninitialization {\x0b\x0c\n\tprint(\"é€\");\n}";
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{script}").encode_utf16().flat_map(to_bytes).collect()
    };
    let with_crlf = script.replace('\n', "\r\n");
    let with_mark = format!("\u{feff}{script}");
    for bytes in [
        script.into(),
        with_crlf.into(),
        script.replace('\n', "\r").into(),
        with_mark.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        let bytes: Vec<u8> = bytes;
        assert_eq!(Folder::with_script(bytes).play().output.succeeded().stdout, "print[3]: é€\n");
    }
}

fn undecodable_bytes_matter_only_outside_comments() {
    assert_eq!(
        Folder::with_script(b"// caf\xe9\nint a = 1;").play().output.succeeded().stdout,
        "int a = 1\n"
    );
    for script in [&b"\nstring s = \"caf\xe9\";"[..], b"\nint caf\xe9;"] {
        let folder = Folder::with_script(script);
        folder.gplc("check game.gpl").failed_with(1, "save the file as UTF-8");
        folder
            .gplc("check game.gpl --error-format classic")
            .failed_with(1, "Syntax error on line 2")
            .failed_with(1, "UTF-8");
    }
}

fn no_display_is_explained() {
    let folder = Folder::with_script(HELLO);
    assert_eq!(folder.run(folder.build(), "").failed_with(1, "--headless").stdout, "");
}

fn the_courses_flags_work() {
    let folder = Folder::with_script(
        "int window_width = 2; int window_height = 2; rectangle r(w = 1, h = 1); on akey { print(random(1000)); }",
    );
    let flags = ["--headless", "-seed", "42", "-stdin", "-dump_pixels", "raw"];
    assert_eq!(
        execute(folder.command(folder.build()).args(flags), b"aq").succeeded().printed(),
        ["166"]
    );
    assert_eq!(folder.read("raw"), [[255; 3], [255; 3], [255, 0, 0], [255; 3]].concat());
}

fn a_bad_input_line_is_named() {
    let folder = Folder::with_script(HELLO);
    folder.write("keys.txt", "\u{feff}1 key space\r\n2 kye space\r\n");
    assert_eq!(
        folder.gplc("interpret game.gpl --input keys.txt").failed_with(2, "keys.txt:2: ").stdout,
        ""
    );
}

fn a_closed_pipe_ends_a_headless_game() {
    let folder = Folder::with_script(BOUNCE.replace("c.x += 1", "print(c.x)"));
    let mut game =
        folder.command(folder.build()).arg("--headless").stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(
        BufReader::new(game.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
        "print[2]: 0"
    );
    assert_eq!(game.wait().unwrap().code(), Some(0));
}

fn the_seed_comes_from_the_clock() {
    let folder = Folder::with_script("initialization { print(random(2000000000)); }");
    let [one, other] =
        [(); 2].map(|()| folder.gplc("interpret game.gpl --frames 0").succeeded().stdout);
    assert_ne!(one, other);
}
