//! The stage in a save.

use super::solids::Solid;
use super::{Area, Figure, Look, Stage};
use crate::save::{Translation, format};
use crate::world::World;

impl World<'_> {
    pub(crate) fn capture_stage(&self) -> format::Stage {
        let (stage, mut stopped): (_, Vec<_>) =
            (&self.stage, self.stage.stopped.values().copied().collect());
        stopped.sort_unstable_by_key(|figure| figure.owner as u32);
        let figure = |figure: &Figure| format::Figure {
            owner: self.number_of(figure.owner),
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
                owner: owner.map(|owner| self.number_of(owner)),
                area: [left, top, right, bottom],
                bits,
            };
        format::Stage {
            picture: stage.handles,
            figures: [&stage.painted, &stopped, &stage.running]
                .map(|figures| figures.iter().map(figure).collect()),
            solids: stage.solids.iter().map(solid).collect(),
        }
    }

    pub(crate) fn restore_stage(&mut self, saved: &format::Stage, translation: &Translation) {
        self.stage = Stage { host: self.stage.host, ..Stage::default() };
        // An image that an update has removed is left out.
        let handles = saved
            .picture
            .map(|handle| if self.manifest.resource(handle).is_some() { handle } else { 0 });
        let _ = self.set_picture(handles);
        let [painted, stopped, running] = saved.figures.each_ref().map(|figures| {
            figures
                .iter()
                .filter_map(|figure| self.restored_figure(figure, translation))
                .collect::<Vec<_>>()
        });
        self.stage.stopped =
            stopped.into_iter().map(|figure| (figure.owner as u32 as usize, figure)).collect();
        (self.stage.settled, self.stage.painted, self.stage.running) =
            (painted.len(), painted, running);
        for &format::Solid { owner, area: [left, top, right, bottom], bits } in &saved.solids {
            match owner.map(|owner| translation.object(owner)) {
                Some(0) => {}
                object => self.occupy(object.unwrap_or(0), Area { left, top, right, bottom }, bits),
            }
        }
    }

    fn restored_figure(&self, saved: &format::Figure, translation: &Translation) -> Option<Figure> {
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
        let (owner, picture) = (self.reference_to(owner, translation), picture as usize);
        let figure = Figure {
            owner,
            sprite,
            picture,
            left,
            top,
            priority,
            turn,
            look: Look { tint, alpha },
        };
        (picture < self.sheets.get(sprite)?.pictures.len()).then_some(figure)
    }
}
