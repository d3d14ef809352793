//! Which scene is current, and the objects that come and go with it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::attribute::{Attribute, Shape};
use crate::bit_set::BitSet;
use crate::fault::Fault;
use crate::memory::TableId;
use crate::save::format;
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
    values: Vec<i32>,
    numbers: FxHashMap<i32, u32>,
    /// The scene of the save that was restored last is no longer in the game.
    pub was_lost: bool,
}

impl Scenes {
    pub fn new(values: &[i32]) -> Scenes {
        let values: Vec<_> = [0].iter().chain(values).copied().collect();
        let numbers = values.iter().copied().zip(0..).collect();
        Scenes { residents: vec![Vec::new(); values.len()], values, numbers, ..Scenes::default() }
    }

    /// What a scene is to a script. That stays the same when others are added, so it can be saved.
    #[inline]
    pub fn value_of(&self, scene: u32) -> i32 {
        self.values[scene as usize]
    }

    pub fn numbered(&self, value: i32) -> Option<u32> {
        self.numbers.get(&value).copied()
    }

    pub fn capture(&self) -> format::Scene {
        let [current, previous] = [self.current, self.previous].map(|scene| self.value_of(scene));
        format::Scene { current, previous, entries: self.entries }
    }

    pub fn lengthen(&mut self, object_count: usize) {
        self.visitors.lengthen(object_count);
    }

    pub fn is_visitor(&self, object: usize) -> bool {
        self.visitors.contains(object)
    }

    pub fn set_visitor(&mut self, object: usize, is_visitor: bool) {
        self.visitors.replace(object, is_visitor);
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

    pub(crate) fn enter(&mut self, value: i32) -> Result<(), Fault> {
        let scene =
            self.scenes.numbered(value).filter(|scene| *scene != 0).ok_or(Fault::NoScene(value))?;
        self.scenes.previous = std::mem::replace(&mut self.scenes.current, scene);
        self.scenes.entries = self.scenes.entries.wrapping_add(1);
        if self.scenes.previous != 0 {
            self.leave(self.scenes.previous);
        }
        self.residents(scene).into_iter().for_each(|object| self.bring_into_play(object));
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

    /// In place of a scene that an update has removed, the new game's stays.
    pub(crate) fn restore_scene(&mut self, saved: &format::Scene) {
        let scenes = &mut self.scenes;
        let [current, previous] =
            [saved.current, saved.previous].map(|value| scenes.numbered(value));
        (scenes.current, scenes.previous) =
            (current.unwrap_or(scenes.current), previous.unwrap_or(0));
        (scenes.entries, scenes.was_lost) = (saved.entries, current.is_none());
        self.keep_residents_home();
    }

    /// Leaves the current scene's in play, and no other's.
    pub(crate) fn keep_residents_home(&mut self) {
        for scene in 1..self.scenes.residents.len() as u32 {
            for object in self.residents(scene) {
                match (scene == self.scenes.current, self.is_in_play(object)) {
                    (true, false) => self.bring_into_play(object),
                    (false, true) => self.order.set_in_play(
                        object,
                        false,
                        self.memory.table(Attribute::DrawingOrder),
                    ),
                    _ => {}
                }
            }
        }
    }

    /// In the order of their declarations.
    fn residents(&self, scene: u32) -> Vec<usize> {
        let declared =
            self.scenes.residents.get(scene as usize).into_iter().flatten().cloned().flatten();
        declared.filter(|object| self.exists(*object)).collect()
    }

    /// Fills a list with the `object`s that are declared in a scene, outside any for 0, or in any for -1.
    pub(crate) fn list_residents(&mut self, list: TableId, value: i32) {
        let scenes = self
            .scenes
            .numbered(value)
            .map_or(1..self.scenes.values.len() as u32, |scene| scene..scene + 1);
        let mut objects: Vec<_> = scenes.flat_map(|scene| self.residents(scene)).collect();
        objects.retain(|object| self.objects.shapes[*object] == Shape::Object);
        self.list_objects(list, objects.into_iter(), false);
    }
}
