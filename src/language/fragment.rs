//! Sequences, cycles and positions that are given outside a file.

use puzzengine_model::{Frame, Goal, Held, Position, Puzzle, Sequence, Slot, Transformation};

use super::cursor::Cursor;
use super::cycles::{parse_cycle, transformation};
use super::diagnostic::{Diagnostic, Diagnostics, ReadError};
use super::notation::{is_like_facelets, read_facelets};
use super::orbits::Orbits;
use super::pasted::{position_in_address, without_angle_brackets, without_asides};
use super::position::{parse_listings, position};
use super::sequence::SequenceReader;
use super::source::{Source, Span};
use super::stages::{look_up, parse_goals};
use super::statement::parse_slot_list;
use super::syntax::{Node, Shape, parse_fragment_as};

/// Reads a sequence such as `R U' [R, U]2`.
pub(crate) fn read_sequence(puzzle: &Puzzle, text: &str) -> Result<Sequence, ReadError> {
    Ok(Sequence::joined(placed_terms(puzzle, text)?.iter().map(|(_, term)| term)))
}

/// Reads a sequence, and gives it after what it makes as a scramble. It must be possible.
pub(crate) fn read_scramble(puzzle: &Puzzle, text: &str) -> Result<(Held, Sequence), ReadError> {
    let terms = placed_terms(puzzle, text)?;
    let powers =
        terms.iter().flat_map(|(span, term)| term.powers.iter().map(move |it| (span, *it)));
    let (spans, powers): (Vec<_>, _) = powers.unzip();
    let scramble = Sequence { powers };
    puzzle.scrambled(&scramble).map(|held| (held, scramble)).map_err(|blocked| {
        let error = Diagnostic::error(spans[blocked.index], blocked.to_string());
        error.with_hint("a scramble starts from the solved puzzle, and obeys its rules").into()
    })
}

fn placed_terms(puzzle: &Puzzle, text: &str) -> Result<Vec<(Span, Sequence)>, ReadError> {
    let (whole, nodes) = parse_nodes(puzzle, "sequence", text)?;
    refuse_position(puzzle, &whole, &nodes)?;
    let mut diagnostics = Diagnostics::default();
    let terms = SequenceReader::new(puzzle, false).scramble(&nodes, &mut diagnostics);
    Ok(diagnostics.finish(terms)?.0)
}

/// Names need no spaces between them, so some positions would read as moves.
fn refuse_position(puzzle: &Puzzle, whole: &Span, nodes: &[Node]) -> Result<(), Diagnostic> {
    let is_a_slot = |word: &str| {
        let aliases = puzzle.notation.slots.iter().map(|(name, _)| name);
        puzzle.slot_names.iter().chain(aliases).any(|name| name == word)
            && puzzle.term_names().all(|name| name != word)
    };
    let words = || nodes.iter().filter(|node| node.shape != Shape::Comment);
    let what = if is_facelets(puzzle, whole.text()) && read_position(puzzle, whole.text()).is_ok() {
        "facelets"
    } else if words().count() == puzzle.twists.len().max(2)
        && words().all(|it| is_a_slot(it.span.text()))
    {
        "a list of pieces"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(whole, format!("this reads both as moves and as {what}")).with_hint(
        "for moves, put a space after each; for a position, name each orbit as in `edges: a b c`",
    ))
}

/// Reads a list of terms, of which a bracket is one. Messages call the text `name`.
pub(crate) fn read_terms(
    puzzle: &Puzzle,
    name: &str,
    text: &str,
) -> Result<Vec<Sequence>, ReadError> {
    let source = Source::new(name, text);
    let nodes = parse_fragment_as(&source, &without_angle_brackets(&source.text))?;
    let mut diagnostics = Diagnostics::default();
    let terms = SequenceReader::new(puzzle, false).terms(&nodes, &mut diagnostics);
    Ok(diagnostics.finish(terms.into_iter().map(|(_, term)| term).collect())?.0)
}

/// Reads cycles such as `(a+3) (b c)`.
pub(crate) fn read_cycles(puzzle: &Puzzle, text: &str) -> Result<Transformation, ReadError> {
    let usage = "write cycles as `(a b c) (d+1)`";
    let cycles = parse(puzzle, ("cycles", usage), text, |cursor| cursor.all(parse_cycle))?;
    let mut diagnostics = Diagnostics::default();
    let effect = transformation(&cycles, &Orbits::of(puzzle), &mut diagnostics);
    Ok(diagnostics.finish(effect)?.0.expect("cycles with no error have an effect"))
}

/// Reads cycles, which may name the frame's slots, and gives what they make of the solved puzzle.
pub(crate) fn read_held_cycles(puzzle: &Puzzle, text: &str) -> Result<Held, ReadError> {
    with_frame(puzzle, ("cycles", text), |puzzle| {
        Ok(puzzle.coloring.apply(&puzzle.coloring.solved, &read_cycles(puzzle, text)?))
    })
}

