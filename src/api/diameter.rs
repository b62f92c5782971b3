//! The diameter of a puzzle that may be too large for a table: its proof, its plan and its check.

use std::fmt;
use std::path::PathBuf;

use puzzengine_solve::diameter::{Audit, Bounds, Forecast, Request, audit, diameter, forecast};
use serde::{Serialize, Serializer};

use crate::report::{
    AuditJson, BoundsJson, ForecastJson, audit_parts, bounds_parts, forecast_parts, text,
};
use crate::{AnalysisOptions, Control, Error, Example, Plan, Puzzle, Ranks};

/// What to prove, and within which limits. Start from the default and set fields.
///
/// ```
/// # use puzzengine::*;
/// let mut options = DiameterOptions::default();
/// options.metric = Some("step".into());
/// assert_eq!(Puzzle::load("floppy")?.diameter(&options)?.diameter(), Some(8));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiameterOptions {
    /// The metric's name. By default the puzzle's first.
    pub metric: Option<String>,
    /// How many of the farthest positions to list. By default 20.
    pub antipodes: usize,
    /// Whether to use cosets even if the whole table fits.
    pub cosets: bool,
    /// A folder that keeps the record of each finished coset, so that the same call goes on from there.
    pub checkpoint: Option<PathBuf>,
    /// A folder for a table that has to go to disk. Nothing is left in it.
    pub scratch: Option<PathBuf>,
    /// Do only this part of the cosets: its number, from 1, and how many parts there are.
    pub part: Option<(usize, usize)>,
    /// A proof that this stops gives the bounds that it has reached.
    pub control: Control,
}

impl Default for DiameterOptions {
    fn default() -> Self {
        let AnalysisOptions { antipodes, control, .. } = AnalysisOptions::default();
        Self {
            metric: None,
            antipodes,
            cosets: false,
            checkpoint: None,
            scratch: None,
            part: None,
            control,
        }
    }
}

/// Proven bounds on the greatest distance. It prints and serialises as `diameter` does, and
/// [`Puzzle::diameter`] makes it.
///
/// ```
/// # use puzzengine::*;
/// println!("{}", Puzzle::load("floppy")?.diameter(&Default::default())?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diameter {
    puzzle: Puzzle,
    bounds: Bounds,
}

/// What a proof would take. It prints and serialises as `diameter --plan` does, and
/// [`Puzzle::plan_diameter`] makes it.
///
/// ```
/// # use puzzengine::*;
/// println!("{}", Puzzle::load("floppy")?.plan_diameter(&Default::default())?);
/// # Ok::<(), Error>(())
/// ```
pub struct DiameterPlan {
    metric: String,
    forecast: Forecast,
    table: Option<Plan>,
}

/// The result of checking a record. It prints and serialises as `diameter --check` does, and
/// [`Puzzle::check_diameter`] makes it.
///
/// ```no_run
/// # use puzzengine::*;
/// let mut options = DiameterOptions::default();
/// options.checkpoint = Some("kept".into());
/// println!("{}", Puzzle::load("trio")?.check_diameter(3, 0, &options)?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DiameterCheck {
    puzzle: Puzzle,
    audit: Audit,
}

