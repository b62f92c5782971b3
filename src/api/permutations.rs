//! Puzzles from lists of permutations, and their positions as lists.

use std::sync::Arc;

use crate::interop::{Legend, Listing};
use crate::{Error, Position, Puzzle};

/// A puzzle as permutations of a list, as CayleyPy and SymPy hold them. Start from the default and
/// set fields.
///
/// ```
/// let mut given = puzzengine::Permutations::default();
/// given.generators = vec![vec![1, 2, 3, 0], vec![1, 0, 2, 3]];
/// given.goal = Some(vec![0, 0, 1, 1]);
/// let puzzle = puzzengine::Puzzle::from_permutations(&given)?;
/// assert_eq!(puzzle.count()?.positions(), Some(&6u32.into()));
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Permutations {
    /// The puzzle's title.
    pub title: String,
    /// Each has the numbers from 0 in some order. Generator `p` turns the list `x` into the one with
    /// the entries `x[p[i]]`.
    pub generators: Vec<Vec<usize>>,
    /// One for each generator, or none for `g0`, `g1` and so on. What a sequence cannot hold is
    /// respelled.
    pub names: Vec<String>,
    /// The solved list, whose equal entries are alike. By default 0, 1, 2 and so on.
    pub goal: Option<Vec<usize>>,
}

impl Puzzle {
    /// The puzzle of some permutations. Points that always move together become one piece.
    ///
    /// Its default metric is `generators`, which has just those as terms. `inverses` has their
    /// inverses, and `step` has both.
    ///
    /// ```
    /// let mut given = puzzengine::Permutations::default();
    /// given.generators = vec![vec![1, 0, 2], vec![0, 2, 1]];
    /// let analysis = puzzengine::Puzzle::from_permutations(&given)?.analyze(&Default::default())?;
    /// assert_eq!(analysis.tables[0].counts, [1, 2, 2, 1]);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn from_permutations(given: &Permutations) -> Result<Self, Error> {
        let (puzzle, listing) = Listing::new(given).map_err(Error::input)?;
        let legend = Legend::of(&puzzle);
        let mut made = Self::new(puzzle.into(), legend, Vec::new(), Vec::new());
        Arc::make_mut(&mut made.0).listing = Some(listing.into());
        Ok(made)
    }

    /// The position that has the goal's entries in this order, for a puzzle
    /// [from permutations](Self::from_permutations). It is an error if no pieces have those colors.
    ///
    /// ```
    /// let mut given = puzzengine::Permutations::default();
    /// given.generators = vec![vec![1, 0, 2], vec![0, 2, 1]];
    /// let puzzle = puzzengine::Puzzle::from_permutations(&given)?;
    /// let answer = puzzle.solver(&Default::default())?.solve(&puzzle.position_of_list(&[2, 0, 1])?)?;
    /// assert_eq!(answer.solutions(), ["g0 g1"]);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn position_of_list(&self, list: &[usize]) -> Result<Position, Error> {
        let position = self.listing()?.read(&self.0.declared, list).map_err(Error::input)?;
        Ok(Position::new(self, (position.into(), None)))
    }

    fn listing(&self) -> Result<&Listing, Error> {
        self.0.listing.as_deref().ok_or_else(|| {
            Error::input("only a whole puzzle from permutations has lists as positions; use text")
        })
    }
}

impl Position {
    /// The list that [`Puzzle::position_of_list`] reads.
    ///
    /// ```
    /// let mut given = puzzengine::Permutations::default();
    /// given.generators = vec![vec![1, 2, 0]];
    /// let puzzle = puzzengine::Puzzle::from_permutations(&given)?;
    /// assert_eq!(puzzle.solved().apply(&puzzle.sequence("g0")?)?.to_list()?, [1, 2, 0]);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn to_list(&self) -> Result<Vec<usize>, Error> {
        Ok(self.puzzle.listing()?.write(&self.puzzle.0.declared, &self.held.seen))
    }
}
