//! The statements that say how a puzzle is drawn.

mod figure;
mod folds;
mod number;
mod paints;
mod shapes;
mod statement;
mod stickers;

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use puzzengine_model::{Engagement, Layout, Puzzle};

use super::circles::Disks;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::orbits::{Orbits, declared_twice};
use super::solid::{Solid, draw_solids};
use super::source::Span;
use super::statement::Statement;
use super::suggest::suggest;

use folds::MAX_FOLDS;

pub(super) use figure::Figure;
pub(super) use number::{
    Numbers, angle, function_named, number, point, size, take_decimal, warn_of_roots,
};
pub(super) use shapes::Shapes;
pub(super) use statement::{Entry, LayoutKeyword, LayoutStatement, parse_entry};

/// The layout of a puzzle that is otherwise finished.
pub(super) fn declare_layout(
    definition: &Definition,
    (orbits, disks, solids): (&Orbits, &Disks, &[Solid]),
    puzzle: &Puzzle,
    diagnostics: &mut Diagnostics,
) -> Arc<Layout> {
    let mut layout = Layout::default();
    let face_colors: Vec<_> = solids.iter().flat_map(Solid::face_colors).cloned().collect();
    paints::declare_paints(definition, (puzzle, &face_colors), &mut layout, diagnostics);
    if !diagnostics.has_errors() {
        draw_solids(solids, puzzle, &mut layout);
    }
    // Stickers or folds of the definition's own make another net than the solid's.
    if statements(definition)
        .any(|it| matches!(it.0, LayoutStatement::Sticker { .. } | LayoutStatement::Fold { .. }))
    {
        layout.folds.clear();
    }
    disks.draw(puzzle, &mut layout, diagnostics);
    stickers::place_stickers(definition, orbits, &mut layout, diagnostics);
    let (mut buttons, mut engagements, mut mirrors) = (Vec::new(), Vec::new(), Vec::new());
    for (statement, depth) in statements(definition) {
        match statement {
            LayoutStatement::Caption { text, at } => {
                layout.captions.push((text.text().into(), *at))
            }
            LayoutStatement::Button { name, at } => {
                buttons.push((name.text(), name, depth, (name, *at)))
            }
            LayoutStatement::Engagement { name, label, pins } => {
                engagements.push((name.text(), name, depth, (name, label, pins)))
            }
            LayoutStatement::Pin { name, at } => layout.pins.push((name.text().into(), *at)),
            LayoutStatement::Fold { at, .. } if layout.folds.len() == MAX_FOLDS => {
                let error = Diagnostic::error(
                    at,
                    format!("the solid is past the limit of {MAX_FOLDS} faces"),
                );
                diagnostics.push(error.with_hint("fold each face once, and not each sticker"));
            }
            LayoutStatement::Fold { fold, .. } => layout.folds.push(fold.clone()),
            LayoutStatement::Mirror { x, at } => mirrors.push(((), at, depth, (*x, at))),
            _ => {}
        }
    }
    let moves = || puzzle.moves_and_rotations().map(|each| each.name.as_str());
    let known: HashSet<&str> = moves().collect();
    let may_lack_moves = diagnostics.has_errors();
    let check_move = |name: &Span, diagnostics: &mut Diagnostics| {
        if !may_lack_moves && !known.contains(name.text()) {
            let error = Diagnostic::error(name, format!("unknown move `{name}`"));
            diagnostics.push_with_hint(error, || suggest(name.text(), "moves", moves()));
        }
    };
    for (_, (name, at)) in winners("button", buttons, diagnostics) {
        check_move(name, diagnostics);
        layout.buttons.insert(name.text().into(), at);
    }
    let known_pins: IndexSet<&str> = layout.pins.iter().map(|(name, _)| name.as_str()).collect();
    for (_, (name, label, pins)) in winners("button", engagements, diagnostics) {
        check_move(name, diagnostics);
        for pin in pins.iter().filter(|it| !may_lack_moves && !known_pins.contains(it.text())) {
            let error = Diagnostic::error(pin, format!("unknown pin `{pin}`"));
            diagnostics
                .push_with_hint(error, || suggest(pin.text(), "pins", known_pins.iter().copied()));
        }
        let pins = pins.iter().map(|it| it.text().into()).collect();
        layout
            .engagements
            .insert(name.text().into(), Engagement { label: label.text().into(), pins });
    }
    for (_, (x, at)) in winners("the", mirrors, diagnostics) {
        diagnostics.accept(check_mirror(puzzle, &layout, at));
        layout.add_back(x);
    }
    Arc::new(layout)
}

/// A twist cycles runs of stickers, and a run must not be made of front and back.
fn check_mirror(puzzle: &Puzzle, layout: &Layout, at: &Span) -> Result<(), Diagnostic> {
    let mut stickers = layout.stickers.iter();
    let mixed = stickers.find(|(slot, stickers)| {
        let (count, twists) = (stickers.len(), puzzle.twists[slot.index()] as usize);
        count % twists != 0 && 2 * count >= twists
    });
    let Some((&slot, _)) = mixed else { return Ok(()) };
    let orbit = puzzle.orbit_of(slot);
    let message = format!("a twist in orbit `{}` would exchange front and back", orbit.name);
    Err(Diagnostic::error(at, message)
        .with_hint(format!("give its slots {} stickers each", orbit.twists)))
}

/// Each statement of the layout, with the number of includes that lead to it.
fn statements(definition: &Definition) -> impl Iterator<Item = (&LayoutStatement, usize)> {
    definition.statements_with_depth().iter().filter_map(|(statement, depth)| match statement {
        Statement::Layout(statement) => Some((statement, *depth)),
        _ => None,
    })
}

/// For each key, the value from the file that is included least deeply. One file gives it once.
pub(super) fn winners<'a, K: Hash + Eq, V>(
    what: &str,
    declared: impl IntoIterator<Item = (K, &'a Span, usize, V)>,
    diagnostics: &mut Diagnostics,
) -> Vec<(K, V)> {
    let mut kept: IndexMap<K, (&Span, usize, V)> = IndexMap::new();
    for (key, name, depth, value) in declared {
        match kept.get(&key) {
            Some((first, ..)) if first.same_source(name) => {
                diagnostics.push(declared_twice(what, name.text(), name, first));
            }
            Some(&(_, least, _)) if least < depth => {}
            _ => _ = kept.insert(key, (name, depth, value)),
        }
    }
    kept.into_iter().map(|(key, (_, _, value))| (key, value)).collect()
}
