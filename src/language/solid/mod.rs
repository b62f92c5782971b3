//! A solid and its cuts, which stand for the orbits, moves, colors and layout that they give.
//!
//! The orbits, moves and aliases become plain statements, so the later passes treat them as any.

mod aliases;
mod colors;
mod cutting;
mod drawing;
mod effects;
mod mentions;
mod names;
mod sharing;
mod slots;
mod statement;
mod turns;

use itertools::Itertools;
use puzzengine_model::Slot;

use super::circles::CirclesStatement;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::keyword::Keyword;
use super::layout::winners;
use super::notation::NotationStatement;
use super::source::{Source, Span};
use super::statement::Statement;
use super::suggest::suggest;
use crate::solids::{Mechanism, Sort};
use cutting::{EXACTLY, cut_pieces};
use mentions::Mentions;
use names::Names;
use sharing::{keep_solids, statements_about};
use slots::Role;
use statement::Says;
use turns::{Notation, Turn};

pub(super) use drawing::draw_solids;
pub(super) use statement::{SolidKeyword, SolidStatement};

pub(super) struct Solid {
    /// Its `solid` statement.
    span: Span,
    only_draws: bool,
    mechanism: Mechanism,
    turns: Vec<Turn>,
    rotations: Vec<(String, usize)>,
    /// Whether a `moves` statement gives names of its own, so that the usual ones may mislead.
    is_renamed: bool,
    /// Whether another file has taken moves away that the solid's own file may use.
    pub is_narrowed: bool,
    /// Whether it has changed the pieces too, so that included names of slots may not fit.
    is_recut: bool,
    names: Names,
    mentions: Mentions,
    /// For each class of pieces.
    roles: Vec<Role>,
    /// These two are for each piece.
    attitudes: Vec<usize>,
    slots: Vec<Option<Slot>>,
    face_colors: Vec<Span>,
    likenesses: Vec<colors::Alike>,
}

impl Solid {
    /// Cuts the pieces, and adds their orbits to `definition`. There is none unless all are sound.
    pub(super) fn cut(definition: &mut Definition, diagnostics: &mut Diagnostics) -> Vec<Self> {
        if !is_about_a_solid(definition) {
            return Vec::new();
        }
        let scopes = keep_solids(definition, diagnostics);
        // With no solid, the statements about one are faults.
        let read = (0..scopes.len().max(1)).map(|nth| {
            Self::read(definition, statements_about(definition, &scopes, nth), diagnostics)
        });
        let Some(read) = read.collect::<Option<Vec<_>>>() else {
            // The cuts might have declared anything, as a lost file might.
            definition.prepend(vec![Statement::Broken(Keyword::Include)]);
            return Vec::new();
        };
        if !colors::has_orbit_of_faces(definition) {
            definition.retain(|statement| colors::of_faces(statement).is_none());
        }
        if read.iter().any(|(solid, _)| solid.is_recut) {
            definition.retain_included(|statement| {
                use NotationStatement::{Facelets, SlotAlias};
                !matches!(statement, Statement::Notation(SlotAlias { .. } | Facelets { .. }))
            });
        }
        definition.append_built_in(&["layouts/palette", "layouts/faces"]);
        let declare = |(solid, orbits): (Self, _)| {
            solid.stand_for(orbits, definition);
            solid
        };
        read.into_iter().map(declare).collect()
    }

    /// Puts `statements` in the place of its `solid` statement.
    fn stand_for(&self, statements: Vec<Statement>, definition: &mut Definition) {
        let is_own = |it: &Statement| solid_span(it).is_some_and(|at| at.same_source(&self.span));
        definition.insert_after(is_own, statements);
    }

