//! Slices, wide turns and rotations, spelled in a solid's moves and rotations.

use std::collections::VecDeque;

use itertools::Itertools;
use puzzengine_model::lean::LeanSort;

use super::turns::{Notation, Turn};
use crate::solids::{Mechanism, Sort};

/// Past so many layers, only the slices up to the middle get aliases, which keeps reading quick.
const ALIASED_LAYERS: usize = 21;

impl Notation<'_> {
    /// Each other name that `turns` and `rotations` can spell, with that spelling.
    pub(super) fn aliases(
        &self,
        turns: &[Turn],
        rotations: &[(String, usize)],
    ) -> Vec<(String, String)> {
        let Mechanism { body, symmetry, cuts, .. } = self.0;
        let steps = rotations.iter().flat_map(|(name, rotation)| {
            let back = symmetry.powers(*rotation).pop().unwrap_or(0);
            [(name.clone(), *rotation), (format!("{name}'"), back)]
        });
        let (words, steps): (Vec<String>, Vec<usize>) = steps.unzip();
        let ways = symmetry.generated(&steps);
        let rotating = |grip: usize| {
            Some(ways[self.0.turn_about(grip)?].as_ref()?.iter().map(|&it| &words[it]).join(" "))
        };
        let mut aliases = Vec::new();
        for (grip, each) in body.grips.iter().enumerate() {
            if each.sort == Sort::Face || cuts.axis_of(grip).is_some() {
                aliases.extend(rotating(grip).map(|it| (self.rotation_name(grip), it)));
            }
            if each.direction.y > 0.99 && self.ending(grip).is_empty() {
                aliases.extend(rotating(grip).map(|it| ("y".into(), it)));
            }
        }
        let links = (0..cuts.axes.len()).map(|axis| {
            let whole = cuts.axes[axis].ends.map(rotating);
            Links::new(self.0, axis, turns, whole)
        });
        let links = links.collect_vec();
        for (name, block) in self.all_names() {
            let (all, is_slice) = (self.layers(block.grip), block.layers.len() == 1);
            if all <= ALIASED_LAYERS
                || is_slice && 2 * block.layers.start < all
                || block.layers.end <= 2
            {
                let (axis, layers) = cuts.along_axis(&block);
                let is_forwards = cuts.axes[axis].ends[0] == block.grip;
                let ends = if is_forwards {
                    [layers.start, layers.end]
                } else {
                    [layers.end, layers.start]
                };
                aliases.extend(links[axis].spell(ends).map(|it| (name, it)));
            }
        }
        aliases
    }
}

/// For each boundary between the layers of an axis, the terms that turn all from there to another.
/// A term that leads to a later boundary is clockwise, as seen from the axis's first end.
struct Links(Vec<Vec<(usize, String)>>);

impl Links {
    /// `whole` has the rotations about the axis's two ends.
    fn new(mechanism: &Mechanism, axis: usize, turns: &[Turn], whole: [Option<String>; 2]) -> Self {
        let last = mechanism.cuts.axes[axis].heights.len() + 1;
        let mut links = vec![Vec::new(); last + 1];
        for Turn { name, block, .. } in turns.iter().filter(|turn| turn.amount == 1) {
            let (own, layers) = mechanism.cuts.along_axis(block);
            let is_forwards = mechanism.cuts.axes[own].ends[0] == block.grip;
            let [from, to] =
                if is_forwards { [layers.start, layers.end] } else { [layers.end, layers.start] };
            if own == axis {
                links[from].push((to, name.text().into()));
                links[to].push((from, format!("{}'", name.text())));
            }
        }
        let [forwards, backwards] = whole;
        links[0].extend(forwards.map(|it| (last, it)));
        links[last].extend(backwards.map(|it| (0, it)));
        Self(links)
    }

    /// The fewest terms that turn what lies between two boundaries. A rotation comes last.
    fn spell(&self, [from, to]: [usize; 2]) -> Option<String> {
        let mut reached: Vec<Option<(usize, &str)>> = vec![None; self.0.len()];
        let mut waiting = VecDeque::from([from]);
        while reached[to].is_none() {
            let at = waiting.pop_front()?;
            for (next, term) in &self.0[at] {
                if *next != from && reached[*next].is_none() {
                    reached[*next] = Some((at, term));
                    waiting.push_back(*next);
                }
            }
        }
        let steps = std::iter::successors(Some(to), |&at| Some(reached[at]?.0));
        let mut terms = steps
            .filter_map(|at| {
                reached[at].map(|(before, term)| (at.abs_diff(before) + 1 == self.0.len(), term))
            })
            .collect_vec();
        terms.lean_sort_by_key(|&(rotates, _)| rotates);
        Some(terms.iter().map(|(_, term)| term).join(" "))
    }
}
