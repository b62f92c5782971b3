//! Chooses among a table in memory, cosets and a table on disk.

use std::time::Duration;

use puzzengine_model::Control;
use puzzengine_model::wording::counted;
use puzzengine_search::cosets::Findings;

use super::proof::{Ending, Proof};
use super::setting::{Place, Setting};
use super::{Bounds, DiameterError, Forecast, Unfinished, ceiling};

/// After a stop, each of the two bounds that need no long work may take so long.
const LAST_MOMENT: Duration = Duration::from_millis(600);
/// Cosets may take so many times as long as a table on disk is expected to, and at least so long.
const PATIENCE: u32 = 3;
const LEAST_PATIENCE: Duration = Duration::from_secs(15);
/// Counting bounds the diameter from below, given the levels up to this one.
const COUNTED_DEPTH: usize = 3;

/// The time that cosets get, beside a table that takes about so long `on_disk`.
fn patience(on_disk: Duration) -> Duration {
    LEAST_PATIENCE.max(on_disk.saturating_mul(PATIENCE))
}

impl Setting<'_> {
    pub(super) fn diameter(&self) -> Result<Bounds, DiameterError> {
        let mut bounds = self.prove()?;
        if let Some(why) = bounds.unfinished.filter(|_| self.storage.ranks.rank() == 0) {
            self.tighten(&mut bounds, why)?;
        }
        Ok(bounds)
    }

    pub(super) fn forecast(&self) -> Result<Forecast, DiameterError> {
        let findings = self.findings()?;
        let table = |place| Ok(Forecast::Table(self.table_options(place).into()));
        let is_free = self.is_free(&findings);
        if is_free && self.table_fits() {
            return table(Place::Memory);
        }
        let on_disk = is_free.then(|| self.time_on_disk()).flatten();
        let patient = self.within(on_disk.map_or(Duration::MAX, patience));
        match Proof::new(&patient, &findings, false).and_then(|it| it.forecast(on_disk.is_some())) {
            Ok(Some(forecast)) => Ok(forecast),
            Ok(None) => table(Place::Disk),
            Err(DiameterError::Stopped(_)) if on_disk.is_some() && self.control.go_on().is_ok() => {
                table(Place::Disk)
            }
            Err(DiameterError::NoSubgroup | DiameterError::Blocked) if is_free => {
                table(on_disk.map_or(Place::Nowhere, |_| Place::Disk))
            }
            Err(error) => Err(error),
        }
    }

    /// Whether nothing binds the proof to cosets.
    fn is_free(&self, findings: &Findings) -> bool {
        findings.entries.is_empty() && !self.request.by_cosets
    }

    fn prove(&self) -> Result<Bounds, DiameterError> {
        let findings = self.findings()?;
        if let [first, ..] = &findings.damaged[..] {
            let lines = counted(findings.damaged.len(), "line");
            self.control.warn(format!(
                "passing over {lines} of the record that cannot be read, from `{first}` on"
            ));
        }
        let is_free = self.is_free(&findings);
        let is_final =
            |table: &Option<Bounds>| self.agree(table.as_ref().is_some_and(|it| !it.lacks_room()));
        let mut table =
            if is_free && self.table_fits() { self.by_table(Place::Memory)? } else { None };
        if is_final(&table)
            && let Some(bounds) = table
        {
            return Ok(bounds);
        }
        let on_disk = is_free.then(|| self.time_on_disk()).flatten();
        let has_subgroup = match on_disk.map_or_else(
            || self.by_cosets(&findings, false),
            |time| self.try_cosets(&findings, time),
        ) {
            Ok(Some(bounds)) => return Ok(bounds),
            Ok(None) => true,
            Err(DiameterError::NoSubgroup | DiameterError::Blocked) if is_free => false,
            Err(error) => return Err(error),
        };
        if on_disk.is_some() {
            table = self.by_table(Place::Disk)?.or(table);
        }
        let bounds = match is_final(&table) {
            false if has_subgroup => self.by_cosets(&findings, false)?,
            false if table.is_none() => self.by_table(Place::Nowhere)?,
            _ => table,
        };
        Ok(bounds.expect("the last way gives up for nothing"))
    }

    /// `None` if the table, which takes about so long `on_disk`, turns out to be the better way. Nothing
    /// that has been recorded is given up.
    fn try_cosets(
        &self,
        findings: &Findings,
        on_disk: Duration,
    ) -> Result<Option<Bounds>, DiameterError> {
        let tried = self.within(patience(on_disk)).by_cosets(findings, true)?;
        let Some(bounds) = tried else { return Ok(None) };
        let is_late =
            self.agree(bounds.unfinished == Some(Unfinished::Time) && self.control.go_on().is_ok());
        if !is_late && !bounds.lacks_room() {
            return Ok(Some(bounds));
        }
        match self.findings()? {
            recorded if recorded.entries.is_empty() => Ok(None),
            recorded if is_late => self.by_cosets(&recorded, false),
            _ => Ok(Some(bounds)),
        }
    }

    /// If it `may_give_up`, it does so when the first cosets stay far above the lower bound.
    fn by_cosets(
        &self,
        findings: &Findings,
        may_give_up: bool,
    ) -> Result<Option<Bounds>, DiameterError> {
        let mut proof = match self.agree_on(Proof::new(self, findings, true)) {
            Err(DiameterError::Stopped(stop)) => {
                return Ok(Some(self.bounds(0, Some(stop.into()))));
            }
            made => made?,
        };
        let unfinished = match proof.run(may_give_up) {
            Ok(Ending::Poor) => return Ok(None),
            Ok(Ending::Met) => None,
            Ok(Ending::PartDone) => Some(Unfinished::Part),
            Err(DiameterError::Stopped(stop)) => Some(stop.into()),
            Err(error) => return Err(error),
        };
        proof.bounds(unfinished).map(Some)
    }

    pub(super) fn bounds(&self, lower: usize, unfinished: Option<Unfinished>) -> Bounds {
        Bounds {
            metric: self.metric.name.clone(),
            positions: self.job.counts()[0].cloned(),
            lower: lower as u64,
            upper: None,
            farthest: Vec::new(),
            unfinished,
            cosets: None,
        }
    }

    /// Adds the bounds that need no long work: by counting, and by the words of a stabiliser chain.
    fn tighten(&self, bounds: &mut Bounds, why: Unfinished) -> Result<(), DiameterError> {
        let control = || match why {
            Unfinished::Time | Unfinished::Interrupted => {
                Control::default().with_room(self.control.room()).with_time(LAST_MOMENT)
            }
            _ => self.control.clone().with_listener(|_| {}),
        };
        let by_counting = self.first_levels(COUNTED_DEPTH, control())?.diameter_at_least;
        if by_counting > bounds.lower {
            (bounds.lower, bounds.farthest) = (by_counting, Vec::new());
        }
        let by_words = ceiling::by_words(self.puzzle, self.metric, &control());
        bounds.upper = bounds.upper.into_iter().chain(by_words).min();
        bounds.unfinished = bounds.unfinished.filter(|_| bounds.diameter().is_none());
        match bounds.upper.is_some_and(|upper| upper < bounds.lower) {
            true => Err(DiameterError::Miscounted),
            false => Ok(()),
        }
    }
}
