//! Linear algebra modulo a prime power, where not every number can be divided by.

use num_bigint::BigUint;
use puzzengine_model::lean::LeanSort;

use super::modular::{add_multiple, divide, normalizer, order, scaled};

/// All sums of some vectors, kept in Howell form: each member that starts with `n` zeros is a sum
/// of rows that start with `n` zeros.
#[derive(Clone, Debug)]
pub(super) struct Span {
    modulus: u64,
    /// For each column, the row that starts there. Its first entry divides the modulus.
    rows: Vec<Option<Vec<u32>>>,
    work: usize,
}

impl Span {
    pub(super) fn new(modulus: u64, width: usize) -> Self {
        Self { modulus, rows: vec![None; width], work: 0 }
    }

    pub(super) fn of(
        modulus: u64,
        width: usize,
        vectors: impl IntoIterator<Item = Vec<u32>>,
    ) -> Self {
        let mut span = Self::new(modulus, width);
        for vector in vectors {
            span.insert(vector);
        }
        span
    }

    /// Adds `vector`, and tells whether the span grew.
    pub(super) fn insert(&mut self, vector: Vec<u32>) -> bool {
        let mut grew = false;
        let mut pending = vec![vector];
        while let Some(mut vector) = pending.pop() {
            let (stuck, work) = self.sift(&mut vector);
            self.work += work;
            if let Some(column) = stuck {
                let unit = normalizer(vector[column].into(), self.modulus);
                let row = scaled(&vector, unit, self.modulus);
                if row[column] > 1 {
                    pending.push(scaled(&row, self.modulus / u64::from(row[column]), self.modulus));
                }
                pending.extend(self.rows[column].replace(row));
                grew = true;
            }
        }
        grew
    }

    pub(super) fn contains(&self, mut vector: Vec<u32>) -> bool {
        self.sift(&mut vector).0.is_none()
    }

    /// Clears `vector` from the left. Gives the first column that stays, and the work done.
    fn sift(&self, vector: &mut [u32]) -> (Option<usize>, usize) {
        let mut work = vector.len();
        for column in 0..vector.len() {
            match (vector[column], &self.rows[column]) {
                (0, _) => {}
                (entry, Some(row)) if entry.is_multiple_of(row[column]) => {
                    let factor = self.modulus - u64::from(entry / row[column]);
                    add_multiple(&mut vector[column..], &row[column..], factor, self.modulus);
                    work += vector.len() - column;
                }
                _ => return (Some(column), work),
            }
        }
        (None, work)
    }

    /// The steps that insertions took since the last call.
    pub(super) fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    pub(super) fn modulus(&self) -> u64 {
        self.modulus
    }

