//! Says which piece keeps a position from being an arrangement at all.

use itertools::Itertools;
use puzzengine_model::{Label, Position, Slot};

use super::scene::Scene;

/// A piece that no move can bring to where it lies, or twist as it is twisted. `recolored` is
/// `position` with its interchangeable colors matched to the solved ones.
pub(super) fn find(scene: &Scene, position: &Position, recolored: &Position) -> Option<String> {
    let puzzle = scene.puzzle;
    let slots = || (0..position.pieces.len()).map(Slot::new);
    let lying = |of: &Position, slot: Slot| (scene.region(slot), of.pieces[slot.index()].kind);
    let room = slots().map(|slot| lying(&puzzle.coloring.solved, slot)).counts();
    let here = slots().map(|slot| lying(recolored, slot)).counts();
    let excess = slots().map(|slot| (slot, lying(recolored, slot))).filter_map(|(slot, key)| {
        let fit = room.get(&key).copied().unwrap_or(0);
        (here[&key] > fit).then_some((slot, here[&key], fit))
    });
    if let Some((slot, count, fit)) = excess.min_by_key(|&(_, _, fit)| fit > 0) {
        let name = puzzle.slot_name(slot);
        let color = match &puzzle.kinds[position.pieces[slot.index()].kind.index()].label {
            Label::Home(home) => {
                return Some(format!(
                    "no sequence brings piece {} to slot {name}",
                    puzzle.slot_name(*home)
                ));
            }
            Label::Color(color) => color,
            Label::Blank => "blank",
        };
        let region =
            slots().filter(|&other| scene.region(other) == scene.region(slot)).collect_vec();
        return Some(match fit {
            0 => format!("no sequence brings a {color} piece to slot {name}"),
            _ => format!(
                "{count} {color} pieces lie in the slots {}, and the moves keep {fit} there",
                scene.name(&region)
            ),
        });
    }
    let untouched = |&slot: &Slot| !scene.generators.iter().any(|each| each.touches(slot));
    let twist = |of: &Position, slot: &Slot| of.pieces[slot.index()].twist;
    let mut twisted =
        slots().filter(|it| twist(position, it) != twist(&puzzle.coloring.solved, it));
    let twisted = twisted.find(untouched)?;
    Some(format!("the piece in {} is twisted, and no move touches it", puzzle.slot_name(twisted)))
}
