//! Shortest sequences for many effects at once, by meeting in the middle. One large perimeter
//! around the solved position serves them all, and a small one is grown backwards from each.

use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Activity, Control, Stop, Transformation};
use puzzengine_search::engines::{Search, TreeSearch};
use puzzengine_search::keys::{MoveTable, Packing, Scratch};
use puzzengine_search::space::ReducedPuzzle;

use super::effects::Changes;

/// The most bytes for the large perimeter. Each small one has at most an eighth of them.
const MAX_BYTES: u64 = 1 << 29;
/// The most terms times the words of a key, since each term has its tables.
const MAX_TERM_WORDS: usize = 1 << 12;
/// Adding a position to a perimeter costs about this many look-ups.
const INSERTION: f64 = 3.0;
/// What the small perimeters are taken to grow by, at least.
const LEAST_GROWTH: f64 = 1.5;

/// How far a search may go. It depends on nothing else, so it ends alike on every machine.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub depth: usize,
    /// Roughly, the words of keys to look up.
    pub work: f64,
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
    control: &Control,
) -> Result<Meetings, Stop> {
    let (coloring, packing) =
        (&reduced.coloring, &Packing::new(&reduced.coloring, &reduced.components));
    let mut meetings = Meetings { found: vec![None; effects.len()], depth: 0 };
    let words = packing.words();
    if terms.len() * words > MAX_TERM_WORDS {
        return Ok(meetings);
    }
    let inverses = terms.iter().map(Transformation::inverse).collect_vec();
    let [forwards, backwards] =
        [terms, &inverses].map(|terms| Arc::new(MoveTable::canonical(usize::MAX, reduced, terms)));
    let around =
        |centre, table: &Arc<MoveTable>| TreeSearch::new(table, &[table.key(centre)], control);
    // Long keys and recolorings go slot by slot.
    let is_slow = words > 4 || !coloring.interchangeable.is_empty();
    let expansion =
        (terms.len() * if is_slow { reduced.twists.len() / 2 + 1 } else { words }) as f64;
    let memory = MAX_BYTES.min(control.process_bytes() / 2).min(control.room());
    let room = memory as f64 / TreeSearch::bytes_each(words) as f64;

    let mut centre = around(coloring.solved.clone(), &forwards);
    let mut open = (0..effects.len()).collect_vec();
    let (mut radius, mut work) = (0, bounds.work);
    // The largest small perimeter of the last round, and the ratios of the last levels.
    let (mut size, mut growth, mut small_growth) = (1.0, terms.len() as f64, terms.len() as f64);
    while !open.is_empty() && meetings.depth < bounds.depth {
        let round = open.len() as f64 * size * expansion;
        let frontier = centre.frontier().len() as f64;
        let widening = (centre.keys().len() as f64 + frontier * growth <= room && frontier > 0.0)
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
            centre.advance()?;
            growth = centre.frontier().len() as f64 / frontier;
        }
        radius += usize::from(widens == Some(false));

        control
            .report(Activity::Algorithms { length: meetings.depth + 1 }, 1.0 - work / bounds.work);
        let search = |&effect: &usize| {
            let mut small = around(effects[effect].position(coloring), &backwards);
            (0..radius).try_for_each(|_| small.advance().map(drop))?;
            Ok((meet(&small, &backwards, &centre), small.keys().len()))
        };
        let outcomes: Result<Vec<_>, Stop> = par_map(open.iter(), search).into_iter().collect();
        let outcomes = outcomes?;
        let largest = outcomes.iter().map(|&(_, size)| size).max().unwrap_or(1) as f64;
        if widens == Some(false) {
            // Even where perimeters hardly grow, starting them all afresh is worse than widening.
            small_growth = (largest / size).max(LEAST_GROWTH);
        }
        size = largest;
        for (&effect, (found, _)) in open.iter().zip(outcomes) {
            meetings.found[effect] = found;
        }
        open.retain(|&effect| meetings.found[effect].is_none());
        meetings.depth += 1;
    }
    Ok(meetings)
}

/// The terms that lead from the centre of `large` to that of `small`, whose `steps` are their
/// inverses, if one step beyond the frontier of `small` lies in `large`.
fn meet(small: &TreeSearch, steps: &MoveTable, large: &TreeSearch) -> Option<Vec<usize>> {
    let (scratch, mut neighbours) = (&mut Scratch::default(), Vec::new());
    small.frontier().find_map(|from| {
        neighbours.clear();
        steps.spread(small.keys().get(from), steps.terms(), scratch, &mut neighbours);
        let mut all = neighbours.chunks_exact(steps.words()).enumerate();
        let (term, there) = all.find_map(|(term, key)| Some((term, large.keys().find(key)?)))?;
        let outward = large.way_back(there as usize).collect_vec().into_iter().rev();
        Some(outward.chain([term]).chain(small.way_back(from)).collect())
    })
}
