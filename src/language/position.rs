//! Positions such as `corners: blue red+1 c3 ?; edges: grey grey green`.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use puzzengine_model::{Kind, Orbit, Piece, Position, Puzzle};

use super::cursor::{Cursor, Twist};
use super::diagnostic::{Diagnostic, Diagnostics};
use super::orbits::Orbits;
use super::source::Span;
use super::suggest::suggest;
use super::syntax::Shape;

/// One orbit of a position, as it is written.
#[derive(Debug)]
pub(super) struct Listing {
    orbit: Span,
    pieces: Vec<(Span, Option<Twist>)>,
}

pub(super) fn parse_listings(cursor: &mut Cursor) -> Result<Vec<Listing>, Diagnostic> {
    let mut listings: Vec<Listing> = Vec::new();
    let mut within_orbit = false;
    while cursor.peek().is_some() {
        if cursor.take(Shape::Symbol(';')).is_some() {
            within_orbit = false;
            continue;
        }
        let word = cursor.take_if(|node| matches!(node.shape, Shape::Word | Shape::Symbol('?')));
        let word = word
            .ok_or_else(|| cursor.expected(if within_orbit { "a piece" } else { "an orbit" }))?
            .span
            .clone();
        if cursor.take(Shape::Symbol(':')).is_some() {
            within_orbit = true;
            listings.push(Listing { orbit: word, pieces: Vec::new() });
        } else if let Some(listing) = listings.last_mut().filter(|_| within_orbit) {
            listing.pieces.push((word, cursor.take_twist()?));
        } else {
            return Err(Diagnostic::error(
                &word,
                format!("expected an orbit and `:` before `{word}`"),
            ));
        }
    }
    Ok(listings)
}

/// The position that `listings` describe, as far as they have no error.
pub(super) fn position(
    puzzle: &Puzzle,
    orbits: &Orbits,
    listings: &[Listing],
    diagnostics: &mut Diagnostics,
) -> Position {
    let mut position = puzzle.coloring.solved.clone();
    let mut given = HashMap::new();
    for listing in listings {
        let name = &listing.orbit;
        let Some(orbit) = orbits.find_orbit(name, diagnostics) else { continue };
        if let Some(first) = given.insert(name.text(), name) {
            let error = Diagnostic::error(name, format!("orbit `{name}` is given twice"));
            diagnostics.push(
                error
                    .with_related(first, "first given here")
                    .with_hint("list all its pieces in one place"),
            );
        } else if let Some(pieces) = pieces(puzzle, (orbits, orbit), listing, diagnostics) {
            position.pieces[orbit.slot_range.clone()].copy_from_slice(&pieces);
        }
    }
    position
}

fn pieces(
    puzzle: &Puzzle,
    (orbits, orbit): (&Orbits, &Orbit),
    listing: &Listing,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Piece>> {
    let solved = &puzzle.coloring.solved.pieces[orbit.slot_range.clone()];
    let kinds: HashMap<&str, Kind> =
        solved.iter().map(|piece| (puzzle.word_for(piece.kind), piece.kind)).collect();
    let mut pieces = Vec::new();
    for (word, twist) in &listing.pieces {
        // A piece that is spelled from another sticker on has that one first.
        let respelled = || {
            let &(home, start) = orbits.aliases.get(word.text())?;
            Some((*kinds.get(puzzle.slot_name(home))?, orbit.twists - start as u32 % orbit.twists))
        };
        if let Some((kind, gained)) = kinds.get(word.text()).map(|&it| (it, 0)).or_else(respelled) {
            let shown = puzzle.coloring.shown_twists[kind.index()];
            let written = diagnostics.accept(piece(puzzle, kind, twist.as_ref()));
            pieces.extend(written.map(|it| Piece { kind, twist: (it.twist + gained) % shown }));
            continue;
        }
        let error =
            Diagnostic::error(word, format!("orbit `{}` has no piece `{word}`", orbit.name));
        diagnostics.push_with_hint(error, || {
            let mut words = solved.iter().map(|piece| puzzle.word_for(piece.kind));
            match orbit.slots().position(|slot| puzzle.slot_name(slot) == word.text()) {
                Some(home) => format!(
                    "the piece from that slot is written `{}`",
                    words.nth(home).unwrap_or_default()
                ),
                None => suggest(word.text(), "pieces", words.unique()),
            }
        });
    }
    let all_read = pieces.len() == listing.pieces.len();
    let span = listing.orbit.through(listing.pieces.last().map_or(&listing.orbit, |it| &it.0));
    all_read.then(|| diagnostics.accept(check_complete(puzzle, orbit, &span, &pieces)))??;
    Some(pieces)
}

fn piece(puzzle: &Puzzle, kind: Kind, twist: Option<&Twist>) -> Result<Piece, Diagnostic> {
    let shown = puzzle.coloring.shown_twists[kind.index()];
    match twist {
        Some(Twist { span, amount }) if shown == 1 && *amount != 0 => Err(Diagnostic::error(
            span,
            format!("the piece `{}` shows no twist", puzzle.word_for(kind)),
        )
        .with_hint(format!("leave out `{span}`"))),
        _ => Ok(Piece { kind, twist: twist.map_or(0, |twist| twist.reduced(shown)) }),
    }
}

/// Checks that `pieces` are the orbit's own, in some order.
pub(super) fn check_complete(
    puzzle: &Puzzle,
    orbit: &Orbit,
    span: &Span,
    pieces: &[Piece],
) -> Result<(), Diagnostic> {
    let solved = &puzzle.coloring.solved.pieces[orbit.slot_range.clone()];
    let mut surplus: BTreeMap<Kind, isize> = BTreeMap::new();
    for (list, step) in [(pieces, 1), (solved, -1)] {
        list.iter().for_each(|piece| *surplus.entry(piece.kind).or_default() += step);
    }
    let faults = [("missing", -1), ("extra", 1)].into_iter().filter_map(|(fault, sign)| {
        let kinds = surplus.iter().filter(|&(_, count)| count.signum() == sign);
        let words = kinds
            .map(|(&kind, count)| format!("{} `{}`", count.abs(), puzzle.word_for(kind)))
            .join(", ");
        (!words.is_empty()).then(|| format!("{fault} {words}"))
    });
    let (name, faults) = (&orbit.name, faults.format("; ").to_string());
    if faults.is_empty() {
        return Ok(());
    }
    let hint = if pieces.len() == solved.len() {
        "a position holds the same pieces as the solved puzzle".into()
    } else {
        format!("give one piece for each of its {} slots, not {}", solved.len(), pieces.len())
    };
    Err(Diagnostic::error(span, format!("orbit `{name}` has the wrong pieces: {faults}"))
        .with_hint(hint))
}
