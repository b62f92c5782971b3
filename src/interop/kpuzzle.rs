//! A KPuzzle definition, for cubing.js and twips.

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Metric, Orbit, Power, Puzzle, Transformation};
use serde_json::json;

use super::export::Export;
use super::losses::{left_out, lost_forbidden, lost_metrics, lost_outside_puz, renamed};
use super::names::{as_rotation, distinct_by_role, is_kpuzzle_rotation, respell, spell_digits};
use super::plain::plain;

const PROGRAM: &str = "a KPuzzle program";
const TWIPS_SLOTS: usize = 255;
const TWIPS_TWISTS: u32 = 107;

/// The puzzle as KPuzzle JSON. It is a loss if one of `metrics` is no built-in one.
pub(crate) fn to_kpuzzle(given: &Puzzle, metrics: &[&Metric]) -> Export {
    let (puzzle, mut losses) = plain(given, PROGRAM);
    let puzzle = &puzzle;
    // Every derived move is a generator, which is harmless only for a second name of a move.
    let (namesakes, sequences): (Vec<_>, Vec<_>) = puzzle.sequences.iter().partition(|each| {
        matches!(each.phrase.sequence.powers[..], [Power { amount: 1 | -1, .. }])
    });
    let owners =
        namesakes.iter().map(|it| (&it.name, puzzle.is_rotation(it.phrase.sequence.powers[0].of)));
    let all = puzzle
        .moves_and_rotations()
        .enumerate()
        .map(|(id, it)| (&it.name, id >= puzzle.moves.len()));
    let all = all.chain(owners).collect_vec();
    let names = names(&all);

    let orbits = puzzle.orbits.iter().map(|Orbit { name, twists, slot_range }| {
        let (name, size) = (json!(name), slot_range.len());
        format!(r#"{{ "orbitName": {name}, "numPieces": {size}, "numOrientations": {twists} }}"#)
    });
    let moves = puzzle.moves_and_rotations().zip(&names);
    let moves = moves.map(|(each, name)| member(name, &moved(puzzle, &each.transformation)));
    let derived =
        namesakes.iter().zip(&names[names.len() - namesakes.len()..]).map(|(each, name)| {
            let Power { of, amount } = each.phrase.sequence.powers[0];
            member(
                name,
                &json!(names[of.index()].clone() + if amount < 0 { "'" } else { "" }).to_string(),
            )
        });
    let members = [
        member("name", &json!(puzzle.title).to_string()),
        member("orbits", &nested("[", orbits, "]")),
        member("defaultPattern", &by_orbit(puzzle, |orbit| solved(puzzle, orbit))),
        member("moves", &nested("{", moves, "}")),
    ];
    let derived =
        (!namesakes.is_empty()).then(|| member("derivedMoves", &nested("{", derived, "}")));
    let text = nested("{", members.into_iter().chain(derived), "}") + "\n";

    losses.extend(lost_outside_puz(puzzle, PROGRAM));
    losses.extend(lost_forbidden(puzzle, PROGRAM));
    losses.extend(lost_metrics(given, metrics, "a KPuzzle has only moves"));
    let sequences = sequences.iter().map(|each| &each.name);
    losses.extend(left_out(
        "the named sequences",
        sequences,
        "a KPuzzle would count them as moves",
    ));
    losses.extend(renamed(all.iter().map(|it| it.0), &names, PROGRAM));
    if !puzzle.rotations.is_empty() {
        let moves = names[..puzzle.moves.len()].join(",");
        losses.push(format!("only their names tell the rotations from the moves: give twips `--generator-moves {moves}`"));
    }
    let too_large = |it: &&Orbit| it.slot_range.len() > TWIPS_SLOTS || it.twists > TWIPS_TWISTS;
    losses.extend(puzzle.orbits.iter().filter(too_large).map(|Orbit { name, .. }| {
        format!("orbit `{name}` is past the limit of twips, {TWIPS_SLOTS} slots and {TWIPS_TWISTS} twists; cubing.js has none")
    }));
    Export { text, losses }
}

/// For each name, and whether it is a rotation's: one that cubing.js reads as a whole.
fn names(all: &[(&String, bool)]) -> Vec<String> {
    let name = |&(name, rotates): &(&String, bool)| match quantum(name) {
        name if rotates => as_rotation(&name),
        name if is_kpuzzle_rotation(&name) => name + "_",
        name => name,
    };
    distinct_by_role(all.iter().map(name).collect(), |_| false)
}

/// A layer such as `2` or `2-3` if any, and then letters. Final digits would be an amount, so
/// they become the layer: `F3` is `3F`.
fn quantum(name: &str) -> String {
    let is_number = |text: &str| text.parse::<u32>().is_ok() && !text.starts_with(['0', '+']);
    let family = name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let (layer, family) = match (&name[..name.len() - family.len()], &name[stem.len()..]) {
        (layer, _) if layer.splitn(2, '-').all(is_number) => (layer, family),
        (_, amount) if is_number(amount) && !stem.contains(|c: char| c.is_ascii_digit()) => {
            (amount, stem)
        }
        _ => ("", name),
    };
    let family = spell_digits(&respell(family, |c| c.is_ascii_alphanumeric()));
    format!("{layer}{}", if family.is_empty() { "M" } else { &family })
}

fn solved(puzzle: &Puzzle, orbit: &Orbit) -> Vec<String> {
    let pieces = &puzzle.coloring.solved.pieces[orbit.slot_range.clone()];
    let moduli =
        pieces.iter().map(|piece| puzzle.coloring.shown_twists[piece.kind.index()] % orbit.twists);
    let mut arrays = vec![
        array("pieces", puzzle.coloring.labels(orbit.slots())),
        array("orientation", pieces.iter().map(|piece| piece.twist)),
    ];
    arrays.extend(moduli.clone().any(|it| it != 0).then(|| array("orientationMod", moduli)));
    arrays
}

/// For each slot, the one from which it gets its piece, and the twist that the piece gains.
fn moved(puzzle: &Puzzle, transformation: &Transformation) -> String {
    by_orbit(puzzle, |orbit| {
        let arrivals =
            orbit.slots().map(|slot| transformation.arrival(slot)).zip(0usize..).lean_sorted();
        vec![
            array("permutation", arrivals.clone().map(|(_, source)| source)),
            array("orientationDelta", arrivals.map(|(to, _)| to.twist)),
        ]
    })
}

fn by_orbit(puzzle: &Puzzle, arrays: impl Fn(&Orbit) -> Vec<String>) -> String {
    let part = |orbit: &Orbit| member(&orbit.name, &nested("{", arrays(orbit).into_iter(), "}"));
    nested("{", puzzle.orbits.iter().map(part), "}")
}

// A pretty-printer would give each number a line of its own.
fn array(key: &str, numbers: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    member(key, &format!("[{}]", numbers.into_iter().format(", ")))
}

fn member(key: &str, value: &str) -> String {
    format!("{}: {value}", json!(key))
}

fn nested(open: &str, items: impl Iterator<Item = String>, close: &str) -> String {
    let lines = items.map(|item| format!("\n{item}")).join(",").replace('\n', "\n  ");
    format!("{open}{lines}\n{close}")
}
