//! Takes a position through the phases.
//!
//! Each phase gets a *pool* of candidates, which are the ways through the phases before it. It tries
//! each total cost in turn on all of them, so it hands on the cheapest ways first, until its work
//! is done. The last phase's first way is the best that the pools allow.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use itertools::Itertools;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Control, Position, Sequence, Stop, Transformation};
use rustc_hash::FxHashSet;

use super::Phased;
use super::walk::Walk;
use crate::tidy::merged;

/// Making a candidate takes as long as so many nodes, and asking the subgroup so many more.
const CANDIDATE_NODES: u64 = 40;
const MEMBERSHIP_NODES: u64 = 150;
/// A pool's candidates are akin, and may share a parity that no table sees. So a phase that gives up
/// gets another pool, up to so many in all: from the other views, or else from so many times the work.
const MAX_TRIES: usize = 4;
const FURTHER_WORK: u64 = 6;
const MOST_PATIENCE: u64 = 60_000_000;
/// A phase is too slow if it finds no way from so many random positions in so many nodes. Each is
/// made by a walk of so many turns.
const TRIAL_POOL: usize = 32;
const TRIAL_NODES: u64 = 5_000_000;
const TRIAL_WALK: usize = 300;
/// No way through one phase costs so much more than its tables say.
const MAX_EXCESS: usize = 200;
/// The most candidates in a pool, and about the bytes of one beside its pieces.
const MAX_POOL: usize = 1 << 16;
const CANDIDATE_BYTES: usize = 200;

struct Candidate {
    position: Position,
    /// In the numbers of all turns.
    path: Vec<u8>,
    cost: usize,
    view: usize,
}

/// Tells for each phase whether a position lies in its subgroup.
type Members<'a> = Vec<Box<dyn Fn(&Position) -> bool + Sync + 'a>>;

/// The search for one position.
struct Search<'a> {
    phased: &'a Phased,
    members: Members<'a>,
    /// The cost of the best way so far.
    bound: AtomicUsize,
    /// A phase that has no way yet gives up after so many nodes, or once this control stops.
    patience: (u64, &'a Control),
    control: &'a Control,
}

impl Phased {
    /// A word that solves what `element` makes, for this `share` of the usual work. The same always
    /// comes, unless `control` stops the work and each phase takes its first way.
    pub(crate) fn solve(
        &self,
        element: &Transformation,
        share: f64,
        control: &Control,
    ) -> Option<Sequence> {
        let last = &control.untimed();
        let mut search = Search::new(self, usize::MAX, control);
        search.patience.1 = last;
        let (mut work, mut barred) = ((self.work as f64 * share) as u64, Vec::new());
        for _ in 0..MAX_TRIES {
            let mut starts = search.starts(element, 0..self.views.len());
            if starts.iter().all(|it| barred.contains(&it.view)) {
                (work, barred) = (work * FURTHER_WORK, Vec::new());
                search.patience.0 = MOST_PATIENCE.max(self.patience);
            }
            starts.retain(|it| !barred.contains(&it.view));
            match search.finish(0, starts, work) {
                Ok(way) => return Some(self.word(&way)),
                Err(_) if search.patience.0 > self.patience => break,
                Err(views) => barred.extend(views),
            }
        }
        None
    }

    /// The numbers of the phases whose tables guide them too little. Sizes alone do not show that.
    pub(super) fn slow_phases(&self, control: &Control) -> Result<Vec<usize>, Stop> {
        let (search, coloring) = (Search::new(self, usize::MAX, control), &self.reduced.coloring);
        let is_slow = |number: usize| {
            let (turns, rng) = (&self.phases[number].turns, &mut Rng::with_seed(1));
            let random = |_| {
                let walk = (0..TRIAL_WALK + rng.usize(..2)).filter_map(|_| rng.choice(turns));
                let step = |at, &turn: &usize| coloring.apply(&at, &self.turns.all[turn].effect);
                let position = walk.fold(coloring.solved.clone(), step);
                Candidate { position, path: Vec::new(), cost: 0, view: 0 }
            };
            let (pool, mut is_found) = ((0..TRIAL_POOL).map(random).collect_vec(), false);
            search.advance(number, &pool, &mut |found, nodes| {
                is_found = found.is_some();
                let is_over = is_found || nodes > TRIAL_NODES || control.go_on().is_err();
                if is_over { Break(()) } else { Continue(()) }
            });
            !is_found
        };
        let slow = par_map(0..self.phases.len(), is_slow).into_iter().positions(|it| it).collect();
        control.go_on().map(|()| slow)
    }

    /// The best word that is found before `control` stops the work, if its price is below `best`.
    /// The first phase goes on and on, and hands on ever larger pools. It ends early once a word
    /// `is_enough`, or after so many `times` the usual work.
    pub(crate) fn improve(
        &self,
        element: &Transformation,
        best: usize,
        (is_enough, times): (&(dyn Fn(&Sequence) -> bool + Sync), u64),
        threads: usize,
        control: &Control,
    ) -> Option<Sequence> {
        let (search, best) =
            (Search::new(self, best.div_ceil(self.turns.unit), control), Mutex::new(None));
        let threads = threads.min(self.views.len());
        let work = |thread: usize| {
            let starts = search.starts(element, (thread..self.views.len()).step_by(threads));
            let (mut pool, mut work, mut done) = (Vec::new(), 2 * self.work, 0);
            let finish = |pool: Vec<Candidate>, work: u64| {
                let Ok(way) = search.finish(1, pool, work) else { return };
                let (word, mut best) = (self.word(&way), best.lock().expect("none has panicked"));
                if way.cost < search.bound.load(Relaxed) {
                    search.bound.store(if is_enough(&word) { 0 } else { way.cost }, Relaxed);
                    *best = Some(word);
                }
            };
            search.advance(0, &starts, &mut |found, nodes| {
                let is_last = self.phases.len() == 1 && found.is_some();
                pool.extend(found);
                if is_last || nodes >= done + work || pool.len() >= self.most_candidates() {
                    finish(std::mem::take(&mut pool), work);
                    (done, work) = (nodes, work.saturating_add(work / 2));
                }
                match control.go_on().is_ok() && done < self.work.saturating_mul(times) {
                    true => Continue(()),
                    false => Break(()),
                }
            });
            if control.go_on().is_ok() {
                finish(pool, work);
            }
        };
        par_map(0..threads, work);
        best.into_inner().expect("none has panicked")
    }

