//! Positions: reading them, moving them and writing them.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use puzzengine_model as model;
use puzzengine_model::{Frame, Held};
use serde::{Serialize, Serializer};

use crate::language::{
    Source, code_of, is_facelets, position_in_address, read_held_cycles, read_position,
    read_scramble,
};
use crate::{Diagnostic, Error, Puzzle, ReadError, Sequence};

/// A position that is made move by move forgets its scramble past this length.
const MAX_KEPT_MOVES: usize = 1000;

/// A position, as text in one of its forms.
///
/// ```
/// use puzzengine::{Given, Puzzle};
///
/// let puzzle = Puzzle::load("dualcircle")?;
/// assert_eq!(puzzle.position(Given::Scramble("R"))?, puzzle.position(Given::Cycles("(g+1)"))?);
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Given<'a> {
    /// What a sequence such as `R U'` makes of the solved puzzle.
    Scramble(&'a str),
    /// What cycles such as `(a+3) (b c)` make of it, as if by taking it apart.
    Cycles(&'a str),
    /// What lies in each slot, as in `corners: blue red+1 c3; edges: grey green`; or the puzzle's
    /// facelets; or the address of a page that `play` wrote.
    Position(&'a str),
    /// Any of those, in the form that it has. Slots and moves may share names, so brackets may read
    /// in two ways, and that is an error.
    Any(&'a str),
}

/// Which [`Given`] a text is.
///
/// ```
/// use puzzengine::{Form, Given};
///
/// assert_eq!(Form::Cycles.given("(a b)"), Given::Cycles("(a b)"));
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`Given` tells of each")]
pub enum Form {
    Scramble,
    Cycles,
    Position,
    #[default]
    Any,
}

/// What lies in each slot of a puzzle, and how the puzzle is held.
///
/// It prints and serialises as [`Given::Position`] reads it. Two are equal if a player could not
/// tell them apart.
///
/// ```
/// let puzzle = puzzengine::Puzzle::parse("orbit beads { a b c }\nmove R = (a b c)")?;
/// let turn = puzzle.sequence("R")?;
/// let position = puzzle.solved().apply(&turn)?;
/// assert_eq!(position.to_string(), "beads: c a b");
/// assert!(!position.is_solved() && position.apply(&turn.inverse())?.is_solved());
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone)]
pub struct Position {
    pub(super) puzzle: Puzzle,
    pub(super) held: Held,
    /// The moves that make it from the solved position, if it was given by those.
    pub(super) scramble: Option<model::Sequence>,
    /// In a family with a fallback: how it was given, and the moves since, for that member to read.
    story: Option<Box<(Form, String, String)>>,
}

impl Form {
    /// `text` in this form.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::load("floppy")?;
    /// let position = puzzle.position(Form::Cycles.given("(FR BR) (R+1)"))?;
    /// assert_eq!(position, puzzle.position(Given::Scramble("R"))?);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn given(self, text: &str) -> Given<'_> {
        match self {
            Self::Scramble => Given::Scramble(text),
            Self::Cycles => Given::Cycles(text),
            Self::Position => Given::Position(text),
            Self::Any => Given::Any(text),
        }
    }
}

impl<'a> Given<'a> {
    fn form_and_text(self) -> (Form, &'a str) {
        match self {
            Self::Scramble(text) => (Form::Scramble, text),
            Self::Cycles(text) => (Form::Cycles, text),
            Self::Position(text) => (Form::Position, text),
            Self::Any(text) => (Form::Any, text),
        }
    }

    /// The position, with interchangeable colors as they fall.
    fn read(self, puzzle: &model::Puzzle) -> Result<Reading, ReadError> {
        match self {
            Self::Scramble(text) => {
                read_scramble(puzzle, text).map(|(held, moves)| (held, Some(moves)))
            }
            Self::Cycles(text) => Ok((read_held_cycles(puzzle, text)?, None)),
            Self::Position(text) => Ok((read_position(puzzle, text)?, None)),
            Self::Any(text) => read_any(puzzle, text),
        }
    }
}

/// A position, with its scramble if it was given as one.
type Reading = (Held, Option<model::Sequence>);

fn read_any(puzzle: &model::Puzzle, text: &str) -> Result<Reading, ReadError> {
    let code = code_of(puzzle, text);
    let code = code.trim_start();
    let is_listing = code.contains(':') && !code.contains('[');
    if is_listing || is_facelets(puzzle, text) || position_in_address(puzzle, text).is_some() {
        return Given::Position(text).read(puzzle);
    } else if !code.starts_with('(') {
        return Given::Scramble(text).read(puzzle);
    }
    let place = |error: &ReadError| error.diagnostics()[0].span.bytes.start;
    match (Given::Scramble(text).read(puzzle), Given::Cycles(text).read(puzzle)) {
        (Ok(first), Ok(second)) if first.0 != second.0 => {
            let whole = Source::new("position", text).whole();
            let error = Diagnostic::error(&whole, "this reads both as a sequence and as cycles");
            Err(error.with_hint("say which with `--form scramble` or `--form cycles`").into())
        }
        (Ok(position), _) | (_, Ok(position)) => Ok(position),
        // The form that was meant reads further.
        (Err(first), Err(second)) => Err(std::cmp::max_by_key(first, second, place)),
    }
}

impl Puzzle {
    /// The first solved position.
    ///
    /// ```
    /// assert!(puzzengine::Puzzle::load("floppy")?.solved().is_solved());
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn solved(&self) -> Position {
        let solved = self.0.declared.coloring.solved.clone().into();
        Position::given(self, Given::Scramble(""), (solved, Some(model::Sequence::default())))
    }

