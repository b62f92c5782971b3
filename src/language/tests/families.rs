//! Parameters, arithmetic, `for` and `if`.

use super::{cycles, puzzle};
use crate::interop::to_puz;
use crate::language::load_puz;

#[track_caller]
fn assert_same(family: &str, plain: &str) {
    assert_eq!(to_puz(&puzzle(family)).text, to_puz(&puzzle(plain)).text);
}

#[test]
fn arithmetic_binds_as_documented() {
    for (expression, value) in [
        ("2 + 3*n", 23),
        ("(2 + 3)*n", 35),
        ("n - 2 - 1", 4),
        ("n*4/2/7", 2),
        ("-1 % n", 6),
        ("-1 / n", -1),
        ("n % -4", 3),
        ("2 - -n", 9),
        ("2*[n + 1]", 16),
        ("n + 1 == 8", 1),
        ("(n < 7) + (n <= 7) + (n > 7) + (n >= 7) + (n != 7)", 2),
        ("not n == 7", 0),
        ("1 or 0 and 0", 1),
        ("not 0 and 0", 0),
        ("not not n", 1),
        ("0 and 1/0", 0),
        ("n or 1/0", 1),
    ] {
        let family = puzzle(&format!("parameter v = {expression}\nparameter n = 7"));
        assert_eq!(family.parameters[0].1.whole(), Some(value), "{expression}");
    }
}

#[test]
fn a_value_stands_in_numbers_names_and_titles() {
    assert_same(
        "parameter n = 3\npuzzle \"[n] by [2*n] [sic] [1]\"\norbit o[n] twist [n + 2] { c0..c[n] [n]x }
         move [n]R = (c[n]+[n] c0-[n]) ([n]x+[-1]) (c1-[-2])\nsequence s = [n]R^[-n] [[n]R, [n]R[n]]
         colors o3 = red*[n] blue*[5 - n]\nmetric m \"[n]s\" = 3R*[n]",
        "puzzle \"3 by 6 [sic] [1]\"\norbit o3 twist 5 { c0..c3 3x }
         move 3R = (c3+3 c0-3) (3x-1) (c1+2)\nsequence s = 3R^-3 [3R, 3R3]
         colors o3 = red*3 blue*2\nmetric m \"3s\" = 3R*3",
    );
}

#[test]
fn loops_hold_statements_or_parts_of_one() {
    assert_same(
        "orbit o { for i in 1..2, j in i..2 { s[i]_[j] } for i in 2..1 { none } }
         for i in 1..2 {  # a comment
           orbit p[i] { a[i] b[i] }

           for j in 0..0 { move M[i] = (a[i] b[i]) }
         }
         move C = (for j in 1..2 { s1_[j] } s2_2)\nmetric m = for i in 1..2 { M[i]*[i] }",
        "orbit o { s1_1 s1_2 s2_2 }\norbit p1 { a1 b1 }\norbit p2 { a2 b2 }
         move M1 = (a1 b1)\nmove M2 = (a2 b2)\nmove C = (s1_1 s1_2 s2_2)\nmetric m = M1 M2*2",
    );
}

#[test]
fn the_first_test_that_holds_is_taken() {
    let text = "orbit o { a..d }\nfor i in 1..3 {
          if i == 1 { move M[i] = (a b) } else if i <= 2 {
            move M[i] = (a c)
          } else { move M[i] = (a if i > 3 { b } else { d }) }
        }";
    let family = puzzle(text);
    assert_eq!(["M1", "M2", "M3"].map(|name| cycles(&family, name)), ["(a b)", "(a c)", "(a d)"]);
}

#[test]
fn a_setting_beats_the_including_file_which_beats_the_included() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.puz");
    std::fs::write(&path, "include \"lights-out\"\nparameter n = 3").unwrap();
    let title = |settings: &[(String, i64)]| load_puz(&path, settings).unwrap().0.title;
    assert_eq!(title(&[]), "Lights Out, 3 by 3");
    assert_eq!(title(&[("n".into(), 2)]), "Lights Out, 2 by 2");
    assert_eq!(title(&[("m".into(), 9), ("m".into(), 4)]), "Lights Out, 3 by 4");
    let refusal = |name: &str| load_puz(&path, &[(name.into(), 0)]).unwrap_err().to_string();
    assert!(refusal("n").contains("`n` is 0, but must be at least 1"));
    assert!(refusal("N").contains("did you mean `n`?"));
}

/// A file that knows nothing of the later statements may use their words as names.
#[test]
fn no_word_is_reserved() {
    let words =
        "for if else in before rotation solved twisted show bandage forbid require parameter not";
    for word in words.split(' ') {
        let plain = "puzzle \"[n] [1+1]\"\norbit N twist 2 { a\nN b }\norbit o { c,\nN2 }\nmove N = (a\nN b)
            color N = a,\nN\nignore twist b,\nN a\nmetric N \"[N]\" = [N, N2] N,\nN'";
        let [named, plain] = [plain.replace('N', word), plain.into()].map(|text| puzzle(&text));
        assert_eq!(
            (&named.coloring, named.generators()),
            (&plain.coloring, plain.generators()),
            "{word}"
        );
        assert_eq!(named.metrics[0].rule, plain.metrics[0].rule, "{word}");
        assert_eq!(named.title, "[n] [1+1]");
    }
}
