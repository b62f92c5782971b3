//! `count` on puzzles far too large to search.

use num_bigint::BigUint;

use crate::common;
use puzzengine::testing::large::{cube, megaminx, rings};

/// The group's order and the number of positions.
fn count(text: &str) -> [BigUint; 2] {
    let run = common::run(&[("large.puz", text)], &["count", "large.puz", "--format", "json"]);
    let json = run.json(0);
    ["group_order", "positions"].map(|field| json[field].as_str().unwrap().parse().unwrap())
}

fn number(digits: &str) -> BigUint {
    digits.parse().unwrap()
}

fn factorial(of: u32) -> BigUint {
    (1..=of).product()
}

fn power(base: u32, exponent: u32) -> BigUint {
    BigUint::from(base).pow(exponent)
}

/// The counts are from Jaap Scherphuis's puzzle pages.
#[test]
fn published_counts() {
    let plain = number("43252003274489856000");
    assert_eq!(count(&(cube(3) + "ignore twist middles"))[1], plain);
    assert_eq!(count(&cube(3))[1], plain * 2048u32);
    // He counts this cube up to its 24 orientations, which are told apart here.
    assert_eq!(count(&cube(4))[1], number("177628724197557644876978255387965784064000000000"));
    assert_eq!(count(&megaminx())[1], factorial(20) * power(3, 19) * factorial(30) * power(2, 27));
    assert_eq!(count(&rings(20))[1], factorial(38) / (factorial(10) * factorial(9)).pow(2));
}

/// Each set of 24 centres has four of each color, which hide its parity.
#[test]
fn big_cubes_with_alike_centres() {
    let corners = factorial(8) * power(3, 7);
    let centres = factorial(24) / factorial(4).pow(6);
    let [order, positions] = count(&(cube(7) + "ignore twist middles"));
    let edges = factorial(12) * power(2, 10);
    assert_eq!(positions, &corners * edges * factorial(24).pow(2) * centres.pow(6));
    // GAP's `Size` of the same generators.
    let known = "303949593446283137251967213420805941789693998692545684589276067978884665119\
                 261679760298132630131093510482714527614270386266735123010720474535838397628\
                 85164901951680152889144115200000000000000000000000000000000000";
    assert_eq!(order, number(known));
    assert_eq!(count(&cube(20))[1], corners * factorial(24).pow(9) * centres.pow(81));
}
