//! Sequences such as `L R' [L2, R]3`.

use std::borrow::Cow;

use super::cursor::{is_number, number};
use super::diagnostic::{Diagnostic, Diagnostics};
use super::limits::max_sequence_size;
use super::move_names::MoveNames;
use super::source::Span;
use super::suggest::suggest;
use super::syntax::{Node, Shape};
use crate::puzzle::{MoveId, Phrase, Power, Puzzle, Sequence};

/// Reads sequences of one puzzle, within one limit on their size together.
pub(super) struct SequenceReader<'a> {
    puzzle: &'a Puzzle,
    /// Those of the moves, and then those of `named`.
    names: MoveNames,
    named: Vec<(&'a str, Cow<'a, Sequence>)>,
    /// The index of each named sequence that was met.
    pub used: Vec<usize>,
    /// Some moves or named sequences were lost to an error, so an unknown name proves nothing.
    may_lack_moves: bool,
    /// What the sequences may still grow by, or `None` once the limit is passed.
    room: Option<usize>,
}

/// Nodes still to be read. A word may hold several terms, so a part of one may be left too.
struct Input<'a> {
    word: Option<Span>,
    nodes: &'a [Node],
    /// The last thing read.
    last: Span,
}

impl<'a> SequenceReader<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, may_lack_moves: bool) -> Self {
        let names = puzzle.sequences.iter().map(|each| each.name.as_str());
        let mut reader = Self::with_names(puzzle, may_lack_moves, names);
        for ((_, body), each) in reader.named.iter_mut().zip(&puzzle.sequences) {
            *body = Cow::Borrowed(&each.phrase.sequence);
        }
        reader
    }

    /// A reader in which each of `names` stands for nothing until it is defined.
    pub(super) fn with_names(
        puzzle: &'a Puzzle,
        may_lack_moves: bool,
        names: impl Iterator<Item = &'a str>,
    ) -> Self {
        let named: Vec<_> = names.map(|name| (name, Cow::default())).collect();
        let moves = puzzle.moves_and_rotations().map(|each| each.name.as_str());
        let names = MoveNames::new(moves.chain(named.iter().map(|&(name, _)| name)));
        let room = Some(max_sequence_size(puzzle.twists.len()));
        Self { puzzle, names, named, used: Vec::new(), may_lack_moves, room }
    }

    pub(super) fn with_names_as_words(&self, text: &str) -> String {
        self.names.as_words(text)
    }

    pub(super) fn define(&mut self, index: usize, sequence: Sequence) {
        self.named[index].1 = Cow::Owned(sequence);
    }

    /// Each term that could be read, and where it stands. A bracket is one term.
    pub(super) fn terms(
        &mut self,
        nodes: &[Node],
        diagnostics: &mut Diagnostics,
    ) -> Vec<(Span, Sequence)> {
        let Some(first) = nodes.first() else { return Vec::new() };
        let input = &mut Input { word: None, nodes, last: first.span.part(0..0) };
        let mut terms = Vec::new();
        while self.room.is_some() {
            let (start, base) = if let Some(word) = input.word.take() {
                (word.clone(), self.named_move(&word, input, diagnostics))
            } else if let Some(node) = input.nodes.split_off_first() {
                let base = match node.shape {
                    Shape::Comment | Shape::Symbol(',') => continue,
                    Shape::Word => self.named_move(&node.span, input, diagnostics),
                    _ => {
                        input.last = node.span.clone();
                        self.bracket(node, diagnostics)
                    }
                };
                (node.span.clone(), base)
            } else {
                break;
            };
            let term = base.and_then(|base| {
                let amount = diagnostics.accept(input.amount())?;
                self.repeat(base, amount, &start.through(&input.last), diagnostics)
            });
            match term {
                Some(term) => terms.push((start.through(&input.last), term)),
                None => input.skip_to_space(),
            }
        }
        terms
    }

    pub(super) fn sequence(&mut self, nodes: &[Node], diagnostics: &mut Diagnostics) -> Sequence {
        self.terms(nodes, diagnostics).into_iter().flat_map(|(_, term)| term.powers).collect()
    }

    /// The sequence with its text. There must be some nodes.
    pub(super) fn phrase(&mut self, nodes: &[Node], diagnostics: &mut Diagnostics) -> Phrase {
        Phrase { text: text_of(nodes), sequence: self.sequence(nodes, diagnostics) }
    }

    fn named_move(
        &mut self,
        word: &Span,
        input: &mut Input,
        diagnostics: &mut Diagnostics,
    ) -> Option<Sequence> {
        let needs_space =
            !input.last.bytes.is_empty() && input.touches(word) && starts_with_digit(word);
        if let Some((of, length)) = self.names.longest_prefix(word.text()).filter(|_| !needs_space)
        {
            input.take_from(word, length);
            let Some(index) = of.checked_sub(self.puzzle.moves.len() + self.puzzle.rotations.len())
            else {
                self.spend(1, word, diagnostics)?;
                return Some(Sequence { powers: vec![Power { of: MoveId::new(of), amount: 1 }] });
            };
            self.used.push(index);
            self.spend(size(&self.named[index].1), word, diagnostics)?;
            return Some(self.named[index].1.clone().into_owned());
        }
        input.last = word.clone();
        if needs_space || is_number(word.text()) {
            let hint = "an amount follows its move at once and comes before the `'`, as in `R2'`; \
                        a name that starts with a digit needs a space before it";
            diagnostics
                .push(Diagnostic::error(word, format!("`{word}` is out of place")).with_hint(hint));
        } else if !self.may_lack_moves {
            // Blame `Bottom`, and not the `ottom` that is left after a move `B`.
            let whole = whole_word(word);
            let names = self.puzzle.moves_and_rotations().map(|each| each.name.as_str());
            let names = names.chain(self.named.iter().map(|&(name, _)| name));
            let plural = if self.named.is_empty() { "moves" } else { "moves and sequences" };
            let error = Diagnostic::error(&whole, format!("unknown move `{whole}`"));
            diagnostics.push_with_hint(error, || suggest(whole.text(), plural, names));
        }
        None
    }

    fn bracket(&mut self, node: &Node, diagnostics: &mut Diagnostics) -> Option<Sequence> {
        let Node { span, shape, children } = node;
        match shape {
            Shape::Bracket { opener: '(', .. } => Some(self.sequence(children, diagnostics)),
            Shape::Bracket { opener: '[', .. } => {
                let is_divider = |node: &Node| matches!(node.shape, Shape::Symbol(',' | ':'));
                let [first, second] = children.split(is_divider).collect::<Vec<_>>()[..] else {
                    let error = Diagnostic::error(
                        span,
                        "square brackets hold two sequences, with one `,` or `:` between them",
                    );
                    diagnostics.push(error.with_hint(
                        "`[A, B]` is `A B A' B'`, and `[A: B]` is `A B A'`; group with `(A B)`",
                    ));
                    return None;
                };
                let commutator = children[first.len()].shape == Shape::Symbol(',');
                let (first, second) =
                    (self.sequence(first, diagnostics), self.sequence(second, diagnostics));
                let undoing = [
                    first.inverse(),
                    if commutator { second.inverse() } else { Sequence::default() },
                ];
                self.spend(undoing.iter().map(size).sum(), span, diagnostics)?;
                Some(Sequence::joined([&first, &second].into_iter().chain(&undoing)))
            }
            _ => {
                let found = span.first_character();
                let error = Diagnostic::error(&found, format!("expected a move, found `{found}`"));
                diagnostics.push(error.with_hint(
                    "terms look like `R`, `R2`, `R'`, `R^-2`, `(R L)3`, `[R, L]` and `[R: L]`",
                ));
                None
            }
        }
    }

    /// `base`, whose own size is already spent, done `amount` times.
    fn repeat(
        &mut self,
        base: Sequence,
        amount: i64,
        span: &Span,
        diagnostics: &mut Diagnostics,
    ) -> Option<Sequence> {
        if let [Power { of, amount: inner }] = base.powers[..] {
            let amount = diagnostics.accept(product(inner, amount, span))?;
            let power = Sequence { powers: vec![Power { of, amount }] };
            self.spend(size(&power).saturating_sub(size(&base)), span, diagnostics)?;
            return Some(power);
        }
        let times = usize::try_from(amount.unsigned_abs()).unwrap_or(usize::MAX);
        self.spend(size(&base).saturating_mul(times.saturating_sub(1)), span, diagnostics)?;
        let base = if amount < 0 { base.inverse() } else { base };
        Some(Sequence { powers: base.powers.repeat(times) })
    }

    fn spend(&mut self, size: usize, span: &Span, diagnostics: &mut Diagnostics) -> Option<()> {
        self.room = self.room?.checked_sub(size);
        if self.room.is_none() {
            let limit = max_sequence_size(self.puzzle.twists.len());
            let error = Diagnostic::error(
                span,
                format!("written out, this goes past the limit of {limit} moves"),
            );
            diagnostics.push(error.with_hint(
                "a sequence repeats after its order, so a smaller amount does the same",
            ));
        }
        self.room.map(|_| ())
    }
}

