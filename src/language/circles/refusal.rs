//! Why disks make no puzzle, or probably not the one that was meant.

use itertools::Itertools;
use num_integer::Integer;
use puzzengine_model::circles::{CutSlot, MAX_CUTS, MAX_PIECES, Mechanism, Refusal};
use puzzengine_model::geometry::Point;

use super::Disks;
use super::advice::smaller_radii;
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::limits::MAX_TWISTS;

const MAX_DISKS: usize = 128;
/// A lattice is coarse if two centres are at most this many of its steps apart.
const LATTICE_STEPS: f64 = 6.0;

const EXACTLY: &str = "if a number was rounded, write it exactly, as in `sqrt(3)/2` or `cos(36)`";

impl Disks {
    pub(super) fn cut_pieces(&self, wants_advice: bool) -> Result<Mechanism, Diagnostic> {
        if let Some(name) = self.names.get(MAX_DISKS) {
            let error = Diagnostic::error(
                name,
                format!("the puzzle is past the limit of {MAX_DISKS} disks"),
            );
            return Err(error.with_hint("write it with `orbit` and `move`"));
        }
        let mut whole = 1;
        for (name, disk) in self.names.iter().zip(&self.disks) {
            whole = disk.order.lcm(&whole);
            if whole > MAX_TWISTS {
                let message = format!(
                    "the disks' angles are multiples of no angle above 360/{MAX_TWISTS} degrees"
                );
                return Err(
                    Diagnostic::error(name, message).with_hint("use fewer different angles")
                );
            }
        }
        let last = &self.names[self.names.len() - 1];
        Mechanism::cut(&self.disks).map_err(|refusal| {
            let disks = self.listed();
            let (message, cause) = match refusal {
                Refusal::Endless => self.why_endless(whole),
                Refusal::TooManyPieces => (
                    format!("disks {disks} cut each other past the limit of {MAX_PIECES} pieces"),
                    format!("they overlap too far; {EXACTLY}"),
                ),
                Refusal::TooFine => (
                    format!("the cuts of disks {disks} pass too near to tell whether they meet"),
                    EXACTLY.into(),
                ),
            };
            let advice = wants_advice.then(|| smaller_radii(&self.disks, refusal));
            let hint = [cause].into_iter().chain(advice).join("; ");
            Diagnostic::error(last, message).with_hint(hint)
        })
    }

    /// The finding, and its cause. The disks' angles are multiples of a turn over `whole`.
    fn why_endless(&self, whole: u32) -> (String, String) {
        let disks = self.listed();
        let endless = format!(
            "disks {disks} cut each other without end, or past the limit of {MAX_CUTS} cuts"
        );
        if !matches!(whole, 2 | 3 | 4 | 6) {
            let angles = self.disks.iter().map(|disk| (disk.degrees() * 100.0).round() / 100.0);
            let angles = angles.map(|degrees| format!("{degrees}°")).unique().join(" and ");
            let cause = format!(
                "turns of {angles} fit no lattice (only multiples of 60° or of 90° do), so in a deep overlap each cut makes new ones"
            );
            (endless, cause)
        } else if !self.lie_on_a_lattice(whole) {
            let cause =
                "their centres lie on no coarse lattice, so cuts miss each other and make new ones";
            (endless, format!("{cause}; {EXACTLY}"))
        } else {
            let message = format!("disks {disks} cut each other past the limit of {MAX_CUTS} cuts");
            (message, "they are very large for the distances between them".into())
        }
    }

    /// Whether the centres lie on a coarse lattice that turns of 360° over `whole` keep.
    fn lie_on_a_lattice(&self, whole: u32) -> bool {
        let offsets = self.disks.iter().map(|disk| disk.rim.centre - self.disks[0].rim.centre);
        let Some(first) = offsets.clone().find(|offset| offset.length() > 0.0) else { return true };
        let second = first.turned(if whole.is_multiple_of(3) { 60.0 } else { 90.0 });
        let lies_on_it = |offset: Point| {
            [(first, second), (second, first)].iter().all(|&(along, other)| {
                let steps = LATTICE_STEPS * offset.dot(other.right()) / along.dot(other.right());
                (steps - steps.round()).abs() < 1e-6
            })
        };
        offsets.into_iter().all(lies_on_it)
    }

    /// Such a piece cannot be seen, and changes every count.
    pub(super) fn warn_of_slivers(&self, mechanism: &Mechanism, diagnostics: &mut Diagnostics) {
        let is_sliver = |slot: &&CutSlot| {
            let (shape, radius) = (&slot.patch.shape, self.disks[slot.disks[0]].rim.radius);
            shape.outline.area_and_centroid().0 < 1e-3 * radius * shape.bounds().longer_side()
        };
        let mut firsts = mechanism.orbits.iter().map(|orbit| &mechanism.slots[orbit.slots.start]);
        if let Some(sliver) = firsts.rfind(is_sliver) {
            let (at, name) = (sliver.patch.placement.at, &self.names[sliver.disks[0]]);
            let message = format!(
                "the disks cut pieces too thin to see, such as one at ({:.4}, {:.4})",
                at.x, at.y
            );
            diagnostics.push(
                Diagnostic::warning(name, message)
                    .with_hint(format!("they count like any others; {EXACTLY}")),
            );
        }
    }
}
