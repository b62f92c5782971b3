//! The colors of a solid's faces, and the pieces that these make identical.

use itertools::Itertools;
use puzzengine_model::{Slot, sticker_after};

use super::{Role, Solid, words};
use crate::language::colors::Colors;
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::layout::winners;
use crate::language::likeness::{Likeness, likenesses};
use crate::language::orbits::Orbits;
use crate::language::source::Span;
use crate::language::statement::Statement;
use crate::solids::Body;

/// What a piece's stickers make of it.
pub(super) struct Alike {
    slot: Slot,
    /// The colors of its stickers as one name, if another piece has them too.
    color: Option<Span>,
    twist: u32,
    /// How many twists show, unless all do.
    shown: Option<u32>,
}

/// The word `faces` and the colors, if `statement` is `colors faces = …`.
pub(super) fn of_faces(statement: &Statement) -> Option<(&Span, &[(Span, i64)])> {
    match statement {
        Statement::Colors { orbit, shares } if orbit.text() == "faces" => Some((orbit, shares)),
        _ => None,
    }
}

/// Whether an orbit is called `faces`, so that the word means that orbit.
pub(super) fn has_orbit_of_faces(definition: &Definition) -> bool {
    definition
        .statements()
        .any(|it| matches!(it, Statement::Orbit { name, .. } if name.text() == "faces"))
}

pub(super) fn face_colors(
    definition: &Definition,
    body: &Body,
    solid: &Span,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Span>> {
    let given = definition.statements_with_depth().iter().filter_map(|(statement, depth)| {
        of_faces(statement).map(|(word, shares)| ((), word, *depth, (word, shares)))
    });
    let given = given.take(if has_orbit_of_faces(definition) { 0 } else { usize::MAX });
    let Some((_, (word, shares))) = winners("the color of the", given, diagnostics).pop() else {
        return Some(words(body.faces.iter().map(|face| face.color), solid));
    };
    let colors = shares
        .iter()
        .flat_map(|(color, count)| std::iter::repeat_n(color.clone(), *count as usize));
    let colors = colors.take(body.faces.len() + 1).collect_vec();
    if colors.len() != body.faces.len() {
        let error = Diagnostic::error(word, format!("the solid needs {} colors", body.faces.len()));
        let faces = body.faces.iter().map(|face| &face.name).join(" ");
        diagnostics.push(error.with_hint(format!("give one for each face, in the order {faces}")));
        return None;
    }
    Some(colors)
}

impl Solid {
    /// A piece that a rule names is told from its look-alikes, as its bandage tells it.
    pub(super) fn find_likenesses(&self, orbits: &Orbits) -> Vec<Alike> {
        let named = self
            .mentions
            .in_rules
            .iter()
            .filter_map(|name| self.names.find(&self.mechanism.body, name));
        let (named, mut all) = (named.collect_vec(), Vec::new());
        for (class, role) in self.mechanism.classes.iter().zip(&self.roles) {
            let placed =
                class.pieces().filter_map(|piece| Some((self.slots[piece]?, piece))).sorted();
            let placed = placed.collect_vec();
            let Some(twists) = placed.first().map(|it| orbits.twists[it.0.index()]) else {
                continue;
            };
            let colors = |piece: usize| {
                let faces = self.mechanism.faces(piece, self.attitudes[piece]);
                faces.map(|face| self.face_colors[face].text()).collect_vec()
            };
            // An orbit that is declared with twists that no sticker shows has them marked.
            let is_marked = matches!(role, Role::Declared(_)) && class.visible_twists() == 1;
            let looks = placed.iter().map(|&(_, piece)| {
                let (colors, apart) = (colors(piece), named.contains(&piece).then_some(piece));
                let from = |twist| {
                    let sticker = |nth| colors[sticker_after(nth, colors.len(), twist, twists)];
                    (
                        (0..colors.len()).map(sticker).collect_vec(),
                        apart,
                        twist * u32::from(is_marked),
                    )
                };
                (0..twists).map(from).collect_vec()
            });
            let found = likenesses(&looks.collect_vec());
            let sizes = found.iter().counts_by(|it| it.first);
            let names = words(placed.iter().map(|it| colors(it.1).join("_")), &self.span);
            for (&(slot, _), Likeness { first, twist, shown }) in placed.iter().zip(found) {
                let color = (sizes[&first] > 1).then(|| names[first].clone());
                all.push(Alike {
                    slot,
                    color,
                    twist,
                    shown: Some(shown).filter(|it| *it < twists),
                });
            }
        }
        all
    }

    /// Gives the pieces that the definition says nothing about what their stickers show.
    pub(in crate::language) fn color<'a>(
        &'a self,
        definition: &Definition,
        colors: &mut Colors<'a>,
    ) {
        let marked = colors.marked(definition);
        for Alike { slot, color, twist, shown } in &self.likenesses {
            let paint = &mut colors.paint[slot.index()];
            if paint.color.is_some() || paint.blank {
                continue;
            }
            paint.color = color.as_ref().map(|color| (color, color));
            paint.twist = paint.twist.or((*twist > 0).then_some((*twist, &self.span)));
            if !marked.contains(slot) {
                paint.shown_twists = paint.shown_twists.or(shown.map(|shown| (shown, &self.span)));
            }
        }
        let given = self.likenesses.iter().filter_map(|it| colors.paint[it.slot.index()].color);
        let names = colors.names.iter().copied().chain(given.map(|it| it.0));
        colors.names = names.unique_by(|it| it.text()).collect();
    }
}
