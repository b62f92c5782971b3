//! The count as a person derives it: a factor for each set of pieces, with its reason.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{One, Pow};
use puzzengine_group::laws::{Names, Ratio, Verdict};
use puzzengine_group::{Action, GoalOrbit, Portion};
use puzzengine_model::wording::{counted, grouped, list};
use puzzengine_model::{Puzzle, Slot};
use puzzengine_search::count::Count;
use serde::Serialize;

use super::count::fraction;
use super::parts::{Part, unbroken};

/// A row names up to so many sets of pieces.
const MAX_NAMED: usize = 6;

/// Its factors multiply to the positions.
pub(super) struct Derivation {
    pub factors: Vec<Factor>,
    /// The product, if the group had to say what each set can do since the laws do not.
    pub formula: Option<String>,
}

/// The same factor for each of `subjects`.
#[derive(Serialize)]
pub(super) struct Factor {
    subjects: Vec<String>,
    /// For one subject, such as `4! · 3^4`. A divisor starts with `1/`.
    factor: String,
    /// For all of them together.
    #[serde(serialize_with = "as_text")]
    value: Ratio,
    reason: String,
}

fn as_text<S: serde::Serializer>(value: &Ratio, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(value)
}

impl Derivation {
    /// `None` if a search has counted the positions, or nothing that shows ever moves.
    pub(super) fn new(puzzle: &Puzzle, count: &Count) -> Option<Self> {
        let positions = count.positions().filter(|_| !count.is_searched())?;
        let loops = count
            .shaped()
            .map(|it| (it.of_family(puzzle, 0), it.shapes.families()[0].shapes.len()));
        let (group, goal_orbits, generators) = match loops {
            Some((loops, _)) => (&loops.group, &loops.goal_orbits, loops.generators()),
            None => (&count.group, &count.goal_orbits, puzzle.generators()),
        };
        let GoalOrbit { coloring, positions: reached, .. } = goal_orbits.first()?;
        let free = group.free_portions(coloring, |slot| puzzle.orbit_of(slot).slot_range.start);
        let touched = group.structure().into_iter().flat_map(|it| it.slots).collect_vec();
        let names = &Names::new(puzzle, touched.iter());
        let of_all = |portions: &[Portion]| {
            merged(portions.iter().map(|it| of_portion(it, portions, names)))
        };
        let product = |factors: &[Factor]| factors.iter().map(|it| &it.value).product::<Ratio>();

        let laws = count.laws().iter().filter_map(|law| law.factor.clone()).collect_vec();
        let by_laws = count.laws.verdict == Verdict::Complete && goal_orbits.len() == 1;
        let tied = (!by_laws).then(|| group.tie(free.clone(), coloring, &generators)).flatten();
        let mut factors = of_all(tied.as_ref().unwrap_or(&free));
        let single = |subject: &str, value: Ratio, reason: String| {
            let factor = fraction(&value);
            (!value.is_one()).then(|| Factor {
                subjects: vec![subject.into()],
                factor,
                value,
                reason,
            })
        };
        if tied.is_none() {
            let reason = match laws.len() {
                1 => "the law below allows only this share".into(),
                all => format!("the {all} laws below allow only this share"),
            };
            factors.extend(single("laws", laws.iter().product::<Ratio>().recip(), reason));
        }
        let (subject, reason) = match by_laws || tied.is_some() {
            true => (
                "colors",
                "positions that differ only by an exchange of interchangeable colors are one",
            ),
            false => ("the rest", "the group allows only this share of what is left"),
        };
        factors.extend(single(
            subject,
            Ratio::from(reached.clone()) / product(&factors),
            reason.into(),
        ));
        if let Some((_, shapes)) = loops {
            let reason = "each shape has as many positions as the solved one".into();
            factors.extend(single("shapes", BigUint::from(shapes).into(), reason));
        }
        let (subject, reason) =
            match puzzle.solved_set.any_rotation && puzzle.solved_set.listed.is_empty() {
                true => ("grips", "some rotations lead to positions that no moves do"),
                false => (
                    "other sets",
                    "other solved positions, which no move leads to, have positions of their own",
                ),
            };
        factors.extend(single(
            subject,
            Ratio::from(positions.clone()) / product(&factors),
            reason.into(),
        ));
        let formula = tied.map(|_| formula(&factors));
        (!factors.is_empty()).then_some(Self { factors, formula })
    }

    pub(super) fn table(&self) -> Part {
        let row = |Factor { subjects, factor, reason, .. }: &Factor| {
            let named = match &subjects[..] {
                [first, .., last] if subjects.len() > MAX_NAMED => format!("{first} to {last}"),
                all => list(&all.iter().map(|it| unbroken(it)).collect_vec()),
            };
            let reason = match subjects.len() {
                1 => format!("{named}: {reason}"),
                _ => format!("{named}, each: {reason}"),
            };
            vec![unbroken(&power(factor, subjects.len())), reason]
        };
        Part::Table(&["Factor", "Reason"], self.factors.iter().map(row).collect())
    }
}

/// Neighbours that differ only in their subjects as one.
fn merged(factors: impl Iterator<Item = Factor>) -> Vec<Factor> {
    let mut joined: Vec<Factor> = Vec::new();
    for next in factors {
        match joined
            .last_mut()
            .filter(|it| (&it.factor, &it.reason) == (&next.factor, &next.reason))
        {
            Some(last) => {
                last.subjects.extend(next.subjects);
                last.value *= next.value;
            }
            None => joined.push(next),
        }
    }
    joined
}

