//! The values of GAP's language that a file of generators needs.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use itertools::Itertools;

use crate::language::{Diagnostic, Span};

/// Where each point goes that does not stay.
pub(super) type Permutation = BTreeMap<u32, u32>;

/// A value, with the place that made it and the first variable that held it.
#[derive(Clone)]
pub(super) struct Item {
    pub content: Rc<Content>,
    pub place: Span,
    pub name: Option<String>,
}

pub(super) enum Content {
    Number(i64),
    Text(String),
    Permutation(Permutation),
    List(Vec<Item>),
    Record(Vec<(String, Item)>),
    /// Only GAP could work it out. This is the error if the puzzle needs it.
    Unknown(Diagnostic),
}

impl Item {
    pub(super) fn new(content: Content, place: Span) -> Self {
        Self { content: content.into(), place, name: None }
    }

    pub(super) fn known(&self) -> Result<(), Diagnostic> {
        if let Content::Unknown(error) = &*self.content { Err(error.clone()) } else { Ok(()) }
    }

    pub(super) fn is_not(&self, what: &str) -> Diagnostic {
        let error =
            || Diagnostic::error(&self.place, format!("expected {what}, found `{}`", self.place));
        self.known().err().unwrap_or_else(error)
    }

    pub(super) fn list(&self) -> Result<&[Self], Diagnostic> {
        if let Content::List(items) = &*self.content {
            Ok(items)
        } else {
            Err(self.is_not("a list"))
        }
    }

    pub(super) fn permutation(&self) -> Result<&Permutation, Diagnostic> {
        match &*self.content {
            Content::Permutation(permutation) => Ok(permutation),
            Content::List(_) => Err(self
                .is_not("a permutation")
                .with_hint("for a list of images, write `PermList([2, 3, 1])`")),
            _ => Err(self.is_not("a permutation")),
        }
    }

    pub(super) fn point(&self) -> Result<u32, Diagnostic> {
        match *self.content {
            Content::Number(number) if let Ok(point) = number.try_into() => Ok(point),
            _ => Err(self.is_not("a point's number, below 2^32")),
        }
    }

    pub(super) fn text(&self) -> Option<String> {
        if let Content::Text(text) = &*self.content { Some(text.clone()) } else { None }
    }

    pub(super) fn field(&self, name: &str) -> Option<&Self> {
        let Content::Record(fields) = &*self.content else { return None };
        fields.iter().find(|(field, _)| field == name).map(|(_, item)| item)
    }

    /// The work of copying it.
    pub(super) fn size(&self) -> usize {
        match &*self.content {
            Content::Permutation(permutation) => permutation.len(),
            Content::List(items) => items.len(),
            _ => 1,
        }
    }
}

/// `first`, and then `next`.
pub(super) fn product(first: &Permutation, next: &Permutation) -> Permutation {
    let image = |permutation: &Permutation, point: u32| *permutation.get(&point).unwrap_or(&point);
    let points = first.keys().merge(next.keys()).dedup();
    points
        .map(|&point| (point, image(next, image(first, point))))
        .filter(|(from, to)| from != to)
        .collect()
}

pub(super) fn power(permutation: &Permutation, amount: i64) -> Permutation {
    let (mut result, mut seen) = (Permutation::new(), HashSet::new());
    for &start in permutation.keys() {
        let onwards = std::iter::successors(Some(start), |point| Some(permutation[point]));
        let cycle = onwards.take_while(|&point| seen.insert(point)).collect_vec();
        let shift = amount.rem_euclid(cycle.len().max(1) as i64) as usize;
        let steps = cycle.iter().copied().zip(cycle.iter().copied().cycle().skip(shift));
        result.extend(steps.filter(|(from, to)| from != to));
    }
    result
}
