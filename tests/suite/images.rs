//! Which images a game holds, where it looks for others, and how each kind of file is shown.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("images":
        every_kind_of_file_shows_its_colours, magenta_is_clear_only_in_a_bmp, alpha_is_blended,
        computed_names_are_embedded_and_strays_are_not, other_names_are_looked_for_beside_the_game_then_here,
        a_bad_image_is_warned_of_and_reported_once, names_stay_inside_their_folder, more_images_than_fit_in_memory_are_shown,
        more_smooth_images_than_fit_in_memory_are_drawn,
    )
}

fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A file whose width says which it is.
fn bitmap(width: u32) -> Vec<u8> {
    encode(RgbaImage::from_pixel(width, 3, Rgba([width as u8, 77, 201, 255])), ImageFormat::Bmp)
}

fn show(file: &[u8]) -> Played {
    let folder = Folder::with_script(
        "double window_blue = 0; pixmap p(x = 10, y = 20, filename = \"art/picture\");",
    );
    folder.write("art/picture", file);
    folder.play()
}

/// Each file in `tests/images` is 16 x 32, black below and white above.
fn every_kind_of_file_shows_its_colours() {
    let files = ["bmp", "png", "jpg"]
        .map(|extension| files_under(&repository().join("tests/images"), extension));
    assert!(files.iter().all(|files| !files.is_empty()));
    for file in files.concat() {
        let played = show(&std::fs::read(&file).unwrap());
        let colours = [(9, 20), (10, 19), (10, 20), (25, 51), (26, 51), (25, 52)]
            .map(|(x, y)| played.pixel(x, y));
        assert_eq!(
            colours,
            ["ffff00", "ffff00", "000000", "ffffff", "ffff00", "ffff00"],
            "{}",
            file.display()
        );
    }
}

fn magenta_is_clear_only_in_a_bmp() {
    let magenta = RgbaImage::from_pixel(1, 1, Rgba([255, 0, 255, 255]));
    let shown = [ImageFormat::Bmp, ImageFormat::Png]
        .map(|format| show(&encode(magenta.clone(), format)).pixel(10, 20));
    assert_eq!(shown, ["ffff00", "ff00ff"]);
}

fn alpha_is_blended() {
    let fading = RgbaImage::from_fn(3, 1, |x, _| Rgba([0, 0, 255, [0, 51, 255][x as usize]]));
    for format in [ImageFormat::Bmp, ImageFormat::Png] {
        let played = show(&encode(fading.clone(), format));
        assert_eq!([10, 11, 12].map(|x| played.pixel(x, 20)), ["ffff00", "cccc33", "0000ff"]);
    }
}

