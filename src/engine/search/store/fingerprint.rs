//! The hashes by which files know their puzzle.
//!
//! Checkpoints outlive a build, and `std::hash::Hash` may feed other bytes with each compiler. So
//! the bytes are spelled out here. They must never change: `tests/checkpoints` depends on them.

use std::ops::Range;
use std::sync::Arc;

use puzzengine_model::{Arrival, Coloring, Kind, Piece, Transformation};
use xxhash_rust::xxh3::Xxh3;

/// The 128-bit XXH3 of `value`'s bytes.
pub fn fingerprint(value: impl Encode) -> u128 {
    let mut hasher = Xxh3::new();
    value.encode(&mut hasher);
    hasher.digest128()
}

/// Numbers are little-endian, and a `usize` has 8 bytes. A list follows its length. Text ends in
/// 0xFF, which UTF-8 never has.
pub trait Encode {
    fn encode(&self, hasher: &mut Xxh3);

    fn encode_each(all: &[Self], hasher: &mut Xxh3)
    where
        Self: Sized,
    {
        all.iter().for_each(|each| each.encode(hasher));
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Encode for $number {
            fn encode(&self, hasher: &mut Xxh3) {
                hasher.update(&self.to_le_bytes());
            }

            /// A matrix has gigabytes of links, so they go in one piece.
            #[cfg(target_endian = "little")]
            fn encode_each(all: &[Self], hasher: &mut Xxh3) {
                hasher.update(bytemuck::cast_slice(all));
            }
        }
    )*};
}

numbers!(u16, u32, u64, u128);

macro_rules! tuples {
    ($(($($place:tt $part:ident),*)),*) => {$(
        impl<$($part: Encode),*> Encode for ($($part,)*) {
            fn encode(&self, hasher: &mut Xxh3) {
                $(self.$place.encode(hasher);)*
            }
        }
    )*};
}

tuples!((0 A, 1 B), (0 A, 1 B, 2 C), (0 A, 1 B, 2 C, 3 D));

impl Encode for usize {
    fn encode(&self, hasher: &mut Xxh3) {
        (*self as u64).encode(hasher);
    }
}

impl Encode for bool {
    fn encode(&self, hasher: &mut Xxh3) {
        hasher.update(&[u8::from(*self)]);
    }
}

impl Encode for str {
    fn encode(&self, hasher: &mut Xxh3) {
        hasher.update(self.as_bytes());
        hasher.update(&[0xFF]);
    }
}

impl Encode for String {
    fn encode(&self, hasher: &mut Xxh3) {
        self.as_str().encode(hasher);
    }
}

impl Encode for Range<usize> {
    fn encode(&self, hasher: &mut Xxh3) {
        (self.start, self.end).encode(hasher);
    }
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, hasher: &mut Xxh3) {
        self.len().encode(hasher);
        T::encode_each(self, hasher);
    }
}

impl<T: Encode, const N: usize> Encode for [T; N] {
    fn encode(&self, hasher: &mut Xxh3) {
        self.as_slice().encode(hasher);
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, hasher: &mut Xxh3) {
        self.as_slice().encode(hasher);
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    fn encode(&self, hasher: &mut Xxh3) {
        T::encode(self, hasher);
    }
}

impl<T: Encode + ?Sized> Encode for Arc<T> {
    fn encode(&self, hasher: &mut Xxh3) {
        T::encode(self, hasher);
    }
}

impl Encode for Kind {
    fn encode(&self, hasher: &mut Xxh3) {
        (self.index() as u32).encode(hasher);
    }
}

impl Encode for Piece {
    fn encode(&self, hasher: &mut Xxh3) {
        (self.kind, self.twist).encode(hasher);
    }
}

impl Encode for Arrival {
    fn encode(&self, hasher: &mut Xxh3) {
        (self.slot.index() as u32, self.twist).encode(hasher);
    }
}

impl Encode for Transformation {
    fn encode(&self, hasher: &mut Xxh3) {
        self.arrivals().encode(hasher);
    }
}

impl Encode for Coloring {
    fn encode(&self, hasher: &mut Xxh3) {
        // Every field is named, so that a new one cannot be overlooked.
        let Self { solved, shown_twists, interchangeable } = self;
        (&solved.pieces, shown_twists, interchangeable).encode(hasher);
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_128;

    use super::*;

    #[test]
    fn the_bytes_are_as_stated() {
        let bytes =
            b"ab\xFF\x02\0\0\0\0\0\0\0\x01\0\x03\x02\x01\x05\0\0\0\0\0\0\0\x06\0\0\0\0\0\0\0";
        assert_eq!(fingerprint(("ab", vec![1u16, 0x0203], true, 5..6usize)), xxh3_128(bytes));
    }

    #[test]
    fn a_puzzle_is_its_numbers_and_not_its_names() {
        let puzzle =
            puzzengine::testing::parse_puzzle("orbit o twist 3 { a b }\nmove S = (a+1 b+1)")
                .unwrap();
        // A length is two of these words.
        let pieces = [2u32, 0, 0, 0, 1, 0];
        let (shown_twists, interchangeable) = ([2, 0, 3, 3], [0, 0]);
        let arrivals = [2, 0, 1, 1, 0, 1];
        let words = [&pieces[..], &shown_twists, &interchangeable, &arrivals].concat();
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        assert_eq!(fingerprint((&puzzle.coloring, &puzzle.generators()[0])), xxh3_128(&bytes));
    }
}
