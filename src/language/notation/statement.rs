//! What each statement of a notation says, before its names are looked up.

use puzzengine_model::AMOUNT;

use crate::language::cursor::Cursor;
use crate::language::diagnostic::Diagnostic;
use crate::language::layout::{Entry, parse_entry};
use crate::language::limits::MAX_NAME;
use crate::language::range::Slots;
use crate::language::source::Span;
use crate::language::statement::not_an_amount;
use crate::language::syntax::{Node, Shape};

/// These have a meaning of their own in a sequence.
const RESERVED_SIGNS: &str = "()[]{},:*^'’′\"“”";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::language) enum NotationKeyword {
    Alias,
    Regrip,
    Facelets,
    Frame,
    Fallback,
}

#[derive(Debug)]
pub(in crate::language) enum NotationStatement {
    Alias { names: Vec<Span>, nodes: Vec<Node> },
    SlotAlias { names: Vec<Span>, slot: Slots, sticker: i64 },
    Regrip { name: Span, cycles: Vec<Vec<Span>> },
    Facelets { letters: Vec<Span>, entries: Vec<Entry> },
    Frame(Span),
    Fallback { parameter: Span, value: i64 },
}

impl NotationKeyword {
    pub(in crate::language) fn usage(self) -> &'static str {
        match self {
            Self::Alias => {
                "write `alias r = Rw`, with signs and an amount `alias \"U#-\" = U'`, or for a slot `alias slot FU = UF+1`"
            }
            Self::Regrip => "give the moves that trade places, as in `regrip y2 = (F B) (R L)`",
            Self::Facelets => "list one face's stickers in order, as in `facelets U = a b+1 . c`",
            Self::Frame => "name the part that only rotations turn, as in `frame centers`",
            Self::Fallback => "give a parameter and its value, as in `fallback tips = 1`",
        }
    }
}

impl NotationStatement {
    pub(in crate::language) fn parse(
        keyword: NotationKeyword,
        cursor: &mut Cursor,
    ) -> Result<Self, Diagnostic> {
        Ok(match keyword {
            NotationKeyword::Alias if starts_slot_alias(cursor) => {
                let names = until_equals(cursor, |cursor| cursor.name("a name for the slot"))?;
                match parse_entry(cursor)? {
                    Some((slot, sticker)) if !slot.is_range() => {
                        Self::SlotAlias { names, slot, sticker }
                    }
                    _ => return Err(Diagnostic::error(cursor.last, "an alias is for one slot")),
                }
            }
            NotationKeyword::Alias => Self::Alias {
                names: until_equals(cursor, alias_name)?,
                nodes: cursor.take_sequence("what the alias stands for")?,
            },
            NotationKeyword::Regrip => {
                let name = not_an_amount(cursor.name("the regrip's name")?, "regrip")?;
                cursor.words(&["="])?;
                let cycles = cursor.one_or_more(|cursor| {
                    let cycle = cursor.take_bracket('(');
                    let cycle = cycle.ok_or_else(|| cursor.expected("a cycle of moves"))?;
                    Cursor::inside(cycle).all(|cursor| cursor.name("a move"))
                })?;
                Self::Regrip { name, cycles }
            }
            NotationKeyword::Facelets => Self::Facelets {
                letters: until_equals(cursor, letter)?,
                entries: cursor.one_or_more(parse_entry)?,
            },
            NotationKeyword::Frame => Self::Frame(cursor.name("the frame's name")?),
            NotationKeyword::Fallback => {
                let parameter = cursor.name("a parameter")?;
                cursor.words(&["="])?;
                Self::Fallback { parameter, value: cursor.number("its value")? }
            }
        })
    }
}

/// Reads `slot`, unless that is the alias itself.
fn starts_slot_alias(cursor: &mut Cursor) -> bool {
    let mut ahead = cursor.clone();
    let is_one =
        ahead.take_word("slot").and(ahead.peek()).is_some_and(|it| it.shape == Shape::Word);
    is_one && cursor.take_word("slot").is_some()
}

/// At least one `item`, and then `=`.
fn until_equals(
    cursor: &mut Cursor,
    item: impl Fn(&mut Cursor) -> Result<Span, Diagnostic>,
) -> Result<Vec<Span>, Diagnostic> {
    let mut items = vec![item(cursor)?];
    while cursor.peek().is_some_and(|next| matches!(next.shape, Shape::Word | Shape::Quoted)) {
        items.push(item(cursor)?);
    }
    cursor.words(&["="]).map(|()| items)
}

fn alias_name(cursor: &mut Cursor) -> Result<Span, Diagnostic> {
    let Some(name) = cursor.take_quoted() else {
        return not_an_amount(cursor.name("the alias's name")?, "alias");
    };
    let text = name.text();
    let is_reserved = |c: char| c.is_whitespace() || c.is_control() || RESERVED_SIGNS.contains(c);
    let fault = if text.is_empty() || text.len() > MAX_NAME {
        format!("an alias has from 1 to {MAX_NAME} bytes")
    } else if let Some(sign) = text.chars().find(|&c| is_reserved(c)) {
        format!("an alias cannot hold `{}`, which means something else", sign.escape_debug())
    } else if text.contains("//") {
        "an alias cannot hold `//`, which starts a comment".into()
    } else if text.matches(AMOUNT).count() > 1 || text.starts_with(AMOUNT) {
        format!("an alias may have one `{AMOUNT}` for its amount, and not at its start")
    } else {
        return not_an_amount(name, "alias");
    };
    Err(Diagnostic::error(cursor.last, fault))
}

fn letter(cursor: &mut Cursor) -> Result<Span, Diagnostic> {
    let letter = cursor.name("the face's letter")?;
    match letter.text().chars().count() {
        1 => Ok(letter),
        _ => Err(Diagnostic::error(&letter, format!("`{letter}` is more than one letter"))),
    }
}
