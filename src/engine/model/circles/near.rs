//! Finding things by a place that is known only up to rounding.

use itertools::iproduct;
use rustc_hash::FxHashMap;

use crate::geometry::Point;

/// Numbered points.
pub(super) struct Near {
    tolerance: f64,
    cells: FxHashMap<(i64, i64), Vec<usize>>,
    pub points: Vec<Point>,
}

impl Near {
    pub(super) fn new(tolerance: f64) -> Self {
        Self { tolerance, cells: FxHashMap::default(), points: Vec::new() }
    }

    pub(super) fn push(&mut self, point: Point) -> usize {
        let cell = (self.cell(point.x), self.cell(point.y));
        self.cells.entry(cell).or_default().push(self.points.len());
        self.points.push(point);
        self.points.len() - 1
    }

    /// The numbers of the points within the tolerance of `point`.
    pub(super) fn around(&self, point: Point) -> impl Iterator<Item = usize> {
        let span = |middle| self.cell(middle - self.tolerance)..=self.cell(middle + self.tolerance);
        let cells = iproduct!(span(point.x), span(point.y));
        let candidates = cells.filter_map(|cell| self.cells.get(&cell)).flatten().copied();
        candidates.filter(move |&nth| self.points[nth].distance(point) <= self.tolerance)
    }

    pub(super) fn find_or_push(&mut self, point: Point) -> usize {
        let found = self.around(point).next();
        found.unwrap_or_else(|| self.push(point))
    }

    fn cell(&self, coordinate: f64) -> i64 {
        (coordinate / (64.0 * self.tolerance)).round() as i64
    }
}
