//! One law: how it reads, and whether a position obeys it.

use std::fmt;
use std::sync::Arc;

use puzzengine_model::{Position, Puzzle};

use super::Ratio;
use super::formula::Formula;
use super::orientation::Orientation;
use super::reading::Reading;

/// Something that holds when the puzzle is solved, and that no move can change.
///
/// It displays as its statement, followed by what its symbols mean.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Law {
    #[doc(hidden)]
    pub statement: String,
    /// What each symbol in the statement means.
    #[doc(hidden)]
    pub definitions: Vec<String>,
    /// By how much it divides the arrangements that obey the earlier laws, if that is known.
    #[doc(hidden)]
    pub factor: Option<Ratio>,
    pub(super) rule: Rule,
}

/// What a law demands.
#[derive(Clone, Debug)]
pub(super) enum Rule {
    Orientation(Arc<Orientation>),
    /// Each formula is zero.
    Zero(Vec<Formula>, Arc<[Reading]>),
}

impl Law {
    /// The number modulo which the law holds.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.count()?.laws()[0].modulus(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn modulus(&self) -> u64 {
        match &self.rule {
            Rule::Orientation(rule) => rule.modulus(),
            Rule::Zero(formulas, _) => formulas.iter().map(|each| each.modulus).max().unwrap_or(1),
        }
    }

    /// 1 for a sum of parities and twists, and 2 or 3 if the law multiplies that many of them.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("dualcircle")?.count()?.laws()[0].degree(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn degree(&self) -> usize {
        let Rule::Zero(formulas, _) = &self.rule else { return 1 };
        let terms = formulas.iter().flat_map(|each| each.terms.keys());
        terms.map(|term| term.degree()).max().unwrap_or(1)
    }

    /// How `arrangement` breaks the law, if it does.
    pub(super) fn breach(&self, puzzle: &Puzzle, arrangement: &Position) -> Option<String> {
        match &self.rule {
            Rule::Orientation(rule) if rule.shift(arrangement).is_some() => None,
            Rule::Orientation(rule) => {
                let (slot, twist, wanted) = rule.misfit(arrangement)?;
                Some(format!(
                    "the twist in {} is {twist} here, and would have to be {wanted} (mod {})",
                    puzzle.slot_name(slot),
                    rule.modulus()
                ))
            }
            Rule::Zero(formulas, readings) => {
                formulas.iter().zip(1..).find_map(|(formula, nth)| {
                    let value = formula.value(readings, arrangement).filter(|&value| value != 0)?;
                    let what =
                        if formulas.len() > 1 { format!("sum {nth}") } else { "its value".into() };
                    Some(format!("{what} is {value} here, and 0 when solved"))
                })
            }
        }
    }
}

impl fmt::Display for Law {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.statement)?;
        if !self.definitions.is_empty() {
            write!(out, ", where {}", self.definitions.join("; "))?;
        }
        Ok(())
    }
}
