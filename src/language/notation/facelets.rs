//! Positions as one letter for each sticker, such as `UUFUUFUUFRRR…`.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use puzzengine_model::{
    Face, Frame, Held, Orbit, Piece, Position, Puzzle, Slot, Sticker, Transformation, sticker_after,
};

use super::NotationStatement;
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::orbits::{Orbits, declared_twice};
use crate::language::position::check_complete;
use crate::language::source::Span;

/// The faces, in the order of the text. As with stages, a file's own replace those it includes.
pub(in crate::language) fn declare_faces(
    definition: &Definition,
    orbits: &Orbits,
    diagnostics: &mut Diagnostics,
) -> Vec<Face> {
    let all = super::statements(definition).filter_map(|entry| match entry {
        (NotationStatement::Facelets { letters, entries }, depth) => {
            Some((letters, entries, depth))
        }
        _ => None,
    });
    let (mut faces, mut letters_at) = (Vec::new(), HashMap::new());
    let mut stickers_at: BTreeMap<Sticker, &Span> = BTreeMap::new();
    for (letters, entries, _) in all.min_set_by_key(|it| it.2) {
        for letter in letters {
            if let Some(first) = letters_at.insert(letter.text(), letter) {
                diagnostics.push(declared_twice("letter", letter.text(), letter, first));
            }
        }
        let mut places = Vec::new();
        for entry in entries {
            let Some((listed, nth)) = entry else {
                places.push(None);
                continue;
            };
            for slot in orbits.find_with_orbits(listed, diagnostics).unwrap_or_default() {
                let sticker = (slot, orbits.sticker(listed, *nth) as usize);
                if let Some(first) = stickers_at.insert(sticker, &listed.span) {
                    let message = format!("a sticker of `{}` is listed twice", orbits.name(slot));
                    let error = Diagnostic::error(&listed.span, message);
                    diagnostics.push(error.with_related(first, "first here"));
                }
                places.push(Some(sticker));
            }
        }
        faces.push(Face {
            letters: letters.iter().flat_map(|it| it.text().chars()).collect(),
            places,
        });
    }
    if diagnostics.has_errors() {
        return faces;
    }
    for orbit in &orbits.list {
        let own = || stickers_at.iter().filter(|(it, _)| orbit.slot_range.contains(&it.0.index()));
        let Some((&(_, last), span)) = own().max_by_key(|(it, _)| it.1) else { continue };
        let mut wanted = orbit.slots().flat_map(|slot| (0..=last).map(move |nth| (slot, nth)));
        if let Some((slot, nth)) = wanted.find(|it| !stickers_at.contains_key(it)) {
            let message = format!("the facelets lack the sticker `{}+{nth}`", orbits.name(slot));
            let hint = format!("list every sticker of orbit `{}`, or none", orbit.name);
            diagnostics.push(Diagnostic::error(span, message).with_hint(hint));
        }
    }
    faces
}

/// Whether `text` is more likely to be meant as facelets than as anything else.
pub(in crate::language) fn is_like_facelets(puzzle: &Puzzle, text: &str) -> bool {
    let faces = &puzzle.notation.faces;
    let count: usize = faces.iter().map(|face| face.places.len()).sum();
    let letters = letters_of(text).map(|(_, letter)| letter).collect_vec();
    let words = text.split_whitespace().count();
    let is_declared = |&letter: &char| face_of(faces, letter).is_some();
    // A few may be missing or mistyped. Face by face, each may have a word of its own.
    !faces.is_empty()
        && letters.iter().all(|letter| letter.is_alphanumeric())
        && words <= faces.len()
        && match letters.len().abs_diff(count) {
            0 => letters.iter().unique().count() <= faces.len() + 1,
            off => off <= count / faces.len() / 2 && letters.iter().all(is_declared),
        }
}

/// The position that the letters of `text` show.
pub(in crate::language) fn read_facelets(
    puzzle: &Puzzle,
    whole: &Span,
    text: &str,
) -> Result<Held, Diagnostic> {
    let faces = &puzzle.notation.faces;
    let places =
        faces.iter().enumerate().flat_map(|(face, it)| it.places.iter().map(move |at| (face, *at)));
    let (places, letters) = (places.collect_vec(), letters_of(text).collect_vec());
    if letters.len() != places.len() {
        let order = faces.iter().map(|face| face.letters[0]).join(" ");
        let message =
            format!("these are {} facelets, and the puzzle has {}", letters.len(), places.len());
        let hint = format!(
            "give a letter for each sticker of the faces {order}; to mean moves, put spaces between them"
        );
        return Err(Diagnostic::error(whole, message).with_hint(hint));
    }
    let homes: BTreeMap<Sticker, usize> =
        places.iter().filter_map(|&(face, at)| Some((at?, face))).collect();
    let centers = places.iter().zip(&letters).filter(|(place, _)| place.1.is_none());
    let centers = centers.map(|(&(face, _), &(_, letter))| (face, letter)).collect_vec();
    let reader = Reader { puzzle, homes };
    let declared: Option<Vec<_>> = letters.iter().map(|&(_, it)| face_of(faces, it)).collect();
    let grip = declared.as_ref().and_then(|_| reader.grip(&centers));
    let by_center: HashMap<char, usize> = centers.iter().map(|&(face, it)| (it, face)).collect();
    let span_of = |&(at, letter): &(usize, char)| whole.part(at..at + letter.len_utf8());
    let colors = match declared.filter(|_| grip.is_some()) {
        Some(colors) => colors,
        // Any other colors are named by the centers.
        None if by_center.len() == faces.len() => {
            let color = |it: &(usize, char)| by_center.get(&it.1).copied().ok_or(span_of(it));
            letters.iter().map(color).try_collect().map_err(|letter| {
                Diagnostic::error(&letter, format!("no center shows `{letter}`"))
            })?
        }
        None => {
            let known = faces.iter().map(|face| face.letters.iter().join(" or ")).join(", ");
            return Err(
                match letters.iter().find(|it| face_of(faces, it.1).is_none()).map(span_of) {
                    Some(letter) => {
                        Diagnostic::error(&letter, format!("no face has the letter `{letter}`"))
                    }
                    None => Diagnostic::error(whole, "two centers have one color"),
                }
                .with_hint(format!("the faces are {known}")),
            );
        }
    };
    let shown = places.iter().zip(colors).zip(&letters);
    let shown =
        shown.filter_map(|((place, color), at)| Some((place.1?, (color, span_of(at))))).collect();
    let mut seen = puzzle.coloring.solved.clone();
    for orbit in &puzzle.orbits {
        reader.read_orbit(orbit, &shown, whole, &mut seen)?;
    }
    Ok(Held { seen, grip: grip.filter(|grip| !grip.is_identity()) })
}

