//! Draws a text that has been laid out, as tinted images of its glyphs.

use std::sync::Arc;

use super::masks::{Key, MAX_REACH, MAX_SIZE, PHASES};
use super::shaping::Glyph;
use super::{Fonts, colours};
use crate::raster::canvas::{Colour, Paint, WHITE};
use crate::raster::easel::{Easel, painted_apart};
use crate::raster::geometry::{Area, Point};
use crate::raster::placement::Placement;
use crate::raster::sprite::Sprite;
use crate::raster::transform::Transform;

const MAX_OUTLINE: i32 = 4;

/// Where and how a text is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    /// It takes the start of the last baseline, with y upwards, to the canvas.
    pub transform: Transform,
    pub paint: Paint,
    /// The pixels of black around each letter.
    pub outline: i32,
}

/// A transform in two steps. Glyphs are rasterised as the first leaves them, so that they stay sharp.
#[derive(Clone, Copy)]
struct Steps {
    zoom: f64,
    origin: Point,
    rest: Option<Transform>,
}

impl Steps {
    fn new(transform: Transform) -> Steps {
        let Transform { across, up, origin } = transform;
        if transform.is_upright() && across.0 == up.1 && across.0 > 0.0 {
            return Steps { zoom: across.0, origin, rest: None };
        }
        // In coarse steps, or rounding would give turning text a new size in every frame.
        let zoom = (transform.magnification() * 16.0).round().max(1.0) / 16.0;
        Steps {
            zoom,
            origin: (0.0, 0.0),
            rest: Some(Transform::scaling((zoom.recip(), zoom.recip())).then(&transform)),
        }
    }
}

impl Fonts<'_> {
    /// Draws the text that was laid out last.
    pub fn draw(&mut self, easel: &mut Easel, text: &str, ink: Ink) {
        let colours = if text.is_ascii() { Vec::new() } else { colours::changes(text) };
        let (area, spread) = (easel.area(), ink.outline.clamp(0, MAX_OUTLINE) as u8);
        let mut draw = |ink: Ink, show: &mut dyn FnMut(&Arc<Sprite>, Placement)| {
            // All of the outline comes first, lest one letter's cover its neighbour.
            if spread > 0 {
                self.place_glyphs(
                    &area,
                    Ink { paint: Paint { colour: 0, ..ink.paint }, ..ink },
                    &[],
                    spread,
                    show,
                );
            }
            self.place_glyphs(&area, ink, &colours, 0, show);
        };
        if spread == 0 || ink.paint.is_opaque() {
            return draw(ink, &mut |sprite, placement| {
                easel.show(sprite, sprite.whole(), placement)
            });
        }
        let mut pictures = Vec::new();
        let opaque = Ink { paint: Paint::new(ink.paint.colour, u8::MAX), ..ink };
        draw(opaque, &mut |sprite, placement| pictures.push((sprite.clone(), placement)));
        show_as_one(easel, &pictures, Paint { colour: WHITE, ..ink.paint });
    }

    fn place_glyphs(
        &mut self,
        area: &Area,
        ink: Ink,
        colours: &[(usize, Option<Colour>)],
        spread: u8,
        show: &mut dyn FnMut(&Arc<Sprite>, Placement),
    ) {
        let steps @ Steps { zoom, origin, rest } = Steps::new(ink.transform);
        let size = self.layout.size * zoom;
        if !size.is_normal() {
            return;
        }
        let window = rest.map_or(area.clone(), |rest| {
            Area::touched_by(area.corners().map(|corner| rest.inverse().apply(corner)).into_iter())
        });
        let reach = MAX_REACH * size.abs() + f64::from(spread);
        let is_near = |place: f64, range: &std::ops::Range<i64>| {
            place + reach > range.start as f64 && place - reach < range.end as f64
        };
        for (lines_below, number) in (0..self.layout.lines.len()).rev().enumerate() {
            let (line, baseline) =
                (&self.layout.lines[number], origin.1 + self.layout.rise(lines_below) * zoom);
            if !is_near(baseline, &window.rows) {
                continue;
            }
            let shift = if self.layout.share_on_the_left == 0.0 {
                0.0
            } else {
                (self.layout.share_on_the_left * self.layout.end_of(line, 0.0)).floor()
            };
            let (mut pen, first_byte) = (origin.0 - shift * zoom, line.bytes.start);
            for position in line.glyphs.clone() {
                let glyph = self.layout.glyphs[position];
                if is_near(pen, &window.columns) {
                    let changes = &colours[..colours
                        .partition_point(|(byte, _)| *byte <= first_byte + glyph.cluster as usize)];
                    let colour =
                        changes.last().and_then(|(_, colour)| *colour).unwrap_or(ink.paint.colour);
                    let paint = Paint { colour, ..ink.paint };
                    if let Some((sprite, placement)) =
                        self.place_glyph(glyph, (pen, baseline), steps, spread)
                    {
                        show(sprite, Placement { paint, ..placement });
                    }
                }
                pen += self.layout.step(&glyph) * zoom;
            }
        }
    }

    #[inline]
    fn place_glyph(
        &mut self,
        glyph: Glyph,
        pen: Point,
        steps: Steps,
        spread: u8,
    ) -> Option<(&Arc<Sprite>, Placement)> {
        let size = self.layout.size * steps.zoom;
        let mask_size = size.clamp(-MAX_SIZE, MAX_SIZE);
        let is_pixelated = self.fonts[usize::from(glyph.font)].pixel_height.is_some();
        let parts = if is_pixelated { 1.0 } else { PHASES };
        let exact =
            [pen.0 + f64::from(glyph.offset.0) * size, pen.1 + f64::from(glyph.offset.1) * size];
        let [x, y] = exact.map(|exact| (exact * parts).round() / parts);
        let key = Key {
            font: glyph.font,
            id: glyph.id?,
            fixed_advance: glyph.is_fitted.then_some(glyph.advance.to_bits()),
            size: (mask_size as f32).to_bits(),
            phases: [x, y].map(|place| {
                if size == mask_size { ((place - place.floor()) * PHASES) as u8 } else { 0 }
            }),
            spread,
        };
        let (mask, stretch) = (self.masks.get(&self.fonts, key), size / mask_size);
        let placement = Placement::at(
            (x.floor() + mask.offset.0 * stretch, y.floor() + mask.offset.1 * stretch),
            (f64::from(mask.sprite.width) * stretch, f64::from(mask.sprite.height) * stretch),
        );
        let turned = steps
            .rest
            .map(|rest| Placement { is_smooth: !is_pixelated, ..placement }.through(&rest));
        Some((&mask.sprite, turned.unwrap_or(placement)))
    }
}

/// Fades some pictures as a whole. If each were faded alone, an outline would show through its letter.
fn show_as_one(easel: &mut Easel, pictures: &[(Arc<Sprite>, Placement)], paint: Paint) {
    let area = Area::touched_by(pictures.iter().flat_map(|(_, placement)| placement.corners()))
        .within(&easel.area());
    if area.pixel_count() == 0 || paint.alpha == 0 {
        return;
    }
    let corner = (area.columns.start, area.rows.start);
    let size = (area.columns.end - corner.0, area.rows.end - corner.1);
    let whole = painted_apart((size.0 as u32, size.1 as u32), easel.level, |easel| {
        for (sprite, placement) in pictures {
            let corner =
                (placement.corner.0 - corner.0 as f64, placement.corner.1 - corner.1 as f64);
            easel.show(sprite, sprite.whole(), Placement { corner, ..*placement });
        }
    });
    easel.show(&whole, whole.whole(), Placement { paint, ..Placement::upright(corner, size) });
}
