//! Commands, and what they are shown to print.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::{Run, finish};

pub struct Example<'a> {
    pub command: String,
    shown: Vec<&'a str>,
}

pub fn examples(block: &str) -> Vec<Example<'_>> {
    let prompt = if block.lines().any(|line| line.starts_with("$ ")) { "$ " } else { "" };
    let mut examples: Vec<Example> = Vec::new();
    for line in block.lines() {
        match (examples.last_mut(), line.strip_prefix(prompt)) {
            (Some(last), _) if last.command.ends_with('\\') => {
                last.command.pop();
                last.command += line;
            }
            (Some(last), None) => last.shown.push(line),
            _ => examples.push(Example { command: line[prompt.len()..].into(), shown: Vec::new() }),
        }
    }
    examples
}

impl Example<'_> {
    pub fn run(&self, folder: &Path) -> Result<(), String> {
        let Run { code, stdout, stderr } = shell(&self.command, folder);
        let expected =
            self.command.rsplit_once("# exit ").map_or(0, |(_, it)| it[..1].parse().unwrap());
        let shown = self.shown.join("\n");
        let shown: Vec<_> = shown.trim_end().lines().collect();
        let is_shown = |output: &String| {
            shown.is_empty() || lines_match(&shown, &output.trim_end().lines().collect::<Vec<_>>())
        };
        let outputs = [stdout.clone(), format!("{stderr}{stdout}"), format!("{stdout}{stderr}")];
        if code == expected && outputs.iter().any(is_shown) {
            return Ok(());
        }
        Err(format!("`{}` exits with {code} and prints:\n{stderr}{stdout}", self.command))
    }
}

/// Has puzzengine read its arguments in `command`, and do nothing.
pub fn check_flags(command: &str, folder: &Path) -> Result<(), String> {
    let words: Vec<_> = command.split(' ').collect();
    // A variable's value may name the binary without running it.
    let is_binary =
        |word: &&str| !word.contains('=') && word.rsplit('/').next() == Some("puzzengine");
    let Some(start) = words.iter().position(is_binary) else {
        return Ok(());
    };
    if words[..start].iter().any(|word| ["cargo", "git", "cd", "man"].contains(word)) {
        return Ok(());
    }
    let arguments = words[start + 1..]
        .iter()
        .take_while(|word| !word.starts_with(['|', '>', '<', '&', '#', ';']));
    let arguments: Vec<_> = arguments.copied().collect();
    // Arguments are read in order, so a wrong one is met before `--help`.
    let run = shell(&format!("puzzengine {} --help", arguments.join(" ")), folder);
    if run.code == 0 { Ok(()) } else { Err(format!("`{command}`: {}", run.stderr)) }
}

/// Runs `command` with `folder` as the user's home too.
fn shell(command: &str, folder: &Path) -> Run {
    let binaries = Path::new(env!("CARGO_BIN_EXE_puzzengine")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    // An example that should be `manual` would otherwise hold the tests up for hours.
    let limited = format!("ulimit -t 120\n{command}\nexit $?");
    shell.args(["-c", &limited]).current_dir(folder).stdin(Stdio::null());
    finish(shell.env("PATH", path).env("HOME", folder).env("XDG_CACHE_HOME", folder.join(".cache")))
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([], _) => printed.is_empty(),
        ([gap, rest @ ..], _) if gap.trim() == "..." => {
            (0..=printed.len()).any(|skipped| lines_match(rest, &printed[skipped..]))
        }
        ([first, rest @ ..], [line, others @ ..]) => {
            line_matches(first.trim_end(), line.trim_end()) && lines_match(rest, others)
        }
        (_, []) => false,
    }
}

fn line_matches(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else { return shown == printed };
    printed.strip_prefix(start).is_some_and(|printed| {
        (0..=printed.len()).filter_map(|it| printed.get(it..)).any(|end| line_matches(rest, end))
    })
}
