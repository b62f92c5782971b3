//! Draws positions uniformly, each with a short sequence that makes it.

mod loops;
mod random;
mod urn;

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use puzzengine_group::{Group, NoWords, Shapes};
use puzzengine_model::lean::par_map;
use puzzengine_model::{
    Coloring, Control, Kind, Metric, Piece, Position, Puzzle, Sequence, Slot, Transformation,
};
use puzzengine_search::engines::{USUAL_POSITIONS, is_two_way};
use rustc_hash::FxHashSet;

use crate::optimal::recolorings;
use crate::undoing::{inverse_metric, prices};
use crate::{Answer, LongSolver, Settings, SolveError, Solver};
use loops::Loops;
pub(crate) use random::{random_goal_orbit, random_keeping, random_position};
use urn::Urn;
pub(crate) use urn::list_all;

/// A scramble gets this share of the work of a solution: in phases, and without.
const SHARES: [f64; 2] = [0.25, 1.0 / 4096.0];
/// With rules, so few positions are listed, which makes their scrambles shortest.
const FEW_POSITIONS: u64 = 200_000;
/// Without rules, scrambles are shortest on a puzzle of up to so many positions and slots.
const MAX_SHORTEST: u64 = 2_000_000_000;
const MAX_SHORTEST_SLOTS: usize = 100;
/// Positions that may be too near are drawn at most so many at a time. After so many in a row that
/// are, only a list of all positions can tell more.
const MAX_AT_ONCE: usize = 1024;
const MAX_TRIES: usize = 50_000;
/// With more, slots count as solved only in the first recoloring.
const MAX_RECOLORINGS: usize = 40_320;

/// A position, and the terms that make it from the first solved one.
type Drawn = (Position, Vec<Sequence>);

/// Which positions to draw from.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    /// The least that solving one takes.
    pub min_distance: usize,
    /// The only slots that may differ from the first solved position.
    pub only: Option<Vec<Slot>>,
}

/// Draws from the positions that a metric's terms make of the first solved one.
pub struct Scrambler {
    puzzle: Arc<Puzzle>,
    metric: Metric,
    demands: Demands,
    source: Source,
    /// What must stay solved, if only some slots may change.
    kept: Option<Coloring>,
    /// It finds the solutions that are too short, and tells whether undoing a sequence costs the same.
    judge: Option<(Solver, bool)>,
    /// Positions that are far enough, and how many have been too near since the last of those.
    ready: VecDeque<Drawn>,
    misses: usize,
    control: Control,
}

enum Source {
    Group(Box<(Group, Maker)>),
    Shapes(Box<Loops>),
    /// For few positions, and where neither the group nor the shapes can draw.
    List(Box<Urn>),
}

enum Maker {
    /// It solves in the inverse terms.
    Shortest(Box<Solver>),
    Short(Box<LongSolver>),
}

impl Scrambler {
    pub fn new(
        puzzle: Arc<Puzzle>,
        metric: &Metric,
        demands: Demands,
        control: &Control,
    ) -> Result<Self, SolveError> {
        Self::listing_up_to(FEW_POSITIONS, puzzle, metric, demands, control)
    }

    /// A puzzle with rules and no more than `few` positions is listed, though its shapes could draw.
    pub fn listing_up_to(
        few: u64,
        puzzle: Arc<Puzzle>,
        metric: &Metric,
        demands: Demands,
        control: &Control,
    ) -> Result<Self, SolveError> {
        control.go_on()?;
        let source = match puzzle.rules.is_empty() {
            true => by_group(&puzzle, metric, control).map(Some),
            false => Loops::new(&puzzle, metric, few, control)
                .map(|it| it.map(|it| Source::Shapes(it.into()))),
        };
        let list = || list(&puzzle, metric, &demands, control);
        let source = match source {
            Ok(Some(source)) => source,
            Ok(None) => list()?,
            // The group may be vast where the positions are few.
            Err(SolveError::Tables(NoWords::TooLarge)) if is_listable(&puzzle, metric, control) => {
                list()?
            }
            Err(error) => return Err(error),
        };
        let judge = demands.min_distance.checked_sub(1).map(|depth| {
            let settings = Settings { max_depth: Some(depth), insist: true, ..Settings::default() };
            let effects =
                metric.terms(&puzzle)?.into_iter().map(|it| it.transformation).collect_vec();
            let is_even = is_two_way(&effects)
                && !metric.has_costs()
                && metric.rule.list().is_none_or(|_| puzzle.rules.is_empty());
            Ok::<_, SolveError>((Solver::new(Arc::clone(&puzzle), metric, settings)?, is_even))
        });
        Ok(Self {
            kept: demands.only.as_ref().map(|only| outside(&puzzle, only)),
            judge: judge.transpose()?,
            metric: metric.clone(),
            ready: VecDeque::new(),
            misses: 0,
            control: control.clone(),
            puzzle,
            demands,
            source,
        })
    }

