//! A puzzle: reading it, choosing its moves, and what it is made of.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use puzzengine_group::{GroupTooLarge, WithGroup, check_size};
use puzzengine_model as model;
use puzzengine_model::{Frame, Metric};

use crate::interop::{Legend, Listing, Opened, open};
use crate::language::{Advice, Disk, built_in_names, parse_text, read_terms, suggest};
use crate::{Diagnostic, Error, ReadError, Value};

/// A checked definition: pieces, moves, colors and metrics. A clone shares it.
///
/// ```
/// let puzzle = puzzengine::Puzzle::load("floppy")?;
/// assert_eq!((puzzle.moves(), puzzle.metrics()), (vec!["R", "F", "L", "B"], vec!["turn", "step"]));
/// assert_eq!((puzzle.orbits().len(), puzzle.slots().len()), (2, 8));
/// assert!(puzzle.rotations().is_empty() && puzzle.warnings().is_empty());
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone)]
pub struct Puzzle(pub(super) Arc<Definition>);

#[derive(Clone)]
pub(super) struct Definition {
    /// As its file has it. Positions and sequences may use all of its moves.
    pub declared: Arc<model::Puzzle>,
    /// What searches work on.
    pub played: Arc<model::Puzzle>,
    /// The text of [`Puzzle::with_moves`].
    pub moves: Option<String>,
    pub legend: Legend,
    /// For a puzzle from permutations.
    pub listing: Option<Arc<Listing>>,
    pub warnings: Vec<Diagnostic>,
    files: Vec<PathBuf>,
    whole_parameters: Vec<(String, i64)>,
    fallback: OnceLock<Option<Puzzle>>,
}

