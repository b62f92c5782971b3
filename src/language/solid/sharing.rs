//! Which solids count where several files have one, and which statements are about each.

use std::collections::HashSet;

use itertools::Itertools;

use super::statement::{Says, SolidStatement};
use crate::language::circles::CirclesStatement;
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::{Definition, FileId};
use crate::language::source::Span;
use crate::language::statement::Statement;

const MAX_SOLIDS: usize = 8;

/// A `solid` statement and the files that can speak of it.
pub(super) struct Scope {
    span: Span,
    only_draws: bool,
    depth: usize,
    /// Its own file, and each that leads to that by includes.
    files: HashSet<FileId>,
}

/// A solid replaces those that its file includes, and one that only draws gives way to any other.
/// The cuts of their files go with them. The rest stand side by side.
pub(super) fn keep_solids(
    definition: &mut Definition,
    diagnostics: &mut Diagnostics,
) -> Vec<Scope> {
    let mut all: Vec<Scope> = Vec::new();
    for (statement, depth) in definition.statements_with_depth() {
        let Statement::Solid(SolidStatement { span, says: Says::Solid { only_draws, .. } }) =
            statement
        else {
            continue;
        };
        if let Some(first) = all.iter().find(|it| it.span.same_source(span)) {
            let error = Diagnostic::error(span, "the file already has a solid");
            let error = error.with_related(&first.span, "the first");
            diagnostics.push(error.with_hint("keep one `solid` statement"));
        } else {
            let files = definition.files_leading_to(span);
            all.push(Scope { span: span.clone(), only_draws: *only_draws, depth: *depth, files });
        }
    }
    let outermost = all.iter().position_min_by_key(|it| (it.only_draws, it.depth));
    let stays = all.iter().enumerate().map(|(nth, own)| {
        let replaces = |other: &Scope| {
            !other.only_draws
                && !other.span.same_source(&own.span)
                && own.files.contains(&FileId::of(&other.span))
        };
        Some(nth) == outermost || !own.only_draws && !all.iter().any(replaces)
    });
    let mut stays = stays.collect_vec().into_iter();
    let (mut kept, mut lost): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|_| stays.next() == Some(true));
    if let Some(extra) = kept.get(MAX_SOLIDS) {
        let message = format!("the puzzle is past the limit of {MAX_SOLIDS} solids");
        let hint = "`convert --to puz` writes a puzzle without its solid";
        diagnostics.push(Diagnostic::error(&extra.span, message).with_hint(hint));
        lost.extend(kept.drain(MAX_SOLIDS..));
    }
    let lost: HashSet<_> = lost.iter().map(|it| FileId::of(&it.span)).collect();
    definition.retain(|it| place_of(it).is_none_or(|at| !lost.contains(&FileId::of(at))));
    kept
}

/// The statements about the `nth` of `scopes`. Each is about the first solid that its file has or
/// includes, or else about the very first.
pub(super) fn statements_about<'a>(
    definition: &'a Definition,
    scopes: &'a [Scope],
    nth: usize,
) -> impl Iterator<Item = &'a (Statement, usize)> {
    definition.statements_with_depth().iter().filter(move |(statement, _)| {
        let file = place_of(statement).map(FileId::of);
        file.is_some_and(|file| {
            scopes.iter().position(|it| it.files.contains(&file)).unwrap_or(0) == nth
        })
    })
}

/// Where `statement` is written, if it may be about a solid.
fn place_of(statement: &Statement) -> Option<&Span> {
    match statement {
        Statement::Solid(SolidStatement { span, .. })
        | Statement::Circles(CirclesStatement::Omit { at: span, .. }) => Some(span),
        _ => None,
    }
}
