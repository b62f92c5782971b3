//! Chooses a puzzle's readings.
//!
//! A move permutes them and adds constants. Over the arrangements that obey the rules of
//! orientation they are uniform and independent, which makes counting exact.

use std::sync::Arc;

use itertools::Itertools;
use num_integer::Integer;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::{Kind, Transformation};

use super::action::AffineMap;
use super::character::Character;
use super::modular::{WorkLimit, divide, part, primes};
use super::numbering::Numbering;
use super::orientation::Orientation;
use super::reading::{Distinct, Reading, Source, parity};
use super::scene::Scene;
use super::span::Span;

/// All readings, and what the moves and then the exchanges of colors do to them.
pub(super) struct Readings {
    pub list: Vec<Reading>,
    pub steps: Vec<AffineMap>,
    pub orientations: Vec<Arc<Orientation>>,
}

impl Readings {
    /// All but the characters, which cost more to find.
    pub(super) fn new(scene: &Scene) -> Self {
        let steps = vec![AffineMap::default(); scene.generators.len() + scene.exchanges.len()];
        let mut all = Self { list: Vec::new(), steps, orientations: Vec::new() };
        for number in 0..scene.components.len() {
            all.add_parity(scene, number);
            all.add_place(scene, number);
            all.add_twists(scene, number);
        }
        all
    }

    /// Adds a reading to which the steps add `amounts`.
    fn add(&mut self, reading: Reading, amounts: impl IntoIterator<Item = u64>) {
        let number = self.list.len();
        for (step, amount) in self.steps.iter_mut().zip(amounts) {
            let amount = amount % reading.modulus;
            step.shifts.extend((amount != 0).then_some((number, amount)));
        }
        self.steps.iter_mut().for_each(|step| step.targets.push(number));
        self.list.push(reading);
    }

    fn add_parity(&mut self, scene: &Scene, number: usize) {
        let component = &scene.components[number];
        let Some(pieces) = Distinct::new(scene, component) else { return };
        let moved = scene.generators.iter().map(|each| parity(Scene::permutation(component, each)));
        let swaps = |pairs: &Vec<(Kind, Kind)>| {
            pairs.iter().filter(|pair| pieces.home(pair.0).is_some()).count() as u64
        };
        let amounts = moved.chain(scene.exchanges.iter().map(swaps)).collect_vec();
        self.add(
            Reading { modulus: 2, component: number, source: Source::Parity(pieces) },
            amounts,
        );
    }

    /// Follows the rarest kind, where the moves turn the slots, or blocks of them, like a wheel.
    fn add_place(&mut self, scene: &Scene, number: usize) {
        let component = &scene.components[number];
        let size = component.slots.len() as u64;
        let kinds =
            component.slots.iter().map(|&slot| scene.kind(slot)).lean_sorted().dedup_with_count();
        let usable =
            |count: u64| primes(size).into_iter().filter(move |p| !count.is_multiple_of(*p));
        let most =
            |count: usize| usable(count as u64).map(|prime| part(size, prime)).product::<u64>();
        let kinds = kinds.filter(|&(_, kind)| !scene.is_exchanged(kind));
        let rarest = kinds.min_by_key(|&(count, _)| (size / most(count), count));
        // With two slots, the place is the parity.
        let Some((count, kind)) = rarest.filter(|_| size > 2) else { return };
        let Numbering { modulus, numbers, amounts } =
            Numbering::of_places(component, scene.generators, most(count));
        if modulus > 1 {
            // The sign is chosen so that a move's amount is added, and the origin so that solved is
            // 0.
            let numbered = || component.slots.iter().copied().zip(numbers.iter().copied());
            let solved: u64 = numbered().filter(|e| scene.kind(e.0) == kind).map(|e| e.1).sum();
            let origin = divide(solved % modulus, count as u64, modulus).expect("count is a unit");
            let numbers =
                numbered().map(|(slot, n)| (slot, (origin + modulus - n) % modulus)).collect();
            let reading =
                Reading { modulus, component: number, source: Source::Place { kind, numbers } };
            self.add(reading, amounts.iter().map(|amount| amount * count as u64));
        }
    }

