//! Figures in the plane. The y axis points up, and angles are in degrees, clockwise.

mod outline;
mod point;
mod shape;

pub use outline::{Corner, Outline};
pub use point::{Bounds, Placement, Point};
pub use shape::Shape;
