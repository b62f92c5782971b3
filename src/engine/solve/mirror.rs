//! Mirror images of sequences. A *mirror* is a symmetry of the puzzle that is its own inverse, and
//! makes of each move one that turns the other way. A slide has no such sense, and goes by its gap.

use itertools::Itertools;
use puzzengine_model::{MoveId, Power, Puzzle, Sequence, Slot, Transformation};
use puzzengine_search::space::{ReducedPuzzle, Symmetries, Symmetry};

/// What a mirror makes of each move, rotation and compound turn, in the order of their numbers.
pub struct Mirror(Vec<Option<Sequence>>);

/// The puzzle's mirrors. The first is the usual one: it keeps most moves and the first one among
/// them, and exchanges the earliest of the others. On a cube that exchanges left and right.
pub fn mirrors(puzzle: &Puzzle) -> Vec<Mirror> {
    let all = (0..).map(MoveId::new).zip(puzzle.motions()).collect_vec();
    let turns = all.iter().filter(|it| !puzzle.is_rotation(it.0)).map(|it| it.0).collect_vec();
    // Only with its compound turns may a puzzle be the same on both sides, or only without.
    let mut found = mirrors_of(puzzle, &turns);
    if found.is_empty() && turns.len() > puzzle.moves.len() {
        found = mirrors_of(puzzle, &turns[..puzzle.moves.len()]);
    }
    found.sort_by_cached_key(|mirror| {
        let stays =
            (0..puzzle.moves.len()).map(MoveId::new).map(|of| mirror.partner(of) == Some(of));
        let stays = stays.collect_vec();
        (stays.iter().filter(|it| !**it).count(), stays.first() == Some(&false), stays)
    });
    found
}

fn mirrors_of(puzzle: &Puzzle, turns: &[MoveId]) -> Vec<Mirror> {
    let powers =
        turns.iter().flat_map(|&of| [-1, 1].map(|amount| Power { of, amount })).collect_vec();
    let effect = |power: &Power| puzzle.effect(&(*power).into());
    // Colors do not matter to a sequence, so all pieces are told apart.
    let coloring = Puzzle::new(String::new(), puzzle.orbits.clone(), Vec::new()).coloring;
    let motions = puzzle.motions().map(|it| it.transformation.clone()).collect_vec();
    let reduced = &ReducedPuzzle::new(&coloring, &motions);
    let effects = powers.iter().map(|it| reduced.restrict(&effect(it))).collect_vec();
    let symmetries = Symmetries::find(reduced, std::slice::from_ref(&effects));
    let grips = puzzle.grips().unwrap_or_default();
    let mirror = |symmetry: &Symmetry| {
        let (solved, coloring) = (&reduced.coloring.solved, &reduced.coloring);
        let made = |it: &Transformation| coloring.apply(solved, &reduced.restrict(it));
        let image = |(of, motion): (MoveId, &Transformation)| {
            let image = symmetry.apply(&made(motion));
            let own = Power { of, amount: -1 };
            let powers =
                [own].into_iter().chain(powers.iter().copied().sorted_by_key(|it| it.amount));
            let grips = grips.iter().filter(|_| puzzle.is_rotation(of));
            let rotation = grips.into_iter().find(|it| made(it.0) == image).map(|it| it.1.clone());
            let slots = reduced.puzzle_slots();
            let mirrored = |slot: Slot| {
                slots
                    .binary_search(&slot)
                    .map_or(slot, |it| slots[symmetry.slot(Slot::new(it)).index()])
            };
            let needed = needed_slots(puzzle, Power { of, amount: 1 }).into_iter().map(mirrored);
            let needed = needed.sorted().collect_vec();
            let alike = powers.into_iter().filter(|it| made(&effect(it)) == image);
            rotation.or_else(|| {
                alike.min_by_key(|&it| needed_slots(puzzle, it) != needed).map(Sequence::from)
            })
        };
        let images = (0..).map(MoveId::new).zip(&motions).map(image).collect_vec();
        let turns_back = |it: &Option<Sequence>| {
            it.as_ref().is_some_and(|it| {
                let Power { of, amount } = it.powers[0];
                amount < 0 || puzzle.compound(of).is_some() || has_needs(puzzle, of)
            })
        };
        images[..puzzle.moves.len()].iter().all(turns_back).then_some(Mirror(images))
    };
    let involutions = (1..symmetries.order()).filter(|&it| symmetries.product(it, it) == 0);
    let involutions = involutions.map(|it| &symmetries.elements()[it]);
    // A rotation would also take some moves to compound turns, but no move to its own or another's inverse.
    let reverses = |it: &Mirror| {
        it.0[..puzzle.moves.len()]
            .iter()
            .flatten()
            .any(|it| puzzle.compound(it.powers[0].of).is_none())
    };
    involutions.filter_map(mirror).filter(reverses).collect()
}

fn has_needs(puzzle: &Puzzle, of: MoveId) -> bool {
    puzzle.rules.needs.iter().any(|need| need.of == of)
}

/// Where a single step forwards or back needs certain pieces.
fn needed_slots(puzzle: &Puzzle, Power { of, amount }: Power) -> Vec<Slot> {
    let slots = puzzle.rules.needs.iter().filter(|it| it.of == of).map(|it| it.placing.slot);
    let motion = &puzzle.move_or_rotation(of).transformation;
    slots.map(|it| if amount < 0 { motion.arrival(it).slot } else { it }).sorted().collect()
}

impl Mirror {
    /// The motion that `of` becomes, whichever way that turns.
    pub fn partner(&self, of: MoveId) -> Option<MoveId> {
        Some(self.0.get(of.index())?.as_ref()?.powers.iter().exactly_one().ok()?.of)
    }

    /// The image of `sequence`, unless some motion of it has none.
    pub fn image(&self, puzzle: &Puzzle, sequence: &Sequence) -> Option<Sequence> {
        let image = |&Power { of, amount }: &Power| {
            let order = puzzle.move_or_rotation(of).transformation.order();
            Some(match (self.0[of.index()].as_ref(), puzzle.compound(of)) {
                (Some(Sequence { powers }), _) if powers.len() == 1 => {
                    let is_half_turn = order == (2 * u128::from(amount.unsigned_abs())).into()
                        && !has_needs(puzzle, of);
                    let sign = if is_half_turn { powers[0].amount.abs() } else { powers[0].amount };
                    Power { of: powers[0].of, amount: amount.checked_mul(sign)? }.into()
                }
                (Some(image), _) => {
                    let image = if amount < 0 { image.inverse() } else { image.clone() };
                    let times = usize::try_from(amount.unsigned_abs() % order).ok()?;
                    Sequence { powers: image.powers.repeat(times) }
                }
                (None, Some(_)) => {
                    self.image(puzzle, &puzzle.expanded(&Power { of, amount }.into()))?
                }
                (None, None) => return None,
            })
        };
        Some(Sequence::joined(&sequence.powers.iter().map(image).collect::<Option<Vec<_>>>()?))
    }
}
