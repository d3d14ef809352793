//! Tiled's objects, which a game knows as markers.

use gpl_abi::builtins::pure::{cos, sin};
use gpl_abi::tile_map::{Layer, Marker, MarkerPicture, NUMBER, Point, Rectangle};

use super::Builder;
use super::element::{Element, Outcome, Properties, XmlFile};
use super::tile_sets::FirstIds;

/// What an object has, apart from its place. It takes all that it does not set from its template.
#[derive(Clone, Default)]
pub struct Description {
    width: Option<f64>,
    height: Option<f64>,
    rotation: Option<f64>,
    opacity: Option<f64>,
    is_visible: Option<bool>,
    /// It is as in a cell.
    tile: Option<u32>,
    shape: Shape,
    /// They include its `name` and `class`.
    properties: Properties,
}

#[derive(Clone, Default, PartialEq)]
enum Shape {
    #[default]
    Box,
    Point,
    Ellipse,
    Capsule,
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
    Text,
}

impl Description {
    fn read(object: Element, template: Description) -> Outcome<Description> {
        let Description { mut shape, mut properties, .. } = template;
        for child in object.all_children() {
            shape = match child.name() {
                "point" => Shape::Point,
                "ellipse" => Shape::Ellipse,
                "capsule" => Shape::Capsule,
                "polygon" => Shape::Polygon(child.points()?),
                "polyline" => Shape::Polyline(child.points()?),
                "text" => {
                    properties.insert("text".into(), child.content().into());
                    Shape::Text
                }
                _ => shape,
            };
        }
        properties.extend(object.properties()?);
        for (name, value) in [("name", object.text("name")), ("class", object.class())] {
            properties.extend(value.map(|value| (name.into(), value.into())));
        }
        Ok(Description {
            width: object.real("width")?.or(template.width),
            height: object.real("height")?.or(template.height),
            rotation: object.real("rotation")?.or(template.rotation),
            opacity: object.real("opacity")?.or(template.opacity),
            is_visible: object.flag("visible").or(template.is_visible),
            tile: template.tile,
            shape,
            properties,
        })
    }

    /// Its points before it is turned and moved, if this is its box.
    fn outline(&self, [left, top, width, height]: Rectangle) -> Vec<Point> {
        let (right, bottom) = (left + width, top + height);
        let radii = match &self.shape {
            Shape::Point => return vec![(0.0, 0.0)],
            Shape::Polygon(points) | Shape::Polyline(points) => return points.clone(),
            Shape::Box | Shape::Text => {
                return vec![(left, top), (right, top), (right, bottom), (left, bottom)];
            }
            Shape::Ellipse => (width / 2.0, height / 2.0),
            Shape::Capsule => (width.min(height) / 2.0, width.min(height) / 2.0),
        };
        // Each quarter has nine points, from the bottom right onwards.
        let point = |number: u8| {
            let (quarter, step) = (number / 9, number % 9);
            let x = if matches!(quarter, 0 | 3) { right - radii.0 } else { left + radii.0 };
            let y = if quarter < 2 { bottom - radii.1 } else { top + radii.1 };
            let angle = 90.0 * (f64::from(quarter) + f64::from(step) / 8.0);
            (x + radii.0 * cos(angle), y + radii.1 * sin(angle))
        };
        let mut points: Vec<_> = (0..36).map(point).collect();
        points.dedup();
        points
    }

    fn placed(&self, area: Rectangle, (x, y): Point) -> Vec<Point> {
        let angle = self.rotation.unwrap_or(0.0);
        let (sine, cosine) = (sin(angle), cos(angle));
        let turned = |(across, down): Point| {
            (x + across * cosine - down * sine, y + across * sine + down * cosine)
        };
        self.outline(area).into_iter().map(turned).collect()
    }

    fn own_box(&self) -> Rectangle {
        [0.0, 0.0, self.width.unwrap_or(0.0), self.height.unwrap_or(0.0)]
    }
}

/// One of a tile's collision shapes, as a polygon. A line has the ground below it.
pub fn collision_outline(object: Element) -> Outcome<Vec<Point>> {
    let shape = Description::read(object, Description::default())?;
    let mut points = shape.placed(shape.own_box(), object.pair(["x", "y"], 0.0)?);
    if let (Shape::Polyline(_), &[first, .., last]) = (&shape.shape, &points[..]) {
        points.extend([last.0, first.0].map(|x| (x, f64::from(u16::MAX))));
    }
    Ok(points)
}

