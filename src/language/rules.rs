//! The `bandage`, `forbid` and `require` statements.

use std::collections::HashMap;

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Kind, Label, MoveId, Need, Piece, Placing, Puzzle, Rules, Slot};

use super::cursor::{Cursor, Twist};
use super::diagnostic::{Diagnostic, Diagnostics};
use super::include::Definition;
use super::keyword::Keyword;
use super::limits::{MAX_RULE_ENTRIES, MAX_RULE_WORK};
use super::moves::{Effect, Moves};
use super::orbits::Orbits;
use super::range::Slots;
use super::source::Span;
use super::statement::{SlotList, Statement, parse_slot_list};
use super::suggest::suggest;
use super::syntax::Shape;

/// A rule, before its names are looked up.
#[derive(Debug)]
pub(super) struct RuleStatement {
    keyword: Span,
    /// Slots where they start, whole orbits, colors or `?`, each with the twist that it must have.
    pieces: Vec<(Slots, Option<Twist>)>,
    /// A bandage has none.
    places: Option<SlotList>,
    /// The moves that require the pieces there. With none, they are forbidden.
    before: Vec<Span>,
}

impl RuleStatement {
    pub(super) fn parse(sort: Keyword, cursor: &mut Cursor) -> Result<Self, Diagnostic> {
        let keyword = cursor.last.clone();
        if sort == Keyword::Bandage {
            let pieces = cursor.one_or_more(parse_piece)?;
            if let Some(twist) = pieces.iter().find_map(|(_, twist)| twist.as_ref()) {
                return Err(Diagnostic::error(&twist.span, "a bandage holds whatever the twist")
                    .with_hint("`forbid` and `require` can ask for a twist"));
            }
            return Ok(Self { keyword, pieces, places: None, before: Vec::new() });
        }
        let pieces = parse_pieces(cursor)?;
        cursor.words(&["in"])?;
        let places = match cursor.take_bracket('{') {
            Some(braces) => parse_slot_list(&mut Cursor::inside(braces))?,
            None => SlotList { listed: vec![cursor.slots()?], except: Vec::new() },
        };
        let mut before = Vec::new();
        if sort == Keyword::Require {
            cursor.words(&["before"])?;
            before = cursor.one_or_more(|cursor| cursor.name("a move"))?;
        }
        Ok(Self { keyword, pieces, places: Some(places), before })
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = &Slots> {
        self.pieces.iter().map(|(pieces, _)| pieces)
    }
}

fn parse_piece(cursor: &mut Cursor) -> Result<(Slots, Option<Twist>), Diagnostic> {
    let pieces = match cursor.take(Shape::Symbol('?')) {
        Some(blank) => Slots::one(blank.clone()),
        None => cursor.slots()?,
    };
    Ok((pieces, cursor.take_twist()?))
}

/// One, or several in braces. Those end the list, so that the word after it need not be reserved.
pub(super) fn parse_pieces(cursor: &mut Cursor) -> Result<Vec<(Slots, Option<Twist>)>, Diagnostic> {
    match cursor.take_bracket('{') {
        Some(braces) => Cursor::inside(braces).one_or_more(parse_piece),
        None => Ok(vec![parse_piece(cursor)?]),
    }
}

/// Gives the rules as they are stated to a puzzle that has its coloring.
pub(super) fn declare_rules(
    definition: &Definition,
    puzzle: &mut Puzzle,
    (orbits, moves): (&Orbits, &Moves),
    diagnostics: &mut Diagnostics,
) {
    let statements = definition.statements().filter_map(|statement| match statement {
        Statement::Rule(each) => Some(each),
        _ => None,
    });
    let statements = statements.collect_vec();
    // After an error, it is not known which pieces are identical.
    let Some(first) = statements.first().filter(|_| !diagnostics.has_errors()) else { return };
    let mut reader = RuleReader::new(puzzle, orbits, diagnostics);
    let mentions = statements.iter().map(|it| reader.mentions(&it.pieces)).collect_vec();
    let twisted = mentions.iter().flatten().flatten().filter(|(_, twist)| twist.is_some());
    let room = reader.room;
    twisted.for_each(|&(kind, _)| puzzle.see_twist_of(kind));
    let mut reader = RuleReader { room, ..RuleReader::new(puzzle, orbits, diagnostics) };
    reader.spend_on_twists(&first.keyword);
    for (statement, mentions) in statements.iter().zip(&mentions) {
        _ = mentions.as_ref().and_then(|mentions| reader.read(statement, mentions));
    }
    let mut rules = reader.rules;
    for (index, each) in moves.statements.iter().enumerate().take(puzzle.moves.len()) {
        let pivots = match &each.effect {
            _ if rules.bandages.is_empty() => break,
            Effect::Cycles(cycles) => cycles.iter().filter_map(|it| it.pivot(orbits)).collect(),
            Effect::Made { pivots, .. } => pivots.clone(),
            Effect::Sequence(_) => continue,
        };
        let pivots =
            pivots.into_iter().filter(|&it| !puzzle.moves[index].transformation.touches(it));
        rules.pivots.extend(pivots.map(|slot| (MoveId::new(index), slot)));
    }
    if let Some([a, b]) =
        rules.unequal_colors(&puzzle.coloring).map(|it| it.map(|kind| puzzle.word_for(kind)))
    {
        let message =
            format!("the rules tell `{a}` from `{b}`, but these colors are interchangeable");
        diagnostics
            .push(Diagnostic::error(&first.keyword, message).with_hint("give both the same rules"));
    }
    puzzle.rules = rules;
}

/// A kind, and its twist if a rule gives one.
type Mention = (Kind, Option<u32>);

/// Each interchangeable color takes a pass over all the rules.
fn most_entries(puzzle: &Puzzle) -> usize {
    let colors: usize = puzzle.coloring.interchangeable.iter().map(Vec::len).sum();
    MAX_RULE_ENTRIES.min(MAX_RULE_WORK / colors.max(1))
}

struct RuleReader<'a> {
    puzzle: &'a Puzzle,
    orbits: &'a Orbits,
    diagnostics: &'a mut Diagnostics,
    homes: HashMap<Kind, Vec<Slot>>,
    by_color: HashMap<&'a str, Vec<Kind>>,
    by_name: HashMap<&'a str, MoveId>,
    rules: Rules,
    /// The entries that may still be added, or `None` once the limit is passed.
    room: Option<usize>,
}

