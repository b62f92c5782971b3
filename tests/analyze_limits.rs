//! Plans, memory limits and interrupts.

use std::process::Command;

use serde_json::Value;

use crate::common::measure::measure;
use crate::common::run;

fn analyze(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_puzzengine"));
    command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["analyze", "--threads=2"])
        .args(arguments);
    command
}

#[test]
fn trio_gets_its_first_levels_and_what_the_rest_would_need() {
    let printed = run(&[], &["analyze", "trio"]).stdout;
    assert!(printed.contains("18,937,818,900,000 positions") && printed.contains("would need"));
    insta::assert_snapshot!(printed);
    let first_levels =
        |engine| run(&[], &["analyze", "trio", "--max-depth=4", "--format=csv", engine]).stdout;
    assert_eq!(first_levels("--engine=auto"), first_levels("--engine=hash"));
}

#[test]
#[ignore = "takes some seconds"]
fn the_memory_limit_holds_as_seen_from_outside() {
    let cases: [(&[&str], u64, bool); 6] = [
        (&["dualcircle"], 64, true),
        (&["dualcircle"], 52, true),
        (&["dualcircle", "--no-symmetry", "--metric=turn"], 160, true),
        (&["challenger", "--engine=two-bit"], 36, true),
        (&["trio", "--max-depth=30", "--metric=turn"], 40, false),
        (&["trio", "--max-depth=30", "--metric=turn", "--engine=hash"], 40, false),
    ];
    for (arguments, megabytes, complete) in cases {
        let measured =
            measure(analyze(arguments).args(["--format=json", &format!("--memory={megabytes}M")]));
        let found: Value = serde_json::from_str(&measured.stdout).unwrap();
        assert_eq!(found["tables"][0]["complete"], complete, "{arguments:?} in {megabytes} MiB");
        assert!(
            measured.peak_bytes <= megabytes << 20,
            "{arguments:?} took {}",
            measured.peak_bytes
        );
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_the_levels_that_are_done() {
    use std::io::read_to_string;

    let folder = tempfile::tempdir().unwrap();
    let mut command = analyze(&["trio", "--max-depth=30", "--engine=frontier", "--checkpoint"]);
    let mut child =
        command.arg(folder.path()).stdout(std::process::Stdio::piped()).spawn().unwrap();
    // The handler is in place before the search writes anything.
    while folder.path().read_dir().unwrap().next().is_none() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let printed = read_to_string(child.stdout.take().unwrap()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(printed.matches("by an interrupt").count(), 2, "{printed}");
}

#[test]
fn a_plan_does_not_depend_on_how_the_puzzle_is_written() {
    let rewritten = "
        orbit hubs twist 6 { left right }
        orbit bars { k..a spare }
        orbit tips { 10..1 }
        move R = (1 10 7 8 9 2) (a j k g h i)
        move L = (a..f) (1..6)
        color five = 8 h 9
        color four = 10 k 7
        color three = 5 e 6
        color two = 3 c 4
        color one = 1 a 2
        color grey = rest";
    let choice = |file| {
        let arguments = ["analyze", file, "--plan", "--format=json", "--memory=8G"];
        run(&[("p.puz", rewritten)], &arguments).json(0)["searches"][0]["choice"].clone()
    };
    assert_eq!(choice("turnstile")["engine"], "matrix");
    assert_eq!(choice("p.puz")["layout"], choice("turnstile")["layout"]);
    assert_eq!(choice("trio"), Value::Null);
}

#[test]
fn each_shape_of_puzzle_gets_the_matrix() {
    let published = ["cube-ur", "pancake12", "cube-corners", "lights-out", "dino"]
        .map(|name| format!("tests/published/{name}.puz"));
    for file in published
        .iter()
        .map(String::as_str)
        .chain(["benches/puzzles/two-color-rings.puz", "avenger"])
    {
        let plan = measure(&mut analyze(&[file, "--plan"])).stdout;
        assert!(plan.contains("chosen: matrix"), "{file}: {plan}");
    }
}

#[test]
fn a_joint_table_that_does_not_fit_says_so() {
    let arguments = ["analyze", "dualcircle", "--memory=52M", "--threads=2", "--format=json"];
    let found = run(&[], &arguments).json(0);
    assert_eq!([&found["tables"][0]["diameter"], &found["tables"][1]["diameter"]], [17, 36]);
    assert_eq!((found.get("joint"), &found["joint_too_large"]), (None, &Value::Bool(true)));
}

#[test]
fn a_group_too_large_for_a_chain_is_refused() {
    let ring = [("p.puz", "orbit ring { 1..9000 }\nmove A = (1..9000)")];
    for command in ["count", "analyze"] {
        let refused = run(&ring, &[command, "p.puz"]);
        assert!(refused.code == 3 && refused.stderr.contains("8192"), "{refused:?}");
    }
}
