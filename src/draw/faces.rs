//! What each piece shows on its stickers.
//!
//! Two pieces of an orbit look alike exactly when the puzzle counts them as alike. A layout's
//! colors give way where they would tell identical pieces apart, and names, shades and dials are
//! added where they do not tell enough.

use std::collections::HashMap;

use indexmap::IndexSet;
use itertools::Itertools;
use puzzengine_model::geometry::{Outline, Placement, Point};
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Kind, Label, Orbit, Piece, Puzzle, Slot, Tint, sticker_after};
use serde::Serialize;

use super::color::Color;
use super::page::Page;

/// With fewer twists a digit is read more quickly than a hand, and with more it is read more surely.
const HAND_TWISTS: std::ops::RangeInclusive<u32> = 8..=12;

/// What one sticker shows.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Face {
    pub fill: Color,
    /// For the text and the dial.
    pub ink: Color,
    /// Often empty.
    pub text: String,
    /// A path within the unit circle that shows the twist. Often empty.
    pub dial: String,
    /// The number of the bandaged block that its piece is a part of.
    pub block: Option<usize>,
}

/// The looks of every kind of piece.
#[derive(Clone, Debug)]
pub(super) struct Faces(Vec<KindFaces>);

#[derive(Clone, Debug)]
struct KindFaces {
    twists: u32,
    /// By the piece's own stickers.
    fills: Vec<Color>,
    /// The fills for particular twists.
    repainted: HashMap<u32, Vec<Color>>,
    name: String,
    block: Option<usize>,
    /// The letter of that bandaged block, which each of its stickers shows. Often empty.
    letter: String,
    has_dial: bool,
    /// Its orbit has no other kind, so a lighter shade is free to mean that it is twisted.
    fades: bool,
}

impl Faces {
    /// Bandaged blocks get letters if the picture cannot join their stickers.
    pub(super) fn new(puzzle: &Puzzle, has_letters: bool) -> Self {
        let unnamed = puzzle.kinds.iter().filter_map(|kind| match &kind.label {
            Label::Color(name) if named_fills(puzzle, name, 1).is_none() => Some(name.as_str()),
            _ => None,
        });
        let unnamed: IndexSet<&str> = unnamed.collect();
        let by_kind = puzzle.orbits.iter().flat_map(|orbit| of_orbit(puzzle, orbit, &unnamed));
        let mut all = by_kind.lean_sorted_by_key(|(kind, _)| *kind).map(|(_, it)| it).collect_vec();
        let mut letters = ('A'..='Z').chain('a'..='z').filter(|_| has_letters);
        for (block, kinds) in puzzle.blocks().into_iter().enumerate() {
            let letter = String::from_iter(letters.next());
            for kind in kinds {
                (all[kind.index()].block, all[kind.index()].letter) = (Some(block), letter.clone());
            }
        }
        Self(all)
    }

    /// What `piece` shows on each sticker of the slot where it lies.
    pub(super) fn of(&self, piece: Piece) -> Vec<Face> {
        let KindFaces { twists, fills, repainted, name, block, letter, has_dial, fades } =
            &self.0[piece.kind.index()];
        let fills = repainted.get(&piece.twist).unwrap_or(fills);
        let face = |place| {
            let nth = sticker_after(place, fills.len(), twists - piece.twist, *twists);
            let fill = if *fades && piece.twist > 0 { fills[nth].faded() } else { fills[nth] };
            let dialled = nth == 0 && *has_dial;
            let mut text = if nth == 0 && !name.is_empty() { name.clone() } else { letter.clone() };
            let has_hand = self.0[piece.kind.index()].has_hand();
            if dialled && !has_hand && piece.twist > 0 && (text.is_empty() || *twists > 12) {
                text += &format!("{}{}", if text.is_empty() { "" } else { "+" }, piece.twist);
            }
            let dial = match dialled {
                true if has_hand => hand(piece.twist, *twists),
                true => dial(piece.twist, *twists),
                false => String::new(),
            };
            Face { fill, ink: fill.ink(), text, dial, block: *block }
        };
        (0..fills.len()).map(face).collect()
    }

    pub(super) fn legend(&self) -> Vec<&'static str> {
        let any = |test: fn(&KindFaces) -> bool| self.0.iter().any(test);
        let sentences = [
            (
                any(|it| !it.name.is_empty()),
                "A name on a piece tells it from the others: it is its color, or the slot where it belongs.",
            ),
            (
                any(KindFaces::has_hand),
                "A hand shows a piece's twist. With no twist, it points at the notch.",
            ),
            (
                any(|it| it.has_dial && !it.has_hand()),
                "A pointer shows a piece's twist, and a band leads to it from where it points with no twist.",
            ),
            (
                any(|it| it.has_dial && !it.has_hand() && (it.name.is_empty() || it.twists > 12)),
                "A digit on a piece counts the steps by which it is twisted. A piece with no digit has no twist.",
            ),
            (
                any(|it| !it.letter.is_empty()),
                "Pieces with the same letter are joined into one block.",
            ),
            (
                any(|it| it.block.is_some() && it.letter.is_empty()),
                "Pieces with no line between them are joined into one block.",
            ),
        ];
        sentences.into_iter().filter(|it| it.0).map(|it| it.1).collect()
    }
}

