//! The further solved positions that a definition declares.

use puzzengine_model::{Puzzle, SolvedSet};

use super::cursor::Cursor;
use super::cycles::transformation;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::moves::Effect;
use super::orbits::Orbits;
use super::position::{Listing, parse_listings, position};
use super::sequence::SequenceReader;
use super::source::Span;
use super::statement::Statement;
use super::syntax::Shape;

/// A `solved` statement, before its names are looked up.
#[derive(Debug)]
pub(super) struct SolvedStatement {
    /// The words that say which form it has.
    span: Span,
    form: Form,
}

#[derive(Debug)]
enum Form {
    AnyRotation,
    /// Done to the first solved position.
    Effect(Effect),
    Position(Vec<Listing>),
}

impl SolvedStatement {
    pub(super) fn parse(cursor: &mut Cursor) -> Result<Self, Diagnostic> {
        let keyword = cursor.last;
        if cursor.take_word("in").is_some() {
            cursor.words(&["any", "rotation"])?;
            return Ok(Self { span: keyword.through(cursor.last), form: Form::AnyRotation });
        }
        let also = cursor
            .take_word("also")
            .ok_or_else(|| cursor.expected("`also` or `in any rotation`"))?;
        let mut ahead = cursor.clone();
        let form = match ahead.take(Shape::Symbol('=')).and(ahead.peek()) {
            Some(next) if next.shape == Shape::Word => {
                *cursor = ahead;
                Form::Position(parse_listings(cursor)?)
            }
            _ => Form::Effect(Effect::parse(cursor)?),
        };
        Ok(Self { span: keyword.through(also), form })
    }
}

/// Gives `puzzle`, which has its coloring, moves and rules, all of its solved positions. Its cuts
/// may have made it solved in `any_rotation`.
pub(super) fn declare_solved(
    definition: &Definition,
    puzzle: &mut Puzzle,
    (orbits, any_rotation): (&Orbits, bool),
    may_lack_names: bool,
    diagnostics: &mut Diagnostics,
) {
    let statements = definition.statements().filter_map(|statement| match statement {
        Statement::Solved(each) => Some(each),
        _ => None,
    });
    let statements: Vec<_> = statements.collect();
    let start = orbits.declared_at.first().filter(|_| any_rotation);
    let Some(last) = statements.last().map(|it| &it.span).or(start) else { return };
    let too_many = |error: &dyn ToString| {
        Diagnostic::error(last, error.to_string()).with_hint(
            "check the rotations' cycles; colors, `ignore` and `interchangeable` give many solutions at no cost",
        )
    };
    if let Err(error) = puzzle.check_solved_count(statements.len().saturating_sub(1)) {
        return diagnostics.push(too_many(&error));
    }
    // The pieces' names are in doubt after an error, and so is what any move does.
    let (sound, coloring) = (!diagnostics.has_errors(), &puzzle.coloring);
    let mut reader = SequenceReader::new(puzzle, may_lack_names);
    let mut set = SolvedSet { listed: Vec::new(), any_rotation };
    for SolvedStatement { span, form } in &statements {
        let done = |effect| coloring.apply(&coloring.solved, &effect);
        let listed = match form {
            Form::AnyRotation => {
                if puzzle.rotations.is_empty() && !may_lack_names {
                    let error = Diagnostic::error(span, "the puzzle has no rotation");
                    diagnostics
                        .push(error.with_hint("declare some, as in `rotation y = (a b c d)`"));
                }
                set.any_rotation = true;
                None
            }
            Form::Effect(Effect::Cycles(cycles)) => {
                transformation(cycles, orbits, diagnostics).map(done)
            }
            Form::Effect(Effect::Made { transformation, .. }) => Some(done(transformation.clone())),
            Form::Effect(Effect::Sequence(nodes)) => {
                let moves = puzzle.settled(&coloring.solved, &reader.sequence(nodes, diagnostics));
                let moves = moves.map_err(|blocked| {
                    Diagnostic::error(span, blocked.to_string())
                        .with_hint("a sequence that holds a choice must obey the rules")
                });
                diagnostics.accept(moves).map(|moves| done(puzzle.effect(&moves)))
            }
            Form::Position(listings) => {
                sound.then(|| position(puzzle, orbits, listings, diagnostics))
            }
        };
        if !diagnostics.has_errors() && listed.as_ref().is_some_and(|it| puzzle.is_solved(it)) {
            let warning = Diagnostic::warning(span, "this is the first solved position again");
            diagnostics
                .push(warning.with_hint("it differs only in what a player cannot see, if at all"));
        }
        set.listed.extend(listed);
    }
    if diagnostics.has_errors() {
        return;
    }
    if let Err(error) = puzzle.set_solved(set) {
        diagnostics.push(too_many(&error));
    }
    if let Some(slot) = puzzle.also_solved.iter().find_map(|it| puzzle.rules.forbidden_slot(it)) {
        let message = format!(
            "a solved position has a piece in `{}` that is forbidden there",
            orbits.name(slot)
        );
        diagnostics.push(
            Diagnostic::error(last, message).with_hint("forbid less, or list other positions"),
        );
    }
}
