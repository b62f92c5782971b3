//! The text of large puzzles, written by code.

use itertools::Itertools;

/// A mark on a piece, by its coordinates or by the faces around it.
type Sticker = [i32; 3];

/// Pieces of one sort, each as its stickers in the order in which a twist moves them.
struct Orbit {
    name: &'static str,
    pieces: Vec<Vec<Sticker>>,
}

/// A cube with `size` layers, of which all but a middle one turn. Centres of one color are alike,
/// and the middle ones of an odd cube show their twist.
pub fn cube(size: i32) -> String {
    let edge = size - 1;
    let layers = || (-edge..=edge).step_by(2);
    let mut orbits = ["corners", "edges", "wings", "centres", "middles"]
        .map(|name| Orbit { name, pieces: Vec::new() });
    let mut colors = String::new();
    for (x, y, z) in itertools::iproduct!(layers(), layers(), layers()) {
        let place = [x, y, z];
        let mut outer = (0..3).filter(|&axis| place[axis].abs() == edge).collect_vec();
        if x * y * z < 0 {
            outer.reverse();
        }
        let nudged = |axis: usize| {
            let mut sticker = place.map(|coordinate| 2 * coordinate);
            sticker[axis] += if place[axis] < 0 { -1 } else { 1 };
            sticker
        };
        let faces = outer.iter().map(|&axis| nudged(axis)).collect_vec();
        match (outer.len(), place.iter().filter(|&&coordinate| coordinate == 0).count()) {
            (3, _) => orbits[0].pieces.push(faces),
            (2, 1) => orbits[1].pieces.push(faces),
            (2, _) => orbits[2].pieces.push(vec![place.map(|coordinate| 2 * coordinate)]),
            (1, 2) => {
                let turned = |&sticker: &Sticker| Some(quarter_turn(sticker, outer[0]));
                let marks = std::iter::successors(Some(nudged((outer[0] + 1) % 3)), turned);
                orbits[4].pieces.push(marks.take(4).collect());
            }
            (1, _) => {
                let face = 2 * outer[0] + usize::from(place[outer[0]] < 0);
                colors += &format!("color face{face} = centres{}\n", orbits[3].pieces.len());
                orbits[3].pieces.push(faces);
            }
            _ => {}
        }
    }
    let mut text = declare(&orbits) + &colors;
    for (axis, (nth, layer)) in (0..3).cartesian_product(layers().filter(|&it| it != 0).enumerate())
    {
        let turn = |sticker: Sticker| {
            ((sticker[axis] - 2 * layer).abs() <= 1).then(|| quarter_turn(sticker, axis))
        };
        text += &write_move(&format!("{}{nth}_", ["X", "Y", "Z"][axis]), &orbits, turn);
    }
    text
}

fn quarter_turn(mut sticker: Sticker, axis: usize) -> Sticker {
    let (one, other) = ((axis + 1) % 3, (axis + 2) % 3);
    (sticker[one], sticker[other]) = (-sticker[other], sticker[one]);
    sticker
}

/// The Megaminx, with its centres held still.
pub fn megaminx() -> String {
    let (top, bottom, upper, lower) = (10, 11, |nth: i32| nth % 5, |nth: i32| 5 + nth % 5);
    let mut neighbours = Vec::new();
    neighbours.extend((0..5).map(|n| [upper(n + 1), top, upper(n + 4), lower(n + 4), lower(n)]));
    neighbours.extend((0..5).map(|n| [upper(n + 1), upper(n), lower(n + 4), bottom, lower(n + 1)]));
    neighbours.extend([[0, 1, 2, 3, 4], [9, 8, 7, 6, 5]]);
    let mut orbits = ["corners", "edges"].map(|name| Orbit { name, pieces: Vec::new() });
    for (a, ring) in (0..).zip(&neighbours) {
        for (&b, &c) in ring.iter().circular_tuple_windows().filter(|&(&b, _)| a < b) {
            orbits[1].pieces.push(vec![[a, b, b], [b, a, a]]);
            if a < c {
                orbits[0].pieces.push(vec![[a, b, c], [b, c, a], [c, a, b]]);
            }
        }
    }
    let mut text = declare(&orbits);
    for (face, ring) in (0..).zip(&neighbours) {
        let next = |of| ring.iter().position(|&it| it == of).map_or(of, |at| ring[(at + 1) % 5]);
        let turn = |sticker: Sticker| sticker.contains(&face).then(|| sticker.map(next));
        text += &write_move(&format!("F{face}_"), &orbits, turn);
    }
    text
}

/// Two rings of `size` beads that cross twice, with four beads between the crossings, in four
/// colors. With 20 beads to a ring these are the Hungarian Rings.
pub fn rings(size: usize) -> String {
    let (last, more, fewer) = (2 * size - 2, size / 2, size - 1 - size / 2);
    format!(
        "orbit beads {{ 1..{last} }}
         move L = (1..{size})
         move R = (6 {}..{} 1 {}..{last})
         colors beads = red*{more} yellow*{fewer} black*{more} blue*{fewer}\n",
        size + 1,
        size + 4,
        size + 5,
    )
}

fn declare(orbits: &[Orbit]) -> String {
    let line = |Orbit { name, pieces }: &Orbit| {
        let slots = (0..pieces.len()).map(|nth| format!("{name}{nth}")).join(" ");
        Some(format!("orbit {name} twist {} {{ {slots} }}\n", pieces.first()?.len()))
    };
    orbits.iter().filter_map(line).collect()
}

/// The statement for the move that does `turn` to the stickers that it takes along.
fn write_move(name: &str, orbits: &[Orbit], turn: impl Fn(Sticker) -> Option<Sticker>) -> String {
    let mut text = format!("move {name} =");
    for Orbit { name, pieces } in orbits {
        let mut seen = vec![false; pieces.len()];
        for mut piece in 0..pieces.len() {
            let mut cycle = Vec::new();
            while let Some(sticker) = turn(pieces[piece][0]).filter(|_| !seen[piece]) {
                seen[piece] = true;
                piece = pieces.iter().position(|it| it.contains(&sticker)).unwrap();
                cycle.push(match pieces[piece].iter().position(|&it| it == sticker).unwrap() {
                    0 => format!("{name}{piece}"),
                    twist => format!("{name}{piece}+{twist}"),
                });
            }
            if !cycle.is_empty() {
                text += &format!(" ({})", cycle.join(" "));
            }
        }
    }
    text + "\n"
}
