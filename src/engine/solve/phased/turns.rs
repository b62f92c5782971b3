//! What the phases search with: every power of each generator.

use itertools::Itertools;
use num_traits::ToPrimitive;
use puzzengine_model::{MoveId, Power, Transformation};

/// A turn's number is a byte.
pub(super) const MAX_TURNS: usize = 255;
/// Larger costs are scaled down to this, since each unit of cost is a level of a table.
const MAX_COST: usize = 10;

/// A subgroup that powers of the generators make. For each generator it has the least exponent
/// that is left, which divides its order, and is that order if none is left.
pub(super) type Exponents = Vec<usize>;

#[derive(Clone)]
pub(super) struct Turns {
    pub generators: Vec<Transformation>,
    pub orders: Vec<usize>,
    pub all: Vec<Turn>,
    /// The price that a turn's cost of 1 stands for.
    pub unit: usize,
    commute: Vec<Vec<bool>>,
}

#[derive(Clone)]
pub(super) struct Turn {
    /// Its amount is from 1 to less than the order.
    pub power: Power,
    pub effect: Transformation,
    /// From 1 to [`MAX_COST`].
    pub cost: usize,
}

impl Turns {
    /// `None` if they would be too many.
    pub(super) fn new(
        generators: &[Transformation],
        price: impl Fn(Power) -> usize,
    ) -> Option<Self> {
        let order = |it: &Transformation| it.order().to_usize().filter(|&it| it <= MAX_TURNS);
        let orders: Vec<usize> = generators.iter().map(order).collect::<Option<_>>()?;
        (orders.iter().map(|order| order - 1).sum::<usize>() <= MAX_TURNS).then_some(())?;
        let powers = orders.iter().enumerate().flat_map(|(of, &order)| {
            (1..order as i64).map(move |amount| Power { of: MoveId::new(of), amount })
        });
        let priced = powers.map(|power| (power, price(power))).collect_vec();
        let unit = priced.iter().map(|it| it.1.div_ceil(MAX_COST)).max()?.max(1);
        let turn = |(power, price): (Power, usize)| Turn {
            effect: generators[power.of.index()].power(power.amount),
            cost: price.div_ceil(unit).max(1),
            power,
        };
        let commute =
            |it: &Transformation| generators.iter().map(|b| it.commutes_with(b)).collect();
        Some(Self {
            generators: generators.into(),
            orders,
            unit,
            all: priced.into_iter().map(turn).collect(),
            commute: generators.iter().map(commute).collect(),
        })
    }

    /// The numbers of the turns of a subgroup.
    pub(super) fn within(&self, exponents: &[usize]) -> Vec<usize> {
        let is_left = |turn: &Turn| {
            (turn.power.amount as usize).is_multiple_of(exponents[turn.power.of.index()])
        };
        self.all.iter().positions(is_left).collect()
    }

    pub(super) fn generators_of(&self, exponents: &[usize]) -> Vec<Transformation> {
        let is_least =
            |turn: &&Turn| turn.power.amount as usize == exponents[turn.power.of.index()];
        self.all.iter().filter(is_least).map(|turn| turn.effect.clone()).collect()
    }

    /// The least subgroup that has each turn with one of these `effects`.
    pub(super) fn subgroup_with(&self, effects: &[Transformation]) -> Exponents {
        let mut exponents = self.orders.clone();
        for Turn { power, .. } in self.all.iter().filter(|turn| effects.contains(&turn.effect)) {
            let exponent = &mut exponents[power.of.index()];
            *exponent = num_integer::gcd(*exponent, power.amount as usize);
        }
        exponents
    }

    pub(super) fn inverse(&self, number: usize) -> usize {
        let Power { of, amount } = self.all[number].power;
        number + self.orders[of.index()] - 2 * amount as usize
    }

    /// By about which factor each further turn multiplies the sequences of a subgroup.
    pub(super) fn growth(&self, exponents: &[usize]) -> f64 {
        const LENGTH: usize = 8;
        let powers = self.orders.iter().zip(exponents).map(|(order, it)| (order / it - 1) as f64);
        let (powers, mut growth) = (powers.collect_vec(), 0.0);
        // The sequences so far, by the generator that they end in.
        let mut ending = powers.clone();
        for _ in 0..LENGTH {
            let longer = powers.iter().enumerate().map(|(next, powers)| {
                let may_precede =
                    |&(last, _): &(usize, &f64)| last < next || !self.commute[last][next];
                powers * ending.iter().enumerate().filter(may_precede).map(|it| it.1).sum::<f64>()
            });
            let longer = longer.collect_vec();
            growth = longer.iter().sum::<f64>() / ending.iter().sum::<f64>().max(1.0);
            ending = longer;
        }
        growth
    }
}
