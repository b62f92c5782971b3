//! The two passes in which the powers of a move share their [unions](super::unions), in memory.

use itertools::Itertools;
use puzzengine_model::{Stop, Transformation};

use super::dense::{Pass, Sources};
use super::record::Tally;
use super::stages::{LinkTable, Stage, run_stages};
use super::unions::Unions;
use crate::space::matrix::{Link, Matrix, Row, Shape};
use crate::store::{SharedWords, Words};

/// The bytes of a row while its stages are made: for each family, for each other link, and for
/// itself.
const FAMILY_BYTES: usize = 28;
const LINK_BYTES: usize = 20;
const ROW_BYTES: usize = 50;

/// The two passes.
pub(super) struct SharedCycles {
    union_shape: Shape,
    /// Unions are numbered in this stage's order, after the matrix's rows.
    forming: Stage,
    unions: Words,
    handing_back: Vec<Stage>,
}

impl SharedCycles {
    /// `None` if sharing would not pay, or would take more than `room` bytes.
    pub(super) fn new(
        matrix: &Matrix,
        metric: usize,
        terms: &[Transformation],
        room: u64,
    ) -> Option<Self> {
        let rows = matrix.shape.rows();
        let unions = Unions::find(matrix, metric, terms, |unions| {
            let row_bytes = (rows
                * (FAMILY_BYTES * unions.families() + LINK_BYTES * unions.alone.len() + ROW_BYTES))
                as u64;
            let union_bytes =
                8 * Shape::stride(matrix.shape.max_width()) + 8 * unions.longest() + 32;
            Some(room.checked_sub(row_bytes)? / union_bytes as u64)
        })?;
        let (longest, per_row) = (unions.longest(), unions.families() + unions.alone.len());
        let link = |union: Row, link: usize| unions.forming(union, link);
        let maps = matrix.maps.len();
        let forming = LinkTable { rows: unions.len(), per_row: longest, maps, link }
            .stage(&(0..longest).collect_vec())?;
        let mut union_row = vec![0; unions.len()];
        (rows as Row..)
            .zip(&*forming.order)
            .for_each(|(row, &union)| union_row[union as usize] = row);
        let link = |row: Row, link: usize| match link.checked_sub(unions.families()) {
            Some(other) => matrix.links.of(row)[unions.alone[other]],
            None => {
                let Link { source, map } = unions.handed(row, link);
                Link { source: union_row[source as usize], map }
            }
        };
        let table = LinkTable { rows, per_row, maps, link };
        let together = table.stage(&(0..per_row).collect_vec())?;
        let handing_back =
            table.separate_stages(|place| together.order[place]).unwrap_or_else(|| vec![together]);
        let union_shape = Shape::uniform(unions.len(), matrix.shape.max_width());
        Some(Self {
            unions: Words::filled_in(union_shape.plane_words())?,
            union_shape,
            forming,
            handing_back,
        })
    }

    /// Does the work of `plain`, in passes that are each given to `run`.
    pub(super) fn run(
        &mut self,
        plain: Pass,
        run: &mut impl FnMut(Pass) -> Result<Tally, Stop>,
    ) -> Result<Tally, Stop> {
        let result = &SharedWords::new(&mut self.unions);
        run(Pass {
            shape: &self.union_shape,
            result,
            recorder: None,
            ..self.forming.in_place_of(plain)
        })?;
        run_stages(
            &self.handing_back,
            Pass { sources: Sources { more: &self.unions, ..plain.sources }, ..plain },
            run,
        )
    }

    /// About how many pulls a row takes.
    pub(super) fn pulls(&self) -> usize {
        self.handing_back.iter().map(|stage| 2 * stage.links.per_row() + 1).sum()
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&*self.unions) as u64
            + self.handing_back.iter().chain([&self.forming]).map(Stage::bytes).sum::<u64>()
    }
}
