//! Pixels: a canvas, and the shapes and images that can be put on one. It knows nothing of objects.
//!
//! An [`easel`] queues what is to be drawn, and then paints each [`band`] of the canvas on its own, so that
//! all cores can share a frame. In a band, [`outline`] finds the spans of a shape and [`sampling`] the
//! pixels of an image. [`smooth`], [`path`] and [`filter`] do the same with smooth edges. The [`brush`]
//! writes them all, with the arithmetic of [`lanes`] and [`products`].

mod band;
mod brush;
pub mod canvas;
pub mod easel;
mod filter;
pub mod geometry;
pub mod lanes;
mod mask;
pub mod outline;
pub mod path;
pub mod placement;
mod products;
mod sampling;
mod shifted;
mod slant;
pub mod smooth;
pub mod sprite;
pub mod stroke;
#[cfg(test)]
mod tests;
pub mod transform;
