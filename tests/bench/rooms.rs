//! The rows for a room with masks of 1920 × 1080 pixels.

use std::path::Path;

use image::{Rgba, RgbaImage};

use crate::objects::build_with;
use crate::support::*;

/// The colour of each pixel of a mask.
type Painter<'a> = &'a dyn Fn(u32, u32) -> Rgba<u8>;

const SIZE: (u32, u32) = (1920, 1080);
const ROOMS: u32 = 20;
const ROUTES: u32 = 300;

/// Which of sixty blobs with ragged edges a pixel is in.
fn blob_at(x: u32, y: u32) -> Option<u32> {
    let (column, row) = (x / 192, y / 180);
    let mut random = fastrand::Rng::with_seed((row * 10 + column).into());
    let (across, down) = (
        f64::from(x % 192) - 70.0 - random.f64() * 50.0,
        f64::from(y % 180) - 65.0 - random.f64() * 50.0,
    );
    let edge = 45.0
        + 14.0 * (3.0 * down.atan2(across) + random.f64() * 6.0).sin()
        + 2.0 * f64::from(x + 2 * y).sin();
    (across.hypot(down) < edge).then_some(row * 10 + column)
}

pub fn measure(script: &Path) {
    let grey = |level: u32| Rgba([level as u8, level as u8, level as u8, 255]);
    let painters: [(&str, Painter); 4] = [
        ("floor.mask.png", &|x, y| grey(if blob_at(x, y).is_some() { 0 } else { 255 })),
        ("things.mask.png", &|x, y| grey(blob_at(x, y).map_or(0, |blob| blob + 1))),
        ("shades.mask.png", &|x, y| grey(64 + (x + y) / 16)),
        ("room.image.png", &|x, y| Rgba([(x / 8) as u8, (y / 5) as u8, (x ^ y) as u8 / 8, 255])),
    ];
    let files = painters.map(|(name, painter)| {
        let path = Path::new(SCRATCH).join(name);
        RgbaImage::from_fn(SIZE.0, SIZE.1, painter).save(&path).unwrap();
        path
    });
    let game = |name: &str, routes: u32| {
        build_with(script, &format!("const int ROUTES = {routes};\n"), &files, name)
    };
    let (rooms, routes) = (game("rooms", 0), game("routes", ROUTES));
    let [none, first, many, with_routes] = median_times(
        [(&rooms, 0), (&rooms, 1), (&rooms, 1 + ROOMS), (&routes, 1)]
            .map(|(game, ticks)| playing(game, "--headless", ticks)),
    );
    println!(
        "\na painted room at 1080p: loaded in {:.0} ms at first and {:.0} ms later; a route in {:.2} ms",
        first - none,
        (many - first) / f64::from(ROOMS),
        (with_routes - first) / f64::from(ROUTES)
    );
}