impl Builder<'_, '_> {
    /// Returns the numbers of those that show a tile, from the back to the front.
    pub(super) fn add_markers(
        &mut self,
        source: Element,
        layer: &Layer,
        ids: &FirstIds,
    ) -> Outcome<Vec<usize>> {
        let mut pictures = Vec::new();
        for object in source.children("object") {
            let (x, y) = object.pair(["x", "y"], 0.0)?;
            let template = self.template_of(object)?;
            let description = self.describe(object, template, ids)?;
            if description.shape == Shape::Text
                && layer.is_visible
                && description.is_visible != Some(false)
            {
                let advice = "hide it in Tiled, and show its marker's `text` in a textbox";
                self.warnings
                    .insert(format!("a text in the layer `{}` is not drawn; {advice}", layer.name));
            }
            let number = self.map.markers.len();
            let id = object.number("id")?.unwrap_or(number as u32);
            let marker = self.marker(id, description, (x + layer.offset.0, y + layer.offset.1));
            pictures.extend(marker.picture.is_some().then_some((y, number)));
            self.map.markers.push(marker);
        }
        if source.choice("draworder", &["topdown", "index"])? == 0 {
            pictures.sort_by(|one, other| one.0.total_cmp(&other.0));
        }
        Ok(pictures.into_iter().map(|(_, number)| number).collect())
    }

    fn template_of(&mut self, object: Element) -> Outcome<Description> {
        let Some(path) = object.path("template") else { return Ok(Description::default()) };
        if !self.templates.contains_key(&path) {
            let file = XmlFile::new(&path, &self.read(&path)?);
            let document = file.parse()?;
            let root = file.root(&document, "template")?;
            let ids = self.first_ids(root)?;
            let model =
                root.child("object").ok_or_else(|| root.fault("the template has no object"))?;
            let description = self.describe(model, Description::default(), &ids)?;
            self.templates.insert(path.clone(), description);
        }
        Ok(self.templates[&path].clone())
    }

    fn describe(
        &mut self,
        object: Element,
        template: Description,
        ids: &FirstIds,
    ) -> Outcome<Description> {
        let own = Description::read(object, template)?;
        Ok(Description {
            tile: object.number("gid")?.map(|id| self.cell(id, ids)).or(own.tile),
            ..own
        })
    }

    fn marker(&self, id: u32, description: Description, pivot: Point) -> Marker {
        let (mut area, mut picture, mut properties) =
            (description.own_box(), None, Properties::new());
        if let Some(cell) = description.tile
            && let Some(tile) = self.map.tile(cell)
        {
            let side = |given: f64, own: u32| if given > 0.0 { given } else { own.into() };
            let (width, height) = (side(area[2], tile.area[2]), side(area[3], tile.area[3]));
            let set = self.tile_sets.iter().rfind(|set| set.first_number <= cell & NUMBER);
            let (across, down) = set.expect("each tile is in a set").alignment;
            let frame = [-across * width, -down * height, width, height];
            let opacity = description.opacity.unwrap_or(1.0);
            picture = Some(MarkerPicture { tile: cell, pivot, frame, opacity });
            (area, properties) = (tile.within(frame, cell), tile.properties.clone());
        }
        let points = description.placed(area, pivot);
        properties.extend(description.properties);
        Marker {
            id,
            is_visible: description.is_visible != Some(false),
            area: box_around(&points).unwrap_or([pivot.0, pivot.1, 0.0, 0.0]),
            points,
            rotation: description.rotation.unwrap_or(0.0),
            picture,
            properties,
        }
    }
}

fn box_around(points: &[Point]) -> Option<Rectangle> {
    let corner = |pick: fn(f64, f64) -> f64| {
        points.iter().copied().reduce(|one, next| (pick(one.0, next.0), pick(one.1, next.1)))
    };
    let ((left, top), (right, bottom)) = (corner(f64::min)?, corner(f64::max)?);
    Some([left, top, right - left, bottom - top])
}
