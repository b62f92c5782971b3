//! The scramble files of twsearch, ksolve+ and ksolve++. Each may use the statements of the others.

use std::sync::Arc;

use fastrand::Rng;
use num_traits::ToPrimitive;
use puzzengine_model::{Held, Move, MoveId, Position, Power, Puzzle, Sequence};

use super::blocks::Block;
use super::goal::PartialGoal;
use super::ksolve::check_no_limits;
use super::legend::Legend;
use super::sets::Cell;
use super::state::State;
use super::words::Words;
use super::{Dialect, patterns};
use crate::language::{Diagnostic, Diagnostics, ReadError, Source, Span, read_scramble, suggest};

const KEYWORDS: [&str; 13] = [
    "Scramble",
    "ScrambleAlg",
    "ScrambleState",
    "StartState",
    "RandomScramble",
    "CPOS",
    "MaxDepth",
    "Slack",
    "QTM",
    "HTM",
    "MoveLimits",
    "StartDepth",
    "MaxSolutions",
];
const RANDOM_MOVES: usize = 10_000;
/// Scrambles times slots.
const MAX_PIECES: usize = 1 << 26;

/// A position from a scramble file.
pub(crate) struct Scramble {
    pub line: usize,
    pub name: Option<String>,
    /// With a goal, this is a position of the puzzle as [`PartialGoal::repainted`] gives it.
    pub position: Held,
    /// The moves that make it, if it was given by those.
    pub moves: Option<Sequence>,
    pub demands: Demands,
}

/// What a file asks of a scramble's solution.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Demands {
    /// What counts as solved, if not what the puzzle says.
    pub goal: Option<PartialGoal>,
    pub metric: Option<&'static str>,
    pub max_depth: Option<usize>,
    /// By how much listed solutions may be longer than the shortest, and how many they may be.
    pub slack: Option<usize>,
    pub solutions: Option<usize>,
}

/// Whether `source` is a scramble file or a pattern, and not one position a line.
pub(crate) fn is_scramble_file(source: &Arc<Source>, puzzle: &Puzzle) -> bool {
    let names = puzzle.moves_and_rotations().map(|it| &it.name);
    let mut names = names.chain(puzzle.sequences.iter().map(|it| &it.name));
    let is_keyword = |word: &str| KEYWORDS.contains(&word) && names.all(|name| name != word);
    Words::new(source).next().as_ref().map(Span::text).is_some_and(is_keyword)
        || is_pattern(source)
        || source.name.ends_with(".scr") && source.text.lines().any(|line| line.trim() == "End")
}

fn is_pattern(source: &Source) -> bool {
    source.text.trim_start().starts_with('{') || source.name.ends_with(".json")
}

/// Reads the scrambles for `puzzle`, with the warnings. A random one uses the moves of `played`.
pub(crate) fn read_scrambles(
    source: &Arc<Source>,
    (puzzle, legend): (&Puzzle, &Legend),
    played: &Puzzle,
) -> Result<(Vec<Scramble>, Vec<Diagnostic>), ReadError> {
    let (mut diagnostics, mut scrambles) = (Diagnostics::default(), Vec::new());
    if is_pattern(source) {
        let position = patterns::read_scramble(source, (puzzle, legend), &mut diagnostics);
        let scramble = |it: Position| Scramble {
            line: 1,
            name: None,
            position: it.into(),
            moves: None,
            demands: Demands::default(),
        };
        return diagnostics.finish(position.map(scramble).into_iter().collect());
    }
    let (words, demands) = (Words::new(source), Demands::default());
    let mut reader =
        Reader { words, puzzle, played, legend, demands, diagnostics: &mut diagnostics };
    let (mut line, mut counted) = (1 + source.lines_before, 0);
    while let Some(keyword) = reader.words.next() {
        line += source.text[counted..keyword.bytes.start].matches('\n').count();
        counted = keyword.bytes.start;
        if scrambles.len() * puzzle.twists.len() > MAX_PIECES {
            let error = Diagnostic::error(&keyword, "the file has more scrambles than can be held");
            reader.diagnostics.push(error.with_hint("split it here"));
            break;
        }
        match reader.statement(&keyword, line) {
            Ok(scramble) => scrambles.extend(scramble),
            Err(error) => {
                reader.diagnostics.push(error);
                reader.words.skip_to(&KEYWORDS);
            }
        }
    }
    diagnostics.finish(scrambles)
}

