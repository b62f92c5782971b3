//! What each statement says, before its names are looked up.

use itertools::Itertools;

use super::about::About;
use super::circles::CirclesStatement;
use super::cursor::{Cursor, Twist, is_number};

use super::diagnostic::{Diagnostic, Diagnostics};
use super::family::{CONTROL_USAGE, Parameter};
use super::keyword::Keyword;
use super::layout::LayoutStatement;
use super::moves::MoveStatement;
use super::notation::NotationStatement;
use super::phases::parse_phase;
use super::range::Slots;
use super::rules::RuleStatement;
use super::slide::SlideStatement;
use super::solid::SolidStatement;
use super::solved::SolvedStatement;
use super::source::Span;
use super::stages::{StageStatement, is_clause_word};
use super::suggest::nearest;
use super::syntax::{Node, Shape, check_closed};

#[derive(Debug)]
pub(super) enum Statement {
    Title(Span),
    About(About),
    Include(Span),
    Orbit {
        name: Span,
        twists: Option<(i64, Span)>,
        slots: Vec<Slots>,
    },
    Parameter(Parameter),
    /// A move or a rotation.
    Move(MoveStatement),
    Color {
        name: Span,
        list: SlotList,
    },
    Rest {
        color: Span,
        rest: Span,
        except: Vec<Slots>,
    },
    Colors {
        orbit: Span,
        shares: Vec<(Span, i64)>,
    },
    IgnoreTwist(SlotList),
    IgnorePieces(SlotList),
    ShowTwist {
        modulus: (i64, Span),
        list: SlotList,
    },
    Twisted(Vec<(Slots, Twist)>),
    Interchangeable(Vec<Slots>),
    Solved(SolvedStatement),
    Rule(RuleStatement),
    /// It is written out as moves, rules and choices as soon as it is read.
    Slide(SlideStatement),
    /// The terms stay as nodes, since only the moves' names tell where each ends.
    Metric {
        name: Span,
        title: Option<Span>,
        terms: Option<Vec<Node>>,
    },
    Sequence {
        name: Span,
        nodes: Vec<Node>,
    },
    Stage(StageStatement),
    /// The braces around its terms.
    Phase(Node),
    Circles(CirclesStatement),
    Solid(SolidStatement),
    Layout(LayoutStatement),
    Notation(NotationStatement),
    /// Its error is reported. Names that it might have declared are not reported as unknown.
    Broken(Keyword),
}

/// Slots and whole orbits, less some of them.
#[derive(Debug)]
pub(super) struct SlotList {
    pub listed: Vec<Slots>,
    pub except: Vec<Slots>,
}

impl Statement {
    /// Reads a node of [`Shape::Statement`].
    pub(super) fn parse(node: &Node, diagnostics: &mut Diagnostics) -> Option<Self> {
        let cursor = &mut Cursor::inside(node);
        let first = cursor.take_if(|_| true)?;
        let declared = Keyword::from_word(first.span.text());
        let keyword = declared.or_else(|| unknown_keyword(first, cursor, diagnostics))?;
        let parsed = check_closed(&node.children).and_then(|()| parse_body(keyword, cursor));
        Some(parsed.unwrap_or_else(|mut error| {
            if declared.is_some() {
                error.hint.get_or_insert_with(|| keyword.usage().into());
                diagnostics.push(error);
            }
            Self::Broken(keyword)
        }))
    }

    /// The name of the move, rotation or sequence that it declares.
    pub(super) fn term_name(&self) -> Option<&Span> {
        match self {
            Self::Move(MoveStatement { name, .. }) | Self::Sequence { name, .. } => Some(name),
            _ => None,
        }
    }
}

