//! What each statement about a solid says, before its names are looked up.

use glam::DVec3;

use crate::language::cursor::Cursor;
use crate::language::diagnostic::Diagnostic;
use crate::language::layout::{Numbers, size};
use crate::language::source::Span;
use crate::language::statement::not_an_amount;
use crate::language::suggest::suggest;
use crate::language::syntax::Shape;
use crate::solids::{Form, MAX_SIDES};

const FORMS: [&str; 7] =
    ["tetrahedron", "cube", "octahedron", "dodecahedron", "icosahedron", "cuboid", "prism"];
/// How many times longer than another a cuboid's side, or a prism's height, may be.
const MAX_RATIO: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::language) enum SolidKeyword {
    Solid,
    Cut,
    Moves,
    Hold,
}

#[derive(Debug)]
pub(in crate::language) struct SolidStatement {
    /// All of it.
    pub span: Span,
    pub says: Says,
}

#[derive(Debug)]
pub(in crate::language) enum Says {
    Solid {
        form: Form,
        only_draws: bool,
    },
    Cut(Cut),
    /// Each move's name, and the usual name of what it turns.
    Moves(Vec<[Span; 2]>),
    Hold(Span),
}

#[derive(Debug)]
pub(in crate::language) struct Cut {
    /// Words such as `faces`, and names of grips.
    pub about: Vec<Span>,
    pub places: Places,
    /// The decimals that were read as roots, and those roots.
    pub roots: Vec<(Span, String)>,
}

#[derive(Debug)]
pub(in crate::language) enum Places {
    /// Shares of the way through the solid.
    Depths(Vec<(f64, Span)>),
    /// Distances from the centre.
    Heights(Vec<(f64, Span)>),
    /// So many of equal thickness.
    Layers(usize),
}

impl SolidKeyword {
    pub(in crate::language) fn usage(self) -> &'static str {
        match self {
            Self::Solid => {
                "write `solid cube`, another Platonic solid, `solid cuboid 2 2 3` or `solid prism 5 height 1.5`"
            }
            Self::Cut => "write `cut faces depth 1/3`, `cut vertices at 0` or `cut U into 4`",
            Self::Moves => {
                "list the layers of a solid that turn, as in `moves U R2 Rw`; one move with its cycles is `move R = (a b c)`"
            }
            Self::Hold => "name the piece or the vertex that stays still, as in `hold DBL`",
        }
    }
}

impl SolidStatement {
    pub(in crate::language) fn parse(
        keyword: SolidKeyword,
        cursor: &mut Cursor,
    ) -> Result<Self, Diagnostic> {
        let start = cursor.last;
        let says = match keyword {
            SolidKeyword::Solid => {
                let form = parse_form(cursor)?;
                let only =
                    cursor.take_word("only").map(|_| cursor.words(&["draws"])).transpose()?;
                Says::Solid { form, only_draws: only.is_some() }
            }
            SolidKeyword::Cut => Says::Cut(parse_cut(cursor)?),
            SolidKeyword::Moves => Says::Moves(cursor.one_or_more(parse_move)?),
            SolidKeyword::Hold => Says::Hold(cursor.name("a piece")?),
        };
        Ok(Self { span: start.through(cursor.last), says })
    }
}

fn parse_form(cursor: &mut Cursor) -> Result<Form, Diagnostic> {
    let name = cursor.name("a solid")?;
    let mut lengths = Vec::new();
    let form = match name.text() {
        "tetrahedron" => Form::Tetrahedron,
        "cube" => Form::CUBE,
        "octahedron" => Form::Octahedron,
        "dodecahedron" => Form::Dodecahedron,
        "icosahedron" => Form::Icosahedron,
        "cuboid" => {
            for what in ["the width", "the depth", "the height"] {
                lengths.push(size(cursor, what)?);
            }
            Form::Cuboid(DVec3::new(lengths[0], lengths[2], lengths[1]))
        }
        "prism" => {
            let sides = cursor.number("the number of sides")? as usize;
            if !(3..=MAX_SIDES).contains(&sides) {
                let message = format!("a prism has from 3 to {MAX_SIDES} sides");
                return Err(Diagnostic::error(cursor.last, message));
            }
            let height =
                cursor.take_word("height").map_or(Ok(2.0), |_| size(cursor, "the height"))?;
            lengths = vec![2.0, height];
            Form::Prism { sides, height }
        }
        other => {
            let error = Diagnostic::error(&name, format!("unknown solid `{name}`"));
            return Err(error.with_hint(suggest(other, "solids", FORMS)));
        }
    };
    if lengths.iter().any(|long| lengths.iter().any(|short| *long > MAX_RATIO * short)) {
        let message = format!("the solid is over {MAX_RATIO} times as long as it is thick");
        let error = Diagnostic::error(&name.through(cursor.last), message);
        return Err(error.with_hint("make its sides more alike; `cut U into 9` cuts any height"));
    }
    Ok(form)
}

fn parse_cut(cursor: &mut Cursor) -> Result<Cut, Diagnostic> {
    const WAYS: [&str; 4] = ["depth", "depths", "at", "into"];
    let is_grip = |text: &str| !WAYS.contains(&text) && text.starts_with(char::is_alphabetic);
    let about = std::iter::from_fn(|| cursor.take_if(|it| is_grip(it.span.text())));
    let about: Vec<Span> = about.map(|node| node.span.clone()).collect();
    if about.is_empty() {
        return Err(cursor.expected("`faces`, `edges` or `vertices`"));
    }
    let way = cursor.take_if(|it| WAYS.contains(&it.span.text()));
    let way = way.ok_or_else(|| cursor.expected("`depth`, `at` or `into`"))?;
    let mut numbers = Numbers { roots: Some(Vec::new()) };
    let mut listed = |what| cursor.one_or_more(|cursor| numbers.number(cursor, what));
    let places = match way.span.text() {
        "at" => Places::Heights(listed("a distance from the centre")?),
        "into" => match cursor.number("the number of layers")? {
            0 => return Err(Diagnostic::error(cursor.last, "there is at least 1 layer")),
            layers => {
                cursor.take_word("layers");
                Places::Layers(layers as usize)
            }
        },
        _ => Places::Depths(listed("a depth")?),
    };
    Ok(Cut { about, places, roots: numbers.roots.unwrap_or_default() })
}

fn parse_move(cursor: &mut Cursor) -> Result<[Span; 2], Diagnostic> {
    let name = not_an_amount(cursor.name("a move")?, "move")?;
    let turned = match cursor.take(Shape::Symbol('=')) {
        Some(_) => {
            cursor.take_quoted().map_or_else(|| cursor.name("the layers that it turns"), Ok)?
        }
        None => name.clone(),
    };
    Ok([name, turned])
}
