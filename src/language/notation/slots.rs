//! Other names for slots.

use indexmap::IndexMap;
use puzzengine_model::Sticker;

use super::NotationStatement;
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::layout::winners;
use crate::language::orbits::Orbits;

/// An included file's alias gives way to a slot, orbit or region of that name.
pub(in crate::language) fn declare_slot_aliases(
    definition: &Definition,
    orbits: &Orbits,
    diagnostics: &mut Diagnostics,
) -> IndexMap<String, Sticker> {
    let mut declared = Vec::new();
    for (statement, depth) in super::statements(definition) {
        let NotationStatement::SlotAlias { names, slot, sticker } = statement else { continue };
        let Some(&[slot]) = orbits.find(slot, diagnostics).as_deref() else { continue };
        let orbit = orbits.orbit_of(slot);
        if *sticker >= orbit.twists.into() {
            let message = format!("orbit `{}` has no twist {sticker}", orbit.name);
            let hint = "after `+`, give the twist at which this spelling starts";
            diagnostics.push(Diagnostic::error(&names[0], message).with_hint(hint));
            continue;
        }
        for name in names {
            if !orbits.has_place_named(name.text()) {
                declared.push((name.text().into(), name, depth, (slot, *sticker as usize)));
            } else if depth == 0 {
                let error = Diagnostic::error(name, format!("`{name}` already names some slots"));
                diagnostics.push(error.with_hint("give the alias another name"));
            }
        }
    }
    winners("alias", declared, diagnostics).into_iter().collect()
}
