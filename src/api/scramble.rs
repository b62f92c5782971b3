//! Uniformly random positions.

use std::fmt;
use std::sync::Arc;

use fastrand::Rng;
use puzzengine_model as model;
use puzzengine_model::lean::par_map;
use puzzengine_solve::Demands;
use serde::Serialize;

use crate::language::read_slots;
use crate::{Control, Error, Given, Position, Puzzle, Sequence};

/// So many are drawn before their sequences are found.
const BATCH: usize = 1 << 10;
/// The most slots in all positions of a batch.
const BATCH_SLOTS: usize = 1 << 15;

/// What to draw. Start from the default and set fields.
///
/// ```
/// # use puzzengine::*;
/// let mut options = ScrambleOptions::default();
/// options.seed = 7;
/// let scrambler = Puzzle::load("floppy")?.scrambler(&options)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScrambleOptions {
    /// The name of the metric whose terms make the positions. By default the puzzle's first.
    pub metric: Option<String>,
    /// The same seed draws the same positions.
    pub seed: u64,
    /// The least length of a solution of each position. Other positions are passed over.
    pub min_distance: usize,
    /// The only slots that may differ from the solved position, such as `edges except UF`.
    pub only: Option<String>,
    /// Its limits hold until [`Scrambler::set_control`] replaces them.
    pub control: Control,
}

/// Draws positions uniformly from those that a metric's terms make of the first solved one.
/// [`Puzzle::scrambler`] makes it.
///
/// ```
/// # use puzzengine::*;
/// let mut scrambler = Puzzle::load("turnstile")?.scrambler(&Default::default())?;
/// let (first, second) = (scrambler.draw(1)?, scrambler.draw(1)?);
/// assert_ne!(first[0].position()?, second[0].position()?);
/// # Ok::<(), Error>(())
/// ```
pub struct Scrambler {
    puzzle: Puzzle,
    drawn_on: Arc<model::Puzzle>,
    source: puzzengine_solve::Scrambler,
    rng: Rng,
    control: Control,
}

/// A random position, and a short sequence that makes it. It prints and
/// serialises as `scramble` does.
///
/// ```
/// # use puzzengine::*;
/// let puzzle = Puzzle::load("floppy")?;
/// let scramble = puzzle.scrambler(&Default::default())?.draw(1)?.remove(0);
/// assert!(scramble.to_string().contains("  # corners: "));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Scramble {
    #[serde(skip)]
    puzzle: Puzzle,
    position: String,
    scramble: String,
}

impl Puzzle {
    /// Makes the tables for drawing positions.
    ///
    /// ```
    /// let puzzle = puzzengine::Puzzle::load("dualcircle")?;
    /// for scramble in puzzle.scrambler(&Default::default())?.draw(3)? {
    ///     assert_eq!(puzzle.solved().apply(&scramble.sequence()?)?, scramble.position()?);
    /// }
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn scrambler(&self, options: &ScrambleOptions) -> Result<Scrambler, Error> {
        self.searchable()?;
        let (metric, control) = (self.chosen_metric(&options.metric)?, options.control.clone());
        let drawn_on = self.in_metric(metric)?;
        let only =
            options.only.as_ref().map(|text| read_slots(&drawn_on, "--only", text)).transpose()?;
        let demands = Demands { min_distance: options.min_distance, only };
        let source =
            puzzengine_solve::Scrambler::new(Arc::clone(&drawn_on), metric, demands, &control)?;
        Ok(Scrambler {
            puzzle: self.clone(),
            drawn_on,
            source,
            rng: Rng::with_seed(options.seed),
            control,
        })
    }
}

impl Scrambler {
    /// So many further scrambles. They do not depend on how many are drawn at a time.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.scrambler(&Default::default())?.draw(5)?.len(), 5);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn draw(&mut self, count: usize) -> Result<Vec<Scramble>, Error> {
        let (mut scrambles, on) = (Vec::new(), &self.drawn_on);
        let batch =
            BATCH.min(BATCH_SLOTS / on.twists.len().max(1)).max(rayon::current_num_threads());
        while scrambles.len() < count {
            self.control.go_on()?;
            let drawn = self.source.draw(batch.min(count - scrambles.len()), &mut self.rng)?;
            scrambles.extend(par_map(drawn, |(position, terms)| Scramble {
                puzzle: self.puzzle.clone(),
                position: on.write_position(&position),
                scramble: on.write_scramble(&model::Sequence::joined(&terms)),
            }));
        }
        Ok(scrambles)
    }

    /// Replaces the options' control, as after it was cancelled. The tables stay.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let options = ScrambleOptions::default();
    /// let mut scrambler = Puzzle::load("floppy")?.scrambler(&options)?;
    /// options.control.cancel();
    /// assert!(scrambler.draw(1).is_err());
    /// scrambler.set_control(Control::default());
    /// assert!(scrambler.draw(1).is_ok());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_control(&mut self, control: Control) {
        self.source.set_control(control.clone());
        self.control = control;
    }
}

impl Scramble {
    /// The position.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::load("floppy")?;
    /// let scramble = puzzle.scrambler(&Default::default())?.draw(1)?.remove(0);
    /// let picture = scramble.position()?.draw(&Default::default())?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn position(&self) -> Result<Position, Error> {
        Ok(self.puzzle.position(Given::Position(&self.position))?)
    }

    /// What makes it from the solved position.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::load("floppy")?;
    /// let scramble = puzzle.scrambler(&Default::default())?.draw(1)?.remove(0);
    /// assert_eq!(puzzle.solved().apply(&scramble.sequence()?)?, scramble.position()?);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn sequence(&self) -> Result<Sequence, Error> {
        self.puzzle.sequence(&self.scramble)
    }
}

/// The sequence, with its position as a comment. One with no moves is the position alone, so that
/// each line reads back.
impl fmt::Display for Scramble {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.scramble.is_empty() {
            true => write!(out, "{}  # solved", self.position),
            false => write!(out, "{}  # {}", self.scramble, self.position),
        }
    }
}
