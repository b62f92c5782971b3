//! `count`: its text, and the laws of puzzles whose answers are known. Published figures are from
//! Jaap Scherphuis's Puzzle Page, except where a test names another source.

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use puzzengine::Puzzle;
use serde_json::{Value, json};

use crate::common;
use puzzengine::testing::large;

/// Its centres are left out.
const CUBE: &str = "puzzle \"Cube\"
    orbit corners twist 3 { UFR UFL UBL UBR DFR DFL DBL DBR }
    orbit edges twist 2 { UF UL UB UR DF DL DB DR FR FL BL BR }
    move U = (UFR UFL UBL UBR) (UF UL UB UR)
    move D = (DFR DBR DBL DFL) (DF DR DB DL)
    move R = (UFR-1 UBR+1 DBR-1 DFR+1) (UR BR DR FR)
    move L = (UBL-1 UFL+1 DFL-1 DBL+1) (UL FL DL BL)
    move F = (UFL-1 UFR+1 DFR-1 DFL+1) (UF+1 FR+1 DF+1 FL+1)
    move B = (UBR-1 UBL+1 DBL-1 DBR+1) (UB+1 BL+1 DB+1 BR+1)\n";

const SKEWB: &str = "puzzle \"Skewb\"
    orbit axes twist 3 { w x y z }
    orbit corners twist 3 { W X Y Z }
    orbit faces { wx wy wz xy xz yz }
    move A = (w+1) (X-1 Y-1 Z-1) (wx wy wz)
    move B = (x+1) (W-1 Z-1 Y-1) (wx xz xy)
    move C = (y+1) (W-1 X-1 Z-1) (wy xy yz)
    move D = (z+1) (W-1 Y-1 X-1) (wz yz xz)";

const FLOPPY: &str = "puzzle \"Floppy\"
    orbit corners { nw ne se sw }
    orbit edges twist 2 { top right bottom left }
    move T = (nw ne) (top+1)
    move R = (ne se) (right+1)
    move B = (se sw) (bottom+1)
    move L = (sw nw) (left+1)";

fn run(text: &str, flags: &[&str]) -> common::Run {
    common::run(&[("p.puz", text)], &[&["count", "p.puz"], flags].concat())
}

fn counted(text: &str, flags: &[&str]) -> Value {
    run(text, &[flags, &["--format", "json"]].concat()).json(0)
}

fn of_laws<'a>(count: &'a Value, field: &str) -> Vec<&'a str> {
    let laws = count["invariants"]["laws"].as_array().unwrap();
    laws.iter().map(|law| law[field].as_str().unwrap()).collect()
}

/// Checks the figures, and gives the text.
#[track_caller]
fn complete(text: &str, positions: &str, factors: &[&str]) -> String {
    let count = counted(text, &[]);
    assert_eq!(count["positions"], positions);
    assert_eq!(of_laws(&count, "factor"), factors);
    assert_eq!(count["invariants"]["complete"], true);
    run(text, &[]).stdout
}

/// Dual Circle's mechanism, with any number of sections and twists.
fn linked_rings(sections: u64, twists: u64) -> Puzzle {
    let last = sections - 1;
    let ring = |own, other| {
        format!(
            "orbit {own} twist {twists} {{ {own}0..{own}{last} }}\ncolor {own} = {own}
             move {own} = ({own}0..{own}{last}) ({other}0+1)\n"
        )
    };
    Puzzle::parse(&(ring("r", "b") + &ring("b", "r"))).unwrap()
}

fn lights_out(side: i32) -> String {
    let cells = || (0..side).cartesian_product(0..side);
    let name = |(row, column): (i32, i32)| format!("{}{column}", char::from(b'a' + row as u8));
    let press = |at: (i32, i32)| {
        let lit = cells().filter(|it| (it.0 - at.0).abs() + (it.1 - at.1).abs() <= 1);
        format!("move {} = {}\n", name(at), lit.map(|it| format!("({}+1)", name(it))).join(" "))
    };
    let orbit = format!("orbit lights twist 2 {{ {} }}\n", cells().map(name).join(" "));
    orbit + "color lamp = lights\n" + &cells().map(press).join("")
}

