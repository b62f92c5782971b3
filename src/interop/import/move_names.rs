//! The names of an imported puzzle's moves. `by_name` has the first entry of each name.

use std::collections::HashMap;

use num_bigint::BigUint;
use puzzengine_model::Transformation;

use super::Dialect;
use super::draft::{Draft, Entry};
use crate::interop::names::{as_powers, make_distinct, respell};
use crate::language::{Diagnostic, Diagnostics};

/// The file's names, except where a sequence could not tell what is meant.
pub(super) fn name_moves(
    draft: &Draft,
    by_name: &HashMap<&str, usize>,
    aliases: &[bool],
    diagnostics: &mut Diagnostics,
) -> Vec<String> {
    let is_plain =
        |c: char| !(c.is_whitespace() || c.is_control() || "'’′^,:*#\"()[]{}".contains(c));
    let is_move = |name: &str| by_name.get(name).is_some_and(|&it| !aliases[it]);
    let wanted = draft.entries.iter().zip(aliases).map(|(Entry { name, .. }, &is_alias)| {
        let hides_power = is_alias && as_powers(name).any(|(stem, _)| is_move(stem));
        // With no move `F`, an `F'` can mean nothing else.
        let primed = name.strip_suffix('\'').filter(|stem| {
            let is_known = |name: &str| by_name.contains_key(name);
            !is_alias
                && !stem.is_empty()
                && stem.chars().all(is_plain)
                && !is_known(stem)
                && !as_powers(stem).any(|(base, _)| is_known(base))
        });
        let spelt = primed.map_or_else(|| respell(name, is_plain), |_| name.clone())
            + if hides_power { "_" } else { "" };
        // A name that must change gives way to those that need not.
        if spelt != *name && by_name.contains_key(spelt.as_str()) { spelt + "_" } else { spelt }
    });
    let names = make_distinct(wanted.collect(), str::is_empty);
    for (index, (Entry { name, place, .. }, new)) in draft.entries.iter().zip(&names).enumerate() {
        let first = by_name[name.as_str()];
        if first != index {
            let message = format!("move `{place}` is declared twice");
            let fault = match draft.dialect {
                Dialect::Ksolve | Dialect::KsolvePlusPlus => {
                    Diagnostic::error(place, message).with_hint("give one of them another name")
                }
                _ => Diagnostic::warning(place, message)
                    .with_hint(format!("twsearch uses both, so this one is called `{new}`")),
            };
            diagnostics
                .push(fault.with_related(&draft.entries[first].place, "first declared here"));
        } else if new != name {
            let warning = Diagnostic::warning(place, format!("`{place}` is called `{new}` here"));
            diagnostics
                .push(warning.with_hint("in a sequence, its own name would mean something else"));
        }
    }
    names
}

/// The other programs would take an `R2` for `R` twice, even if it is declared as something else.
pub(super) fn warn_of_false_powers(
    draft: &Draft,
    by_name: &HashMap<&str, usize>,
    effects: &[Transformation],
    diagnostics: &mut Diagnostics,
) {
    for (Entry { name, place, .. }, effect) in draft.entries.iter().zip(effects) {
        let differs = |&(stem, amount): &(&str, i64)| {
            by_name.get(stem).map(|&base| &effects[base]).is_some_and(|base| {
                let is_named =
                    amount > 1 && BigUint::from(amount.unsigned_abs()) * 2u32 <= base.order();
                is_named && base.power(amount) != *effect
            })
        };
        if let Some((stem, amount)) = as_powers(name).find(differs) {
            let warning =
                Diagnostic::warning(place, format!("`{place}` is not a power of `{stem}`"));
            let hint =
                format!("in a sequence that you give, write that power as `{stem}^{amount}`");
            diagnostics.push(warning.with_hint(hint));
        }
    }
}
