//! Sequences of moves: reading them, joining them and telling what they do.

use std::borrow::Cow;
use std::fmt;

use itertools::Itertools;
use num_bigint::BigUint;
use puzzengine_model as model;
use puzzengine_model::{MetricRule, Open};
use serde::{Serialize, Serializer};

use crate::language::{read_sequence, read_terms};
use crate::{Error, Explanation, Puzzle};

/// Moves of a puzzle, one after another. It prints and serialises with its brackets written out,
/// and two are equal if they print alike.
///
/// A *choice*, such as the 15-puzzle's `L`, stands for whichever of its moves is possible where the
/// sequence is applied. Without a position, the sequence is taken to start at the solved one or,
/// failing that, to end there, or else to be in the first place that allows it.
///
/// ```
/// let sequence = puzzengine::Puzzle::load("3x3x3")?.sequence("[R, U]")?;
/// assert_eq!(sequence.to_string(), "R U R' U'");
/// assert_eq!(sequence.inverse().to_string(), "U R U' R'");
/// assert_eq!(sequence.order(), 6u32.into());
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone)]
pub struct Sequence {
    pub(super) puzzle: Puzzle,
    pub(super) moves: model::Sequence,
}

impl Puzzle {
    /// Reads a sequence such as `R U' [R, U]2`. If only the definition's `fallback` can, the
    /// sequence is of that member.
    ///
    /// ```
    /// assert_eq!(puzzengine::Puzzle::load("3x3x3")?.sequence("(R U)2")?.to_string(), "R U R U");
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn sequence(&self, text: &str) -> Result<Sequence, Error> {
        self.reading(|member| {
            Ok(Sequence { puzzle: member.clone(), moves: read_sequence(&member.0.declared, text)? })
        })
    }

    /// The terms of the metric of this name, or else of the first. A term is a sequence that the
    /// metric counts as one step. Those that a definition lists come as it lists them.
    ///
    /// ```
    /// let terms = puzzengine::Puzzle::load("3x3x3")?.with_moves("U R")?.terms(None)?;
    /// assert_eq!(terms.iter().map(|it| it.to_string()).collect::<Vec<_>>(), ["U", "U'", "U2", "R", "R'", "R2"]);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn terms(&self, metric: Option<&str>) -> Result<Vec<Sequence>, Error> {
        let (played, metric) = (self.model(), self.chosen_metric(&metric.map(Into::into))?);
        let terms = match metric.rule.list() {
            Some(listed) => listed.into_iter().map(|(term, _)| term.clone()).collect_vec(),
            None => metric.terms(played)?.into_iter().map(|it| it.sequence).collect(),
        };
        let term = |moves: model::Sequence| match self.0.moves {
            None => Ok(Sequence { puzzle: self.clone(), moves }),
            // The chosen moves have numbers of their own.
            Some(_) => self.sequence(&played.write_sequence(&moves)),
        };
        terms.into_iter().map(term).collect()
    }
}