fn letters_of(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|(_, letter)| !letter.is_whitespace())
}

fn face_of(faces: &[Face], letter: char) -> Option<usize> {
    let with = |letter: char| faces.iter().position(|face| face.letters.contains(&letter));
    with(letter).or_else(|| with(letter.to_ascii_uppercase()))
}

struct Reader<'a> {
    puzzle: &'a Puzzle,
    /// The face on which each sticker lies.
    homes: BTreeMap<Sticker, usize>,
}

impl Reader<'_> {
    fn sticker_count(&self, slot: Slot) -> usize {
        self.homes.range((slot, 0)..=(slot, usize::MAX)).count()
    }

    /// The grip in which each of these faces shows the center of its letter.
    fn grip(&self, centers: &[(usize, char)]) -> Option<Transformation> {
        let (puzzle, faces) = (self.puzzle, &self.puzzle.notation.faces);
        let face_after = |face: usize, grip: &Transformation| {
            let (slot, nth) = faces[face].places.iter().find_map(|&place| place)?;
            let (to, twists) = (grip.arrival(slot), puzzle.twists[slot.index()]);
            let nth = sticker_after(nth, self.sticker_count(slot), to.twist, twists);
            self.homes.get(&(to.slot, nth)).copied()
        };
        if centers.iter().all(|&(face, letter)| face_of(faces, letter) == Some(face)) {
            return Some(Transformation::identity(&puzzle.twists));
        }
        let fits = |grip: &&Transformation| {
            let is_there = |&(face, letter)| {
                face_of(faces, letter).and_then(|it| face_after(it, grip)) == Some(face)
            };
            centers.iter().all(is_there)
        };
        let has_frame = matches!(puzzle.frame, Frame::Hidden(_) | Frame::InHand { .. });
        puzzle.grips().ok().filter(|_| has_frame)?.keys().find(fits).cloned()
    }

    /// Puts into each slot of `orbit` the piece whose stickers have the colors that are `shown`.
    fn read_orbit(
        &self,
        orbit: &Orbit,
        shown: &BTreeMap<Sticker, (usize, Span)>,
        whole: &Span,
        position: &mut Position,
    ) -> Result<(), Diagnostic> {
        let (puzzle, coloring) = (self.puzzle, &self.puzzle.coloring);
        let count = orbit.slots().next().map_or(0, |slot| self.sticker_count(slot));
        // Twists that no sticker shows would be guessed.
        if count < orbit.twists as usize
            && orbit.slots().any(|it| {
                coloring.shown_twists[coloring.solved.pieces[it.index()].kind.index()] > 1
            })
        {
            let message = format!("the facelets do not show the twists of orbit `{}`", orbit.name);
            return Err(
                Diagnostic::error(whole, message).with_hint("give the position slot by slot")
            );
        } else if count == 0 {
            return Ok(());
        }
        let mut by_colors: HashMap<Vec<usize>, Vec<Piece>> = HashMap::new();
        for (home, gained) in orbit.slots().cartesian_product(0..orbit.twists.min(count as u32)) {
            let mut colors = vec![0; count];
            for nth in 0..count {
                colors[sticker_after(nth, count, gained, orbit.twists)] = self.homes[&(home, nth)];
            }
            let Piece { kind, twist } = coloring.solved.pieces[home.index()];
            let piece =
                Piece { kind, twist: (twist + gained) % coloring.shown_twists[kind.index()] };
            let pieces = by_colors.entry(colors).or_default();
            pieces.extend((!pieces.contains(&piece)).then_some(piece));
        }
        for slot in orbit.slots() {
            let stickers = (0..count).map(|nth| &shown[&(slot, nth)]);
            let pieces = by_colors.get(&stickers.clone().map(|it| it.0).collect_vec());
            let (fault, hint) = match pieces.map(Vec::as_slice) {
                Some(&[piece]) => {
                    position.pieces[slot.index()] = piece;
                    continue;
                }
                Some(_) => ("several different pieces have", "give the position slot by slot"),
                None => ("no piece has", "check these stickers, and the order of the faces"),
            };
            let (letters, name) = (stickers.map(|it| it.1.text()).join(""), puzzle.slot_name(slot));
            let message = format!("{fault} the stickers `{letters}` that `{name}` shows");
            return Err(Diagnostic::error(&shown[&(slot, 0)].1, message).with_hint(hint));
        }
        check_complete(puzzle, orbit, whole, &position.pieces[orbit.slot_range.clone()])
    }
}