impl Puzzle {
    /// Proves bounds on the diameter until they meet: by the whole table if that fits, and otherwise
    /// by the cosets of a subgroup.
    ///
    /// ```
    /// let mut options = puzzengine::DiameterOptions::default();
    /// options.cosets = true;
    /// let pancakes = puzzengine::Puzzle::load("pancakes")?;
    /// assert_eq!(pancakes.diameter(&options)?.diameter(), Some(11));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn diameter(&self, options: &DiameterOptions) -> Result<Diameter, Error> {
        self.diameter_on(&Ranks::alone(), options)
    }

    /// [`Self::diameter`], shared among `ranks`. Each of them calls this, and only the first one's
    /// result is whole.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let found = Puzzle::load("floppy")?.diameter_on(&Ranks::alone(), &Default::default())?;
    /// assert_eq!(found.diameter(), Some(8));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn diameter_on(&self, ranks: &Ranks, options: &DiameterOptions) -> Result<Diameter, Error> {
        let request = self.request(options)?;
        let bounds = rayon::scope(|_| diameter(self.model(), &request, &*ranks.0))?;
        Ok(Diameter { puzzle: self.clone(), bounds })
    }

    /// The way that [`Self::diameter`] would take, and its time. Where that is by cosets, it covers a
    /// few of them.
    ///
    /// ```
    /// let plan = puzzengine::Puzzle::load("floppy")?.plan_diameter(&Default::default())?;
    /// assert!(plan.to_string().contains("192 positions"));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn plan_diameter(&self, options: &DiameterOptions) -> Result<DiameterPlan, Error> {
        let request = self.request(options)?;
        let forecast = rayon::scope(|_| forecast(self.model(), &request))?;
        let table = match &forecast {
            Forecast::Table(options) => Some(self.plan(options, None)?),
            Forecast::Cosets { .. } => None,
        };
        Ok(DiameterPlan { metric: request.analysis.metrics.concat(), forecast, table })
    }

    /// Checks the record in the checkpoint's folder: replays its solutions, adds up its cosets, and
    /// covers a `sample` of them again in another way. The same `seed` draws the same ones.
    ///
    /// ```
    /// # use puzzengine::*;
    /// # let folder = tempfile::tempdir().unwrap();
    /// let (floppy, mut options) = (Puzzle::load("floppy")?, DiameterOptions::default());
    /// (options.cosets, options.checkpoint) = (true, Some(folder.path().into()));
    /// floppy.diameter(&options)?;
    /// assert!(floppy.check_diameter(3, 0, &options)?.holds());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn check_diameter(
        &self,
        sample: usize,
        seed: u64,
        options: &DiameterOptions,
    ) -> Result<DiameterCheck, Error> {
        if options.checkpoint.is_none() {
            return Err(Error::input("a check needs the checkpoint's folder"));
        }
        let request = self.request(options)?;
        let audit = rayon::scope(|_| audit(self.model(), &request, sample, seed))?;
        Ok(DiameterCheck { puzzle: self.clone(), audit })
    }

    fn request(&self, options: &DiameterOptions) -> Result<Request, Error> {
        let DiameterOptions { metric, antipodes, cosets, checkpoint, scratch, part, control } =
            options.clone();
        self.searchable()?;
        if part.is_some_and(|(number, parts)| !(1..=parts).contains(&number)) {
            return Err(Error::input("parts count from 1 up to their number, as in 1/8 to 8/8"));
        }
        let mut analysis = AnalysisOptions::default();
        analysis.metrics = vec![self.chosen_metrics(metric.as_slice())?[0].name.clone()];
        (analysis.antipodes, analysis.checkpoint, analysis.scratch) =
            (antipodes, checkpoint, scratch);
        analysis.control = control;
        Ok(Request { analysis, part, by_cosets: cosets })
    }
}

impl Diameter {
    /// The greatest distance, once the bounds have met.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.diameter(&Default::default())?.diameter(), Some(8));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn diameter(&self) -> Option<u64> {
        self.bounds.diameter()
    }

    /// Some position is at least so far.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.diameter(&Default::default())?.lower_bound(), 8);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn lower_bound(&self) -> u64 {
        self.bounds.lower
    }

    /// No position is farther. `None` if no bound is known.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.diameter(&Default::default())?.upper_bound(), Some(8));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn upper_bound(&self) -> Option<u64> {
        self.bounds.upper
    }

    /// Positions that are proven to lie at the lower bound. Once the bounds have met, they are antipodes.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert_eq!(Puzzle::load("floppy")?.diameter(&Default::default())?.farthest().len(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn farthest(&self) -> &[Example] {
        &self.bounds.farthest
    }

    /// Whether a cancellation, on this rank or another, has kept the bounds apart.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let options = DiameterOptions::default();
    /// options.control.cancel();
    /// assert!(Puzzle::load("novice")?.diameter(&options)?.was_interrupted());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn was_interrupted(&self) -> bool {
        self.bounds.unfinished == Some(puzzengine_solve::diameter::Unfinished::Interrupted)
    }
}

impl DiameterCheck {
    /// Whether the record has every coset, and no fault was found in it.
    ///
    /// ```no_run
    /// # use puzzengine::*;
    /// # let options = DiameterOptions::default();
    /// assert!(Puzzle::load("trio")?.check_diameter(3, 0, &options)?.holds());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn holds(&self) -> bool {
        self.audit.holds()
    }
}

impl fmt::Display for Diameter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&text(bounds_parts(self.puzzle.model(), &self.bounds)))
    }
}

impl Serialize for Diameter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        BoundsJson::new(&self.bounds).serialize(serializer)
    }
}

impl fmt::Display for DiameterPlan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.table {
            Some(table) => table.fmt(out),
            None => out.write_str(&text(forecast_parts(&self.metric, &self.forecast))),
        }
    }
}

impl Serialize for DiameterPlan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ForecastJson::new(&self.metric, &self.forecast, self.table.as_ref()).serialize(serializer)
    }
}

impl fmt::Display for DiameterCheck {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&text(audit_parts(self.puzzle.model(), &self.audit)))
    }
}

impl Serialize for DiameterCheck {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        AuditJson::new(&self.audit).serialize(serializer)
    }
}
