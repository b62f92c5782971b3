//! The distances of a phase on two of its coordinates, a byte each.

use itertools::Itertools;
use puzzengine_model::{Control, Stop};
use puzzengine_search::engines::Puller;
use puzzengine_search::space::matrix::{Links, MAX_WIDTH, Shape};
use puzzengine_search::store::Words;

use super::coordinate::Coordinate;

/// With fewer rows or columns, the matrix's bands would be mostly empty.
const LEAST_ROWS: usize = 32;
const LEAST_COLUMNS: usize = 12;
/// It stands for all greater distances too.
const FAR: u8 = 200;

pub(super) struct Table {
    /// The numbers of the coordinates.
    pub rows: usize,
    pub columns: usize,
    pub width: usize,
    words: Words,
}

impl Table {
    /// `costs` are those of the turns.
    pub(super) fn new(
        coordinates: &[Coordinate],
        mut pair: [usize; 2],
        costs: &[usize],
        control: &Control,
    ) -> Result<Self, Stop> {
        pair.sort_by_key(|&it| std::cmp::Reverse(coordinates[it].len()));
        let [larger, smaller] = pair.map(|it| coordinates[it].len());
        if larger <= MAX_WIDTH && (256..Shape::stride(smaller) * 48).contains(&smaller) {
            pair.reverse();
        }
        let sides = pair.map(|it| &coordinates[it]);
        let entries = larger * smaller;
        let mut words = Words::zeroed(entries.div_ceil(8)).ok_or(Stop::OutOfMemory)?;
        let distances = &mut bytemuck::cast_slice_mut(&mut words)[..entries];
        distances.fill(FAR);
        match larger >= LEAST_ROWS && (LEAST_COLUMNS..=MAX_WIDTH).contains(&smaller) {
            true => fill_by_matrix(distances, sides, costs, control)?,
            false => fill_plainly(distances, sides, costs, control)?,
        }
        Ok(Self { rows: pair[0], columns: pair[1], width: sides[1].len(), words })
    }

    #[inline(always)]
    pub(super) fn distances(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }
}

/// Gives each level to `find`, until as many in a row are empty as the dearest turn costs.
fn each_level(costs: &[usize], mut find: impl FnMut(u8) -> Result<bool, Stop>) -> Result<(), Stop> {
    let (dearest, mut last) = (costs.iter().copied().max().unwrap_or(0), 0);
    for level in 0..FAR {
        if find(level)? {
            last = level;
        } else if usize::from(level - last) >= dearest {
            break;
        }
    }
    Ok(())
}

pub(super) fn fill_plainly(
    distances: &mut [u8],
    [rows, columns]: [&Coordinate; 2],
    costs: &[usize],
    control: &Control,
) -> Result<(), Stop> {
    let (width, turns) = (columns.len(), costs.len());
    // A turn's inverse may cost more, so each cell pulls from those that its turns lead to.
    let mut open = (0..distances.len() as u32).collect_vec();
    each_level(costs, |level| {
        control.go_on()?;
        let before = open.len();
        open.retain(|&cell| {
            let (row, column) = (cell as usize / width, cell as usize % width);
            let mut images =
                rows.moves[row * turns..].iter().zip(&columns.moves[column * turns..]).zip(costs);
            let is_found = match level {
                0 => rows.is_goal[row] && columns.is_goal[column],
                _ => images.any(|((&row, &column), &cost)| {
                    let distance = distances[row as usize * width + column as usize];
                    usize::from(distance) + cost == usize::from(level)
                }),
            };
            if is_found {
                distances[cell as usize] = level;
            }
            !is_found
        });
        Ok(open.len() < before)
    })
}

pub(super) fn fill_by_matrix(
    distances: &mut [u8],
    [rows, columns]: [&Coordinate; 2],
    costs: &[usize],
    control: &Control,
) -> Result<(), Stop> {
    let (width, turns) = (columns.len(), costs.len());
    let map = |turn| columns.moves.iter().skip(turn).step_by(turns).map(|&it| it as u16).collect();
    let (puller, stride) =
        (Puller::new(width, (0..turns).map(map).collect()), Shape::stride(width));
    let mut links = Links::new(rows.len(), turns).ok_or(Stop::OutOfMemory)?;
    for ((link, &source), turn) in
        links.all_mut().iter_mut().zip(&rows.moves).zip((0..turns).cycle())
    {
        *link = puller.link(source, turn);
    }
    let by_cost = (0..turns).into_group_map_by(|&turn| costs[turn]);
    let (dearest, mut missing) = (by_cost.keys().copied().max().unwrap_or(1), distances.len());
    // The cells within each of the last levels, the newest first.
    let mut planes = std::collections::VecDeque::from([vec![0u64; rows.len() * stride]]);
    each_level(costs, |level| {
        if missing == 0 {
            return Ok(false);
        }
        let mut next = planes[0].clone();
        if level == 0 {
            let goals = |it: &Coordinate| it.is_goal.iter().positions(|&it| it).collect_vec();
            for (row, column) in goals(rows).into_iter().cartesian_product(goals(columns)) {
                next[row * stride + column / 64] |= 1 << (column % 64);
            }
        }
        for (&cost, followed) in by_cost.iter().filter(|it| *it.0 <= usize::from(level)) {
            puller.pull((&links, followed), (&planes[cost - 1], stride), &mut next, control)?;
        }
        let before = missing;
        let both = next.chunks_exact(stride).zip(planes[0].chunks_exact(stride));
        for ((now, earlier), row) in both.zip(distances.chunks_exact_mut(width)) {
            for ((now, earlier), cells) in now.iter().zip(earlier).zip(row.chunks_mut(64)) {
                let mut new = now & !earlier;
                missing -= new.count_ones() as usize;
                while new != 0 {
                    cells[new.trailing_zeros() as usize] = level;
                    new &= new - 1;
                }
            }
        }
        planes.push_front(next);
        planes.truncate(dearest);
        Ok(missing < before)
    })
}
