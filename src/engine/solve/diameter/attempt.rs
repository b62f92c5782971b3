//! Covers one coset as well as one pass allows.

use std::ops::ControlFlow;

use puzzengine_model::Position;
use puzzengine_search::cosets::{Board, Cosets, Marking};
use puzzengine_search::keys::KeySet;

use super::DiameterError;
use super::ledger::{Ledger, Remainder};
use super::setting::Setting;

/// What a pass asks of each coset.
pub(super) struct Demands<'a> {
    pub setting: &'a Setting<'a>,
    pub cosets: &'a Cosets<'a>,
    pub ledger: &'a Ledger,
    pub effort: u32,
    pub marking: Marking,
    /// Spreading goes to the lower bound, and on until no more than `quota` positions are left.
    pub target: usize,
    pub quota: usize,
    /// Up to so many that are left are worth a list.
    pub most_listed: usize,
    /// So many of the last positions to be reached are given for the solver to try.
    pub suspects: usize,
}

#[derive(Default)]
pub(super) struct Attempt {
    pub was_spread: bool,
    /// It is within the quota, unless no level soon enough was.
    pub settled: Option<Remainder>,
    /// That of an earlier level.
    pub waiting: Option<Remainder>,
    pub suspects: Vec<Position>,
}

impl Demands<'_> {
    /// Goes through the list of a class. If that is not enough and it `is_due`, spreads it anew.
    pub(super) fn attempt(&self, class: usize, is_due: bool) -> Result<Attempt, DiameterError> {
        self.setting.control.go_on()?;
        let sifted = self.ledger.list(class).map(|before| {
            let mut list = Remainder { keys: KeySet::new(before.keys.words()), ..*before };
            self.cosets
                .positions(&before.keys)
                .for_each(|it| self.ledger.sift(self.cosets, &it, &mut list));
            list
        });
        match sifted {
            Some(few) if few.keys.len() <= self.quota && (few.spread <= self.target || !is_due) => {
                Ok(Attempt { settled: Some(few), ..Attempt::default() })
            }
            waiting if !is_due => Ok(Attempt { waiting, ..Attempt::default() }),
            _ => self.spread(class),
        }
    }

    fn spread(&self, class: usize) -> Result<Attempt, DiameterError> {
        let &Self { setting: Setting { job, control, .. }, cosets, effort, .. } = self;
        let mut attempt = Attempt { was_spread: true, ..Attempt::default() };
        let last = 2 * self.target + 8 * job.problem().greatest_cost();
        let mut watch = |level: usize, board: &dyn Board| {
            let most = if level < self.target { 0 } else { self.most_listed };
            let keys = KeySet::new(cosets.key_words());
            let mut list =
                Remainder { effort, marked: self.marking.depth, spread: level, keys, elsewhere: 0 };
            let mut suspects = Vec::new();
            let is_all = board.left(most, self.suspects, &mut |position, is_all| {
                if is_all && control.go_on().is_ok() {
                    self.ledger.sift(cosets, &position, &mut list);
                }
                suspects.extend((suspects.len() < self.suspects).then_some(position));
            });
            if level > self.target && !suspects.is_empty() || level == self.target {
                attempt.suspects = suspects;
            }
            if is_all && list.keys.len() <= self.quota {
                attempt.suspects.retain(|_| level > self.target);
                attempt.settled = Some(list);
                return ControlFlow::Break(());
            } else if is_all {
                attempt.waiting.get_or_insert(list);
            }
            if level < last { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        cosets.cover(&cosets.classes()[class], self.marking, control, &mut watch)?;
        // After a stop, a list may lack some positions.
        control.go_on()?;
        Ok(attempt)
    }
}
