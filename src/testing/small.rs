//! Puzzles whose symmetries and tables are known, for tests.

use itertools::{Itertools, iproduct};
use puzzengine_model::Puzzle;

use crate::testing::parse_puzzle;

/// Each face of a cube with its corners and its edges, clockwise. Corners `a` to `d` lie on top.
const FACES: [(&str, &str, &str); 6] = [
    ("U", "a b c d", "ub ur uf ul"),
    ("D", "h g f e", "df dr db dl"),
    ("F", "d+2 c+1 g+2 h+1", "uf+1 fr+1 df+1 fl+1"),
    ("B", "b+2 a+1 e+2 f+1", "ub+1 bl+1 db+1 br+1"),
    ("R", "c+2 b+1 f+2 g+1", "ur br dr fr"),
    ("L", "a+2 d+1 h+2 e+1", "ul fl dl bl"),
];

/// The 3x3x3 cube, with further statements.
pub fn cube(more: &str) -> Puzzle {
    let moves = FACES.map(|(name, corners, edges)| format!("move {name} = ({corners}) ({edges})"));
    let orbits = "orbit corners twist 3 { a..h }
        orbit edges twist 2 { ub ur uf ul df dr db dl fr fl br bl }";
    parse_puzzle(&format!("{orbits}\n{}\n{more}", moves.join("\n"))).unwrap()
}

/// A square of lights. A press switches a light and those beside it.
pub fn lights_out(side: usize) -> Puzzle {
    let lights = || iproduct!(0..side, 0..side);
    let press = |(x, y): (usize, usize)| {
        let near = lights().filter(|&(u, v)| u.abs_diff(x) + v.abs_diff(y) < 2);
        format!("move P{x}_{y} = {}", near.map(|(u, v)| format!("(s{u}_{v}+1)")).join(" "))
    };
    let slots = lights().map(|(x, y)| format!("s{x}_{y}")).join(" ");
    let moves = lights().map(press).join("\n");
    parse_puzzle(&format!("orbit lights twist 2 {{ {slots} }}\n{moves}")).unwrap()
}

/// A ring of `size` pieces, four of which can be turned round, with further statements.
pub fn top_spin(size: usize, more: &str) -> Puzzle {
    let moves = format!("move S = (1..{size})\nmove X = (1 4) (2 3)");
    parse_puzzle(&format!("orbit ring {{ 1..{size} }}\n{moves}\n{more}")).unwrap()
}

/// Dials that each turn alone.
pub fn dials(count: usize, twists: u32) -> Puzzle {
    let moves = (1..=count).map(|dial| format!("move D{dial} = ({dial}+1)")).join("\n");
    parse_puzzle(&format!("orbit dials twist {twists} {{ 1..{count} }}\n{moves}")).unwrap()
}
