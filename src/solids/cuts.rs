//! Cuts, the layers between them, and the stickers that they leave on the faces.

use std::ops::Range;

use glam::{DMat3, DVec3};
use itertools::Itertools;
use puzzengine_model::lean::LeanSort;

use super::polygon::{Plane, Polygon, extent};
use super::{Body, SAME, Symmetry};

pub(crate) const MAX_STICKERS: usize = 65_535;

/// All of a body's cuts.
pub(crate) struct Cuts {
    pub axes: Vec<Axis>,
}

pub(crate) struct Axis {
    /// The grips at its ends. It points at the first.
    pub ends: [usize; 2],
    pub direction: DVec3,
    /// Where it is cut, from the first end to the second.
    pub heights: Vec<f64>,
}

/// Some layers, which count from 0 at `grip`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Block {
    pub grip: usize,
    pub layers: Range<usize>,
}

impl Cuts {
    /// Each cut is a grip that has an opposite, and a height along its direction.
    pub(crate) fn new(body: &Body, cuts: &[(usize, f64)]) -> Self {
        let mut axes: Vec<Axis> = Vec::new();
        for &(grip, height) in cuts {
            let nth = axes.iter().position(|axis| axis.ends.contains(&grip)).unwrap_or_else(|| {
                let ends = [grip, body.opposite(grip).unwrap_or(grip)];
                axes.push(Axis {
                    ends,
                    direction: body.grips[grip].direction,
                    heights: Vec::new(),
                });
                axes.len() - 1
            });
            let axis = &mut axes[nth];
            axis.heights.push(if axis.ends[0] == grip { height } else { -height });
        }
        for axis in &mut axes {
            axis.heights.lean_sort_by(|a, b| b.total_cmp(a));
            axis.heights.dedup_by(|later, kept| *kept - *later < 2.0 * body.slack());
            // A cut and its mirror image have become one.
            axis.heights.iter_mut().filter(|it| it.abs() < body.slack()).for_each(|it| *it = 0.0);
        }
        Self { axes }
    }

    pub(crate) fn symmetry(&self, body: &Body) -> Symmetry {
        let is_near = |(a, b): (&f64, f64)| (a - b).abs() < 4.0 * body.slack();
        let lands = |matrix: DMat3, axis: &Axis| {
            let way = matrix * axis.direction;
            self.axes.iter().filter(|it| it.heights.len() == axis.heights.len()).any(|other| {
                let (own, theirs) = (axis.heights.iter(), other.heights.iter());
                match way.dot(other.direction) {
                    along if along > 1.0 - SAME => own.zip(theirs.copied()).all(is_near),
                    along => along < SAME - 1.0 && own.zip(theirs.rev().map(|it| -it)).all(is_near),
                }
            })
        };
        Symmetry::of(body, |matrix| self.axes.iter().all(|axis| lands(matrix, axis)))
    }

    /// The number of the axis through `grip`.
    pub(crate) fn axis_of(&self, grip: usize) -> Option<usize> {
        self.axes.iter().position(|axis| axis.ends.contains(&grip))
    }

    /// The heights of the cuts along the direction of `grip`, from that end.
    pub(crate) fn heights_from(&self, grip: usize) -> Vec<f64> {
        match self.axis_of(grip).map(|nth| &self.axes[nth]) {
            Some(axis) if axis.ends[0] == grip => axis.heights.clone(),
            Some(axis) => axis.heights.iter().rev().map(|it| -it).collect(),
            None => Vec::new(),
        }
    }

    /// The layers from `grip` down to its cut at `height`.
    pub(crate) fn block_above(&self, body: &Body, grip: usize, height: f64) -> Block {
        let above = self.heights_from(grip).partition_point(|it| *it > height + 2.0 * body.slack());
        Block { grip, layers: 0..above + 1 }
    }

    /// The axis of `block`, and its layers as they count from that axis's first end.
    pub(crate) fn along_axis(&self, Block { grip, layers }: &Block) -> (usize, Range<usize>) {
        let nth = self.axis_of(*grip).expect("a block lies between cuts");
        let Axis { ends, heights, .. } = &self.axes[nth];
        let all = heights.len() + 1;
        (nth, if ends[0] == *grip { layers.clone() } else { all - layers.end..all - layers.start })
    }

    /// For each axis, the layer in which `point` lies.
    pub(super) fn layers_at(&self, point: DVec3) -> Vec<usize> {
        let layer = |axis: &Axis| {
            let height = point.dot(axis.direction);
            axis.heights.partition_point(|it| *it > height)
        };
        self.axes.iter().map(layer).collect()
    }

    /// The stickers of each face, unless they are more than `most` in all.
    pub(crate) fn stickers(&self, body: &Body, mut most: usize) -> Option<Vec<Vec<Polygon>>> {
        let of_face = |corners: &Polygon| {
            let mut stickers = vec![corners.clone()];
            for axis in &self.axes {
                for whole in std::mem::take(&mut stickers) {
                    axis.slice(whole, body.slack(), &mut stickers);
                    (stickers.len() <= most).then_some(())?;
                }
            }
            most = most.checked_sub(stickers.len())?;
            Some(stickers)
        };
        body.faces.iter().map(|face| &face.corners).map(of_face).collect()
    }
}

impl Axis {
    fn slice(&self, mut rest: Polygon, slack: f64, parts: &mut Vec<Polygon>) {
        let (low, high) = extent(&rest, self.direction);
        let first = self.heights.partition_point(|it| *it >= high - slack);
        for &height in self.heights[first..].iter().take_while(|it| **it > low + slack) {
            let [above, below] = Plane { normal: self.direction, height }.split(&rest, slack);
            parts.extend(Some(above).filter(|it| !it.is_empty()));
            rest = below;
        }
        parts.extend(Some(rest).filter(|it| !it.is_empty()));
    }

    /// Each cut, facing either way.
    pub(super) fn planes(&self) -> Vec<Plane> {
        let facing =
            |(&height, sign)| Plane { normal: self.direction * sign, height: height * sign };
        self.heights.iter().cartesian_product([1.0, -1.0]).map(facing).collect()
    }
}
