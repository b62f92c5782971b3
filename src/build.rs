//! Lists the files under `puzzles/`, so that a new one is built in with no new code.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=puzzles");
    let mut names = Vec::new();
    list(Path::new("puzzles"), "", &mut names)?;
    names.sort();
    let entry = |name: &String| {
        let path = format!("/puzzles/{name}.puz");
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
    };
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(
        folder.join("puzzles.rs"),
        format!("&[{}]", names.iter().map(entry).collect::<String>()),
    )
}

fn list(folder: &Path, prefix: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            list(&entry.path(), &format!("{name}/"), names)?;
        } else if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            names.extend(name.strip_suffix(".puz").map(String::from));
        }
    }
    Ok(())
}
