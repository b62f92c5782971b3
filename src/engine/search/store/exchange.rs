//! How the ranks of one search trade words.

/// A ring of ranks. All of them make the same calls in the same order, one call at a time.
pub trait Exchange: Sync {
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// How many of the ranks run on this machine, and so share its memory and disks.
    fn neighbours(&self) -> usize;

    /// What this rank has sent to others so far, where that is counted.
    fn sent_bytes(&self) -> u64 {
        0
    }

    /// Sends `sent` to the rank `ahead` places on, and receives from the one as far behind, for
    /// which `received` must be long enough. Gives the number of words that came.
    fn shift(&self, ahead: usize, sent: &[u64], received: &mut [u64]) -> usize;

    /// [`Self::shift`], where the length is not known.
    fn shift_any(&self, ahead: usize, sent: &[u64]) -> Vec<u64> {
        let mut len = [0];
        self.shift(ahead, &[sent.len() as u64], &mut len);
        let mut received = vec![0; len[0] as usize];
        self.shift(ahead, sent, &mut received);
        received
    }

    /// What each rank gives, by rank.
    fn gather(&self, own: Vec<u64>) -> Vec<Vec<u64>> {
        let mut all: Vec<_> = (1..self.ranks()).map(|ahead| self.shift_any(ahead, &own)).collect();
        all.push(own);
        all.reverse();
        all.rotate_right(self.rank());
        all
    }
}

/// The only rank.
pub struct Alone;

impl Exchange for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn ranks(&self) -> usize {
        1
    }

    fn neighbours(&self) -> usize {
        1
    }

    fn shift(&self, _: usize, sent: &[u64], received: &mut [u64]) -> usize {
        received[..sent.len()].copy_from_slice(sent);
        sent.len()
    }
}

#[cfg(feature = "testing")]
pub use threads::on_ranks;

/// Ranks that are threads of a test.
#[cfg(feature = "testing")]
mod threads {
    use std::sync::Mutex;
    use std::sync::mpsc::{Receiver, Sender, channel};

    use super::Exchange;

    struct Thread {
        rank: usize,
        to: Vec<Sender<Vec<u64>>>,
        from: Vec<Mutex<Receiver<Vec<u64>>>>,
    }

    impl Exchange for Thread {
        fn rank(&self) -> usize {
            self.rank
        }

        fn ranks(&self) -> usize {
            self.to.len()
        }

        fn neighbours(&self) -> usize {
            self.ranks()
        }

        fn shift(&self, ahead: usize, sent: &[u64], received: &mut [u64]) -> usize {
            let ranks = self.ranks();
            self.to[(self.rank + ahead) % ranks].send(sent.to_vec()).unwrap();
            let from = self.from[(self.rank + ranks - ahead) % ranks].lock().unwrap();
            let words = from.recv().expect("the ranks make the same calls");
            received[..words.len()].copy_from_slice(&words);
            words.len()
        }
    }

    /// What `work` gives on each of so many ranks, which each have a pool of so many `threads`.
    pub fn on_ranks<T: Send>(
        ranks: usize,
        threads: usize,
        work: impl Fn(&dyn Exchange) -> T + Sync,
    ) -> Vec<T> {
        let mut all: Vec<_> =
            (0..ranks).map(|rank| Thread { rank, to: Vec::new(), from: Vec::new() }).collect();
        for (from, to) in itertools::iproduct!(0..ranks, 0..ranks) {
            let (sender, receiver) = channel();
            all[from].to.push(sender);
            all[to].from.push(Mutex::new(receiver));
        }
        let run = &|rank: Thread| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| work(&rank))
        };
        std::thread::scope(|scope| {
            let started: Vec<_> =
                all.into_iter().map(|rank| scope.spawn(move || run(rank))).collect();
            started.into_iter().map(|thread| thread.join().unwrap()).collect()
        })
    }

    #[test]
    fn every_rank_gathers_by_rank() {
        for gathered in on_ranks(4, 1, |ranks| ranks.gather(vec![7; ranks.rank()])) {
            assert_eq!(gathered, [vec![], vec![7], vec![7, 7], vec![7, 7, 7]]);
        }
    }
}
