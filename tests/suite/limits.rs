//! The stated limits, each from both sides.

use gplc::syntax::MAX_DEPTH;
use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("limits": nesting, loop_nesting, source_size, total_elements, image_size, errors_shown, window_size, words_and_arrays, source_files, stored_values, scripts, waiting_calls, cels, map_size, embedded_files, memory_runs_out_politely)
}

fn nesting() {
    let shapes: [fn(usize) -> String; 5] = [
        |depth| format!("a = {}n{};", "(".repeat(depth - 1), ")".repeat(depth - 1)),
        |depth| format!("a = n{};", " * n".repeat(depth - 1)),
        |depth| {
            format!("a = {}n;", "!!".repeat((depth - 1) / 2) + &"-".repeat((depth - 1) % 2))
                + "a = abs(a);"
        },
        |depth| format!("{}a = 1;", "if (n) ".repeat(depth - 1)),
        |depth| format!("{}a = 1;", "if (n == 7) a = 2; else ".repeat(depth - 1)),
    ];
    for statement in shapes {
        let script = |depth| {
            format!("int a; int n; initialization {{ n = 1; {} print(a); }}", statement(depth))
        };
        assert_eq!(Folder::with_script(script(MAX_DEPTH as usize)).play().output.printed(), ["1"]);
        for depth in [MAX_DEPTH as usize + 1, 200_000] {
            let output =
                Folder::with_script(script(depth)).gplc("game.gpl").failed_with(1, "levels deep");
            assert!(output.stderr.len() < 1000);
        }
    }
}

fn loop_nesting() {
    let script = |depth| {
        format!("int i; initialization {{ {}print(7); }}", "for (i = 0; i < 1; i++) ".repeat(depth))
    };
    assert_eq!(Folder::with_script(script(100)).play().output.printed(), ["7"]);
    Folder::with_script(script(101)).gplc("game.gpl").failed_with(1, "more than 100 deep");
}

fn source_size() {
    Folder::with_script(" ".repeat(32 << 20)).gplc("check game.gpl").succeeded();
    Folder::with_script(" ".repeat((32 << 20) + 1))
        .gplc("check game.gpl")
        .failed_with(1, "larger than 32 MB");
}

fn total_elements() {
    let arrays: String = (0..8).map(|number| format!("double a{number}[16777216];\n")).collect();
    let last_elements =
        "initialization { a7[16777215] = 1.5; a0[0] = 2; print(a7[16777215] + a0[0] + a6[9]); }";
    let folder = Folder::with_script(arrays.clone() + last_elements);
    assert_eq!(
        folder
            .gplc("run game.gpl --headless --frames 0 --error-format classic")
            .succeeded()
            .printed(),
        ["3.5"]
    );
    Folder::with_script(arrays + "int one[1];").gplc("check game.gpl").failed_with(1, "no room");
    let objects = |more: u32| {
        Folder::with_script(format!("circle a[16777216]; circle b[{more}];")).gplc("check game.gpl")
    };
    objects(20_000_000 - 16_777_216).succeeded();
    objects(20_000_001 - 16_777_216).failed_with(1, "no room");
}

fn image_size() {
    let check = |width| {
        let folder = Folder::with_script("pixmap p(filename = \"wide.png\");");
        image::RgbImage::new(width, 1).save(folder.path("wide.png")).unwrap();
        folder.gplc("check game.gpl")
    };
    check(8192).succeeded();
    check(8193).failed_with(0, "over 8192 pixels");
}

fn errors_shown() {
    let folder =
        Folder::with_script(format!("initialization {{\n{}}}", "absent = 1;\n".repeat(5000)));
    let stderr = folder
        .gplc("check game.gpl")
        .failed_with(1, "found 5000 errors; the first 200 are shown")
        .stderr;
    assert_eq!(stderr.matches("has not been declared").count(), 200);
    let on_one_line =
        Folder::with_script(format!("initialization {{{}}}", "absent = 1;".repeat(50_000)));
    on_one_line.gplc("check game.gpl").failed_with(1, "game.gpl:1:28\n");
}

fn window_size() {
    let played = Folder::with_script("int window_width = 9000; int window_height = -4;").play();
    assert_eq!(played.frame.dimensions(), (8192, 1));
}

