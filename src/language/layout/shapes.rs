//! The shapes of a definition, by name.

use std::collections::HashMap;
use std::sync::Arc;

use puzzengine_model::geometry::{Outline, Placement, Shape};
use puzzengine_model::lean::LeanSort;

use super::figure::{Figure, SHAPES};
use super::statement::{LayoutKeyword, LayoutStatement};
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::keyword::Keyword;
use crate::language::suggest::suggest;

/// Points of all different shapes, and of all their copies.
const MAX_POINTS: usize = 1 << 18;
const MAX_DRAWN_POINTS: usize = 1 << 22;

pub(in crate::language) struct Shapes<'a> {
    named: HashMap<&'a str, &'a Figure>,
    /// A shape was lost to an error, so an unknown name proves nothing.
    incomplete: bool,
    /// Each outline's numbers, and its shape.
    made: HashMap<Vec<[u64; 3]>, Arc<Shape>>,
    points: usize,
    drawn_points: usize,
}

impl<'a> Shapes<'a> {
    pub(in crate::language) fn declare(
        definition: &'a Definition,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let declared = super::statements(definition).filter_map(|each| match each {
            (LayoutStatement::Shape { name, figure }, depth) => {
                Some((name.text(), name, depth, figure))
            }
            _ => None,
        });
        let named = super::winners("shape", declared, diagnostics).into_iter().collect();
        let incomplete = definition.may_lack(Keyword::Layout(LayoutKeyword::Shape));
        Self { named, incomplete, made: HashMap::new(), points: 0, drawn_points: 0 }
    }

    /// The figure's outline, before its own clauses move it.
    pub(in crate::language) fn outline(
        &self,
        mut figure: &'a Figure,
        diagnostics: &mut Diagnostics,
    ) -> Option<Outline> {
        const MOST_NAMES: usize = 100;
        let mut placement = Placement::default();
        for _ in 0..MOST_NAMES {
            if let Some(outline) = &figure.outline {
                return Some(outline.placed(placement));
            }
            let word = &figure.word;
            let Some(named) = self.named.get(word.text()) else {
                let mut known: Vec<&str> = self.named.keys().copied().collect();
                known.lean_sort();
                let hint = || suggest(word.text(), "shapes", SHAPES.into_iter().chain(known));
                if !self.incomplete {
                    let error = Diagnostic::error(word, format!("unknown shape `{word}`"));
                    diagnostics.push_with_hint(error, hint);
                }
                return None;
            };
            (figure, placement) = (named, named.placement(0, 1).then(placement));
        }
        let message =
            format!("shape `{}` is made from itself, or through {MOST_NAMES} others", figure.word);
        diagnostics
            .push(Diagnostic::error(&figure.word, message).with_hint("write one of them out"));
        None
    }

    /// The shape for `copies` of a figure. Equal outlines share one.
    pub(super) fn shape(
        &mut self,
        figure: &'a Figure,
        copies: usize,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Shape>> {
        let fits = |this: &Self| this.points <= MAX_POINTS && this.drawn_points <= MAX_DRAWN_POINTS;
        let outline = fits(self).then(|| self.outline(figure, diagnostics))??;
        let numbers = outline.sides().map(|(it, _)| [it.at.x, it.at.y, it.bend].map(f64::to_bits));
        let key: Vec<_> = numbers.collect();
        self.points += if self.made.contains_key(&key) { 0 } else { key.len() };
        self.drawn_points += key.len() * copies;
        if !fits(self) {
            let message = format!(
                "the layout is past the limit of {MAX_POINTS} points in its shapes, or {MAX_DRAWN_POINTS} in their copies"
            );
            diagnostics
                .push(Diagnostic::error(&figure.word, message).with_hint("use simpler shapes"));
            return None;
        }
        Some(Arc::clone(self.made.entry(key).or_insert_with(|| Arc::new(Shape::new(outline)))))
    }
}
