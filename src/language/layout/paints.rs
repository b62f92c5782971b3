//! The display colors of a layout.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use puzzengine_model::lean::LeanSort;
use puzzengine_model::{Kind, Layout, Puzzle, Tint};

use super::statement::{LayoutKeyword, LayoutStatement};
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::keyword::Keyword;
use crate::language::source::Span;
use crate::language::suggest::{nearest, suggest};

/// Adds the `paint` statements to `layout`, and checks every color that is named.
pub(super) fn declare_paints(
    definition: &Definition,
    (puzzle, face_colors): (&Puzzle, &[Span]),
    layout: &mut Layout,
    diagnostics: &mut Diagnostics,
) {
    let kinds = puzzle.kinds.iter().enumerate();
    let twists_of: HashMap<&str, u32> = kinds
        .map(|(nth, kind)| {
            (puzzle.word_for(Kind::new(nth)), puzzle.orbits[kind.orbit.index()].twists)
        })
        .collect();
    let declared = super::statements(definition).filter_map(|(statement, depth)| {
        let LayoutStatement::Paint { name, twist, tints } = statement else { return None };
        let twists = twists_of.get(name.text()).map_or(1 << 16, |&twists| i64::from(twists));
        let twist = twist.map(|twist| twist.rem_euclid(twists) as u32);
        Some(((name.text(), twist), name, depth, (name, depth, tints)))
    });
    let paints = super::winners("paint", declared, diagnostics);
    for &((name, twist), (_, _, tints)) in &paints {
        let tints = tints.iter().map(|(tint, _)| tint.clone());
        layout.paints.insert((name.into(), twist), tints.collect());
    }
    if definition.may_lack(Keyword::Layout(LayoutKeyword::Paint)) {
        return;
    }

    let mut used = HashSet::new();
    let lists = super::statements(definition).filter_map(|(statement, _)| match statement {
        LayoutStatement::Paint { tints, .. } => Some((&tints[..], true)),
        LayoutStatement::Sticker { figure, .. } | LayoutStatement::Mark(figure) => {
            Some((figure.tint.as_slice(), false))
        }
        _ => None,
    });
    let faces =
        face_colors.iter().map(|it| (Tint::Named(it.text().into()), it.clone())).collect_vec();
    for (tints, in_paint) in lists.chain([(&faces[..], false)]) {
        for (_, name) in tints.iter().filter(|(tint, _)| matches!(tint, Tint::Named(_))) {
            used.insert(name.text());
            // A paint may name another only if that one is spelt out, so there is no cycle.
            let paint = layout.paints.get(&(name.text().into(), None));
            let is_painted = paint.is_some_and(|it| !in_paint || matches!(it[0], Tint::Rgb(_)));
            if !is_painted && Tint::css(name.text()).is_none() {
                let error = Diagnostic::error(name, format!("`{name}` is no display color"));
                diagnostics.push_with_hint(error, || color_hint(name));
            }
        }
    }
    used.extend(twists_of.keys().flat_map(|word| word.split('_').chain([*word])));
    // An included file may have paints for more puzzles than this one, and a hub need have no slot.
    for (_, (name, depth, _)) in paints {
        let is_known = used.contains(name.text()) || Tint::css(name.text()).is_some();
        if depth == 0 && !is_known && !name.text().starts_with("hub_") && !diagnostics.has_errors()
        {
            let words = (0..puzzle.kinds.len()).map(|nth| puzzle.word_for(Kind::new(nth)));
            let warning = Diagnostic::warning(name, format!("nothing has the color `{name}`"));
            let hint = || suggest(name.text(), "colors and pieces", words.unique());
            diagnostics.push_with_hint(warning, hint);
        }
    }
}

fn color_hint(name: &Span) -> String {
    let mut names: Vec<&str> = csscolorparser::NAMED_COLORS.keys().map(|it| it.as_str()).collect();
    names.lean_sort();
    match nearest(name.text(), names) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("use a CSS color's name, or say what it is: `paint {name} = \"#c0392b\"`"),
    }
}
