//! Pictures. A [`Scene`] is plain data made from a puzzle's layout, or else from its cycles.

mod arrows;
mod color;
mod diagram;
mod faces;
mod folded;
mod motion;
mod page;
mod perspective;
mod picture;
mod rings;
mod scene;
mod seams;
mod spin;
mod terminal;

pub(crate) use color::Color;
pub(crate) use faces::Face;
pub(crate) use motion::Motion;
pub(crate) use perspective::in_perspective;
pub(crate) use picture::{Extras, Focus, one_above_the_other};
pub(crate) use scene::{Scene, Spot};
pub(crate) use spin::Spin;
pub(crate) use terminal::Highlighter;
