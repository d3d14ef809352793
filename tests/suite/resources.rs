//! Files that a script names as constants.

use std::fs;

use libtest_mimic::Trial;

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("resources":
        only_named_files_are_embedded, letter_case_is_forgiven_with_a_warning, broken_files_are_errors_at_their_line,
        an_own_font_has_its_own_widths, a_map_stays_inside_its_folder, damaged_maps_and_fonts_never_crash,
        files_are_found_in_subfolders,
    )
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(repository().join("tests/scripts/drawing").join(name)).unwrap()
}

fn font() -> Vec<u8> {
    fs::read(repository().join("runtime/font/DejaVuSans-subset.ttf")).unwrap()
}

fn only_named_files_are_embedded() {
    let folder = Folder::with_script("import graphics; pixmap p(image = hero_image);");
    for name in ["hero", "draft"] {
        folder.write(
            &format!("{name}.image.png"),
            [fixture("quarters.image.png"), format!("the {name} file").into()].concat(),
        );
    }
    let game = fs::read(folder.build()).unwrap();
    let holds = |mark: &str| {
        game[game.len() - 200_000..].windows(mark.len()).any(|bytes| bytes == mark.as_bytes())
    };
    assert!(holds("the hero file") && !holds("the draft file"));
}

fn letter_case_is_forgiven_with_a_warning() {
    let folder = Folder::with_script("import graphics;\npixmap p(image = hero_image);");
    folder.write("Hero.image.png", fixture("quarters.image.png"));
    folder.gplc("game.gpl").failed_with(0, "game.gpl:2:18").failed_with(0, "write `Hero_image`");
    folder.write("HERO.image.png", "");
    folder.gplc("game.gpl").failed_with(1, "could be");
    folder.write("hero.image.bmp", fixture("quarters.image.png"));
    folder.gplc("game.gpl").succeeded();
}

fn broken_files_are_errors_at_their_line() {
    let map = String::from_utf8(fixture("yard.map.tmx")).unwrap();
    for (kind, file, reason) in [
        ("image", &fixture("quarters.image.png")[..40], "not a usable image"),
        ("font", b"words", "not a TrueType"),
        ("map", b"{\"layers\": []}", ".tmx format"),
        ("map", map.as_bytes(), "quarters.image.png: No such file"),
        ("map", map.replace("orthogonal", "isometric").as_bytes(), "not orthogonal"),
    ] {
        let folder = Folder::with_script(format!("\nint handle = thing_{kind};"));
        folder.write(&format!("thing.{kind}"), file);
        folder.gplc("game.gpl").failed_with(1, "game.gpl:2:14").failed_with(1, reason);
    }
}

/// In the font's file an `I` is 604 wide, where capitals are 1493 high.
fn an_own_font_has_its_own_widths() {
    let folder = Folder::with_script(
        "import graphics; textbox t(text = \"II\", size = 1, spacing = 0, font = own_font); termination { print(t.w); }",
    );
    folder.write("own.font.ttf", font());
    let played = folder.play();
    assert_eq!([20, 40, 60].map(|x| played.pixel(x, 50)), ["000000", "ffffff", "000000"]);
    assert_eq!(played.output.succeeded().printed(), ["80"]);
}

fn a_map_stays_inside_its_folder() {
    let folder = Folder::new();
    folder.write("quarters.image.png", fixture("quarters.image.png"));
    folder.write(
        "inner/yard.map.tmx",
        String::from_utf8(fixture("yard.map.tmx")).unwrap().replace("source=\"", "source=\"../"),
    );
    folder.write("inner/game.gpl", "int handle = yard_map;");
    folder.gplc("inner/game.gpl").failed_with(1, "outside the game's folder");
}

fn damaged_maps_and_fonts_never_crash() {
    let folder = Folder::with_script(
        "import maps; import graphics; pixmap p(image = yard_map); textbox t(text = \"Hé@&g\", size = 0.5, font = own_font);
        termination { print(hits_solid(p, t) + marker_y(p, 0)); }",
    );
    folder.write("quarters.image.png", fixture("quarters.image.png"));
    let mut random = fastrand::Rng::with_seed(7);
    let map = String::from_utf8(fixture("yard.map.tmx")).unwrap();
    for round in 0..300 {
        let mut map = map.clone();
        let mut font = font();
        if round % 3 == 0 {
            let reach = random.choice([400, font.len()]).unwrap();
            (0..20).for_each(|_| font[random.usize(..reach)] = random.u8(..));
        } else {
            let (digit, _) = random
                .choice(map.match_indices(|c: char| c.is_ascii_digit()).collect::<Vec<_>>())
                .unwrap();
            map.replace_range(
                digit..=digit,
                random.choice(["", "0", "-1", "9", "70000", "2147483647", "4294967295"]).unwrap(),
            );
        }
        folder.write("yard.map.tmx", &map);
        folder.write("own.font.ttf", font);
        let output = folder.gplc("interpret game.gpl --frames 1 --dump-pixels raw");
        assert!(
            output.status <= 1 && !output.stderr.contains("panicked"),
            "round {round}: {}\n{map}",
            output.stderr
        );
    }
}

fn files_are_found_in_subfolders() {
    let folder =
        Folder::with_script("initialization { print(_1up_text + intro_text + end_text); }");
    for name in ["1up", "story/intro", "end", "story/end", ".hidden/intro"] {
        folder.write(&format!("{name}.text.txt"), format!("<{name}>"));
    }
    std::os::unix::fs::symlink("story", folder.path("link")).unwrap();
    assert_eq!(folder.play().output.succeeded().printed(), ["<1up><story/intro><end>"]);
    folder.write("art/old/intro.text.txt", "");
    folder.gplc("game.gpl").failed_with(1, "could be").failed_with(1, "art/old/intro.text.txt");
}
