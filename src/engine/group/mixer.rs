//! Well-mixed elements of a group that is known only by its generators.

use fastrand::Rng;
use puzzengine_model::Transformation;

/// Product replacement with an accumulator.
/// Its elements are not proven uniform, so nothing may rest on their being so.
pub(crate) struct Mixer {
    pool: Vec<Transformation>,
    product: Transformation,
    rng: Rng,
}

impl Mixer {
    /// There must be a generator. `rounds` is how often each is mixed in before the first use.
    pub(crate) fn new(generators: &[Transformation], rounds: usize) -> Self {
        let pool: Vec<_> =
            generators.iter().cycle().take(generators.len().max(4)).cloned().collect();
        let mut mixer = Self { product: pool[0].clone(), pool, rng: Rng::with_seed(1) };
        for _ in 0..rounds * mixer.pool.len() {
            mixer.draw();
        }
        mixer
    }

    /// Mixed for long enough that even many generators with few slots each give well-spread
    /// elements.
    pub(crate) fn thorough(generators: &[Transformation]) -> Self {
        Self::new(generators, 3 * generators[0].arrivals().len().ilog2() as usize)
    }

    pub(crate) fn draw(&mut self) -> &Transformation {
        let size = self.pool.len() as u32;
        let changed = self.rng.u32(..size);
        let other = (changed + self.rng.u32(1..size)) % size;
        let mixed = self.pool[changed as usize].then(&self.pool[other as usize]);
        self.product = self.product.then(&mixed);
        self.pool[changed as usize] = mixed;
        &self.product
    }
}
