//! A solid's moves and rotations, and the usual names of all its layers.

use std::collections::HashMap;

use itertools::Itertools;
use puzzengine_model::lean::LeanSort;

use super::words;
use crate::language::diagnostic::Diagnostic;
use crate::language::range::split_number;
use crate::language::source::Span;
use crate::language::suggest::suggest;
use crate::solids::{Block, Form, Mechanism, Sort};

/// Blocks of inner layers have names, such as `2-3Rw`, on an axis with up to so many layers.
const RANGED_LAYERS: usize = 7;

/// A move.
pub(super) struct Turn {
    pub name: Span,
    pub block: Block,
    /// How many of the least turns about the block's grip it does.
    pub amount: usize,
    pub rotation: usize,
}

/// The names of a mechanism's blocks.
pub(super) struct Notation<'a>(pub &'a Mechanism);

impl Notation<'_> {
    pub(super) fn layers(&self, grip: usize) -> usize {
        self.0.cuts.heights_from(grip).len() + 1
    }

    /// Whether the first layer is a Pyraminx's tip, which has the small letter.
    pub(super) fn has_tip(&self, grip: usize) -> bool {
        let Mechanism { body, pieces, .. } = self.0;
        let is_vertex = body.form == Form::Tetrahedron && body.grips[grip].sort == Sort::Vertex;
        is_vertex && self.layers(grip) > 2 && {
            let is_in_tip = self.0.within(&Block { grip, layers: 0..1 });
            (0..pieces.len()).filter(|&piece| is_in_tip(piece)).count() == 1
        }
    }

    /// A cuboid's face that has only half turns is written with a 2.
    pub(super) fn ending(&self, grip: usize) -> &'static str {
        let Mechanism { body, symmetry, .. } = self.0;
        let is_face = matches!(body.form, Form::Cuboid(_)) && body.grips[grip].sort == Sort::Face;
        let is_half = self.0.turn_about(grip).is_some_and(|it| symmetry.then(it, it) == 0);
        if is_face && is_half { "2" } else { "" }
    }

    /// Each name for some of the layers at `grip`. The first for a block is its usual one.
    fn names(&self, grip: usize) -> Vec<(String, Block)> {
        let (body, all, has_tip) = (&self.0.body, self.layers(grip), self.has_tip(grip));
        let (name, small) = (&body.grips[grip].name, body.grips[grip].name.to_lowercase());
        let short = match has_tip {
            true => vec![(small.clone(), 1), (name.clone(), 2), (format!("{name}w"), 3)],
            false => vec![(name.clone(), 1), (format!("{name}w"), 2), (small.clone(), 2)],
        };
        let spelled = body.spellings(&body.grips[grip].faces).into_iter().map(|(it, _)| (it, 1));
        let spelled = spelled.filter(|_| {
            body.form != Form::Tetrahedron || name.len() == 2 && body.grips[grip].sort == Sort::Edge
        });
        let wide = (2..all).flat_map(|k| [(format!("{k}{name}w"), k), (format!("{k}{small}"), k)]);
        let outer = short.into_iter().chain(spelled).chain(wide).filter(|&(_, k)| k < all);
        let mut names = outer.map(|(name, k)| (name, 0..k)).collect_vec();
        if matches!(body.form, Form::Cuboid(_)) && all > 2 {
            let letters = [("L", "M", "m"), ("D", "E", "e"), ("F", "S", "s")];
            if let Some(&(_, middle, inner)) = letters.iter().find(|it| it.0 == name) {
                names.extend((all % 2 == 1).then(|| (middle.into(), all / 2..all / 2 + 1)));
                names.push((inner.into(), 1..all - 1));
            }
        }
        names.extend((2..=all).map(|k| (format!("{k}{name}"), k - 1..k)));
        let ranges = (2..all).filter(|_| all <= RANGED_LAYERS).tuple_combinations();
        names.extend(ranges.map(|(from, to)| (format!("{from}-{to}{name}w"), from - 1..to)));
        let ending = self.ending(grip);
        names.into_iter().map(|(name, layers)| (name + ending, Block { grip, layers })).collect()
    }

    pub(super) fn all_names(&self) -> Vec<(String, Block)> {
        let grips = (0..self.0.body.grips.len()).filter(|&grip| self.layers(grip) > 1);
        grips.flat_map(|grip| self.names(grip)).unique_by(|(name, _)| name.clone()).collect()
    }

    /// The moves that a `moves` statement has `listed`, or else one for each of the `outer` blocks.
    /// None carries the `held` piece. The names that they are given are blamed on `solid`.
    pub(super) fn turns(
        &self,
        (listed, mut outer): (Option<&[[Span; 2]]>, Vec<Block>),
        held: Option<(usize, &Span)>,
        solid: &Span,
    ) -> Result<Vec<Turn>, Diagnostic> {
        let names = self.all_names();
        let usual: HashMap<&Block, &str> =
            names.iter().rev().map(|(name, it)| (it, &**name)).collect();
        let named = |block: Block, amount: usize, cause: &Span| {
            let power = if amount == 1 { String::new() } else { amount.to_string() };
            let name = words([usual[&block].to_owned() + &power], cause).remove(0);
            self.turn(name, block, amount)
        };
        outer.lean_sort_by_key(|Block { grip, layers }| {
            let is_tip = layers.end == 1 && self.has_tip(*grip);
            (self.0.body.grips[*grip].sort, is_tip, layers.end, *grip)
        });
        let turns: Vec<Turn> = match listed {
            Some(listed) => listed.iter().map(|it| self.listed_turn(it, &names)).try_collect()?,
            None => outer.into_iter().map(|block| named(block, 1, solid)).collect(),
        };
        let Some((piece, at)) = held else { return Ok(turns) };
        let (carrying, mut turns): (Vec<_>, Vec<_>) =
            turns.into_iter().partition(|turn| self.0.within(&turn.block)(piece));
        for Turn { name, block: Block { grip, layers }, amount, .. } in carrying {
            let Some(far) = self.0.body.opposite(grip).filter(|_| layers.start == 0) else {
                let error =
                    Diagnostic::error(at, format!("the inner layers of `{name}` carry `{at}`"));
                return Err(
                    error.with_hint("hold a piece that no slice turn carries, such as a corner")
                );
            };
            let rest = Block { grip: far, layers: 0..self.layers(grip) - layers.end };
            if turns.iter().all(|it| (&it.block, it.amount) != (&rest, amount)) {
                turns.push(named(rest, amount, at));
            }
        }
        Ok(turns)
    }

    fn turn(&self, name: Span, block: Block, amount: usize) -> Turn {
        let powers = self.0.symmetry.powers(self.0.turn_about(block.grip).unwrap_or(0));
        Turn { name, block, amount, rotation: powers[amount % powers.len()] }
    }

    fn listed_turn(
        &self,
        [name, turned]: &[Span; 2],
        names: &[(String, Block)],
    ) -> Result<Turn, Diagnostic> {
        let block = |text: &str| names.iter().find(|it| it.0 == text).map(|it| it.1.clone());
        let (stem, digits) = split_number(turned.text());
        let whole = block(turned.text()).map(|block| (block, 1));
        let (block, amount) =
            whole.or_else(|| block(stem).zip(digits.parse().ok())).ok_or_else(|| {
                let known = names.iter().map(|(name, _)| name.as_str());
                Diagnostic::error(turned, format!("the cuts give no move `{turned}`"))
                    .with_hint(suggest(turned.text(), "moves", known))
            })?;
        Ok(self.turn(name.clone(), block, amount))
    }

    /// A few rotations that make all, each with its grip.
    pub(super) fn rotations(&self) -> Vec<(String, usize)> {
        let Mechanism { body, symmetry, .. } = self.0;
        let lettered: &[_] = match body.form {
            Form::Cuboid(_) => &[("x", "R"), ("y", "U"), ("z", "F")],
            Form::Prism { .. } => &[("y", "U")],
            Form::Octahedron => &[("T", "U_R_F_L")],
            _ => &[],
        };
        let lettered = lettered.iter().filter_map(|(letter, face)| {
            let grip = body.grip_named(face)?;
            Some((format!("{letter}{}", self.ending(grip)), self.0.turn_about(grip)?))
        });
        let mut rotations = lettered.collect_vec();
        let made =
            |all: &[(String, usize)]| symmetry.generated(&all.iter().map(|it| it.1).collect_vec());
        let mut ways = made(&rotations);
        for grip in 0..body.grips.len() {
            if let Some(rotation) = self.0.turn_about(grip).filter(|&it| ways[it].is_none()) {
                rotations.push((self.rotation_name(grip), rotation));
                ways = made(&rotations);
            }
        }
        rotations
    }

    pub(super) fn rotation_name(&self, grip: usize) -> String {
        format!("{}v{}", self.0.body.grips[grip].name, self.ending(grip))
    }
}