/// Reports that `first` starts no statement, and guesses which was meant.
fn unknown_keyword(first: &Node, after: &Cursor, diagnostics: &mut Diagnostics) -> Option<Keyword> {
    let word = &first.span;
    if first.shape != Shape::Word {
        let error = Cursor::new(std::slice::from_ref(first), word).expected("a statement");
        diagnostics.push(error.with_hint(match first.shape {
            Shape::Symbol('/' | ';' | '%' | '-') => "a comment starts with `#`",
            Shape::Symbol(symbol) if symbol.is_control() => "this is a control character, such as a terminal's color code; save the file as plain UTF-8 text",
Shape::Symbol(')' | ']' | '}') => "no bracket is open here",
            _ => "to carry a statement on, end the line before this one in `=` or `,`",
        }));
        return None;
    }
    if is_clause_word(word) {
        let error = Diagnostic::error(word, format!("`{word}` belongs in a `stage` statement"));
        diagnostics.push(error.with_hint("to carry a stage on, end the line before in `=` or `,`"));
        return Some(Keyword::Stage);
    }
    if word.text() == "else" {
        let error = Diagnostic::error(word, "this `else` follows no `if`");
        diagnostics.push(error.with_hint("put it on the line of the `}` before it"));
        // What it holds is lost, as with an include that is not found.
        return Some(Keyword::Include);
    }
    let run_on = || Keyword::spellings().find(|spelling| word.text().starts_with(spelling));
    let meant = nearest(word.text(), Keyword::spellings().chain(["for", "if"])).or_else(run_on);
    let error = Diagnostic::error(word, format!("unknown statement `{word}`"));
    diagnostics.push(match meant {
        Some(meant) => {
            Diagnostic { message: format!("{}; did you mean `{meant}`?", error.message), ..error }
                .with_hint(Keyword::from_word(meant).map_or(CONTROL_USAGE, Keyword::usage))
        }
        None => error.with_hint(format!(
            "a statement starts with {}; to carry one on, end the line before in `,`",
            Keyword::spellings().format(", ")
        )),
    });
    let by_bracket = after.rest().iter().find_map(|node| match node.shape {
        Shape::Bracket { opener: '{', .. } => Some(Keyword::Orbit),
        Shape::Bracket { opener: '(', .. } => Some(Keyword::Move),
        _ => None,
    });
    meant.map(|meant| Keyword::from_word(meant).unwrap_or(Keyword::Include)).or(by_bracket)
}

fn parse_body(keyword: Keyword, cursor: &mut Cursor) -> Result<Statement, Diagnostic> {
    let mut quoted = |what| cursor.take_quoted().ok_or_else(|| cursor.expected(what));
    let statement = match keyword {
        Keyword::Puzzle => Statement::Title(quoted("a title in double quotes")?),
        Keyword::Include => Statement::Include(quoted("a path in double quotes")?),
        Keyword::About => Statement::About(About::parse(cursor)?),
        Keyword::Orbit => parse_orbit(cursor)?,
        Keyword::Move | Keyword::Rotation | Keyword::Default => {
            Statement::Move(MoveStatement::parse(keyword, cursor)?)
        }
        Keyword::Parameter => {
            let name = name_and_equals(cursor, "the parameter's name")?;
            return Parameter::parse(name, cursor).map(Statement::Parameter);
        }
        Keyword::Solved => Statement::Solved(SolvedStatement::parse(cursor)?),
        Keyword::Bandage | Keyword::Forbid | Keyword::Require => {
            Statement::Rule(RuleStatement::parse(keyword, cursor)?)
        }
        Keyword::Slide => Statement::Slide(SlideStatement::parse(cursor)?),
        Keyword::Twisted => Statement::Twisted(cursor.one_or_more(|cursor| {
            let slots = cursor.slots()?;
            Ok((
                slots,
                cursor.take_twist()?.ok_or_else(|| cursor.expected("a twist such as `+1`"))?,
            ))
        })?),
        Keyword::Show => {
            cursor.words(&["twist", "mod"])?;
            let modulus = (cursor.number("the number of twists that show")?, cursor.last.clone());
            cursor.take(Shape::Symbol('=')).ok_or_else(|| cursor.expected("`=`"))?;
            Statement::ShowTwist { modulus, list: parse_slot_list(cursor)? }
        }
        Keyword::Metric => return parse_metric(cursor),
        Keyword::Sequence => Statement::Sequence {
            name: not_an_amount(name_and_equals(cursor, "the sequence's name")?, "sequence")?,
            nodes: cursor.take_sequence("the sequence's moves")?,
        },
        Keyword::Stage => Statement::Stage(StageStatement::parse(cursor)?),
        Keyword::Phase => Statement::Phase(parse_phase(cursor)?),
        Keyword::Circles(sort) => Statement::Circles(CirclesStatement::parse(sort, cursor)?),
        Keyword::Solid(sort) => Statement::Solid(SolidStatement::parse(sort, cursor)?),
        Keyword::Layout(sort) => Statement::Layout(LayoutStatement::parse(sort, cursor)?),
        Keyword::Notation(sort) => Statement::Notation(NotationStatement::parse(sort, cursor)?),
        Keyword::Color => {
            let name = name_and_equals(cursor, "the color's name")?;
            match cursor.take_word("rest") {
                Some(rest) => Statement::Rest {
                    color: name,
                    rest: rest.clone(),
                    except: parse_except(cursor)?,
                },
                None => {
                    let list =
                        parse_slot_list(cursor).map_err(|error| match error.span.text() {
                            "*" => error.with_hint(Keyword::Colors.usage()),
                            _ => error,
                        })?;
                    Statement::Color { name, list }
                }
            }
        }
        Keyword::Colors => Statement::Colors {
            orbit: name_and_equals(cursor, "an orbit")?,
            shares: cursor.one_or_more(|cursor| {
                let color = cursor.name("a color")?;
                let count =
                    cursor.take(Shape::Symbol('*')).map(|_| cursor.number("a number of pieces"));
                Ok((color, count.unwrap_or(Ok(1))?))
            })?,
        },
        Keyword::Ignore if cursor.take_word("twist").is_some() => {
            Statement::IgnoreTwist(parse_slot_list(cursor)?)
        }
        Keyword::Ignore if cursor.take_word("pieces").is_some() => {
            Statement::IgnorePieces(parse_slot_list(cursor)?)
        }
        Keyword::Ignore => return Err(cursor.expected("`twist` or `pieces`")),
        Keyword::Interchangeable => {
            Statement::Interchangeable(cursor.one_or_more(|cursor| cursor.names("a color"))?)
        }
    };
    cursor.peek().map_or(Ok(statement), |_| Err(cursor.expected("the end of the line")))
}