/// Reads a slot list such as `c1..c4 edges except e1`. Messages call the text `name`.
pub(crate) fn read_slots(puzzle: &Puzzle, name: &str, text: &str) -> Result<Vec<Slot>, ReadError> {
    let usage = "list slots, ranges or orbits, as in `a b c1..c4 edges except e1`";
    let list = parse(puzzle, (name, usage), text, parse_slot_list)?;
    let mut diagnostics = Diagnostics::default();
    let (entries, _) = Orbits::of(puzzle).select(&list, &mut diagnostics);
    Ok(diagnostics.finish(entries.into_iter().flat_map(|(_, slots)| slots).collect())?.0)
}

/// Reads goals as a stage has them, such as `solve { a b } orient { edges }`.
pub(crate) fn read_goals(puzzle: &Puzzle, name: &str, text: &str) -> Result<Vec<Goal>, ReadError> {
    let usage = "write a goal as in a stage: `solve { a b c } orient { edges }`";
    let whole = Source::new(name, text).whole();
    let written = parse(puzzle, (name, usage), text, |cursor| parse_goals(cursor, &whole))?;
    let mut diagnostics = Diagnostics::default();
    let goals = look_up(&written, &Orbits::of(puzzle), &mut diagnostics);
    Ok(diagnostics.finish(goals)?.0)
}

/// Reads a position such as `corners: red blue+1 ?`. Interchangeable colors stay as written.
pub(crate) fn read_listing(puzzle: &Puzzle, text: &str) -> Result<Position, ReadError> {
    let usage = "give each orbit's pieces in the order of its slots, as in `corners: red blue+1 c3; edges: e2 e1`";
    let listings = parse(puzzle, ("position", usage), text, parse_listings)?;
    let mut diagnostics = Diagnostics::default();
    let position = position(puzzle, &Orbits::of(puzzle), &listings, &mut diagnostics);
    Ok(diagnostics.finish(position)?.0)
}

/// Reads a position slot by slot, which may list the frame; or a page's address; or facelets.
pub(crate) fn read_position(puzzle: &Puzzle, text: &str) -> Result<Held, ReadError> {
    let address = position_in_address(puzzle, text);
    let text = address.as_deref().unwrap_or(text);
    if is_facelets(puzzle, text) {
        let source = Source::new("facelets", text);
        return Ok(read_facelets(puzzle, &source.whole(), &code_of(puzzle, &source.text))?);
    }
    with_frame(puzzle, ("position", text), |puzzle| read_listing(puzzle, text))
}

/// Whether `text` is meant as facelets, though it may have a fault.
pub(crate) fn is_facelets(puzzle: &Puzzle, text: &str) -> bool {
    !puzzle.notation.faces.is_empty() && is_like_facelets(puzzle, &code_of(puzzle, text))
}

/// `text` with spaces for all that is no part of a sequence or position.
pub(crate) fn code_of(puzzle: &Puzzle, text: &str) -> String {
    let blanked = |line: &str| {
        let end = line.find('#').unwrap_or(line.len());
        line[..end].to_owned() + &" ".repeat(line.len() - end)
    };
    without_asides(puzzle, text).split('\n').map(blanked).collect::<Vec<_>>().join("\n")
}

/// What `read` gives for the puzzle, or else for the puzzle with slots for its frame.
fn with_frame(
    puzzle: &Puzzle,
    (name, text): (&str, &str),
    read: impl Fn(&Puzzle) -> Result<Position, ReadError>,
) -> Result<Held, ReadError> {
    let error = match read(puzzle) {
        Err(error) if matches!(puzzle.frame, Frame::Hidden(_)) => error,
        read => return read.map(Held::from),
    };
    let Ok(whole) = puzzle.in_hand() else { return Err(error) };
    // The hint for a misspelt name need not offer those of the frame.
    let place = |error: &ReadError| error.diagnostics()[0].span.bytes.start;
    let position = read(&whole).map_err(|other| std::cmp::max_by_key(other, error, place))?;
    whole.let_go(position, puzzle).ok_or_else(|| {
        let message = format!("no rotation arranges the `{}` like this", puzzle.frame_name());
        let error = Diagnostic::error(&Source::new(name, text).whole(), message);
        error.with_hint("they turn only as a whole").into()
    })
}

/// The text as messages call it, and its nodes.
fn parse_nodes(puzzle: &Puzzle, name: &str, text: &str) -> Result<(Span, Vec<Node>), Diagnostic> {
    let source = Source::new(name, text);
    let nodes = parse_fragment_as(&source, &without_asides(puzzle, &source.text))?;
    // What was meant would be lost, and the puzzle called solved.
    if !source.text.trim().is_empty() && nodes.iter().all(|node| node.shape == Shape::Comment) {
        let error = Diagnostic::error(&source.whole(), "this holds nothing but a comment");
        return Err(error.with_hint("a comment runs from `#` or `//` to the end of the line"));
    }
    Ok((source.whole(), nodes))
}

fn parse<T>(
    puzzle: &Puzzle,
    (name, usage): (&str, &str),
    text: &str,
    read: impl Fn(&mut Cursor) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let (whole, nodes) = parse_nodes(puzzle, name, text)?;
    read(&mut Cursor::new(&nodes, &whole))
        .map_err(|error| if error.hint.is_some() { error } else { error.with_hint(usage) })
}
