//! The stage in a save.

use gpl_abi::reference;

use super::solids::Solid;
use super::{Area, Figure, Look, Pose, Stage, Stagehand, within_limits};
use crate::objects::{Heap, Renumbering};
use crate::save::format;

impl Stage {
    /// Also returns the figures' poses.
    pub(crate) fn capture(&self, heap: &Heap) -> (format::Stage, Vec<format::Pose>) {
        let mut stopped: Vec<_> = self.stopped.values().copied().collect();
        stopped.sort_unstable_by_key(|figure| reference::object(figure.owner));
        let figure = |figure: &Figure| format::Figure {
            owner: heap.number_of(figure.owner),
            sprite: figure.sprite,
            picture: figure.picture as u32,
            corner: (figure.left, figure.top),
            priority: figure.priority,
            turn: figure.turn,
            tint: figure.look.tint,
            alpha: figure.look.alpha,
        };
        let solid =
            |&Solid { area: Area { left, top, right, bottom }, owner, bits }| format::Solid {
                owner: owner.map(|owner| heap.number_of(owner)),
                area: [left, top, right, bottom],
                bits,
            };
        let figures = [&self.painted, &stopped, &self.running];
        let stage = format::Stage {
            picture: self.handles,
            figures: figures.map(|figures| figures.iter().map(figure).collect()),
            solids: self.solids.iter().map(solid).collect(),
        };
        let pose = |&Figure { pose: Pose { scale, rotation, flips }, .. }| format::Pose {
            scale,
            rotation,
            flips,
        };
        (stage, figures.into_iter().flatten().map(pose).collect())
    }
}

impl Stagehand<'_, '_> {
    pub(crate) fn restore(
        &mut self,
        saved: &format::Stage,
        poses: &[format::Pose],
        renumbering: &Renumbering,
    ) {
        *self.stage = Stage { host: self.stage.host, ..Stage::default() };
        // An image that an update has removed is left out.
        let handles = saved
            .picture
            .map(|handle| if self.heap.manifest.resource(handle).is_some() { handle } else { 0 });
        let _ = self.set_picture(handles);
        let mut poses = poses.iter().map(|&format::Pose { scale, rotation, flips }| Pose {
            scale: within_limits(scale),
            rotation,
            flips,
        });
        let [painted, stopped, running] = saved.figures.each_ref().map(|figures| {
            figures
                .iter()
                .filter_map(|figure| {
                    self.restored_figure(figure, poses.next().unwrap_or(Pose::PLAIN), renumbering)
                })
                .collect::<Vec<_>>()
        });
        self.stage.stopped =
            stopped.into_iter().map(|figure| (reference::object(figure.owner), figure)).collect();
        self.stage.settled = painted.len();
        self.stage.painted = painted;
        self.stage.running = running;
        for &format::Solid { owner, area: [left, top, right, bottom], bits } in &saved.solids {
            match owner.map(|owner| renumbering.object(owner)) {
                Some(0) => {}
                object => self.occupy(object.unwrap_or(0), Area { left, top, right, bottom }, bits),
            }
        }
    }

    fn restored_figure(
        &self,
        saved: &format::Figure,
        pose: Pose,
        renumbering: &Renumbering,
    ) -> Option<Figure> {
        let &format::Figure {
            owner,
            sprite,
            picture,
            corner: (left, top),
            priority,
            turn,
            tint,
            alpha,
        } = saved;
        let owner = self.heap.reference_to(owner, renumbering);
        let picture = picture as usize;
        let figure = Figure {
            owner,
            sprite,
            picture,
            left,
            top,
            pose,
            priority,
            turn,
            look: Look { tint, alpha },
        };
        (picture < self.sheets.get(sprite)?.pictures.len()).then_some(figure)
    }
}