impl<'a> RuleReader<'a> {
    fn new(puzzle: &'a Puzzle, orbits: &'a Orbits, diagnostics: &'a mut Diagnostics) -> Self {
        let kinds = puzzle.coloring.solved.pieces.iter().map(|piece| piece.kind);
        let colored = puzzle.kinds.iter().positions(|kind| !matches!(kind.label, Label::Home(_)));
        let names = puzzle.moves.iter().map(|it| it.name.as_str());
        Self {
            homes: kinds.zip((0..).map(Slot::new)).into_group_map(),
            by_color: colored.map(Kind::new).into_group_map_by(|&kind| puzzle.word_for(kind)),
            by_name: names.zip((0..).map(MoveId::new)).collect(),
            rules: puzzle.rules.clone(),
            room: Some(most_entries(puzzle)),
            puzzle,
            orbits,
            diagnostics,
        }
    }

    /// A rule that sees a twist follows a power through every slot and twist of the orbit.
    fn spend_on_twists(&mut self, span: &Span) -> Option<()> {
        let puzzle = self.puzzle;
        let orbits = puzzle.rules.twist_matters.iter().map(|it| puzzle.kinds[it.index()].orbit);
        let orbits = orbits.unique().map(|orbit| &puzzle.orbits[orbit.index()]);
        self.spend(orbits.map(|it| it.slot_range.len() * it.twists as usize).sum(), span)
    }