    fn read<'a>(
        definition: &Definition,
        about_it: impl Iterator<Item = &'a (Statement, usize)>,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Self, Vec<Statement>)> {
        let (mut solid, mut cuts, mut listed, mut held) =
            (None, Vec::new(), Vec::new(), Vec::new());
        let (mut omitted, mut outermost, mut outermost_cut) = (Vec::new(), usize::MAX, usize::MAX);
        for (statement, depth) in about_it {
            match statement {
                Statement::Solid(SolidStatement { span, says }) => match says {
                    Says::Solid { form, only_draws } => {
                        solid = Some((*form, span, *only_draws, *depth))
                    }
                    Says::Cut(cut) => cuts.push((span, cut)),
                    Says::Moves(moves) => listed.push(((), span, *depth, &moves[..])),
                    Says::Hold(piece) => held.push(((), span, *depth, piece)),
                },
                Statement::Circles(CirclesStatement::Omit { words, .. }) => omitted.extend(words),
                _ => continue,
            }
            outermost = outermost.min(*depth);
            if !matches!(
                statement,
                Statement::Solid(SolidStatement { says: Says::Moves(_) | Says::Hold(_), .. })
            ) {
                outermost_cut = outermost_cut.min(*depth);
            }
        }
        let sorts =
            [SolidKeyword::Solid, SolidKeyword::Cut, SolidKeyword::Moves, SolidKeyword::Hold];
        if sorts.into_iter().any(|sort| definition.may_lack(Keyword::Solid(sort))) {
            return None;
        }
        let Some((form, span, only_draws, depth)) = solid else {
            let at = definition.statements().find_map(|statement| match statement {
                Statement::Solid(statement) => Some(statement),
                _ => None,
            })?;
            let error = Diagnostic::error(
                &at.span,
                "this statement is for a puzzle that is cut from a solid",
            );
            diagnostics.push(error.with_hint(match at.says {
                Says::Moves(_) => "to keep to some moves of another puzzle, give `--moves` or a `metric`; one move is `move R = (a b c)`",
                _ => SolidKeyword::Solid.usage(),
            }));
            return None;
        };
        let (mechanism, outer) = cut_pieces((form, span), &cuts, diagnostics)?;
        let names = Names::new(&mechanism);
        let listed = winners("the", listed, diagnostics).pop().map(|(_, moves)| moves);
        let held = winners("the", held, diagnostics).pop();
        let held =
            held.map(|(_, name)| Ok((find_held(&mechanism, &names, name)?, name))).transpose();
        let (notation, held) = (Notation(&mechanism), diagnostics.accept(held)?);
        let turns = diagnostics.accept(notation.turns((listed, outer), held, span))?;
        let has_rotations = omitted.extract_if(.., |it| it.text() == "rotations").count() == 0;
        let rotations =
            if has_rotations && !only_draws { notation.rotations() } else { Vec::new() };
        let mut solid = Self {
            span: span.clone(),
            only_draws,
            turns,
            rotations,
            is_renamed: listed
                .into_iter()
                .flatten()
                .any(|[name, usual]| name.text() != usual.text()),
            is_narrowed: outermost < depth,
            is_recut: outermost_cut < depth,
            names,
            mentions: Mentions::of(definition),
            roles: Vec::new(),
            attitudes: Vec::new(),
            slots: Vec::new(),
            face_colors: colors::face_colors(definition, &mechanism.body, span, diagnostics)?,
            likenesses: Vec::new(),
            mechanism,
        };
        let orbits = solid.assign_slots(definition, &omitted, diagnostics)?;
        if let Some(piece) = solid.mechanism.sliver().filter(|_| !only_draws) {
            let message = format!(
                "the cuts make stickers too thin to see, as on `{}`",
                solid.names.pieces[piece]
            );
            let warning = Diagnostic::warning(cuts[cuts.len() - 1].0, message);
            diagnostics.push(warning.with_hint(format!("they count like any others; {EXACTLY}")));
        }
        Some((solid, orbits))
    }

    /// Whether the cuts have made the orbit of this name, so that its author could not leave it out.
    pub(super) fn has_made(&self, orbit: &str) -> bool {
        self.roles.iter().any(|role| matches!(role, Role::Made(name, _) if name == orbit))
    }
}

/// Whether `definition` has a statement about a solid, or had one with an error.
pub(super) fn is_about_a_solid(definition: &Definition) -> bool {
    definition
        .statements()
        .any(|it| matches!(it, Statement::Solid(_) | Statement::Broken(Keyword::Solid(_))))
}

/// The place of `statement`, if it is a `solid` statement.
pub(super) fn solid_span(statement: &Statement) -> Option<&Span> {
    match statement {
        Statement::Solid(SolidStatement { span, says: Says::Solid { .. } }) => Some(span),
        _ => None,
    }
}

fn find_held(mechanism: &Mechanism, names: &Names, name: &Span) -> Result<usize, Diagnostic> {
    let body = &mechanism.body;
    let vertex = body.grip_named(name.text()).filter(|&grip| body.grips[grip].sort == Sort::Vertex);
    let at_vertex = || {
        (0..mechanism.pieces.len()).find(|&it| vertex.is_some_and(|grip| mechanism.holds(it, grip)))
    };
    names.find(body, name.text()).or_else(at_vertex).ok_or_else(|| {
        let known = names.pieces.iter().map(String::as_str);
        Diagnostic::error(name, format!("the cuts make no piece `{name}`")).with_hint(suggest(
            name.text(),
            "pieces",
            known,
        ))
    })
}

/// Names that no file holds. What is wrong with one is blamed on `cause`.
fn words(names: impl IntoIterator<Item = impl AsRef<str>>, cause: &Span) -> Vec<Span> {
    let (mut text, mut ends) = (String::new(), vec![0]);
    for name in names {
        text += name.as_ref();
        ends.push(text.len());
    }
    let source = Source::made_from(&[(&text, cause)]);
    ends.into_iter().tuple_windows().map(|(start, end)| source.span(start..end)).collect()
}
