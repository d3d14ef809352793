//! The areas that a game picks out of its masks, and the ground that it makes of them.

pub mod routes;

use std::sync::{Arc, Weak};

use gpl_abi::fault::Fault;
use gpl_abi::limits::MAX_SIDE;
use gpl_abi::manifest::{Manifest, Resource};
use gpl_abi::mask::Mask;
use gpl_abi::region::Region;
use rustc_hash::FxHashMap;

use crate::raster::canvas::{Canvas, WHITE};
use crate::raster::sprite::Sprite;

/// The handle that stands for the ground.
const GROUND: i32 = 0;

/// A mask's handle, the name of its layers, and a colour or -1.
pub type Key = (i32, String, i32);

#[derive(Default)]
pub struct Area {
    pub region: Region,
    pub bounds: [i32; 4],
    /// What was last cut out of an image in this shape, after that image, and the shape itself in white.
    cut_out: Option<(Weak<Sprite>, Arc<Sprite>)>,
    silhouette: Option<Arc<Sprite>>,
}

/// All but the ground is only kept to save time, until another scene is entered.
#[derive(Default)]
pub struct Areas {
    masks: FxHashMap<i32, Mask>,
    known: FxHashMap<Key, Area>,
    scene_entries: u32,
    pub ground: Area,
}

impl Areas {
    pub fn follow_scene(&mut self, entries: u32) {
        if std::mem::replace(&mut self.scene_entries, entries) != entries {
            (self.masks, self.known) = Default::default();
        }
    }

    pub fn mask(&mut self, manifest: &Manifest, handle: i32) -> Result<&Mask, Fault> {
        let Some(Resource::Mask(bytes)) = manifest.resource(handle) else {
            return Err(Fault::BadHandle { handle, kind: "a mask" });
        };
        Ok(self.masks.entry(handle).or_insert_with(|| Mask::from_bytes(bytes)))
    }

    pub fn get(&mut self, manifest: &Manifest, key: Key) -> Result<&mut Area, Fault> {
        if key.0 == GROUND {
            return Ok(&mut self.ground);
        }
        if !self.known.contains_key(&key) {
            let region = region_in(self.mask(manifest, key.0)?, &key.1, key.2)?;
            self.known.insert(key.clone(), Area::new(region));
        }
        Ok(self.known.entry(key).or_default())
    }
}

fn region_in(mask: &Mask, name: &str, colour: i32) -> Result<Region, Fault> {
    let mut stretches = Vec::new();
    for layer in mask.layers_called(name) {
        match u32::try_from(colour) {
            Ok(colour) => stretches.extend(layer.stretches_of(colour)),
            Err(_) => stretches.extend(layer.painted.stretches()),
        }
    }
    if stretches.is_empty() {
        let names = mask.layers.iter().filter_map(|layer| layer.names.first().cloned()).collect();
        return Err(Fault::NoArea { layer: name.into(), colour, names });
    }
    Ok(stretches.into_iter().collect())
}

impl Area {
    pub fn new(region: Region) -> Area {
        Area { bounds: region.bounds(), region, cut_out: None, silhouette: None }
    }

    /// Returns a picture of its pixels in an image, or of itself in white, and the corner where that goes.
    pub fn picture(&mut self, image: Option<&Arc<Sprite>>) -> (Arc<Sprite>, [i32; 2]) {
        let [left, top, right, bottom] = self.bounds.map(|edge| edge.clamp(0, MAX_SIDE as i32));
        let paint = || {
            let mut canvas =
                Canvas::clear((right - left).max(1) as u32, (bottom - top).max(1) as u32);
            for own in self.region.stretches().iter().filter(|own| (top..bottom).contains(&own.y)) {
                for x in own.left.max(left)..own.right.min(right) {
                    let pixel =
                        image.map_or(Some(WHITE), |image| image.pixel(x as u32, own.y as u32));
                    let target =
                        &mut canvas.pixels[((own.y - top) * (right - left) + x - left) as usize];
                    *target = pixel.unwrap_or(*target);
                }
            }
            Arc::new(Sprite::of_canvas(&canvas))
        };
        let picture = match image.map(Arc::downgrade) {
            None => self.silhouette.get_or_insert_with(paint),
            Some(image) => {
                self.cut_out.take_if(|(source, _)| !source.ptr_eq(&image));
                &self.cut_out.get_or_insert_with(|| (image, paint())).1
            }
        };
        (picture.clone(), [left, top])
    }
}