#[test]
fn dual_circle_has_one_quadratic_law() {
    let count = counted("include \"dualcircle\"", &[]);
    assert_eq!(count["arrangements"], "2176782336");
    let law = &count["invariants"]["laws"][0];
    assert_eq!((&law["modulus"], &law["degree"]), (&json!(6), &json!(2)));
    insta::assert_snapshot!(complete("include \"dualcircle\"", "362797056", &["6"]));
    insta::assert_snapshot!(run("include \"dualcircle\"", &["--format", "json"]).stdout);
}

#[test]
fn alike_pieces_hide_the_parity_of_turnstile_and_avenger() {
    insta::assert_snapshot!(complete("include \"turnstile\"", "6286896000", &[]));
    insta::assert_snapshot!(complete("include \"avenger\"", "52390800", &[]));
}

#[test]
fn the_cube_has_the_three_known_laws() {
    insta::assert_snapshot!(complete(CUBE, "43252003274489856000", &["2", "2", "3"]));
}

#[test]
fn only_laws_that_show_are_stated() {
    let laws = |more: &str| of_laws(&counted(&format!("{CUBE}{more}"), &[]), "text").join("; ");
    let flips = "the twists of edges add up to 0 (mod 2)";
    let twists = "the twists of corners add up to 0 (mod 3)";
    assert_eq!(laws("color twin = UF UB"), format!("{flips}; {twists}"));
    assert_eq!(
        laws("color x = UF\ncolor y = UB\ninterchangeable x y"),
        format!("{flips}; {twists}")
    );
    assert_eq!(laws("ignore pieces corners"), flips);
    assert_eq!(
        laws("ignore twist UF UFR"),
        "the permutations of corners and edges have the same parity"
    );
}

#[test]
fn a_hidden_parity_still_links_two_others() {
    let text = "orbit a { a1..a4 }\norbit b { b1..b5 }\norbit c { c1..c6 }\ncolor twin = b1 b2
        move X = (a1 a2) (b1 b2) (c1 c2)\nmove A = (a1 a2 a3) (b1..b5) (c2..c6)\nmove B = (a2 a3 a4)";
    let count = counted(text, &[]);
    assert_eq!(of_laws(&count, "text"), ["the permutations of a and c have the same parity"]);
    assert_eq!(count["invariants"]["complete"], true);
}

#[test]
fn twists_are_tied_to_permutations_on_the_skewb_and_the_floppy() {
    insta::assert_snapshot!(complete(SKEWB, "3149280", &["2", "2", "3", "3"]));
    insta::assert_snapshot!(complete(FLOPPY, "192", &["2"]));
}

#[test]
fn lights_out_has_a_law_for_each_quiet_pattern() {
    insta::assert_snapshot!(complete(&lights_out(5), "8388608", &["2", "2"]));
    complete(&lights_out(4), "4096", &["2"; 4]);
}

#[test]
fn two_faces_of_a_cube_leave_a_ratio_in_the_corners() {
    // The second is the mechanism of Turn and Push.
    for (moves, positions) in [("U R", "73483200"), ("U R2", "14400")] {
        let count = counted(CUBE, &["--moves", moves]);
        assert_eq!(count["positions"], positions);
        assert_eq!(count["invariants"]["complete"], false);
        assert_eq!(
            count["invariants"]["unexplained"],
            json!({ "ratio": "6", "pieces": ["corners"] })
        );
        insta::assert_snapshot!(run(CUBE, &["--moves", moves]).stdout);
    }
}

#[test]
fn a_ratio_can_be_a_fraction_or_lie_between_orbits() {
    // The ring turns to 4 of the 6 ways to place two red pieces.
    let ring = counted("orbit o { a..d }\nmove R = (a..d)\ncolors o = red*2 blue*2", &[]);
    assert_eq!(ring["invariants"]["unexplained"]["ratio"], "3/2");

    // Any of the 5! permutations of `a` fixes that of `b`, and a parity explains a factor of 2.
    let text = "orbit a { a1..a5 }\norbit free { x y z }\norbit b { b1..b5 }
        move R = (a1..a5) (b1..b5)\nmove S = (a1 a2) (b1 b2)\nmove T = (x y)\nmove U = (y z)";
    let unexplained = &counted(text, &[])["invariants"]["unexplained"];
    assert_eq!(*unexplained, json!({ "ratio": "60", "pieces": ["a", "b"] }));
    insta::assert_snapshot!(run(text, &[]).stdout);
}

