//! Sorting painted pieces into kinds of identical ones.

use std::collections::HashMap;

use puzzengine_model::{Coloring, Kind, Label, OrbitId, Piece, PieceKind, Position, Slot};

use super::colors::{Colors, Paint};
use super::diagnostic::{Diagnostic, Diagnostics};
use super::orbits::Orbits;

/// The kinds by earliest slot, and the coloring, as yet with no interchangeable colors.
pub(super) fn sort_into_kinds(
    orbits: &Orbits,
    colors: &Colors,
    diagnostics: &mut Diagnostics,
) -> (Vec<PieceKind>, Coloring) {
    let (mut kinds, mut shown_twists, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
    for (index, orbit) in orbits.list.iter().enumerate() {
        // Each kind, with its first slot until a fault in it has been reported.
        let mut by_word: HashMap<&str, (Kind, Option<Slot>)> = HashMap::new();
        for slot in orbit.slots() {
            let paint = colors.paint[slot.index()];
            let mut new_kind = |label| {
                kinds.push(PieceKind { orbit: OrbitId::new(index), label });
                shown_twists.push(colors.shown_twists(slot));
                Kind::new(kinds.len() - 1)
            };
            let kind = match paint.color {
                _ if paint.blank => {
                    by_word.entry("?").or_insert_with(|| (new_kind(Label::Blank), None)).0
                }
                None => new_kind(Label::Home(slot)),
                Some((color, _)) => {
                    let (kind, first) = by_word.entry(color.text()).or_insert_with(|| {
                        (new_kind(Label::Color(color.text().into())), Some(slot))
                    });
                    if let Some(error) = first
                        .filter(|_| colors.sound)
                        .and_then(|first| fault(orbits, colors, first, slot))
                    {
                        diagnostics.push(error);
                        *first = None;
                    }
                    *kind
                }
            };
            let twist = paint.twist.map_or(0, |(twist, _)| twist % shown_twists[kind.index()]);
            pieces.push(Piece { kind, twist });
        }
    }
    (kinds, Coloring { solved: Position { pieces }, shown_twists, interchangeable: Vec::new() })
}

/// What is wrong with the piece in `slot`, which has the same color as that in `first`.
fn fault(orbits: &Orbits, colors: &Colors, first: Slot, slot: Slot) -> Option<Diagnostic> {
    let paint = |slot: Slot| colors.paint[slot.index()];
    let (color, _) = paint(slot).color?;
    if slot == first {
        let namesake = orbits.slot_named(color.text())?;
        let bare = matches!(paint(namesake), Paint { color: None, blank: false, .. });
        return (bare && orbits.orbit_id(namesake) == orbits.orbit_id(slot)).then(|| {
            let orbit = &orbits.orbit_of(slot).name;
            let message = format!("`{color}` would mean two pieces of orbit `{orbit}`: this color, and the piece from slot `{color}`");
            Diagnostic::error(color, message).with_hint("rename the color, or give that piece a color too")
        });
    }
    let (one, other) = ((colors.shown_twists(first), first), (colors.shown_twists(slot), slot));
    let ((least, hidden), (most, shown)) = (one.min(other), one.max(other));
    let (_, entry) = paint(hidden).shown_twists.filter(|_| least < most)?;
    let (hidden, shown) = (orbits.name(hidden), orbits.name(shown));
    let (how, hint) = match least {
        1 => ("is ignored".into(), "ignore the twist of all these pieces"),
        _ => (format!("shows mod {least}"), "show the twist of all these pieces alike"),
    };
    let message =
        format!("the twist of `{hidden}` {how}, but not that of the identical piece `{shown}`");
    Some(
        Diagnostic::error(entry, message)
            .with_related(color, format!("both are `{color}`"))
            .with_hint(format!("{hint}, or give them different colors")),
    )
}