struct Reader<'a> {
    words: Words,
    puzzle: &'a Puzzle,
    played: &'a Puzzle,
    legend: &'a Legend,
    /// Each holds until it is changed.
    demands: Demands,
    diagnostics: &'a mut Diagnostics,
}

impl Reader<'_> {
    fn statement(&mut self, keyword: &Span, line: usize) -> Result<Option<Scramble>, Diagnostic> {
        let word = keyword.text();
        let name = KEYWORDS[..5].contains(&word).then(|| self.words.title());
        let mut moves = None;
        let (position, goal) = match word {
            "Scramble" | "ScrambleState" | "StartState" => match self.state(keyword)? {
                Some((position, goal)) => (position.into(), goal),
                None => return Ok(None),
            },
            "ScrambleAlg" => {
                let (position, sequence) =
                    self.sequence(keyword, name.as_deref().unwrap_or_default())?;
                moves = Some(sequence);
                (position, None)
            }
            "RandomScramble" => {
                if let Some(word) = self.contents(keyword).first() {
                    return Err(Diagnostic::error(word, "a `RandomScramble` holds nothing")
                        .with_hint("put `End` after its first line; `ScrambleAlg` takes moves"));
                }
                (random_position(self.played, line as u64).into(), None)
            }
            "CPOS" => {
                (self.legend.read_compact(&self.argument(keyword)?, self.puzzle)?.into(), None)
            }
            _ => return self.setting(keyword).map(|()| None),
        };
        let (name, demands) =
            (name.filter(|it| !it.is_empty()), Demands { goal, ..self.demands.clone() });
        // In ksolve++, a setting holds for one scramble.
        if self.legend.dialect == Some(Dialect::KsolvePlusPlus) {
            self.demands = Demands { metric: self.demands.metric, ..Demands::default() };
        }
        Ok(Some(Scramble { line, name, position, moves, demands }))
    }

    fn setting(&mut self, keyword: &Span) -> Result<(), Diagnostic> {
        match keyword.text() {
            "QTM" => self.demands.metric = Some("step"),
            "HTM" => self.demands.metric = Some("turn"),
            "MaxDepth" => self.demands.max_depth = Some(self.number(keyword)?),
            "Slack" => self.demands.slack = Some(self.number(keyword)?).filter(|&it| it > 0),
            // ksolve++ starts at 1 anyway.
            "StartDepth" if self.number(keyword)? > 1 => {
                return Err(Diagnostic::error(
                    keyword,
                    "a search here cannot pass over short solutions",
                )
                .with_hint("remove the `StartDepth`"));
            }
            "MaxSolutions" => self.demands.solutions = Some(self.number(keyword)?.max(1)),
            "StartDepth" => {}
            "MoveLimits" => check_no_limits(&self.contents(keyword))?,
            other => {
                return Err(Diagnostic::error(keyword, format!("unknown keyword `{keyword}`"))
                    .with_hint(suggest(other, "keywords", KEYWORDS)));
            }
        }
        Ok(())
    }

    fn argument(&mut self, keyword: &Span) -> Result<Span, Diagnostic> {
        self.words.next_if(|word| !KEYWORDS.contains(&word)).ok_or_else(|| {
            Diagnostic::error(keyword, format!("this `{keyword}` has no value"))
                .with_hint("put one after it, on the same line")
        })
    }

    fn number(&mut self, keyword: &Span) -> Result<usize, Diagnostic> {
        Ok(Cell::read(self.argument(keyword)?)?.within(0..i32::MAX.into(), "the number")? as usize)
    }

    fn dialect(&self) -> Dialect {
        self.legend.dialect.filter(|&it| it == Dialect::Twsearch).unwrap_or(Dialect::Ksolve)
    }

    fn block<'a>(&'a mut self, heading: &'a Span) -> (Block<'a>, &'a mut Diagnostics) {
        let (sets, dialect) = (&self.legend.sets, self.dialect());
        let block = Block { words: &mut self.words, sets, dialect, heading, keywords: &KEYWORDS };
        (block, self.diagnostics)
    }

    fn contents(&mut self, heading: &Span) -> Vec<Span> {
        let (block, diagnostics) = self.block(heading);
        block.words(diagnostics)
    }

    /// The position that `--scramble` gives for the block's moves, and those.
    fn sequence(&mut self, heading: &Span, name: &str) -> Result<(Held, Sequence), Diagnostic> {
        let words = self.contents(heading);
        let (Some(first), Some(last)) = (words.first(), words.last()) else {
            let solved = &self.puzzle.coloring.solved;
            if name.contains(' ')
                && read_scramble(self.puzzle, name).is_ok_and(|it| it.0.seen != *solved)
            {
                return Err(Diagnostic::error(heading, "this scramble has a name, but no moves")
                    .with_hint("the rest of this line is the name; put the moves on the next"));
            }
            return Ok((solved.clone().into(), Sequence::default()));
        };
        let place = first.through(last);
        let text = self.legend.with_new_names(place.text());
        read_scramble(self.puzzle, &text).map_err(|error| {
            let mut error = error.diagnostics()[0].clone();
            if text == place.text() {
                return placed(&error, &place);
            }
            (error.span, error.related) = (place.clone(), None);
            error
        })
    }

    /// A position that is given slot by slot, with its goal. It is `None` after an error.
    fn state(
        &mut self,
        heading: &Span,
    ) -> Result<Option<(Position, Option<PartialGoal>)>, Diagnostic> {
        let mut state = State::new(self.legend, i64::from(heading.text() == "Scramble"));
        let (puzzle, dialect) = (self.puzzle, self.dialect());
        let (block, diagnostics) = self.block(heading);
        let mut is_sound = true;
        for lists in block.lists(diagnostics) {
            lists.set.check_twists(&lists.twists, dialect, diagnostics);
            let taken = state.take(&lists, diagnostics);
            is_sound &= diagnostics.accept(taken).is_some();
        }
        is_sound.then(|| state.finish(puzzle, heading)).transpose()
    }
}

/// The end of a long random walk, which is the same each time.
fn random_position(puzzle: &Puzzle, seed: u64) -> Position {
    let (mut rng, mut position) = (Rng::with_seed(seed), puzzle.coloring.solved.clone());
    let order = |it: &Move| it.transformation.order().to_i64().unwrap_or(i64::MAX).min(1000);
    let orders: Vec<i64> = puzzle.moves.iter().map(order).collect();
    for _ in (0..RANDOM_MOVES).take_while(|_| !orders.is_empty()) {
        let of = rng.usize(..orders.len());
        let power = Power { of: MoveId::new(of), amount: rng.i64(1 - orders[of]..orders[of]) };
        position =
            puzzle.try_apply(&position, &Sequence { powers: vec![power] }).unwrap_or(position);
    }
    position
}

/// An error in the text of `part`, as an error in the source of `part`.
pub(crate) fn placed(error: &Diagnostic, part: &Span) -> Diagnostic {
    let mut error = error.clone();
    let related = error.related.as_deref_mut().map(|(span, _)| span);
    for span in related.into_iter().chain([&mut error.span]) {
        *span = part.part(span.bytes.clone());
    }
    error
}
