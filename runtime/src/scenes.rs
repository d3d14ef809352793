//! Which scene is current, and the objects that come and go with it.

use std::ops::Range;

use crate::attribute::{Attribute, Shape};
use crate::bit_set::BitSet;
use crate::fault::Fault;
use crate::memory::TableId;
use crate::world::World;

#[derive(Default)]
pub struct Scenes {
    /// 0 until one is entered.
    pub current: u32,
    pub previous: u32,
    /// How often any has been entered.
    pub entries: u32,
    /// By scene, the objects that are declared in it.
    residents: Vec<Vec<Range<usize>>>,
    /// The objects that were spawned since the current one was entered.
    visitors: BitSet,
}

impl Scenes {
    pub fn new(count: u32) -> Scenes {
        Scenes { residents: vec![Vec::new(); count as usize + 1], ..Scenes::default() }
    }

    pub fn lengthen(&mut self, object_count: usize) {
        self.visitors.lengthen(object_count);
    }

    pub fn note_spawned(&mut self, object: usize) {
        self.visitors.replace(object, self.current != 0);
    }

    pub fn note_destroyed(&mut self, object: usize) {
        self.visitors.replace(object, false);
    }
}

impl World<'_> {
    /// Gives declared objects to a scene, or to the whole game for 0.
    pub(crate) fn enrol(&mut self, objects: Range<usize>, scene: u32) {
        self.scenes.residents[scene as usize].push(objects.clone());
        for object in objects {
            if [0, self.scenes.current].contains(&scene) && self.exists(object) {
                self.bring_into_play(object);
            }
        }
    }

    pub(crate) fn enter(&mut self, scene: i32) -> Result<(), Fault> {
        if !(1..=self.manifest.scene_count as i32).contains(&scene) {
            return Err(Fault::NoScene(scene));
        }
        self.scenes.previous = std::mem::replace(&mut self.scenes.current, scene as u32);
        self.scenes.entries = self.scenes.entries.wrapping_add(1);
        if self.scenes.previous != 0 {
            self.leave(self.scenes.previous);
        }
        self.residents(scene as u32).into_iter().for_each(|object| self.bring_into_play(object));
        Ok(())
    }

    fn leave(&mut self, scene: u32) {
        self.stop_scripts_of(scene);
        self.stage.clear_picture();
        let mut end = self.objects.shapes.len();
        while let Some(visitor) = self.scenes.visitors.last_in(0..end) {
            self.destroy(visitor);
            end = visitor;
        }
        for object in self.residents(scene) {
            self.order.set_in_play(object, false, self.memory.table(Attribute::DrawingOrder));
        }
    }

    /// In the order of their declarations.
    fn residents(&self, scene: u32) -> Vec<usize> {
        let declared =
            self.scenes.residents.get(scene as usize).into_iter().flatten().cloned().flatten();
        declared.filter(|object| self.exists(*object)).collect()
    }

    /// Fills a list with the `object`s that are declared in a scene, or outside any for 0.
    pub(crate) fn list_residents(&mut self, list: TableId, scene: u32) {
        let mut objects = self.residents(scene);
        objects.retain(|object| self.objects.shapes[*object] == Shape::Object);
        self.list_objects(list, objects.into_iter(), false);
    }
}
