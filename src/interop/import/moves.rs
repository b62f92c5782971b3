//! Sorts a draft's entries into moves, rotations and named sequences.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use puzzengine_model::lean::{LeanSort, LeanSorted};
use puzzengine_model::{
    Move, MoveId, NamedSequence, Phrase, Power, Puzzle, Sequence, Transformation,
};

use super::Dialect;
use super::draft::{Body, Draft, Entry};
use super::move_names::{name_moves, warn_of_false_powers};
use super::recipes::Recipes;
use crate::interop::names::{is_kpuzzle_rotation, is_rotation};
use crate::language::{Diagnostic, Diagnostics, Span, list_number, read_sequence};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Move,
    Rotation,
    Alias,
    /// It only serves to define others.
    Dropped,
}

/// Returns each name that a sequence could not hold, with the one that takes its place.
pub(super) fn declare_moves(
    draft: &Draft,
    puzzle: &mut Puzzle,
    diagnostics: &mut Diagnostics,
) -> Vec<(String, String)> {
    if draft.is_cut_short {
        return Vec::new();
    }
    let (entries, mut reader) = (&draft.entries, Recipes::new(draft));
    let mut recipes = reader.read_all(diagnostics);
    let order = order_of_use(entries, &recipes, diagnostics);
    let effects = effects(entries, &mut recipes, &order, puzzle);
    let mut roles = roles(draft, &recipes, diagnostics);
    drop_entries(draft, &reader, (&mut recipes, &order), &mut roles, diagnostics);
    let aliases = roles.iter().map(|&role| role == Role::Alias).collect_vec();
    let names = name_moves(draft, &reader.by_name, &aliases, diagnostics);
    if diagnostics.has_errors() {
        return Vec::new();
    }
    let mut ids = vec![MoveId::new(0); entries.len()];
    for (id, index) in (0..entries.len()).lean_sorted_by_key(|&index| roles[index]).enumerate() {
        ids[index] = MoveId::new(id);
    }

    // Each recipe in the puzzle's own moves, with the aliases written out.
    let mut bodies = vec![Sequence::default(); entries.len()];
    for index in order {
        if let Body::Lists { pivots, .. } = &entries[index].body {
            puzzle.rules.pivots.extend(pivots.iter().map(|&slot| (ids[index], slot)));
        }
        for &Power { of, amount } in recipes[index].iter().flat_map(|recipe| &recipe.powers) {
            let part = match aliases[of.index()] {
                true => reader.repeat(&bodies[of.index()].powers, amount, &entries[index].place),
                false => Ok(vec![Power { of: ids[of.index()], amount }]),
            };
            let Some(part) = diagnostics.accept(part) else { return Vec::new() };
            bodies[index].powers.extend(part);
        }
    }
    puzzle.rules.pivots.lean_sort();
    warn_of_false_powers(draft, &reader.by_name, &effects, diagnostics);

    let of_role = |role: Role| roles.iter().positions(move |&it| it == role);
    let as_move =
        |index: usize| Move { name: names[index].clone(), transformation: effects[index].clone() };
    puzzle.moves = of_role(Role::Move).map(as_move).collect();
    puzzle.rotations = of_role(Role::Rotation).map(as_move).collect();
    let phrase = |puzzle: &Puzzle, index: usize| phrase(puzzle, &entries[index], &bodies[index]);
    let named =
        |index: usize| NamedSequence { name: names[index].clone(), phrase: phrase(puzzle, index) };
    puzzle.sequences = of_role(Role::Alias).map(named).collect();
    let derived =
        (0..entries.len()).filter(|&it| roles[it] != Role::Alias && !bodies[it].powers.is_empty());
    puzzle.definitions = derived.map(|index| (ids[index], phrase(puzzle, index))).collect();

    let find = |word: &Span| {
        let power = reader.power(word.text(), None).ok_or_else(|| reader.unknown(word))?;
        let index = power.of.index();
        Ok((roles[index] == Role::Move).then(|| Power { of: ids[index], ..power }))
    };
    draft.steering.apply(puzzle, &find, diagnostics);
    // A name that only had to give way to another move still means that move.
    let respelt = entries.iter().zip(names).filter(|(it, new)| !new.starts_with(&it.name));
    respelt.map(|(entry, new)| (entry.name.clone(), new)).collect()
}

