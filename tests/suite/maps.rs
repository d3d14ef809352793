//! Tiled's files: random ones beside Tiled's own picture of them, and those that gplc refuses.

use std::fmt::Write as _;
use std::io::Read;

use base64::prelude::*;
use fastrand::Rng;
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use image::{Rgba, RgbaImage};
use libtest_mimic::Trial;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::support::*;

pub fn trials() -> Vec<Trial> {
    let missing = (!has_program("tmxrasterizer")).then_some("tiled");
    let mut trials =
        trials!("maps": what_is_not_honoured_is_named, layers_blend_and_drift_as_they_are_set);
    trials.extend((0..4).map(|batch| {
        let compare = move || (25 * batch..25 * (batch + 1)).for_each(is_drawn_as_tiled_draws_it);
        trial_needing(format!("maps/random_{batch}"), missing, compare)
    }));
    trials
}

const TILE_COUNT: u32 = 6;
const FIRST_IDS: [u32; 3] = [1, 10, 20];

struct Maker {
    random: Rng,
    folder: Folder,
    is_infinite: bool,
    size: (u32, u32),
    /// Two programs need not agree on each pixel of a picture that is turned or scaled at will.
    is_free: bool,
    /// Tiled lightens a half-transparent pixel as it tints it, so a map has either such pixels or tints.
    has_tints: bool,
}

impl Maker {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Some of these attributes.
    fn some(&mut self, attributes: &[String]) -> String {
        attributes
            .iter()
            .filter(|_| self.random.u8(..3) == 0)
            .map(|own| format!(" {own}"))
            .collect()
    }