impl Puzzle {
    /// Reads the file at `path` or, if there is none, the built-in puzzle of that name. The file
    /// may be `.puz`, twsearch's `.tws`, ksolve's `.def`, KPuzzle `.json` or GAP's `.gap`.
    ///
    /// ```
    /// assert_eq!(puzzengine::Puzzle::load("dualcircle")?.title(), "Dual Circle");
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::load_with(path, &[])
    }

    /// [`Self::load`], with values for the parameters of a family.
    ///
    /// ```
    /// let puzzle = puzzengine::Puzzle::load_with("pancakes", &[("n", 5)])?;
    /// assert_eq!(puzzle.parameters(), [("n".into(), 5)]);
    /// assert_eq!(puzzle.count()?.positions(), Some(&120u32.into()));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn load_with(
        path: impl AsRef<Path>,
        parameters: &[(&str, i64)],
    ) -> Result<Self, ReadError> {
        Self::load_member(path, &whole(parameters))
    }

    /// [`Self::load_with`], where a value may be a decimal too.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let puzzle = Puzzle::load_member("helicopter", &[("depth".into(), Value::Decimal(0.2))])?;
    /// assert_eq!(puzzle.orbits(), ["corners", "edges", "centers1", "centers2"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn load_member(
        path: impl AsRef<Path>,
        values: &[(String, Value)],
    ) -> Result<Self, ReadError> {
        open(&Disk, path.as_ref(), values, Advice::Wanted).map(Self::opened)
    }

    /// Reads the text of a `.puz` file. It can include only built-in files.
    ///
    /// ```
    /// let error = puzzengine::Puzzle::parse("orbit beads { a b }\nmove R = (a c)").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].line(), 2);
    /// assert_eq!(error.diagnostics()[0].message(), "unknown slot `c`");
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        Self::parse_with(text, &[])
    }

    /// [`Self::parse`], with values for the parameters of a family.
    ///
    /// ```
    /// let ring = "parameter n = 3\norbit beads { 1..[n] }\nmove R = (1..[n])";
    /// assert_eq!(puzzengine::Puzzle::parse_with(ring, &[("n", 7)])?.slots().len(), 7);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn parse_with(text: &str, parameters: &[(&str, i64)]) -> Result<Self, ReadError> {
        Self::parse_member(text, &whole(parameters))
    }

    /// [`Self::parse_with`], where a value may be a decimal too.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let text = "parameter d = 0.2\nsolid octahedron\ncut faces depth [d]";
    /// let values = [("d".to_owned(), Value::Decimal(0.4))];
    /// assert_eq!(Puzzle::parse_member(text, &values)?.values(), values);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn parse_member(text: &str, values: &[(String, Value)]) -> Result<Self, ReadError> {
        parse_text(text, values, Advice::Wanted).map(Self::parsed)
    }

    /// The names of the built-in puzzles.
    ///
    /// ```
    /// assert!(puzzengine::Puzzle::built_in().any(|name| name == "turnstile"));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        built_in_names()
    }

    /// The same puzzle with only these moves, as `--moves` gives it. Scrambles may still use all.
    ///
    /// ```
    /// let two_faces = puzzengine::Puzzle::load("3x3x3")?.with_moves("U R")?;
    /// assert_eq!(two_faces.count()?.positions(), Some(&73_483_200u32.into()));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn with_moves(&self, terms: &str) -> Result<Self, Error> {
        self.reading(|member| {
            let played = member.restricted(terms)?.into();
            let (moves, fallback) = (Some(terms.into()), OnceLock::new());
            Ok(Self(Arc::new(Definition {
                played,
                moves,
                fallback,
                ..Definition::clone(&member.0)
            })))
        })
    }

    /// The title from the definition, or else its file's stem.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.title(), "Floppy Cube");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn title(&self) -> &str {
        &self.0.declared.title
    }

    /// The whole numbers that chose this member of a family.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("pancakes")?.parameters(), [("n".to_owned(), 10)]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn parameters(&self) -> &[(String, i64)] {
        &self.0.whole_parameters
    }

    /// The values of all its parameters, whole or decimal.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("helicopter")?.values(), [("depth".to_owned(), Value::Decimal(0.25))]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn values(&self) -> &[(String, Value)] {
        &self.0.declared.parameters
    }

    /// The names of the orbits, each of which is a sort of piece.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.orbits(), ["corners", "edges"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn orbits(&self) -> Vec<&str> {
        self.0.declared.orbits.iter().map(|orbit| orbit.name.as_str()).collect()
    }

    /// The names of the places where pieces sit.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.slots()[..2], ["FR", "FL"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn slots(&self) -> &[String] {
        &self.0.declared.slot_names
    }

    /// The names of the moves that searches use.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.moves(), ["R", "F", "L", "B"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn moves(&self) -> Vec<&str> {
        self.model().moves.iter().map(|each| each.name.as_str()).collect()
    }

    /// The names that turn the whole puzzle.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("3x3x3")?.rotations(), ["x", "y", "z"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn rotations(&self) -> Vec<&str> {
        self.0.declared.rotations.iter().map(|each| each.name.as_str()).collect()
    }

    /// The names of the metrics. The default ones come first.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.metrics(), ["turn", "step"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn metrics(&self) -> Vec<&str> {
        self.model().metrics.iter().map(|metric| metric.name.as_str()).collect()
    }

    /// Whether rules can block a move.
    ///
    /// ```
    /// assert!(puzzengine::Puzzle::load("bicube")?.has_rules());
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn has_rules(&self) -> bool {
        !self.model().rules.is_empty()
    }

    /// What is valid in the definition, but probably not what was meant.
    ///
    /// ```
    /// # use puzzengine::*;
    /// for warning in Puzzle::load("floppy")?.warnings() {
    ///     eprintln!("{warning}");
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Every file that was read for it.
    ///
    /// ```
    /// assert_eq!(puzzengine::Puzzle::load("puzzles/floppy.puz")?.files()[0], *"puzzles/floppy.puz");
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn files(&self) -> &[PathBuf] {
        &self.0.files
    }

    /// What searches work on.
    pub(super) fn model(&self) -> &model::Puzzle {
        &self.0.played
    }

    pub(super) fn opened(Opened { puzzle, legend, warnings, paths }: Opened) -> Self {
        Self::new(puzzle.into(), legend, warnings, paths)
    }

    pub(super) fn parsed((puzzle, warnings): (model::Puzzle, Vec<Diagnostic>)) -> Self {
        let legend = Legend::of(&puzzle);
        Self::new(puzzle.into(), legend, warnings, Vec::new())
    }

    pub(super) fn new(
        declared: Arc<model::Puzzle>,
        legend: Legend,
        warnings: Vec<Diagnostic>,
        files: Vec<PathBuf>,
    ) -> Self {
        let (played, fallback) = (Arc::clone(&declared), OnceLock::new());
        let whole =
            declared.parameters.iter().filter_map(|(name, it)| Some((name.clone(), it.whole()?)));
        Self(Arc::new(Definition {
            whole_parameters: whole.collect(),
            declared,
            played,
            moves: None,
            legend,
            listing: None,
            warnings,
            files,
            fallback,
        }))
    }

    /// The puzzle with `played` in place of what searches work on.
    pub(super) fn playing(&self, played: model::Puzzle) -> Self {
        Self(Arc::new(Definition { played: played.into(), ..Definition::clone(&self.0) }))
    }

    /// Another definition, with the same choice of moves.
    pub(super) fn redeclared(
        &self,
        declared: Arc<model::Puzzle>,
        legend: Legend,
        warnings: Vec<Diagnostic>,
    ) -> Result<Self, Error> {
        let other = Self::new(declared, legend, warnings, self.0.files.clone());
        self.0.moves.as_ref().map_or(Ok(other.clone()), |terms| other.with_moves(terms))
    }

    /// The member of the family that reads what this one cannot.
    pub(super) fn fallback(&self) -> Option<&Self> {
        let member = || {
            let declared = self.0.declared.fallback.clone()?;
            let legend = Legend::of(&declared);
            self.redeclared(declared, legend, self.0.warnings.clone()).ok()
        };
        self.0.fallback.get_or_init(member).as_ref()
    }

    /// What `read` gives for this puzzle or, if that is an error, for its fallback.
    pub(super) fn reading<T, E>(&self, read: impl Fn(&Self) -> Result<T, E>) -> Result<T, E> {
        read(self).or_else(|error| self.fallback().map_or(Err(error), &read))
    }

    /// Whether the positions and sequences of one are those of the other.
    pub(super) fn is_declared_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.declared, &other.0.declared)
    }

    /// What searches work on, if its group can be built.
    pub(super) fn searchable(&self) -> Result<&Arc<model::Puzzle>, GroupTooLarge> {
        check_size(&self.model().twists, &self.model().generators()).map(|()| &self.0.played)
    }

    /// The metrics with these names, each once, or else the default ones.
    pub(super) fn chosen_metrics(&self, names: &[String]) -> Result<Vec<&Metric>, Error> {
        if names.is_empty() {
            return Ok(self.model().default_metrics().iter().collect());
        }
        let unknown = |name: &str| {
            Error::input(format!(
                "unknown metric `{name}`; {}",
                suggest(name, "metrics", self.metrics())
            ))
        };
        names
            .iter()
            .unique()
            .map(|name| self.model().metric(name).ok_or_else(|| unknown(name)))
            .collect()
    }

    /// The metric with this name, or else the first.
    pub(super) fn chosen_metric(&self, name: &Option<String>) -> Result<&Metric, Error> {
        Ok(self.chosen_metrics(name.as_slice())?[0])
    }

    /// What searches in `metric` work on.
    pub(super) fn in_metric(&self, metric: &Metric) -> Result<Arc<model::Puzzle>, Error> {
        Ok(match self.model().for_metric(metric)? {
            Cow::Borrowed(_) => Arc::clone(&self.0.played),
            Cow::Owned(puzzle) => puzzle.into(),
        })
    }

    fn restricted(&self, text: &str) -> Result<model::Puzzle, Error> {
        let mut puzzle = model::Puzzle::clone(&self.0.declared);
        let terms = read_terms(&puzzle, "--moves", text)?;
        if terms.is_empty() {
            return Err(Error::input(
                "`--moves` names no move; list some, as in `--moves \"U R2\"`",
            ));
        }
        puzzle.check_moves(&terms).map_err(Error::input)?;
        // Other programs know a rotation by its name alone, and take it for a move when told to.
        let is_rotation =
            |term: &model::Sequence| matches!(term.powers[..], [it] if puzzle.is_rotation(it.of));
        let is_bare = |term| is_rotation(term) || puzzle.regrip_by(term).is_none();
        if self.0.legend.is_foreign() && terms.iter().any(is_rotation) && terms.iter().all(is_bare)
        {
            puzzle.frame = Frame::Fixed;
        }
        Ok(puzzle.restricted(&terms)?)
    }
}

fn whole(parameters: &[(&str, i64)]) -> Vec<(String, Value)> {
    parameters.iter().map(|&(name, value)| (name.into(), Value::Whole(value))).collect()
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Puzzle")
            .field("title", &self.title())
            .field("parameters", &self.values())
            .field("moves", &self.moves())
            .finish_non_exhaustive()
    }
}
