//! Positions and sequences.

use num_bigint::BigUint;
use puzzengine::{DrawOptions, View};
use pyo3::prelude::*;

use crate::arguments::{Given, chosen, fill, get};
use crate::control::Control;
use crate::job::{Job, raised};
use crate::puzzle::Puzzle;
use crate::report::Report;

#[pyclass(frozen, eq, hash, module = "puzzengine._native")]
#[derive(PartialEq, Hash)]
pub struct Position(pub puzzengine::Position);

#[pyclass(frozen, module = "puzzengine._native")]
pub struct Sequence(pub puzzengine::Sequence);

#[pymethods]
impl Position {
    fn text(&self) -> String {
        self.0.to_string()
    }

    fn puzzle(&self) -> Puzzle {
        Puzzle(self.0.puzzle().clone())
    }

    fn apply(&self, sequence: &Sequence) -> PyResult<Self> {
        self.0.apply(&sequence.0).map(Self).map_err(raised)
    }

    fn is_solved(&self) -> bool {
        self.0.is_solved()
    }

    fn pieces(&self) -> Vec<(String, String, u32)> {
        self.0.pieces()
    }

    fn to_list(&self) -> PyResult<Vec<usize>> {
        self.0.to_list().map_err(raised)
    }

    fn highlighted(&self) -> String {
        self.0.highlighted()
    }

    fn draw(&self, control: &Control, given: &Given) -> PyResult<Job> {
        let (position, mut options) = (self.0.clone(), DrawOptions::default());
        fill!(options, given: labels, arrows);
        let views = [("both", View::Both), ("net", View::Net), ("solid", View::Solid)];
        options.view = chosen("view", &get::<String>(given, "view")?, &views)?;
        Job::start(control, move || position.draw(&options))
    }
}

#[pymethods]
impl Sequence {
    fn text(&self) -> String {
        self.0.to_string()
    }

    fn powers(&self) -> Vec<Self> {
        self.0.powers().map(Self).collect()
    }

    fn inverse(&self) -> Self {
        Self(self.0.inverse())
    }

    fn then(&self, next: &Self) -> PyResult<Self> {
        self.0.then(&next.0).map(Self).map_err(raised)
    }

    fn order(&self, py: Python) -> BigUint {
        py.detach(|| self.0.order())
    }

    fn simplified(&self, py: Python) -> Self {
        Self(py.detach(|| self.0.simplified()))
    }

    fn length(&self, py: Python, metric: &str) -> PyResult<Option<u128>> {
        py.detach(|| self.0.length(metric)).map_err(raised)
    }

    fn mirrored(&self, control: &Control, exchanged: Option<String>) -> PyResult<Job> {
        let sequence = self.0.clone();
        Job::start(control, move || sequence.mirrored(exchanged.as_deref()).map(Self))
    }

    fn explain(&self, control: &Control, metrics: Vec<String>) -> PyResult<Job> {
        let sequence = self.0.clone();
        Job::start(control, move || sequence.explain(&metrics).map(Report::plain))
    }
}
