//! Moves, one after another.

use super::MoveId;

/// A move done `amount` times; backwards if that is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Power {
    pub of: MoveId,
    pub amount: i64,
}

/// Powers of moves, read left to right.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sequence {
    pub powers: Vec<Power>,
}

impl Sequence {
    /// `parts`, one after another.
    pub(crate) fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        parts.into_iter().flat_map(|part| &part.powers).copied().collect()
    }

    pub(crate) fn inverse(&self) -> Self {
        self.powers
            .iter()
            .rev()
            .map(|&Power { of, amount }| Power { of, amount: -amount })
            .collect()
    }
}

impl FromIterator<Power> for Sequence {
    fn from_iter<I: IntoIterator<Item = Power>>(powers: I) -> Self {
        Self { powers: powers.into_iter().collect() }
    }
}
