//! An upper bound that needs no search: the longest solution that a stabiliser chain's words can make.

use itertools::Itertools;
use num_integer::Integer;
use num_traits::ToPrimitive;
use puzzengine_group::{Family, Shapes, ShortWords, Stride};
use puzzengine_model::{Control, Metric, Power, Puzzle, Transformation};
use rustc_hash::FxHashMap;

/// `None` if the puzzle is too large for that, or if rules block terms that cannot be undone.
pub(super) fn by_words(puzzle: &Puzzle, metric: &Metric, control: &Control) -> Option<u64> {
    let terms = metric.terms(puzzle).ok()?;
    let sequences = terms.iter().map(|term| term.sequence.clone()).collect_vec();
    let (shapes, is_blocked) =
        (Shapes::new(puzzle, &sequences, &puzzle.goals(), control).ok()?, !puzzle.rules.is_empty());
    (!is_blocked || shapes.are_two_way(&(0..terms.len()).collect_vec())).then_some(())?;
    // Of terms that do the same, the rules may allow only the dearest.
    let mut costs = FxHashMap::<&Transformation, u64>::default();
    for term in &terms {
        let known = costs.entry(&term.transformation).or_insert(term.cost.into());
        *known = if is_blocked { u64::max } else { u64::min }(*known, term.cost.into());
    }
    let price = |stride: Stride| costs.get(shapes.effect(stride)).copied();
    let of_family = |family: &Family| {
        let loops = family.loops.iter().map(|each| {
            let path = shapes.path_around(each);
            let both: [Option<u64>; 2] = [
                path.iter().map(|&it| price(it)).sum(),
                path.iter().map(|it| price(it.undone())).sum(),
            ];
            (&each.element, each.element.order().to_i64(), both)
        });
        let loops = loops.collect_vec();
        let of_power = |Power { of, amount }: Power| {
            let (element, order, [forwards, backwards]) = loops[of.index()];
            let times = |amount: i64| {
                order.map_or(u64::try_from(amount).ok(), |it| amount.mod_floor(&it).to_u64())
            };
            let repeated = |(amount, each): (i64, Option<u64>)| times(amount)?.checked_mul(each?);
            let at_once = costs.get(&element.power(amount)).copied().filter(|_| !is_blocked);
            [(amount, forwards), (-amount, backwards)]
                .into_iter()
                .filter_map(repeated)
                .chain(at_once)
                .min()
        };
        let words = ShortWords::new(&family.group, &family.generators(), control).ok()?;
        // A solution goes to the first shape and from there to a goal's. The last shape is the farthest.
        let way =
            shapes.path(family.shapes.end - 1).len() as u64 * costs.values().max().unwrap_or(&0);
        words.greatest_cost(of_power)?.checked_add(2 * way)
    };
    shapes.families().iter().try_fold(0, |most, family| Some(of_family(family)?.max(most)))
}
