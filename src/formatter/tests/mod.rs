mod fuzz;
mod grammar;
mod layout;
mod meaning;

use std::path::{Path, PathBuf};

use crate::testing::parse_puzzle;

/// Every `.puz` file in the repository, and every example in its docs.
fn shipped_texts() -> Vec<String> {
    fn files(folder: PathBuf) -> Vec<PathBuf> {
        let Ok(entries) = folder.read_dir() else { return vec![folder] };
        entries.flat_map(|entry| files(entry.unwrap().path())).collect()
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["puzzles", "tests", "benches", "docs", "src/formatter"];
    let mut paths: Vec<_> = folders.iter().flat_map(|it| files(root.join(it))).collect();
    paths.sort();
    let mut texts = Vec::new();
    for path in paths {
        let text = || std::fs::read_to_string(&path).unwrap();
        match path.extension().and_then(|it| it.to_str()) {
            Some("puz") => texts.push(text()),
            Some("md") => texts.extend(text().split("\n```puz").skip(1).map(|block| {
                block.split_once('\n').unwrap().1.split("```").next().unwrap().to_string()
            })),
            _ => {}
        }
    }
    texts
}

/// All that the text says, or `None` if it has an error. A puzzle keeps some sequences' text
/// beside their moves, so spaces are left out.
fn meaning(text: &str) -> Option<String> {
    parse_puzzle(text).ok().map(|puzzle| format!("{puzzle:?}").replace(' ', ""))
}

/// Formats `text`, and checks all that the formatter promises. `None` if it refuses.
#[track_caller]
fn checked_format(text: &str) -> Option<String> {
    let before = meaning(text);
    let Ok(formatted) = super::tidy("text", text) else {
        assert!(before.is_none(), "a valid text is refused:\n{text}");
        return None;
    };
    let ink = |text: &str| {
        text.replace(|c: char| c.is_whitespace() || "\u{FEFF}\u{200B}".contains(c), "")
    };
    let comments = |text: &str| -> Vec<String> {
        let source = crate::language::Source::new("text", text);
        let comments = source.text.lines().filter(|line| !line.contains(['"', '“']));
        comments.filter_map(|line| Some(line.split_once('#')?.1.trim_end().into())).collect()
    };
    let both = format!("\n{text}\n-- became --\n{formatted}");
    assert!(meaning(&formatted) == before, "the meaning changed:{both}");
    assert_eq!(ink(&formatted), ink(text), "{both}");
    assert_eq!(comments(&formatted), comments(text), "{both}");
    let again = super::tidy("text", &formatted).expect(&both);
    assert!(again == formatted, "not settled:{both}\n-- and then --\n{again}");
    Some(formatted)
}
