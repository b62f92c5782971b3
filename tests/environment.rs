//! What comes from outside the arguments: limits on memory, launchers and Ctrl-C.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::common::{Run, finish};

const BINARY: &str = env!("CARGO_BIN_EXE_puzzengine");

/// macOS does not enforce these limits.
#[cfg(target_os = "linux")]
mod limits {
    use super::*;

    fn limited(limit: &str, arguments: &str) -> Run {
        let script = format!(r#"ulimit {limit} && exec "$0" {arguments} --format=json"#);
        finish(Command::new("sh").args(["-c", &script, BINARY]))
    }

    #[test]
    fn the_default_memory_is_within_ulimit_and_a_plan_may_pass_it() {
        for limit in ["-v 600000", "-d 600000"] {
            let memory = |flags: &str| {
                let plan = limited(limit, &format!("analyze floppy --plan --threads=2 {flags}"));
                plan.json(0)["memory"].as_u64().unwrap()
            };
            assert!((300_000_000..=600_000 * 1024 / 4 * 3).contains(&memory("")), "{limit}");
            assert!(memory("--memory=8G") > 7 << 30);
        }
    }

    #[test]
    fn a_search_stops_short_of_ulimit() {
        for (limit, flags) in [
            ("-v 150000", "--threads=2"),
            ("-v 200000", "--threads=24"),
            ("-d 60000", "--memory=4G --threads=2"),
        ] {
            let search = format!("analyze trio --metric=turn --engine=hash --max-depth=30 {flags}");
            let table = &limited(limit, &search).json(0)["tables"][0];
            // Three disks have five turns each.
            assert!(table["counts"][1] == 15 && table["stopped"] != "depth", "{table}");
        }
    }

    #[test]
    fn memory_that_the_system_refuses_gives_3() {
        let ended = limited("-d 40000", "check 8-puzzle --set=n=40 --threads=1");
        assert!(ended.code == 3 && ended.stderr.contains("refuses more memory"), "{ended:?}");
    }
}

#[test]
#[cfg(not(feature = "mpi"))]
fn several_processes_do_not_each_search_alone() {
    let launched = |variables: &str, flags: &[&str]| {
        let folder = tempfile::tempdir().unwrap();
        let mut analyze = Command::new(BINARY);
        analyze.current_dir(folder.path()).args(["analyze", "floppy", "--checkpoint=kept"]);
        analyze.args(flags).envs(variables.split(' ').map(|it| it.split_once('=').unwrap()));
        (finish(&mut analyze), folder.path().join("kept").exists())
    };
    for variables in [
        "OMPI_COMM_WORLD_SIZE=2 PMIX_RANK=0",
        "PMI_SIZE=4 PMI_RANK=0",
        "PMIX_RANK=1",
        "SLURM_STEP_NUM_TASKS=16 SLURM_NTASKS=16 SLURM_PROCID=0",
    ] {
        let (refused, has_folder) = launched(variables, &["--quiet"]);
        assert!(refused.code == 2 && refused.stderr.contains("--features mpi"), "{refused:?}");
        assert!(!has_folder && refused.stdout.is_empty());
        assert_eq!(launched(variables, &["--alone"]).0.code, 0);
    }
    // A batch script, a step of one task, and one rank whose daemon is a task of many.
    for variables in [
        "SLURM_JOB_ID=7 SLURM_NTASKS=16 SLURM_NPROCS=16 SLURM_PROCID=0",
        "SLURM_NTASKS=16 SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0 PMIX_RANK=0",
        "PMI_SIZE=1 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=2",
    ] {
        let (done, has_folder) = launched(variables, &[]);
        assert_eq!((done.code, done.stderr.as_str(), has_folder), (0, "", true), "{variables}");
    }
    let (first, _) = launched("PMIX_RANK=0", &[]);
    assert!(first.code == 0 && first.stderr.contains("searches alone"), "{first:?}");
}

fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(BINARY);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn interrupt(child: &Child) {
    let sent = Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status();
    assert!(sent.unwrap().success());
}

#[test]
fn ctrl_c_ends_a_command_without_a_search_with_130() {
    let mut child = spawn(&["fmt", "-"]);
    // More than a pipe holds, so the command has begun to read when this returns.
    let mut input = child.stdin.take().unwrap();
    input.write_all(&[b'\n'; 1 << 18]).unwrap();
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn ctrl_c_in_solve_says_how_far_it_came_and_gives_130() {
    // The superflip takes 20 turns, which is out of reach.
    let superflip = "--scramble=U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";
    let mut child = spawn(&[
        "solve",
        "3x3x3",
        superflip,
        "--optimal",
        "--no-cache",
        "--memory=64M",
        "--format=json",
    ]);
    // Progress is told once the search is under way.
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    interrupt(&child);
    let ended = child.wait_with_output().unwrap();
    let answer: serde_json::Value = serde_json::from_slice(&ended.stdout).unwrap();
    assert_eq!((ended.status.code(), &answer["interrupted"]), (Some(130), &true.into()));
}

/// A count does not stop by itself, so the program is ended under it.
#[test]
#[ignore = "takes some seconds"]
fn ctrl_c_in_a_count_keeps_the_members_before_it() {
    for words in [&["count"][..], &["analyze", "--plan"]] {
        let mut child = spawn(&[words, &["/dev/stdin", "--set=n=2,95", "--format=json"]].concat());
        let text = b"include \"nxnxn\"\nif n > 2 { move Idle := U U U U }";
        child.stdin.take().unwrap().write_all(text).unwrap();
        // The warning about `Idle` comes once the second member is read.
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        interrupt(&child);
        let ended = child.wait_with_output().unwrap();
        let answer: serde_json::Value = serde_json::from_slice(&ended.stdout).unwrap();
        let first = &answer["members"][0]["parameters"]["n"];
        assert_eq!((ended.status.code(), first), (Some(130), &2.into()));
    }
}
