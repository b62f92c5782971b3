//! Families: parameters, arithmetic in square brackets, `for` and `if`.
//!
//! A statement that uses them is written out as plain text, and that is parsed like any other. So
//! no later pass knows of families, and only diagnostics need a way back to the text as written.

mod arithmetic;
mod control;
mod expansion;
mod origin;
mod parameters;

pub(crate) use arithmetic::read_value;
pub(super) use control::CONTROL_USAGE;
pub(super) use expansion::Expander;
pub(super) use origin::Origin;
pub(super) use parameters::{Parameter, settle_parameters};

use super::diagnostic::Diagnostic;

/// An error, or `None` if its cause is already reported.
type Fault = Option<Diagnostic>;
