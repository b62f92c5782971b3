//! The cyclic quotients of a component's permutations, such as that of A4 onto Z3.
//!
//! A character gives each move an amount, such that any sequence that permutes nothing adds up to
//! zero. Schreier's lemma lists enough such sequences, in the form of Knuth's "Efficient
//! representation of perm groups". Only how often each move occurs in them matters.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;

use super::modular::{WorkLimit, add_multiple, order, scaled};
use super::span::Span;

/// A permutation, and how often each move occurs in a sequence that makes it.
#[derive(Clone, Debug)]
struct Tallied {
    targets: Vec<u16>,
    tally: Vec<u32>,
}

impl Tallied {
    /// [`Table::new`] gives up long before the points outgrow 16 bits.
    fn new(targets: impl IntoIterator<Item = usize>, tally: Vec<u32>) -> Self {
        Self { targets: targets.into_iter().map(|point| point as u16).collect(), tally }
    }
}

/// For each level and point, an element that fixes the points before the level and takes the
/// level's own there, and its inverse.
#[derive(Debug)]
struct Table {
    modulus: u64,
    moves: usize,
    entries: Vec<BTreeMap<u16, Arc<[Tallied; 2]>>>,
}

/// A homomorphism from a component's permutations onto a cyclic group.
#[derive(Clone, Debug)]
pub(super) struct Character {
    pub modulus: u64,
    /// The value of each move.
    pub amounts: Vec<u64>,
    table: Arc<Table>,
}

impl Character {
    /// Characters modulo powers of `prime` that are independent of `known` and of each other.
    /// `known` holds the moves' values under some characters, modulo a multiple of every order.
    pub(super) fn all(
        moves: &[Vec<usize>],
        prime: u64,
        mut known: Span,
        budget: &mut WorkLimit,
    ) -> Vec<Self> {
        let modulus = known.modulus();
        let Some((table, relations)) = Table::new(moves, &known, budget) else { return Vec::new() };
        let table = Arc::new(table);
        let mut found = Vec::new();
        for row in relations.null_space().generators(prime, |row| modulus / order(row, modulus)) {
            let order = order(&row, modulus);
            let mut larger = known.clone();
            larger.insert(row.clone());
            if larger.size() == known.size() * order {
                known = larger;
                let amounts =
                    row.iter().map(|&value| u64::from(value) / (modulus / order)).collect();
                found.push(Self { modulus: order, amounts, table: Arc::clone(&table) });
            }
        }
        found
    }

    /// The value of a permutation, or `None` if the moves cannot make it.
    pub(super) fn value(&self, targets: Vec<usize>) -> Option<u64> {
        let undone = self.table.sift(Tallied::new(targets, vec![0; self.table.moves]), &mut 0)?;
        let terms = undone.iter().zip(&self.amounts).map(|(&count, by)| u64::from(count) * by);
        Some((self.modulus - terms.fold(0, |sum, term| (sum + term) % self.modulus)) % self.modulus)
    }
}

impl Table {
    /// The table, and the tallies of the sequences that permute nothing. Gives up as soon as those
    /// leave no character but the `known` ones.
    fn new(moves: &[Vec<usize>], known: &Span, budget: &mut WorkLimit) -> Option<(Self, Span)> {
        let (points, modulus) = (moves.first()?.len(), known.modulus());
        budget.spend(16 * points * points + moves.len().pow(3) / 4)?;
        let identity = Tallied::new(0..points, vec![0; moves.len()]);
        let identity = Arc::new([identity.clone(), identity]);
        let entries = (0..points).map(|level| [(level as u16, Arc::clone(&identity))].into());
        let mut table = Self { modulus, moves: moves.len(), entries: entries.collect() };
        let most = BigUint::from(modulus).pow(moves.len() as u32) / known.size();
        let mut relations = Span::new(modulus, moves.len());
        let mut generators: Vec<Vec<Tallied>> = vec![Vec::new(); points];
        // A level, an element of its group, and whether that is offered as a generator.
        let mut open: Vec<(usize, Tallied, bool)> = Vec::new();
        for (number, targets) in moves.iter().enumerate() {
            let tally = (0..moves.len()).map(|other| u32::from(other == number)).collect();
            open.push((0, Tallied::new(targets.iter().copied(), tally), true));
        }
        while let Some((level, element, offered)) = open.pop() {
            let (waiting, mut products) = (open.len(), 1);
            if offered {
                if let Some(tally) = table.sift(element.clone(), &mut products) {
                    (!relations.insert(tally) || relations.size() < most).then_some(())?;
                } else {
                    let cosets = table.entries[level].values();
                    open.extend(cosets.map(|each| (level, table.then(&each[0], &element), false)));
                    generators[level].push(element);
                }
            } else if let Some(coset) = table.entries[level].get(&element.targets[level]) {
                open.push((level + 1, table.then(&element, &coset[1]), true));
            } else {
                let next = generators[level].iter().map(|each| table.then(&element, each));
                open.extend(next.map(|product| (level, product, false)));
                let (point, back) = (element.targets[level], table.inverse(&element));
                table.entries[level].insert(point, Arc::new([element, back]));
            }
            products += 8 * (open.len() - waiting);
            budget.spend(products * (points + moves.len() + 32) + relations.take_work() / 4)?;
        }
        Some((table, relations))
    }

    /// The tally that is left once the table has undone `element`, if it can.
    fn sift(&self, mut element: Tallied, products: &mut usize) -> Option<Vec<u32>> {
        for (level, entries) in self.entries.iter().enumerate() {
            if usize::from(element.targets[level]) != level {
                element = self.then(&element, &entries.get(&element.targets[level])?[1]);
                *products += 1;
            }
        }
        Some(element.tally)
    }

    fn then(&self, first: &Tallied, second: &Tallied) -> Tallied {
        let mut tally = first.tally.clone();
        add_multiple(&mut tally, &second.tally, 1, self.modulus);
        Tallied {
            targets: first
                .targets
                .iter()
                .map(|&point| second.targets[usize::from(point)])
                .collect(),
            tally,
        }
    }

    fn inverse(&self, element: &Tallied) -> Tallied {
        let mut targets = vec![0; element.targets.len()];
        element
            .targets
            .iter()
            .enumerate()
            .for_each(|(from, &to)| targets[usize::from(to)] = from as u16);
        Tallied { targets, tally: scaled(&element.tally, self.modulus - 1, self.modulus) }
    }
}
