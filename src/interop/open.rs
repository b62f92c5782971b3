//! Reads a puzzle from a file in any format.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use puzzengine_model::{Puzzle, Value};

use super::any_format::AnyFormat;
use super::import::{Legend, import, read_foreign};
use crate::language::{Advice, Diagnostic, Disk, Files, ReadError, load_from};

/// A puzzle, and what else was learnt in reading it.
pub(crate) struct Opened {
    pub puzzle: Puzzle,
    pub legend: Legend,
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read.
    pub paths: Vec<PathBuf>,
}

/// Reads the file at `path`, or else the built-in puzzle of that name, with values for a family's
/// parameters.
pub(crate) fn open(
    files: &dyn Files,
    path: &Path,
    parameters: &[(String, Value)],
    advice: Advice,
) -> Result<Opened, ReadError> {
    let Some((source, dialect)) = read_foreign(path)? else {
        let files = AnyFormat::new(files);
        let (puzzle, warnings) = load_from(&files, path, parameters, advice)?;
        let mut legend = Legend::of(&puzzle);
        files.legends.take().iter().for_each(|included| legend.adopt(included));
        return Ok(Opened { puzzle, legend, warnings, paths: files.paths.take() });
    };
    if let Some((name, _)) = parameters.first() {
        let error = format!("the puzzle has no parameter `{name}`");
        return Err(Diagnostic::error(&source.whole().first_character(), error)
            .with_hint("only a .puz file has parameters; leave out `--set`")
            .into());
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let ((puzzle, legend), warnings) = import(&source, dialect, &stem)?;
    Ok(Opened { puzzle, legend, warnings, paths: vec![path.into()] })
}

/// The disk, with each file read only once, so that all members of a family come from one text.
#[derive(Default)]
pub(crate) struct Remembered(Mutex<HashMap<PathBuf, Vec<u8>>>);

impl Files for Remembered {
    fn identify(&self, path: &Path) -> Option<PathBuf> {
        Disk.identify(path)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(path) {
            known.insert(path.into(), Disk.read(path)?);
        }
        Ok(known[path].clone())
    }
}
