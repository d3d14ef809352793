//! Holds the fast ways of drawing to a plain one, which works out each pixel on its own.

mod smooth;

use std::sync::Arc;

use fastrand::Rng;
use fearless_simd::Level;
use image::{Rgba, RgbaImage};

use crate::raster::canvas::{Canvas, Colour, Paint, WHITE, blend, tinted};
use crate::raster::easel::{Easel, Queue};
use crate::raster::geometry::Point;
use crate::raster::outline::Outline;
use crate::raster::placement::{Part, Placement};
use crate::raster::sprite::Sprite;

const BACKGROUND: Colour = 0x33_66_99;
/// A pixel whose centre is this near an edge may fall on either side of it.
const DOUBT: f64 = 1e-4;

enum Thing {
    Shape(Outline, Paint),
    Picture(Arc<Sprite>, Part, Placement),
}

fn painted(
    things: &[Thing],
    (width, height): (u32, u32),
    level: Level,
    threads: usize,
) -> Vec<Colour> {
    #[expect(clippy::disallowed_methods, reason = "it stands in for a host")]
    let cores = |job: &(dyn Fn() + Sync)| {
        std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(job)))
    };
    let (mut canvas, mut queue) = (Canvas::new(width, height), Queue::default());
    let mut easel = Easel::new(&mut canvas, &mut queue, level, &cores);
    easel.set_background(BACKGROUND);
    for thing in things {
        match thing {
            Thing::Shape(outline, paint) => easel.fill(outline.clone(), *paint),
            Thing::Picture(sprite, part, placement) => easel.show(sprite, *part, *placement),
        }
    }
    easel.paint();
    canvas.pixels
}

/// `None` if it is in doubt.
fn plainly(under: Colour, thing: &Thing, point: Point) -> Option<Colour> {
    match thing {
        Thing::Shape(outline, paint) => {
            let depth = depth_within(outline, point);
            (depth.abs() > DOUBT).then(|| {
                if depth > 0.0 { blend(under, paint.colour, paint.alpha.into()) } else { under }
            })
        }
        Thing::Picture(sprite, part, placement) => {
            let [across, up] = placement.steps(*part);
            let (run, rise) = (point.0 - placement.centre().0, point.1 - placement.centre().1);
            let x = f64::from(part.width) / 2.0 + run * across.0 + rise * up.0;
            let y = f64::from(part.height) / 2.0 + run * across.1 + rise * up.1;
            let is_within = |margin: f64| {
                x > -margin
                    && y > -margin
                    && x < f64::from(part.width) + margin
                    && y < f64::from(part.height) + margin
            };
            if !is_within(DOUBT) {
                return Some(under);
            }
            [x, y].iter().all(|at| (at - at.round()).abs() > DOUBT).then(|| {
                let pixel = sprite.pixels
                    [((part.bottom + y as u32) * sprite.width + part.left + x as u32) as usize];
                blend(
                    under,
                    tinted(pixel, placement.paint.colour),
                    (!pixel >> 24) * u32::from(placement.paint.alpha) / 255,
                )
            })
        }
    }
}

/// It is positive inside. A polygon's corners have to go counter-clockwise.
fn depth_within(outline: &Outline, (x, y): Point) -> f64 {
    match *outline {
        Outline::Box(ref area) => {
            match area.columns.contains(&(x as i64)) && area.rows.contains(&(y as i64)) {
                true => 1.0,
                false => -1.0,
            }
        }
        Outline::Circle { middle, radius } => {
            (radius * radius) as f64 - (x - middle.0 as f64).powi(2) - (y - middle.1 as f64).powi(2)
        }
        Outline::Polygon(corners) => (0..4)
            .map(|side| (corners[side], corners[(side + 1) % 4]))
            .map(|(from, to)| (to.0 - from.0) * (y - from.1) - (to.1 - from.1) * (x - from.0))
            .fold(f64::INFINITY, f64::min),
    }
}

fn random_sprite(random: &mut Rng, is_cutout: bool) -> Arc<Sprite> {
    let (width, height, corner) =
        (random.u32(1..70), random.u32(1..40), random.u32(..20).saturating_sub(8));
    let image = RgbaImage::from_fn(width, height, |x, y| {
        if x.min(width - 1 - x) + y.min(height - 1 - y) < corner {
            return Rgba([0; 4]);
        }
        let alpha = [0, 255, random.u8(..)][random.usize(..if is_cutout { 2 } else { 3 })];
        Rgba([random.u8(..), random.u8(..), random.u8(..), alpha])
    });
    Arc::new(Sprite::new(&image))
}

