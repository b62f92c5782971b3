use itertools::Itertools;

#[test]
fn a_title_stays_text() {
    let puzzle =
        crate::Puzzle::parse("puzzle “<a \"b\" & \\”\norbit o { a b }\nmove S = (a b)").unwrap();
    let graph = puzzle.graph(&Default::default()).unwrap();
    insta::assert_snapshot!(graph.dot() + &graph.graphml());
}

/// Graphviz 2.43 reads no string of over 16,384 bytes, and joins those with a `+` between them.
#[test]
fn long_strings_come_in_parts() {
    let (title, term) = ("é&".repeat(5000), ["S T"; 5000].join(" "));
    let moves = format!("move S = (1 2)\nmove T = (3 4)\nmetric long = ({term} S)");
    let puzzle =
        crate::Puzzle::parse(&format!("puzzle \"{title}\"\norbit ring {{ 1..4000 }}\n{moves}"))
            .unwrap();
    let dot = puzzle.graph(&Default::default()).unwrap().dot();
    assert!(dot.split('"').all(|string| string.len() < 16_384));

    let joined = dot.replace("\" + \"", "");
    let strings = joined.split('"').skip(1).step_by(2).collect_vec();
    assert_eq!(strings[0], title.replace('&', "&amp;"));
    assert_eq!(strings[1], format!("ring: {}", (1..=4000).join(" ")));
    assert_eq!(strings[3..5], [format!("{}…", &term[..200]), format!("{term} S")]);
}
