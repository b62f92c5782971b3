//! Checks a record without trusting it.

use std::ops::ControlFlow;

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_model::lean::par_map;
use puzzengine_model::{Activity, Position, Sequence, Stop};
use puzzengine_search::cosets::{BoardKind, Cosets, Covered, Entry, Marking, Way};
use rustc_hash::FxHashSet;

use super::proof::Proof;
use super::setting::Setting;
use super::{Bounds, DiameterError, Unfinished};

/// So many of the farthest positions are solved again.
const RESOLVED: usize = 3;
/// Of those that a coset has left to their images, the solver tries so many.
const SOLVED_ELSEWHERE: usize = 32;

/// What a check of a record has found.
#[derive(Clone, Debug)]
pub struct Audit {
    /// What the record proves, if it has no fault.
    pub bounds: Bounds,
    /// The sum of the recorded sizes, with each class once and times its copies.
    pub sum: BigUint,
    pub total: BigUint,
    /// The solutions that were replayed, and the farthest positions that were solved again.
    pub replayed: usize,
    pub resolved: usize,
    /// The board of each coset that was covered again.
    pub redone: Vec<BoardKind>,
    pub faults: Vec<String>,
}

impl Audit {
    pub(super) fn new(setting: &Setting, sample: usize, seed: u64) -> Result<Self, DiameterError> {
        let (findings, problem) = (setting.findings()?, setting.job.problem());
        if findings.entries.is_empty() {
            let folder = setting.request.analysis.checkpoint.clone().unwrap_or_default();
            return Err(match findings.damaged.first() {
                Some(place) => DiameterError::NoHeader(place.clone()),
                None => DiameterError::NoRecord(folder.display().to_string()),
            });
        }
        let mut faults = findings
            .damaged
            .iter()
            .map(|place| format!("The line at {place} is damaged."))
            .collect_vec();
        let mut proof = Proof::new(setting, &findings, false)?;
        let entries = findings.entries.get(proof.cosets.terms()).into_iter().flatten();
        let mut covered = entries.filter_map(Entry::covered).collect_vec();
        let name = |covered: &Covered| {
            setting.puzzle.write_position(&problem.reduced.expand(&covered.coset.position(problem)))
        };

        let cosets = &proof.cosets;
        let replayed =
            par_map(&covered, |it| setting.control.go_on().map(|()| replay(setting, cosets, it)));
        let mut sizes = vec![0u128; cosets.classes().len()];
        for (covered, replayed) in covered.iter().zip(replayed) {
            match replayed? {
                Ok(class) => sizes[class] = u128::from(covered.size) * u128::from(covered.copies),
                Err(fault) => faults.push(format!("The coset of `{}` {fault}.", name(covered))),
            }
        }

        let witnesses = proof
            .farthest
            .witnesses
            .iter()
            .take(RESOLVED)
            .map(|it| it.position(problem))
            .collect_vec();
        for (position, (way, _)) in witnesses.iter().zip(proof.farthest.solve(&witnesses, None, 0)?)
        {
            let (found, recorded) = (way.cost(problem), proof.farthest.distance);
            if found != recorded {
                let position = setting.puzzle.write_position(&problem.reduced.expand(position));
                faults.push(format!(
                    "`{position}` is recorded at distance {recorded}, and lies at {found}."
                ));
            }
        }

        let rng = &mut Rng::with_seed(seed);
        rng.shuffle(&mut covered);
        let (mut redone, classes) = (Vec::new(), sample.min(covered.len()));
        for covered in &covered[..classes] {
            let activity = Activity::Cosets {
                pass: 1,
                done: redone.len(),
                classes,
                at_least: proof.farthest.distance,
            };
            setting.control.report(activity, redone.len() as f64 / classes as f64);
            let (board, unlisted) = redo(&mut proof, covered, rng)?;
            faults.extend(unlisted.map(|position| {
                let position = setting.puzzle.write_position(&problem.reduced.expand(&position));
                format!(
                    "The coset of `{}` leaves more than is accounted for, such as `{position}`.",
                    name(covered)
                )
            }));
            redone.push(board);
        }
        let bounds = match proof.bounds(Some(Unfinished::Part)) {
            Err(DiameterError::Miscounted) => {
                faults.push("A farthest position lies beyond the bound of its own coset.".into());
                setting.bounds(0, Some(Unfinished::Part))
            }
            bounds => bounds?,
        };
        Ok(Self {
            bounds,
            sum: sizes.into_iter().map(BigUint::from).sum(),
            total: setting.job.positions().clone(),
            replayed: covered.iter().map(|it| it.left.len()).sum(),
            resolved: witnesses.len(),
            redone,
            faults,
        })
    }