fn computed_names_are_embedded_and_strays_are_not() {
    let folder = Folder::with_script(
        "int n = 2; string side = \"left\"; string name; string faces[2]; pixmap p[5];
        initialization {
            if (n > 5) side = \"right\";
            p[0].filename = \"ghost\" + n + \".bmp\";
            p[1].filename = side + \".bmp\";
            name = \"./level\"; name += n; name += \"/sky.bmp\"; p[2].filename = name;
            faces[1] = \"face.bmp\"; p[3].user_string = faces[n - 1]; p[3].filename = p[3].user_string;
            p[4].filename = \"ghost\" + -n + \".bmp\";
        }
        termination { print(p[0].w + \" \" + p[1].w + \" \" + p[2].w + \" \" + p[3].w + \" \" + p[4].w); }",
    );
    let named = [
        "ghost2.bmp",
        "left.bmp",
        "level2/sky.bmp",
        "face.bmp",
        "ghost-2.bmp",
        "ghost9.bmp",
        "right.bmp",
    ];
    let strays = ["holiday.bmp", "ghost_draft.bmp", "2.bmp", "level2/secret.bmp", "old/ghost2.bmp"];
    (11..)
        .zip(named.iter().chain(&strays))
        .for_each(|(width, name)| folder.write(name, bitmap(width)));
    assert_eq!(folder.play().output.succeeded().printed(), ["11 12 13 14 15"]);

    let game = std::fs::read(folder.build()).unwrap();
    let own_part = &game[game.len() - 200_000..];
    for (width, name) in (11..).zip(named.iter().chain(&strays)) {
        let file = bitmap(width);
        assert_eq!(
            own_part.windows(file.len()).any(|bytes| bytes == file),
            named.contains(name),
            "{name}"
        );
    }
}

fn other_names_are_looked_for_beside_the_game_then_here() {
    let home = Folder::with_script(
        "int i; pixmap p[3];
        initialization { for (i = 0; i < 3; i++) p[i].filename = i + \".bmp\"; }
        termination { print(p[0].w + \" \" + p[1].w + \" \" + p[2].w); }",
    );
    home.write("0.bmp", bitmap(1));
    let game = home.build();
    let here = Folder::new();
    ["0.bmp", "1.bmp"].iter().for_each(|name| home.write(name, bitmap(2)));
    ["0.bmp", "1.bmp", "2.bmp"].iter().for_each(|name| here.write(name, bitmap(3)));
    assert_eq!(here.run(game, "--headless --frames 1").succeeded().printed(), ["1 2 3"]);
}

fn a_bad_image_is_warned_of_and_reported_once() {
    let folder = Folder::with_script(
        "pixmap a(filename = \"Ship.bmp\"); pixmap b(filename = \"notes.txt\"); pixmap c(filename = \"Ship.bmp\");
        pixmap d(filename = \"cut.bmp\"); termination { print(b.w + \" \" + b.h); }",
    );
    folder.write("ship.bmp", bitmap(4));
    folder.write("notes.txt", "my password");
    folder.write("cut.bmp", &bitmap(40)[..200]);
    let built = folder
        .gplc("game.gpl")
        .failed_with(0, "game.gpl:1:21")
        .failed_with(0, "did you mean `ship.bmp`?");
    built
        .failed_with(0, "`notes.txt` is not a usable image")
        .failed_with(0, "`cut.bmp` is not a usable image");
    assert!(!folder.read("game").windows(11).any(|bytes| bytes == b"my password"));

    let output = folder.play().output;
    let reports = "Texture filename <Ship.bmp> not found.\nTexture filename <notes.txt> is not a usable bitmap.\n\
                   Texture filename <cut.bmp> is not a usable bitmap.\n";
    assert_eq!((output.printed(), output.stderr.as_str()), (vec!["100 50"], reports));
}

fn names_stay_inside_their_folder() {
    let folder = Folder::new();
    folder.write("outside.bmp", bitmap(4));
    let absolute = folder.path("outside.bmp").display().to_string();
    for name in ["../outside.bmp", &absolute] {
        folder.write(
            "inner/game.gpl",
            format!("pixmap p(filename = \"{name}\"); termination {{ print(p.w); }}"),
        );
        folder.gplc("inner/game.gpl").failed_with(0, "must be in the source file's folder");
        let output = folder.run(folder.path("inner/game"), "--headless --frames 0");
        assert_eq!(output.failed_with(0, "was not found").printed(), ["100"]);
    }
}

/// Decoded, they would take 1.6 GB together. The first is dropped on the way, and shown again at the end.
fn more_images_than_fit_in_memory_are_shown() {
    let folder = Folder::with_script(
        r#"pixmap slide; int shown; on tick { slide.filename = "slide" + shown % 100 + ".png"; shown++; }"#,
    );
    let [first, others] = [[1, 2, 3], [9, 9, 9]].map(large_slide);
    (0..100).for_each(|number| {
        folder.write(&format!("slide{number}.png"), if number == 0 { &first } else { &others })
    });
    assert_eq!(picture_in_little_memory(&folder, "--frames=101").get_pixel(5, 5).0, [1, 2, 3]);
}

/// Decoded they would just fit, but being drawn smoothly makes each three times as large.
fn more_smooth_images_than_fit_in_memory_are_drawn() {
    let names: Vec<_> = (0..30).map(|number| format!("slide{number}_image")).collect();
    let folder = Folder::with_script(format!(
        "import drawing; int slides[] = {{{}}}; on draw {{ draw_image(slides[ticks() / 3 % 30], 5, 5, 10, 0.3); }}",
        names.join(", ")
    ));
    let slide = large_slide([1, 2, 3]);
    (0..30).for_each(|number| folder.write(&format!("slide{number}.image.png"), &slide));
    let picture = picture_in_little_memory(&folder, "--frames=93 --gif=clip.gif");
    assert_eq!(picture.get_pixel(5, 495).0, [1, 2, 3]);
}

fn large_slide(colour: [u8; 3]) -> Vec<u8> {
    encode(image::RgbImage::from_pixel(2048, 2048, image::Rgb(colour)), ImageFormat::Png)
}

/// Builds the game, plays it in 1.3 GB of address space, and returns its last picture.
fn picture_in_little_memory(folder: &Folder, flags: &str) -> image::RgbImage {
    folder.build();
    let line =
        format!("ulimit -v 1300000 && exec ./game --headless {flags} --screenshot=frame.png");
    execute(folder.command("sh").args(["-c", &line]), b"").succeeded();
    image::open(folder.path("frame.png")).unwrap().into_rgb8()
}