impl Input<'_> {
    fn touches(&self, span: &Span) -> bool {
        self.last.bytes.end == span.bytes.start
    }

    /// Reads the first `length` bytes of `word`, and leaves the rest to be read next.
    fn take_from(&mut self, word: &Span, length: usize) {
        self.last = word.part(0..length);
        self.word = (length < word.bytes.len()).then(|| word.part(length..word.bytes.len()));
    }

    /// Reads the next node, if it has this shape and follows with no space.
    fn take_touching(&mut self, shape: Shape) -> bool {
        let next = self
            .nodes
            .first()
            .filter(|next| self.word.is_none() && next.shape == shape && self.touches(&next.span));
        if let Some(next) = next {
            (self.last, self.nodes) = (next.span.clone(), &self.nodes[1..]);
        }
        next.is_some()
    }

    fn take_number(&mut self) -> Result<Option<i64>, Diagnostic> {
        if self.nodes.first().is_some_and(|next| starts_with_digit(&next.span))
            && self.take_touching(Shape::Word)
        {
            self.word = Some(self.last.clone());
        }
        let Some(word) = self.word.take_if(|word| starts_with_digit(word)) else { return Ok(None) };
        self.take_from(&word, word.text().bytes().take_while(u8::is_ascii_digit).count());
        number(&self.last).map(Some)
    }

    /// What follows a name or a bracket: its amount and its `'`.
    fn amount(&mut self) -> Result<i64, Diagnostic> {
        let mut amount = self.take_number()?.unwrap_or(1);
        // With `--moves R2`, the square of that move prints as `R2^2`.
        while self.take_touching(Shape::Symbol('^')) {
            let sign = if self.take_touching(Shape::Symbol('-')) { -1 } else { 1 };
            let factor = self.take_number()?.ok_or_else(|| {
                Diagnostic::error(&self.last, "expected a number after `^`")
                    .with_hint("write a power as `R^2` or `R^-2`")
            })?;
            amount = product(amount, sign * factor, &self.last)?;
        }
        Ok(if self.take_touching(Shape::Symbol('\'')) { -amount } else { amount })
    }

    /// Passes over the rest of a faulty term.
    fn skip_to_space(&mut self) {
        if let Some(word) = self.word.take() {
            self.last = word;
        }
        while let Some(next) = self.nodes.first()
            && next.shape != Shape::Symbol(',')
            && self.take_touching(next.shape)
        {}
    }
}

/// Some nodes as they are written, on one line.
pub(super) fn text_of(nodes: &[Node]) -> String {
    nodes[0].span.through(&nodes[nodes.len() - 1].span).on_one_line()
}

/// `part`, with the letters and digits just before it.
fn whole_word(part: &Span) -> Span {
    let before = &part.source.text[..part.bytes.start];
    let start = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
    part.source.span(start..part.bytes.end)
}

fn starts_with_digit(span: &Span) -> bool {
    span.text().starts_with(|c: char| c.is_ascii_digit())
}

fn product(first: i64, second: i64, span: &Span) -> Result<i64, Diagnostic> {
    first.checked_mul(second).filter(|&product| product != i64::MIN).ok_or_else(|| {
        Diagnostic::error(span, "the amounts multiply past the limit for a number")
            .with_hint("a number must be below 2^63")
    })
}

/// The work of applying a sequence. A power takes a step for each binary digit of its amount.
fn size(sequence: &Sequence) -> usize {
    sequence
        .powers
        .iter()
        .map(|power| 1 + power.amount.unsigned_abs().max(1).ilog2() as usize)
        .sum()
}
