//! Arithmetic modulo a number below 2^32, and the bound on work.

use num_integer::Integer;

/// The steps that a derivation may still take. Counting steps, and not time, keeps results the
/// same on every machine.
pub(super) struct WorkLimit(pub u64);

impl WorkLimit {
    /// Takes `steps`, or gives `None` if there are not that many.
    pub(super) fn spend(&mut self, steps: usize) -> Option<()> {
        puzzengine_model::control::unwind_if_aborted();
        self.0 = self.0.checked_sub(steps as u64)?;
        Some(())
    }
}

/// Each prime that divides `number`, in ascending order.
pub(super) fn primes(mut number: u64) -> Vec<u64> {
    let mut found = Vec::new();
    let mut prime = 2;
    while prime * prime <= number {
        if number.is_multiple_of(prime) {
            found.push(prime);
            number /= part(number, prime);
        }
        prime += 1;
    }
    found.extend((number > 1).then_some(number));
    found
}

/// The largest power of `prime` that divides `number`.
pub(super) fn part(number: u64, prime: u64) -> u64 {
    let mut power = 1;
    while (number / power).is_multiple_of(prime) {
        power *= prime;
    }
    power
}

/// The least `x` with `factor * x = product`, if there is one.
pub(super) fn divide(product: u64, factor: u64, modulus: u64) -> Option<u64> {
    let bezout = i128::from(factor).extended_gcd(&i128::from(modulus));
    let (quotient, left) = i128::from(product).div_rem(&bezout.gcd);
    (left == 0).then(|| (quotient * bezout.x).rem_euclid(i128::from(modulus) / bezout.gcd) as u64)
}

/// The unit that turns a non-zero `value` into a power of the prime, modulo a power of that prime.
pub(super) fn normalizer(value: u64, modulus: u64) -> u64 {
    divide(1, value / value.gcd(&modulus), modulus).expect("the prime is divided out")
}

/// The number that has both residues, each given with its modulus. The moduli are coprime.
pub(super) fn combine((first, low): (u64, u64), (second, high): (u64, u64)) -> u64 {
    let gap = (second + high - first % high) % high;
    first + low * divide(gap, low, high).expect("the moduli are coprime")
}

/// The binomial coefficient, for `chosen` up to 3.
pub(super) fn choose(from: u64, chosen: usize, modulus: u64) -> u64 {
    if chosen == 1 {
        return from % modulus;
    }
    let step = |done: u128, nth: u128| done * u128::from(from).saturating_sub(nth) / (nth + 1);
    ((0..chosen as u128).fold(1, step) % u128::from(modulus)) as u64
}

/// Adds `factor` times `source` to `target`.
pub(super) fn add_multiple(target: &mut [u32], source: &[u32], factor: u64, modulus: u64) {
    let pairs = target.iter_mut().zip(source);
    if modulus < 1 << 15 {
        // Barrett's reduction has no division, so this loop is vectorised.
        let (factor, reciprocal, modulus) = (factor as u32, (1 << 32) / modulus, modulus as u32);
        for (to, &from) in pairs {
            let sum = to.wrapping_add(from.wrapping_mul(factor));
            let quotient = (u64::from(sum).wrapping_mul(reciprocal) >> 32) as u32;
            let left = sum.wrapping_sub(quotient.wrapping_mul(modulus));
            *to = left.min(left.wrapping_sub(modulus));
        }
    } else {
        for (to, &from) in pairs {
            *to = ((u64::from(*to) + u64::from(from) * factor) % modulus) as u32;
        }
    }
}

/// `factor` times `vector`.
pub(super) fn scaled(vector: &[u32], factor: u64, modulus: u64) -> Vec<u32> {
    let mut result = vec![0; vector.len()];
    add_multiple(&mut result, vector, factor % modulus, modulus);
    result
}

/// The least number of times that `vector` adds up to zero.
pub(super) fn order(vector: &[u32], modulus: u64) -> u64 {
    modulus / vector.iter().fold(modulus, |common, &entry| common.gcd(&u64::from(entry)))
}