/// `folder` holds a game with so many of something.
fn assert_limit(limit: usize, words: &str, folder: impl Fn(usize) -> Folder) {
    let run =
        |count| folder(count).gplc("run game.gpl --headless --frames 1 --error-format classic");
    run(limit).succeeded();
    let refusal = run(limit + 1).stderr;
    assert!(refusal.contains(words) && refusal.len() < 500, "{refusal:.500}");
}

fn words_and_arrays() {
    assert_limit(1000, "1000 characters", |length| {
        Folder::with_script(format!("int {};", "n".repeat(length)))
    });
    assert_limit(1 << 24, "16 MB", |length| {
        Folder::with_script(format!("string s = \"{}\";", "n".repeat(length)))
    });
    assert_limit(100, "100 dimensions", |count| {
        Folder::with_script(format!("int a{};", "[1]".repeat(count)))
    });
    assert_limit(1 << 24, "16777217", |length| Folder::with_script(format!("int a[{length}];")));
}

fn source_files() {
    assert_limit(1000, "1000 files", |count| {
        let folder = Folder::with_script(
            (1..count).map(|number| format!("import \"{number}.gpl\";")).collect::<String>(),
        );
        (1..count).for_each(|number| folder.write(&format!("{number}.gpl"), ""));
        folder
    });
}

fn repeating(declarations: &str, statement: &str, count: usize) -> Folder {
    Folder::with_script(format!(
        "{declarations} initialization {{ for (int i = 0; i < {count}; i++) {statement} }}"
    ))
}

fn stored_values() {
    assert_limit(1 << 24, "16 MB", |bytes| {
        let value = "v".repeat(bytes - "name".len());
        Folder::with_script(format!(
            "import storage; string game_name = \"a\"; initialization {{ store(\"name\", \"{value}\"); }}"
        ))
    });
}

fn scripts() {
    assert_limit(1 << 21, "2097152 scripts", |count| {
        repeating("void nap() { delay 9; }", "start nap();", count)
    });
}

fn waiting_calls() {
    assert_limit(1 << 23, "8388608 calls", |count| {
        let depth = format!("start nap(i == 0 ? {} : 65535);", 65535 + count % 65536);
        repeating(
            "void nap(int depth) { if (depth > 0) nap(depth - 1); delay 9; }",
            &depth,
            count / 65536,
        )
    });
}

fn cels() {
    assert_limit(256, "65536", |rows| {
        let folder = Folder::with_script("int shown = dots_sprite;");
        image::RgbImage::new(256, rows as u32).save(folder.path("dots.sprite.1x1.png")).unwrap();
        folder
    });
}

fn map_size() {
    let map = |rows: usize, tile_rows: usize| {
        let folder = Folder::with_script("int shown = level_map;");
        image::RgbImage::new(256, tile_rows as u32).save(folder.path("tiles.png")).unwrap();
        let cells = vec!["0"; 4096 * rows].join(",");
        let tiles = 256 * tile_rows;
        folder.write("level.map.tmx", format!(
            r#"<map version="1.10" orientation="orthogonal" width="4096" height="{rows}" tilewidth="1" tileheight="1">
            <tileset firstgid="1" name="t" tilewidth="1" tileheight="1" tilecount="{tiles}" columns="256">
            <image source="tiles.png" width="256" height="{tile_rows}"/></tileset>
            <layer id="1" name="l" width="4096" height="{rows}"><data encoding="csv">{cells}</data></layer></map>"#));
        folder
    };
    assert_limit(4096, "16777216", |rows| map(rows, 1));
    assert_limit(256, "65536", |tile_rows| map(1, tile_rows));
}

/// The file is all holes. At the limit it is read, and found to be no image.
fn embedded_files() {
    for (bytes, words) in [(1 << 30, "not a BMP"), ((1 << 30) + 1, "more than 1024 MB")] {
        let folder = Folder::with_script("int shown = huge_image;");
        std::fs::File::create(folder.path("huge.image.png")).unwrap().set_len(bytes).unwrap();
        folder.gplc("check game.gpl").failed_with(1, words);
    }
}

fn memory_runs_out_politely() {
    let folder = repeating(
        "string s = \"x\"; string all[1000];",
        "{ if (i < 23) s += s; all[i] = s + i; }",
        1000,
    );
    folder.build();
    execute(folder.command("sh").args(["-c", "ulimit -v 500000 && exec ./game --headless"]), b"")
        .failed_with(1, "not enough memory");
}
