//! A snapshot of each file under `puzzles/`. A new file gets one with no new code.

use std::path::Path;

use puzzengine::{AnalysisOptions, CountOptions, Puzzle};

/// A puzzle of more positions gets its first levels, up to one that has more than these.
const WHOLE_POSITIONS: u32 = 5_000_000;
const LAST_LEVEL_POSITIONS: u64 = 1000;

#[test]
fn each_keeps_its_count_and_its_tables() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("puzzles");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "puz")) {
        let puzzle = Puzzle::load(&path).unwrap();
        let mut brief = CountOptions::default();
        brief.brief = true;
        let count = puzzle.count_with(&brief).unwrap();
        let is_whole =
            count.positions().is_some_and(|positions| *positions <= WHOLE_POSITIONS.into());

        let mut options = AnalysisOptions::default();
        (options.antipodes, options.metrics) = (0, vec![puzzle.metrics()[0].into()]);
        let table = |depth| {
            options.max_depth = (!is_whole).then_some(depth);
            puzzle.analyze(&options).unwrap().tables.remove(0)
        };
        let mut tables = (1..).map(table);
        let table = tables.find(|it| is_whole || it.counts.last() > Some(&LAST_LEVEL_POSITIONS));
        let name = path.file_name().unwrap().to_str().unwrap();
        insta::with_settings!({ snapshot_suffix => name, input_file => &path, omit_expression => true }, {
            insta::assert_snapshot!(table.unwrap());
        });
    }
}
