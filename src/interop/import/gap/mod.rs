//! Reads a file of generators for GAP: permutations of points, and perhaps sets of identical points.

mod script;
mod tokens;
mod values;

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::{Move, MoveId, NamedSequence, Phrase, Power, Puzzle};

use super::legend::{Legend, Seen};
use super::pieces::Pieces;
use super::points::{MAX_GENERATORS, Points, check_size, has_letter, looks, move_names};
use crate::language::limits::MAX_SLOT_MOVES;
use crate::language::{Diagnostic, Diagnostics, Source, Span};
use script::Script;
use values::{Content, Item, Permutation};

pub(super) use tokens::starts_like_gap;

/// What a file says of its puzzle.
struct Generators {
    title: Option<String>,
    /// The moves, and then the rotations. Each has the name of its variable, if it has one.
    all: Vec<(Option<String>, Permutation)>,
    moves: usize,
    /// The number of the set that lists each point.
    sets: HashMap<u32, usize>,
    place: Span,
}

/// The puzzle that `source` defines. Its title is `stem` if it has none.
pub(super) fn read(
    source: &Arc<Source>,
    stem: &str,
    diagnostics: &mut Diagnostics,
) -> Result<Puzzle, Diagnostic> {
    let generators =
        Generators::of(&Script::run(source)?, &source.whole().first_character(), diagnostics)?;
    let Generators { all, sets, place, .. } = &generators;
    let points = all.iter().flat_map(|(_, it)| it.keys().copied()).unique().sorted().collect_vec();
    let placed = |message: String| Diagnostic::error(place, message);
    if points.is_empty() {
        return Err(Diagnostic::error(place, "no generator moves a point").with_hint(USAGE));
    }
    check_size(points.len(), all.len()).map_err(placed)?;
    let numbers: HashMap<u32, usize> = points.iter().copied().zip(0..).collect();
    let images = all.iter().map(|(_, permutation)| {
        let mut images = (0..points.len() as u32).collect_vec();
        permutation.iter().for_each(|(from, to)| images[numbers[from]] = numbers[to] as u32);
        images
    });
    let images = images.collect_vec();
    let points = Points::new(points, &images).map_err(placed)?;
    let mut puzzle = points.puzzle(generators.title.as_deref().unwrap_or(stem));
    let names = move_names((1..).zip(all.iter().map(|(written, _)| bare_name(written))));
    let effects = images.iter().zip(&names).map(|(images, name)| Move {
        name: name.clone(),
        transformation: points.transformation(&puzzle.twists, images),
    });
    puzzle.moves = effects.collect();
    puzzle.rotations = puzzle.moves.split_off(generators.moves);
    for (nth, ((written, _), name)) in all.iter().zip(&names).enumerate() {
        let phrase = Phrase {
            text: name.clone(),
            sequence: Power { of: MoveId::new(nth), amount: 1 }.into(),
        };
        let written = written.clone().filter(|it| it.starts_with("M_") && !names.contains(it));
        puzzle.notation.aliases.extend(written.map(|name| NamedSequence { name, phrase }));
    }
    let set_of = |point: u32| sets.get(&points.labels[point as usize]).copied();
    let solved = points.orbits.iter().flat_map(|orbit| looks_by_sets(orbit, set_of)).collect();
    (puzzle.kinds, puzzle.coloring) =
        Legend { solved, first: 1, ..Legend::default() }.coloring(&puzzle);
    puzzle.settle_frame(None);
    Ok(puzzle)
}

const USAGE: &str = "give the moves as in `A := (1,2,3); B := (3,4); Gen := [A, B];`";

/// A point in no set is like no other, unless each piece has just one point in a set. Then that
/// point stands for its piece, as cubing.js writes it.
fn looks_by_sets(orbit: &Pieces, set_of: impl Fn(u32) -> Option<usize>) -> Vec<Seen> {
    let listed =
        |piece: &[Vec<u32>]| piece.iter().flatten().filter(|&&it| set_of(it).is_some()).count();
    let are_whole = orbit.each().all(|piece| listed(piece) == 1);
    let color = |point: u32| set_of(point).ok_or((!are_whole).then_some(point));
    looks(orbit.each().map(|piece| (piece, color)))
}

