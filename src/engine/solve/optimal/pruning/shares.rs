//! How much of a search a pruning table lets through.

use itertools::Itertools;

/// No level is begun that is expected to take a table past this share of its positions.
const MAX_SHARE: f64 = 0.8;
/// Where both ends of a solution are open, the terms that a table bars leave this share of the nodes.
const UNBARRED: f64 = 0.4;
/// Below its last three levels a table tells nothing new, yet each term loses this share of the nodes.
const BLIND_SHARE: f64 = 0.3;
const MAX_DEPTH: usize = 1000;

#[derive(Clone, Debug)]
pub(in crate::optimal) struct Shares {
    /// The last level.
    pub depth: usize,
    /// The share of all positions that lie within it, within the one before, and within the one before that.
    pub within: [f64; 3],
    pub views: usize,
    pub has_inverse: bool,
}

/// The share of positions that will lie within the next level, if those `within` each level so far
/// go on multiplying as they did, and fall at random.
fn next_share(within: &[f64]) -> f64 {
    let density = |share: f64| -(-share.min(0.999_999)).ln_1p();
    let (last, steps) = (within.len() - 1, (within.len() / 3).clamp(1, 2).min(within.len() - 1));
    let growth = (density(within[last]) / density(within[last - steps])).powf(1.0 / steps as f64);
    -(-density(within[last]) * growth).exp_m1()
}

/// Whether a table with these shares within each of its levels is worth another.
pub(super) fn goes_on(within: &[f64]) -> bool {
    let [_, .., before, last] = within else { return true };
    last > before && next_share(within) < MAX_SHARE && within.len() < MAX_DEPTH
}

impl Shares {
    /// Those of a table of so many `positions` whose first levels hold so many, each with all before it.
    pub(super) fn expected(first: &[f64], positions: f64, views: usize, has_inverse: bool) -> Self {
        let mut within = first[..3].iter().map(|it| it / positions).collect_vec();
        while goes_on(&within) {
            within.push(first.get(within.len()).map_or(next_share(&within), |it| it / positions));
        }
        let depth = within.len() - 1;
        Self { depth, within: [0, 1, 2].map(|back| within[depth - back]), views, has_inverse }
    }

    /// The share of the nodes with so many `terms` left that are not ruled out.
    pub(in crate::optimal) fn allowed(&self, terms: usize) -> f64 {
        let (probes, unbarred) = match self.has_inverse {
            true => (2 * self.views as i32, UNBARRED),
            false => (self.views as i32, 1.0),
        };
        match (self.depth + 1).checked_sub(terms) {
            None => 1.0,
            Some(0) => unbarred,
            Some(back @ 1..=3) => unbarred * self.within[back - 1].powi(probes),
            Some(back) => {
                unbarred * self.within[2].powi(probes) * BLIND_SHARE.powi(back as i32 - 3)
            }
        }
    }

    /// Whether nodes with so many `terms` left are looked up.
    pub(in crate::optimal) fn is_probed(&self, terms: usize) -> bool {
        terms <= self.depth + usize::from(self.has_inverse)
    }

    /// The logarithm of the nodes in a deep search whose sequences have this `growth`, up to a constant.
    pub(super) fn log_nodes(&self, growth: f64) -> f64 {
        let levels = self.depth.saturating_sub(3)..self.depth + 6;
        let layer =
            |left: usize| self.allowed(left + 1) * growth.powi(self.depth as i32 - left as i32);
        levels.map(layer).sum::<f64>().ln() - self.depth as f64 * growth.ln()
    }
}
