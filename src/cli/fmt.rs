//! `fmt`: tidy files in place.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::common::Common;
use super::failure::Failure;
use super::output::{note, print, print_json, show_diagnostics};
use super::save::save;
use crate::formatter::format;
use crate::interop::has_foreign_ending;
use crate::language::limits::MAX_BYTES;
use crate::language::survey::read_text;

const STANDARD_INPUT: &str = "-";

#[derive(Args)]
pub(super) struct Fmt {
    /// .puz files, or - to read standard input and print the result
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing: name the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let json = common.wants_json();
        let (mut changed, mut rejected) = (Vec::new(), false);
        for file in &self.files {
            match self.tidy(file) {
                Ok(changes) => changed.extend(changes.then(|| file.display().to_string())),
                Err(Failure::Unreadable(error)) => {
                    show_diagnostics(error.diagnostics());
                    rejected = true;
                }
                Err(Failure::Usage(message)) => {
                    note(&format!("error: {message}"));
                    rejected = true;
                }
                Err(failure) => return Err(failure),
            }
        }
        let printed = if !self.check && self.files.iter().any(|file| file == STANDARD_INPUT) {
            Ok(())
        } else if json {
            print_json(&json!({ "changed": changed }))
        } else {
            let verb = if self.check { "needs formatting" } else { "formatted" };
            let lines = changed.iter().map(|name| format!("{name}: {verb}\n"));
            print(&lines.filter(|_| self.check || !common.quiet).collect::<String>())
        };
        if rejected {
            Err(Failure::Rejected)
        } else if self.check && !changed.is_empty() {
            Failure::no_after(printed)
        } else {
            printed
        }
    }

    /// Returns whether formatting makes a difference.
    fn tidy(&self, file: &Path) -> Result<bool, Failure> {
        let (name, is_piped) = (file.display().to_string(), file == STANDARD_INPUT);
        if has_foreign_ending(file) {
            return Err(Failure::Usage(format!(
                "`fmt` is for .puz files; make one with `puzzengine convert {name} --to puz`"
            )));
        } else if file.is_dir() {
            let files = file.join("*.puz");
            let message = format!("`{name}` is a folder; name its files: `{}`", files.display());
            return Err(Failure::Usage(message));
        } else if !is_piped && !self.check && file.exists() && !file.is_file() {
            let message = format!("`{name}` is no plain file; `fmt -` reads standard input");
            return Err(Failure::Usage(message));
        }
        let text = if is_piped { read_standard_input()? } else { read_text(file)? };
        let formatted = format(&name, &text)?;
        if is_piped && !self.check {
            print(&formatted)?;
        } else if formatted != text && !self.check {
            save(file, &formatted)?;
        }
        Ok(formatted != text)
    }
}

fn read_standard_input() -> Result<String, Failure> {
    let unreadable = |why| Failure::Usage(format!("cannot read standard input: {why}"));
    let text = io::read_to_string(io::stdin().take(MAX_BYTES as u64 + 1))
        .map_err(|error| unreadable(error.to_string()))?;
    if text.len() > MAX_BYTES {
        return Err(unreadable(format!("it is past the limit of {} MiB", MAX_BYTES >> 20)));
    }
    Ok(text)
}
