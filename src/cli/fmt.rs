//! `fmt`: tidy files in place.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use puzzengine::{ErrorKind, tidy, tidy_file};
use serde_json::json;

use super::common::Common;
use super::failure::{Failure, say};
use super::output::{print, print_json};
use super::progress::Waiting;
use super::save::save;

const STANDARD_INPUT: &str = "-";
/// Far past the limit for a definition.
const MAX_PIPED_BYTES: u64 = 32 << 20;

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
                Err(Failure::Failed(error)) if error.kind() == ErrorKind::Input => {
                    say(&error);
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
            Err(Failure::Said(ErrorKind::Input))
        } else if self.check && !changed.is_empty() {
            Failure::no_after(printed)
        } else {
            printed
        }
    }

    /// Returns whether formatting makes a difference.
    fn tidy(&self, file: &Path) -> Result<bool, Failure> {
        let (name, is_piped) = (file.display().to_string(), file == STANDARD_INPUT);
        if file.is_dir() {
            let files = file.join("*.puz");
            let message = format!("`{name}` is a folder; name its files: `{}`", files.display());
            return Err(Failure::usage(message));
        } else if !is_piped && !self.check && file.exists() && !file.is_file() {
            let message = format!("`{name}` is no plain file; `fmt -` reads standard input");
            return Err(Failure::usage(message));
        }
        let [text, formatted] = if is_piped {
            let text = read_standard_input()?;
            [text.clone(), tidy(&name, &text)?]
        } else {
            tidy_file(file)?
        };
        if is_piped && !self.check {
            print(&formatted)?;
        } else if formatted != text && !self.check {
            save(file, &formatted)?;
        }
        Ok(formatted != text)
    }
}

/// Of a longer text it takes enough for the formatter to refuse.
fn read_standard_input() -> Result<String, Failure> {
    io::read_to_string(Waiting(io::stdin()).take(MAX_PIPED_BYTES))
        .map_err(|error| Failure::usage(format!("cannot read standard input: {error}")))
}
