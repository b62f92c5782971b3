//! The sets of colors that `interchangeable` statements declare.

use std::borrow::Cow;
use std::collections::HashMap;

use itertools::Itertools;
use puzzengine_model::{Kind, Label, Puzzle};

use super::colors::Colors;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::keyword::Keyword;
use super::source::Span;
use super::statement::Statement;
use super::suggest::suggest;

/// The pieces of one color in one orbit.
#[derive(Clone, Copy)]
struct Share {
    orbit: usize,
    kind: Kind,
    count: usize,
    shown_twists: u32,
}

/// The sets, in the form of `Coloring::interchangeable`.
pub(super) fn declare_interchangeable(
    definition: &Definition,
    puzzle: &Puzzle,
    colors: &Colors,
    diagnostics: &mut Diagnostics,
) -> Vec<Vec<Vec<Kind>>> {
    let shares = shares_by_color(puzzle, colors);
    let may_lack_colors =
        definition.may_lack(Keyword::Color) || definition.may_lack(Keyword::Colors);
    let mut used: HashMap<Cow<str>, &Span> = HashMap::new();
    let mut sets = Vec::new();
    for statement in definition.statements() {
        let Statement::Interchangeable(names) = statement else { continue };
        let names_listed = names.len();
        // Past the number of colors, a range has an unknown name.
        let names = names.iter().flat_map(|it| it.names().map(|name| (name, &it.span)));
        let names = names.take(shares.len() + 1 + names_listed).collect_vec();
        if let [(_, only)] = &names[..] {
            let warning =
                Diagnostic::warning(only, format!("`{only}` has no color to change places with"));
            diagnostics.push(warning.with_hint("list all the colors of a set in one statement"));
        }
        let mut set: Vec<(&str, &[Share])> = Vec::new();
        for (name, span) in &names {
            if let Some(first) = used.insert(name.clone(), span) {
                diagnostics.push(
                    Diagnostic::error(span, format!("color `{name}` is listed as interchangeable twice"))
                        .with_related(first, "first listed here")
                        .with_hint("sets of interchangeable colors share no color; join them into one statement"),
                );
            } else if let Some(own) = shares.get(&**name) {
                set.push((name, own));
                if colors.sound {
                    diagnostics.accept(check_alike(puzzle, set[0], (name, own), span));
                }
            } else if !may_lack_colors {
                let error = Diagnostic::error(span, format!("unknown color `{name}`"));
                diagnostics.push_with_hint(error, || {
                    suggest(name, "colors", colors.names.iter().map(|name| name.text()))
                });
            }
        }
        if set.len() > 1 && !set[0].1.is_empty() {
            sets.push(
                set.iter().map(|(_, own)| own.iter().map(|share| share.kind).collect()).collect(),
            );
        }
    }
    sets
}

/// Each color's shares, by orbit. Blank pieces are in none.
fn shares_by_color<'a>(puzzle: &Puzzle, colors: &Colors<'a>) -> HashMap<&'a str, Vec<Share>> {
    let counts = puzzle.coloring.solved.pieces.iter().map(|piece| piece.kind).counts();
    let mut shares: HashMap<_, _> =
        colors.names.iter().map(|name| (name.text(), Vec::new())).collect();
    for (index, each) in puzzle.kinds.iter().enumerate() {
        if let Label::Color(color) = &each.label
            && let Some(own) = shares.get_mut(color.as_str())
        {
            let (kind, shown_twists) = (Kind::new(index), puzzle.coloring.shown_twists[index]);
            own.push(Share { orbit: each.orbit.index(), kind, count: counts[&kind], shown_twists });
        }
    }
    shares
}

fn check_alike(
    puzzle: &Puzzle,
    (first, theirs): (&str, &[Share]),
    (name, own): (&str, &[Share]),
    span: &Span,
) -> Result<(), Diagnostic> {
    for pair in own.iter().merge_join_by(theirs, |a, b| a.orbit.cmp(&b.orbit)) {
        let orbit = &puzzle.orbits[pair.clone().into_left().orbit].name;
        let (own, theirs) = pair.left_and_right();
        let [count, their_count] = [own, theirs].map(|share| share.map_or(0, |share| share.count));
        if count != their_count {
            let message = format!(
                "`{name}` colors {count} of orbit `{orbit}`, but `{first}` colors {their_count}"
            );
            return Err(Diagnostic::error(span, message)
                .with_hint("interchangeable colors have equal counts in every orbit"));
        }
        let [shown, their_shown] = [own, theirs].map(|share| share.map_or(0, |it| it.shown_twists));
        if shown != their_shown && shown.min(their_shown) > 1 {
            let message = format!(
                "`{name}` shows its twist mod {shown} in orbit `{orbit}`, but `{first}` mod {their_shown}"
            );
            return Err(
                Diagnostic::error(span, message).with_hint("show the twist of both colors alike")
            );
        } else if shown != their_shown {
            let message =
                format!("only one of `{first}` and `{name}` shows its twist in orbit `{orbit}`");
            return Err(Diagnostic::error(span, message)
                .with_hint("ignore the twist of both colors, or of neither"));
        }
    }
    Ok(())
}
