//! Pixels: a canvas, and the shapes and images that can be put on one. It knows nothing of objects.
//!
//! An [`easel`] queues what is to be drawn, and then paints each [`band`] of the canvas on its own, so that
//! all cores can share a frame. In a band, [`outline`] finds the spans of a shape and [`sampling`] the
//! pixels of an image, and the [`brush`] writes both, with the arithmetic of [`lanes`].

mod band;
mod brush;
pub mod canvas;
pub mod easel;
pub mod geometry;
mod lanes;
mod mask;
pub mod outline;
pub mod placement;
mod sampling;
mod slant;
pub mod sprite;
#[cfg(test)]
mod tests;
