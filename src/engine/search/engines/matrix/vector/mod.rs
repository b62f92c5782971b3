//! The few operations on 256 bits that the kernel is written in.

#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};

/// 256 bits in memory: one column of a band, with a bit for each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Bits(pub [u64; 4]);

/// The instructions that a search uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorPath(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Portable,
    /// Made only once the CPU is known to have AVX2 and POPCNT.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// The same for AVX-512 with its population count, and GFNI.
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl VectorPath {
    pub const PORTABLE: Self = Self(Instructions::Portable);

    /// The fastest that this CPU has.
    pub fn detect() -> Self {
        Self::all().pop().unwrap_or(Self::PORTABLE)
    }

    /// All that this CPU has, the fastest last.
    pub fn all() -> Vec<Self> {
        let found = [
            Some(Instructions::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx2().then_some(Instructions::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx512().then_some(Instructions::Avx512),
        ];
        found.into_iter().flatten().map(Self).collect()
    }

    /// Lets `work`, which must be inlined, use this path's instructions.
    #[inline(always)]
    pub fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            Instructions::Portable => work(),
            // SAFETY: this path exists only where the CPU has these features.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { x86::with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { x86::with_avx512(work) },
        }
    }

    /// Runs `kernel` on this path's vectors.
    #[inline(always)]
    pub(crate) fn run(self, kernel: impl Kernel) {
        match self.0 {
            Instructions::Portable => kernel.run::<Bits>(),
            // SAFETY: this path exists only where the CPU has these features.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { x86::run_avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { x86::run_avx512(kernel) },
        }
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Instructions::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => "AVX-512",
        }
    }
}

/// Work that is written once for every kind of vector. `run` must be inlined.
pub(crate) trait Kernel {
    fn run<V: Vector>(self);
}

/// 256 bits in registers, as two halves of two words. Bytes count from a word's low end.
pub(crate) trait Vector: Copy {
    fn load(bits: &Bits) -> Self;
    fn store(self, bits: &mut Bits);
    fn from_halves(low: &[u64; 2], high: &[u64; 2]) -> Self;
    fn store_halves(self, low: &mut [u64; 2], high: &mut [u64; 2]);
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn shift_words_up<const BITS: i32>(self) -> Self;
    fn shift_words_down<const BITS: i32>(self) -> Self;
    /// In each half, the bytes of both by turns: from their first words, and from their second.
    fn interleave_bytes(self, other: Self) -> [Self; 2];
    /// A hint that `address`, which may be anything, will soon be read.
    fn prefetch(address: *const u64);
    /// Runs `kernel` as a function of its own, so that its loop has all the registers.
    fn run_apart(kernel: impl Kernel);

    /// Of eight rows in each half, makes bytes that each hold one column of those rows.
    #[inline(always)]
    fn rows_to_bytes(eight: [Self; 8]) -> [Self; 8] {
        transpose_bits(eight)
    }

    /// Undoes [`Self::rows_to_bytes`].
    #[inline(always)]
    fn bytes_to_rows(eight: [Self; 8]) -> [Self; 8] {
        transpose_bits(eight)
    }

    /// The column of a tile that is in this `byte` of the `nth` vector from [`Self::rows_to_bytes`].
    #[inline(always)]
    fn place(byte: usize, nth: usize) -> usize {
        8 * byte + nth
    }

    /// [`Self::prefetch`] for each cache line of so many `words`.
    #[inline(always)]
    fn prefetch_words(start: *const u64, words: usize) {
        for word in (0..words).step_by(8) {
            Self::prefetch(start.wrapping_add(word));
        }
    }
}

/// Bit `i` of a byte of vector `j` becomes bit `j` of that byte of vector `i`.
#[inline(always)]
fn transpose_bits<V: Vector>(mut eight: [V; 8]) -> [V; 8] {
    swap_blocks::<V, 4>(&mut eight, 0x0F);
    swap_blocks::<V, 2>(&mut eight, 0x33);
    swap_blocks::<V, 1>(&mut eight, 0x55);
    eight
}

#[inline(always)]
fn swap_blocks<V: Vector, const SIZE: i32>(eight: &mut [V; 8], mask: u8) {
    let mask = V::load(&Bits([u64::from_le_bytes([mask; 8]); 4]));
    for upper in 0..8 {
        let lower = upper | SIZE as usize;
        if lower != upper {
            let difference = eight[upper].shift_words_down::<SIZE>().xor(eight[lower]).and(mask);
            eight[lower] = eight[lower].xor(difference);
            eight[upper] = eight[upper].xor(difference.shift_words_up::<SIZE>());
        }
    }
}

/// Rotates the bits of each byte's address by one: those of its vector, then those within a half.
#[inline(always)]
pub(super) fn shuffle<V: Vector, const COUNT: usize>(before: [V; COUNT]) -> [V; COUNT] {
    let mut after = before;
    for index in 0..COUNT / 2 {
        [after[2 * index], after[2 * index + 1]] =
            before[index].interleave_bytes(before[index + COUNT / 2]);
    }
    after
}

impl Vector for Bits {
    #[inline(never)]
    fn run_apart(kernel: impl Kernel) {
        kernel.run::<Self>();
    }

    #[inline(always)]
    fn load(bits: &Bits) -> Self {
        *bits
    }

    #[inline(always)]
    fn store(self, bits: &mut Bits) {
        *bits = self;
    }

    #[inline(always)]
    fn from_halves(low: &[u64; 2], high: &[u64; 2]) -> Self {
        Self([low[0], low[1], high[0], high[1]])
    }

    #[inline(always)]
    fn store_halves(self, low: &mut [u64; 2], high: &mut [u64; 2]) {
        [*low, *high] = bytemuck::cast(self);
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }

    #[inline(always)]
    fn shift_words_up<const BITS: i32>(self) -> Self {
        Self(self.0.map(|word| word << BITS))
    }

    #[inline(always)]
    fn shift_words_down<const BITS: i32>(self) -> Self {
        Self(self.0.map(|word| word >> BITS))
    }

    #[inline(always)]
    fn interleave_bytes(self, other: Self) -> [Self; 2] {
        let weave = |word: usize| {
            let both = [self.0[word].to_le_bytes(), other.0[word].to_le_bytes()];
            let woven = u128::from_le_bytes(std::array::from_fn(|byte| both[byte % 2][byte / 2]));
            [woven as u64, (woven >> 64) as u64]
        };
        [Self::from_halves(&weave(0), &weave(2)), Self::from_halves(&weave(1), &weave(3))]
    }

    #[inline(always)]
    fn prefetch(_: *const u64) {}
}
