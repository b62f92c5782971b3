//! The `bandage`, `forbid` and `require` statements.

use std::collections::HashMap;

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Kind, Label, MoveId, Need, Placing, Puzzle, Rules, Slot};

use super::cursor::Cursor;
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
    /// Slots where they start, whole orbits, colors or `?`.
    pieces: Vec<Slots>,
    /// A bandage has none.
    places: Option<SlotList>,
    /// The moves that require the pieces there. With none, they are forbidden.
    before: Vec<Span>,
}

impl RuleStatement {
    pub(super) fn parse(sort: Keyword, cursor: &mut Cursor) -> Result<Self, Diagnostic> {
        let piece = |cursor: &mut Cursor| match cursor.take(Shape::Symbol('?')) {
            Some(blank) => Ok(Slots::one(blank.clone())),
            None => cursor.slots(),
        };
        let keyword = cursor.last.clone();
        if sort == Keyword::Bandage {
            return Ok(Self {
                keyword,
                pieces: cursor.one_or_more(piece)?,
                places: None,
                before: Vec::new(),
            });
        }
        // Braces end a list, so that `in` and `before` need not be reserved.
        let pieces = match cursor.take_bracket('{') {
            Some(braces) => Cursor::inside(braces).one_or_more(piece)?,
            None => vec![piece(cursor)?],
        };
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
}

/// The rules as they are stated, for a puzzle that has its coloring.
pub(super) fn declare_rules(
    definition: &Definition,
    puzzle: &Puzzle,
    (orbits, moves): (&Orbits, &Moves),
    diagnostics: &mut Diagnostics,
) -> Rules {
    let statements = definition.statements().filter_map(|statement| match statement {
        Statement::Rule(each) => Some(each),
        _ => None,
    });
    let mut statements = statements.peekable();
    // After an error, it is not known which pieces are identical.
    let Some(first) = statements.peek().copied().filter(|_| !diagnostics.has_errors()) else {
        return Rules::default();
    };
    let homes = puzzle
        .coloring
        .solved
        .pieces
        .iter()
        .enumerate()
        .map(|(slot, it)| (it.kind, Slot::new(slot)));
    let kinds =
        puzzle.kinds.iter().positions(|kind| !matches!(kind.label, Label::Home(_))).map(Kind::new);
    let mut reader = RuleReader {
        homes: homes.into_group_map(),
        by_color: kinds.into_group_map_by(|&kind| puzzle.word_for(kind)),
        by_name: puzzle
            .moves
            .iter()
            .map(|it| it.name.as_str())
            .zip((0..).map(MoveId::new))
            .collect(),
        rules: Rules::default(),
        room: Some(most_entries(puzzle)),
        puzzle,
        orbits,
        diagnostics,
    };
    statements.for_each(|statement| _ = reader.read(statement));
    let mut rules = reader.rules;
    for (index, each) in moves.statements.iter().enumerate().take(puzzle.moves.len()) {
        if let (Effect::Cycles(cycles), false) = (&each.effect, rules.bandages.is_empty()) {
            let pivots = cycles.iter().filter_map(|cycle| cycle.pivot(orbits));
            let pivots = pivots.filter(|&slot| !puzzle.moves[index].transformation.touches(slot));
            rules.pivots.extend(pivots.map(|slot| (MoveId::new(index), slot)));
        }
    }
    if let Some([a, b]) =
        rules.unequal_colors(&puzzle.coloring).map(|it| it.map(|kind| puzzle.word_for(kind)))
    {
        let message =
            format!("the rules tell `{a}` from `{b}`, but these colors are interchangeable");
        diagnostics
            .push(Diagnostic::error(&first.keyword, message).with_hint("give both the same rules"));
    }
    rules
}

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

impl RuleReader<'_> {
    fn read(
        &mut self,
        RuleStatement { keyword, pieces, places, before }: &RuleStatement,
    ) -> Option<()> {
        let kinds = self.room.and_then(|_| self.kinds(pieces))?;
        let Some(places) = places else {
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
        let moves = before.iter().filter_map(|name| self.find_move(name)).collect_vec();
        for (entry, slots) in self.orbits.select(places, self.diagnostics).0 {
            let size = (slots.len() * kinds.len()).saturating_mul(moves.len().max(1));
            self.spend(size, entry)?;
            for slot in slots {
                let fits = |kind: &Kind| {
                    self.puzzle.kinds[kind.index()].orbit == self.orbits.orbit_id(slot)
                };
                let placing = Placing { slot, kinds: kinds.iter().copied().filter(fits).collect() };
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
        Placing { slot, kinds }: &Placing,
        entry: &Span,
        forbidden: bool,
    ) -> Result<(), Diagnostic> {
        let (name, orbit) = (self.orbits.name(*slot), &self.orbits.orbit_of(*slot).name);
        let at_home = self.puzzle.coloring.solved.pieces[slot.index()].kind;
        if kinds.is_empty() {
            Err(Diagnostic::error(entry, format!("none of these pieces can be in `{name}`"))
                .with_hint(format!("name pieces of its orbit, `{orbit}`")))
        } else if forbidden && kinds.contains(&at_home) {
            let piece = self.puzzle.word_for(at_home);
            Err(Diagnostic::error(
                entry,
                format!("`{piece}` is forbidden in `{name}`, but lies there when solved"),
            )
            .with_hint("leave that slot out, as in `{ edges except a }`"))
        } else {
            Ok(())
        }
    }

    /// The kinds of the listed pieces, in ascending order. Of identical pieces, all must be listed.
    fn kinds(&mut self, pieces: &[Slots]) -> Option<Vec<Kind>> {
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
