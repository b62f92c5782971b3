//! The diagnostics of rotations, solved sets, twists, costs, rules and families.

use crate::language::load_puz;

const START: &str =
    "orbit tips { t1..t4 }\norbit bars twist 4 { b1..b4 }\nmove A = (t1 t2 t3) (b1 b2+1)\n";

/// The one diagnostic that each case gets after [`START`], with the text that it points at.
fn diagnosed(cases: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.puz");
    let diagnose = |case: &&str| {
        std::fs::write(&path, format!("{START}{case}\n")).unwrap();
        let all = load_puz(&path, &[]).map_or_else(|error| error.diagnostics().to_vec(), |it| it.1);
        let [only] = &all[..] else { panic!("{case}: {all:#?}") };
        let (severity, message, hint) = (only.severity(), only.message(), only.hint().unwrap());
        format!("{case}\n  {severity} at `{}`: {message}\n  hint: {hint}\n\n", only.span)
    };
    cases.iter().map(diagnose).collect()
}

#[test]
fn rotations_and_derived_moves() {
    let messages = diagnosed(&[
        "move B = A2",
        "move B := (t1)",
        "move B :=",
        "move B := C",
        "move A2 := A2",
        "move B := C\nmove C := [A: B]",
        "sequence s = B\nmove B := s",
        "move B := A A'",
        "move B := A",
        "rotation A = (t1 t2)",
        "rotation 2 = (t1 t2)",
        "rotation y = (t1 t5)\nmove B := [y: A]",
        "rotation y (t1 t2)\nmove B := [y: A]\nsolved in any rotation",
        "rotation y = (t1 t2)\nsequence y2 = A",
    ]);
    insta::assert_snapshot!(messages);
}

#[test]
fn twists_and_costs() {
    let messages = diagnosed(&[
        "show twist mod 3 = b1",
        "show twist mod 0 = b1",
        "show twist mod 2 = t1",
        "show twist 2 = b1",
        "show twist mod 2 b1",
        "color red = b1 b2\nshow twist mod 2 = b1",
        "color red = b1\ncolor blue = b2\nshow twist mod 2 = b1\ninterchangeable red blue",
        "twisted b1",
        "twisted t1+1",
        "twisted b1+1 bars+2",
        "twisted b1+4",
        "twisted b5+1",
        "metric m = A*1001",
        "metric m = A*1.5",
        "metric m = A*-1",
        "metric m = A*",
        "metric m = *2 A",
        "metric m = A*2*3",
    ]);
    insta::assert_snapshot!(messages);
}

#[test]
fn solved_positions() {
    let messages = diagnosed(&[
        "solved",
        "solved = (t1 t2)",
        "solved in any orientation",
        "solved in any rotation",
        "solved also (t1 t2)",
        "solved also = A",
        "solved also := B",
        "solved also = (t1 b1)",
        "solved also = tips: t1 t1 t2 t3",
        "solved also = tips: t1 t2 t3",
        "color red = t1 t2\nsolved also = (t1 t2)",
        "forbid t1 in t2\nsolved also = (t1 t2)",
    ]);
    insta::assert_snapshot!(messages);
}

#[test]
fn rules() {
    let messages = diagnosed(&[
        "bandage",
        "bandage t1",
        "bandage t1 t5",
        "color red = t1 t2\nbandage t1 b1",
        "forbid t1 t2 in t3",
        "forbid t1 in t2 t3",
        "forbid { } in t2",
        "forbid t1 in tips",
        "forbid t1 in b1",
        "forbid ? in t1",
        "color red = t1\nforbid rde in t2",
        "color red = t1\ncolor blue = t2\ninterchangeable red blue\nforbid red in t3",
        "require t1 in t2",
        "require t1 in t2 before B",
        "require t1 in t2 before A'",
        "move B (t1 t2)\nrequire t1 in t2 before B",
        "rotation y = (t1 t2)\nrequire t1 in t2 before y",
        "move B = (t3 t4)\nbandage t1 t2\nmove C := A B",
        "move B = (t1 t2) (t4)\nrotation y = (t3 t4)\nbandage t1 t2\nmove C := B y",
    ]);
    insta::assert_snapshot!(messages);
}

