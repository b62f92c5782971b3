//! From a file or a text to a checked puzzle.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use puzzengine_model::{Puzzle, Value};

use super::about::declare_prose;
use super::circles::{Disks, declare_regions_by_name};
use super::colors::Colors;
use super::derived::derive_moves;
use super::diagnostic::{Diagnostic, Diagnostics, ReadError};
use super::files::{Disk, Files, Found, not_the_namesake, too_much_text};
use super::include::Definition;
use super::interchangeable::declare_interchangeable;
use super::keyword::Keyword;
use super::kinds::sort_into_kinds;
use super::layout::declare_layout;
use super::limits::MAX_BYTES;
use super::metrics::declare_metrics;
use super::moves::Moves;
use super::named::Named;
use super::notation::{
    self, NotationStatement, declare_choices, declare_faces, declare_frame, declare_regrips,
    declare_slot_aliases, declare_spellings, drop_default_rotations,
};
use super::orbits::Orbits;
use super::phases::declare_phases;
use super::rules::declare_rules;
use super::solid::Solid;
use super::solved::declare_solved;
use super::source::{Source, Span};
use super::stages::declare_stages;
use super::suggest::suggest;

/// Whether a refusal should seek values that work, which takes many tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Advice {
    Wanted,
    Unread,
}

/// The text of a `.puz` file, which can include only built-in files, with its warnings.
pub(crate) fn parse_text(
    text: &str,
    parameters: &[(String, Value)],
    advice: Advice,
) -> Result<(Puzzle, Vec<Diagnostic>), ReadError> {
    if text.len() > MAX_BYTES {
        return Err(too_much_text(&Source::new("text", "").whole()).into());
    }
    build(&Disk, &Source::new("text", text), None, "Untitled", (parameters, advice))
}

/// The `.puz` file or built-in puzzle at `path`, with its warnings.
pub(crate) fn load_from(
    files: &dyn Files,
    path: &Path,
    parameters: &[(String, Value)],
    advice: Advice,
) -> Result<(Puzzle, Vec<Diagnostic>), ReadError> {
    let (asked, here) = (Source::new(path.display().to_string(), "").whole(), Some(Path::new("")));
    let found = Found::find(files, here, path, &asked)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (puzzle, mut warnings) =
        build(files, &found.read(files, &asked)?, Some(&found), &stem, (parameters, advice))?;
    if found.namesake(files, here).is_some() {
        warnings.insert(0, not_the_namesake(&asked.source.name, &asked));
    }
    Ok((puzzle, warnings))
}

/// [`load_from`] the disk.
#[cfg(test)]
pub(crate) fn load_puz(
    path: &Path,
    parameters: &[(String, i64)],
) -> Result<(Puzzle, Vec<Diagnostic>), ReadError> {
    let values = parameters.iter().map(|(name, value)| (name.clone(), Value::Whole(*value)));
    load_from(&Disk, path, &values.collect::<Vec<_>>(), Advice::Wanted)
}

fn build(
    files: &dyn Files,
    source: &Arc<Source>,
    found: Option<&Found>,
    stem: &str,
    (parameters, advice): (&[(String, Value)], Advice),
) -> Result<(Puzzle, Vec<Diagnostic>), ReadError> {
    let member = |parameters: &[(String, Value)]| {
        let mut diagnostics = Diagnostics::default();
        diagnostics.is_unread = advice == Advice::Unread;
        let definition = Definition::gather(files, source, found, parameters, &mut diagnostics);
        let fallback = fallback_settings(&definition, parameters);
        assemble(definition, source, stem, diagnostics).map(|built| (built, fallback))
    };
    let ((mut puzzle, warnings), fallback) = member(parameters)?;
    if !fallback.is_empty() {
        // An including file may have been written for the usual member alone.
        let other = member(&[parameters, &fallback].concat()).ok();
        puzzle.fallback = other.map(|((other, _), _)| Arc::new(other));
    }
    Ok((puzzle, warnings))
}

/// The values of the `fallback` statements that change a parameter which is not `set`.
fn fallback_settings(definition: &Definition, set: &[(String, Value)]) -> Vec<(String, Value)> {
    let all = notation::statements(definition).filter_map(|(statement, _)| match statement {
        NotationStatement::Fallback { parameter, value } => {
            Some((parameter.text().into(), Value::Whole(*value)))
        }
        _ => None,
    });
    let is_open = |it: &(String, Value)| set.iter().all(|(name, _)| *name != it.0);
    all.filter(|it| is_open(it) && !definition.parameters.contains(it)).collect()
}

fn check_fallbacks(definition: &Definition, diagnostics: &mut Diagnostics) {
    let names = || definition.parameters.iter().map(|(name, _)| name.as_str());
    for (statement, _) in notation::statements(definition) {
        if let NotationStatement::Fallback { parameter, .. } = statement
            && names().all(|name| name != parameter.text())
        {
            let error = Diagnostic::error(parameter, format!("unknown parameter `{parameter}`"));
            diagnostics.push(error.with_hint(suggest(parameter.text(), "parameters", names())));
        }
    }
}

