//! Smaller radii for disks that are refused. Each is tried before it is advised.

use itertools::Itertools;
use puzzengine_group::check_size;
use puzzengine_model::circles::{Circle, Disk, Mechanism, Refusal};

/// More different radii than this are given only as a percentage.
const MAX_LISTED: usize = 4;

/// Advice on the radii of `disks`, which were refused for `refusal`.
pub(super) fn smaller_radii(disks: &[Disk], refusal: Refusal) -> String {
    // What works need not be all below some size, but `good` is always a size that was seen to
    // work.
    let (mut good, mut bad, mut pieces) = (0, 100, 0);
    // Cuts that nearly meet are mostly parted by the least change.
    let mut percent = if refusal == Refusal::TooFine { 99 } else { 50 };
    while good + 1 < bad {
        match pieces_at(disks, percent) {
            Some(count) => (good, pieces) = (percent, count),
            None => bad = percent,
        }
        percent = (good + bad) / 2;
    }
    if good == 0 {
        return "make the disks much smaller, or move them apart".into();
    }
    let radii = disks.iter().map(|disk| (disk.rim.radius, written(scaled(disk.rim.radius, good))));
    let radii = radii.unique_by(|(radius, _)| radius.to_bits()).collect_vec();
    let listed = match radii[..] {
        [(_, new)] => format!(" (`radius {new}`)"),
        _ if radii.len() > MAX_LISTED => String::new(),
        _ => {
            let mut pairs =
                radii.iter().map(|&(old, new)| format!("`radius {new}` for {}", rounded(old, 12)));
            format!(" ({})", pairs.join(", "))
        }
    };
    format!("the disks make {pieces} pieces if the radii are {good}% of what they are{listed}")
}

/// The number of pieces, if the disks make a puzzle that can be counted at this size, whether the
/// radii are worked out exactly or copied from the advice.
fn pieces_at(disks: &[Disk], percent: u32) -> Option<usize> {
    let cut = |radius: &dyn Fn(f64) -> f64| {
        let rim = |rim: Circle| Circle { radius: radius(scaled(rim.radius, percent)), ..rim };
        let disks = disks.iter().map(|&disk| Disk { rim: rim(disk.rim), ..disk }).collect_vec();
        let Mechanism { slots, turns, .. } = Mechanism::cut(&disks).ok()?;
        check_size(turns[0].twists(), &turns).ok().map(|()| slots.len())
    };
    let mut radii = disks.iter().map(|disk| scaled(disk.rim.radius, percent));
    let is_exact = radii.all(|radius| (written(radius) / radius - 1.0).abs() < 1e-14);
    cut(&written).filter(|&pieces| is_exact || cut(&|radius| radius) == Some(pieces))
}

fn scaled(radius: f64, percent: u32) -> f64 {
    radius * f64::from(percent) / 100.0
}

/// As the advice gives it.
fn written(radius: f64) -> f64 {
    rounded(radius, 8)
}

fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().expect("a float reads back")
}
