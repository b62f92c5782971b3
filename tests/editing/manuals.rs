//! Shell completions and the man page.

use std::process::Command;

use crate::common::{finish, run};

fn commands() -> Vec<String> {
    let help = run(&[], &["--help"]).stdout;
    let list = help.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap().0;
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(String::from).collect()
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = run(&[], &["completions", "bash"]).stdout;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, script).unwrap();
    let complete = |words: &[&str]| {
        let ask = r#". "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _puzzengine puzzengine "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}""#;
        finish(Command::new("bash").args(["-c", ask]).arg(file.path()).args(words)).stdout
    };
    assert_eq!(complete(&["puzzengine", "anal"]), "analyze\n");
    assert_eq!(complete(&["puzzengine", "fmt", "--che"]), "--check\n");
    assert_eq!(complete(&["puzzengine", "count", "--format", "j"]), "json\n");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(run(&[], &["completions", shell]).stdout.contains("max-depth"), "{shell}");
    }
}

#[test]
fn the_man_page_has_every_command_and_flag() {
    let page = run(&[], &["man"]).stdout.replace("\\-", "-");
    assert!(page.contains(".TH puzzengine 1"));
    assert!(commands().len() > 10);
    for name in commands() {
        assert!(page.contains(&format!("\n.SS {name}\n")), "{name}");
        let help = run(&[], &[&name, "-h"]).stdout;
        for flag in
            help.lines().filter_map(|line| line.trim().strip_prefix("--")?.split([' ', '[']).next())
        {
            assert!(page.contains(&format!("\\fB--{flag}\\fR")), "{name} --{flag}");
        }
    }
}
