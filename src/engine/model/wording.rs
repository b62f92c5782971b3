//! Numbers, lists, sizes and times, as people say them.

use itertools::Itertools;
use num_bigint::BigUint;

/// `a, b and c`.
pub fn list(names: &[String]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
}

/// `1 piece` or `1,000 pieces`.
pub fn counted(number: impl Into<BigUint>, noun: &str) -> String {
    let number = grouped(&number.into());
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// With a comma between each three digits.
pub fn grouped(number: &BigUint) -> String {
    let digits = number.to_string().chars().collect_vec();
    digits.rchunks(3).rev().map(String::from_iter).join(",")
}

/// Such as `1.5 GiB`.
pub fn bytes(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = (bytes.max(1.0).log(1024.0) as usize).min(units.len() - 1);
    scaled(bytes / 1024f64.powi(power as i32), units[power])
}

/// Such as `40 ms` or `2.5 hours`.
pub fn duration(seconds: f64) -> String {
    let units = [
        (31_557_600.0, "years"),
        (86_400.0, "days"),
        (3600.0, "hours"),
        (60.0, "minutes"),
        (0.5, "s"),
    ];
    match units.into_iter().find(|&(length, _)| seconds >= 2.0 * length) {
        Some((length, unit)) => scaled(seconds / f64::max(length, 1.0), unit),
        None => scaled(seconds * 1000.0, "ms"),
    }
}

fn scaled(amount: f64, unit: &str) -> String {
    match amount {
        ..9.95 => format!("{amount:.1} {unit}"),
        ..1e6 => format!("{amount:.0} {unit}"),
        _ => format!("{amount:.0e} {unit}"),
    }
}
