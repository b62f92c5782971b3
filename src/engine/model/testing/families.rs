//! Seeded groups and colorings with the structure that the fast paths recognise, and near misses.

use fastrand::Rng;
use itertools::Itertools;

use crate::{Arrival, Coloring, Kind, Piece, Position, Slot, Transformation, Twists};

/// A permutation for each generator.
pub type Permutations = Vec<Vec<usize>>;

pub fn shuffled(rng: &mut Rng, size: usize) -> Vec<usize> {
    let mut images = (0..size).collect_vec();
    rng.shuffle(&mut images);
    images
}

/// A random permutation that keeps nested blocks. `sizes` says how many parts each block has.
pub fn wreath(rng: &mut Rng, sizes: &[usize]) -> Vec<usize> {
    let Some((&blocks, inner)) = sizes.split_first() else { return vec![0] };
    let size: usize = inner.iter().product();
    let targets = shuffled(rng, blocks).into_iter();
    targets.flat_map(|to| wreath(rng, inner).into_iter().map(move |at| to * size + at)).collect()
}

pub fn untwisted(images: &[usize]) -> Transformation {
    let arrivals = images.iter().map(|&to| Arrival { slot: Slot::new(to), twist: 0 });
    Transformation::new(&vec![1; images.len()].into(), arrivals.collect())
}

/// What another orbit might do while the first does `first`.
fn companion(rng: &mut Rng, first: &Permutations) -> Permutations {
    let size = first[0].len();
    let mut each = |make: &mut dyn FnMut(&mut Rng, &[usize]) -> Vec<usize>| {
        let rng = &mut rng.fork();
        first.iter().map(|images| make(rng, images)).collect_vec()
    };
    let pairs = (0..size).tuple_combinations().collect_vec();
    let pair = |a: usize, b: usize| pairs.binary_search(&(a.min(b), a.max(b))).unwrap();
    let mut choices = vec![
        first.clone(),
        first.clone(),
        each(&mut |rng, _| shuffled(rng, size)),
        each(&mut |rng, _| shuffled(rng, 9)),
        each(&mut |rng, _| shuffled(rng, 3)),
        each(&mut |rng, _| wreath(rng, &[2, 8])),
        each(&mut |_, _| vec![0, 1]),
        // Two blocks that always do the same, so that neither is free.
        each(&mut |rng, images| {
            shuffled(rng, 2).iter().cartesian_product(images).map(|(b, to)| b * size + to).collect()
        }),
    ];
    if size == 8 {
        choices.push(each(&mut |_, to| pairs.iter().map(|&(a, b)| pair(to[a], to[b])).collect()));
    }
    choices.swap_remove(rng.usize(..choices.len()))
}

/// Two or three generators on up to three orbits, which are often giants, in lockstep or in blocks,
/// with twists that are free, sum to zero, are all alike, or are tied to the slots.
pub fn structured_group(rng: &mut Rng) -> (Twists, Vec<Transformation>) {
    let shape =
        [&[8][..], &[8], &[9], &[10], &[2, 8], &[3, 8], &[4, 2], &[2, 2, 3]][rng.usize(..8)];
    let first: Permutations = (0..rng.usize(2..=3)).map(|_| wreath(rng, shape)).collect();
    let mut orbits = (0..rng.usize(..3)).map(|_| companion(rng, &first)).collect_vec();
    orbits.insert(rng.usize(..=orbits.len()), first);

    let (mut twists, mut moves) = (Vec::new(), vec![Vec::new(); orbits[0].len()]);
    for orbit in orbits {
        let (start, size) = (twists.len(), orbit[0].len());
        let count = [1, 1, 2, 3, 4, 6, 12][rng.usize(..7)];
        let (step, sums_to_zero, is_shared) =
            ([1, 1, 2, 3, 12][rng.usize(..5)], rng.bool(), rng.u8(..4) == 0);
        let (names, offsets) =
            (shuffled(rng, size), (0..size).map(|_| rng.u32(..count)).collect_vec());
        twists.resize(start + size, count);
        for (arrivals, images) in moves.iter_mut().zip(orbit) {
            let mut gains = (0..size).map(|_| step * rng.u32(..count)).collect_vec();
            if sums_to_zero {
                gains[0] = (count - 1) * gains[1..].iter().sum::<u32>();
            }
            let shared = if is_shared { rng.u32(..count) } else { 0 };
            let arrival = |from: usize| Arrival {
                slot: Slot::new(start + names[images[from]]),
                twist: (gains[from] + shared + offsets[images[from]] + count - offsets[from])
                    % count,
            };
            arrivals.extend((0..size).sorted_by_key(|&from| names[from]).map(arrival));
        }
    }
    let twists: Twists = twists.into();
    let moves = moves.into_iter().map(|arrivals| Transformation::new(&twists, arrivals)).collect();
    (twists, moves)
}

/// A coloring with twists shown modulo divisors and not 0 when solved, and often with
/// interchangeable colors. All but about `marked` pieces are blank.
pub fn random_coloring(rng: &mut Rng, twists: &Twists, marked: usize) -> Coloring {
    let (mut pieces, mut shown_twists) = (Vec::new(), Vec::new());
    let mut colors = vec![Vec::new(); [0, 0, 2, 2, 3][rng.usize(..5)]];
    for orbit in twists.chunk_by(|a, b| a == b) {
        let divisors = (1..=orbit[0]).filter(|&it| orbit[0].is_multiple_of(it)).collect_vec();
        let mut new_kind = |shown: u32| {
            shown_twists.push(shown);
            Kind::new(shown_twists.len() - 1)
        };
        let (marked, mut kinds) = (rng.usize(0..=marked).min(orbit.len()), Vec::new());
        let (each, shown) =
            (rng.usize(0..=marked / colors.len().max(1)), *rng.choice(&divisors).unwrap());
        for color in colors.iter_mut().filter(|_| each > 0) {
            color.push(new_kind(shown));
            kinds.extend(vec![color[color.len() - 1]; each]);
        }
        let most_alike = [1, 1, 2, 5][rng.usize(..4)];
        while kinds.len() < marked {
            let alike = rng.usize(1..=most_alike).min(marked - kinds.len());
            kinds.extend(vec![new_kind(*rng.choice(&divisors).unwrap()); alike]);
        }
        kinds.resize(orbit.len(), new_kind(1));
        rng.shuffle(&mut kinds);
        let piece = |kind: Kind| Piece { kind, twist: rng.u32(..shown_twists[kind.index()]) };
        pieces.extend(kinds.into_iter().map(piece));
    }
    colors.retain(|color| !color.is_empty());
    let interchangeable = if colors.is_empty() { Vec::new() } else { vec![colors] };
    Coloring { solved: Position { pieces }, shown_twists, interchangeable }
}

/// A swap of two slots with the same twists, or a twist of one.
pub fn tampering(rng: &mut Rng, twists: &Twists) -> Transformation {
    let mut arrivals = Transformation::identity(twists).arrivals().to_vec();
    let (one, other) = (rng.usize(..twists.len()), rng.usize(..twists.len()));
    if twists[one] == twists[other] && rng.u8(..4) > 0 {
        arrivals.swap(one, other);
    } else {
        arrivals[one].twist = rng.u32(..twists[one]);
    }
    Transformation::new(twists, arrivals)
}
