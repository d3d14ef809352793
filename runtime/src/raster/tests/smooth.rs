//! Holds smooth edges, mixed images and blends to plain arithmetic, pixel by pixel.

use std::sync::Arc;

use fastrand::Rng;
use fearless_simd::Level;
use image::{Rgba, RgbaImage};

use crate::raster::canvas::{Blend, Canvas, Paint, WHITE};
use crate::raster::easel::{Easel, Queue};
use crate::raster::geometry::{Area, Point, corners};
use crate::raster::outline::Outline;
use crate::raster::path::Path;
use crate::raster::placement::Placement;
use crate::raster::shifted::{PHASES, Shifted};
use crate::raster::smooth::{Ring, Smooth};
use crate::raster::sprite::Sprite;
use crate::raster::stroke::{bar, stroke};
use crate::raster::transform::Transform;

const SIZE: (u32, u32) = (83, 90);

/// Paints with the widest vectors and with the narrowest, which have to agree.
fn painted_on(canvas: &Canvas, draw: impl Fn(&mut Easel)) -> Vec<u32> {
    let [widest, narrowest] = [Level::new(), Level::baseline()].map(|level| {
        let (mut canvas, mut queue) = (canvas.clone(), Queue::default());
        let mut easel = Easel::new(&mut canvas, &mut queue, level, &|job| job());
        draw(&mut easel);
        easel.paint().pixels.clone()
    });
    assert!(widest == narrowest);
    widest
}

/// Each pixel of a black canvas, after its bottom left corner.
fn painted(draw: impl Fn(&mut Easel)) -> impl Iterator<Item = (Point, u32)> {
    let corner =
        |position: u32| (f64::from(position % SIZE.0), f64::from(SIZE.1 - 1 - position / SIZE.0));
    (0..SIZE.0 * SIZE.1).map(corner).zip(painted_on(&Canvas::new(SIZE.0, SIZE.1), draw))
}

fn random_point(random: &mut Rng) -> Point {
    (random.f64() * 140.0 - 30.0, random.f64() * 150.0 - 30.0)
}

fn is_within(corners: &[Point], (x, y): Point) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let crossed = edges.filter(|(from, to)| {
        (from.1 > y) != (to.1 > y) && x < from.0 + (y - from.1) / (to.1 - from.1) * (to.0 - from.0)
    });
    crossed.count() % 2 == 1
}

/// Compares each pixel with the share of a fine grid of its points that are inside a shape. Returns how many are partly so.
fn assert_covers(
    tolerance: f64,
    is_inside: impl Fn(Point) -> bool,
    draw: impl Fn(&mut Easel),
) -> usize {
    let grid: Vec<_> = (0..144)
        .map(|point| {
            ((f64::from(point) + 0.5) / 144.0, (f64::from(point * 89 % 144) + 0.5) / 144.0)
        })
        .collect();
    let is_partly = |&((left, bottom), pixel): &(Point, u32)| {
        let expected =
            grid.iter().filter(|(x, y)| is_inside((left + x, bottom + y))).count() as f64 / 144.0;
        let share = f64::from(pixel & 255) / 255.0;
        assert!(
            (share - expected).abs() <= tolerance,
            "{share} and not {expected} at ({left}, {bottom})"
        );
        expected > 0.0 && expected < 1.0
    };
    painted(draw).filter(is_partly).count()
}

#[test]
fn a_smooth_shape_covers_its_share_of_each_pixel() {
    let mut random = Rng::with_seed(22);
    let mut edge_pixels = 0;
    for _ in 0..12 {
        let (middle, outer) = (random_point(&mut random), 2.0 + random.f64() * 50.0);
        let inner = if random.bool() { 0.0 } else { outer - random.f64() * 9.0 };
        let is_inside =
            |(x, y): Point| (inner..outer).contains(&(x - middle.0).hypot(y - middle.1));
        let ring = Smooth::Ring(Ring { middle, outer, inner, is_sharp: false });
        edge_pixels +=
            assert_covers(0.15, is_inside, |easel| easel.fill_smooth(ring, Paint::PLAIN));

        let line = bar(middle, random_point(&mut random), random.f64().powi(3) * 40.0);
        edge_pixels += assert_covers(
            0.2,
            |point| is_within(&line, point),
            |easel| easel.fill_convex(line, true, Paint::PLAIN),
        );

        let ray =
            |step: u32| Transform::turning(f64::from(step) * 40.0).then(&Transform::moving(middle));
        let star: Vec<_> =
            (0..9).map(|step| ray(step).apply((1.0 + random.f64() * 70.0, 0.0))).collect();
        edge_pixels += assert_covers(
            0.06,
            |point| is_within(&star, point),
            |easel| {
                let mut path = Path::default();
                path.add_loop(&star);
                easel.fill_path(path, Paint::PLAIN)
            },
        );
    }
    assert!(edge_pixels > 2000, "{edge_pixels}");
}

