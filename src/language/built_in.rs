//! The files under `puzzles/`, which are part of the library.

/// Each file's path without `.puz`, and its text, as `src/build.rs` has listed them. Those in a
/// folder are only for including.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/puzzles.rs"));

/// The names of the built-in puzzles.
pub(crate) fn built_in_names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|&(name, _)| name).filter(|name| !name.contains('/'))
}

/// The name and text of the built-in file at `path`, which has no `.puz`.
pub(super) fn built_in(path: &str) -> Option<(&'static str, &'static str)> {
    FILES.iter().copied().find(|&(name, _)| name == path)
}