fn random_thing(random: &mut Rng, (width, height): (u32, u32), is_solid: bool) -> Thing {
    let alpha = if is_solid || random.bool() { u8::MAX } else { random.u8(..) };
    let paint = Paint::new(if random.bool() { WHITE } else { random.u32(..WHITE) }, alpha);
    let corner = (random.i64(-40..width.into()), random.i64(-40..height.into()));
    let mut placement =
        Placement { paint, ..Placement::upright(corner, (random.i64(1..90), random.i64(1..90))) };
    match random.u8(..9) {
        0 => return Thing::Shape(Outline::Box(placement.bounds()), paint),
        1 => {
            return Thing::Shape(
                Outline::Circle { middle: corner, radius: random.i64(1..50) },
                paint,
            );
        }
        2 => {
            let corners =
                [(0.0, 0.0), (placement.size.0, 0.0), placement.size, (0.0, placement.size.1)];
            let corners = corners.map(|(x, y)| (x + placement.corner.0, y + placement.corner.1));
            return Thing::Shape(
                Outline::Polygon(crate::raster::geometry::rotate(
                    corners,
                    placement.centre(),
                    random.f64() * 360.0,
                )),
                paint,
            );
        }
        _ => {}
    }
    let is_cutout = is_solid || random.bool();
    let sprite = random_sprite(random, is_cutout);
    let part = sprite.part([
        random.u32(..sprite.width),
        random.u32(..sprite.height),
        random.u32(1..70),
        random.u32(1..40),
    ]);
    let part = if random.bool() { part } else { sprite.whole() };
    match random.u8(..5) {
        0 => placement.size = (part.width.into(), part.height.into()),
        1 => placement.corner.0 += random.f64(),
        2 => placement.turns = [(); 3].map(|()| random.bool()),
        3 if !is_solid => {
            placement.rotation =
                [90.0, 180.0, random.f64() * 720.0 - 360.0][random.usize(..5).min(2)]
        }
        _ => {}
    }
    Thing::Picture(sprite, part, placement)
}

#[test]
fn every_way_agrees_with_the_plain_one() {
    let mut random = Rng::with_seed(16);
    let (mut certain, mut all) = (0, 0);
    for round in 0..120 {
        let size = (random.u32(1..130), random.u32(1..150));
        let things: Vec<_> = (0..random.usize(1..100))
            .map(|_| random_thing(&mut random, size, round % 3 == 0))
            .collect();
        let [fastest, slowest] =
            [Level::new(), Level::baseline()].map(|level| painted(&things, size, level, 1));
        assert!(fastest == slowest, "round {round}");
        for (position, pixel) in (0..).zip(fastest) {
            let point =
                (f64::from(position % size.0) + 0.5, f64::from(size.1 - position / size.0) - 0.5);
            let expected =
                things.iter().try_fold(BACKGROUND, |under, thing| plainly(under, thing, point));
            assert!(
                expected.is_none_or(|expected| expected == pixel),
                "round {round}, at {point:?}"
            );
            (certain, all) = (certain + usize::from(expected.is_some()), all + 1);
        }
    }
    assert!(10 * certain > 8 * all, "only {certain} of {all} pixels were compared");
}

#[test]
fn any_number_of_threads_paints_the_same() {
    let mut random = Rng::with_seed(17);
    let size = (900, 700);
    let things: Vec<_> =
        (0..3000).map(|count| random_thing(&mut random, size, count < 2000)).collect();
    let [alone, two, many] = [1, 2, 7].map(|threads| painted(&things, size, Level::new(), threads));
    assert!(alone == two && alone == many && alone.iter().any(|pixel| *pixel != BACKGROUND));
}

#[test]
fn wild_geometry_stays_within_the_canvas_and_the_image() {
    const WILD: [f64; 10] =
        [0.0, 1e-300, 0.4, 33.0, -70.0, 4e9, -4e9, 1e300, f64::INFINITY, f64::NAN];
    let mut random = Rng::with_seed(18);
    let sprite = random_sprite(&mut random, false);
    let mut changed = 0;
    for _ in 0..5000 {
        let [corner, size, one, other] =
            [(); 4].map(|()| (WILD[random.usize(..10)], WILD[random.usize(..10)]));
        let placement =
            Placement { rotation: one.0, turns: [random.bool(); 3], ..Placement::at(corner, size) };
        let things = [
            Thing::Picture(sprite.clone(), sprite.whole(), placement),
            Thing::Shape(
                Outline::Polygon([corner, size, one, other]),
                Paint::new(0, random.u8(254..)),
            ),
        ];
        let pixels = painted(&things, (40, 70), Level::new(), 1);
        assert!(pixels.iter().all(|pixel| *pixel <= WHITE));
        changed += usize::from(pixels.iter().any(|pixel| *pixel != BACKGROUND));
    }
    assert!(changed > 100, "{changed}");
}
