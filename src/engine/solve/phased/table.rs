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
pub(super) const FAR: u8 = 200;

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
    let neighbours = |cell: usize| {
        let (row, column) = (cell / width * turns, cell % width * turns);
        let images = rows.moves[row..row + turns].iter().zip(&columns.moves[column..]);
        images.map(|(&row, &column)| row as usize * width + column as usize)
    };
    let is_goal = |cell: &usize| {
        rows.is_goal((cell / width) as u32) && columns.is_goal((cell % width) as u32)
    };
    let mut newest = (0..distances.len()).filter(is_goal).count();
    (0..distances.len()).filter(is_goal).for_each(|cell| distances[cell] = 0);
    // Every turn has an inverse. While the newest cells are few and that costs the same, they push.
    let (mut missing, are_even) = (distances.len() - newest, costs.iter().all(|&it| it == 1));
    each_level(costs, |level| {
        control.go_on()?;
        if level == 0 || missing == 0 {
            return Ok(level == 0);
        }
        let (before, pushes) = (missing, are_even && newest < missing);
        for cell in 0..distances.len() {
            if pushes && distances[cell] == level - 1 {
                for next in neighbours(cell) {
                    missing -= usize::from(distances[next] == FAR);
                    distances[next] = distances[next].min(level);
                }
            } else if !pushes && distances[cell] == FAR {
                let is_nearer = |(next, &cost): (usize, &usize)| {
                    usize::from(distances[next]) + cost == usize::from(level)
                };
                if neighbours(cell).zip(costs).any(is_nearer) {
                    (distances[cell], missing) = (level, missing - 1);
                }
            }
        }
        newest = before - missing;
        Ok(newest > 0)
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
            let goals = |it: &Coordinate| {
                (0..it.len() as u32).positions(|value| it.is_goal(value)).collect_vec()
            };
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
