//! Walks in random areas, against a flood over their pixels.

use fastrand::Rng;
use libtest_mimic::Trial;
use rustc_hash::FxHashMap;

use crate::support::*;

const SIDE: i64 = 96;
const WALKS: usize = 12;

type Point = (i64, i64);
type Polygon = Vec<Point>;

pub fn trials() -> Vec<Trial> {
    let count = std::env::var("RANDOM_ROUTES").map_or(16, |count| count.parse().unwrap());
    (0..count).map(|seed| trial(format!("routes/{seed}"), move || check(seed))).collect()
}

/// With a coarse `grid`, edges often touch, overlap and line up.
fn star(random: &mut Rng, centre: Point, radii: std::ops::Range<i64>, grid: i64) -> Polygon {
    let count = random.i64(3..12);
    let corner = |number| {
        let angle = (number as f64 + 0.8 * random.f64()) / count as f64 * std::f64::consts::TAU;
        let radius = random.i64(radii.clone()) as f64;
        let snap = |centre: i64, offset: f64| (centre + offset as i64).div_euclid(grid) * grid;
        (snap(centre.0, radius * angle.cos()), snap(centre.1, radius * angle.sin()))
    };
    (0..count).map(corner).collect()
}

fn edges(polygon: &Polygon) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// `None` on an edge.
fn contains(polygon: &Polygon, (x, y): Point) -> Option<bool> {
    edges(polygon).try_fold(false, |is_inside, ((x1, y1), (x2, y2))| {
        let side = (x1 - x) * (y2 - y) - (x2 - x) * (y1 - y);
        let is_on_edge = side == 0 && (x1 - x) * (x2 - x) + (y1 - y) * (y2 - y) <= 0;
        (!is_on_edge).then_some(is_inside ^ ((y1 > y) != (y2 > y) && (side > 0) == (y2 > y1)))
    })
}

fn distance(one: Point, other: Point) -> f64 {
    ((one.0 - other.0) as f64).hypot((one.1 - other.1) as f64)
}

/// The border, and then the holes.
struct Area(Vec<Polygon>);

impl Area {
    fn allows(&self, point: Point) -> bool {
        self.0.iter().enumerate().all(|(number, polygon)| {
            contains(polygon, point).is_none_or(|is_inside| is_inside == (number == 0))
        })
    }

    /// So far from every edge that no step from it can cross one.
    fn is_roomy(&self, point: Point) -> bool {
        let is_far = |(from, to): (Point, Point)| {
            let (across, down) = ((to.0 - from.0) as f64, (to.1 - from.1) as f64);
            let (x, y) = ((point.0 - from.0) as f64, (point.1 - from.1) as f64);
            let share = ((x * across + y * down) / (across * across + down * down).max(1.0))
                .clamp(0.0, 1.0);
            (x - share * across).hypot(y - share * down) > 1.5
        };
        self.allows(point) && self.0.iter().flat_map(edges).all(is_far)
    }

    /// The length of some way to each roomy pixel that has one from the start.
    fn flood(&self, start: Point) -> FxHashMap<Point, f64> {
        let mut lengths = FxHashMap::from_iter([(start, 0.0)]);
        let mut pending = std::collections::VecDeque::from([start]);
        while let Some(point) = pending.pop_front() {
            for next in (0..9).map(|way| (point.0 + way % 3 - 1, point.1 + way / 3 - 1)) {
                let length = lengths[&point] + distance(point, next);
                if lengths
                    .get(&next)
                    .map_or_else(|| self.is_roomy(next), |known| length < known - 1e-9)
                {
                    lengths.insert(next, length);
                    pending.push_back(next);
                }
            }
        }
        lengths
    }
}

fn check(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let grid = [1, 8][seed as usize % 2];
    let mut polygons = vec![star(&mut random, (SIDE / 2, SIDE / 2), 24..SIDE / 2, grid)];
    for _ in 0..random.usize(..6) {
        let centre = (random.i64(0..SIDE), random.i64(0..SIDE));
        polygons.push(star(&mut random, centre, 2..24, grid));
    }
    let area = Area(polygons);
    let mut points =
        std::iter::repeat_with(|| (random.i64(-9..SIDE + 9), random.i64(-9..SIDE + 9)));
    let Some(start) = points.by_ref().take(2000).find(|point| area.is_roomy(*point)) else {
        return;
    };
    let goals: Vec<_> = points.take(WALKS).collect();
    let output = Folder::with_script(script(&area, start, &goals))
        .gplc("run game.gpl --headless --frames=9000")
        .succeeded();
    let walks = output.printed().join(" ");
    let (walks, lengths): (Vec<_>, _) =
        (walks.split_terminator(" arrived").collect(), area.flood(start));
    assert_eq!(walks.len(), WALKS, "a walk never ended");
    let mut from = start;
    for (walk, goal) in walks.into_iter().zip(goals) {
        let numbers: Vec<f64> =
            walk.split_whitespace().map(|number| number.parse().unwrap()).collect();
        let steps: Vec<Point> =
            numbers[1..].chunks(2).map(|pair| (pair[0] as i64, pair[1] as i64)).collect();
        assert_eq!(steps.iter().find(|step| !area.allows(**step)), None, "outside {:?}", area.0);
        let end = *steps.last().unwrap();
        let nearest = lengths.keys().map(|pixel| distance(*pixel, goal)).fold(f64::MAX, f64::min);
        assert!(
            distance(end, goal) <= nearest + if nearest > 0.0 { 0.75 } else { 0.0 },
            "{from:?} to {goal:?} ends at {end:?} in {:?}",
            area.0
        );
        if let Some(length) = lengths.get(&goal) {
            assert!(
                numbers[0] <= length + 1e-3,
                "the route to {goal:?} is not the shortest in {:?}",
                area.0
            );
        }
        from = end;
    }
}

/// For each goal it prints the length of the route from the start, and then walks from where it is.
fn script(area: &Area, (x, y): Point, goals: &[Point]) -> String {
    let array = |points: &[Point]| {
        points.iter().map(|(x, y)| format!("{x}, {y}")).collect::<Vec<_>>().join(", ")
    };
    let polygons = area.0.iter().enumerate().map(|(number, polygon)| {
        format!(
            "{{ int corners[] = {{{}}}; {}(corners); }}",
            array(polygon),
            if number == 0 { "setFloor" } else { "addHole" }
        )
    });
    format!(
        r#"import adventure; import math; import rooms; import routes;
        object Walker {{ setPosition({x}, {y}); walkSpeed = 3; }}
        void wander() {{
            {}
            int goals[] = {{{}}};
            for (int i = 0; i < length(goals); i += 2) {{
                int route[];
                double total = 0;
                findRoute({x}, {y}, goals[i], goals[i + 1], route);
                for (int j = 2; j < length(route); j += 2) total += distance(route[j - 2], route[j - 1], route[j], route[j + 1]);
                print(total);
                int walk = start Walker.walk(goals[i], goals[i + 1]);
                while (is_running(walk)) {{ delay; print(Walker.x + " " + Walker.y); }}
                print("arrived");
            }}
            exit(0);
        }}
        initialization {{ start wander(); }}"#,
        polygons.collect::<String>(),
        array(goals)
    )
}
