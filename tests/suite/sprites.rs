//! Sprite files of each kind, which the tests make themselves, both sound and damaged.

use std::path::Path;

use gpl_abi::sprites::Cel;
use gplc::assets::sprites::load;
use gplc::tools::decoders::RuntimeDecoders;
use image::{Rgba, RgbaImage};
use libtest_mimic::Trial;

use crate::aseprite::{cel, chunk, file, layer, words};
use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let mut trials =
        trials!("sprites": view_file, unusable_files, mutated_files, aseprite_file, sheet);
    if let Some(folder) = std::env::var_os("REFERENCE_VIEWS") {
        trials.push(trial("sprites/reference_views", move || reference_views(Path::new(&folder))));
    }
    trials
}

/// Compares real view files with what another decoder has made of them, in `expected.json`.
fn reference_views(folder: &Path) {
    let expected: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(!expected.as_object().unwrap().is_empty());
    for (name, loops) in expected.as_object().unwrap() {
        let sheet = load(
            Path::new(name),
            &std::fs::read(folder.join(name)).unwrap(),
            &RuntimeDecoders,
            &mut Vec::new(),
        )
        .unwrap();
        let describe = |&Cel { picture, width, height, anchor, .. }: &Cel| {
            let pixels = image::load_from_memory(&sheet.pictures[picture]).unwrap().into_rgba8();
            let sum = format!("{:08x}", crc32fast::hash(&pixels));
            serde_json::json!({ "width": width, "height": height, "dx": width / 2 - anchor.0, "dy": height - 1 - anchor.1, "rgba_crc32": sum })
        };
        let found: Vec<Vec<_>> =
            sheet.loops.iter().map(|own| own.cels.iter().map(describe).collect()).collect();
        assert_eq!(serde_json::json!(found), *loops, "{name}");
    }
}

/// One cel of 3 x 2, displaced by 2 and -1: red, red, green over clear, blue, blue. Loop 1 mirrors it.
fn view() -> Vec<u8> {
    let cel = [words(&[3, 2]), vec![2, 0xff, 15, 0x00, 0x24, 0x12, 0x1f, 0x91]].concat();
    [vec![0x80, 0], words(&[2, 0b10, 0, 0, 12, 12]), words(&[1, 0xdead, 18]), cel].concat()
}

/// Four frames of 4 x 4 in ever lighter red, under a layer in a hidden group.
fn aseprite() -> Vec<u8> {
    let text = |text: &str| [words(&[text.len()]), text.into()].concat();
    let square = |layer, opacity, pixel: [u8; 4]| {
        cel(layer, opacity, 0, 0, [words(&[4, 4]), pixel.repeat(16)].concat())
    };
    let tag = |range: [usize; 2], direction, name| {
        [words(&range), vec![direction], vec![0; 12], text(name)].concat()
    };
    let tags = [
        words(&[3, 0, 0, 0, 0]),
        tag([0, 3], 2, "Swing"),
        tag([1, 2], 1, "left"),
        tag([3, 3], 0, "right"),
    ]
    .concat();
    let mut frames = Vec::new();
    for number in 0..4 {
        let mut chunks = if number == 0 {
            vec![
                layer(1, 0, 0, 0, 255),
                layer(0, 1, 0, 0, 255),
                layer(1, 0, 1, 0, 255),
                chunk(0x2018, tags.clone()),
            ]
        } else {
            vec![]
        };
        chunks.extend([
            square(0, if number == 3 { 0 } else { 255 }, [0x40 * (number + 1).min(3), 0, 0, 255]),
            square(2, 255, [0, 255, 0, 255]),
        ]);
        frames.push((100 * (usize::from(number) + 1), chunks));
    }
    file([4, 4], 32, 1, &frames)
}

/// Plays a script in a window of 20 x 20, and gives a way to ask for a pixel from the top left.
fn play(
    file: &str,
    bytes: &[u8],
    script: &str,
    ticks: u32,
) -> (Output, impl Fn(u32, u32) -> String + use<>) {
    let folder = Folder::with_script(format!(
        "import view; int window_width = 20; int window_height = 20; int tick_rate = 10; {script}"
    ));
    folder.write(file, bytes);
    let played = play_both_ways(&folder.path("game.gpl"), &[format!("--frames={ticks}")], b"");
    let frame = played.frame;
    (played.output.succeeded(), move |x, y| {
        frame.get_pixel(x, y).0.map(|channel| format!("{channel:02x}")).concat()
    })
}