/// Gives the entries that the draft drops their role. A move that is made from one keeps only its
/// effect, and a name for a sequence with one is dropped too.
fn drop_entries(
    draft: &Draft,
    reader: &Recipes,
    (recipes, order): (&mut [Option<Sequence>], &[usize]),
    roles: &mut [Role],
    diagnostics: &mut Diagnostics,
) {
    for name in &draft.dropped {
        match reader.by_name.get(name.text()) {
            Some(&index) => roles[index] = Role::Dropped,
            None => diagnostics.push(reader.unknown(name)),
        }
    }
    for &index in order {
        let is_dropped = |of: usize| roles[of] == Role::Dropped;
        let mut used = recipes[index].iter().flat_map(|it| &it.powers);
        if is_dropped(index) || used.any(|power| is_dropped(power.of.index())) {
            recipes[index] = None;
            if roles[index] == Role::Alias {
                roles[index] = Role::Dropped;
            }
        }
    }
    if let Some(last) = draft.dropped.last().filter(|_| !roles.contains(&Role::Move)) {
        diagnostics.push(Diagnostic::error(last, "this leaves no move").with_hint("keep one"));
    }
}

/// The entries, each after those that it uses.
fn order_of_use(
    entries: &[Entry],
    recipes: &[Option<Sequence>],
    diagnostics: &mut Diagnostics,
) -> Vec<usize> {
    let mut uses = DiGraph::<(), ()>::new();
    let nodes = recipes.iter().map(|_| uses.add_node(())).collect_vec();
    for (user, recipe) in nodes.into_iter().zip(recipes) {
        let used = recipe.iter().flat_map(|it| &it.powers).map(|power| power.of.index()).unique();
        uses.extend_with_edges(used.map(|used| (user, NodeIndex::new(used))));
    }
    let circles = kosaraju_scc(&uses);
    for circle in circles.iter().filter(|it| it.len() > 1 || uses.contains_edge(it[0], it[0])) {
        let mut places = circle.iter().lean_sorted().rev().map(|node| &entries[node.index()].place);
        let Some(last) = places.next() else { continue };
        let error = Diagnostic::error(last, format!("move `{last}` is defined by itself"))
            .with_hint("make it only from moves that do not use it");
        diagnostics.push(
            places.take(1).fold(error, |it, other| it.with_related(other, "by way of this one")),
        );
    }
    let order = circles.into_iter().flatten().map(NodeIndex::index);
    order.lean_sorted_by_key(|&index| recipes[index].is_some()).collect()
}

/// What each entry does. A KPuzzle's derived move that repeats another gets that one as its recipe.
fn effects(
    entries: &[Entry],
    recipes: &mut [Option<Sequence>],
    order: &[usize],
    puzzle: &Puzzle,
) -> Vec<Transformation> {
    let mut effects = vec![Transformation::identity(&puzzle.twists); entries.len()];
    let mut first_doers: HashMap<(Transformation, bool), usize> = HashMap::new();
    for &index in order {
        let Entry { name, body, .. } = &entries[index];
        if let Body::Lists { arrivals, .. } = body {
            effects[index] = Transformation::new(&puzzle.twists, arrivals.clone());
        }
        for &Power { of, amount } in recipes[index].iter().flat_map(|recipe| &recipe.powers) {
            effects[index] = effects[index].then(&effects[of.index()].power(amount));
        }
        let first = *first_doers
            .entry((effects[index].clone(), is_kpuzzle_rotation(name)))
            .or_insert(index);
        let is_long = recipes[index].as_ref().is_some_and(|recipe| recipe.powers.len() > 1);
        if first != index && is_long && matches!(body, Body::Alg(_)) {
            recipes[index] =
                Some(Sequence { powers: vec![Power { of: MoveId::new(first), amount: 1 }] });
        }
    }
    effects
}

