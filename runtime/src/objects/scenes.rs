//! Which scene is current, and the objects that come and go with it.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use gpl_abi::attribute::Shape;
use gpl_abi::fault::Fault;
use gpl_abi::memory::TableId;
use rustc_hash::FxHashMap;

use super::Heap;
use crate::memory::bit_set::last_in;
use crate::save::format;

#[derive(Default)]
pub struct Scenes {
    /// 0 until one is entered.
    pub current: u32,
    pub previous: u32,
    /// How often any has been entered.
    pub entries: u32,
    /// For each scene, the objects that are declared in it.
    residents: Vec<Vec<Range<usize>>>,
    /// The objects that were spawned since the current one was entered.
    visitors: FixedBitSet,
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

    /// Makes the scene with this value the current one.
    pub fn change_to(&mut self, value: i32) -> Result<(), Fault> {
        let scene =
            self.numbered(value).filter(|scene| *scene != 0).ok_or(Fault::NoScene(value))?;
        self.previous = std::mem::replace(&mut self.current, scene);
        self.entries = self.entries.wrapping_add(1);
        Ok(())
    }

    pub fn capture(&self) -> format::Scene {
        let [current, previous] = [self.current, self.previous].map(|scene| self.value_of(scene));
        format::Scene { current, previous, entries: self.entries }
    }

    pub fn lengthen(&mut self, object_count: usize) {
        self.visitors.grow(object_count);
    }

    #[inline]
    pub fn has_any(&self) -> bool {
        self.values.len() > 1
    }

    pub fn is_visitor(&self, object: usize) -> bool {
        self.visitors.contains(object)
    }

    pub fn set_visitor(&mut self, object: usize, is_visitor: bool) {
        self.visitors.set(object, is_visitor);
    }
}

impl Heap<'_> {
    /// Gives declared objects to a scene, or to the whole game for 0.
    pub(crate) fn enrol(&mut self, objects: Range<usize>, scene: u32) {
        self.scenes.residents[scene as usize].push(objects.clone());
        for object in objects {
            if [0, self.scenes.current].contains(&scene) && self.exists(object) {
                self.bring_into_play(object);
            }
        }
    }

    /// Brings the objects that the current scene declares into play.
    pub(crate) fn welcome_residents(&mut self) {
        self.residents(self.scenes.current)
            .into_iter()
            .for_each(|object| self.bring_into_play(object));
    }

    /// Destroys what was spawned in a scene, and takes the objects that it declares out of play.
    pub(crate) fn leave(&mut self, scene: u32) {
        let mut end = self.shapes.len();
        while let Some(visitor) = last_in(&self.scenes.visitors, 0..end) {
            self.destroy(visitor);
            end = visitor;
        }
        for object in self.residents(scene) {
            self.set_in_play(object, false);
        }
    }

    /// Goes to a save's scene. If an update has removed that, the new game's scene stays current.
    pub(crate) fn restore_scene(&mut self, saved: &format::Scene) {
        let scenes = &mut self.scenes;
        let [current, previous] =
            [saved.current, saved.previous].map(|value| scenes.numbered(value));
        (scenes.current, scenes.previous) =
            (current.unwrap_or(scenes.current), previous.unwrap_or(0));
        scenes.entries = saved.entries;
        scenes.was_lost = current.is_none();
        self.keep_residents_home();
    }

    /// Puts the objects of the current scene into play, and takes those of other scenes out.
    pub(crate) fn keep_residents_home(&mut self) {
        for scene in 1..self.scenes.residents.len() as u32 {
            for object in self.residents(scene) {
                match (scene == self.scenes.current, self.is_in_play(object)) {
                    (true, false) => self.bring_into_play(object),
                    (false, true) => self.set_in_play(object, false),
                    _ => {}
                }
            }
        }
    }

    /// Returns a scene's living objects, in the order of their declarations.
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
        objects.retain(|object| self.shapes[*object] == Shape::Object);
        self.list_objects(list, objects.into_iter(), false);
    }
}
