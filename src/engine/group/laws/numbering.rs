//! Numbers for the slots of a component that a move changes by the same amount for every piece.

use itertools::Itertools;
use puzzengine_model::{Component, Transformation};

use super::modular::{add_multiple, combine, order, part, primes};
use super::scene::Scene;
use super::span::Span;

/// The most moves without a fixed slot that a component may have, as each is an unknown.
const MAX_UNKNOWNS: usize = 64;

/// A number for each slot of a component, and an amount for each move.
#[derive(Clone, Debug)]
pub(super) struct Numbering {
    pub modulus: u64,
    pub numbers: Vec<u64>,
    pub amounts: Vec<u64>,
}

impl Numbering {
    /// Under each move, every piece's twist minus its slot's number gains the move's amount. The
    /// modulus is the largest divisor of `twists` for which that can be, and the amounts are all
    /// zero if they can be.
    pub(super) fn of_twists(component: &Component, moves: &[Transformation], twists: u64) -> Self {
        Self::for_each_prime(component, moves, twists, |equations| {
            equations.solutions.row(0).filter(|row| row[0] == 1).cloned()
        })
    }

    /// Under each move, the number of every piece's slot loses the move's amount. The modulus is
    /// the largest divisor of `most` whose every residue can be a number.
    pub(super) fn of_places(component: &Component, moves: &[Transformation], most: u64) -> Self {
        Self::for_each_prime(component, moves, most, |equations| {
            let modulus = equations.solutions.modulus();
            equations
                .solutions
                .rows()
                .find(|row| row[0] == 0 && order(row, modulus) == modulus)
                .cloned()
        })
    }

    fn for_each_prime(
        component: &Component,
        moves: &[Transformation],
        most: u64,
        choose: impl Fn(&Equations) -> Option<Vec<u32>>,
    ) -> Self {
        let (numbers, amounts) = (vec![0; component.slots.len()], vec![0; moves.len()]);
        let mut all = Self { modulus: 1, numbers, amounts };
        for prime in primes(most) {
            let powers =
                std::iter::successors(Some(part(most, prime)), |power| Some(power / prime));
            let found = powers.take_while(|&power| power > 1).find_map(|power| {
                let equations = Equations::new(component, moves, power)?;
                Some((choose(&equations)?, equations, power))
            });
            let Some((solution, equations, power)) = found else { continue };
            let forms = equations.numbers.iter().chain(&equations.amounts);
            for (known, form) in all.numbers.iter_mut().chain(&mut all.amounts).zip(forms) {
                let terms = form.iter().zip(&solution).map(|(&a, &b)| u64::from(a) * u64::from(b));
                let value = terms.fold(0, |sum, term| (sum + term) % power);
                *known = combine((*known, all.modulus), (value, power));
            }
            all.modulus *= power;
        }
        all
    }
}

/// The equations `number(to) = number(from) + weight * twist - amount`. The first unknown is the
/// weight. The others are the amounts of the moves that fix no slot, since a fixed slot gives a
/// move's amount away.
struct Equations {
    numbers: Vec<Vec<u32>>,
    amounts: Vec<Vec<u32>>,
    solutions: Span,
}

impl Equations {
    fn new(component: &Component, moves: &[Transformation], modulus: u64) -> Option<Self> {
        let fixed = |each: &Transformation| {
            component.slots.iter().copied().find(|&slot| each.arrival(slot).slot == slot)
        };
        let width = 1 + moves.iter().filter(|each| fixed(each).is_none()).count();
        (width <= MAX_UNKNOWNS).then_some(())?;
        let form = |unknown: usize, factor: u32| {
            let mut form = vec![0; width];
            form[unknown] = (u64::from(factor) % modulus) as u32;
            form
        };
        let mut unknown = 0;
        let amount = |each: &Transformation| match fixed(each) {
            Some(slot) => form(0, each.arrival(slot).twist),
            None => {
                unknown += 1;
                form(unknown, 1)
            }
        };
        let amounts = moves.iter().map(amount).collect_vec();
        let targets = moves.iter().map(|each| Scene::permutation(component, each)).collect_vec();
        let mut numbers = vec![Vec::new(); component.slots.len()];
        numbers[0] = form(0, 0);
        let mut equations = Span::new(modulus, width);
        let mut open = vec![0];
        while let Some(from) = open.pop() {
            for ((each, amount), targets) in moves.iter().zip(&amounts).zip(&targets) {
                let mut number = form(0, each.arrival(component.slots[from]).twist);
                add_multiple(&mut number, &numbers[from], 1, modulus);
                add_multiple(&mut number, amount, modulus - 1, modulus);
                let to = targets[from];
                if numbers[to].is_empty() {
                    numbers[to] = number;
                    open.push(to);
                } else {
                    add_multiple(&mut number, &numbers[to], modulus - 1, modulus);
                    equations.insert(number);
                }
            }
        }
        Some(Self { numbers, amounts, solutions: equations.null_space() })
    }
}
