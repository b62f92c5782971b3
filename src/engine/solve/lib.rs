//! Decides whether a position can be solved, and solves it.
//!
//! A [`Solver`] decides from the group alone, so it never searches for a solution that does not
//! exist. It then looks for a shortest one (`optimal`), as deep as the puzzle's size allows, and
//! beyond that for a short one (`long`), in phases if it can (`phased`). Where rules block moves, the shapes decide
//! (`by_shapes`). Those puzzles, and costs, need a plainer search (`by_keys`).

pub mod algs;
mod answer;
mod by_group;
mod by_keys;
mod by_shapes;
mod canonical;
mod corridor;
pub mod diameter;
mod drawing;
mod factor;
mod held;
mod listing;
mod long;
pub mod method;
mod mirror;
mod optimal;
mod phased;
mod sample;
mod sliding;
mod solver;
mod spelling;
mod target;
mod tidy;
mod undoing;
mod unsolvable;

pub use answer::{Answer, TermWriter};
pub use drawing::{Demands, Scrambler};
pub use held::HeldSolver;
pub use listing::Listing;
pub use long::LongSolver;
pub use mirror::{Mirror, mirrors};
pub use sample::{Estimate, Sample, sample};
pub use solver::{Known, Settings, Solver};
pub use tidy::merged;
pub use undoing::Undoer;
pub use unsolvable::{Unsolvable, refusals};

use puzzengine_group::{NoShapes, NoWords};
use puzzengine_model::{Stop, TooManyGrips, TooManyTerms};
use puzzengine_search::space::ReducedPuzzle;

/// Why a solver gave no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SolveError {
    #[error(transparent)]
    Tables(#[from] NoWords),
    #[error(transparent)]
    Terms(#[from] TooManyTerms),
    #[error(transparent)]
    Grips(#[from] TooManyGrips),
    #[error("the operating system refuses the memory for a search")]
    Memory,
    #[error(
        "the memory is full, and no solution is within {searched_depth}; a larger `--memory` \
         searches further"
    )]
    TooFar { searched_depth: usize },
    #[error(
        "the shapes of this puzzle are too many or do not all lead back, so drawing uniformly takes \
         a list of all its positions, and there are over {0}; a larger `--memory` allows more"
    )]
    TooManyToDraw(u64),
    #[error(
        "free terms join over {0} positions into one, which is the limit for a sample; give them a \
         cost"
    )]
    TooManyJoined(u64),
    #[error("solutions are listed only in a metric of up to {0} terms; choose one such as `step`")]
    TooManyToList(usize),
    #[error("no position takes {wanted} or more; the farthest take {greatest}")]
    NoneSoFar { wanted: usize, greatest: usize },
    #[error(
        "none of {tries} random positions in a row takes {wanted} or more; give a smaller `--min-distance`"
    )]
    TooRare { wanted: usize, tries: usize },
    #[error(transparent)]
    Shapes(#[from] NoShapes),
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("the solution found does not solve the position, which is a fault in puzzengine")]
    Wrong,
}

/// Whether each position is one element of the group, and so has an inverse.
fn tells_all_apart(ReducedPuzzle { coloring, twists, .. }: &ReducedPuzzle) -> bool {
    let shown = coloring.solved.pieces.iter().map(|it| &coloring.shown_twists[it.kind.index()]);
    coloring.interchangeable.is_empty()
        && coloring.shown_twists.len() == twists.len()
        && shown.eq(twists.iter())
}
