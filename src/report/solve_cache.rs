//! What `cache` says.

use std::fmt;

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;
use puzzengine_model::wording::{bytes, counted};
use puzzengine_search::store::{Cache, Label, Listed};
use serde::Serialize;

/// The files that are in a [`Cache`](crate::Cache), or were until now. It prints and serialises as
/// `cache` does.
///
/// ```
/// # use puzzengine::*;
/// assert!(Cache::new("tables").list()?.to_string().starts_with("No tables"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Serialize)]
pub struct CacheReport {
    folder: String,
    cleared: bool,
    bytes: u64,
    tables: Vec<TableReport>,
}

/// The last three are null for a file that cannot be used.
#[derive(Serialize)]
struct TableReport {
    file: String,
    bytes: u64,
    puzzle: Option<String>,
    metric: Option<String>,
    content: Option<String>,
}

impl CacheReport {
    pub(crate) fn new(cache: &Cache, files: Vec<Listed>, cleared: bool) -> Self {
        let table = |file: Listed| {
            let part = |of: fn(&Label) -> &String| file.label.as_ref().map(of).cloned();
            TableReport {
                file: file.path.file_name().unwrap_or_default().display().to_string(),
                bytes: file.bytes,
                puzzle: part(|label| &label.puzzle),
                metric: part(|label| &label.metric),
                content: part(|label| &label.content),
            }
        };
        let order = |table: &TableReport| (table.puzzle.clone(), table.metric.clone(), table.bytes);
        let tables = files.into_iter().map(table).lean_sorted_by_key(order).collect_vec();
        let (folder, bytes) =
            (cache.folder().display().to_string(), tables.iter().map(|it| it.bytes).sum());
        Self { folder, cleared, bytes, tables }
    }

    fn text(&self) -> String {
        let (count, size) = (counted(self.tables.len(), "table"), bytes(self.bytes as f64));
        let line = |table: &TableReport| {
            let what = match (&table.puzzle, &table.metric, &table.content) {
                (Some(puzzle), Some(metric), Some(content)) => {
                    format!("{puzzle}, metric `{metric}`: {content}")
                }
                _ => format!("{}: unfinished, damaged or of another version", table.file),
            };
            format!("{:>10}  {what}\n", bytes(table.bytes as f64))
        };
        match (self.tables.is_empty(), self.cleared) {
            (true, _) => format!("No tables in {}", self.folder),
            (false, true) => format!("Removed {count} ({size}) from {}", self.folder),
            (false, false) => {
                format!(
                    "{count} ({size}) in {}\n{}",
                    self.folder,
                    self.tables.iter().map(line).join("")
                )
            }
        }
    }
}

impl fmt::Display for CacheReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text())
    }
}