#[test]
fn parameters_and_arithmetic() {
    let messages = diagnosed(&[
        "parameter n",
        "parameter n =",
        "parameter 2n = 1",
        "parameter not = 1",
        "parameter n = 1.5.2",
        "parameter n = 1\nparameter n = 2",
        "parameter n = m\nparameter m = n + 1",
        "parameter n = 1 in 2..\norbit more { m1..m[n] }",
        "parameter n = 9 in 2..8",
        "parameter n = 3 in 2",
        "parameter size = 3\norbit more { m1..m[szie] }\nmove B = (m1 m2)",
        "orbit more { m1..m[n] }",
        "parameter n = 3\norbit more twist n { m }",
        "parameter n = 3\norbit more { 1..n }",
        "parameter n = 3\nmove B = (t1 t[2n])",
        "parameter n = 3\nmove B = (t1 t[n +])",
        "parameter n = 3\nmove B = (t1 t[n/(n - 3)])",
        "parameter n = 3\nmove B = (t1 t[2 - n])",
        "parameter n = 3\nmove B = (t1 t[1 < n < 4])",
        "parameter n = 9223372036854775807\nmove B = (t1 t[n + 1])",
        "parameter n = 3\nsequence s = [A A]",
    ]);
    insta::assert_snapshot!(messages);
}

#[test]
fn loops_and_tests() {
    let messages = diagnosed(&[
        "for i in 1..4 { move M[i] = (t[i] t[i + 1]) }",
        "for i in 1..3 { move M = (t[i] t4) }",
        "for i in 1..2, j in 1..2 { color c[i]_[j] = t[2*i/(j - 2) + 5] }",
        "for i in 1..2 { move M[i] = (ti t4) }",
        "for i in 1..2 { move M[i] = (t[i] t4)",
        "for i in 1..2\n{ move M[i] = (t[i] t4) }",
        "for i = 1..2 { }",
        "for i in 2 { }",
        "for i in 1..2, i in 1..2 { }",
        "for i in 1..2 { } move B = (t1 t2)",
        "for i in 1..2 { parameter n = 1 }",
        "for i in 1..2 { mvoe M[i] = (t[i] t4) }",
        "fro i in 1..2 { move M[i] = (t[i] t4) }",
        "move B = for i in 1..0 { (t1 t2) }",
        "if 1 = 1 { }",
        "if 1 && 1 { }",
        "if { }",
        "if 0 { }\nelse { move B = (t1 t2) }",
        "if 1 { include \"floppy\" }",
    ]);
    insta::assert_snapshot!(messages);
}

#[test]
fn slides_choices_and_spellings() {
    let messages = diagnosed(&[
        "require t1+1 in t2 before A",
        "bandage b1+1 b2",
        "forbid b1+0 in b1",
        "slide t1 (t1 t2)",
        "slide t1 along t1 t2",
        "slide t1 along (t1 t5 t2)",
        "slide hole along (t1..t4)",
        "slide t1 along (t1 b1)",
        "slide t1 along (t1 t2 t2)",
        "slide t1 along (t1 t2) (t3)",
        "slide R R = t1 along (t1 t2)",
        "slide R L U = t1 along (t1 t2)",
        "slide R = t1 along (t1 t2) (t1 t3)",
        "slide A = t1 along (t1 t2)",
        "for i in 1..4 { slide R = t1 along (t[i] t[i + 1]) }",
        "choice C = B",
        "choice C = (A A)",
        "choice A2 = A'",
        "choice C = A\nmove B := C",
        "choice C = A\nsequence C = A",
        "choice C = A A'\nsolved also := C",
        "choice C = A A'\nmetric m = C^40",
        "slide R = t1 along (t1 t2)\nmetric m = A R^2",
        "spelling \"(#,#)\" = A",
        "spelling \"(#,#)\" = A A",
        "spelling \"#+\" = A",
        "spelling \"(#;#)\" = A A",
        "spelling \"/\" = B",
        "spelling A = A",
        "spelling \"(#)\" = A\nsequence s = (1,2)",
        "spelling \"(#)\" = A\nsequence s = (1 A)",
    ]);
    insta::assert_snapshot!(messages);
}
