//! Runs every example in the README and in `docs/`. `docs/writing-docs.md` has the rules.

mod blocks;
mod console;

use std::fs;
use std::path::{Path, PathBuf};

use blocks::{Block, blocks};
use console::{check_flags, examples};

use crate::common;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_quick_examples_work() {
    check_pages(false);
}

#[test]
#[ignore = "runs the searches that take seconds"]
fn the_long_examples_work() {
    check_pages(true);
}

/// `DOCS_PAGE=tutorial` chooses one page.
fn check_pages(long: bool) {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let chosen = std::env::var("DOCS_PAGE").ok();
    let pages: Vec<PathBuf> = docs
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|page| page.extension().is_some_and(|it| it == "md"))
        .filter(|page| chosen.as_ref().is_none_or(|it| page.file_stem().unwrap() == it.as_str()))
        .collect();
    assert!(!pages.is_empty());
    let mut faults = Vec::new();
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let name = page.strip_prefix(ROOT).unwrap().display();
        if !page.ends_with("rust.md") && text.contains("```rust") {
            faults.push(format!(
                "{name}: Rust goes in rust.md, whose blocks are documentation tests"
            ));
        }
        if !page.ends_with("python.md") && !page.ends_with("README.md") && text.contains("```py") {
            faults.push(format!("{name}: Python goes in python.md, whose blocks pytest runs"));
        }
        faults.extend(check_page(&text, long).iter().map(|fault| format!("{name}:{fault}")));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}

/// Each fault starts with the number of its block's line.
fn check_page(text: &str, long: bool) -> Vec<String> {
    let blocks = blocks(text);
    if long && !blocks.iter().any(|block| block.is_marked("long")) {
        return Vec::new();
    }
    let folder = tempfile::tempdir().unwrap();
    copy(&Path::new(ROOT).join("puzzles"), &folder.path().join("puzzles"));
    let faults = blocks.iter().filter_map(|block| {
        check_block(block, folder.path(), long)
            .err()
            .map(|fault| format!("{}: {fault}", block.line))
    });
    faults.collect()
}

fn check_block(block: &Block, folder: &Path, long: bool) -> Result<(), String> {
    if let Some(mark) = block.unknown_mark() {
        return Err(format!("unknown mark `{mark}`"));
    }
    let file = block.file().or((block.language == "puz").then_some("example.puz"));
    if let Some(path) = file.map(|name| folder.join(name)) {
        let start = if block.is_marked("append") {
            fs::read_to_string(&path).unwrap()
        } else {
            String::new()
        };
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, start + &block.text).unwrap();
    }
    match (block.language, file) {
        ("puz", Some(file)) => {
            let run = common::run_in(folder, &["check", file]);
            match (run.code == 0 && run.stderr.is_empty(), block.is_marked("faulty")) {
                (true, true) => Err("it is marked `faulty`, but has no fault".into()),
                (false, false) => Err(run.stderr),
                _ => Ok(()),
            }
        }
        ("console", _) => examples(&block.text).iter().try_for_each(|example| {
            if block.is_marked("manual") || (block.is_marked("long") && !long) {
                check_flags(&example.command, folder)
            } else {
                example.run(folder)
            }
        }),
        ("json", _) if !block.text.contains("...") => {
            serde_json::from_str::<serde_json::Value>(&block.text)
                .map(drop)
                .map_err(|it| it.to_string())
        }
        ("sh" | "bash" | "shell", _) => Err("commands go in a `console` block".into()),
        _ if block.text.starts_with("$ ") => Err("commands go in a `console` block".into()),
        _ => Ok(()),
    }
}

fn copy(from: &Path, to: &Path) {
    let Ok(entries) = fs::read_dir(from) else {
        fs::copy(from, to).unwrap();
        return;
    };
    fs::create_dir(to).unwrap();
    for name in entries.map(|entry| entry.unwrap().file_name()) {
        copy(&from.join(&name), &to.join(&name));
    }
}

#[test]
fn a_wrong_example_is_caught() {
    for (block, is_right) in [
        ("puz\norbit p { a b }\nmove R = (a b)", true),
        ("puz\norbit p { a b }\nmove R = (a c)", false),
        ("puz\norbit p { a b }", false),
        ("puz faulty\norbit p { a b }", true),
        (
            "console\n$ puzzengine explain novice L\n...\nOrder     6, ...\nLength ... in step\n...",
            true,
        ),
        ("console\n$ puzzengine explain novice L\n...\nOrder     5\n...", false),
        ("console\n$ puzzengine explain novice L\nSequence  L", false),
        ("console\npuzzengine explain novice Q", false),
        ("console\npuzzengine explain novice \\\n  Q # exit 2", true),
        ("console manual\nmpirun -n 2 puzzengine analyze none.puz --quiet > out", true),
        ("console manual\npuzzengine analyze none.puz --no-such-flag", false),
        ("console slow\npuzzengine list", false),
    ] {
        let faults = check_page(&format!("```{block}\n```\n"), false);
        assert_eq!(faults.is_empty(), is_right, "{block}\n{faults:?}");
    }
}
