//! The stated limits, each from both sides.

use gplc::syntax::MAX_DEPTH;
use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("limits": nesting, loop_nesting, source_size, total_elements, image_size, errors_shown, window_size)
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
}

fn window_size() {
    let played = Folder::with_script("int window_width = 9000; int window_height = -4;").play();
    assert_eq!(played.frame.dimensions(), (8192, 1));
}