impl Sequence {
    /// The puzzle that it is of.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let sequence = Puzzle::load("3x3x3")?.sequence("R U")?;
    /// let position = sequence.puzzle().solved().apply(&sequence)?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Each power of a move in it, as a sequence of its own.
    ///
    /// ```
    /// let sequence = puzzengine::Puzzle::load("3x3x3")?.sequence("[R2, U]")?;
    /// assert_eq!(sequence.powers().map(|it| it.to_string()).collect::<Vec<_>>(), ["R2", "U", "R2", "U'"]);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn powers(&self) -> impl ExactSizeIterator<Item = Self> {
        self.moves.powers.iter().map(|&it| Self { puzzle: self.puzzle.clone(), moves: it.into() })
    }

    /// The sequence that undoes it.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("3x3x3")?.sequence("R U")?.inverse().to_string(), "U' R'");
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn inverse(&self) -> Self {
        let choices = &self.puzzle.0.declared.notation.choices;
        // Undoing any other choice may be possible in several ways.
        let is_sure =
            |power| !matches!(Open::of(power), Some(Open::Choice(nth)) if !choices[nth].is_sure);
        let settled =
            (!self.moves.powers.iter().all(is_sure)).then(|| self.settled().ok()).flatten();
        Self {
            puzzle: self.puzzle.clone(),
            moves: settled.as_ref().unwrap_or(&self.moves).inverse(),
        }
    }

    /// Its moves, if it starts at the solved position or else ends there.
    fn settled(&self) -> Result<model::Sequence, model::Blocked> {
        let declared = &self.puzzle.0.declared;
        let from_solved =
            |moves: &model::Sequence| declared.settled(&declared.coloring.solved, moves);
        from_solved(&self.moves).or_else(|blocked| {
            from_solved(&self.moves.inverse()).map(|moves| moves.inverse()).map_err(|_| blocked)
        })
    }

    /// [`Self::settled`], or else its moves in the first place where it may be possible.
    pub(super) fn somewhere(&self) -> Result<model::Sequence, Error> {
        self.settled().or_else(|blocked| {
            let readings = self.puzzle.0.declared.readings(&self.moves).unwrap_or_default();
            readings.into_iter().next().ok_or_else(|| blocked.into())
        })
    }

    /// This sequence and then `next`. It is an error if the puzzle lacks a move of that.
    ///
    /// ```
    /// let cube = puzzengine::Puzzle::load("3x3x3")?;
    /// assert_eq!(cube.sequence("R U")?.then(&cube.sequence("F'")?)?.to_string(), "R U F'");
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn then(&self, next: &Self) -> Result<Self, Error> {
        let next = next.on(&self.puzzle)?;
        let moves = model::Sequence::joined([&self.on(&next.puzzle)?.moves, &next.moves]);
        Ok(Self { puzzle: next.puzzle.clone(), moves })
    }

    /// How often it must be done until every piece is back, with all pieces told apart. It is 0
    /// if no position allows its choices.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("3x3x3")?.sequence("R U")?.order(), 105u32.into());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn order(&self) -> BigUint {
        self.somewhere()
            .map(|moves| self.puzzle.0.declared.effect(&moves).order())
            .unwrap_or_default()
    }

    /// Its length in the metric of this name. `None` if the metric's terms cannot spell it.
    ///
    /// ```
    /// let sequence = puzzengine::Puzzle::load("3x3x3")?.sequence("R U2")?;
    /// assert_eq!((sequence.length("turn")?, sequence.length("step")?), (Some(2), Some(3)));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn length(&self, metric: &str) -> Result<Option<u128>, Error> {
        let (declared, played) = (&self.puzzle.0.declared, self.puzzle.model());
        let metric = self.puzzle.chosen_metric(&Some(metric.into()))?;
        let moves = self.somewhere()?;
        if self.puzzle.0.moves.is_none() {
            return Ok(declared.length(&moves, &metric.rule));
        }
        // A metric over some of the moves is a list of terms of the whole puzzle.
        let terms = metric.terms(played)?;
        let text = terms.iter().map(|term| played.write_sequence(&term.sequence)).join(" ");
        let rule = MetricRule::Listed(read_terms(declared, "--moves", &text)?);
        Ok(declared.length(&moves, &rule))
    }

    /// Its cycles, its order and its lengths in the named metrics, or else in the default ones.
    ///
    /// ```
    /// let explanation = puzzengine::Puzzle::load("dualcircle")?.sequence("R")?.explain(&[])?;
    /// assert!(explanation.to_string().contains("(a b c d e f) (g+1)"));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn explain(&self, metrics: &[String]) -> Result<Explanation, Error> {
        // Where it could be in several places, the names of its moves show which is meant.
        let (moves, has_choices) = match self.settled() {
            Ok(moves) => (moves, self.moves.is_open()),
            Err(_) => (self.somewhere()?, false),
        };
        let names = self.puzzle.chosen_metrics(metrics)?.into_iter().map(|metric| &metric.name);
        let lengths =
            names.map(|name| self.length(name).map(|it| (name.clone(), it))).try_collect()?;
        let declared = &*self.puzzle.0.declared;
        let puzzle = match declared.regrip_by(&self.moves) {
            Some(_) => declared.with_visible_frame()?,
            None => Cow::Borrowed(declared),
        };
        Ok(Explanation::new(&puzzle, (&moves, has_choices), lengths))
    }

    /// The same sequence as one of `puzzle`, or else of its fallback.
    pub(super) fn on(&self, puzzle: &Puzzle) -> Result<Cow<'_, Self>, Error> {
        match self.puzzle.is_declared_as(puzzle) {
            true => Ok(Cow::Borrowed(self)),
            false => puzzle.sequence(&self.to_string()).map(Cow::Owned),
        }
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.puzzle.0.declared.write_spelled(&self.moves))
    }
}

impl fmt::Debug for Sequence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Sequence({self})")
    }
}

impl Serialize for Sequence {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl PartialEq for Sequence {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Sequence {}