/// Such as `4! · (4 · 3)^3`.
fn formula(factors: &[Factor]) -> String {
    let shown = factors.iter().filter(|it| !it.value.is_one());
    let times = shown.clone().map(|it| (&it.factor, it.subjects.len())).into_grouping_map().sum();
    let powers = shown.map(|it| &it.factor).unique().map(|factor| power(factor, times[factor]));
    Some(powers.format(" · ").to_string().replace(" · 1/", " / ").replace(',', ""))
        .filter(|text| !text.is_empty())
        .unwrap_or("1".into())
}

fn power(factor: &str, times: usize) -> String {
    match times {
        _ if times == 1 || factor == "1" => factor.into(),
        _ if factor.contains([' ', '/', '^']) => format!("({factor})^{times}"),
        _ => format!("{factor}^{times}"),
    }
}

fn of_portion(portion: &Portion, all: &[Portion], names: &Names) -> Factor {
    let sets = all.iter().map(|it| &it.slots[..]).collect_vec();
    let (placing, twisting) = (placing(portion, &sets, names), twisting(portion));
    let (factors, reasons): (Vec<_>, Vec<_>) = placing.into_iter().chain(twisting).unzip();
    let factors = factors.into_iter().filter(|it| it != "1").join(" · ");
    Factor {
        subjects: vec![names.of(&portion.slots)],
        factor: if factors.is_empty() { "1".into() } else { factors },
        value: (&portion.placings[2] * &portion.twistings[1]).into(),
        reason: reasons.join("; "),
    }
}

/// The factor for where the pieces lie, and its reason.
fn placing(portion: &Portion, sets: &[&[Slot]], names: &Names) -> Option<(String, String)> {
    let Portion { placings: [free, alone, left], alike, slots, .. } = portion;
    let structure = portion.structure.as_ref().filter(|_| !free.is_one())?;
    let sizes = alike.iter().filter(|&&it| it > 1).sorted().rev().dedup_with_count();
    let below = sizes.map(|(times, size)| power(&format!("{size}!"), times)).collect_vec();
    let orders = match &below[..] {
        [] => format!("{}!", slots.len()),
        [only] => format!("{}!/{only}", slots.len()),
        _ => format!("{}!/({})", slots.len(), below.join(" · ")),
    };
    let factor = match left {
        _ if left == free => orders,
        _ if left * 2u32 == *free && *left > 6u32.into() => format!("{orders}/2"),
        _ => grouped(left),
    };

    let (pieces, of_all) = (
        counted(slots.len(), "piece"),
        format!("{} of the {} orders", grouped(alone), grouped(free)),
    );
    let by_moves = match (&structure.action, structure.blocks.first(), structure.name()) {
        _ if alone == free && below.is_empty() => format!("{pieces} in any order"),
        _ if alone == free => {
            format!("{pieces} in any order, and exchanging alike ones changes nothing")
        }
        (Action::Alternating, ..) => format!("{pieces} in any even order"),
        (Action::Cyclic, ..) => format!("the ring only turns, which gives {of_all}"),
        (Action::Dihedral, ..) => format!("the ring only turns and reflects, which gives {of_all}"),
        (_, Some(block), _) => {
            format!("the pieces stay together in blocks of {}, and reach {of_all}", block.len())
        }
        (_, _, Some(name)) => format!("the moves act as {name}, and reach {of_all}"),
        _ => format!("the moves reach {of_all}"),
    };
    let earlier =
        portion.tied_to.map_or("the earlier pieces".into(), |nth| unbroken(&names.of(sets[nth])));
    let is_leader = |nth: usize| portion.leader == Some(sets[nth][0]);
    let reason = match left {
        _ if left == alone => by_moves,
        _ if left.is_one() && portion.tied_to.is_some_and(is_leader) => {
            format!("they move in lockstep with {earlier}")
        }
        _ if left.is_one() => format!("their places follow from {earlier}"),
        _ if left * 2u32 == *alone => {
            format!("{by_moves}, but only half of those go with each choice for {earlier}")
        }
        _ => format!(
            "{by_moves}, but only {} of those go with each choice for {earlier}",
            grouped(left)
        ),
    };
    Some((factor, reason))
}

/// The factor for how the pieces are twisted, and its reason.
fn twisting(portion: &Portion) -> Option<(String, String)> {
    let Portion { twistings: [free, left], shown, .. } = portion;
    let (&first, count) = (shown.first()?, shown.len());
    let is_even = shown.iter().all_equal() && count == portion.slots.len();
    let exponent =
        (0..=count).find(|&it| shown.iter().all_equal() && BigUint::from(first).pow(it) == *left);
    let factor = match exponent {
        Some(exponent @ 1..) => power(&first.to_string(), exponent),
        _ if left == free => {
            let sizes = shown.iter().sorted().dedup_with_count();
            sizes.map(|(times, twists)| power(&twists.to_string(), times)).join(" · ")
        }
        _ => grouped(left),
    };
    let reason = match exponent {
        _ if left == free && count == 1 => format!("any of {first} twists"),
        _ if left == free && is_even => format!("every piece has any of {first} twists"),
        _ if left == free => "any twists that show".into(),
        Some(0) if portion.never_twists => "they are never twisted".into(),
        Some(0) => "their twists follow from what is chosen so far".into(),
        Some(1) if portion.twists_as_one => format!("they all share one of {first} twists"),
        Some(exponent) if exponent + 1 == count && is_even && portion.keeps_twist_sum => {
            format!("their twists add up to 0 (mod {first}), so the last follows from the others")
        }
        _ => format!(
            "{} of the {} ways to twist them go with what is chosen so far",
            grouped(left),
            grouped(free)
        ),
    };
    Some((factor, reason))
}
