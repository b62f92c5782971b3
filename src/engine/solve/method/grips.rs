//! Stages whose terms rotate the puzzle. Each stage ends in the grip in which it starts.

use std::borrow::Cow;

use itertools::Itertools;
use puzzengine_model::{
    Aim, Anchor, Frame, Goal, Held, Metric, Phrase, Position, Puzzle, Sequence,
};

use super::{MethodError, StageTerm};

/// The puzzle on which its stages are true in `metric`: with a goal for the frame if a term turns
/// it.
pub fn with_frame_kept<'a>(
    puzzle: Cow<'a, Puzzle>,
    metric: &Metric,
) -> Result<Cow<'a, Puzzle>, MethodError> {
    let regrips = puzzle.stages.iter().any(|stage| match &stage.using {
        Some(listed) => {
            let (_, turns) = rotations_and_turns(&puzzle, listed);
            turns.iter().any(|it| puzzle.regrip_by(&it.sequence).is_some())
        }
        None => puzzle.is_regripped_by(metric),
    });
    if !regrips && !matches!(puzzle.frame, Frame::InHand { .. }) {
        return Ok(puzzle);
    }
    let mut whole = puzzle.in_hand()?.into_owned();
    if let Frame::InHand { anchors, .. } = &whole.frame {
        // A proposal may have settled the frame in a later stage.
        let named = whole.stages.iter().flat_map(|stage| &stage.goals).flat_map(|goal| &goal.slots);
        let named = named.filter(|_| !regrips).collect_vec();
        let goals = [(Aim::Solve, true), (Aim::Place, false)].map(|(aim, still)| {
            let is_wanted = |it: &&Anchor| it.is_still == still && !named.contains(&&it.slot);
            Goal { aim, slots: anchors.iter().filter(is_wanted).map(|it| it.slot).collect() }
        });
        if let Some(first) = whole.stages.first_mut() {
            first.goals.extend(goals.into_iter().filter(|goal| !goal.slots.is_empty()));
        }
    }
    Ok(Cow::Owned(whole))
}

/// The position that a method starts from, and the rotations that lead from `held` to it.
pub fn in_usual_grip(puzzle: &Puzzle, held: &Held) -> Result<(Position, Sequence), MethodError> {
    if let Some(position) = puzzle.upright(held) {
        return Ok((position, Sequence::default()));
    }
    let position = puzzle.hold(held);
    if let Some((grip, back)) = puzzle.shown_grip(&position) {
        let rotated = || (puzzle.coloring.apply(&position, &grip.inverse()), back.clone());
        return Ok(puzzle
            .renamed_from(grip, &position)
            .map_or_else(rotated, |it| (it, Sequence::default())));
    }
    let is_in_hand = matches!(puzzle.frame, Frame::InHand { .. });
    let Some(grip) = puzzle.grip_of(held).or(held.grip.clone()).filter(|_| !is_in_hand) else {
        return Ok((position, Sequence::default()));
    };
    let back = grip.inverse();
    Ok((puzzle.coloring.apply(&held.seen, &back), puzzle.grips()?[&back].clone()))
}

/// The listed terms that only rotate, and the others. A sequence that leaves the puzzle rotated, as
/// in `x R' U R' D2 R U' R' D2 R2`, gets the rotations that turn it back.
pub(super) fn rotations_and_turns(
    puzzle: &Puzzle,
    listed: &[Phrase],
) -> (Vec<Sequence>, Vec<Phrase>) {
    listed.iter().partition_map(|phrase| {
        let (sequence, back) = (&phrase.sequence, puzzle.rotations_of(&phrase.sequence).inverse());
        if back.powers.len() == puzzle.expanded(sequence).powers.len() {
            return itertools::Either::Left(sequence.clone());
        }
        let rotates = sequence.powers.iter().any(|power| puzzle.is_rotation(power.of));
        itertools::Either::Right(match rotates && puzzle.regrip_by(sequence).is_some() {
            true => between(puzzle, &Sequence::default(), phrase, &back),
            false => phrase.clone(),
        })
    })
}

/// `terms` from every side that `rotations` lead to. Rotations cost nothing, so they are no terms.
pub(super) fn from_every_side(
    puzzle: &Puzzle,
    terms: Vec<StageTerm>,
    rotations: &[Sequence],
) -> Result<Vec<StageTerm>, MethodError> {
    if rotations.is_empty() {
        return Ok(terms);
    }
    let grips = puzzle.grips_by(rotations)?;
    // Unless the rotations matter in the end, each is undone after its term.
    let ends_anywhere = matches!(puzzle.frame, Frame::Fixed)
        || terms.iter().any(|term| puzzle.regrip_by(&term.phrase.sequence).is_some());
    let ways = grips.iter().cartesian_product(grips.iter());
    let ways = ways.filter(|(before, after)| ends_anywhere || before.0.then(after.0).is_identity());
    let all = ways.cartesian_product(&terms).map(|((before, after), term)| StageTerm {
        phrase: between(puzzle, before.1, &term.phrase, after.1),
        transformation: before.0.then(&term.transformation).then(after.0),
        cost: term.cost,
    });
    Ok(all.collect())
}

fn between(puzzle: &Puzzle, before: &Sequence, phrase: &Phrase, after: &Sequence) -> Phrase {
    let texts = [puzzle.write_sequence(before), phrase.text.clone(), puzzle.write_sequence(after)];
    let texts = texts.into_iter().filter(|text| !text.is_empty()).collect_vec();
    Phrase {
        text: if texts.len() > 1 { format!("({})", texts.join(" ")) } else { texts.concat() },
        sequence: Sequence::joined([before, &phrase.sequence, after]),
    }
}