/// How many stickers each slot of `orbit` has.
pub(super) fn sticker_count(puzzle: &Puzzle, orbit: &Orbit) -> usize {
    orbit.slots().find_map(|slot| puzzle.layout.stickers.get(&slot)).map_or(1, Vec::len)
}

fn of_orbit(puzzle: &Puzzle, orbit: &Orbit, unnamed: &IndexSet<&str>) -> Vec<(Kind, KindFaces)> {
    let count = sticker_count(puzzle, orbit);
    let by_kind =
        orbit.slots().into_group_map_by(|slot| puzzle.coloring.solved.pieces[slot.index()].kind);
    let prefix = common_prefix(puzzle, orbit);
    let mut all = Vec::new();
    for (kind, homes) in by_kind.into_iter().lean_sorted() {
        let (word, label) = (puzzle.word_for(kind), &puzzle.kinds[kind.index()].label);
        let shows_twist = puzzle.coloring.shown_twists[kind.index()] > 1;
        let (own, spare, name) = match label {
            Label::Blank => (Some(vec![Color::PLAIN; count]), Color::PLAIN, ""),
            Label::Color(_) => {
                let spare =
                    unnamed.get_index_of(word).map(|nth| Color::distinct(nth, unnamed.len()));
                let short = word.strip_prefix(&orbit.name).and_then(|it| it.strip_prefix('_'));
                let name = short.filter(|it| !it.is_empty()).unwrap_or(word);
                (named_fills(puzzle, word, count), spare.unwrap_or(Color::PLAIN), name)
            }
            Label::Home(slot) => {
                let nth = slot.index() - orbit.slot_range.start;
                let spare = Color::rainbow(nth, orbit.slot_range.len());
                (painted(puzzle, word, None, count), spare, &word[prefix..])
            }
        };
        let fill = |nth: usize| {
            let declared = declared_fill(puzzle, &homes, nth, shows_twist);
            declared
                .filter(|_| *label != Label::Blank || shows_twist)
                .or(own.as_ref().map(|own| own[nth]))
        };
        let fills = (0..count).map(fill).collect_vec();
        let needs_name = fills.contains(&None);
        let twist_paints =
            puzzle.layout.paints.range((word.into(), Some(0))..=(word.into(), Some(u32::MAX)));
        let repainted = twist_paints
            .filter(|_| shows_twist)
            .filter_map(|((_, twist), _)| Some(((*twist)?, painted(puzzle, word, *twist, count)?)));
        let mut faces = KindFaces {
            twists: orbit.twists,
            fills: fills.into_iter().map(|fill| fill.unwrap_or(spare)).collect(),
            repainted: repainted.collect(),
            name: name.into(),
            block: None,
            letter: String::new(),
            has_dial: false,
            fades: false,
        };
        if shows_twist {
            faces.reveal_twist(puzzle.coloring.shown_twists[kind.index()] as usize)
        } else {
            faces.hide_twist()
        }
        all.push((kind, faces, needs_name));
    }
    let sharing = all.iter().flat_map(|(_, faces, _)| faces.palettes()).counts();
    let is_alone = all.len() == 1 && orbit.slot_range.len() > 1;
    let finish = |(kind, mut faces, needs_name): (Kind, KindFaces, bool)| {
        faces.fades = is_alone && faces.has_dial && faces.repainted.is_empty();
        if is_alone || !needs_name && faces.palettes().all(|palette| sharing[&palette] == 1) {
            faces.name.clear();
        }
        (kind, faces)
    };
    all.into_iter().map(finish).collect()
}

impl KindFaces {
    /// Whether it is read like a clock, with nothing else on its face.
    fn has_hand(&self) -> bool {
        self.fades && self.letter.is_empty() && HAND_TWISTS.contains(&self.twists)
    }

    fn reveal_twist(&mut self, shown: usize) {
        let run = self.twists as usize;
        if !self.repainted.is_empty() {
            let fills =
                |twist| self.repainted.get(&twist).unwrap_or(&self.fills).iter().lean_sorted();
            self.has_dial = run > 2 || fills(0).eq(fills(1));
        } else if self.fills.len() < run {
            self.has_dial = true;
        } else {
            let repeats =
                |shift| (0..run).all(|nth| self.fills[nth] == self.fills[(nth + shift) % run]);
            if (1..shown).any(repeats) {
                let faded = self.fills[0].faded();
                self.fills[1..run].fill(faded);
            }
        }
    }

