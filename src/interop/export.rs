//! What writing a puzzle in another format comes to.

/// A puzzle's text in some format.
///
/// ```
/// # use puzzengine::*;
/// let export = Puzzle::load("bicube")?.export(FileFormat::Gap)?;
/// assert!(!export.losses.is_empty(), "a group has no bandages");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// All of the file.
    pub text: String,
    /// Each way in which the text means something else than the puzzle.
    pub losses: Vec<String>,
}

impl Export {
    /// This export, with some lines of comment at its top.
    pub(crate) fn after_comments(mut self, comments: &[String]) -> Self {
        if !comments.is_empty() {
            self.text = format!("{}\n\n{}", comments.join("\n"), self.text);
        }
        self
    }
}

/// The format cannot hold the puzzle at all.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("a .tws file needs a move that does something")]
    NothingMoves,
    #[error("the moves connect {count} slots of orbit `{orbit}`, and twsearch's limit is {limit}")]
    TooManySlots { orbit: String, count: usize, limit: usize },
    #[error("orbit `{orbit}` has {count} twists, and twsearch's limit is {limit}")]
    TooManyTwists { orbit: String, count: u32, limit: u32 },
    #[error(
        "the puzzle has {count} moves, and twsearch's limit is {limit}; choose some with `--moves`"
    )]
    TooManyMoves { count: usize, limit: usize },
    #[error("move `{name}` has an order past twsearch's limit of {limit}")]
    OrderTooHigh { name: String, limit: u32 },
    #[error(
        "orbit `{orbit}` has a forbidden piece past the first {limit}, which is twsearch's limit"
    )]
    TooManyToForbid { orbit: String, limit: usize },
    #[error("slots times twists times moves is past the limit of {limit} for GAP code")]
    TooManyPoints { limit: usize },
}
