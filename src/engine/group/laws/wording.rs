//! Laws in words, with the names from the puzzle's file.

use itertools::Itertools;
use puzzengine_model::lean::{LeanSort, LeanSorted};
use puzzengine_model::wording::list;
use puzzengine_model::{Label, Slot};

use super::formula::{Formula, Sum};
use super::orientation::Orientation;
use super::reading::{Reading, Source};
use super::readings::Readings;
use super::scene::Scene;

/// Writes one law, and collects what its symbols mean.
pub(super) struct Wording<'a> {
    scene: &'a Scene<'a>,
    readings: &'a Readings,
    definitions: Vec<String>,
    /// The weighted sums that have a name.
    named: Vec<Sum>,
    names_twists: bool,
}

impl<'a> Wording<'a> {
    pub(super) fn new(scene: &'a Scene, readings: &'a Readings) -> Self {
        Self { scene, readings, definitions: Vec::new(), named: Vec::new(), names_twists: false }
    }

    /// The statement that all `formulas` are zero, and its definitions.
    pub(super) fn equations(mut self, formulas: &[Formula]) -> (String, Vec<String>) {
        let sentence = formulas.iter().exactly_one().ok().and_then(|only| self.sentence(only));
        let statement = sentence
            .unwrap_or_else(|| formulas.iter().map(|each| self.equation(each)).join(" and "));
        if self.names_twists {
            self.definitions.push("a slot's name stands for the twist there".into());
        }
        (statement, self.definitions.into_iter().unique().collect())
    }

    /// The statement of a rule of orientation, and its definitions.
    pub(super) fn orientation(self, rule: &Orientation) -> (String, Vec<String>) {
        let (name, modulus) = (self.scene.name(&rule.slots), rule.modulus());
        let shown = if rule.hides_twists() { " that shows its twist" } else { "" };
        let whole = modulus == u64::from(self.scene.puzzle.twists[rule.slots[0].index()]);
        let (piece, frozen) = (format!("piece in {name}{shown}"), rule.stride == modulus);
        let multiple = format!("a multiple of {}", rule.stride);
        let shared = if rule.stride > 1 { format!(", which is {multiple}") } else { String::new() };
        let statement = match (rule.has_offsets(), frozen) {
            (false, true) if whole => format!("no {piece} is ever twisted"),
            (false, true) => format!("the twist of each {piece} is {multiple}"),
            (false, false) => format!("each {piece} has the same twist (mod {modulus}){shared}"),
            (true, true) => format!(
                "the twist of each {piece} is the number of its slot minus that of its home (mod {modulus})"
            ),
            (true, false) => format!(
                "the twist of each {piece} is the number of its slot minus that of its home \
                 (mod {modulus}), plus an amount that all share{shared}"
            ),
        };
        let numbers = rule.slots.iter().copied().zip(rule.numbering.numbers.iter().copied());
        let numbers = format!("the numbers are {}", self.numbers(numbers));
        let alike = rule.has_alike_pieces().then(|| "alike pieces may trade homes".into());
        let definitions = [numbers].into_iter().chain(alike).filter(|_| rule.has_offsets());
        (statement, definitions.collect())
    }

    /// Plain words for the laws that players know by them.
    fn sentence(&self, formula: &Formula) -> Option<String> {
        let plain = formula.terms.iter().all(|(term, &factor)| term.degree() == 1 && factor == 1);
        let variables = formula.terms.keys().flat_map(|term| term.variables()).collect_vec();
        let reading = |at: usize| self.readings.list.get(at);
        let permuted = |&at: &usize| {
            reading(at).filter(|it| matches!(it.source, Source::Parity(_))).map(|it| self.name(it))
        };
        plain.then_some(())?;
        if let Some(names) = variables.iter().map(permuted).collect::<Option<Vec<_>>>() {
            return Some(match &names[..] {
                [only] => format!("the permutation of {only} is even"),
                [first, second] => {
                    format!("the permutations of {first} and {second} have the same parity")
                }
                _ => format!("an even number of the permutations of {} are odd", list(&names)),
            });
        }
        let twisted = |&at: &usize| match reading(at) {
            Some(single) => {
                Some(self.slot_name(single.slot().filter(|it| it.1 == 1)?.0).to_owned())
            }
            None => self
                .plain_sum(&formula.sums[at - formula.first_sum])
                .filter(|it| it.1 == 1)
                .map(|it| it.0),
        };
        let names = variables.iter().map(twisted).collect::<Option<Vec<_>>>()?;
        Some(match (&names[..], reading(variables[0])) {
            ([only], Some(_)) => format!("the twist of {only} is 0 (mod {})", formula.modulus),
            _ => format!("the twists of {} add up to 0 (mod {})", list(&names), formula.modulus),
        })
    }

    fn equation(&mut self, formula: &Formula) -> String {
        let mut terms = Vec::new();
        for (monomial, &factor) in &formula.terms {
            let power = |(exponent, at): (usize, usize)| {
                let symbol = match at.checked_sub(formula.first_sum) {
                    Some(sum) => self.sum(&formula.sums[sum]),
                    None => self.symbol(at),
                };
                symbol + ["", "²", "³"][exponent - 1]
            };
            let negative = 2 * factor > formula.modulus;
            terms.push((
                monomial.degree(),
                negative,
                factor,
                monomial.powers().map(power).join("·"),
            ));
        }
        terms.lean_sort_by_key(|&(degree, negative, ..)| (degree, negative));
        let mut text = String::new();
        for (_, negative, factor, product) in terms {
            text += match (text.is_empty(), negative) {
                (true, false) => "",
                (true, true) => "−",
                (false, false) => " + ",
                (false, true) => " − ",
            };
            text += &times(if negative { formula.modulus - factor } else { factor }, &product);
        }
        format!("{text} = 0 (mod {})", formula.modulus)
    }