    fn read(
        &mut self,
        RuleStatement { keyword, places, before, .. }: &RuleStatement,
        mentions: &[Mention],
    ) -> Option<()> {
        self.room?;
        let Some(places) = places else {
            let kinds = mentions.iter().map(|&(kind, _)| kind).collect_vec();
            if matches!(kinds[..], [only] if self.homes[&only].len() == 1) {
                let warning = Diagnostic::warning(keyword, "this bandage has only one piece");
                self.diagnostics
                    .push(warning.with_hint("list all the pieces of a block in one statement"));
            } else {
                self.spend(kinds.len(), keyword)?;
                self.rules.bandages.push(kinds);
            }
            return Some(());
        };
        let seen = mentions.iter().flat_map(|&(kind, twist)| match twist {
            Some(twist) => vec![Piece { kind, twist }],
            None => self.puzzle.seen_pieces(kind).collect(),
        });
        let pieces = seen.lean_sorted().dedup().collect_vec();
        let moves = before.iter().filter_map(|name| self.find_move(name)).collect_vec();
        for (entry, slots) in self.orbits.select(places, self.diagnostics).0 {
            let size = (slots.len() * pieces.len()).saturating_mul(moves.len().max(1));
            self.spend(size, entry)?;
            for slot in slots {
                let fits = |piece: &Piece| {
                    self.puzzle.kinds[piece.kind.index()].orbit == self.orbits.orbit_id(slot)
                };
                let placing =
                    Placing { slot, pieces: pieces.iter().copied().filter(fits).collect() };
                let checked = self.check(&placing, entry, before.is_empty());
                self.diagnostics.accept(checked)?;
                self.rules
                    .needs
                    .extend(moves.iter().map(|&of| Need { of, placing: placing.clone() }));
                self.rules.forbidden.extend(before.is_empty().then_some(placing));
            }
        }
        Some(())
    }

    fn spend(&mut self, entries: usize, span: &Span) -> Option<()> {
        self.room = self.room?.checked_sub(entries);
        if self.room.is_none() {
            let limit = most_entries(self.puzzle);
            let message = format!("the rules are past the limit of {limit} entries");
            self.diagnostics.push(Diagnostic::error(span, message).with_hint(
                "a rule counts as pieces times slots times moves, and a color as one piece",
            ));
        }
        self.room.map(drop)
    }

    fn check(
        &self,
        Placing { slot, pieces }: &Placing,
        entry: &Span,
        forbidden: bool,
    ) -> Result<(), Diagnostic> {
        let (name, orbit) = (self.orbits.name(*slot), &self.orbits.orbit_of(*slot).name);
        let at_home = self.rules.seen(self.puzzle.coloring.solved.pieces[slot.index()]);
        if pieces.is_empty() {
            Err(Diagnostic::error(entry, format!("none of these pieces can be in `{name}`"))
                .with_hint(format!("name pieces of its orbit, `{orbit}`")))
        } else if forbidden && pieces.contains(&at_home) {
            let piece = self.puzzle.word_in_rule(at_home);
            Err(Diagnostic::error(
                entry,
                format!("`{piece}` is forbidden in `{name}`, but lies there when solved"),
            )
            .with_hint("leave that slot out, as in `{ edges except a }`"))
        } else {
            Ok(())
        }
    }