    pub(super) fn width(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &Vec<u32>> {
        self.rows.iter().flatten()
    }

    /// The row that starts in `column`.
    pub(super) fn row(&self, column: usize) -> Option<&Vec<u32>> {
        self.rows[column].as_ref()
    }

    /// How many values the members that are zero before `column` have there.
    pub(super) fn choices(&self, column: usize) -> u64 {
        self.row(column).map_or(1, |row| self.modulus / u64::from(row[column]))
    }

    /// The number of members.
    pub(super) fn size(&self) -> BigUint {
        (0..self.width()).map(|column| self.choices(column)).product()
    }

    /// Makes each row as small as the later rows allow, which leaves one form for each span.
    fn reduced(mut self) -> Self {
        for column in 0..self.width() {
            let (earlier, rest) = self.rows.split_at_mut(column);
            let Some(row) = &rest[0] else { continue };
            for other in earlier.iter_mut().flatten().filter(|other| other[column] >= row[column]) {
                let factor = self.modulus - u64::from(other[column] / row[column]);
                add_multiple(&mut other[column..], &row[column..], factor, self.modulus);
            }
        }
        self
    }

    /// The members that a linear map sends to zero, given the image of each of `rows()`.
    pub(super) fn kernel(&self, images: Vec<Vec<u32>>) -> Self {
        let skip = images.first().map_or(0, Vec::len);
        // From the last row back, each new row starts left of all the earlier ones, and stays
        // sparse.
        let joined = images.into_iter().rev().zip(self.rows.iter().rev().flatten()).map(
            |(mut image, row)| {
                image.extend(row);
                image
            },
        );
        let both = Self::of(self.modulus, skip + self.width(), joined);
        let rows = both.rows.into_iter().skip(skip).map(|row| Some(row?.split_off(skip)));
        Self { modulus: self.modulus, rows: rows.collect(), work: 0 }.reduced()
    }

    /// The vectors whose dot product with every member is zero.
    pub(super) fn null_space(&self) -> Self {
        let width = self.width();
        let unit = |one| Some((0..width).map(|column| u32::from(column == one)).collect());
        let all = Self { modulus: self.modulus, rows: (0..width).map(unit).collect(), work: 0 };
        all.kernel((0..width).map(|column| self.rows().map(|row| row[column]).collect()).collect())
    }

    /// As few vectors as can span this, those of least `cost` first. By Nakayama's lemma they are
    /// a basis modulo `prime` times the span.
    pub(super) fn generators<C: Ord>(
        &self,
        prime: u64,
        cost: impl Fn(&[u32]) -> C,
    ) -> Vec<Vec<u32>> {
        let mut rows: Vec<Vec<u32>> = self.rows().cloned().collect();
        rows.lean_sort_by_key(|row| (std::cmp::Reverse(order(row, self.modulus)), cost(row)));
        let multiples = rows.iter().map(|row| scaled(row, prime, self.modulus));
        let mut reached = Self::of(self.modulus, self.width(), multiples);
        rows.retain(|row| reached.insert(row.clone()));
        rows.lean_sort_by_key(|row| cost(row));
        rows
    }
}

/// Shortens generators by adding multiples of one to another, which keeps their span.
pub(super) fn thin_out(rows: &mut [Vec<u32>], modulus: u64) {
    const MAX_WORK: usize = 1 << 24;
    let length = |row: &[u32]| row.iter().filter(|&&entry| entry != 0).count();
    let round = rows.len() * rows.len() * rows.first().map_or(0, Vec::len);
    for _ in 0..MAX_WORK / round.max(1) {
        let mut changed = false;
        for (target, source) in itertools::iproduct!(0..rows.len(), 0..rows.len()) {
            let mut shared =
                rows[target].iter().zip(&rows[source]).filter(|it| *it.0 != 0 && *it.1 != 0);
            let canceling = shared
                .find_map(|(&to, &from)| divide(modulus - u64::from(to), from.into(), modulus));
            let Some(factor) = canceling.filter(|_| target != source) else { continue };
            let mut sum = rows[target].clone();
            add_multiple(&mut sum, &rows[source], factor, modulus);
            if length(&sum) < length(&rows[target]) {
                rows[target] = sum;
                changed = true;
            }
        }
        if !changed {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn spans_and_null_spaces_agree_with_enumeration() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for (prime, modulus) in [(2, 2), (2, 4), (2, 8), (3, 9), (5, 5)].repeat(40) {
            let entry = |rng: &mut fastrand::Rng| rng.u32(..modulus) * rng.u32(1..=prime) % modulus;
            let given: Vec<Vec<u32>> =
                (0..rng.usize(..4)).map(|_| (0..3).map(|_| entry(rng)).collect()).collect();
            let dot = |a: &[u32], b: &[u32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<u32>();
            let span = Span::of(modulus.into(), 3, given.clone());
            let null = span.null_space();
            let mut members = 0u32;
            for vector in (0..3).map(|_| 0..modulus).multi_cartesian_product() {
                let expected = given.iter().all(|row| dot(row, &vector) % modulus == 0);
                members += u32::from(expected);
                assert_eq!(null.contains(vector), expected);
            }
            assert_eq!(null.size(), members.into());
            assert_eq!(span.size(), (modulus.pow(3) / members).into());
            let few = span.generators(prime.into(), |_| ());
            assert!(few.len() <= given.len());
            assert_eq!(Span::of(modulus.into(), 3, few).size(), span.size());
        }
    }
}