/// The puzzle that `definition` describes, after the `diagnostics` of gathering it.
pub(super) fn assemble(
    mut definition: Definition,
    source: &Arc<Source>,
    stem: &str,
    mut diagnostics: Diagnostics,
) -> Result<(Puzzle, Vec<Diagnostic>), ReadError> {
    let mut lacks_defaults = drop_default_rotations(&mut definition);
    let mut solids = Solid::cut(&mut definition, &mut diagnostics);
    let disks = Disks::cut(&mut definition, &mut diagnostics);
    let mut orbits = Orbits::declare(&definition, &mut diagnostics);
    disks.declare_regions(&definition, &mut orbits, &mut diagnostics);
    for solid in &mut solids {
        solid.add_moves(&mut definition, &orbits);
        lacks_defaults |= drop_default_rotations(&mut definition);
    }
    orbits.aliases = declare_slot_aliases(&definition, &orbits, &mut diagnostics);
    if !solids.is_empty() {
        solids.iter().for_each(|solid| solid.declare_regions(&mut orbits));
        declare_regions_by_name(&definition, &mut orbits, &mut diagnostics);
    }
    let title = definition.title.as_deref().unwrap_or(stem).into();
    let mut puzzle = Puzzle::new(title, orbits.list.clone(), orbits.slot_names.clone());
    puzzle.parameters = definition.parameters.clone();
    puzzle.is_cut = disks.is_cut() || solids.iter().any(Solid::is_cut);
    puzzle.left_out = solids.iter().flat_map(Solid::left_out_turns).collect();
    puzzle.notation.slots = orbits.aliases.clone().into_iter().collect();
    let mut moves = Moves::declare(&definition, &orbits, &mut puzzle, &mut diagnostics);
    let may_lack_moves = moves.incomplete;
    let mut colors = Colors::declare(&definition, &orbits, &mut diagnostics);
    disks.hide_plain_twists(&definition, &mut colors);
    solids.iter().for_each(|solid| solid.color(&definition, &mut colors));
    (puzzle.kinds, puzzle.coloring) = sort_into_kinds(&orbits, &colors, &mut diagnostics);
    puzzle.coloring.interchangeable =
        declare_interchangeable(&definition, &puzzle, &colors, &mut diagnostics);
    declare_rules(&definition, &mut puzzle, (&orbits, &moves), &mut diagnostics);
    puzzle.notation.regrips =
        declare_regrips(&definition, &puzzle, may_lack_moves, &mut diagnostics);
    puzzle.notation.choices =
        declare_choices(&definition, &puzzle, may_lack_moves, &mut diagnostics);
    puzzle.notation.spellings =
        declare_spellings(&definition, &puzzle, may_lack_moves, &mut diagnostics);
    let named = Named::declare(
        &definition,
        &mut puzzle,
        (may_lack_moves, lacks_defaults, solids.iter().any(|it| it.is_narrowed)),
        &mut diagnostics,
    );
    let derived = derive_moves(&mut moves, &mut puzzle, &mut diagnostics);
    if !diagnostics.has_errors() {
        named.find_compounds(&mut puzzle, &mut diagnostics);
        puzzle.find_sure_choices();
    }
    let open = puzzle.sequences.extract_if(.., |it| it.phrase.sequence.is_open());
    puzzle.notation.aliases.extend(open);
    moves.warn_of_idle_ones(&puzzle, &disks, &mut diagnostics);
    let rotated = !diagnostics.has_errors()
        && solids.iter().any(|solid| solid.is_solved_in_any_rotation(&puzzle));
    declare_solved(&definition, &mut puzzle, (&orbits, rotated), may_lack_moves, &mut diagnostics);
    puzzle.phases = declare_phases(&definition, &puzzle, may_lack_moves, &mut diagnostics);
    puzzle.stages = declare_stages(&definition, &puzzle, &orbits, may_lack_moves, &mut diagnostics);
    (puzzle.metrics, puzzle.default_metric_count) =
        declare_metrics(&definition, &puzzle, may_lack_moves, &mut diagnostics);
    puzzle.layout =
        declare_layout(&definition, (&orbits, &disks, &solids), &puzzle, &mut diagnostics);
    puzzle.prose = declare_prose(&definition, &puzzle, &mut diagnostics).into();
    puzzle.notation.faces = declare_faces(&definition, &orbits, &mut diagnostics);
    if !diagnostics.has_errors() {
        check_fallbacks(&definition, &mut diagnostics);
        warn_of_stillness(&puzzle, (&orbits, &solids), source, &mut diagnostics);
        declare_frame(&definition, (&moves, &derived), &mut puzzle, &mut diagnostics);
    }
    diagnostics.finish(puzzle)
}

/// A slot that never moves is often held still on purpose, but a whole orbit seldom is.
fn warn_of_stillness(
    puzzle: &Puzzle,
    (orbits, solids): (&Orbits, &[Solid]),
    source: &Arc<Source>,
    diagnostics: &mut Diagnostics,
) {
    if puzzle.moves.is_empty() {
        let start = source.whole().first_character();
        let warning = Diagnostic::warning(
            orbits.declared_at.first().unwrap_or(&start),
            "the puzzle has no move",
        );
        diagnostics.push(warning.with_hint(Keyword::Move.usage()));
    }
    let pivots: HashSet<_> = puzzle.rules.pivots.iter().map(|&(_, slot)| slot).collect();
    let touched = |slot| {
        pivots.contains(&slot)
            || puzzle.moves_and_rotations().any(|each| each.transformation.touches(slot))
    };
    let (moving, still): (Vec<_>, Vec<_>) = puzzle
        .orbits
        .iter()
        .zip(&orbits.declared_at)
        .partition(|(orbit, _)| orbit.slots().any(touched));
    let is_written = |name: &Span| !solids.iter().any(|it| it.has_made(name.text()));
    for (_, name) in still.into_iter().filter(|it| !moving.is_empty() && is_written(it.1)) {
        let warning = Diagnostic::warning(name, format!("no move touches orbit `{name}`"));
        diagnostics.push(warning.with_hint("add its cycles to the moves, or leave it out"));
    }
}