    fn image(&mut self, width: u32, height: u32) -> String {
        let (name, seed) = (format!("art/{}.png", self.random.u64(..)), self.random.u64(..));
        let pixel = |x: u32, y: u32| {
            let mut patch = Rng::with_seed(seed ^ u64::from(x / 3 * 1000 + y / 3));
            Rgba([
                patch.u8(..),
                patch.u8(..),
                patch.u8(..),
                patch.choice([0, if self.has_tints { 255 } else { 128 }, 255, 255]).unwrap(),
            ])
        };
        self.folder.write(&name, "");
        let mut image = RgbaImage::from_fn(width, height, pixel);
        // Tiled darkens a tile that is wholly opaque, where a tint should fade it.
        image
            .enumerate_pixels_mut()
            .filter(|(x, y, _)| x % 8 + y % 8 == 0)
            .for_each(|(.., pixel)| pixel[3] = 0);
        image.save(self.folder.path(&name)).unwrap();
        format!(r#"<image source="{name}" width="{width}" height="{height}"/>"#)
    }

    fn tile_set(&mut self, first_id: u32) -> String {
        let (width, height) = (self.pick(&[8, 8, 12, 16]), self.pick(&[8, 8, 12, 20]));
        let (margin, spacing) = (self.random.u32(..3), self.random.u32(..3));
        let alignment = self.pick(&[
            "unspecified",
            "topleft",
            "top",
            "right",
            "center",
            "bottom",
            "bottomright",
        ]);
        let (x, y) = (self.pick(&[0, 0, -5, 3]), self.pick(&[0, 0, -2, 9]));
        let tiles = match self.random.bool() {
            true => self.image(margin + 3 * (width + spacing), margin + 2 * (height + spacing)),
            false => (0..TILE_COUNT)
                .map(|id| {
                    format!(r#"<tile id="{id}">{}</tile>"#, self.image(width - id % 2 * 2, height))
                })
                .collect(),
        };
        let set = format!(
            r#"name="set" tilewidth="{width}" tileheight="{height}" margin="{margin}" spacing="{spacing}"
            objectalignment="{alignment}"><tileoffset x="{x}" y="{y}"/>{tiles}</tileset>"#
        );
        self.folder.write(&format!("{first_id}.tsx"), format!("<tileset {set}"));
        // A template can only use a tile set that has a file of its own.
        match first_id == 1 || self.random.bool() {
            true => format!(r#"<tileset firstgid="{first_id}" source="{first_id}.tsx"/>"#),
            false => format!(r#"<tileset firstgid="{first_id}" {set}"#),
        }
    }

    fn tile(&mut self, flips: u32) -> u32 {
        (self.pick(&FIRST_IDS) + self.random.u32(..TILE_COUNT)) | (self.random.u32(..) & flips)
    }

    fn cells(&mut self, count: u32, format: &str) -> String {
        let cells: Vec<u32> = (0..count)
            .map(|_| if self.random.u8(..3) == 0 { self.tile(7 << 29) } else { 0 })
            .collect();
        let (plain, mut packed): (Vec<u8>, _) =
            (cells.iter().flat_map(|cell| cell.to_le_bytes()).collect(), Vec::new());
        match format.split('"').nth_back(1) {
            None => return cells.iter().map(|cell| format!(r#"<tile gid="{cell}"/>"#)).collect(),
            Some("csv") => return cells.iter().map(u32::to_string).collect::<Vec<_>>().join(",\n"),
            Some("gzip") => {
                _ = GzEncoder::new(&plain[..], Compression::fast()).read_to_end(&mut packed)
            }
            Some("zlib") => {
                _ = ZlibEncoder::new(&plain[..], Compression::fast()).read_to_end(&mut packed)
            }
            Some("zstd") => packed = compress_to_vec(&plain[..], CompressionLevel::Fastest),
            _ => packed = plain,
        }
        BASE64_STANDARD.encode(packed)
    }

    fn data(&mut self) -> String {
        let format = match self.pick(&["xml", "csv", "base64", "gzip", "zlib", "zstd"]) {
            "xml" => String::new(),
            plain @ ("csv" | "base64") => format!(r#"encoding="{plain}""#),
            packing => format!(r#"encoding="base64" compression="{packing}""#),
        };
        let mut chunk = |(x, y)| {
            format!(
                r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#,
                self.cells(256, &format)
            )
        };
        let chunks = [(-16, 0), (0, -16)].map(&mut chunk).concat();
        let cells =
            if self.is_infinite { chunks } else { self.cells(self.size.0 * self.size.1, &format) };
        format!("<data {format}>{cells}</data>")
    }

    fn object(&mut self) -> String {
        let (x, y) = (self.random.u32(..8 * self.size.0), self.random.u32(..8 * self.size.1));
        let own = match self.is_free {
            true => [
                format!(r#"rotation="{}""#, self.random.i32(-360..360)),
                format!(r#"width="{}" height="31""#, self.random.u8(9..40)),
            ],
            false => {
                [format!(r#"rotation="{}""#, self.pick(&[90, 180, -90])), r#"visible="0""#.into()]
            }
        };
        let tile = if self.random.u8(..5) == 0 {
            r#"template="thing.tx""#.into()
        } else {
            format!(r#"gid="{}""#, self.tile(3 << 30))
        };
        format!(r#"<object {tile} x="{x}" y="{y}"{}/>"#, self.some(&own))
    }

    /// Tiled's picture would start further up or to the left if a layer's offset were negative.
    fn layer(&mut self, depth: u32) -> String {
        let attributes = [
            format!(r#"offsetx="{}" offsety="{}""#, self.random.u8(..12), self.random.u8(..12)),
            format!(r#"opacity="0.{}""#, self.random.u8(3..10)),
            format!(
                r##"tintcolor="#{}{:06x}""##,
                self.pick(&["", "c0"]),
                self.random.u32(..1 << 24) | 0x808080
            ),
            format!(r#"visible="{}""#, self.random.u8(..4).min(1)),
        ];
        let attributes: Vec<_> = attributes
            .into_iter()
            .filter(|own| self.has_tints || !own.starts_with("tint"))
            .collect();
        let (attributes, (width, height)) = (self.some(&attributes), self.size);
        match self.random.u8(..if depth < 2 { 6 } else { 5 }) {
            0 | 1 => format!(
                r#"<layer width="{width}" height="{height}"{attributes}>{}</layer>"#,
                self.data()
            ),
            2 | 3 => {
                let objects: String = (0..5).map(|_| self.object()).collect();
                format!(
                    r#"<objectgroup draworder="{}"{attributes}>{objects}</objectgroup>"#,
                    self.pick(&["index", "topdown"])
                )
            }
            4 => {
                let repeats = self.some(&[r#"repeatx="1""#.into(), r#"repeaty="1""#.into()]);
                format!("<imagelayer{attributes}{repeats}>{}</imagelayer>", self.image(25, 19))
            }
            _ => format!(
                "<group{attributes}>{}{}</group>",
                self.layer(depth + 1),
                self.layer(depth + 1)
            ),
        }
    }

    fn map(&mut self) -> String {
        let order = self.pick(&["right-down", "right-up", "left-down", "left-up"]);
        let ((width, height), infinite) = (self.size, u8::from(self.is_infinite));
        let mut map = format!(
            r#"<map version="1.8" orientation="orthogonal" renderorder="{order}" width="{width}" height="{height}"
            tilewidth="8" tileheight="8" infinite="{infinite}">"#
        );
        map.extend(FIRST_IDS.map(|first_id| self.tile_set(first_id)));
        self.folder.write(
            "thing.tx",
            r#"<template><tileset firstgid="3" source="1.tsx"/><object gid="5"/></template>"#,
        );
        write!(map, r#"<layer width="{width}" height="{height}">{}</layer>"#, self.data()).unwrap();
        map.extend((0..4).map(|_| self.layer(0)));
        map + "</map>"
    }
}

fn is_drawn_as_tiled_draws_it(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let (size, is_infinite, is_free) =
        ((random.u32(6..14), random.u32(6..14)), seed % 5 == 4, seed % 4 == 3);
    let mut maker = Maker {
        random,
        folder: Folder::new(),
        is_infinite,
        size,
        is_free,
        has_tints: !seed.is_multiple_of(3),
    };
    let (map, folder) = (maker.map(), maker.folder);
    let (width, height) = if is_infinite { (256, 256) } else { (8 * size.0, 8 * size.1) };
    folder.write("level.map.tmx", &map);
    folder.write("game.gpl", format!(
        "import graphics; int window_width = {width}; int window_height = {height}; int window_y_down = {};
        double window_red = 0; double window_green = 0; double window_blue = 0; pixmap level(image = level_map);", seed % 2));
    folder.gplc("interpret game.gpl --frames 1 --screenshot ours.png").succeeded();
    // It does not read templates.
    folder.write("level.map.tmx", map.replace(r#"template="thing.tx""#, r#"gid="3""#));
    let mut tiled = folder.command("tmxrasterizer");
    let output = finish(
        tiled
            .args(["--no-smoothing", "level.map.tmx", "theirs.png"])
            .env("QT_QPA_PLATFORM", "offscreen")
            .env("XDG_RUNTIME_DIR", folder.path("")),
    );
    assert_eq!(output.status, 0, "{}", output.stderr);
    let [ours, theirs] =
        ["ours.png", "theirs.png"].map(|name| image::open(folder.path(name)).unwrap().into_rgba8());
    // Each layer can be rounded another way, and an edge that lies within a pixel can fall on either side.
    let reach = u32::from(is_free);
    let differs = |&(x, y, own): &(u32, u32, &Rgba<u8>)| {
        let near = |place: u32| place.saturating_sub(reach)..=place + reach;
        let others = near(x).flat_map(|x| near(y).map(move |y| (x, y)));
        others.filter_map(|(x, y)| theirs.get_pixel_checked(x, y)).all(|other| {
            let other = other.0.map(u32::from);
            (0..3).any(|channel| {
                u32::from(own[channel]).abs_diff(other[channel] * other[3] / 255) > 6
            })
        })
    };
    let wrong: Vec<_> = ours.enumerate_pixels().filter(differs).collect();
    let allowed = if is_free { width * height / 50 } else { 0 };
    assert!(
        wrong.len() as u32 <= allowed,
        "seed {seed}: {} pixels differ, such as {:?}",
        wrong.len(),
        wrong[0]
    );
}

fn what_is_not_honoured_is_named() {
    let layer = |rest: &str| format!(r#"<layer width="1" height="1" {rest}</layer>"#);
    for (content, status, words) in [
        (
            layer(r#"mode="overlay">"#),
            1,
            "`mode` is `overlay`; choose one of normal, add, multiply in Tiled, on line 2",
        ),
        (layer(r#"opacity="much">"#), 1, "`opacity` cannot be `much`"),
        (layer(r#"><data encoding="csv">0,0</data>"#), 1, "expected 1 by 1 cells"),
        (
            layer(r#"><data encoding="base64" compression="zstd">AAAA</data>"#),
            1,
            "compressed cells are damaged",
        ),
        (layer(r#"x="1"><data encoding="csv">1</data>"#), 1, "outside the map"),
        (layer(r#"><data encoding="csv">7</data>"#), 0, "tile 7 is in none of its tile sets"),
        (r#"<tileset firstgid="1" source="set.tsj"/>"#.into(), 1, "set.tsj is JSON; save it again"),
        (
            r#"<objectgroup name="notes"><object><text>Hi</text></object></objectgroup>"#.into(),
            0,
            "a text in the layer `notes` is not drawn",
        ),
        (
            r#"<objectgroup><object template="gone.tx"/></objectgroup>"#.into(),
            1,
            "gone.tx: No such file",
        ),
        ("<group>".repeat(100) + &"</group>".repeat(100), 1, "nested more than 64 deep"),
    ] {
        let folder = Folder::with_script("int level = level_map;");
        folder.write("set.tsj", "{}");
        folder.write("level.map.tmx", format!("\u{feff}<map width=\"1\" height=\"1\" tilewidth=\"8\" tileheight=\"8\">\r\n{content}</map>"));
        folder
            .gplc("check game.gpl")
            .failed_with(status, "game.gpl:1:13")
            .failed_with(status, words);
    }
}

/// These are newer than the `tmxrasterizer` that the random maps are held to.
fn layers_blend_and_drift_as_they_are_set() {
    let folder = Folder::with_script("import graphics; int window_width = 40; int window_height = 8; int window_y_down = 1;
        double window_red = 0.4; double window_green = 0.4; double window_blue = 0.4; pixmap level(image = level_map);");
    RgbaImage::from_pixel(4, 8, Rgba([50, 100, 200, 255])).save(folder.path("patch.png")).unwrap();
    let layers = [
        r#"mode="add""#,
        r#"mode="multiply" offsetx="4""#,
        r#"parallaxx="0.5" offsetx="20""#,
    ]
    .map(|own| {
        format!(
            r#"<imagelayer {own}><image source="patch.png" width="4" height="8"/></imagelayer>"#
        )
    });
    folder.write("level.map.tmx", format!(
        r#"<map width="5" height="1" tilewidth="8" tileheight="8" parallaxoriginx="8">{}</map>"#, layers.concat()));
    // The middle of the window is 12 beyond the origin, so a layer of half the speed has fallen 6 behind.
    let played = folder.play();
    assert_eq!(
        [1, 5, 25, 26, 29, 30].map(|x| played.pixel(x, 4)),
        ["98caff", "142850", "666666", "3264c8", "3264c8", "666666"]
    );
}