#[test]
fn a_line_through_points_has_no_hole_and_blends_each_pixel_once() {
    let mut random = Rng::with_seed(23);
    for round in 0..100 {
        let points: Vec<_> = (0..random.usize(2..7)).map(|_| random_point(&mut random)).collect();
        let (width, is_closed) = (3.0 + random.f64() * 30.0, round % 2 == 0);
        let ends = points.iter().skip(1).chain(points.first().filter(|_| is_closed));
        let pieces: Vec<_> = points.iter().zip(ends).collect();
        let draw = |easel: &mut Easel| {
            easel.fill_path(stroke(points.clone(), width, is_closed, false), Paint::new(WHITE, 100))
        };
        for ((x, y), pixel) in painted(draw) {
            let is_beside = |(from, to): &(&Point, &Point)| {
                let (run, rise, x, y) =
                    (to.0 - from.0, to.1 - from.1, x + 0.5 - from.0, y + 0.5 - from.1);
                let length = run.hypot(rise);
                (1.0..length - 1.0).contains(&((x * run + y * rise) / length))
                    && (x * rise - y * run).abs() / length < width / 2.0 - 1.0
            };
            assert!(
                pixel & 255 <= 100 && (pixel & 255 == 100 || !pieces.iter().any(is_beside)),
                "round {round} at ({x}, {y})"
            );
        }
    }
}

#[test]
fn a_smooth_image_mixes_its_four_nearest_pixels() {
    let mut random = Rng::with_seed(24);
    let (mut compared, mut woven) = (0, 0);
    for round in 0..200 {
        let image = RgbaImage::from_fn(random.u32(1..50), random.u32(1..50), |_, _| {
            Rgba([0, 0, random.u8(..), 255])
        });
        let (sprite, size) =
            (Arc::new(Sprite::new(&image)), (f64::from(image.width()), f64::from(image.height())));
        let scale =
            [(); 2].map(|()| (0.5 + random.f64() * 3.0) * if random.bool() { 1.0 } else { -1.0 });
        let place = random_point(&mut random);
        let transform = match round % 3 {
            0 => Transform::moving(((place.0 * 4.0).round() / 4.0, (place.1 * 4.0).round() / 4.0)),
            1 => Transform { origin: place, ..Transform::scaling(scale.into()) },
            _ => Transform {
                origin: place,
                ..Transform::turning(random.f64() * 360.0).then(&Transform::scaling(scale.into()))
            },
        };
        let placement =
            Placement { is_smooth: true, ..Placement::at((0.0, 0.0), size) }.through(&transform);
        for ((left, bottom), pixel) in
            painted(|easel| easel.show(&sprite, sprite.whole(), placement))
        {
            let within =
                corners((left, bottom), (1.0, 1.0)).map(|corner| transform.inverse().apply(corner));
            if !within
                .iter()
                .all(|point| is_within(&corners((0.5, 0.5), (size.0 - 1.0, size.1 - 1.0)), *point))
            {
                continue;
            }
            let (x, y) = transform.inverse().apply((left + 0.5, bottom + 0.5));
            // A small image that is turned is mixed at the middle of the nearest quarter of a pixel.
            let is_woven = placement.rotation != 0.0 && Shifted::suits(sprite.whole(), &placement);
            let quarters = [x, y].map(|place| place * f64::from(PHASES));
            if is_woven && quarters.iter().any(|own| (own - own.round()).abs() < super::DOUBT) {
                continue;
            }
            let [x, y] = if is_woven {
                quarters.map(|own| (own.floor() + 0.5) / f64::from(PHASES))
            } else {
                [x, y]
            };
            woven += usize::from(is_woven);
            let weight = |distance: f64| (1.0 - distance.abs()).max(0.0);
            let near = corners(((x - 0.5).floor(), (y - 0.5).floor()), (1.0, 1.0));
            let share = |(column, row): Point| {
                f64::from(image[(column as u32, image.height() - 1 - row as u32)][2])
                    * weight(column + 0.5 - x)
                    * weight(row + 0.5 - y)
            };
            let expected: f64 = near.map(share).iter().sum();
            assert!(
                (f64::from(pixel) - expected).abs() < 2.5,
                "round {round}: {pixel} and not {expected}"
            );
            compared += 1;
        }
    }
    assert!(compared > 20_000 && woven > 2_000, "{compared} {woven}");
}