    pub fn set_control(&mut self, control: Control) {
        self.control = control;
    }

    /// What comes does not depend on how many are drawn at a time.
    pub fn draw(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<Drawn>, SolveError> {
        if self.judge.is_none() {
            return self.draw_any(count, rng);
        }
        while self.ready.len() < count {
            self.control.go_on()?;
            if self.misses >= MAX_TRIES {
                self.narrow()?;
            }
            let drawn = self.draw_any(self.misses.clamp(2, MAX_AT_ONCE), rng)?;
            let (wanted, price) = (self.demands.min_distance, prices(&self.metric));
            let (judge, is_even) = self.judge.as_mut().expect("it was just seen");
            self.misses += drawn.len();
            let drawn =
                drawn.into_iter().filter(|it| !*is_even || price(&it.1) >= wanted).collect_vec();
            let positions = drawn.iter().map(|it| it.0.clone()).collect_vec();
            let answers = judge.solve(&positions, count - self.ready.len(), &self.control)?;
            self.control.go_on()?;
            for (drawn, answer) in drawn.into_iter().zip(answers) {
                if !matches!(answer, Answer::Solved { .. }) {
                    self.ready.push_back(drawn);
                    self.misses = 0;
                }
            }
        }
        Ok(self.ready.drain(..count).collect())
    }

    /// Lists the positions that may be far enough, since drawing from all finds none.
    fn narrow(&mut self) -> Result<(), SolveError> {
        let Self { puzzle, metric, demands, control, .. } = self;
        let (wanted, is_even) = (demands.min_distance, self.judge.as_ref().is_some_and(|it| it.1));
        let too_rare = SolveError::TooRare { wanted, tries: self.misses };
        if !is_even || !is_listable(puzzle, metric, control) {
            return Err(too_rare);
        }
        let Source::List(mut urn) = list(puzzle, metric, demands, control)? else {
            return Err(too_rare);
        };
        let mut greatest = 0;
        urn.retain(|_, distance| {
            greatest = greatest.max(distance);
            distance >= wanted
        });
        match &self.source {
            _ if urn.len() == 0 && puzzle.also_solved.is_empty() => {
                return Err(SolveError::NoneSoFar { wanted, greatest });
            }
            Source::List(before) if before.len() == urn.len() => return Err(too_rare),
            _ if urn.len() == 0 => return Err(too_rare),
            _ => {}
        }
        (self.source, self.misses) = (Source::List(urn), 0);
        Ok(())
    }

    fn draw_any(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<Drawn>, SolveError> {
        let Self { puzzle, kept, control, source, .. } = self;
        let (puzzle, kept) = (&**puzzle, &*kept);
        let solved_after =
            |element: &Transformation| puzzle.coloring.apply(&puzzle.coloring.solved, element);
        let mut elements = |group: &Group| match kept {
            None => (0..count).map(|_| group.random(rng)).collect_vec(),
            Some(kept) => {
                let reach = group.reacher(kept);
                (0..count).map(|_| random_keeping(group, kept, &reach, rng)).collect()
            }
        };
        let drawn = match source {
            Source::Group(source) => {
                let elements = elements(&source.0);
                let positions = elements.iter().map(solved_after).collect_vec();
                let terms = source.1.making(&elements, &positions, control)?;
                par_map(terms.into_iter().zip(positions), |(terms, position)| {
                    replayed(puzzle, terms, position)
                })
            }
            Source::Shapes(loops) => {
                let (prospects, shapes) = (loops.homing.prospects(), loops.homing.shapes());
                let positions = match kept {
                    None => (0..count).map(|_| random_position(shapes, rng)).collect_vec(),
                    Some(_) => {
                        elements(&shapes.families()[0].group).iter().map(solved_after).collect()
                    }
                };
                par_map(positions, |position| loops.making(puzzle, &prospects(&position), position))
            }
            Source::List(urn) => {
                let numbers = (0..count).map(|_| rng.u64(..urn.len() as u64));
                par_map(numbers, |number| urn.making(puzzle, number as usize))
            }
        };
        drawn.into_iter().collect()
    }
}

impl Maker {
    /// For each of `elements`, terms that make its one of `positions`.
    fn making(
        &mut self,
        elements: &[Transformation],
        positions: &[Position],
        control: &Control,
    ) -> Result<Vec<Vec<Sequence>>, SolveError> {
        match self {
            Self::Short(solver) => {
                solver.making(&elements.iter().collect_vec(), SHARES, &control.untimed())
            }
            Self::Shortest(solver) => {
                let making = |answer| match answer {
                    Answer::Solved { solutions, .. } => {
                        Ok(solutions[0].iter().rev().map(Sequence::inverse).collect())
                    }
                    _ => Err(control.go_on().err().map_or(SolveError::Wrong, Into::into)),
                };
                solver.solve(positions, 0, control)?.into_iter().map(making).collect()
            }
        }
    }
}

fn by_group(
    puzzle: &Arc<Puzzle>,
    metric: &Metric,
    control: &Control,
) -> Result<Source, SolveError> {
    let group = Group::new(&puzzle.twists, &metric.generators(puzzle));
    let is_small = puzzle.twists.len() <= MAX_SHORTEST_SLOTS
        && group.positions(&puzzle.coloring) <= MAX_SHORTEST.into()
        && !metric.has_costs();
    // Sequences of few terms multiply too slowly for a search to be quick.
    let terms = is_small.then(|| metric.terms(puzzle).ok()).flatten();
    let maker = match terms.filter(|all| (4..=MAX_AT_ONCE).contains(&all.len())) {
        Some(terms) => {
            let one_goal = Arc::new(Puzzle { also_solved: Vec::new(), ..Puzzle::clone(puzzle) });
            Maker::Shortest(
                Solver::new(one_goal, &inverse_metric(metric, &terms), Settings::default())?.into(),
            )
        }
        None => {
            let mut solver = LongSolver::new(Arc::clone(puzzle), metric, &[])?;
            solver.prepare(control)?;
            Maker::Short(solver.into())
        }
    };
    Ok(Source::Group((group, maker).into()))
}

fn list(
    puzzle: &Puzzle,
    metric: &Metric,
    demands: &Demands,
    control: &Control,
) -> Result<Source, SolveError> {
    let mut urn = Urn::new(puzzle, metric, control)?;
    if let Some(only) = &demands.only {
        let coloring = &puzzle.coloring;
        let others = |it: Position| {
            let pieces = (0..).map(Slot::new).zip(it.pieces).filter(|it| !only.contains(&it.0));
            pieces.collect_vec()
        };
        let solved = recolorings(coloring, MAX_RECOLORINGS);
        let solved = solved.unwrap_or_else(|| vec![coloring.canonical(coloring.solved.clone())]);
        let allowed: FxHashSet<_> = solved.into_iter().map(others).collect();
        urn.retain(|position, _| allowed.contains(&others(coloring.canonical(position.clone()))));
    }
    Ok(Source::List(urn.into()))
}

fn is_listable(puzzle: &Puzzle, metric: &Metric, control: &Control) -> bool {
    let solved = std::slice::from_ref(&puzzle.coloring.solved);
    let shapes = |terms: Vec<_>| Shapes::new(puzzle, &terms, solved, control).ok();
    let terms =
        metric.terms(puzzle).ok().map(|all| all.into_iter().map(|it| it.sequence).collect());
    terms.and_then(shapes).is_some_and(|it| it.positions() <= USUAL_POSITIONS.into())
}

/// The puzzle's coloring, with the pieces of some `slots` blank.
fn outside(puzzle: &Puzzle, slots: &[Slot]) -> Coloring {
    let mut coloring = Coloring { interchangeable: Vec::new(), ..puzzle.coloring.clone() };
    for orbit in &puzzle.orbits {
        let blank = Piece { kind: Kind::new(coloring.shown_twists.len()), twist: 0 };
        coloring.shown_twists.push(1);
        let own = slots.iter().filter(|slot| orbit.slot_range.contains(&slot.index()));
        own.for_each(|slot| coloring.solved.pieces[slot.index()] = blank);
    }
    coloring
}

/// What `terms` make of the solved position under the rules, once that is seen to be `wanted`.
fn replayed(puzzle: &Puzzle, terms: Vec<Sequence>, wanted: Position) -> Result<Drawn, SolveError> {
    let coloring = &puzzle.coloring;
    let made = puzzle.try_apply(&coloring.solved, &Sequence::joined(&terms)).ok();
    let made = made.filter(|made| coloring.canonical(made.clone()) == coloring.canonical(wanted));
    made.map(|position| (position, terms)).ok_or(SolveError::Wrong)
}
