//! Painted rooms, from each kind of mask, and the paths and sizes of actors.

use image::{Rgba, RgbaImage};
use libtest_mimic::Trial;

use crate::aseprite::{cel, chunk, file, words};
use crate::support::*;

pub fn trials() -> Vec<Trial> {
    trials!("rooms": each_kind_of_mask_makes_the_same_room, a_missing_area_is_named, the_plan_is_only_for_authors,
        a_character_is_animated_and_faces_eight_ways, an_actor_finds_its_way_and_is_scaled,
        a_view_is_posed_as_an_object_is)
}

/// Each has its name, and its left, top, right and bottom. Two banks have a bridge between them, at the bottom.
const PARTS: [(&str, [u32; 4]); 4] = [
    ("west", [0, 20, 40, 60]),
    ("east", [60, 20, 100, 60]),
    ("bridge", [40, 50, 60, 60]),
    ("sign", [0, 0, 10, 10]),
];

fn write_image(folder: &Folder, name: &str, pixel: impl Fn(u32, u32) -> [u8; 4]) {
    RgbaImage::from_fn(100, 60, |x, y| Rgba(pixel(x, y))).save(folder.path(name)).unwrap();
}

/// Returns a function from the number of a part to the area that a script would write for it.
fn write_mask(folder: &Folder, kind: &str) -> impl Fn(usize) -> String + use<> {
    let is_in = |[left, top, right, bottom]: [u32; 4], x, y| {
        (left..right).contains(&x) && (top..bottom).contains(&y)
    };
    let object = |(name, [left, top, right, bottom]): (&str, [u32; 4])| {
        format!(
            r#"<object name="{name}"><polygon points="{left},{top} {right},{top} {right},{bottom} {left},{bottom}"/></object>"#
        )
    };
    let hidden_layer = |(name, _): (&str, _)| {
        chunk(0x2004, [words(&[0, 0, 0, 0, 0, 0, 9, 0, name.len()]), name.into()].concat())
    };
    let painting = |number: usize| {
        let [.., width, height] = PARTS[number].1;
        let pixels = (0..width * height).flat_map(|at| {
            [9, 9, 9, 255 * u8::from(is_in(PARTS[number].1, at % width, at / width))]
        });
        cel(number, 9, 0, 0, [words(&[width as usize, height as usize]), pixels.collect()].concat())
    };
    match kind {
        "png" => write_image(folder, "room.mask.png", |x, y| {
            [0, 0, PARTS.iter().position(|(_, own)| is_in(*own, x, y)).map_or(0, |own| own as u8 + 1), 255]
        }),
        "tmx" => folder.write("room.mask.tmx", format!(
            r#"<map width="10" height="6" tilewidth="10" tileheight="10"><objectgroup>{}</objectgroup></map>"#, PARTS.map(object).concat())),
        _ => folder.write("room.mask.aseprite", file([100, 60], 32, 1, &[(100, [PARTS.map(hidden_layer), [0, 1, 2, 3].map(painting)].concat())])),
    }
    let is_by_colour = kind == "png";
    move |part| match is_by_colour {
        true => format!("Area(room_mask, color = {})", part + 1),
        false => format!(r#"Area(room_mask, "{}")"#, PARTS[part].0),
    }
}

const WINDOW: &str = "import adventure; import rooms; import routes; int window_width = 100; int window_height = 60;";

fn each_kind_of_mask_makes_the_same_room() {
    for kind in ["png", "aseprite", "tmx"] {
        let folder = Folder::new();
        let [west, east, bridge, sign] = [0, 1, 2, 3].map(write_mask(&folder, kind));
        write_image(&folder, "back.image.png", |_, _| [0, 0, 255, 255]);
        write_image(&folder, "hero.sprite.png", |_, _| [255; 4]);
        write_image(&folder, "shades.mask.png", |x, _| {
            [2 * x as u8, 2 * x as u8, 2 * x as u8, 255]
        });
        folder.write("game.gpl", format!(r#"{WINDOW}
            object Hero {{ setPosition(10, 30); setStopAnim(hero_sprite); scalesWithDepth = true; enabled = false; }}
            object Sign {{ setHotspot({sign}); }} object Bridge {{ setRegion({bridge}); }}
            event default -> Sign {{ print("sign"); }} event WalkedIn Bridge {{ print("in"); }} event WalkedOut Bridge {{ print("out"); }}
            void tell() {{ delay; print(`{{Hero.x}} {{Hero.y}} {{Hero.scale}} {{Hero.filter & 255}}`); }}
            void play() {{
                Hero.walk(90, 30); tell();
                addFloor({bridge}); Hero.walk(90, 40); tell();
                removeFloor({bridge}); addDepthMap(Area(shades_mask), 0, 2.55); addLightMap(Area(shades_mask)); Hero.walk(0, 25); tell();
            }}
            on tick {{ assert(isWalkable(Hero.x, Hero.y)); }}
            initialization {{
                playerObject = Hero; walksOnClick = false; setBackground(back_image); addFloor({west}); addFloor({east});
                addDepthArea({east}, 1, 2); addLight({east}, 0x80); addWalkBehindArea({west}); start play();
            }}"#));
        folder.write("clicks.txt", "2 click 10 5\n3 click 9 9");
        let flags =
            ["--frames=90".into(), format!("--input={}", folder.path("clicks.txt").display())];
        let played = play_both_ways(&folder.path("game.gpl"), &flags, b"");
        let pixels = [(30, 19), (30, 20)].map(|(x, y)| played.frame.get_pixel(x, y).0);
        assert_eq!(
            played.output.succeeded().printed(),
            ["sign", "39 30 1 255", "in", "out", "90 40 1.5 128", "60 25 1.2 120"],
            "{kind}"
        );
        assert_eq!(pixels, [[120; 3], [0, 0, 255]], "{kind}");
    }
}

fn a_missing_area_is_named() {
    let folder = Folder::with_script(format!(
        "{WINDOW}\ninitialization {{ addFloor(Area(room_mask, \"nroth\")); addLightMap(Area(7)); }}"
    ));
    _ = write_mask(&folder, "tmx");
    let output = folder.gplc("interpret game.gpl --frames 2");
    output.failed_with(0, "game.gpl:2:18: error: nothing that is painted in the mask is called `nroth` (it has: west, east, bridge, sign)").failed_with(0, "7 is not a mask");
    folder.write("room.mask.tmx", "nonsense");
    folder.gplc("check game.gpl").failed_with(1, "not an image, an Aseprite file or a Tiled map");
}

fn the_plan_is_only_for_authors() {
    let folder =
        Folder::with_script(format!("{WINDOW} initialization {{ addFloor(Area(room_mask)); }}"));
    _ = write_mask(&folder, "png");
    folder.write("keys.txt", "1 key f2");
    let flags = "--headless --frames=2 --input=keys.txt --dump-pixels=frame";
    folder.run(folder.build(), flags).succeeded();
    assert_eq!(folder.read("frame")[..3], [255; 3]);
    folder.gplc(&format!("run game.gpl {flags}")).succeeded();
    assert_eq!(folder.read("frame")[..3], [153, 255, 153]);
}

fn a_character_is_animated_and_faces_eight_ways() {
    let folder = Folder::with_script(
        r#"import adventure; import graphics; object Hero { setStopAnim(own_sprite); }
        void play() {
            Hero: string loops;
            for (int ways = 4; ways <= 8; ways += 4) {
                setDirections(ways);
                for (int degrees = 0; degrees < 360; degrees += 45) { faceDirection(degrees); loops += loop; }
            }
            print(loops);
            playOnce(own_sprite); print(`{ticks()} {loop}`);
            setAnimSpeed(own_sprite, 15); playOnce(own_sprite); print(ticks());
            holdCel(own_sprite, -1); delay 9; print(cel);
            walk(x + 4, y); print(`{cel} {loop}`);
            holdCel(own_sprite, "nap", 0);
        }
        initialization { start play(); }"#,
    );
    RgbaImage::from_pixel(3, 8, Rgba([255; 4])).save(folder.path("own.sprite.1x1.png")).unwrap();
    let output = folder
        .gplc("interpret game.gpl --frames 40")
        .failed_with(0, "game.gpl:13:13: error: the sprite has no loop with the tag `nap`");
    assert_eq!(output.printed(), ["3000211136042517", "12 7", "18", "2", "0 0"]);
}

fn an_actor_finds_its_way_and_is_scaled() {
    let folder = Folder::with_script(
        r#"import view; int window_width = 100; int window_height = 60; double window_red = 0;
        object Cart { class = Actor; view = own_sprite; posn(10, 20); init(); }
        void drive() {
            Cart: walk(90, 20); print(x < 45);
            findPaths(true); walk(90, 20); print(`{x} {y}`);
            walk(50, 10); print(x > 55 && canBeHere());
            setScaling(0, 1, 40, 3); walk(80, 40); delay; print(`{scale} {nsRight - nsLeft}`);
        }
        initialization { setPicture(0, 0, wall_image); start drive(); }"#,
    );
    write_image(&folder, "wall.image.png", |x, y| {
        [255, 255, 255, 255 * u8::from((45..55).contains(&x) && y < 45)]
    });
    RgbaImage::from_pixel(4, 4, Rgba([255, 0, 0, 255]))
        .save(folder.path("own.sprite.4x4.png"))
        .unwrap();
    let played = play_both_ways(&folder.path("game.gpl"), &["--frames=250".into()], b"");
    let red = played.frame.pixels().filter(|pixel| pixel.0 == [255, 0, 0]).count();
    assert_eq!((played.output.succeeded().printed(), red), (vec!["1", "90 20", "1", "3 12"], 144));
}

fn a_view_is_posed_as_an_object_is() {
    for pose in [
        "rotation = 90;",
        "rotation = 33; scale = 3; flip_x = 1;",
        "flip_y = 1; x = 2; y = 5; scale = 2;",
    ] {
        let [view, object] = ["class = View; view = own_sprite; init();", "sprite = own_sprite;"].map(|kind| {
            let folder = Folder::with_script(format!(
                "import view; int window_width = 60; int window_height = 60; object Own {{ {kind} x = 30; y = 40; {pose} }}"
            ));
            RgbaImage::from_fn(6, 10, |x, y| Rgba([40 * x as u8, 20 * y as u8, 0, 255]))
                .save(folder.path("own.sprite.png"))
                .unwrap();
            play_both_ways(&folder.path("game.gpl"), &["--frames=2".into()], b"").frame
        });
        assert!(view == object && view.pixels().any(|pixel| pixel[2] == 0), "{pose}");
    }
}
