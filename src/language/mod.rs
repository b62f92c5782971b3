//! The `.puz` language: text, to a syntax tree, to statements, to a checked [`Puzzle`].
//!
//! Each pass goes on after an error, so that all of a file's errors are found at once. It keeps
//! track of what the error has put in doubt, and reports nothing that may only follow from it.
//!
//! [`Puzzle`]: puzzengine_model::Puzzle

mod about;
mod amounts;
mod built_in;
mod choosing;
mod circles;
mod colors;
mod cursor;
mod cycles;
mod derived;
mod diagnostic;
mod family;
mod files;
mod fragment;
mod include;
mod interchangeable;
mod keyword;
mod kinds;
mod known_words;
mod layout;
mod likeness;
pub(crate) mod limits;
mod load;
mod lookup;
mod metrics;
mod move_names;
mod moves;
mod named;
mod notation;
mod orbits;
mod pasted;
mod phases;
mod position;
mod range;
mod rules;
mod sequence;
mod slide;
mod solid;
mod solved;
mod source;
mod stages;
mod statement;
mod suggest;
pub(crate) mod survey;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
mod twists;

pub(crate) use built_in::built_in_names;
pub(crate) use diagnostic::Diagnostics;
pub use diagnostic::{Diagnostic, ReadError, Severity};
pub(crate) use family::read_value;
pub(crate) use files::{Disk, Files, Translation};
pub(crate) use fragment::{
    code_of, is_facelets, read_cycles, read_goals, read_held_cycles, read_listing, read_position,
    read_scramble, read_sequence, read_slots, read_terms,
};
pub(crate) use known_words::KnownWords;
pub(crate) use likeness::likenesses;
#[cfg(test)]
pub(crate) use load::load_puz;
pub(crate) use load::{Advice, load_from, parse_text};
pub(crate) use pasted::{list_number, position_in_address};
pub(crate) use range::{in_letters, split_number};
pub(crate) use source::{Source, Span};
pub(crate) use suggest::suggest;
pub(crate) use syntax::is_name_character;