    /// Reads what the component's rule of orientation, if it has one, leaves free.
    fn add_twists(&mut self, scene: &Scene, number: usize) {
        let component = &scene.components[number];
        let shown = component.slots.iter().map(|&slot| scene.shown_twists(scene.kind(slot)));
        let twists = u64::from(shown.fold(0, |all, each| all.gcd(&each)));
        let Some(rule) = Orientation::find(scene, component).map(Arc::new) else {
            return self.add_slots(scene, number, 1, twists);
        };
        let unit = rule.modulus();
        let ruled: u64 = primes(unit).into_iter().map(|prime| part(twists, prime)).product();
        self.add_slots(scene, number, 1, twists / ruled);
        if rule.visible_shifts() > 1 {
            let source = Source::Shared(Arc::clone(&rule));
            let reading = Reading { modulus: rule.visible_shifts(), component: number, source };
            self.add(reading, rule.numbering.amounts.iter().map(|amount| amount / rule.stride));
        } else if rule.stride == unit && ruled > unit && ruled.is_multiple_of(unit) {
            if rule.has_offsets() {
                let gain = |each: &Transformation| {
                    component
                        .slots
                        .iter()
                        .map(|&slot| u64::from(each.arrival(slot).twist))
                        .sum::<u64>()
                };
                let source = Source::Twist { slots: component.slots.clone(), unit };
                let reading = Reading { modulus: ruled / unit, component: number, source };
                self.add(reading, scene.generators.iter().map(|each| gain(each) / unit));
            } else {
                self.add_slots(scene, number, unit, ruled / unit);
            }
        }
        self.orientations.push(rule);
    }

    fn add_slots(&mut self, scene: &Scene, number: usize, unit: u64, modulus: u64) {
        if modulus == 1 {
            return;
        }
        let (component, first) = (&scene.components[number], self.list.len());
        for &slot in &component.slots {
            let source = Source::Twist { slots: vec![slot], unit };
            let gains =
                scene.generators.iter().map(|each| u64::from(each.arrival(slot).twist) / unit);
            self.add(Reading { modulus, component: number, source }, gains);
        }
        for (step, each) in self.steps.iter_mut().zip(scene.generators) {
            step.targets.truncate(first);
            step.targets.extend(Scene::permutation(component, each).iter().map(|to| first + to));
        }
    }

    /// Adds the characters that parities and places do not give, and tells whether there are any.
    pub(super) fn add_classes(&mut self, scene: &Scene, budget: &mut WorkLimit) -> bool {
        let before = self.list.len();
        // On up to three slots, the parity and the place are all the characters.
        for (number, component) in
            scene.components.iter().enumerate().filter(|it| it.1.slots.len() > 3)
        {
            if budget.spend(4 * scene.generators.len() * scene.puzzle.twists.len()).is_none() {
                break;
            }
            let exchanged =
                component.slots.iter().any(|&slot| scene.is_exchanged(scene.kind(slot)));
            let Some(pieces) = Distinct::new(scene, component).filter(|_| !exchanged) else {
                continue;
            };
            let all = scene.generators.iter().map(|each| Scene::permutation(component, each));
            let (acting, moves): (Vec<usize>, Vec<_>) =
                all.enumerate().filter(|(_, targets)| !targets.is_sorted()).unzip();
            let cycles = acting.iter().flat_map(|&each| scene.generators[each].cycles());
            let inside =
                cycles.filter(|cycle| component.slots.binary_search(&cycle[0].slot).is_ok());
            let lengths =
                inside.map(|cycle| cycle.len() as u64).lean_sorted().dedup().collect_vec();
            for prime in lengths.iter().flat_map(|&length| primes(length)).lean_sorted().dedup() {
                let modulus = lengths.iter().fold(1, |most, &length| part(length, prime).max(most));
                let known = self.characters(number, &acting, prime, modulus);
                for character in Character::all(&moves, prime, known, budget) {
                    let mut amounts = vec![0; scene.generators.len()];
                    acting
                        .iter()
                        .zip(&character.amounts)
                        .for_each(|(&each, &by)| amounts[each] = by);
                    let (modulus, source) =
                        (character.modulus, Source::Class(pieces.clone(), character));
                    self.add(Reading { modulus, component: number, source }, amounts);
                }
            }
        }
        self.list.len() > before
    }

    /// What a step adds to a reading.
    pub(super) fn amount(&self, step: usize, reading: usize) -> u64 {
        let shifts = &self.steps[step].shifts;
        shifts.binary_search_by_key(&reading, |shift| shift.0).map_or(0, |found| shifts[found].1)
    }

    /// What the `acting` moves add to a component's parity and place, scaled up to `modulus`.
    fn characters(&self, component: usize, acting: &[usize], prime: u64, modulus: u64) -> Span {
        let rows = self.list.iter().enumerate().filter(|(_, reading)| {
            reading.component == component
                && matches!(reading.source, Source::Parity(_) | Source::Place { .. })
        });
        let rows = rows.map(|(number, reading)| {
            let scale = modulus / part(reading.modulus, prime);
            acting
                .iter()
                .map(|&step| (self.amount(step, number) * scale % modulus) as u32)
                .collect()
        });
        Span::of(modulus, acting.len(), rows)
    }
}
