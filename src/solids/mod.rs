//! Puzzles from solids: the pieces into which planes cut a convex body.
//!
//! Every cut lies across an axis through the centre. A turn is a rotation that carries the body and
//! all its cuts onto themselves, done to some layers of one axis. So no turn is ever blocked, and
//! none changes the shape. In space, x points right, y up and z to the front.

mod body;
mod cuts;
mod forms;
mod jumbling;
mod mechanism;
mod net;
mod polygon;
mod symmetry;

pub(crate) use body::{Body, Sort};
pub(crate) use cuts::{Block, Cuts, MAX_STICKERS};
pub(crate) use forms::{Form, MAX_SIDES};
pub(crate) use mechanism::{Class, Mechanism};
pub(crate) use net::Net;
pub(crate) use symmetry::Symmetry;

/// Places nearer than this share of the body's radius are the same.
const SAME: f64 = 1e-7;

/// For sorting and hashing, so that rounding does not part equal values.
pub(crate) fn coarsely(value: f64) -> i64 {
    (value * 1e6 + 0.123).round() as i64
}
