//! Pixels: a canvas, and the spans and images that can be put on one. It knows nothing of objects.

mod brush;
pub mod canvas;
pub mod geometry;
mod mask;
pub mod sprite;
