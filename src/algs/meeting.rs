//! Shortest sequences for many effects at once, by meeting in the middle. One large perimeter
//! around the solved position serves them all, and a small one is grown backwards from each.

use itertools::Itertools;

use super::effects::Changes;
use super::perimeter::{Perimeter, Steps};
use crate::lean::par_map;
use crate::plan::process_memory;
use crate::puzzle::Transformation;
use crate::space::{Packing, ReducedPuzzle};

/// The most bytes for the large perimeter. Each small one has at most an eighth of them.
const MAX_BYTES: u64 = 1 << 29;
/// The most terms times the words of a key, since each term has its tables.
const MAX_TERM_WORDS: usize = 1 << 12;
/// Adding a position to a perimeter costs about this many look-ups.
const INSERTION: f64 = 3.0;

/// How far a search may go. It depends on nothing else, so it ends alike on every machine.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub depth: usize,
    /// Roughly, the words of keys to look up.
    pub work: f64,
    pub memory: Option<u64>,
}

pub(super) struct Meetings {
    /// For each effect, the terms of a shortest sequence.
    pub found: Vec<Option<Vec<usize>>>,
    /// The effects that were not found have no sequence of this length or less.
    pub depth: usize,
}

pub(super) fn shortest(
    reduced: &ReducedPuzzle,
    terms: &[Transformation],
    effects: &[&Changes],
    bounds: Bounds,
) -> Meetings {
    let (coloring, packing) =
        (&reduced.coloring, &Packing::new(&reduced.coloring, &reduced.components));
    let mut meetings = Meetings { found: vec![None; effects.len()], depth: 0 };
    let words = packing.words();
    if terms.len() * words > MAX_TERM_WORDS {
        return meetings;
    }
    let inverses = terms.iter().map(Transformation::inverse).collect_vec();
    let (forwards, backwards) =
        (Steps::new(coloring, packing, terms), Steps::new(coloring, packing, &inverses));
    // Long keys and recolorings go slot by slot.
    let is_slow = words > 4 || !coloring.interchangeable.is_empty();
    let expansion =
        (terms.len() * if is_slow { reduced.twists.len() / 2 + 1 } else { words }) as f64;
    let memory = MAX_BYTES.min(process_memory(bounds.memory) / 2);
    let room = memory as f64 / Perimeter::bytes_each(words) as f64;

    let mut centre = Perimeter::around(coloring.solved.clone(), &forwards);
    let mut open = (0..effects.len()).collect_vec();
    let (mut radius, mut work) = (0, bounds.work);
    // The largest small perimeter of the last round, and the ratios of the last levels.
    let (mut size, mut growth, mut small_growth) = (1.0, terms.len() as f64, terms.len() as f64);
    while !open.is_empty() && meetings.depth < bounds.depth {
        let round = open.len() as f64 * size * expansion;
        let frontier = centre.frontier_len() as f64;
        let widening = (centre.len() as f64 + frontier * growth <= room && frontier > 0.0)
            .then_some(round + INSERTION * frontier * expansion);
        let deepening = (size * small_growth <= room / 8.0).then_some(round * small_growth);
        let (cost, widens) = match (widening, deepening) {
            _ if meetings.depth == 0 => (round, None),
            (Some(wide), Some(deep)) if deep < wide => (deep, Some(false)),
            (Some(wide), _) => (wide, Some(true)),
            (None, Some(deep)) => (deep, Some(false)),
            (None, None) => break,
        };
        work -= cost;
        if work < 0.0 {
            break;
        }
        if widens == Some(true) {
            centre.grow();
            growth = centre.frontier_len() as f64 / frontier;
        }
        radius += usize::from(widens == Some(false));

        let search = |&effect: &usize| {
            let mut perimeter = Perimeter::around(effects[effect].position(coloring), &backwards);
            (0..radius).for_each(|_| perimeter.grow());
            (perimeter.meet(&centre), perimeter.len())
        };
        let outcomes = par_map(open.iter(), search);
        let largest = outcomes.iter().map(|&(_, size)| size).max().unwrap_or(1) as f64;
        if widens == Some(false) {
            // Even where perimeters hardly grow, starting them all afresh is worse than widening.
            small_growth = (largest / size).max(1.5);
        }
        size = largest;
        for (&effect, (found, _)) in open.iter().zip(outcomes) {
            meetings.found[effect] = found;
        }
        open.retain(|&effect| meetings.found[effect].is_none());
        meetings.depth += 1;
    }
    meetings
}