    /// The twist of such a piece is always 0, so its stickers must not seem to show one.
    fn hide_twist(&mut self) {
        for run in self.fills.chunks_exact_mut(self.twists as usize) {
            run.fill(run[0]);
        }
    }

    /// Each way that it can look, with the stickers in the least order that a twist can give.
    fn palettes(&self) -> impl Iterator<Item = Vec<Color>> {
        let least = |fills: &Vec<Color>| {
            let twisted = |twist| {
                let sticker = |nth| fills[sticker_after(nth, fills.len(), twist, self.twists)];
                (0..fills.len()).map(sticker).collect_vec()
            };
            (0..self.twists.min(fills.len() as u32)).map(twisted).min()
        };
        self.repainted.values().chain([&self.fills]).filter_map(least).unique()
    }
}

/// The color that the layout gives to sticker `nth` of all of `homes`, if it is the same.
fn declared_fill(puzzle: &Puzzle, homes: &[Slot], nth: usize, shows_twist: bool) -> Option<Color> {
    let twists = puzzle.twists[homes[0].index()];
    let tints =
        homes.iter().filter_map(|home| puzzle.layout.stickers.get(home)).flat_map(|stickers| {
            let hidden = 0..if shows_twist { 1 } else { twists.min(stickers.len() as u32) };
            hidden
                .map(move |twist| &stickers[sticker_after(nth, stickers.len(), twist, twists)].tint)
        });
    Color::of(tints.dedup().exactly_one().ok()?.as_ref()?, &puzzle.layout)
}

fn painted(puzzle: &Puzzle, word: &str, twist: Option<u32>, count: usize) -> Option<Vec<Color>> {
    let tints = puzzle.layout.paints.get(&(word.into(), twist))?;
    let color = |tint: &Tint| match tint {
        Tint::Named(name) if name == word && twist.is_none() => Tint::css(name).map(Color),
        _ => Color::of(tint, &puzzle.layout),
    };
    tints.iter().cycle().take(count).map(color).collect()
}

/// The fills that a color's name gives. One such as `red_white` gives a color to each
/// sticker, and one such as `big_red` is red.
fn named_fills(puzzle: &Puzzle, name: &str, count: usize) -> Option<Vec<Color>> {
    let whole = || Some(vec![Color(Tint::css(&name.replace('_', ""))?); count]);
    let parts = || {
        let parts = name.split('_').filter_map(|part| Color::named(part, &puzzle.layout));
        Some(parts.collect_vec().into_iter().cycle().take(count).collect_vec())
            .filter(|fills| !fills.is_empty())
    };
    painted(puzzle, name, None, count).or_else(whole).or_else(parts)
}

/// The bytes to leave off long names such as `CORNERS_12`, which differ only in their numbers.
fn common_prefix(puzzle: &Puzzle, orbit: &Orbit) -> usize {
    let prefixes = orbit.slots().map(|slot| crate::language::split_number(puzzle.slot_name(slot)));
    let numbered = prefixes.map(|(prefix, digits)| (!digits.is_empty()).then_some(prefix));
    match numbered.dedup().exactly_one() {
        Ok(Some(prefix)) if prefix.chars().count() > 2 => prefix.len(),
        _ => 0,
    }
}

/// A pointer, and a band that leads to it from straight up.
fn dial(twist: u32, twists: u32) -> String {
    let degrees = 360.0 * f64::from(twist) / f64::from(twists);
    let corners = [(-17.0, 0.66), (0.0, 1.0), (17.0, 0.66)];
    let mut outline =
        Outline::polygon(corners.map(|(aside, radius)| Point::towards(degrees + aside, radius)));
    if twist > 0 {
        let band = Outline::sector(0.64, 0.78, degrees);
        outline.loops.extend(band.placed(Placement::turn(Point::ORIGIN, degrees / 2.0)).loops);
    }
    Page::UNIT.path(&outline)
}

/// A hand from the middle, and a notch at the top.
fn hand(twist: u32, twists: u32) -> String {
    let degrees = 360.0 * f64::from(twist) / f64::from(twists);
    let polygon = |corners: &[(f64, f64)], degrees: f64| {
        Outline::polygon(
            corners.iter().map(|&(aside, radius)| Point::towards(degrees + aside, radius)),
        )
    };
    let mut outline = polygon(&[(-90.0, 0.13), (0.0, 0.82), (90.0, 0.13), (180.0, 0.2)], degrees);
    outline.loops.extend(polygon(&[(-7.0, 1.04), (7.0, 1.04), (0.0, 0.85)], 0.0).loops);
    Page::UNIT.path(&outline)
}
