//! The cutting against its plain twin: points, carried about by the disks.

use itertools::Itertools;

use super::{Circle, Disk, Mechanism};
use crate::Slot;
use crate::geometry::Point;

/// Two or three disks on a lattice, with radii that often make cuts touch or cross in threes.
fn random_disks(rng: &mut fastrand::Rng) -> Vec<Disk> {
    let (slant, orders) = rng.choice([(60.0, &[2, 3, 6][..]), (90.0, &[2, 4])]).unwrap();
    let special = [0.5, 1.0, 0.5f64.sqrt(), 0.75f64.sqrt(), (1.0f64 / 3.0).sqrt()];
    let turned = rng.choice([0.0, 360.0 * rng.clone().f64()]).unwrap();
    let disks = (0..rng.usize(2..=3)).map(|_| {
        let [a, b] = [0.0, slant].map(|way| Point::towards(turned + way, rng.u8(0..2).into()));
        let radius = if rng.bool() {
            rng.choice(special).unwrap()
        } else {
            f64::from(rng.u8(40..140)) / 100.0
        };
        let order = *rng.choice(orders).unwrap();
        let steps = if rng.bool() { 1 } else { order - 1 };
        Disk { rim: Circle { centre: a + b, radius }, steps, order }
    });
    disks.collect()
}

fn holds(disk: &Disk, point: Point) -> bool {
    point.distance(disk.rim.centre) < disk.rim.radius
}

#[test]
fn points_travel_with_their_pieces() {
    for seed in 0..60 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let disks = random_disks(rng);
        let mechanism = Mechanism::cut(&disks).unwrap_or_else(|why| panic!("{disks:?}: {why:?}"));
        for _ in 0..6 {
            let disk = rng.choice(&disks).unwrap().rim;
            let mut point =
                disk.centre + Point::towards(360.0 * rng.f64(), disk.radius * rng.f64());
            let mut slot = mechanism.slot_at(point).unwrap();
            let (mut degrees, mut twist) = (mechanism.slots[slot].patch.placement.degrees, 0);
            for nth in (0..40).map(|_| rng.usize(..disks.len())) {
                let (disk, arrival) = (disks[nth], mechanism.turns[nth].arrival(Slot::new(slot)));
                assert_eq!(
                    holds(&disk, point),
                    mechanism.slots[slot].disks.contains(&nth),
                    "{seed}"
                );
                if holds(&disk, point) {
                    point = point.turned_about(disk.rim.centre, disk.degrees());
                    degrees += disk.degrees();
                }
                (slot, twist) = (arrival.slot.index(), twist + arrival.twist);
            }
            let patch = &mechanism.slots[slot].patch;
            assert!(patch.outline().contains(point), "{seed}");
            let twists = mechanism.orbits[mechanism.orbit_of(slot)].twists;
            let drawn = patch.placement.degrees + 360.0 * f64::from(twist) / f64::from(twists);
            assert!(
                Point::towards(drawn, 1.0).distance(Point::towards(degrees, 1.0)) < 1e-6,
                "{seed}"
            );
        }
    }
}

/// Whether some sequence leaves one of the points in a disk, and the other outside it.
fn can_be_parted(disks: &[Disk], pair: [Point; 2]) -> bool {
    let (mut reached, mut done) = (vec![pair], 0);
    while let Some(&pair) = reached.get(done) {
        for disk in disks.iter().filter(|disk| pair.iter().any(|&point| holds(disk, point))) {
            if !pair.iter().all(|&point| holds(disk, point)) {
                return true;
            }
            let next = pair.map(|point| point.turned_about(disk.rim.centre, disk.degrees()));
            if reached.iter().all(|old| old[0].distance(next[0]) > 1e-9) {
                reached.push(next);
            }
        }
        done += 1;
    }
    false
}

#[test]
fn every_cut_is_needed() {
    for seed in 0..15 {
        let disks = random_disks(&mut fastrand::Rng::with_seed(seed));
        let mechanism = Mechanism::cut(&disks).unwrap();
        for orbit in &mechanism.orbits {
            for (from, to) in mechanism.slots[orbit.slots.start].patch.outline().sides() {
                let centre = from.centre(to).unwrap();
                let spoke = (from.at - centre).turned(0.37 * from.bend);
                let pair = [1.0 - 1e-7, 1.0 + 1e-7].map(|factor| centre + spoke * factor);
                assert!(can_be_parted(&disks, pair), "{seed}");
            }
        }
    }
}

#[test]
fn a_ring_has_a_hole_and_a_gap_between_disks_is_no_piece() {
    let disk = |x, y, radius| Disk {
        rim: Circle { centre: Point::new(x, y), radius },
        steps: 1,
        order: 4,
    };
    // The ring and its middle have one area and one centre.
    let nested = Mechanism::cut(&[disk(0.0, 0.0, 2f64.sqrt()), disk(0.0, 0.0, 1.0)]).unwrap();
    let loops =
        nested.slots.iter().map(|slot| slot.patch.shape.outline.loops.len()).sorted().collect_vec();
    assert_eq!(loops, [1, 2]);

    let square = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)].map(|(x, y)| disk(x, y, 0.6));
    let mechanism = Mechanism::cut(&square).unwrap();
    assert_eq!(mechanism.slot_at(Point::new(0.5, 0.5)), None);
    // Four lenses to a disk, of which four are shared, and four hubs.
    assert_eq!(mechanism.slots.len(), 4 * 4 - 4 + 4);
}
