//! What each statement about disks says, before its names are looked up.

use num_integer::Integer;
use puzzengine_model::circles::{Circle, Disk};
use puzzengine_model::geometry::Point;

use crate::language::cursor::Cursor;
use crate::language::diagnostic::Diagnostic;
use crate::language::layout::{Figure, Numbers, angle, number, point, size};
use crate::language::range::Slots;
use crate::language::source::Span;
use crate::language::statement::not_an_amount;
use crate::language::syntax::Shape;

/// The most turns that a disk may take to come back.
const MAX_ORDER: u32 = 360;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::language) enum CirclesKeyword {
    Disk,
    Pieces,
    Omit,
    Region,
}

#[derive(Debug)]
pub(in crate::language) enum CirclesStatement {
    /// With the decimals that were read as roots, and those roots.
    Disk {
        name: Span,
        disk: Disk,
        roots: Vec<(Span, String)>,
    },
    Pieces {
        name: Span,
        at: Point,
    },
    /// For disks, the hubs and perhaps all twists too. For a solid, orbits or its rotations.
    Omit {
        at: Span,
        words: Vec<Span>,
    },
    Region {
        name: Span,
        listed: Vec<Vec<Area>>,
        except: Vec<Vec<Area>>,
    },
}

/// One way to choose pieces. A list of them chooses those that all do.
#[derive(Debug)]
pub(in crate::language) enum Area {
    /// A disk, a region, an orbit or slots.
    Named(Slots),
    Under(Point, Span),
    Within(Figure),
    /// The pieces whose middle, along `axis`, compares with `bound` in one of these ways.
    Beyond {
        axis: Point,
        ways: Vec<char>,
        bound: f64,
    },
}

impl CirclesKeyword {
    pub(in crate::language) fn usage(self) -> &'static str {
        match self {
            Self::Disk => "write a disk as `disk L at (0, 0) radius 0.7 turn 60`",
            Self::Pieces => {
                "name an orbit by a point on one of its pieces: `pieces corners at (0.5, 0.3)`"
            }
            Self::Omit => {
                "for disks, write `omit hubs` or `omit twists hubs`; for a solid, `omit edges` or `omit rotations`"
            }
            Self::Region => {
                "write a region as `region middle = L & R` or `region top = y > 0 except hubs`"
            }
        }
    }
}

impl CirclesStatement {
    pub(in crate::language) fn parse(
        keyword: CirclesKeyword,
        cursor: &mut Cursor,
    ) -> Result<Self, Diagnostic> {
        match keyword {
            CirclesKeyword::Disk => parse_disk(cursor),
            CirclesKeyword::Pieces => {
                let name = cursor.name("the orbit's name")?;
                cursor.words(&["at"])?;
                Ok(Self::Pieces { name, at: point(cursor)? })
            }
            CirclesKeyword::Omit => {
                let at = cursor.last.clone();
                let words = cursor.one_or_more(|cursor| cursor.name("what to omit"))?;
                Ok(Self::Omit { at, words })
            }
            CirclesKeyword::Region => {
                let name = cursor.name("the region's name")?;
                cursor.words(&["="])?;
                let mut listed = vec![parse_overlap(cursor)?];
                while cursor.peek().is_some_and(|next| next.span.text() != "except") {
                    listed.push(parse_overlap(cursor)?);
                }
                let except = cursor.take_word("except").map(|_| cursor.one_or_more(parse_overlap));
                Ok(Self::Region { name, listed, except: except.transpose()?.unwrap_or_default() })
            }
        }
    }
}

fn parse_disk(cursor: &mut Cursor) -> Result<CirclesStatement, Diagnostic> {
    let name = not_an_amount(cursor.name("the disk's name")?, "disk")?;
    let mut numbers = Numbers { roots: Some(Vec::new()) };
    let (mut centre, mut radius, mut turn) = (None, None, None);
    loop {
        if centre.is_none() && cursor.take_word("at").is_some() {
            centre = Some(numbers.point(cursor)?);
        } else if radius.is_none() && cursor.take_word("radius").is_some() {
            radius = Some(size(cursor, "the radius")?);
        } else if turn.is_none() && cursor.take_word("turn").is_some() {
            turn = Some(parse_turn(cursor)?);
        } else {
            break;
        }
    }
    let centre = centre.ok_or_else(|| cursor.expected("`at`"))?;
    let radius = radius.ok_or_else(|| cursor.expected("`radius`"))?;
    let (steps, order) = turn.ok_or_else(|| cursor.expected("`turn`"))?;
    let disk = Disk { rim: Circle { centre, radius }, steps, order };
    Ok(CirclesStatement::Disk { name, disk, roots: numbers.roots.unwrap_or_default() })
}

/// An angle, as a fraction of a whole turn.
fn parse_turn(cursor: &mut Cursor) -> Result<(u32, u32), Diagnostic> {
    let (degrees, span) = angle(cursor)?;
    let share = (degrees / 360.0).rem_euclid(1.0);
    let fraction = |within: f64| {
        let steps = |order: u32| share * f64::from(order);
        let misses = |order: u32| (steps(order) - steps(order).round()).abs() / f64::from(order);
        let order = (1..=MAX_ORDER).find(|&order| misses(order) * 360.0 < within)?;
        Some((steps(order).round() as u32 % order, order))
    };
    match fraction(1e-6) {
        Some((_, 1)) => {
            Err(Diagnostic::error(&span, format!("a turn of {span} degrees does nothing")))
        }
        Some((steps, order)) => Ok((steps / steps.gcd(&order), order / steps.gcd(&order))),
        None => {
            let message = format!(
                "turns of {span} degrees do not bring the disk back within {MAX_ORDER} turns"
            );
            Err(Diagnostic::error(&span, message).with_hint(match fraction(0.1) {
                Some((steps @ 1.., order)) => {
                    let (sign, steps) =
                        if degrees < 0.0 { ("-", order - steps) } else { ("", steps) };
                    format!("write it exactly, as in `turn {sign}{}/{order}`", 360 * steps)
                }
                _ => "give a fraction of a whole turn in degrees, as in `turn 60` or `turn 360/7`"
                    .into(),
            }))
        }
    }
}

fn parse_overlap(cursor: &mut Cursor) -> Result<Vec<Area>, Diagnostic> {
    let mut areas = vec![parse_area(cursor)?];
    while cursor.take(Shape::Symbol('&')).is_some() {
        areas.push(parse_area(cursor)?);
    }
    Ok(areas)
}

fn parse_area(cursor: &mut Cursor) -> Result<Area, Diagnostic> {
    if let Some(braces) = cursor.take_bracket('{') {
        return Figure::parse(&mut Cursor::inside(braces), &[]).map(Area::Within);
    }
    if cursor.clone().take_bracket('(').is_some() {
        return Ok(Area::Under(point(cursor)?, cursor.last.clone()));
    }
    let slots = cursor.slots()?;
    let axis = match slots.span.text() {
        "x" => Point::new(1.0, 0.0),
        "y" => Point::new(0.0, 1.0),
        _ => return Ok(Area::Named(slots)),
    };
    let signs =
        std::iter::from_fn(|| cursor.take_if(|it| matches!(it.span.text(), "<" | "=" | ">")));
    let ways: Vec<char> = signs.flat_map(|sign| sign.span.text().chars()).collect();
    if ways.is_empty() {
        return Ok(Area::Named(slots));
    }
    Ok(Area::Beyond { axis, ways, bound: number(cursor, "a number")? })
}
