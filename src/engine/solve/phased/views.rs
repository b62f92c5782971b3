//! The ways to pose one position: by a symmetry, as its inverse, and towards each goal. The chain
//! suits some better than others.

use itertools::Itertools;
use puzzengine_model::{Position, Transformation};
use puzzengine_search::space::{ReducedPuzzle, Symmetries};

use super::turns::{Exponents, Turns};
use crate::target::renaming;

/// More would only share the same work.
const MAX_VIEWS: usize = 256;

pub(super) struct Views {
    symmetries: Symmetries,
    /// The inverse of what makes each goal from the solved position.
    goals: Vec<Transformation>,
    all: Vec<View>,
}

#[derive(Clone, Copy)]
struct View {
    symmetry: usize,
    goal: usize,
    is_inverse: bool,
}

impl Views {
    /// `goals` are elements that make solved positions from the first.
    pub(super) fn new(
        reduced: &ReducedPuzzle,
        turns: &Turns,
        chain: &[Exponents],
        goals: &[Transformation],
    ) -> Self {
        let coloring = &reduced.coloring;
        let effects = turns.all.iter().map(|turn| turn.effect.clone()).collect_vec();
        let symmetries = Symmetries::find(reduced, &[effects]);
        let keeps_costs = |image: &dyn Fn(usize) -> usize| {
            turns
                .all
                .iter()
                .enumerate()
                .all(|(number, it)| turns.all[image(number)].cost == it.cost)
        };
        let subgroups = chain.iter().map(|it| turns.within(it)).collect_vec();
        let image = |symmetry: usize, turn| symmetries.elements()[symmetry].term(0, turn);
        // Symmetries that show the chain the same turns give equally long solutions.
        let depths = |&symmetry: &usize| {
            let depth =
                |turn| subgroups.iter().filter(|it| it.contains(&image(symmetry, turn))).count();
            (0..turns.all.len()).map(depth).collect_vec()
        };
        let usable = (0..symmetries.order()).filter(|&it| keeps_costs(&|turn| image(it, turn)));
        let usable = usable.unique_by(depths).collect_vec();

        // A goal can take the place of the solved position if it only renames the kinds.
        let others =
            goals.iter().filter(|it| renaming(coloring, it).is_some()).map(Transformation::inverse);
        let goals =
            [Transformation::identity(&reduced.twists)].into_iter().chain(others).collect_vec();
        let has_inverse =
            crate::tells_all_apart(reduced) && keeps_costs(&|turn| turns.inverse(turn));
        let sides = if has_inverse { &[false, true][..] } else { &[false] };
        let all = itertools::iproduct!(usable, 0..goals.len(), sides)
            .map(|(symmetry, goal, &is_inverse)| View { symmetry, goal, is_inverse });
        Self { all: all.take(MAX_VIEWS).collect(), symmetries, goals }
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    /// What is to be solved in the view of this number, for the position that `element` makes.
    pub(super) fn pose(
        &self,
        number: usize,
        reduced: &ReducedPuzzle,
        element: &Transformation,
    ) -> Position {
        let View { symmetry, goal, is_inverse } = self.all[number];
        let element = self.goals[goal].then(element);
        let element = if is_inverse { element.inverse() } else { element };
        self.symmetries.elements()[symmetry]
            .apply(&reduced.coloring.apply(&reduced.coloring.solved, &element))
    }

    /// The turns that solve the position itself, if `path` solves that view of it.
    pub(super) fn turned_back(&self, number: usize, turns: &Turns, path: &[u8]) -> Vec<usize> {
        let View { symmetry, is_inverse, .. } = self.all[number];
        let back = &self.symmetries.elements()[self.symmetries.inverse(symmetry)];
        let path = path.iter().map(|&turn| back.term(0, turn.into()));
        match is_inverse {
            true => path.rev().map(|turn| turns.inverse(turn)).collect(),
            false => path.collect(),
        }
    }
}