/// A variable's name without the `M_` that cubing.js and CayleyPy put first.
fn bare_name(written: &Option<String>) -> &str {
    let written = written.as_deref().unwrap_or_default();
    Some(written.trim_start_matches("M_")).filter(|it| has_letter(it)).unwrap_or(written)
}

impl Generators {
    fn of(
        script: &Script,
        start: &Span,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        // `convert --to gap` writes such a record.
        let record = script.variables.get("puzzle").filter(|it| it.field("moves").is_some());
        let field = |name: &str| record.and_then(|it| it.field(name));
        let chosen = match field("moves").or(script.variables.get("Gen")) {
            Some(list) => list.clone(),
            None => Self::guessed(script, start, diagnostics)?,
        };
        let named = |list: &Item, names: Option<&Item>| -> Result<Vec<_>, Diagnostic> {
            let names = names.map(Item::list).transpose()?.unwrap_or_default();
            let generator = |(nth, item): (usize, &Item)| {
                let name = names.get(nth).and_then(Item::text).or(item.name.clone());
                Ok((name, item.permutation()?.clone()))
            };
            let items = list.list()?;
            if items.len() > MAX_GENERATORS
                || items.iter().map(Item::size).sum::<usize>() > MAX_SLOT_MOVES
            {
                let message = format!(
                    "the group is past the limit of {MAX_GENERATORS} generators, or {MAX_SLOT_MOVES} points in them all"
                );
                return Err(Diagnostic::error(&list.place, message));
            }
            items.iter().enumerate().map(generator).collect()
        };
        let mut all = named(&chosen, field("moveNames"))?;
        let moves = all.len();
        all.extend(
            field("rotations")
                .map(|it| named(it, field("rotationNames")))
                .transpose()?
                .unwrap_or_default(),
        );
        let mut sets = HashMap::new();
        let listed = field("alike").or(script.variables.get("ip")).map(Item::list).transpose()?;
        for (nth, set) in listed.unwrap_or_default().iter().enumerate() {
            for point in set.list()? {
                if sets.insert(point.point()?, nth).is_some_and(|other| other != nth) {
                    let message =
                        format!("point {} is in two sets of identical points", point.point()?);
                    return Err(
                        Diagnostic::error(&point.place, message).with_hint("join those sets")
                    );
                }
            }
        }
        Ok(Self {
            title: field("title").and_then(Item::text),
            all,
            moves,
            sets,
            place: chosen.place,
        })
    }

    /// The first group, or else the first list of permutations, or else all that have names.
    fn guessed(
        script: &Script,
        start: &Span,
        diagnostics: &mut Diagnostics,
    ) -> Result<Item, Diagnostic> {
        let is_permutation = |item: &Item| matches!(*item.content, Content::Permutation(_));
        let is_list = |item: &&Item| item.list().is_ok_and(|it| it.iter().any(is_permutation));
        let lists = script.results.iter().filter(is_list).cloned().collect_vec();
        let candidates = if script.groups.is_empty() { &lists } else { &script.groups };
        if let Some(second) = candidates.get(1) {
            let warning = Diagnostic::warning(
                &second.place,
                "the file has several groups, and the first is taken",
            );
            diagnostics.push(
                warning.with_hint("to choose another, call the list of its generators `Gen`"),
            );
        }
        if let Some(first) = candidates.first() {
            return Ok(first.clone());
        }
        script.results.iter().try_for_each(Item::known)?;
        let named =
            script.variables.values().filter(|it| is_permutation(it)).cloned().collect_vec();
        let all = if named.is_empty() {
            script.results.iter().filter(|it| is_permutation(it)).cloned().collect()
        } else {
            named
        };
        if all.is_empty() {
            return Err(Diagnostic::error(start, "the file gives no permutation").with_hint(USAGE));
        }
        Ok(Item::new(Content::List(all), start.clone()))
    }
}
