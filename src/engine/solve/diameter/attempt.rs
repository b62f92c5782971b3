//! Covers one coset as well as one pass allows.

use std::ops::ControlFlow;

use puzzengine_model::Position;
use puzzengine_search::cosets::{Board, Cosets};

use super::DiameterError;
use super::ledger::Support;
use super::setting::Setting;

/// What a pass asks of each coset.
pub(super) struct Terms<'a> {
    pub setting: &'a Setting<'a>,
    pub cosets: &'a Cosets<'a>,
    pub support: &'a Support,
    /// The depth of the marks.
    pub depth: usize,
    /// Spreading goes to the lower bound, and on until no more than `quota` positions are left.
    pub target: usize,
    pub quota: usize,
    /// Up to so many that are left are worth keeping for a later pass.
    pub most_kept: usize,
    /// So many of the last positions to be reached are given for the solver to try.
    pub suspects: usize,
}

/// The positions that a coset has left at some level.
pub(super) struct Remainder {
    pub marked: usize,
    pub spread: usize,
    /// The keys of those that need a solution, and the number of the others.
    pub keys: Vec<u64>,
    pub count: usize,
    pub elsewhere: usize,
}

#[derive(Default)]
pub(super) struct Attempt {
    /// It is within the quota, unless no level soon enough was.
    pub settled: Option<Remainder>,
    /// That of an earlier level.
    pub kept: Option<Remainder>,
    pub suspects: Vec<Position>,
}

impl Terms<'_> {
    /// Goes on from what was `kept` of a class. If that is not enough and it is `due`, spreads it anew.
    pub(super) fn attempt(
        &self,
        class: usize,
        kept: Option<Remainder>,
        is_due: bool,
    ) -> Result<Attempt, DiameterError> {
        self.setting.control.go_on()?;
        let kept = kept.map(|it| self.sifted(self.cosets.unpack(&it.keys), it));
        match kept {
            Some(few) if few.count <= self.quota && (few.spread <= self.target || !is_due) => {
                Ok(Attempt { settled: Some(few), ..Attempt::default() })
            }
            _ if !is_due => Ok(Attempt { kept, ..Attempt::default() }),
            _ => self.spread(class),
        }
    }

    /// `before`, which has these `positions`, less those that have an image elsewhere.
    fn sifted(&self, mut positions: Vec<Position>, before: Remainder) -> Remainder {
        let all = before.elsewhere + positions.len();
        positions.retain(|it| !self.support.has(self.cosets, it, before.spread));
        Remainder {
            keys: self.cosets.pack(&positions),
            count: positions.len(),
            elsewhere: all - positions.len(),
            ..before
        }
    }

    fn spread(&self, class: usize) -> Result<Attempt, DiameterError> {
        let Setting { job, control, .. } = self.setting;
        let (mut attempt, last) =
            (Attempt::default(), 2 * self.target + 8 * job.problem().greatest_cost());
        let mut watch = |level: usize, board: &dyn Board| {
            let most = if level < self.target { 0 } else { self.most_kept.max(self.quota) };
            let mut left = board.left(most.saturating_add(1), self.suspects);
            if left.count > 0 {
                attempt.suspects.clone_from(&left.positions);
            }
            if left.count <= most {
                if left.count > left.positions.len() {
                    left = board.left(left.count, left.count);
                }
                let empty = Remainder {
                    marked: self.depth,
                    spread: level,
                    keys: Vec::new(),
                    count: 0,
                    elsewhere: 0,
                };
                let remainder = self.sifted(left.positions, empty);
                if remainder.count <= self.quota {
                    attempt.suspects.retain(|_| level > self.target);
                    attempt.settled = Some(remainder);
                    return ControlFlow::Break(());
                }
                attempt.kept.get_or_insert(remainder);
            }
            if level < last { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        self.cosets.cover(
            &self.cosets.classes()[class],
            (self.depth, false),
            control,
            &mut watch,
        )?;
        Ok(attempt)
    }
}