    /// Whether it has no fault, and has every coset.
    pub fn holds(&self) -> bool {
        self.faults.is_empty() && self.sum == self.total
    }
}

/// The class of a coset, or else what is wrong with it.
fn replay(setting: &Setting, cosets: &Cosets, covered: &Covered) -> Result<usize, &'static str> {
    let (problem, coset) = (setting.job.problem(), cosets.coset_of(covered.coset.clone()));
    let class = cosets.class_of(&coset.position).ok_or("is none of the puzzle's")?;
    let left = covered.left.iter().map(|way| way.position(problem)).collect_vec();
    // With the puzzle's own moves, not the tables of a search.
    let solves = |(way, position): (&Way, &Position)| {
        let terms = Sequence::joined(way.terms.iter().map(|&it| &setting.job.sequences()[it]));
        let end = setting.puzzle.try_apply(&problem.reduced.expand(position), &terms);
        end.is_ok_and(|end| setting.puzzle.is_solved(&end))
    };
    let is_own = |position| cosets.images(position).any(|it| cosets.class_of(&it) == Some(class));
    if (covered.size, covered.copies) != (coset.size, cosets.classes()[class].copies) {
        Err("has another size or number of copies than is recorded")
    } else if !left.iter().all(is_own) || !covered.left.iter().zip(&left).all(solves) {
        Err("has a solution that solves none of its positions")
    } else if covered.spread < covered.marked {
        Err("is marked deeper than it is spread")
    } else {
        Ok(class)
    }
}

/// Covers a coset again on another kind of board. Gives that, and a position that the record gets wrong.
fn redo(
    proof: &mut Proof,
    covered: &Covered,
    rng: &mut Rng,
) -> Result<(BoardKind, Option<Position>), DiameterError> {
    let (setting, problem, cosets) =
        (proof.setting, proof.setting.job.problem(), &mut proof.cosets);
    if cosets.deepest(f64::INFINITY, covered.marked)? < covered.marked {
        return Err(Stop::OutOfMemory.into());
    }
    let solved = covered.left.iter().map(|way| way.position(problem)).collect_vec();
    let solved: FxHashSet<Position> = solved.iter().flat_map(|it| cosets.images(it)).collect();
    let (most, mut others, mut unsolved) = (covered.left.len() + covered.elsewhere, Vec::new(), 0);
    let (marking, mut is_all) =
        (Marking { depth: covered.marked, ample: None, is_audit: true }, true);
    let board = cosets.cover(
        &cosets.coset_of(covered.coset.clone()),
        marking,
        &setting.control,
        &mut |level, board| {
            if level < covered.spread {
                return ControlFlow::Continue(());
            }
            is_all = board.left(most, most + 1, &mut |position, _| {
                if !solved.contains(&position) {
                    // Each is as likely to be in the sample as any other.
                    unsolved += 1;
                    others.push(position);
                    if others.len() > SOLVED_ELSEWHERE {
                        others.swap_remove(rng.usize(..unsolved).min(SOLVED_ELSEWHERE));
                    }
                }
            });
            ControlFlow::Break(())
        },
    )?;
    if !is_all || unsolved > covered.elsewhere {
        return Ok((board, others.pop().or_else(|| solved.into_iter().min())));
    }
    let ways = proof.farthest.solve(&others, Some(covered.spread), 0)?;
    let is_beyond = |(way, _): &(Way, bool)| way.cost(problem) > covered.bound(problem);
    Ok((board, ways.iter().position(is_beyond).map(|it| others.swap_remove(it))))
}