fn view_file() {
    let script = "object A { class = View; view = 7; posn(5, 5); init(); } object B { class = View; view = 7; loop = 1; posn(15, 5); init(); }";
    let (_, pixel) = play("VIEW.007", &view(), script, 1);
    assert_eq!([6, 7, 8].map(|x| pixel(x, 3)), ["aa0000", "aa0000", "00aa00"]);
    assert_eq!([6, 7, 8].map(|x| pixel(x, 4)), ["ffffff", "0000aa", "0000aa"]);
    assert_eq!([12, 13, 14].map(|x| pixel(x, 3)), ["00aa00", "aa0000", "aa0000"]);
}

fn unusable_files() {
    let changed = |position: usize, byte| {
        let mut file = view();
        file[position] = byte;
        file
    };
    for (name, file, reason) in [
        ("view.001", view()[..29].into(), "ends before cel 0 of loop 0"),
        ("view.001", changed(3, 0x80), "VGA"),
        ("view.001", changed(6, 1), "SCI1.1"),
        ("view.001", changed(2, 0), "no loops"),
        ("view.001", changed(14, 0), "loop 0 has no cels"),
        ("view.001", changed(21, 0xff), "wide or high"),
        ("view.001", Vec::new(), "truncated"),
        ("a.sprite", b"hello there".into(), "not an image, an Aseprite file or an SCI0 view"),
        ("a.sprite.aseprite", aseprite()[..300].into(), "truncated"),
    ] {
        let folder = Folder::with_script(format!(
            "import view; int a = {};",
            if name.starts_with("view") { "1" } else { "a_sprite" }
        ));
        folder.write(name, file);
        folder
            .gplc("game.gpl")
            .failed_with(1, &format!("{name} is not a usable sprite"))
            .failed_with(1, reason);
    }
}

fn mutated_files() {
    mutate(&view(), 20_000);
    mutate(&aseprite(), 3_000);
}

pub fn mutate(original: &[u8], rounds: usize) {
    let mut random = fastrand::Rng::with_seed(6);
    let mut read = 0;
    for _ in 0..rounds {
        let mut file = original.to_vec();
        for _ in 0..random.u8(1..4) {
            let position = random.usize(..file.len());
            let any = random.u8(..);
            file[position] = random.choice([0, 1, 0x7f, 0xff, any]).unwrap();
        }
        file.truncate(if random.u8(..4) == 0 { random.usize(..file.len()) } else { file.len() });
        if let Ok(sheet) = load(Path::new("a.sprite"), &file, &RuntimeDecoders, &mut Vec::new()) {
            assert!(!sheet.loops.is_empty() && sheet.loops.iter().all(|own| !own.cels.is_empty()));
            read += 1;
        }
    }
    assert!(read > 0 && read < rounds);
}

fn aseprite_file() {
    let script = r#"
        object A { class = Prop; view = a_sprite; loop = loopNamed(view, "swing"); posn(5, 5); init(); setCycle(Forward); }
        object B { class = Actor; view = a_sprite; posn(15, 5); init(); setHeading(270); }
        object C { sprite = a_sprite; loop = 2; x = 5; y = 15; }
        string seen;
        on tick { seen += A.cel; }
        termination { print(`{seen} {A.lastCel()} {B.loop} {A.nsLeft} {A.nsBottom}`); }"#;
    let (output, pixel) = play("a.sprite.ase", &aseprite(), script, 16);
    assert_eq!(output.printed(), ["1122233334445501 5 1 3 6"]);
    assert_eq!([pixel(5, 5), pixel(15, 5), pixel(5, 15)], ["800000", "c00000", "ffffff"]);
}

fn sheet() {
    let colour = |x: u32, y: u32| {
        Rgba([
            (x / 2 * 0x40) as u8,
            (y / 3 * 0x80) as u8,
            0,
            if y >= 3 && x >= 4 { 0 } else { 255 },
        ])
    };
    let mut png = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(6, 6, colour).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let script = "object A { sprite = a_sprite; loop = -1; cel = 3; x = 5; y = 5; print(`{celCount(sprite, 0)} {celCount(sprite, 1)} {w} {h}`); }";
    let (output, pixel) = play("a.sprite.2x3.png", png.get_ref(), script, 1);
    assert_eq!(output.printed(), ["3 2 2 3"]);
    assert_eq!(
        [pixel(4, 3), pixel(5, 5), pixel(6, 5), pixel(5, 6)],
        ["408000", "408000", "ffffff", "ffffff"]
    );

    let folder = Folder::with_script("int a = a_sprite;");
    folder.write("a.sprite.4x3.png", png.get_ref());
    folder.gplc("check game.gpl").failed_with(1, "not a whole number of 4 x 3 cels");
}
