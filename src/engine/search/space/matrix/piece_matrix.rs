//! Builds the matrix of a piece split.
//!
//! A link is a term, then a symmetry, then a recoloring: the last two bring the row that the term
//! leads to back among those that are kept. Its column map is the product of the three.

use std::sync::atomic::{AtomicU32, Ordering};

use itertools::Itertools;
use puzzengine_group::Group;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Piece, Position, Slot, Stop, Transformation};
use rayon::prelude::*;

use super::classes::{ClassChange, Classes, FxIndexSet, solved_class};
use super::rows::{FINDING_LINK_BYTES, FINDING_ROW_BYTES, Reducer, Rows};
use super::view::recolored;
use super::{
    Cell, ColumnMap, ColumnMaps, Links, MapId, Matrix, NoMatrix, Numbering, Row, Shape, Views,
    distinct_terms, likeness,
};
use crate::keys::{KeyMap, KeySet};
use crate::space::{Symmetries, Symmetry};

/// The links of so many rows are put in their new places together.
const BATCH_ROWS: usize = 64;
/// What a product of reorderings takes in the list of them.
const PRODUCT_BYTES: u64 = 80;

impl<'a> Matrix<'a> {
    /// The matrix of `views`. By `group`, rows have `row_values` values, each with `width` columns.
    pub fn of_pieces(
        views: Views<'a>,
        metrics: &[Vec<Transformation>],
        group: &Group,
        symmetries: &'a Symmetries,
        [row_values, width]: [usize; 2],
        control: &Control,
    ) -> Result<Self, NoMatrix> {
        let symmetries = views.symmetries(symmetries);
        let (terms, metric_links) = distinct_terms(metrics);
        let reducer = Reducer::new(&views, &symmetries);
        let (rows, first_class) = rayon::join(
            || Rows::find(&reducer, &terms, row_values, control),
            || solved_class(&views, group, width),
        );
        let mut rows = rows?;
        let recolorings = reducer.into_recolorings(&mut rows);
        let count = rows.keys.len();
        let control = &control.less(
            rows.keys.bytes()
                + count as u64 * (FINDING_ROW_BYTES + FINDING_LINK_BYTES * terms.len() as u64),
        );

        let columns = &views.columns;
        let mut operations: Vec<KeyMap> =
            terms.iter().map(|term| columns.packing.moving(term)).collect();
        operations.extend(
            symmetries
                .iter()
                .map(|&each| columns.following(move |slot, piece| each.image(slot, piece))),
        );
        operations.extend(recolorings.iter().map(|kinds| {
            columns.following(move |slot, piece| {
                (slot, Piece { kind: kinds[piece.kind.index()], ..piece })
            })
        }));
        let classes = Classes::find(first_class?, &operations, control)?;
        drop(operations);

        let routes = Routes {
            classes: &classes,
            terms: terms.len(),
            symmetries: symmetries.len(),
            recolorings: recolorings.len(),
        };
        let mut class_of = vec![0u32; count];
        for (row, &(parent, term)) in (1..).zip(&rows.found_by) {
            let label = rows.links.of(parent)[term as usize].map;
            class_of[row] =
                routes.end(routes.number(class_of[parent as usize], term as usize, label)) as u32;
        }
        let (maps, map_of_route) = routes.maps(&rows, &class_of, &control.less(classes.bytes()))?;

        let found_as = band_order(&rows, &class_of, classes.len());
        let mut row_of = vec![0; count];
        (0..).zip(&found_as).for_each(|(row, &found)| row_of[found as usize] = row);
        let mut links =
            Links::new(count, terms.len()).ok_or(NoMatrix::Stopped(Stop::OutOfMemory))?;
        let mut link_symmetries = vec![0; count * terms.len()];
        let batches = (
            links.all_mut().par_chunks_mut(BATCH_ROWS * terms.len()),
            link_symmetries.par_chunks_mut(BATCH_ROWS * terms.len()),
            found_as.par_chunks(BATCH_ROWS),
        );
        batches.into_par_iter().with_min_len(16).for_each(|(links, symmetry, found_as)| {
            // Short loops let their cache misses overlap.
            for (links, &found) in links.chunks_exact_mut(terms.len()).zip(found_as) {
                links.copy_from_slice(rows.links.of(found));
            }
            links.iter_mut().for_each(|link| link.source = row_of[link.source as usize]);
            if symmetries.len() > 1 {
                for (symmetry, link) in symmetry.iter_mut().zip(&*links) {
                    *symmetry = (link.map.0 % symmetries.len() as u32) as u8;
                }
            }
            for (links, &found) in links.chunks_exact_mut(terms.len()).zip(found_as) {
                for (term, link) in links.iter_mut().enumerate() {
                    link.map =
                        map_of_route[routes.number(class_of[found as usize], term, link.map)];
                }
            }
        });

        Ok(Self {
            shape: Shape::uniform(count, width),
            weights: found_as.iter().map(|&found| rows.weights[found as usize]).collect(),
            links,
            metric_links,
            maps,
            symmetries: symmetries.clone(),
            link_symmetries: Some(link_symmetries),
            exact: true,
            numbering: Box::new(PieceNumbering {
                views,
                symmetries,
                rows: rows.keys,
                classes,
                class_of,
                found_as,
                row_of,
            }),
        })
    }
}

/// The rows, so ordered that a band needs few column maps.
fn band_order(rows: &Rows, class_of: &[u32], classes: usize) -> Vec<Row> {
    let key = |(row, &class): (usize, &u32)| {
        let labels = rows.links.of(row as Row).iter().map(|link| link.map.0);
        (likeness(class as usize, classes, labels), row as Row)
    };
    let mut order: Vec<(u64, Row)> =
        class_of.par_iter().with_min_len(1024).enumerate().map(key).collect();
    order.par_sort_unstable();
    order.into_iter().map(|(_, row)| row).collect()
}

