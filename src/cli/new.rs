//! `new`: a file to start from.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use puzzengine::starter;

use super::common::Common;
use super::failure::Failure;
use super::output::{note, print};

#[derive(Args)]
pub(super) struct New {
    /// The file to make; `.puz` is added if it is missing [default: print the text]
    file: Option<PathBuf>,
}

impl New {
    pub(super) fn run(self, common: &Common) -> Result<(), Failure> {
        let Some(mut path) = self.file else { return print(&starter("My puzzle")) };
        if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
            let example = path.join("my.puz");
            let message = format!("name a file to make, such as `{}`", example.display());
            return Err(Failure::usage(message));
        }
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("puz")) {
            path.add_extension("puz");
        }
        let (name, title) = (path.display(), path.file_stem().unwrap_or_default());
        create(&path, &starter(&title.to_string_lossy())).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Failure::usage(format!("`{name}` is already there; choose another name"))
            }
            ErrorKind::NotFound | ErrorKind::NotADirectory => {
                Failure::usage(format!("cannot write `{name}`: make its folder first"))
            }
            _ => Failure::storage(format!("cannot write `{name}`: {error}")),
        })?;
        if !common.quiet {
            note(&format!("Wrote {name}. Edit it, then run `puzzengine analyze` on it."));
        }
        Ok(())
    }
}

/// Leaves no part of a file behind, which a second try would refuse to replace.
fn create(path: &Path, text: &str) -> std::io::Result<()> {
    let written = std::fs::File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| _ = std::fs::remove_file(path))
}
