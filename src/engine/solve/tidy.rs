//! Sequences without waste: nothing in them cancels or merges, and terms that commute come in one
//! order.

use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_model::{MoveId, Power, Sequence, Term, Transformation};
use rustc_hash::FxHashMap;

use crate::SolveError;

/// Each pair of terms is looked at.
const MAX_TERMS: usize = 2000;

/// How each two of a metric's terms go together.
pub(crate) struct Tidy {
    terms: usize,
    pairs: Vec<Pair>,
}

#[derive(Clone, Copy)]
struct Pair {
    commutes: bool,
    product: Product,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Product {
    Nothing,
    /// A term that costs no more than the two.
    Term(u32),
    Other,
}

impl Tidy {
    pub(crate) fn new(terms: &[Term]) -> Result<Self, SolveError> {
        if terms.len() > MAX_TERMS {
            return Err(SolveError::TooManyToList(MAX_TERMS));
        }
        let mut by_effect = FxHashMap::default();
        for (number, term) in terms.iter().enumerate() {
            by_effect.entry(&term.transformation).or_insert_with(Vec::new).push(number);
        }
        let pair = |(first, second): (&Term, &Term)| {
            let both = first.transformation.then(&second.transformation);
            let same = by_effect.get(&both).into_iter().flatten();
            let product = match same.copied().find(|&it| terms[it].cost <= first.cost + second.cost)
            {
                _ if both.is_identity() => Product::Nothing,
                Some(term) => Product::Term(term as u32),
                None => Product::Other,
            };
            Pair { commutes: first.transformation.commutes_with(&second.transformation), product }
        };
        Ok(Self {
            terms: terms.len(),
            pairs: terms.iter().cartesian_product(terms).map(pair).collect(),
        })
    }

    fn pair(&self, first: usize, second: usize) -> Pair {
        self.pairs[first * self.terms + second]
    }

    pub(crate) fn commute(&self, first: usize, second: usize) -> bool {
        self.pair(first, second).commutes
    }

    /// Whether `second` may come straight after `first`, where no rule blocks a term.
    pub(crate) fn may_follow(&self, first: usize, second: usize) -> bool {
        self.allows(&[first, second], &|_| true)
    }

    /// Whether the last term of `path` is in its place. A tidier way to write the path counts only
    /// if it `is_possible`.
    pub(crate) fn allows(&self, path: &[usize], is_possible: &dyn Fn(&[usize]) -> bool) -> bool {
        let Some((&last, before)) = path.split_last() else { return true };
        for (place, &earlier) in before.iter().enumerate().rev() {
            let Pair { commutes, product } = self.pair(earlier, last);
            let with = |terms: &[usize]| {
                is_possible(&[&before[..place], terms, &before[place + 1..]].concat())
            };
            let is_waste = match product {
                Product::Nothing => with(&[]),
                Product::Term(term) => with(&[term as usize]),
                Product::Other => false,
            };
            if is_waste || (commutes && earlier > last && with(&[last, earlier])) {
                return false;
            } else if !commutes {
                break;
            }
        }
        true
    }

    /// Whether every term of `path` is.
    pub(crate) fn accepts(&self, path: &[usize], is_possible: &dyn Fn(&[usize]) -> bool) -> bool {
        (2..=path.len()).all(|end| self.allows(&path[..end], is_possible))
    }
}

/// `word`, with the powers of one motion made one wherever all between them `may_pass` it, and each
/// amount as near to 0 as its order allows.
pub fn merged<'a>(
    word: &Sequence,
    effect: impl Fn(MoveId) -> &'a Transformation,
    may_pass: impl Fn(&Transformation, &Transformation) -> bool,
) -> Sequence {
    let (mut orders, mut passing) = (FxHashMap::default(), FxHashMap::default());
    let mut kept: Vec<Power> = Vec::new();
    for &Power { of, amount } in &word.powers {
        let mut stops = |other: &Power| {
            let passes = || may_pass(effect(of), effect(other.of));
            other.of == of || !*passing.entry((of, other.of)).or_insert_with(passes)
        };
        let partner = kept.iter().rposition(&mut stops).filter(|&it| kept[it].of == of);
        let order = *orders.entry(of).or_insert_with(|| effect(of).order().to_i64());
        let sum = i128::from(amount) + partner.map_or(0, |it| i128::from(kept[it].amount));
        let least = |order: i128| match sum.rem_euclid(order) {
            // A half turn keeps the sign that it was written with.
            _ if partner.is_none() && 2 * sum.abs() <= order => sum,
            rest if 2 * rest > order => rest - order,
            rest => rest,
        };
        match (partner, i64::try_from(order.map_or(sum, |it| least(it.into())))) {
            (Some(place), Ok(0)) => _ = kept.remove(place),
            (Some(place), Ok(amount)) => kept[place].amount = amount,
            (None, Ok(0)) => {}
            (_, least) => kept.push(Power { of, amount: least.unwrap_or(amount) }),
        }
    }
    Sequence { powers: kept }
}