    fn mentions(&mut self, pieces: &[(Slots, Option<Twist>)]) -> Option<Vec<Mention>> {
        let mut mentions = Vec::new();
        let amount = |twist: &Option<Twist>| twist.as_ref().map(|it| it.amount);
        let by_twist = pieces.iter().lean_sorted_by_key(|(_, twist)| amount(twist)).collect_vec();
        for alike in by_twist.chunk_by(|a, b| amount(&a.1) == amount(&b.1)) {
            let kinds = self.kinds(alike.iter().map(|it| &it.0))?;
            let Some(twist) = &alike[0].1 else {
                mentions.extend(kinds.into_iter().map(|kind| (kind, None)));
                continue;
            };
            // A color may lie in other orbits too, where it shows no twist.
            let shown = |kind: &Kind| self.puzzle.coloring.shown_twists[kind.index()];
            let twisted = kinds.iter().filter(|kind| shown(kind) > 1).collect_vec();
            if twisted.is_empty() {
                let word = self.puzzle.word_for(*kinds.first()?);
                let error = Diagnostic::error(
                    &twist.span,
                    format!("`{word}` shows no twist for a rule to see"),
                );
                self.diagnostics
                    .push(error.with_hint("give its orbit a `twist`, and do not `ignore` that"));
                return None;
            }
            mentions
                .extend(twisted.into_iter().map(|kind| (*kind, Some(twist.reduced(shown(kind))))));
        }
        Some(mentions)
    }

    /// The kinds of the listed pieces, in ascending order. Of identical pieces, all must be listed.
    fn kinds<'p>(&mut self, pieces: impl Iterator<Item = &'p Slots>) -> Option<Vec<Kind>> {
        let mut listed: HashMap<Slot, &Span> = HashMap::new();
        for entry @ Slots { span, .. } in pieces {
            let name = span.text();
            let is_place = self.orbits.slot_named(name).is_some()
                || self.orbits.orbit_by_name.contains_key(name);
            let slots = match self.by_color.get(name) {
                Some(kinds) if !is_place => {
                    let slots =
                        kinds.iter().flat_map(|kind| &self.homes[kind]).copied().collect_vec();
                    self.orbits.spend(slots.len(), span, self.diagnostics).map(|()| slots)?
                }
                None if !is_place && !entry.is_range() => {
                    let words = self
                        .puzzle
                        .coloring
                        .solved
                        .pieces
                        .iter()
                        .map(|it| self.puzzle.word_for(it.kind));
                    let error = Diagnostic::error(span, format!("unknown piece `{span}`"));
                    self.diagnostics
                        .push_with_hint(error, || suggest(name, "pieces", words.unique()));
                    return None;
                }
                _ => self.orbits.find_with_orbits(entry, self.diagnostics)?,
            };
            listed.extend(slots.into_iter().map(|slot| (slot, span)));
        }
        let kinds = listed.keys().map(|slot| self.puzzle.coloring.solved.pieces[slot.index()].kind);
        let kinds = kinds.lean_sorted().dedup().collect_vec();
        for kind in &kinds {
            let (named, others): (Vec<_>, Vec<_>) =
                self.homes[kind].iter().partition(|it| listed.contains_key(it));
            if let Some(&other) = others.first() {
                let [name, other] = [named[0], other].map(|slot| self.orbits.name(slot));
                let message = format!(
                    "a rule cannot tell the piece from `{name}` from the identical one from `{other}`"
                );
                let hint = format!(
                    "name all of them, as `{}`, or give this one a color of its own",
                    self.puzzle.word_for(*kind)
                );
                self.diagnostics
                    .push(Diagnostic::error(listed[&named[0]], message).with_hint(hint));
                return None;
            }
        }
        Some(kinds)
    }

    fn find_move(&mut self, name: &Span) -> Option<MoveId> {
        let found = self.by_name.get(name.text()).copied();
        if found.is_none() {
            let error = Diagnostic::error(name, format!("unknown move `{name}`"));
            let names = self.puzzle.moves.iter().map(|each| each.name.as_str());
            self.diagnostics.push_with_hint(error, || {
                if self.puzzle.rotations.iter().any(|each| each.name == name.text()) {
                    format!("`{name}` is a rotation, and needs nothing; declare it as a `move`")
                } else {
                    suggest(name.text(), "moves", names)
                }
            });
        }
        found
    }
}
