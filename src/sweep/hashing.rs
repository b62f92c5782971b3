//! Finding keys in large tables.

/// Cached filters depend on this function.
#[inline(always)]
pub(crate) fn hash(key: &[u64]) -> u64 {
    let mix = |value: u64| {
        let product = u128::from(value) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    mix(key.iter().fold(0x1319_8A2E_0370_7344, |hash, &word| mix(hash ^ word)))
}