    fn sum(&mut self, sum: &Sum) -> String {
        if let Some((name, unit)) = self.plain_sum(sum) {
            return in_units(self.total(&name), unit);
        }
        let first = &self.readings.list[sum[0].0];
        if !self.named.contains(sum) {
            self.named.push(sum.clone());
        }
        let earlier = self.named.iter().take_while(|known| *known != sum);
        let count =
            earlier.filter(|it| self.readings.list[it[0].0].component == first.component).count();
        let number = if count == 0 { String::new() } else { (count + 1).to_string() };
        let symbol = of(&format!("V{number}"), &self.name(first));
        let terms = sum.iter().map(|&(at, weight)| times(weight, &self.symbol(at))).join(" + ");
        self.definitions.push(format!("{symbol} = {terms}"));
        symbol
    }

    /// The name of the slots and the unit, if `sum` adds up a whole component or orbit.
    fn plain_sum(&self, sum: &Sum) -> Option<(String, u64)> {
        let slot =
            |&(at, weight): &(usize, u64)| self.readings.list[at].slot().filter(|_| weight == 1);
        let (mut slots, units): (Vec<Slot>, Vec<u64>) =
            sum.iter().map(slot).collect::<Option<_>>()?;
        slots.lean_sort();
        let component = &self.scene.components[self.readings.list[sum[0].0].component];
        (slots.len() >= component.slots.len()).then(|| (self.scene.name(&slots), units[0]))
    }

    fn total(&mut self, name: &str) -> String {
        let symbol = of("S", name);
        self.definitions.push(format!("{symbol} is the sum of the twists of {name}"));
        symbol
    }

    fn symbol(&mut self, at: usize) -> String {
        let reading = &self.readings.list[at];
        let name = self.name(reading);
        let (symbol, meaning) = match &reading.source {
            Source::Twist { slots, unit } if slots.len() > 1 => {
                return in_units(self.total(&name), *unit);
            }
            Source::Twist { slots, unit } => {
                let slot = self.slot_name(slots[0]);
                // A name such as `7` would read as a number.
                let is_word = !slot.starts_with(char::is_numeric);
                self.names_twists |= is_word;
                return in_units(if is_word { slot.into() } else { of("twist", slot) }, *unit);
            }
            Source::Parity(_) => {
                (of("parity", &name), format!("1 if the permutation of {name} is odd, else 0"))
            }
            Source::Shared(rule) => {
                let steps = if rule.stride > 1 {
                    format!(", in steps of {}", rule.stride)
                } else {
                    String::new()
                };
                (of("shared", &name), format!("the twist that all pieces of {name} share{steps}"))
            }
            Source::Place { kind, numbers } => {
                let pieces = match &self.scene.puzzle.kinds[kind.index()].label {
                    Label::Home(home) => {
                        format!("the number of the slot where piece {} lies", self.slot_name(*home))
                    }
                    Label::Color(color) => {
                        format!("the sum of the numbers of the slots that hold {color}")
                    }
                    Label::Blank => "the sum of the numbers of the slots that hold a blank".into(),
                };
                (
                    of("place", &name),
                    format!("{pieces}, counting {}", self.numbers(numbers.iter().copied())),
                )
            }
            Source::Class(..) => {
                let is_class = |it: &&Reading| {
                    it.component == reading.component && matches!(it.source, Source::Class(..))
                };
                let earlier = self.readings.list[..at].iter().filter(is_class).count();
                let word =
                    if earlier == 0 { "class".into() } else { format!("class{}", earlier + 1) };
                let moves = self.scene.puzzle.moves.iter().enumerate();
                let amounts =
                    moves.map(|(step, each)| (self.readings.amount(step, at), &each.name[..]));
                let meaning = format!(
                    "the total (mod {}) of any sequence that makes the permutation of {name}, counting {}",
                    reading.modulus,
                    numbered(amounts)
                );
                (of(&word, &name), meaning)
            }
        };
        self.definitions.push(format!("{symbol} is {meaning}"));
        symbol
    }

    fn numbers(&self, numbers: impl Iterator<Item = (Slot, u64)>) -> String {
        numbered(numbers.map(|(slot, number)| (number, self.slot_name(slot))))
    }

    fn name(&self, reading: &Reading) -> String {
        self.scene.name(&self.scene.components[reading.component].slots)
    }

    fn slot_name(&self, slot: Slot) -> &'a str {
        self.scene.puzzle.slot_name(slot)
    }
}

/// `word(name)`, without the braces of a name that lists slots.
fn of(word: &str, name: &str) -> String {
    format!("{word}({})", name.trim_matches(['{', '}']))
}

fn in_units(symbol: String, unit: u64) -> String {
    if unit == 1 { symbol } else { format!("({symbol}/{unit})") }
}

fn times(factor: u64, symbol: &str) -> String {
    if factor == 1 { symbol.into() } else { format!("{factor}·{symbol}") }
}

/// Such as `1 for a b, 2 for c, 0 for the rest`.
fn numbered<'a>(names: impl Iterator<Item = (u64, &'a str)>) -> String {
    let mut groups = names.into_group_map().into_iter().lean_sorted().collect_vec();
    if groups[0].0 == 0 && groups[0].1.len() > 1 {
        groups[0].1 = vec!["the rest"];
        groups.rotate_left(1);
    }
    groups.iter().map(|(number, names)| format!("{number} for {}", names.join(" "))).join(", ")
}
