//! The same pieces under other moves.

use std::collections::HashMap;

use itertools::Itertools;
use num_bigint::BigUint;

use crate::{
    Choice, Metric, MetricRule, Move, MoveId, Need, Notation, Placing, Power, Puzzle, Rules,
    Sequence, Slot, SolvedSet, Spelling,
};

impl Metric {
    /// `turn` and `step`, with no titles.
    pub fn built_in() -> [Self; 2] {
        [("turn", MetricRule::Turn), ("step", MetricRule::Step)].map(|(name, rule)| Self {
            name: name.into(),
            title: None,
            rule,
        })
    }
}

/// A term that cannot be one move of a puzzle with rules.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "`{0}` cannot be one move, since this puzzle can block it halfway; \
     list it in a `metric` statement instead"
)]
pub struct NotOneMove(String);

impl Puzzle {
    /// Whether [`Self::with_moves`] has a meaning for `terms`.
    pub fn check_moves(&self, terms: &[Sequence]) -> Result<(), NotOneMove> {
        // What the parts need can be asked of the whole, but other rules judge each motion.
        let judges_parts = !self.rules.bandages.is_empty() || !self.rules.forbidden.is_empty();
        let compound = terms.iter().find(|term| judges_parts && term.powers.len() > 1);
        compound.map_or(Ok(()), |term| Err(NotOneMove(self.write_term(term))))
    }

    /// This puzzle with `terms` as its only moves, and `turn` and `step` as its only metrics.
    ///
    /// A move is named by its term, so a sequence of the new puzzle prints as one of this puzzle.
    /// Named sequences, stages and phases are left out, since they are made of the old moves. A rotation
    /// among the terms becomes a move. The terms must pass [`Self::check_moves`], and may not turn
    /// a frame that has no slots.
    pub fn with_moves(&self, terms: &[Sequence]) -> Self {
        // Both metrics hold every inverse, and a name must not end in `'`.
        let forwards = terms.iter().map(|term| match term.powers[..] {
            [Power { amount: ..0, .. }] => term.inverse(),
            _ => term.clone(),
        });
        let terms = forwards.unique().collect_vec();
        let moves = terms.iter().map(|term| { let text = self.write_sequence(term);
            let bare = matches!(term.powers[..], [Power { of, amount }] if amount != 1 || !self.powers_are_shadowed(of));
            let name = if bare { text } else { format!("({text})") };
            Move { name, transformation: self.effect(term) } });
        let moves = moves.collect_vec();
        let mut rotations = self.rotations.clone();
        rotations.retain(|rotation| moves.iter().all(|each| each.name != rotation.name));
        let solved_set = if rotations.len() == self.rotations.len() {
            self.solved_set.clone()
        } else {
            SolvedSet { listed: self.also_solved.clone(), any_rotation: false }
        };
        let metrics = Vec::from(Metric::built_in());
        Self {
            moves,
            rotations,
            solved_set,
            rules: self.rules_for(&terms),
            default_metric_count: metrics.len(),
            metrics,
            notation: Notation {
                slots: self.notation.slots.clone(),
                faces: self.notation.faces.clone(),
                has_default_rotations: self.notation.has_default_rotations,
                ..self.style_for(&terms)
            },
            fallback: None,
            definitions: Default::default(),
            sequences: Vec::new(),
            stages: Vec::new(),
            phases: Vec::new(),
            ..self.clone()
        }
    }

    /// The sure choices and the spellings, as far as they can be said in `terms` as moves. What is
    /// printed in them means the same to the whole puzzle.
    fn style_for(&self, terms: &[Sequence]) -> Notation {
        let numbers: HashMap<&[Power], MoveId> =
            terms.iter().map(|term| &term.powers[..]).zip((0..).map(MoveId::new)).collect();
        let renumbered = |of, amount| numbers.get(&[Power { of, amount }][..]).copied();
        let choices = self.notation.choices.iter().filter(|it| it.is_sure).map(|choice| {
            let option = |&Power { of, amount }: &Power| {
                Some(Power { of: renumbered(of, amount.abs())?, amount: amount.signum() })
            };
            Choice { options: choice.options.iter().filter_map(option).collect(), ..choice.clone() }
        });
        let spellings = self.notation.spellings.iter().filter_map(|spelling| {
            Some(match spelling {
                Spelling::Name(name, of) => Spelling::Name(name.clone(), renumbered(*of, 1)?),
                Spelling::Amounts(moves) => Spelling::Amounts(
                    moves.iter().map(|&of| renumbered(of, 1)).collect::<Option<_>>()?,
                ),
            })
        });
        let choices = choices.filter(|choice| !choice.options.is_empty()).collect();
        Notation { choices, spellings: spellings.collect(), ..Notation::default() }
    }

    /// The rules, with each of `terms` as a move.
    fn rules_for(&self, terms: &[Sequence]) -> Rules {
        let mut rules = Rules { pivots: Vec::new(), needs: Vec::new(), ..self.rules.clone() };
        for (index, term) in terms.iter().enumerate().filter(|_| !self.rules.is_empty()) {
            let (of, effect) = (MoveId::new(index), self.effect(term));
            for power in term.powers.iter().filter(|_| !rules.bandages.is_empty()) {
                let layer =
                    self.layer(power.of).into_iter().positions(|turns| turns).map(Slot::new);
                rules.pivots.extend(layer.filter(|&it| !effect.touches(it)).map(|it| (of, it)));
            }
            rules.needs.extend(self.guard(term).needed.into_iter().map(|(slot, pieces)| Need {
                of,
                placing: Placing { slot, pieces: pieces.into_iter().collect() },
            }));
        }
        rules
    }

    /// Whether some power of a move, written as in `R2`, would be read as something else.
    fn powers_are_shadowed(&self, of: MoveId) -> bool {
        let Move { name, transformation } = self.move_or_rotation(of);
        let order = transformation.order();
        self.motions().any(|other| {
            let amount =
                other.name.strip_prefix(name).and_then(|digits| digits.parse::<u32>().ok());
            amount.is_some_and(|amount| {
                let differs = other.transformation != transformation.power(amount.into());
                order > BigUint::from(amount) * if differs { 1u32 } else { 10 }
            })
        })
    }
}
