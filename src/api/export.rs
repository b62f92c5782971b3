//! A puzzle, or its graph, for another tool.

use puzzengine_search::graph;

use crate::interop::{to_gap, to_kpuzzle, to_puz, to_tws};
use crate::{Control, Error, Export, Graph, Puzzle};

/// A format that [`Puzzle::export`] writes.
///
/// ```
/// # use puzzengine::*;
/// assert!(Puzzle::load("floppy")?.export(FileFormat::Gap)?.text.contains("Group"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileFormat {
    /// One `.puz` file, with no includes.
    Puz,
    /// A definition for twsearch.
    Tws,
    /// KPuzzle JSON, for cubing.js and twips.
    Kpuzzle,
    /// A permutation group for GAP.
    Gap,
}

/// Which graph to make. Start from the default and set fields.
///
/// ```
/// # use puzzengine::*;
/// let mut options = GraphOptions::default();
/// options.max_depth = Some(1);
/// assert_eq!(Puzzle::load("floppy")?.graph(&options)?.graphml().matches("<node ").count(), 5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GraphOptions {
    /// The name of the metric whose terms are the edges. By default the puzzle's first.
    pub metric: Option<String>,
    /// The greatest distance of a position.
    pub max_depth: Option<usize>,
    /// A stop gives an error.
    pub control: Control,
}

impl Puzzle {
    /// The definition in another format, with all that is lost on the way.
    ///
    /// ```
    /// use puzzengine::{FileFormat, Puzzle};
    ///
    /// let export = Puzzle::load("floppy")?.export(FileFormat::Puz)?;
    /// assert!(export.losses.is_empty());
    /// assert_eq!(Puzzle::parse(&export.text)?.moves(), ["R", "F", "L", "B"]);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn export(&self, format: FileFormat) -> Result<Export, Error> {
        let (puzzle, metrics) = (self.model(), &self.chosen_metrics(&[])?);
        Ok(match format {
            FileFormat::Puz => to_puz(puzzle).after_comments(&self.0.legend.comments),
            FileFormat::Tws => to_tws(puzzle, metrics)?,
            FileFormat::Kpuzzle => to_kpuzzle(puzzle, metrics),
            FileFormat::Gap => to_gap(puzzle, metrics)?,
        })
    }

    /// The graph of the positions that can be solved, if they are at most 200,000.
    ///
    /// ```
    /// let graph = puzzengine::Puzzle::load("floppy")?.graph(&Default::default())?;
    /// assert_eq!(graph.dot().matches(" -> ").count(), 192 * 4);
    /// assert_eq!(graph.graphml().matches("<node ").count(), 192);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn graph(&self, options: &GraphOptions) -> Result<Graph, Error> {
        let metric = self.chosen_metric(&options.metric)?;
        let puzzle = self.in_metric(metric)?;
        let graph = graph::Graph::new(&puzzle, metric, options.max_depth, &options.control)?;
        Ok(Graph { puzzle, graph })
    }
}