#[test]
fn laws_that_cannot_be_counted_are_undecided() {
    // Its one move has order 81, and keeps quadratic forms of high rank.
    let text = "orbit o twist 3 { o1..o27 }\nmove A = (o1+1 o2..o27)\ncolor alike = o";
    let count = counted(text, &[]);
    assert_eq!(count["positions"], "81");
    let invariants = &count["invariants"];
    assert_eq!(
        (&invariants["complete"], &invariants["unexplained"]),
        (&json!(false), &Value::Null)
    );
    assert_eq!(invariants["laws"].as_array().unwrap().last().unwrap()["factor"], Value::Null);
    assert!(run(text, &[]).stdout.contains("Undecided"));
}

#[test]
fn linked_rings_are_complete_at_every_size() {
    // From GAP.
    let known = [
        (3, 3, 243u32),
        (4, 4, 16_384),
        (5, 5, 1_953_125),
        (6, 2, 2_048),
        (4, 6, 839_808),
        (5, 3, 59_049),
    ];
    for (sections, twists, positions) in known {
        assert_eq!(
            linked_rings(sections, twists).count().unwrap().positions(),
            Some(&positions.into())
        );
    }
    for (sections, twists) in (2..=12).cartesian_product(2..=12).chain([(16, 256), (18, 360)]) {
        let count = linked_rings(sections, twists).count().unwrap();
        let common = sections.gcd(&twists);
        assert!(count.laws_are_complete(), "{sections} x {twists}");
        assert_eq!(
            count.positions().unwrap() * common,
            BigUint::from(twists).pow(2 * sections as u32)
        );
        let laws = count.laws().iter().map(|law| (law.modulus(), law.degree())).collect_vec();
        assert_eq!(laws, Vec::from_iter((common > 1).then_some((common, 2))));
        if common > 2 {
            assert!(count.laws()[0].to_string().starts_with("V(r) + V(b) − S(r)·S(b) = 0"));
        }
    }
}

#[test]
fn a_twist_sum_has_any_modulus() {
    for twists in [4, 6, 8, 9, 12, 360, 65_521] {
        let text = format!(
            "orbit o twist {twists} {{ a..e }}\nmove R = (a..e)\nmove S = (a b) (c+1) (d-1)"
        );
        let count = counted(&text, &[]);
        assert_eq!(
            of_laws(&count, "text"),
            [format!("the twists of o add up to 0 (mod {twists})")]
        );
        assert_eq!(count["invariants"]["complete"], true);
    }
}

#[test]
fn large_puzzles_are_complete() {
    let seven = counted(&large::cube(7), &[]);
    assert_eq!(seven["invariants"]["complete"], true);
    // The count without the middle centres' twists is 1.95 · 10^160. Showing them gives 4^6 / 2 more.
    let positions: BigUint = seven["positions"].as_str().unwrap().parse().unwrap();
    let plain = (positions / 2048u32).to_string();
    assert_eq!((&plain[..14], plain.len()), ("19500551183731", 161));
    insta::assert_snapshot!(run(&large::cube(7), &[]).stdout);

    let megaminx = counted(&large::megaminx(), &[]);
    assert_eq!(of_laws(&megaminx, "factor"), ["2", "2", "2", "3"]);
    for count in [megaminx, counted(&large::rings(150), &[])] {
        assert_eq!(count["invariants"]["complete"], true);
    }
}

#[test]
fn markdown_keeps_names_as_text() {
    let text = FLOPPY.replace("Floppy", "<b>*a*</b> | [x](y)").replace("corners", "_c_");
    let run = common::run(&[("p.puz", &text)], &["analyze", "p.puz", "--format", "markdown"]);
    assert!(run.stdout.starts_with("# \\<b\\>\\*a\\*\\</b\\> \\| \\[x\\](y)\n"), "{run:?}");
    assert!(run.stdout.contains("\n1. parity(\\_c\\_) + S(edges) = 0 (mod 2)"), "{run:?}");
    let (facts, _) = run.stdout.split_once("Proven complete").unwrap();
    assert!(!facts.contains("_c_") && !facts.contains('\u{a0}'), "{facts}");
}