    /// Reads a position. If only the definition's `fallback` can, the position is of that member.
    ///
    /// ```
    /// use puzzengine::{Given, Puzzle};
    ///
    /// let position = Puzzle::load("pyraminx")?.position(Given::Scramble("U r"))?;
    /// assert_eq!(position.puzzle().parameters(), [("tips".into(), 1)]);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn position(&self, given: Given) -> Result<Position, ReadError> {
        self.reading(|member| Ok(Position::given(member, given, given.read(&member.0.declared)?)))
    }
}

impl Position {
    pub(super) fn new(puzzle: &Puzzle, (held, scramble): Reading) -> Self {
        Self { puzzle: puzzle.clone(), held, scramble, story: None }
    }

    pub(super) fn given(puzzle: &Puzzle, given: Given, reading: Reading) -> Self {
        let (form, text) = given.form_and_text();
        let story =
            puzzle.0.declared.fallback.as_ref().map(|_| (form, text.into(), String::new()).into());
        Self { story, ..Self::new(puzzle, reading) }
    }

    /// The puzzle that it is of.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.solved().puzzle().title(), "Floppy Cube");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// What `sequence` makes of it. It is an error if a rule blocks a move.
    ///
    /// ```
    /// let puzzle = puzzengine::Puzzle::parse("orbit o { a b c }\nmove R = (a b c)\nforbid a in b")?;
    /// assert!(puzzle.solved().apply(&puzzle.sequence("R")?).is_err());
    /// assert!(puzzle.solved().apply(&puzzle.sequence("R'")?).is_ok());
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn apply(&self, sequence: &Sequence) -> Result<Self, Error> {
        let moves = sequence.on(&self.puzzle)?;
        if !moves.puzzle.is_declared_as(&self.puzzle) {
            return self.on(&moves.puzzle)?.apply(&moves);
        }
        let puzzle = &self.puzzle.0.declared;
        let seen = puzzle.try_apply(&self.held.seen, &moves.moves)?;
        let regrip = puzzle
            .regrip_by(&moves.moves)
            .filter(|_| !matches!(puzzle.frame, Frame::InHand { .. }));
        let before = self
            .held
            .grip
            .clone()
            .or_else(|| regrip.as_ref().and_then(|_| puzzle.grip_of(&self.held)));
        let grip = before.into_iter().chain(regrip).reduce(|first, next| first.then(&next));
        let mut story = self.story.clone();
        story.iter_mut().for_each(|story| story.2 += &format!(" {moves}"));
        let held = Held { seen, grip: grip.filter(|grip| !grip.is_identity()) };
        // A long game would otherwise copy all its moves at each one.
        let scramble = self.scramble.as_ref().filter(|it| it.powers.len() < MAX_KEPT_MOVES);
        let scramble = scramble.map(|earlier| model::Sequence::joined([earlier, &moves.moves]));
        Ok(Self { puzzle: self.puzzle.clone(), held, scramble, story })
    }

    /// Whether it is solved, in whichever way the puzzle is held.
    ///
    /// ```
    /// let cube = puzzengine::Puzzle::load("3x3x3")?;
    /// assert!(cube.solved().apply(&cube.sequence("x y")?)?.is_solved());
    /// assert!(!cube.solved().apply(&cube.sequence("M")?)?.is_solved());
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn is_solved(&self) -> bool {
        let puzzle = &self.puzzle.0.declared;
        match puzzle.upright(&self.held) {
            Some(position) => puzzle.is_solved(&position),
            None => {
                puzzle.in_any_grip().is_ok_and(|whole| whole.is_solved(&whole.hold(&self.held)))
            }
        }
    }

    /// For each slot, its name, what the piece in it is called, and that piece's twist.
    ///
    /// ```
    /// let position = puzzengine::Puzzle::load("floppy")?.position(puzzengine::Given::Scramble("R"))?;
    /// assert_eq!(position.pieces()[0], ("FR".into(), "BR".into(), 0));
    /// assert_eq!(position.pieces()[4], ("R".into(), "R".into(), 1));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn pieces(&self) -> Vec<(String, String, u32)> {
        let puzzle = self.shown_on();
        let pieces = puzzle.slot_names.iter().zip(puzzle.hold(&self.held).pieces);
        pieces.map(|(slot, it)| (slot.clone(), puzzle.word_for(it.kind).into(), it.twist)).collect()
    }

    /// The same position as one of `puzzle`, which may be another member of the family or another
    /// reading of the file.
    pub(super) fn on(&self, puzzle: &Puzzle) -> Result<Cow<'_, Self>, Error> {
        if self.puzzle.is_declared_as(puzzle) {
            return Ok(Cow::Borrowed(self));
        }
        let read = |given: Given| {
            Ok::<_, Error>(Self::given(puzzle, given, given.read(&puzzle.0.declared)?))
        };
        Ok(Cow::Owned(match self.story.as_deref() {
            Some((form, text, moves)) => read(form.given(text))?.apply(&puzzle.sequence(moves)?)?,
            None => read(Given::Position(&self.to_string()))?,
        }))
    }

    /// The puzzle that shows it, which has slots for the frame if that is turned and can be seen.
    pub(super) fn shown_on(&self) -> Cow<'_, model::Puzzle> {
        let puzzle = &*self.puzzle.0.declared;
        let framed = self.held.grip.as_ref().and_then(|_| puzzle.with_visible_frame().ok());
        framed.unwrap_or(Cow::Borrowed(puzzle))
    }

    /// What equal positions have in common.
    fn canonical(&self) -> String {
        let puzzle = self.shown_on();
        puzzle.write_position(&puzzle.coloring.canonical(puzzle.hold(&self.held)))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let puzzle = self.shown_on();
        out.write_str(&puzzle.write_position(&puzzle.hold(&self.held)))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Position({self})")
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.canonical() == other.canonical()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.canonical().hash(state);
    }
}
