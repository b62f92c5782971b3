//! What a definition says of solutions: the weights of moves, and which may not follow which.

use std::collections::HashMap;

use num_traits::ToPrimitive;
use puzzengine_model::{MAX_COST, Metric, MetricRule, MoveId, Power, Puzzle, Sequence};

use super::sets::Cell;
use crate::language::{Diagnostic, Diagnostics, Span};

/// The lines of the blocks, each as its words.
#[derive(Default)]
pub(super) struct Steering {
    /// Of `MoveWeights`.
    pub weights: Vec<Vec<Span>>,
    /// Moves of which one may not follow another.
    pub forbidden: Vec<Vec<Span>>,
}

/// Finds the power of a move that a word names. It is `None` if no solution uses that move.
pub(super) type Lookup<'a> = &'a dyn Fn(&Span) -> Result<Option<Power>, Diagnostic>;

/// What a move's powers weigh, unless they are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    /// 1 each.
    Htm,
    /// The steps, by the shorter way round.
    Qtm,
    /// The steps forwards.
    Utm,
}

impl Steering {
    pub(super) fn apply(&self, puzzle: &mut Puzzle, find: Lookup, diagnostics: &mut Diagnostics) {
        for group in &self.forbidden {
            diagnostics.accept(check_forbidden(group, find));
        }
        let (mut scale, mut listed) = (Scale::Htm, Vec::new());
        for line in &self.weights {
            let named = [("HTM", Scale::Htm), ("QTM", Scale::Qtm), ("UTM", Scale::Utm)];
            match named.into_iter().find(|it| line.len() == 1 && line[0].text() == it.0) {
                Some((_, named)) => (scale, listed) = (named, Vec::new()),
                None => listed.extend(diagnostics.accept(weight(line, find)).flatten()),
            }
        }
        match scale {
            Scale::Htm if listed.is_empty() => return,
            Scale::Qtm if listed.is_empty() => puzzle.metrics.reverse(),
            _ => {
                let metric = weighted(puzzle, scale, &listed, &self.weights[0][0]);
                puzzle.metrics.splice(..0, diagnostics.accept(metric));
            }
        }
        puzzle.default_metric_count = 1;
    }
}

/// Two powers of one move make one, so no shortest solution has them together anyway.
fn check_forbidden(group: &[Span], find: Lookup) -> Result<(), Diagnostic> {
    let mut first: Option<(&Span, MoveId)> = None;
    for word in group {
        let Some(Power { of, .. }) = find(word)? else { continue };
        let (earlier, its_move) = *first.get_or_insert((word, of));
        if its_move != of {
            let message = format!("a search here cannot keep `{word}` from following `{earlier}`");
            return Err(Diagnostic::error(word, message).with_hint(
                "remove the line; that changes no count, and only allows more solutions",
            ));
        }
    }
    Ok(())
}

fn weight(line: &[Span], find: Lookup) -> Result<Option<(Power, u32)>, Diagnostic> {
    let [name, weight] = line else {
        return Err(Diagnostic::error(&line[0], "this line gives no weight")
            .with_hint("write a move and its weight, as in `R2 3`, or `HTM`, `QTM` or `UTM`"));
    };
    let weight = Cell::read(weight.clone())?.within(1..i64::from(MAX_COST) + 1, "a weight")?;
    Ok(find(name)?.map(|power| (power, weight as u32)))
}

/// The metric that has every power of every move.
fn weighted(
    puzzle: &Puzzle,
    scale: Scale,
    listed: &[(Power, u32)],
    place: &Span,
) -> Result<Metric, Diagnostic> {
    let mut terms = Vec::new();
    for (index, each) in puzzle.moves.iter().enumerate() {
        let order = each.transformation.order().to_i64().filter(|&it| it <= MAX_COST.into());
        let order = order.ok_or_else(|| {
            let message = format!("`{}` has over {MAX_COST} powers to weigh", each.name);
            Diagnostic::error(place, message).with_hint("use a `metric` statement in a .puz file")
        })?;
        let of = MoveId::new(index);
        let own = listed.iter().filter(|(power, _)| power.of == of);
        let own: HashMap<_, _> =
            own.map(|(it, cost)| (it.amount.rem_euclid(order), *cost)).collect();
        for steps in 1..order {
            let amount = if 2 * steps > order { steps - order } else { steps };
            let usual = match scale {
                Scale::Htm => 1,
                Scale::Qtm => amount.abs(),
                Scale::Utm => steps,
            };
            let cost = own.get(&steps).copied().unwrap_or(usual as u32);
            terms.push((Sequence { powers: vec![Power { of, amount }] }, cost));
        }
    }
    Ok(Metric { name: "weights".into(), title: None, rule: MetricRule::of(terms) })
}
