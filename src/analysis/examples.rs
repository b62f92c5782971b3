//! Turns positions of a search into examples: text, a scramble and a symmetry class.

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use super::{AnalysisError, Example, Job};
use crate::group::{Group, ShortWords};
use crate::lean::par_map;
use crate::puzzle::{Coloring, Position, Puzzle, Sequence};
use crate::search::Search;
use crate::space::Symmetries;

/// Finds scrambles. The tables of short words are built only if some search has not kept its
/// distances.
pub(super) struct Scrambler<'a> {
    pub puzzle: &'a Puzzle,
    words: OnceLock<Option<(Group, ShortWords)>>,
}

/// Positions of one level of a search.
pub(super) struct Level<'a> {
    pub job: &'a Job<'a>,
    pub search: &'a dyn Search,
    pub metric: usize,
    pub distance: usize,
}

impl<'a> Scrambler<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, words: OnceLock::new() }
    }

    /// Examples that are each alone in their class. Their scrambles are replayed first.
    pub(super) fn examples(
        &self,
        level: &Level,
        positions: &[Position],
    ) -> Result<Vec<Example>, AnalysisError> {
        // The first sets up the short words if they are needed, before other threads wait on that.
        // Ranks must ask their questions in one order.
        let alone = if level.search.is_streamed() { positions.len() } else { 1 };
        let (first, others) = positions.split_at(positions.len().min(alone));
        let mut examples =
            first.iter().map(|position| self.example(level, position)).collect::<Vec<_>>();
        examples.extend(par_map(others, |position| self.example(level, position)));
        examples.into_iter().collect()
    }

    fn example(&self, level: &Level, position: &Position) -> Result<Example, AnalysisError> {
        let (puzzle, coloring) = (self.puzzle, &self.puzzle.coloring);
        let whole = level.job.problem.reduced.expand(position);
        let shortest = level.shortest_solution(position).map(|solution| solution.inverse());
        let optimal = shortest.is_some();
        let scramble = shortest.or_else(|| self.short_word(&whole));
        let makes = |scramble| {
            coloring.canonical(coloring.apply(&coloring.solved, &puzzle.effect(scramble)))
        };
        if scramble
            .as_ref()
            .is_some_and(|scramble| makes(scramble) != coloring.canonical(whole.clone()))
        {
            return Err(AnalysisError::Miscounted(
                level.job.metrics[level.metric].metric.name.clone(),
            ));
        }
        let scramble = scramble.map(|scramble| puzzle.write_sequence(&scramble));
        Ok(Example {
            position: puzzle.write_position(&whole),
            scramble,
            from: None,
            optimal,
            class: 0,
            class_size: 1,
            class_complete: false,
        })
    }

    fn short_word(&self, position: &Position) -> Option<Sequence> {
        let tables = self.words.get_or_init(|| {
            let generators = self.puzzle.generators();
            let group = Group::new(&self.puzzle.twists, &generators);
            let words = ShortWords::new(&group, &generators).ok()?;
            Some((group, words))
        });
        let (group, words) = tables.as_ref()?;
        words.word_for_coloring(
            &self.puzzle.coloring,
            &group.reach(&self.puzzle.coloring, position)?,
        )
    }
}

impl Level<'_> {
    /// Walks down the levels, by the first term that leads one nearer.
    fn shortest_solution(&self, position: &Position) -> Option<Sequence> {
        let (coloring, terms) =
            (&self.job.problem.reduced.coloring, &self.job.problem.metrics[self.metric]);
        let (mut here, mut solution) = (position.clone(), Sequence::default());
        for distance in (0..self.distance).rev() {
            let neighbours = terms
                .iter()
                .map(|term| coloring.canonical(coloring.apply(&here, term)))
                .enumerate();
            let mut told = neighbours.map_while(|(term, next)| {
                Some((self.search.may_lie_at(&next, distance)?, term, next))
            });
            let (_, term, next) = told.find(|&(nearer, ..)| nearer)?;
            solution.powers.extend(&self.job.metrics[self.metric].sequences[term].powers);
            here = next;
        }
        Some(solution)
    }
}

/// Gives each example the number and size of its position's class under `symmetries`.
pub(super) fn classify<'e>(
    listed: impl Iterator<Item = (&'e Position, &'e mut Example)>,
    coloring: &Coloring,
    symmetries: &Symmetries,
) {
    let mut numbers = HashMap::new();
    for (position, example) in listed {
        let class: BTreeSet<Position> = symmetries
            .elements()
            .iter()
            .map(|each| coloring.canonical(each.apply(position)))
            .collect();
        example.class_size = class.len();
        example.class_complete = symmetries.is_whole();
        let next = numbers.len() + 1;
        example.class = *numbers.entry(class.into_iter().next()).or_insert(next);
    }
}