    fn word(&self, way: &Candidate) -> Sequence {
        let turns = self.views.turned_back(way.view, &self.turns, &way.path);
        let word = turns.into_iter().map(|turn| self.turns.all[turn].power).collect();
        merged(&word, |of| &self.turns.generators[of.index()], Transformation::commutes_with)
    }

    fn most_candidates(&self) -> usize {
        let each = CANDIDATE_BYTES + 2 * size_of_val(&*self.reduced.coloring.solved.pieces);
        (self.pool_bytes / each).clamp(16, MAX_POOL)
    }
}

impl<'a> Search<'a> {
    fn new(phased: &'a Phased, bound: usize, control: &'a Control) -> Self {
        let members = phased.phases.iter().map(|phase| -> Box<dyn Fn(&Position) -> bool + Sync> {
            let reach = phase.subgroup.as_ref().map(|it| it.reacher(&phased.reduced.coloring));
            Box::new(move |position| reach.as_ref().is_none_or(|reach| reach(position).is_some()))
        });
        Self {
            phased,
            members: members.collect(),
            bound: bound.into(),
            patience: (phased.patience, control),
            control,
        }
    }

    fn starts(
        &self,
        element: &Transformation,
        views: impl Iterator<Item = usize>,
    ) -> Vec<Candidate> {
        let Phased { reduced, views: all, .. } = self.phased;
        let start = |view| Candidate {
            position: all.pose(view, reduced, element),
            path: Vec::new(),
            cost: 0,
            view,
        };
        views.map(start).unique_by(|it| it.position.clone()).collect()
    }

    /// The best way from `pool` through the phases from this `first` one on, with `work` for each.
    /// If a phase gives up, this gives the views of its pool.
    fn finish(
        &self,
        first: usize,
        mut pool: Vec<Candidate>,
        work: u64,
    ) -> Result<Candidate, Vec<usize>> {
        let (phases, (patience, last)) = (self.phased.phases.len(), self.patience);
        for number in first..phases {
            let most = if number + 1 == phases { 1 } else { self.phased.most_candidates() };
            let (mut next, mut seen) = (Vec::new(), FxHashSet::default());
            self.advance(number, &pool, &mut |found, nodes| {
                next.extend(found.filter(|it| seen.insert(it.position.clone())));
                let is_over = match next.len() {
                    0 => nodes > patience || last.go_on().is_err(),
                    found => found >= most || nodes > work || self.control.go_on().is_err(),
                };
                if is_over { Break(()) } else { Continue(()) }
            });
            if next.is_empty() {
                return Err(pool.iter().map(|it| it.view).unique().collect());
            }
            pool = next;
        }
        pool.into_iter().next().ok_or(Vec::new())
    }

    /// Hands `visit` the ways from `pool` through one phase, the cheapest first, with the work so
    /// far. Now and then it hands on only the work.
    fn advance(
        &self,
        number: usize,
        pool: &[Candidate],
        visit: &mut dyn FnMut(Option<Candidate>, u64) -> ControlFlow<()>,
    ) {
        let Phased { reduced, turns, phases, .. } = self.phased;
        let (phase, is_member) = (&phases[number], &self.members[number]);
        let placed = pool.iter().filter_map(|candidate| {
            let values = phase.values(&candidate.position)?;
            Some((candidate.cost + phase.lower_bound(&values), values, candidate))
        });
        let placed = placed.collect_vec();
        let Some(least) = placed.iter().map(|it| it.0).min() else { return };
        let each = CANDIDATE_NODES + phase.subgroup.as_ref().map_or(0, |_| MEMBERSHIP_NODES);
        let (mut walk, mut made) = (Walk::new(phase), 0);
        for cost in (least..).take_while(|&it| it < self.bound.load(Relaxed)) {
            let eligible = placed.iter().enumerate().filter(|(_, it)| it.0 <= cost);
            let starts = eligible.filter_map(|(nth, it)| {
                Some((nth, &it.1[..], (cost - it.2.cost).try_into().ok()?))
            });
            let walked = walk.run(starts, &mut |found, nodes| {
                if cost >= self.bound.load(Relaxed) {
                    return Break(());
                }
                let candidate = found.and_then(|(start, path)| {
                    made += 1;
                    let (from, path) =
                        (placed[start].2, path.iter().map(|&it| phase.turns[usize::from(it)]));
                    let effects = path.clone().map(|turn| &turns.all[turn].effect);
                    let position = effects
                        .fold(from.position.clone(), |at, it| reduced.coloring.apply(&at, it));
                    let path = from.path.iter().copied().chain(path.map(|turn| turn as u8));
                    is_member(&position).then(|| Candidate {
                        position,
                        path: path.collect(),
                        cost,
                        view: from.view,
                    })
                });
                visit(candidate, nodes + made * each)
            });
            if walked.is_break() || cost >= least + MAX_EXCESS {
                return;
            }
        }
    }
}
