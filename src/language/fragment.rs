//! Sequences, cycles and positions that are given outside a file.

use super::cursor::Cursor;
use super::cycles::{parse_cycle, transformation};
use super::diagnostic::{Diagnostic, Diagnostics, ReadError};
use super::orbits::Orbits;
use super::position::{parse_listings, position};
use super::sequence::SequenceReader;
use super::source::{Source, Span};
use super::statement::parse_slot_list;
use super::syntax::{parse_fragment, parse_fragment_as};
use crate::puzzle::{Position, Puzzle, Sequence, Slot, Transformation};

/// Reads a sequence such as `R U' [R, U]2`.
pub(crate) fn read_sequence(puzzle: &Puzzle, text: &str) -> Result<Sequence, ReadError> {
    Ok(Sequence::joined(&read_terms(puzzle, "sequence", text)?))
}

/// Reads a sequence, and gives the position that it makes as a scramble. It must be possible.
pub(crate) fn read_scramble(puzzle: &Puzzle, text: &str) -> Result<Position, ReadError> {
    let terms = placed_terms(puzzle, "sequence", text)?;
    let powers =
        terms.iter().flat_map(|(span, term)| term.powers.iter().map(move |it| (span, *it)));
    let (spans, powers): (Vec<_>, _) = powers.unzip();
    puzzle.scrambled(&Sequence { powers }).map_err(|blocked| {
        let error = Diagnostic::error(spans[blocked.index], blocked.to_string());
        error.with_hint("a scramble starts from the solved puzzle, and obeys its rules").into()
    })
}

/// Reads a sequence as its terms, of which a bracket is one. Messages call the text `name`.
pub(crate) fn read_terms(
    puzzle: &Puzzle,
    name: &str,
    text: &str,
) -> Result<Vec<Sequence>, ReadError> {
    Ok(placed_terms(puzzle, name, text)?.into_iter().map(|(_, term)| term).collect())
}

fn placed_terms(
    puzzle: &Puzzle,
    name: &str,
    text: &str,
) -> Result<Vec<(Span, Sequence)>, ReadError> {
    let (source, mut reader) = (Source::new(name, text), SequenceReader::new(puzzle, false));
    let nodes = parse_fragment_as(&source, &reader.with_names_as_words(&source.text))?;
    let mut diagnostics = Diagnostics::default();
    let terms = reader.terms(&nodes, &mut diagnostics);
    Ok(diagnostics.finish(terms)?.0)
}

/// Reads cycles such as `(a+3) (b c)`.
pub(crate) fn read_cycles(puzzle: &Puzzle, text: &str) -> Result<Transformation, ReadError> {
    let usage = "write cycles as `(a b c) (d+1)`";
    let cycles = parse("cycles", text, usage, |cursor| cursor.all(parse_cycle))?;
    let mut diagnostics = Diagnostics::default();
    let effect = transformation(&cycles, &Orbits::of(puzzle), &mut diagnostics);
    Ok(diagnostics.finish(effect)?.0.expect("cycles with no error have an effect"))
}

/// Reads a slot list such as `c1..c4 edges except e1`. Messages call the text `name`.
pub(crate) fn read_slots(puzzle: &Puzzle, name: &str, text: &str) -> Result<Vec<Slot>, ReadError> {
    let usage = "list slots, ranges or orbits, as in `a b c1..c4 edges except e1`";
    let list = parse(name, text, usage, parse_slot_list)?;
    let mut diagnostics = Diagnostics::default();
    let (entries, _) = Orbits::of(puzzle).select(&list, &mut diagnostics);
    Ok(diagnostics.finish(entries.into_iter().flat_map(|(_, slots)| slots).collect())?.0)
}

/// Reads a position such as `corners: red blue+1 ?`. Interchangeable colors stay as written.
pub(crate) fn read_position(puzzle: &Puzzle, text: &str) -> Result<Position, ReadError> {
    let usage = "give each orbit's pieces in the order of its slots, as in `corners: red blue+1 c3; edges: e2 e1`";
    let listings = parse("position", text, usage, parse_listings)?;
    let mut diagnostics = Diagnostics::default();
    let position = position(puzzle, &Orbits::of(puzzle), &listings, &mut diagnostics);
    Ok(diagnostics.finish(position)?.0)
}

fn parse<T>(
    name: &str,
    text: &str,
    usage: &str,
    read: impl Fn(&mut Cursor) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let source = Source::new(name, text);
    read(&mut Cursor::new(&parse_fragment(&source)?, &source.whole()))
        .map_err(|error| if error.hint.is_some() { error } else { error.with_hint(usage) })
}