/// Numbers each (class, term, recoloring, symmetry): all that a link's column map depends on.
struct Routes<'c> {
    classes: &'c Classes,
    terms: usize,
    symmetries: usize,
    recolorings: usize,
}

impl Routes<'_> {
    fn labels(&self) -> usize {
        self.symmetries * self.recolorings.max(1)
    }

    fn number(&self, class: u32, term: usize, label: MapId) -> usize {
        (class as usize * self.terms + term) * self.labels() + label.index()
    }

    fn steps(&self, route: usize) -> impl Iterator<Item = ClassChange> {
        let (start, label) = (route / self.labels(), route % self.labels());
        let recoloring = (self.recolorings > 0)
            .then_some(self.terms + self.symmetries + label / self.symmetries);
        let symmetry = Some(label % self.symmetries)
            .filter(|&index| index > 0)
            .map(|index| self.terms + index);
        let operations = [Some(start % self.terms), symmetry, recoloring].into_iter().flatten();
        operations.scan(start / self.terms, |class, operation| {
            let step = self.classes.step(*class, operation);
            *class = step.class;
            Some(step)
        })
    }

    fn end(&self, route: usize) -> usize {
        self.steps(route).last().map_or(0, |step| step.class)
    }

    /// The maps of the routes that some link takes. That every link arrives in its source's class
    /// proves that the first class was a whole orbit.
    fn maps(
        &self,
        rows: &Rows,
        class_of: &[u32],
        control: &Control,
    ) -> Result<(ColumnMaps, Vec<MapId>), NoMatrix> {
        const UNUSED: u32 = u32::MAX;
        let count = self.classes.len() * self.terms * self.labels();
        control.hold(16 * count as u64)?;
        let control = &control.less(16 * count as u64);
        let ends: Vec<AtomicU32> = (0..count).map(|_| AtomicU32::new(UNUSED)).collect();
        let arrives = class_of.par_iter().with_min_len(1024).enumerate().all(|(row, &class)| {
            rows.links.of(row as Row).iter().enumerate().all(|(term, link)| {
                let route = self.number(class, term, link.map);
                if ends[route].load(Ordering::Relaxed) == UNUSED {
                    ends[route].store(self.end(route) as u32, Ordering::Relaxed);
                }
                self.classes.len() == 1
                    || ends[route].load(Ordering::Relaxed) == class_of[link.source as usize]
            })
        });
        if !arrives {
            return Err(NoMatrix::Miscounted);
        }
        let mut products: FxIndexSet<Vec<usize>> = FxIndexSet::default();
        let product_of = |(route, end): (usize, AtomicU32)| {
            let reorderings = || self.steps(route).map(|step| step.reordering).collect();
            (end.into_inner() != UNUSED).then(|| products.insert_full(reorderings()).0 as u32)
        };
        let product_of_route = ends.into_iter().enumerate().map(product_of).collect_vec();
        let (width, products) = (self.classes.width(), products.into_iter().collect_vec());
        let (mut maps, mut ids) = (ColumnMaps::new(), Vec::new());
        for batch in products.chunks((1 << 19) / width) {
            let map =
                |product: &Vec<usize>| ColumnMap::new(self.classes.destinations(product), width);
            ids.extend(maps.add(par_map(batch, map)));
            control.hold(maps.bytes() + PRODUCT_BYTES * products.len() as u64)?;
        }
        let map_of_route = product_of_route
            .into_iter()
            .map(|product| product.map_or(MapId::NONE, |product| ids[product as usize]))
            .collect();
        Ok((maps, map_of_route))
    }
}

struct PieceNumbering<'a> {
    views: Views<'a>,
    symmetries: Vec<&'a Symmetry>,
    /// In the order in which they were found, as is `class_of`.
    rows: KeySet,
    class_of: Vec<u32>,
    classes: Classes,
    found_as: Vec<u32>,
    row_of: Vec<Row>,
}

impl Numbering for PieceNumbering<'_> {
    fn cell(&self, position: &Position) -> Option<Cell> {
        let Views { rows, columns, .. } = &self.views;
        let mut key = vec![0; rows.packing.words()];
        self.symmetries.iter().find_map(|symmetry| {
            if rows.coloring.interchangeable.is_empty() {
                rows.key_of_image(position, symmetry, &mut key);
                self.rows.find(&key)?;
            }
            let image = symmetry.apply(position);
            let recoloring = self.views.recoloring(&rows.project(&image));
            let image = recolored(image, &recoloring);
            let found = self.rows.find(&rows.key(&image))? as usize;
            let column =
                self.classes.column(self.class_of[found] as usize, &columns.key(&image))?;
            Some(Cell { row: self.row_of[found], column })
        })
    }

    fn piece(&self, cell: Cell, slot: Slot) -> Piece {
        let found = self.found_as[cell.row as usize] as usize;
        let column = self.classes.key(self.class_of[found] as usize, cell.column.into());
        let Views { rows, columns, .. } = &self.views;
        self.views.join(
            rows.packing.piece(self.rows.get(found), slot),
            columns.packing.piece(column, slot),
        )
    }

    fn row_piece(&self, row: Row, slot: Slot) -> Option<Piece> {
        let key = self.rows.get(self.found_as[row as usize] as usize);
        self.views.whole(self.views.rows.packing.piece(key, slot))
    }

    fn bytes(&self) -> u64 {
        self.rows.bytes() + self.classes.bytes() + 12 * self.rows.len() as u64
    }
}