fn roles(draft: &Draft, recipes: &[Option<Sequence>], diagnostics: &mut Diagnostics) -> Vec<Role> {
    let entries = &draft.entries;
    // In a KPuzzle, a second name for a move would only repeat its turns.
    let namesake = |index: usize| match (&entries[index].body, &recipes[index].as_ref()?.powers[..])
    {
        (Body::Alg(_), [Power { of, amount: 1 | -1 }]) => Some(of.index()),
        _ => None,
    };
    let rotation_names = || {
        entries.iter().positions(|entry| match draft.dialect {
            Dialect::Twsearch => is_rotation(&entry.name),
            Dialect::KPuzzle => is_kpuzzle_rotation(&entry.name),
            Dialect::Ksolve | Dialect::KsolvePlusPlus | Dialect::Gap => false,
        })
    };
    let rotations: HashSet<usize> =
        rotation_names().chain(rotation_names().filter_map(namesake)).collect();
    let role = |(index, entry): (usize, &Entry)| match entry.body {
        Body::Words { is_alias: true, .. } => Role::Alias,
        _ if namesake(index).is_some() => Role::Alias,
        _ if rotations.contains(&index) => Role::Rotation,
        _ => Role::Move,
    };
    let mut roles = entries.iter().enumerate().map(role).collect_vec();
    if draft.dialect == Dialect::KPuzzle {
        warn_of_false_rotations(entries, &roles, diagnostics);
    }
    let rotations = roles.iter().positions(|&role| role == Role::Rotation).collect_vec();
    let Some(place) = rotations.first().map(|&index| &entries[index].place) else { return roles };
    let hint = "a name such as `x` or `Uv` means a rotation of the whole puzzle";
    match (draft.dialect, roles.contains(&Role::Move)) {
        (Dialect::KPuzzle, false) => rotations.iter().for_each(|&index| roles[index] = Role::Move),
        (Dialect::KPuzzle, true) if !diagnostics.has_errors() => {
            let names = rotations.iter().take(6).map(|&it| format!("`{}`", entries[it].place));
            let more = if rotations.len() > 6 { ", …" } else { "" };
            let message = format!("searches leave out the rotations: {}{more}", names.format(", "));
            let hint = format!("{hint}; `--moves` chooses the moves, and may name rotations");
            diagnostics.push(Diagnostic::warning(place, message).with_hint(hint));
        }
        (_, false) => {
            let error = Diagnostic::error(place, "the puzzle has rotations, but no move");
            diagnostics.push(error.with_hint(format!("{hint}; give the moves other names")));
        }
        (_, true) => {}
    }
    roles
}

/// Beside a move `r`, an `rv` looks like a rotation, as `Rv` is beside `R`.
fn warn_of_false_rotations(entries: &[Entry], roles: &[Role], diagnostics: &mut Diagnostics) {
    let names: HashSet<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
    for (Entry { name, place, .. }, &role) in entries.iter().zip(roles) {
        if role == Role::Move && name.strip_suffix('v').is_some_and(|stem| names.contains(stem)) {
            let warning =
                Diagnostic::warning(place, format!("`{place}` is a move, not a rotation"));
            let hint = "in cubing.js, a rotation is `x`, `y`, `z`, or starts with a capital and ends in `v`";
            diagnostics.push(warning.with_hint(hint));
        }
    }
}

/// `sequence`, in the words of the file where the `.puz` language reads those alike.
fn phrase(puzzle: &Puzzle, entry: &Entry, sequence: &Sequence) -> Phrase {
    let written = match &entry.body {
        Body::Alg(text) => text.value.split_whitespace().join(" "),
        Body::Words { words, .. } => words.iter().map(|it| it.text().replace(',', " ")).join(" "),
        Body::Lists { .. } => String::new(),
    };
    // Only a pasted sequence may have these, and this one will stand in a definition.
    let has_asides =
        written.contains('#') || written.contains("//") || list_number(puzzle, &written) > 0;
    let agrees = !has_asides && read_sequence(puzzle, &written).is_ok_and(|it| it == *sequence);
    let text = match sequence.powers[..] {
        [] => "()".into(),
        _ if agrees => written,
        _ => puzzle.write_sequence(sequence),
    };
    Phrase { text, sequence: sequence.clone() }
}
