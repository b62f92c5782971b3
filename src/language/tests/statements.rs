use puzzengine_model::{Arrival, Kind, MetricRule, Puzzle, Slot};

use super::puzzle;

fn solved(text: &str) -> String {
    let puzzle = puzzle(text);
    puzzle.write_position(&puzzle.coloring.solved)
}

fn first_move(text: &str) -> String {
    let puzzle = puzzle(text);
    puzzle.write_cycles(&puzzle.moves[0].transformation)
}

#[test]
fn layout_does_not_change_the_meaning() {
    let plain = "puzzle \"T #1\"\norbit o twist 3 { a b c d }\nmove R = (a b+1) (c d)\ncolor red = a b\nmetric m = R R2\n";
    let others = [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace('\n', "\u{2028}"),
        plain.replace('\n', "  # note (\n\n\t"),
        format!("\u{FEFF}{}", plain.trim_end()),
        plain.lines().rev().collect::<Vec<_>>().join("\n"),
        plain.replace("color", "colour"),
        plain.replace("a b", "a,b").replace("R R2", "R, R2"),
        plain.replace("a b", "a\u{A0}b"),
        plain.replace("a b", "a, # more\n b"),
        plain.replace(" = ", "=").replace(") (", ")(").replace(" { ", "{"),
        plain.replace(" = ", " = # below\n\n"),
        plain.replace(") (", ")\n# between\n  ("),
        plain.replace("c d", "c\nd\n"),
        plain.replace("b+1", "b -2"),
        plain.replace("b+1", "b−2"),
        plain.replace("\"T #1\"", "“T #1”"),
    ];
    for text in others {
        assert_eq!(format!("{:?}", puzzle(&text)), format!("{:?}", puzzle(plain)), "{text:?}");
    }
}

#[test]
fn only_two_words_are_reserved_and_name_spaces_are_separate() {
    let text = "orbit twist twist 2 { orbit\nmove x\ntwist 7 ü 角 }\nmove twist = (orbit move+1)\nmove 2R = (7 ü)
        color twist = twist 角\nignore twist x\nmetric puzzle \"P\" = twist 2R";
    assert_eq!(solved(text), "twist: orbit move x twist 7 ü twist");
    assert_eq!(solved("orbit o { a A }"), "o: a A");
}

#[test]
fn ranges_count_up_and_down() {
    assert_eq!(
        solved("orbit o { c9..c11 3..1 x08..x10 y00..y01 f..d α..γ r1c2 .. r1c2 }"),
        "o: c9 c10 c11 3 2 1 x08 x09 x10 y00 y01 f e d α β γ r1c2"
    );
    assert_eq!(solved("orbit o { c10..c8 x10..x08 }"), "o: c10 c9 c8 x10 x09 x08");
    assert_eq!(first_move("orbit o { c1..c4 }\nmove R = (c4..c2 c1)"), "(c1 c4 c3 c2)");
}

#[test]
fn a_twist_belongs_to_the_piece_that_arrives() {
    let puzzle = puzzle("orbit o twist 5 { a b c g }\nmove R = (a b+1 c-1) (g+2)");
    let expected = [(1, 1), (2, 4), (0, 0), (3, 2)]
        .map(|(slot, twist)| Arrival { slot: Slot::new(slot), twist });
    assert_eq!(puzzle.moves[0].transformation.arrivals(), expected);
}

#[test]
fn colors_and_blanks_make_kinds() {
    let orbits = "orbit p twist 2 { a b c d }\norbit q { e f p }\n";
    for (statements, expected) in [
        ("color red = a\ncolor red = e c", "p: red b red d; q: red f p"),
        ("color red = p", "p: a b c d; q: e f red"),
        ("color red = q a..c except b f", "p: red b red d; q: red f red"),
        (
            "color grey = rest\ncolor red = a\nignore pieces e",
            "p: red grey grey grey; q: ? grey grey",
        ),
        ("color grey = rest except a q", "p: a grey grey grey; q: e f p"),
        ("color grey = rest\nignore twist a..d", "p: grey grey grey grey; q: grey grey grey"),
        ("colours p = blue*2 red blue*1", "p: blue blue red blue; q: e f p"),
        ("color red = a b\nignore pieces a c", "p: ? red ? d; q: e f p"),
        ("color a = a b\ncolor c = e", "p: a a c d; q: c f p"),
    ] {
        assert_eq!(solved(&format!("{orbits}{statements}")), expected, "{statements}");
    }
    let coloring =
        puzzle(&format!("{orbits}color red = a b e\nignore twist c\nignore pieces d f")).coloring;
    assert_eq!(
        coloring.solved.pieces.iter().map(|piece| piece.kind.index()).collect::<Vec<_>>(),
        [0, 0, 1, 2, 3, 4, 5]
    );
    assert_eq!(coloring.shown_twists, [2, 1, 1, 1, 1, 1]);
}

#[test]
fn interchangeable_colors_are_aligned_by_orbit() {
    let text =
        "orbit p { a..d }\norbit q { e f g }\ncolors p = red blue x y\ncolors q = blue red red
        ignore pieces g\ninterchangeable blue red\ninterchangeable x y";
    let kinds = |indices: &[usize]| indices.iter().copied().map(Kind::new).collect::<Vec<_>>();
    assert_eq!(
        puzzle(text).coloring.interchangeable,
        [[kinds(&[1, 4]), kinds(&[0, 5])], [kinds(&[2]), kinds(&[3])]]
    );
}

#[test]
fn declared_metrics_are_the_default_ones() {
    let with = |metrics: &str| {
        puzzle(&format!("orbit o {{ a..d }}\nmove R = (a..d)\nmove L = (a b)\n{metrics}"))
    };
    let names = |puzzle: &Puzzle| {
        puzzle.metrics.iter().map(|metric| metric.name.clone()).collect::<Vec<_>>().join(" ")
    };
    for (metrics, all, defaults) in [
        ("", "turn step", 2),
        ("metric step", "step turn", 1),
        ("metric m = R\nmetric turn", "m turn step", 2),
    ] {
        assert_eq!(
            (names(&with(metrics)).as_str(), with(metrics).default_metric_count),
            (all, defaults)
        );
    }
    let puzzle = with("metric m \"Mine\" = R' (R L)2\n [R, L]".replace("\n ", ",\n").as_str());
    let MetricRule::Listed(terms) = &puzzle.metrics[0].rule else { panic!("not listed") };
    assert_eq!(
        terms.iter().map(|term| puzzle.write_sequence(term)).collect::<Vec<_>>(),
        ["R'", "R L R L", "R L R' L"]
    );
    assert_eq!(puzzle.metrics[0].title.as_deref(), Some("Mine"));
}

#[test]
fn the_including_files_titles_win() {
    assert_eq!(puzzle("include \"novice\"\ninclude \"novice\"").title, "Novice");
    let puzzle = puzzle("include \"novice\"\npuzzle \"Mine\"\nmetric step \"Clicks\"\nmetric turn");
    let titles: Vec<_> = puzzle.metrics.iter().map(|metric| metric.title.as_deref()).collect();
    assert_eq!((puzzle.title(), &titles[..]), ("Mine", &[Some("Face turns"), Some("Clicks")][..]));
}

#[test]
fn the_most_slots_and_twists_work() {
    let puzzle = puzzle("orbit o twist 65535 { 1..65535 }\nmove R = (1..65534 65535-1)");
    assert_eq!(puzzle.moves[0].transformation.order(), (65_535u64 * 65_535).into());
}
