//! The TextMate grammar keeps up with the language.

use std::collections::BTreeSet;

use crate::language::survey::keywords;

#[test]
fn the_grammar_has_the_languages_statements_and_no_others() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/editors/vscode/puz.tmLanguage.json");
    let grammar: serde_json::Value =
        serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let pattern = grammar["repository"]["statement"]["match"].as_str().unwrap();
    let words = pattern.rsplit_once('(').unwrap().1.split_once(')').unwrap().0;
    assert_eq!(
        words.split('|').collect::<BTreeSet<_>>(),
        keywords().chain(["colour", "colours"]).collect(),
        "each statement's first word belongs in {path}"
    );
}
