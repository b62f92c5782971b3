//! The rotations that carry a body and its cuts onto themselves. They are numbered, and 0 does nothing.

use glam::{DMat3, DVec3};
use itertools::{Itertools, iproduct};

use super::polygon::clockwise;
use super::{Body, SAME, coarsely};

pub(crate) struct Symmetry {
    pub matrices: Vec<DMat3>,
    /// For each rotation, where it takes each face.
    pub faces: Vec<Vec<usize>>,
    /// For each rotation, what it is when followed by each other.
    products: Vec<Vec<usize>>,
    /// False if rounding has let some rotations pass, and not their product.
    pub(super) is_closed: bool,
}

impl Symmetry {
    /// Those of the body's rotations that `keeps_cuts` accepts.
    pub(super) fn of(body: &Body, keeps_cuts: impl Fn(DMat3) -> bool) -> Self {
        let normal = |face: usize| body.faces[face].plane.normal;
        let all = 0..body.faces.len();
        // A rotation is known by where it takes two faces that are not parallel.
        let second = all.clone().find(|&it| normal(0).dot(normal(it)).abs() < 0.99).unwrap_or(0);
        let basis = |one: usize, other: usize| {
            let across = normal(one).cross(normal(other)).normalize();
            DMat3::from_cols(normal(one), across, normal(one).cross(across))
        };
        let fits = |&(one, other): &(usize, usize)| {
            (normal(one).dot(normal(other)) - normal(0).dot(normal(second))).abs() < SAME
        };
        let image = |matrix: DMat3, face: usize| {
            let (way, height) = (matrix * normal(face), body.faces[face].plane.height);
            body.faces.iter().position(|other| {
                other.plane.normal.dot(way) > 1.0 - 1e-12
                    && (other.plane.height - height).abs() < body.slack()
            })
        };
        let pairs = iproduct!(all.clone(), all.clone()).filter(fits);
        let found = [(0, second)].into_iter().chain(pairs).unique().filter_map(|(one, other)| {
            let matrix = basis(one, other) * basis(0, second).transpose();
            let faces: Vec<_> =
                all.clone().map(|face| image(matrix, face)).collect::<Option<_>>()?;
            keeps_cuts(matrix).then_some((matrix, faces))
        });
        let (matrices, faces): (Vec<_>, Vec<Vec<usize>>) = found.unzip();
        let mut numbers = vec![vec![None; all.len()]; all.len()];
        faces.iter().enumerate().for_each(|(nth, it)| numbers[it[0]][it[second]] = Some(nth));
        let after = |first: &Vec<usize>| {
            faces.iter().map(|next| numbers[next[first[0]]][next[first[second]]]).collect_vec()
        };
        let products = faces.iter().map(after).collect_vec();
        let is_closed = products.iter().flatten().all(Option::is_some);
        let products = products.iter().map(|row| row.iter().map(|it| it.unwrap_or(0)).collect());
        Self { products: products.collect(), is_closed, matrices, faces }
    }

    pub(crate) fn count(&self) -> usize {
        self.matrices.len()
    }

    pub(crate) fn then(&self, first: usize, next: usize) -> usize {
        self.products[first][next]
    }

    /// Nothing, `rotation`, twice that, and so on until they come back.
    pub(crate) fn powers(&self, rotation: usize) -> Vec<usize> {
        let next = |&done: &usize| Some(self.then(done, rotation)).filter(|&it| it != 0);
        std::iter::successors(Some(0), next).collect()
    }

    /// All that `rotations` make, each with one of the shortest ways: places in that list.
    pub(crate) fn generated(&self, rotations: &[usize]) -> Vec<Option<Vec<usize>>> {
        let (mut ways, mut found, mut next) = (vec![None; self.count()], vec![0], 0);
        ways[0] = Some(Vec::new());
        while let Some(&from) = found.get(next) {
            for (nth, to) in rotations.iter().map(|&it| self.then(from, it)).enumerate() {
                if ways[to].is_none() {
                    ways[to] =
                        ways[from].as_ref().map(|way: &Vec<usize>| [way, &[nth][..]].concat());
                    found.push(to);
                }
            }
            next += 1;
        }
        ways
    }

    /// The least clockwise rotation about the unit `axis`, unless there is none.
    pub(crate) fn least_about(&self, axis: DVec3) -> Option<usize> {
        let about =
            (1..self.count()).filter(|&it| (self.matrices[it] * axis).abs_diff_eq(axis, SAME));
        self.least_of(about, axis)
    }

    pub(super) fn least_of(
        &self,
        about: impl Iterator<Item = usize>,
        axis: DVec3,
    ) -> Option<usize> {
        let across = axis.any_orthonormal_vector();
        about.min_by_key(|&it| coarsely(clockwise(axis, across, self.matrices[it] * across)))
    }
}