fn name_and_equals(cursor: &mut Cursor, what: &str) -> Result<Span, Diagnostic> {
    let name = cursor.name(what)?;
    cursor.take(Shape::Symbol('=')).map(|_| name).ok_or_else(|| cursor.expected("`=`"))
}

fn parse_orbit(cursor: &mut Cursor) -> Result<Statement, Diagnostic> {
    let name = cursor.name("the orbit's name")?;
    let twists = match cursor.take_word("twist") {
        Some(_) => Some((cursor.number("the number of twists")?, cursor.last.clone())),
        None => None,
    };
    let next = if twists.is_some() { "`{`" } else { "`twist` or `{`" };
    let braces = cursor.take_bracket('{').ok_or_else(|| cursor.expected(next))?;
    let slots = Cursor::inside(braces).all(Cursor::slots)?;
    if slots.is_empty() {
        return Err(Diagnostic::error(&braces.span, format!("orbit `{name}` has no slots")));
    }
    Ok(Statement::Orbit { name, twists, slots })
}

pub(super) fn not_an_amount(name: Span, what: &str) -> Result<Span, Diagnostic> {
    if is_number(name.text()) {
        return Err(Diagnostic::error(&name, format!("the {what}'s name `{name}` is all digits"))
            .with_hint(format!(
                "a sequence would read it as an amount; add a letter, as in `M{name}`"
            )));
    }
    Ok(name)
}

fn parse_metric(cursor: &mut Cursor) -> Result<Statement, Diagnostic> {
    let name = cursor.name("the metric's name")?;
    let title = cursor.take_quoted();
    if cursor.peek().is_none() {
        return Ok(Statement::Metric { name, title, terms: None });
    }
    cursor.take(Shape::Symbol('=')).ok_or_else(|| cursor.expected("`=`"))?;
    cursor.peek().ok_or_else(|| cursor.expected("the metric's terms"))?;
    Ok(Statement::Metric { name, title, terms: Some(cursor.rest().to_vec()) })
}

pub(super) fn parse_slot_list(cursor: &mut Cursor) -> Result<SlotList, Diagnostic> {
    let mut listed = vec![cursor.slots()?];
    while cursor.peek().is_some_and(|next| next.span.text() != "except") {
        listed.push(cursor.slots()?);
    }
    Ok(SlotList { listed, except: parse_except(cursor)? })
}

fn parse_except(cursor: &mut Cursor) -> Result<Vec<Slots>, Diagnostic> {
    cursor.take_word("except").map_or(Ok(Vec::new()), |_| cursor.one_or_more(Cursor::slots))
}
