//! Blocks: sets of slots whose pieces stay together.

use puzzengine_model::lean::LeanSort;
use puzzengine_model::{Slot, Transformation};

/// Ever coarser block systems of the transitive group of `moves` on `size` slots, each as the
/// number of every slot's block. The first has the smallest blocks there are; none is trivial.
pub(crate) fn block_systems(size: usize, moves: &[Transformation]) -> Vec<Vec<usize>> {
    let mut systems: Vec<Vec<usize>> = Vec::new();
    let images = |each: &Transformation| -> Vec<usize> {
        (0..size).map(|slot| each.arrival(Slot::new(slot)).slot.index()).collect()
    };
    let mut moves: Vec<Vec<usize>> = moves.iter().map(images).collect();
    let mut points = size;
    while let Some((block_of, block_size)) = smallest_blocks(points, &moves) {
        points /= block_size;
        for images in &mut moves {
            let mut on_blocks = vec![0; points];
            for (from, &to) in images.iter().enumerate() {
                on_blocks[block_of[from]] = block_of[to];
            }
            *images = on_blocks;
        }
        systems.push(match systems.last() {
            Some(finer) => finer.iter().map(|&block| block_of[block]).collect(),
            None => block_of,
        });
    }
    systems
}

/// The block of each point, numbered by first point, and the size of a block.
fn smallest_blocks(points: usize, moves: &[Vec<usize>]) -> Option<(Vec<usize>, usize)> {
    let least = (2..points).find(|&size| points.is_multiple_of(size))?;
    let mut best = None;
    let mut max_size = points / least;
    for partner in 1..points {
        if max_size < least {
            break;
        }
        if let Some((roots, size)) = blocks_joining(points, moves, partner, max_size) {
            max_size = size - 1;
            best = Some((roots, size));
        }
    }
    let (mut blocks, size) = best?;
    let (mut numbers, mut count) = (vec![None; points], 0);
    for block in &mut blocks {
        *block = *numbers[*block].get_or_insert_with(|| {
            count += 1;
            count - 1
        });
    }
    Some((blocks, size))
}

/// The finest blocks that hold both 0 and `partner`, by Atkinson's algorithm, unless they are
/// larger than `max_size`: a point that stands for each point's block, and the size of a block.
fn blocks_joining(
    points: usize,
    moves: &[Vec<usize>],
    partner: usize,
    max_size: usize,
) -> Option<(Vec<usize>, usize)> {
    let mut parents: Vec<usize> = (0..points).collect();
    let mut sizes = vec![1; points];
    let root = |parents: &[usize], mut point: usize| {
        while parents[point] != point {
            point = parents[point];
        }
        point
    };
    let mut open = vec![(0, partner)];
    while let Some((one, other)) = open.pop() {
        let mut pair = [root(&parents, one), root(&parents, other)];
        if pair[0] != pair[1] {
            pair.lean_sort_by_key(|&point| sizes[point]);
            parents[pair[0]] = pair[1];
            sizes[pair[1]] += sizes[pair[0]];
            if sizes[pair[1]] > max_size {
                return None;
            }
            open.extend(moves.iter().map(|images| (images[one], images[other])));
        }
    }
    Some(((0..points).map(|point| root(&parents, point)).collect(), sizes[root(&parents, 0)]))
}
