//! A hash of all that the picture depends on, so that one that has not changed is not drawn again.

use std::hash::{Hash, Hasher};

use gpl_abi::attribute::{Attribute, Role};
use gpl_abi::text::Text;
use gpl_abi::value::Type;
use rustc_hash::FxHasher;

use crate::world::{Story, World};

pub fn fingerprint(world: &mut World) -> u64 {
    let memory = &world.story.heap.memory;
    let hasher = &mut FxHasher::default();
    for &attribute in Attribute::ALL.iter().filter(|attribute| attribute.info().role != Role::User)
    {
        match attribute.info().ty {
            Type::Int => memory.table::<i32>(attribute).hash(hasher),
            Type::Double => bytemuck::cast_slice::<f64, u64>(memory.table(attribute)).hash(hasher),
            Type::String => {
                memory.table::<Text>(attribute).iter().for_each(|text| (**text).hash(hasher))
            }
            Type::Reference => {}
        }
    }
    world
        .story
        .heap
        .order
        .runs(memory.table(Attribute::DrawingOrder))
        .iter()
        .for_each(|run| run.objects().hash(hasher));
    let stage = &world.story.stage;
    (stage.picture_count, stage.painted.len(), stage.stopped_changes).hash(hasher);
    stage.running.iter().for_each(|figure| {
        (
            figure.sprite,
            figure.picture,
            figure.left,
            figure.top,
            figure.priority,
            figure.turn,
            [figure.pose.scale, figure.pose.rotation].map(f64::to_bits),
            figure.pose.flips,
        )
            .hash(hasher)
    });
    (
        world.story.camera,
        world.story.maps.edit_count,
        world.story.maps.is_any_animated.then_some(world.story.ticks),
    )
        .hash(hasher);
    let Story { sketch, made_images, lens, ticks, fallback_fonts, .. } = &world.story;
    (
        sketch.frame_count,
        made_images.edit_count,
        [lens.zoom, lens.fraction.0, lens.fraction.1].map(f64::to_bits),
        lens.jolt(*ticks),
        fallback_fonts,
    )
        .hash(hasher);
    hasher.finish()
}