#[test]
fn each_blend_follows_its_formula() {
    let mut random = Rng::with_seed(25);
    for round in 0..600 {
        let (blend, has_alpha) =
            ([Blend::Normal, Blend::Add, Blend::Multiply][round % 3], round % 2 == 0);
        let pixels =
            (0..21).map(|_| random.u32(..) & if has_alpha { u32::MAX } else { WHITE }).collect();
        let canvas = Canvas { width: 21, height: 1, pixels, has_alpha };
        let paint = Paint { colour: random.u32(..WHITE), alpha: random.u8(20..), blend };
        let painted = painted_on(&canvas, |easel| easel.fill(Outline::Box(easel.area()), paint));
        for (under, result) in canvas.pixels.iter().zip(painted) {
            let share = |pixel: u32, shift: u32| f64::from(pixel >> shift & 255) / 255.0;
            let (old, new) = (share(!under, 24), f64::from(paint.alpha) / 255.0);
            let both = old + new - old * new;
            assert!((share(!result, 24) - both).abs() < 0.004);
            for shift in [0, 8, 16] {
                let (under, over) = (share(*under, shift), share(paint.colour, shift));
                let plain = under + (over - under) * new / both;
                let expected = match blend {
                    Blend::Normal | Blend::Erase => plain,
                    Blend::Add => plain + ((under + over * new).min(1.0) - plain) * old,
                    Blend::Multiply => plain + (under * (1.0 - new + over * new) - plain) * old,
                };
                assert!((share(result, shift) - expected).abs() < 0.008, "round {round}");
            }
        }
    }
}

#[test]
fn wild_smooth_geometry_keeps_to_its_clip() {
    const WILD: [f64; 12] =
        [0.0, 1e-300, 0.4, 33.0, 61.7, -70.0, 4e9, -4e9, 9e11, 1e300, f64::INFINITY, f64::NAN];
    let mut random = Rng::with_seed(26);
    let sprite = super::random_sprite(&mut random, false);
    let clip = Area { columns: 5..70, rows: 3..80 };
    let mut changed = 0;
    for round in 0..6000 {
        let points @ [one, other, third, _] =
            [(); 4].map(|()| (WILD[random.usize(..12)], WILD[random.usize(..12)]));
        let transform = Transform { across: one, up: other, origin: third };
        let picture = Placement {
            is_smooth: round % 4 < 2,
            ..Placement::at((0.0, 0.0), (sprite.width.into(), sprite.height.into()))
        };
        let draw = |easel: &mut Easel| {
            easel.set_clip(Some(clip.clone()));
            match round % 5 {
                0 => easel.fill_convex(points, true, Paint::PLAIN),
                1 => easel.fill_smooth(
                    Smooth::Ring(Ring {
                        middle: one,
                        outer: other.0,
                        inner: other.1,
                        is_sharp: false,
                    }),
                    Paint::PLAIN,
                ),
                2 => easel
                    .fill_path(stroke(points[..3].into(), points[3].0, true, false), Paint::PLAIN),
                3 => easel.show(&sprite, sprite.whole(), picture.through(&Transform::moving(one))),
                _ => easel.show(&sprite, sprite.whole(), picture.through(&transform)),
            }
        };
        let lit: Vec<_> = painted(draw).filter(|(_, pixel)| *pixel != 0).collect();
        let is_in_clip =
            |(x, y): Point| clip.columns.contains(&(x as i64)) && clip.rows.contains(&(y as i64));
        assert!(
            lit.iter().all(|(corner, pixel)| is_in_clip(*corner) && *pixel <= WHITE),
            "round {round}"
        );
        changed += usize::from(!lit.is_empty());
    }
    assert!(changed > 300, "{changed}");
}
